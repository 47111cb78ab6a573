//! Appending UTF-8 to a string, a vector at a time.
//!
//! Kernels hand over characters as planes: one vector holds each character's first byte, another
//! its second byte or else zero, and so on. The writer interleaves them and squeezes out the zeros.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::lanes::{WIDEST, high_bits, is_wide, load, prefetch, squeeze};

/// A cursor in a string's spare capacity. Nothing is appended until [`Self::finish`].
///
/// A method that writes may overwrite one vector's worth of bytes past those that it keeps, and
/// none checks the capacity. Their callers must stay within the *budget*: three bytes kept for each
/// of the units given to [`Self::new`], and one vector of padding that is taken back.
pub(super) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    cursor: *mut u8,
}

/// How much to reserve so that decoding `units` never needs more.
pub(crate) const fn room_for(units: usize) -> usize {
    units.saturating_mul(3).saturating_add(2 * WIDEST)
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub fn new(text: &'a mut String, units: usize) -> Self {
        text.reserve(room_for(units));
        // SAFETY: only `finish` changes the contents, and its caller vouches for them.
        let bytes = unsafe { text.as_mut_vec() };
        Self { cursor: bytes.spare_capacity_mut().as_mut_ptr().cast(), bytes }
    }

    /// Appends what has been kept.
    ///
    /// # Safety
    /// The bytes that were kept must be UTF-8.
    #[inline(always)]
    pub unsafe fn finish(self) {
        let length = self.cursor.addr() - self.bytes.as_ptr().addr();
        // SAFETY: every byte before the cursor has been written.
        unsafe { self.bytes.set_len(length) };
    }

    /// Writes `bytes`, and keeps the first `keep` of them.
    ///
    /// # Safety
    /// `bytes` must be no longer than a vector, `keep` no more than their length, and the budget
    /// must cover `keep`.
    #[inline(always)]
    pub unsafe fn put(&mut self, bytes: &[u8], keep: usize) {
        let end = self.bytes.as_ptr().addr() + self.bytes.capacity();
        debug_assert!(keep <= bytes.len() && self.cursor.addr() + bytes.len() <= end);
        // SAFETY: `room_for` covers what the caller may keep, its padding and one vector more.
        unsafe {
            self.cursor.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.cursor = self.cursor.add(keep);
        }
    }

    /// Where the next byte goes.
    #[inline(always)]
    pub fn cursor(&self) -> *mut u8 {
        self.cursor
    }

    /// Keeps the bytes before `cursor`, and no others.
    ///
    /// # Safety
    /// `cursor` must come from [`Self::cursor`] and be within the budget, and every byte before it
    /// must have been written.
    #[inline(always)]
    pub unsafe fn move_to(&mut self, cursor: *mut u8) {
        self.cursor = cursor;
    }

    /// Forgets the last `count` bytes.
    ///
    /// # Safety
    /// This writer must have kept at least `count` bytes.
    #[inline(always)]
    pub unsafe fn take_back(&mut self, count: usize) {
        // SAFETY: the cursor has been there.
        self.cursor = unsafe { self.cursor.sub(count) };
    }

    /// Writes `group`, a few whole vectors, if it is all ASCII.
    ///
    /// # Safety
    /// The budget must cover the length of `group`.
    #[inline(always)]
    pub unsafe fn put_if_ascii<S: Simd>(&mut self, simd: S, group: &[u8]) -> bool {
        let mut merged = S::u8s::splat(simd, 0);
        for block in group.chunks_exact(S::u8s::LEN) {
            prefetch(block, 1024);
            merged |= load(simd, block);
        }
        let is_ascii = high_bits::<S>(merged) == 0;
        if is_ascii {
            for block in group.chunks_exact(S::u8s::LEN) {
                // SAFETY: the blocks add up to `group`, which the budget covers.
                unsafe { self.put(block, block.len()) };
            }
        }
        is_ascii
    }

    /// Writes a vector of characters of one or two bytes.
    ///
    /// # Safety
    /// The budget must cover two bytes for each lane.
    #[inline(always)]
    pub unsafe fn put_pairs<S: Simd>(&mut self, first: S::u8s, second: S::u8s) {
        let simd = first.token();
        if const { is_wide::<S>() } {
            let floor = S::u16s::splat(simd, 0x8000).to_bytes();
            for half in [first.zip_low(second), first.zip_high(second)] {
                // SAFETY: the halves keep two bytes at most for each lane.
                unsafe { self.put_compressed::<S>(half, floor) };
            }
            return;
        }
        // SAFETY: `seconds` has one bit at most for each lane.
        unsafe { self.put_narrow_pairs::<S>(first, second, high_bits::<S>(second)) };
    }

    /// Writes `block` with a spare byte after each lane that has a bit in `spread`.
    ///
    /// # Safety
    /// The budget must cover a byte for each lane, and one for each bit in `spread`.
    #[inline(always)]
    pub unsafe fn put_spread<S: Simd>(&mut self, block: S::u8s, spread: u64) {
        // SAFETY: both branches keep each lane, and a byte for each bit in `spread`.
        unsafe {
            if const { is_wide::<S>() } {
                let spare = S::mask8s::from_bitmask(block.token(), spread).to_vector();
                self.put_pairs::<S>(block, spare.cast_unsigned());
            } else {
                self.put_narrow_pairs::<S>(block, block, spread);
            }
        }
    }

    /// Keeps each lane of `first`, followed by that of `second` if it has a bit in `seconds`.
    ///
    /// # Safety
    /// The budget must cover a byte for each lane, and one for each bit in `seconds`.
    #[inline(always)]
    unsafe fn put_narrow_pairs<S: Simd>(&mut self, first: S::u8s, second: S::u8s, seconds: u64) {
        for at in 0..S::u8s::LEN / 16 {
            let (low, high) = part::<S>(first, at).interleave(part::<S>(second, at));
            for (half, pairs) in [(0, low), (1, high)] {
                let present = (seconds >> (16 * at + 8 * half)) as u8;
                // SAFETY: each half keeps its eight lanes, and a byte for each of their bits.
                unsafe { self.put_shuffled(pairs, &PAIR_SHUFFLES, 8, present) };
            }
        }
    }

    /// Writes a vector of characters of up to three bytes.
    ///
    /// # Safety
    /// The budget must cover three bytes for each lane.
    #[inline(always)]
    pub unsafe fn put_triples<S: Simd>(&mut self, first: S::u8s, second: S::u8s, third: S::u8s) {
        let simd = first.token();
        if const { is_wide::<S>() } {
            for at in [0, WIDEST, 2 * WIDEST] {
                let (lanes, plane) = (load(simd, &TRIPLES[0][at..]), load(simd, &TRIPLES[1][at..]));
                let two = first.concat_swizzle_dyn(second, lanes);
                let three = plane.simd_eq(2).select(third.swizzle_dyn(lanes & 63), two);
                // SAFETY: the three parts keep three bytes at most for each lane.
                unsafe { self.put_compressed::<S>(three, plane) };
            }
            return;
        }
        let (seconds, thirds) = (high_bits::<S>(second), high_bits::<S>(third));
        for at in 0..S::u8s::LEN / 16 {
            let front = part::<S>(first, at).interleave(part::<S>(second, at));
            let back = part::<S>(third, at).interleave(part::<S>(third, at));
            let (a, b) = front.0.bitcast::<u16x8<S>>().interleave(back.0.bitcast::<u16x8<S>>());
            let (c, d) = front.1.bitcast::<u16x8<S>>().interleave(back.1.bitcast::<u16x8<S>>());
            for (quarter, triples) in [(0, a), (1, b), (2, c), (3, d)] {
                let shift = 16 * at + 4 * quarter;
                let present = ((seconds >> shift) & 0xF | (thirds >> shift) << 4) as u8;
                // SAFETY: each quarter keeps three bytes at most for each of its four lanes.
                unsafe { self.put_shuffled(triples.to_bytes(), &TRIPLE_SHUFFLES, 4, present) };
            }
        }
    }

    /// Keeps the lanes that reach `floor`.
    ///
    /// # Safety
    /// The budget must cover the lanes that are kept.
    #[inline(always)]
    unsafe fn put_compressed<S: Simd>(&mut self, lanes: S::u8s, floor: S::u8s) {
        let keep = lanes.simd_ge(floor);
        let count = keep.to_bitmask().count_ones() as usize;
        // SAFETY: `count` lanes of one vector are kept, which the budget covers.
        unsafe { self.put(squeeze::<S>(lanes, keep).as_slice(), count) };
    }

    /// Keeps each character's first byte, and the later bytes that have a bit in `present`.
    ///
    /// # Safety
    /// The budget must cover `characters` bytes, and one for each bit in `present`.
    #[inline(always)]
    unsafe fn put_shuffled<S: Simd>(
        &mut self,
        lanes: u8x16<S>,
        shuffles: &Shuffles,
        characters: usize,
        present: u8,
    ) {
        let shuffle = u8x16::from_slice(lanes.token(), &shuffles.0[usize::from(present)]);
        let count = characters + present.count_ones() as usize;
        // SAFETY: `count` is 16 at most, and the budget covers it.
        unsafe { self.put(lanes.swizzle_dyn_within_blocks(shuffle).as_slice(), count) };
    }
}

#[inline(always)]
fn part<S: Simd>(vector: S::u8s, index: usize) -> u8x16<S> {
    u8x16::from_slice(vector.token(), &vector.as_slice()[16 * index..][..16])
}

/// For each byte of 64 interleaved triples: its lane among the first two planes, and its plane.
static TRIPLES: [[u8; 3 * WIDEST]; 2] = {
    let mut table = [[0; 3 * WIDEST]; 2];
    let mut at = 0;
    while at < 3 * WIDEST {
        table[0][at] = (at / 3 + if at % 3 == 1 { WIDEST } else { 0 }) as u8;
        table[1][at] = (at % 3) as u8;
        at += 1;
    }
    table
};

/// For each set of later bytes that are present, the lanes to keep.
#[repr(align(16))]
struct Shuffles([[u8; 16]; 256]);

static PAIR_SHUFFLES: Shuffles = Shuffles::for_characters(8);
static TRIPLE_SHUFFLES: Shuffles = Shuffles::for_characters(4);

impl Shuffles {
    /// A set has a bit for each character's second byte, then one for each character's third.
    const fn for_characters(characters: usize) -> Self {
        let mut table = [[0; 16]; 256];
        let mut present = 0;
        while present < 256 {
            let (mut lane, mut kept) = (0, 0);
            while lane < 16 {
                let (character, byte) = (lane * characters / 16, lane % (16 / characters));
                if byte == 0 || present >> ((byte - 1) * characters + character) & 1 != 0 {
                    table[present][kept] = lane as u8;
                    kept += 1;
                }
                lane += 1;
            }
            present += 1;
        }
        Self(table)
    }
}
