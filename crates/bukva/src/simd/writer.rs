//! Writing output a vector at a time, most often UTF-8 at the end of a string.
//!
//! Kernels hand over characters as planes: one vector holds each character's first byte, another
//! its second byte or else zero, and so on. The writer interleaves them and squeezes out the zeros.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;

use super::lanes::{
    READ_AHEAD, WIDEST, high_bits, interleave_within_blocks, is_wide, load, prefetch, squeeze,
};
use super::shuffles::{self, Shuffles};

/// A cursor in a string's spare capacity. Nothing is appended until [`Self::finish`].
///
/// Its budget is three bytes for each of the units given to [`Self::new`], and one vector of padding
/// that is taken back.
pub(super) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    cursor: Cursor,
}

/// Where the next byte of output goes.
///
/// A method that writes may overwrite one vector's worth of bytes past those that it keeps, and
/// none checks the room. Their callers must stay within the *budget*: all but that much of the room.
pub(super) struct Cursor {
    next: *mut u8,
    end: *mut u8,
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
        Self { cursor: Cursor::new(bytes.spare_capacity_mut()), bytes }
    }

    /// Appends what has been kept.
    ///
    /// # Safety
    /// The bytes that were kept must be UTF-8.
    #[inline(always)]
    pub unsafe fn finish(self) {
        let length = self.cursor.next.addr() - self.bytes.as_ptr().addr();
        // SAFETY: every byte before the cursor has been written.
        unsafe { self.bytes.set_len(length) };
    }
}

impl Deref for Writer<'_> {
    type Target = Cursor;

    #[inline(always)]
    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

impl DerefMut for Writer<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl Cursor {
    /// A cursor at the start of `room`, which must outlive it.
    #[inline(always)]
    pub fn new<U>(room: &mut [MaybeUninit<U>]) -> Self {
        let room = room.as_mut_ptr_range();
        Self { next: room.start.cast(), end: room.end.cast() }
    }

    /// Writes `bytes`, and keeps the first `keep` of them.
    ///
    /// # Safety
    /// `bytes` must be no longer than a vector, `keep` no more than their length, and the budget
    /// must cover `keep`.
    #[inline(always)]
    pub unsafe fn put(&mut self, bytes: &[u8], keep: usize) {
        debug_assert!(keep <= bytes.len() && bytes.len() <= self.room());
        // SAFETY: the room covers what the caller may keep, and one vector more.
        unsafe {
            self.next.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.next = self.next.add(keep);
        }
    }

    /// Where the next byte goes.
    #[inline(always)]
    pub fn get(&self) -> *mut u8 {
        self.next
    }

    /// How many bytes there are from here to the end of the room.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.end.addr() - self.next.addr()
    }

    /// Keeps the bytes before `next`, and no others.
    ///
    /// # Safety
    /// `next` must come from [`Self::get`] and be within the budget, and every byte before it must
    /// be written before the output is read.
    #[inline(always)]
    pub unsafe fn move_to(&mut self, next: *mut u8) {
        debug_assert!(next <= self.end);
        self.next = next;
    }

    /// Forgets the last `count` bytes.
    ///
    /// # Safety
    /// This cursor must have kept at least `count` bytes.
    #[inline(always)]
    pub unsafe fn take_back(&mut self, count: usize) {
        // SAFETY: the cursor has been there.
        self.next = unsafe { self.next.sub(count) };
    }

    /// Writes `group`, a few whole vectors, if it is all ASCII.
    ///
    /// # Safety
    /// The budget must cover the length of `group`.
    #[inline(always)]
    pub unsafe fn put_if_ascii<S: Simd>(&mut self, simd: S, group: &[u8]) -> bool {
        let mut merged = S::u8s::splat(simd, 0);
        for line in (0..group.len()).step_by(64) {
            prefetch(group, READ_AHEAD + line);
        }
        for block in group.chunks_exact(S::u8s::LEN) {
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
    /// The level must not be wide.
    ///
    /// # Safety
    /// The budget must cover a byte for each lane, and one for each bit in `seconds`.
    #[inline(always)]
    pub unsafe fn put_narrow_pairs<S: Simd>(
        &mut self,
        first: S::u8s,
        second: S::u8s,
        seconds: u64,
    ) {
        let pairs = interleave_within_blocks::<S, u8>(first, second);
        // SAFETY: each lane keeps a byte, and one more if it has a bit.
        unsafe { self.put_shuffled::<S, 2>(pairs, &shuffles::PAIRS, seconds, 8, 1) };
    }

    /// Writes the lanes of `block` that are in `keep`.
    ///
    /// # Safety
    /// There must be room for every lane, and nothing is written past that.
    #[inline(always)]
    pub unsafe fn put_bytes<S: Simd>(&mut self, block: S::u8s, keep: S::mask8s) {
        let bits = keep.to_bitmask();
        // SAFETY: both branches keep a byte for each bit.
        unsafe {
            if const { is_wide::<S>() } {
                return self.put(squeeze::<S>(block, keep).as_slice(), bits.count_ones() as usize);
            }
            let halves = [block, block.slide_within_blocks::<8>(block)];
            self.put_shuffled::<S, 2>(halves, &shuffles::BYTES, bits, 0, 1);
        }
    }

    /// Writes a byte of `first` and a byte of `second` for each lane that is in `keep`.
    ///
    /// # Safety
    /// There must be room for two bytes for every lane, and nothing is written past that.
    #[inline(always)]
    pub unsafe fn put_units<S: Simd>(&mut self, first: S::u8s, second: S::u8s, keep: S::mask8s) {
        let bits = keep.to_bitmask();
        // SAFETY: both branches keep two bytes for each bit, and write two at most for each lane.
        unsafe {
            if const { is_wide::<S>() } {
                let (low, high) = squeeze::<S>(first, keep).interleave(squeeze::<S>(second, keep));
                self.put(low.as_slice(), WIDEST);
                self.put(high.as_slice(), WIDEST);
                return self.take_back(2 * bits.count_zeros() as usize);
            }
            let units = interleave_within_blocks::<S, u8>(first, second);
            self.put_shuffled::<S, 2>(units, &shuffles::UNITS, bits, 0, 2);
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
        let firsts = interleave_within_blocks::<S, u8>(first, first);
        let laters = interleave_within_blocks::<S, u8>(second, third);
        let present = high_bits::<S>(laters[0]) | high_bits::<S>(laters[1]) << 32;
        let [a, b] = interleave_within_blocks::<S, u16>(firsts[0], laters[0]);
        let [c, d] = interleave_within_blocks::<S, u16>(firsts[1], laters[1]);
        // SAFETY: each lane keeps a byte, and one for each of its two bits.
        unsafe { self.put_shuffled::<S, 4>([a, b, c, d], &shuffles::TRIPLES, present, 4, 1) };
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

    /// Shuffles each 16 bytes of `vectors` by a byte of `sets`, and keeps `always` bytes and
    /// `per_bit` for each of its bits. The first 16 bytes of each vector come before the second of any.
    /// Each two vectors share 32 bits of `sets`, in which they take turns.
    ///
    /// # Safety
    /// The level must not be wide, each length must be 16 at most, and the budget must cover them.
    #[inline(always)]
    unsafe fn put_shuffled<S: Simd, const N: usize>(
        &mut self,
        mut vectors: [S::u8s; N],
        shuffles: &Shuffles,
        sets: u64,
        always: usize,
        per_bit: usize,
    ) {
        let offset = |vector: usize, block: usize| {
            shuffles::offset(sets, 4 * (vector / 2) + 2 * block + vector % 2)
        };
        for (index, vector) in vectors.iter_mut().enumerate() {
            let mut shuffle = [0; WIDEST];
            for block in 0..S::u8s::LEN / 16 {
                shuffle[16 * block..][..16].copy_from_slice(shuffles.at(offset(index, block)));
            }
            *vector = vector.swizzle_dyn_within_blocks(load(vector.token(), &shuffle));
        }
        // The constant part of each step is kept apart, so that it costs no instruction.
        let (mut next, mut constant) = (self.next, 0);
        let longest = (always + 8 * per_bit).next_power_of_two();
        // SAFETY: the caller vouches for the lengths.
        unsafe {
            for block in 0..S::u8s::LEN / 16 {
                for (index, vector) in vectors.iter().enumerate() {
                    let lanes = &vector.as_slice()[16 * block..][..longest];
                    debug_assert!(next.add(constant + longest) <= self.end);
                    next.add(constant).copy_from_nonoverlapping(lanes.as_ptr(), lanes.len());
                    next = next.add(per_bit * offset(index, block).count_ones() as usize);
                    constant += always;
                }
            }
            self.move_to(next.add(constant));
        }
    }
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
