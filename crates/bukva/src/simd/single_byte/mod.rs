//! Single-byte encodings: each byte of a character's UTF-8 is looked up in a table of its own.

mod narrow;

use std::sync::OnceLock;

use fearless_simd::prelude::*;

use narrow::Prefixes;

use super::dispatch;
use super::lanes::{is_high, is_wide, load, load_padded, look_up_low_nibbles};
use super::writer::{Cursor, Writer};

/// U+FFFD, as in [`ByteTable::packed`].
const REPLACEMENT: [u8; 4] = [0xEF, 0xBF, 0xBD, 3];

/// What each byte means in a single-byte encoding.
#[repr(C, align(64))]
pub(crate) struct ByteTable {
    /// The first, second and third byte of each character's UTF-8, or zero.
    planes: [[u8; 256]; 3],
    /// The low and the high byte of each character's code point.
    pub(super) code_points: [[u8; 256]; 2],
    /// The three bytes of UTF-8 together, and then how many of them there are.
    packed: [[u8; 4]; 256],
    prefixes: OnceLock<Prefixes>,
    characters: [char; 256],
    keeps_ascii: bool,
    /// Every byte above this one is its own code point, as in Latin-1. It is 0x80 at least.
    pub(super) last_changed: u8,
    /// Whether some byte means nothing.
    pub(super) has_gaps: bool,
}

impl ByteTable {
    /// The characters must be in the Basic Multilingual Plane. U+FFFD marks a malformed byte.
    pub fn new(characters: [char; 256]) -> Self {
        let packed = characters.map(|character| {
            let mut utf8 = [0; 4];
            utf8[3] = character.encode_utf8(&mut utf8[..3]).len() as u8;
            utf8
        });
        let planes = [0, 1, 2].map(|plane| packed.map(|utf8| utf8[plane]));
        let keeps_ascii = (0..128).all(|byte| characters[usize::from(byte)] == char::from(byte));
        let code_points =
            [0, 8].map(|shift| characters.map(|character| (u32::from(character) >> shift) as u8));
        let has_gaps = characters.contains(&char::REPLACEMENT_CHARACTER);
        let is_changed = |&byte: &u8| characters[usize::from(byte)] != char::from(byte);
        let last_changed = (0x80..=0xFF).rfind(is_changed).unwrap_or(0x80);
        let prefixes = OnceLock::new();
        Self {
            planes,
            code_points,
            packed,
            prefixes,
            characters,
            keeps_ascii,
            last_changed,
            has_gaps,
        }
    }

    pub fn characters(&self) -> &[char; 256] {
        &self.characters
    }

    /// Appends the text of `bytes`, and returns how many of them were malformed.
    pub fn decode(&self, bytes: &[u8], text: &mut String) -> usize {
        if self.keeps_ascii {
            self.run::<true>(bytes, text)
        } else if self.characters[0] == '\0' {
            self.run::<false>(bytes, text)
        } else {
            self.plain(bytes, text)
        }
    }

    fn run<const KEEPS_ASCII: bool>(&self, bytes: &[u8], text: &mut String) -> usize {
        dispatch!(
            simd => self.vector::<_, KEEPS_ASCII>(simd, bytes, text),
            else self.plain(bytes, text)
        )
    }

    fn plain(&self, bytes: &[u8], text: &mut String) -> usize {
        let mut writer = Writer::new(text, bytes.len());
        let mut malformed = 0;
        for word in bytes.chunks(16) {
            if let Some(word) = word.as_array::<16>()
                && self.keeps_ascii
                && word.is_ascii()
            {
                // SAFETY: one byte for each byte.
                unsafe { writer.put(word, 16) };
                continue;
            }
            for &byte in word {
                let utf8 = self.packed[usize::from(byte)];
                malformed += usize::from(utf8 == REPLACEMENT);
                // SAFETY: three bytes at most for each byte.
                unsafe { writer.put(&utf8, utf8[3].into()) };
            }
        }
        // SAFETY: whole characters were written.
        unsafe { writer.finish() };
        malformed
    }

    /// The byte zero must mean U+0000, as it pads the last vector.
    #[inline(always)]
    fn vector<S: Simd, const KEEPS_ASCII: bool>(
        &self,
        simd: S,
        bytes: &[u8],
        text: &mut String,
    ) -> usize {
        // The compiler keeps a copy in registers, where they are wide enough for it.
        let copy;
        let planes = if const { is_wide::<S>() } {
            copy = self.planes;
            &copy
        } else {
            &self.planes
        };
        let mut writer = Writer::new(text, bytes.len());
        let mut malformed = 0;
        let mut read = 0;
        // SAFETY: each byte gives one whole character of three bytes at most, and each byte of
        // padding gives one byte that is taken back.
        unsafe {
            if const { KEEPS_ASCII && is_wide::<S>() } {
                // Wide vectors waste so little on ASCII that a test of four at once is enough.
                for group in bytes.as_chunks::<256>().0 {
                    if !writer.put_if_ascii(simd, group) {
                        for block in group.chunks_exact(S::u8s::LEN) {
                            malformed += put::<S, true>(planes, load(simd, block), &mut writer);
                        }
                    }
                    read += group.len();
                }
            } else if KEEPS_ASCII {
                (read, malformed) = (bytes.len(), narrow::decode(simd, self, bytes, &mut writer));
            }
            let blocks = bytes[read..].chunks_exact(S::u8s::LEN);
            let rest = blocks.remainder();
            for block in blocks {
                malformed += put::<S, KEEPS_ASCII>(planes, load(simd, block), &mut writer);
            }
            if !rest.is_empty() {
                malformed += put::<S, KEEPS_ASCII>(planes, load_padded(simd, rest), &mut writer);
                writer.take_back(S::u8s::LEN - rest.len());
            }
            writer.finish();
        }
        malformed
    }
}

/// Writes the characters of `block`, and counts the malformed.
///
/// # Safety
/// The budget of `writer` must cover three bytes for each lane.
#[inline(always)]
unsafe fn put<S: Simd, const KEEPS_ASCII: bool>(
    planes: &[[u8; 256]; 3],
    block: S::u8s,
    writer: &mut Cursor,
) -> usize {
    let zero = S::u8s::splat(block.token(), 0);
    let first = look_up::<S, KEEPS_ASCII>(&planes[0], block, block);
    let second = look_up::<S, KEEPS_ASCII>(&planes[1], block, zero);
    if !first.simd_ge(0xE0).any_true() {
        // SAFETY: two bytes at most for each lane.
        unsafe { writer.put_pairs::<S>(first, second) };
        return 0;
    }
    let third = look_up::<S, KEEPS_ASCII>(&planes[2], block, zero);
    // SAFETY: three bytes at most for each lane.
    unsafe { writer.put_triples::<S>(first, second, third) };
    let [a, b, c, _] = REPLACEMENT;
    (first.simd_eq(a) & second.simd_eq(b) & third.simd_eq(c)).to_bitmask().count_ones() as usize
}

/// Looks each lane up in `plane`. For ASCII lanes that is `ascii`, if the encoding keeps ASCII.
#[inline(always)]
pub(super) fn look_up<S: Simd, const KEEPS_ASCII: bool>(
    plane: &[u8; 256],
    block: S::u8s,
    ascii: S::u8s,
) -> S::u8s {
    let low = if KEEPS_ASCII { ascii } else { look_up_128::<S>(plane, block) };
    is_high::<S>(block).select(look_up_128::<S>(&plane[128..], block), low)
}

/// Looks the low seven bits of each lane up in a table of 128 bytes.
#[inline(always)]
fn look_up_128<S: Simd>(table: &[u8], block: S::u8s) -> S::u8s {
    let simd = block.token();
    if const { is_wide::<S>() } {
        return load(simd, table).concat_swizzle_dyn(load(simd, &table[64..]), block & 0x7F);
    }
    let upper = is_high::<S>(block + block);
    upper.select(look_up_64::<S>(&table[64..], block), look_up_64::<S>(table, block))
}

#[inline(always)]
fn look_up_64<S: Simd>(table: &[u8], block: S::u8s) -> S::u8s {
    let upper = is_high::<S>(block << 2);
    upper.select(look_up_32::<S>(&table[32..], block), look_up_32::<S>(table, block))
}

#[inline(always)]
fn look_up_32<S: Simd>(table: &[u8], block: S::u8s) -> S::u8s {
    let upper = look_up_low_nibbles::<S>(&table[16..], block);
    is_high::<S>(block << 3).select(upper, look_up_low_nibbles::<S>(table, block))
}
