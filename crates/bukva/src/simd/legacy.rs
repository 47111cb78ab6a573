//! UTF-8 to a legacy encoding that keeps ASCII.
//!
//! No code that the kernel takes is longer than its character's UTF-8. So each is written over its
//! character in a copy of the text, with zeros after it, and then the zeros are squeezed out.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::prelude::*;

use super::batch::{Batch, Bits, Copied};
use super::block::{BLOCK, Scan};
use super::dispatch;
use super::lanes::{WIDEST, is_continuation, is_high, load_from, store_to};
use super::places::{LONGEST_BATCH, Places};
use super::widen::{LOOK_AHEAD, code_points, store};
use super::writer::Cursor;

/// The codes of the Basic Multilingual Plane in one encoding, in a table that fills as they are
/// asked for. Threads that race to fill a cell store the same value.
pub(crate) struct CodeTable(Box<[AtomicU32; 1 << 16]>);

impl CodeTable {
    /// A cell holds its code with these bits flipped. So zero is "not asked", and the codes of one
    /// or two bytes are the cells from this value up.
    const SHORT: u32 = 0xFFFF_0000;
    /// No encoding has this code.
    const ABSENT: u32 = u32::MAX;

    pub fn new() -> Self {
        // SAFETY: zero is an `AtomicU32`. Zeroed pages take no memory until they are written.
        Self(unsafe { Box::new_zeroed().assume_init() })
    }

    /// The bytes of `character`, the first one lowest. `find` gives them the first time.
    #[inline]
    pub fn get(&self, character: char, find: impl Fn(char) -> Option<u32>) -> Option<u32> {
        let Some(cell) = self.0.get(character as usize) else { return find(character) };
        let mut stored = cell.load(Relaxed);
        if stored == 0 {
            stored = find(character).unwrap_or(Self::ABSENT) ^ Self::SHORT;
            cell.store(stored, Relaxed);
        }
        Some(stored ^ Self::SHORT).filter(|&code| code != Self::ABSENT)
    }

    /// Appends as much of `text` as the encoding holds, and returns how much that is.
    ///
    /// If the encoding `keeps_ascii`, no other character's code may have a zero byte.
    pub fn encode(
        &self,
        text: &str,
        keeps_ascii: bool,
        find: &dyn Fn(char) -> Option<u32>,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let mut read = 0;
        bytes.reserve(text.len() + WIDEST);
        loop {
            let mut end = text.len();
            if keeps_ascii {
                let rest = &text[read..];
                read += dispatch!(simd => self.vector(simd, rest, find, bytes), else 0);
                end = text.ceil_char_boundary(read + LONGEST_BATCH);
            }
            read += self.plain(&text[read..end], keeps_ascii, find, bytes);
            if read < end || end == text.len() {
                return read;
            }
        }
    }

    fn plain(
        &self,
        text: &str,
        keeps_ascii: bool,
        find: &dyn Fn(char) -> Option<u32>,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let mut rest = text.chars();
        loop {
            let unread = rest.as_str();
            if keeps_ascii
                && let Some(ascii) = unread.as_bytes().first_chunk::<8>()
                && ascii.is_ascii()
            {
                bytes.extend_from_slice(ascii);
                rest = unread[ascii.len()..].chars();
                continue;
            }
            let Some(code) = rest.next().and_then(|character| self.get(character, find)) else {
                return text.len() - unread.len();
            };
            // Writing four bytes and dropping the code's leading zeros takes no branch.
            let unused = (code | 1).leading_zeros() as usize / 8;
            bytes.extend_from_slice(&code.to_le_bytes());
            bytes.truncate(bytes.len() - unused);
        }
    }

    /// Appends whole batches, up to one with a character that has no short code, and returns how
    /// much of `text` they are.
    #[inline(always)]
    fn vector<S: Simd>(
        &self,
        simd: S,
        text: &str,
        find: &dyn Fn(char) -> Option<u32>,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let width = S::u8s::LEN;
        let source = Copied(simd, &text.as_bytes()[..text.len().saturating_sub(LOOK_AHEAD)]);
        bytes.reserve(text.len() + WIDEST);
        let mut cursor = Cursor::new(bytes.spare_capacity_mut());
        // These two are indexed by the offset in the batch.
        let mut points = [MaybeUninit::<u16>::uninit(); LONGEST_BATCH];
        let mut codes = [MaybeUninit::<u8>::uninit(); LONGEST_BATCH + 1];
        let (codes, mut room) = (codes.as_mut_ptr().cast::<u8>(), [MaybeUninit::uninit(); _]);
        let mut read = 0;
        // SAFETY: no byte gives more than one, and a vector's worth is spare. The text goes on for
        // `LOOK_AHEAD` past each vector. No two leads of UTF-8 are neighbours, and `points` and
        // `codes` are read only where they were written for this batch.
        unsafe {
            'batches: loop {
                read = self.put_one_by_one(simd, text.as_bytes(), read, &mut cursor);
                let Some(batch) = Batch::next(source, read, &mut cursor) else { break };
                read = batch.start;
                let (mut places, mut highest) = (Places::new(&mut room), S::u8s::splat(simd, 0));
                for at in batch.others() {
                    let (from, offset) = (text.as_ptr().add(at), at - read);
                    let block = load_from(simd, from);
                    let after = [load_from(simd, from.add(1)), load_from(simd, from.add(2)), block];
                    let planes = code_points::<S, u16>(block, after);
                    store::<S, u16>(planes, points.get_unchecked_mut(offset..offset + width));
                    let continues = is_continuation::<S>(block);
                    store_to::<S>(
                        codes.add(offset),
                        continues.select(S::u8s::splat(simd, 0), block),
                    );
                    places.add(simd, offset, (is_high::<S>(block) & !continues).to_bitmask());
                    highest = highest.max(block);
                }
                if highest.simd_ge(0xF0).any_true() {
                    break;
                }
                let cells = &*self.0;
                for &place in places.as_slice() {
                    let point = points.get_unchecked(usize::from(place)).assume_init();
                    let mut cell = cells[usize::from(point)].load(Relaxed);
                    if cell < Self::SHORT {
                        cell = self.learn(point, find);
                        if cell < Self::SHORT {
                            break 'batches;
                        }
                    }
                    codes.add(place.into()).cast::<[u8; 2]>().write((cell as u16).to_le_bytes());
                }
                // A character that the batch ends inside is left for the next.
                let end = text.floor_char_boundary(batch.end);
                codes.add(end - read).write_bytes(0, batch.end - end);
                batch.put(
                    &mut cursor,
                    #[inline(always)]
                    |at, cursor| {
                        let block = load_from(simd, codes.add(at - read));
                        let keep = !(block.simd_eq(0)
                            & is_high::<S>(load_from(simd, text.as_ptr().add(at))));
                        cursor.put_bytes::<S>(block, keep);
                    },
                );
                read = end;
            }
            bytes.set_len(cursor.get().addr() - bytes.as_ptr().addr());
        }
        read
    }

    /// Writes the blocks from `start` that have few characters above ASCII, and returns where it
    /// stopped. For each of those it writes the code, and copies the rest of the block again.
    ///
    /// # Safety
    /// `bytes` must be UTF-8 from `start`, and the budget of `cursor` must cover their length.
    #[inline(always)]
    unsafe fn put_one_by_one<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        start: usize,
        cursor: &mut Cursor,
    ) -> usize {
        /// Up to this many in a block, that costs less than a batch.
        const FEW: u32 = 6;
        let (cells, text) = (&*self.0, bytes.as_ptr());
        // How much has been read, and where the text would start if all that were ASCII.
        let (mut done, mut origin) = (start, cursor.get().wrapping_sub(start));
        // SAFETY: each step reads and writes a block from at most `LOOK_AHEAD` past the block, and
        // no code is longer than its character.
        unsafe {
            'blocks: for (at, leads) in Scan::<S, 0xC0>::new(simd, bytes, start) {
                if leads.count_ones() > FEW {
                    break;
                }
                origin.wrapping_add(done).copy_from_nonoverlapping(text.add(done), BLOCK);
                for lead in Bits(leads) {
                    let lead = at + lead;
                    let byte = |index| usize::from(*text.add(lead + index));
                    let (point, length) = match byte(0) {
                        ..0xE0 => ((byte(0) << 6) ^ byte(1) ^ 0x3080, 2),
                        0xE0..0xF0 => ((byte(0) << 12) ^ (byte(1) << 6) ^ byte(2) ^ 0xE_2080, 3),
                        // No character fills a surrogate's cell.
                        _ => (0xD800, 4),
                    };
                    let cell = cells[usize::from(point as u16)].load(Relaxed);
                    if cell < Self::SHORT {
                        done = lead;
                        break 'blocks;
                    }
                    origin.wrapping_add(lead).cast::<[u8; 2]>().write((cell as u16).to_le_bytes());
                    origin = origin
                        .wrapping_add(1 + usize::from(cell > Self::SHORT + 0xFF))
                        .wrapping_sub(length);
                    done = lead + length;
                    origin.wrapping_add(done).copy_from_nonoverlapping(text.add(done), BLOCK);
                }
                done = done.max(at + BLOCK);
            }
            cursor.move_to(origin.wrapping_add(done));
        }
        done
    }

    /// Fills the cell of `point`, and returns it.
    #[cold]
    #[inline(never)]
    fn learn(&self, point: u16, find: &dyn Fn(char) -> Option<u32>) -> u32 {
        let code = char::from_u32(point.into()).and_then(|character| self.get(character, find));
        code.unwrap_or(Self::ABSENT) ^ Self::SHORT
    }
}
