//! The loop for levels that look bytes up sixteen at a time, where three tables cost too much.
//!
//! A block with a few bytes above ASCII has them put in one by one. In any other, one table gives
//! the last byte of each character's UTF-8, and picks the bytes before it from a short list.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;

use super::{ByteTable, REPLACEMENT, look_up_128};
use crate::simd::Vector;
use crate::simd::batch::Bits;
use crate::simd::block::{BLOCK, Block, Blocks};
use crate::simd::lanes::{high_bits, is_high, load_from, load_padded, look_up_low_nibbles};
use crate::simd::writer::Cursor;

/// Up to this many bytes in a block, putting them in one by one costs less than looking it all up.
const FEW: u32 = 6;

/// With up to this many in four blocks, as in Western European text, whether a block has one is a
/// toss-up, and is not worth a branch.
const SPARSE: u32 = 6;

/// The UTF-8 of the upper half of a table, as a last byte and a prefix of one byte or two.
///
/// Neighbouring bytes mean neighbouring characters, so each 32 of them get four prefixes.
pub(super) struct Prefixes {
    /// The low six bits of each last byte, and above them which of the four prefixes it has.
    endings: [u8; 128],
    /// Each prefix's first byte, and its second or zero.
    bytes: [[u8; 16]; 2],
}

impl Prefixes {
    /// The ending of malformed bytes, and of characters whose prefix is too rare to be listed.
    const UNLISTED: u8 = 0xFF;

    /// Takes the upper half of [`ByteTable::packed`].
    fn new(packed: &[[u8; 4]]) -> Self {
        let prefix_of = |utf8: [u8; 4]| match utf8 {
            [first, _, _, 2] => Some([first, 0]),
            [first, second, _, 3] if utf8 != REPLACEMENT => Some([first, second]),
            _ => None,
        };
        let mut table = Self { endings: [Self::UNLISTED; 128], bytes: [[0; 16]; 2] };
        for (quarter, packed) in packed.as_chunks::<32>().0.iter().enumerate() {
            let mut waiting = packed.map(prefix_of);
            for choice in 0..4 {
                let uses =
                    |&prefix: &_| waiting.iter().filter(|&&other| other == Some(prefix)).count();
                let Some(commonest) = waiting.into_iter().flatten().max_by_key(uses) else { break };
                [table.bytes[0][4 * quarter + choice], table.bytes[1][4 * quarter + choice]] =
                    commonest;
                for (index, (utf8, prefix)) in packed.iter().zip(&mut waiting).enumerate() {
                    if prefix.take_if(|prefix| *prefix == commonest).is_some() {
                        let last = utf8[usize::from(utf8[3]) - 1];
                        table.endings[32 * quarter + index] = (choice as u8) << 6 | last & 0x3F;
                    }
                }
            }
        }
        table
    }

    /// Writes the characters of `block`, unless one of them has no prefix here.
    ///
    /// # Safety
    /// The budget of `cursor` must cover three bytes for each lane.
    #[inline(always)]
    unsafe fn put<S: Simd>(&self, block: S::u8s, cursor: &mut Cursor) -> bool {
        let (high, zero) = (is_high::<S>(block), S::u8s::splat(block.token(), 0));
        let ending = look_up_128::<S>(&self.endings, block);
        let prefix = ((block >> 3) & 0x0C) | (ending >> 6);
        let first = high.select(look_up_low_nibbles::<S>(&self.bytes[0], prefix), block);
        let last = (ending & 0x3F) | 0x80;
        let unlisted = ending.simd_eq(Self::UNLISTED) & high;
        // SAFETY: three bytes at most for each lane.
        unsafe {
            if !(first.simd_ge(0xE0) | unlisted).any_true() {
                cursor.put_narrow_pairs::<S>(first, last, high_bits::<S>(block));
            } else if !unlisted.any_true() {
                let middle = look_up_low_nibbles::<S>(&self.bytes[1], prefix);
                cursor.put_triples::<S>(first, high.select(middle, zero), high.select(last, zero));
            } else {
                return false;
            }
        }
        true
    }
}

/// Writes `bytes`, and counts the malformed. The table must keep ASCII, and the level must not be wide.
///
/// # Safety
/// The budget of `cursor` must cover three bytes for each of `bytes`, and a vector of padding.
#[inline(always)]
pub(super) unsafe fn decode<S: Simd>(
    simd: S,
    table: &ByteTable,
    bytes: &[u8],
    cursor: &mut Cursor,
) -> usize {
    let (width, mut malformed) = (S::u8s::LEN, 0);
    let groups = bytes[..bytes.len().saturating_sub(BLOCK + 1)].as_chunks::<{ 4 * BLOCK }>().0;
    let prefixes = table.prefixes.get_or_init(|| Prefixes::new(&table.packed[128..]));
    // SAFETY: `bytes` go on for a block and a byte past each group. Padding is taken back.
    unsafe {
        for (index, group) in groups.iter().enumerate() {
            if cursor.put_if_ascii(simd, group) {
                continue;
            }
            let (from, mut highs) = (bytes.as_ptr().add(index * group.len()), [0; 4]);
            for (highs, block) in highs.iter_mut().zip(group.as_chunks::<BLOCK>().0) {
                *highs = Vector(simd).block(block).at_least(0x80);
            }
            let is_sparse = highs.iter().map(|highs| highs.count_ones()).sum::<u32>() <= SPARSE;
            for (index, &highs) in highs.iter().enumerate() {
                let from = from.add(index * BLOCK);
                if is_sparse {
                    put_one_by_one::<true>(table, from, highs, cursor, &mut malformed);
                } else if highs.count_ones() <= FEW {
                    put_one_by_one::<false>(table, from, highs, cursor, &mut malformed);
                } else {
                    for at in (0..BLOCK).step_by(width) {
                        malformed +=
                            put::<S>(table, prefixes, load_from(simd, from.add(at)), cursor);
                    }
                }
            }
        }
        for rest in bytes[size_of_val(groups)..].chunks(width) {
            let vector = load_padded(simd, rest);
            if high_bits::<S>(vector) == 0 {
                cursor.put(vector.as_slice(), width);
            } else {
                malformed += put::<S>(table, prefixes, vector, cursor);
            }
            cursor.take_back(width - rest.len());
        }
    }
    malformed
}

/// Writes the characters of `vector`, and counts the malformed.
///
/// # Safety
/// The budget of `cursor` must cover three bytes for each lane.
#[inline(always)]
unsafe fn put<S: Simd>(
    table: &ByteTable,
    prefixes: &Prefixes,
    vector: S::u8s,
    cursor: &mut Cursor,
) -> usize {
    // SAFETY: only one of the two writes the characters.
    unsafe {
        if prefixes.put::<S>(vector, cursor) {
            return 0;
        }
        std::hint::cold_path();
        super::put::<S, true>(&table.planes, vector, cursor)
    }
}

/// Copies the block at `from`. Then for each bit in `highs`, it writes the character of that byte and
/// copies the rest again.
///
/// # Safety
/// Two blocks and a byte at `from` must be valid for reading, and the budget of `cursor` must cover
/// three bytes for each of them. `highs` must have a bit for each byte of the block above ASCII.
#[inline(always)]
unsafe fn put_one_by_one<const IS_SPARSE: bool>(
    table: &ByteTable,
    from: *const u8,
    mut highs: u64,
    cursor: &mut Cursor,
    malformed: &mut usize,
) {
    // SAFETY: each step reads and writes one block, from at most a byte past this one.
    unsafe {
        // Where the block would start if the bytes before the last one were ASCII too.
        let mut to = cursor.get();
        copy_block(from, to);
        let mut put = |at: usize, byte: u8| {
            let utf8 = u32::from_le_bytes(table.packed[usize::from(byte)]);
            if utf8 == u32::from_le_bytes(REPLACEMENT) {
                std::hint::cold_path();
                *malformed += 1;
            }
            to.add(at).cast::<u32>().write_unaligned(utf8.to_le());
            to = to.add((utf8 >> 24) as usize - 1);
            copy_block(from.add(at + 1), to.add(at + 1));
        };
        if IS_SPARSE {
            // With no byte to put in, this step writes only past the block.
            let at = highs.trailing_zeros() as usize;
            put(at, std::hint::select_unpredictable(highs == 0, 0, *from.add(at)));
            highs &= highs.wrapping_sub(1);
        }
        for at in Bits(highs) {
            put(at, *from.add(at));
        }
        cursor.move_to(to.add(BLOCK));
    }
}

/// Copies a block, its lower half first. The compiler would store the upper half first, and on
/// AMD's Zen 3 that slows Latin text by up to a tenth.
///
/// # Safety
/// A block at `from` must be valid for reading, and another at `to` for writing.
#[inline(always)]
unsafe fn copy_block(from: *const u8, to: *mut u8) {
    const HALF: usize = BLOCK / 2;
    // SAFETY: both halves are within the blocks.
    unsafe {
        to.copy_from_nonoverlapping(from, HALF);
        compiler_fence(Ordering::SeqCst);
        to.add(HALF).copy_from_nonoverlapping(from.add(HALF), HALF);
    }
}
