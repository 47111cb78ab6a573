//! Converts text that is partly ASCII, with no branch on where the ASCII is.
//!
//! In real pages, vectors of ASCII alternate with others at random, and a loop that tests each one
//! loses more to mispredictions than it spends on converting. So a batch of vectors is tested
//! first. One loop then converts the vectors that need it, and another fills the ASCII in between.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::lanes::{READ_AHEAD, high_bits, is_wide, load_from, prefetch};
use super::writer::Cursor;

/// The most vectors in a batch, and the fewest that are worth one.
pub(super) const MOST_VECTORS: usize = u64::BITS as usize;
const FEWEST_VECTORS: usize = 16;

/// Units of input, and how to convert those that are ASCII.
pub(super) trait Source<S: Simd>: Copy {
    /// How many bytes a unit takes.
    const BYTES_IN: usize = 1;
    /// How many bytes an ASCII character gives.
    const BYTES_OUT: usize = 1;
    /// How many wide vectors to test at once. The less that ASCII saves, the more.
    const WIDE_GROUP: usize = 4;

    fn bytes(&self) -> &[u8];

    /// Whether `count` vectors' worth of units at `from` are all ASCII.
    ///
    /// # Safety
    /// They must be in [`Self::bytes`].
    unsafe fn is_ascii(self, from: *const u8, count: usize) -> bool;

    /// Writes a vector's worth of ASCII, and nothing after it.
    ///
    /// # Safety
    /// The units must be in [`Self::bytes`], and `to` must have room for their output.
    unsafe fn put_ascii(self, from: *const u8, to: *mut u8);
}

/// Bytes whose ASCII is copied as it is.
#[derive(Clone, Copy)]
pub(super) struct Copied<'a, S>(pub S, pub &'a [u8]);

impl<S: Simd> Source<S> for Copied<'_, S> {
    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.1
    }

    #[inline(always)]
    unsafe fn is_ascii(self, from: *const u8, count: usize) -> bool {
        // SAFETY: the caller vouches for the vectors.
        high_bits::<S>(unsafe { merge(self.0, from, count) }) == 0
    }

    #[inline(always)]
    unsafe fn put_ascii(self, from: *const u8, to: *mut u8) {
        // SAFETY: the caller vouches for both.
        unsafe { to.copy_from_nonoverlapping(from, S::u8s::LEN) };
    }
}

/// The bitwise or of `count` vectors.
///
/// # Safety
/// They must be valid for reading.
#[inline(always)]
pub(super) unsafe fn merge<S: Simd>(simd: S, from: *const u8, count: usize) -> S::u8s {
    let mut merged = S::u8s::splat(simd, 0);
    for index in 0..count {
        // SAFETY: it is one of the `count` vectors.
        merged |= unsafe { load_from(simd, from.add(index * S::u8s::LEN)) };
    }
    merged
}

/// Writes the whole vectors of `source` from `start`, and returns the offset after them. `put_other`
/// gets the offset of each that is not all ASCII, and perhaps of others, in order.
///
/// # Safety
/// As for [`Batch::put`].
#[inline(always)]
pub(super) unsafe fn convert<S: Simd, T: Source<S>>(
    source: T,
    mut start: usize,
    cursor: &mut Cursor,
    mut put_other: impl FnMut(usize, &mut Cursor),
) -> usize {
    let (width, length) = (S::u8s::LEN, source.bytes().len() / T::BYTES_IN);
    // SAFETY: every vector ends within `length`, and the caller vouches for the room.
    unsafe {
        // A batch does not repay its test with few vectors, nor with wide ones, which have few
        // branches to mispredict.
        while const { !is_wide::<S>() }
            && start + FEWEST_VECTORS * width <= length
            && let Some(batch) = Batch::next(source, start, cursor)
        {
            // A borrowed closure would not be inlined.
            batch.put(
                cursor,
                #[inline(always)]
                |at, cursor| put_other(at, cursor),
            );
            start = batch.end;
        }
        let group = if const { is_wide::<S>() } { T::WIDE_GROUP } else { 1 };
        while start + width <= length {
            start = put_ascii_groups(source, start, group, cursor);
            for _ in 0..group.min((length - start) / width) {
                prefetch(source.bytes(), start * T::BYTES_IN + READ_AHEAD);
                put_other(start, cursor);
                start += width;
            }
        }
    }
    start
}

/// Writes the ASCII at `start`, `group` vectors at a time, and returns the offset after it.
///
/// # Safety
/// `cursor` must have room for the rest of the source as ASCII.
#[inline(always)]
unsafe fn put_ascii_groups<S: Simd, T: Source<S>>(
    source: T,
    mut start: usize,
    group: usize,
    cursor: &mut Cursor,
) -> usize {
    let (width, bytes) = (S::u8s::LEN, source.bytes());
    let stride = width * T::BYTES_IN;
    // SAFETY: every vector that is read ends within `bytes`.
    unsafe {
        while (start + group * width) * T::BYTES_IN <= bytes.len()
            && let from = bytes.as_ptr().add(start * T::BYTES_IN)
            && source.is_ascii(from, group)
        {
            for line in (0..group * stride).step_by(64) {
                prefetch(bytes, start * T::BYTES_IN + READ_AHEAD + line);
            }
            for index in 0..group {
                source.put_ascii(from.add(index * stride), cursor.get());
                cursor.move_to(cursor.get().add(width * T::BYTES_OUT));
            }
            start += group * width;
        }
    }
    start
}

/// Some whole vectors of a source. Offsets count its units.
pub(super) struct Batch<S, T> {
    source: T,
    pub start: usize,
    pub end: usize,
    /// A bit for each vector that is not all ASCII.
    others: u64,
    level: PhantomData<S>,
}

impl<S: Simd, T: Source<S>> Batch<S, T> {
    const STRIDE: usize = S::u8s::LEN * T::BYTES_IN;

    /// Writes the long run of ASCII at `start`, if there is one, and tests the vectors after it.
    /// `None` if no whole vector is left. The batch itself may be empty.
    ///
    /// # Safety
    /// `cursor` must have room for the rest of the source as ASCII.
    #[inline(always)]
    pub unsafe fn next(source: T, mut start: usize, cursor: &mut Cursor) -> Option<Self> {
        let (width, bytes) = (S::u8s::LEN, source.bytes());
        let length = bytes.len() / T::BYTES_IN;
        if length < start + width {
            return None;
        }
        let mut others = 0u64;
        // SAFETY: every vector that is read ends within `length`.
        unsafe {
            start = put_ascii_groups(source, start, 4, cursor);
            let from = bytes.as_ptr().add(start * T::BYTES_IN);
            let count = MOST_VECTORS.min((length - start) / width);
            for index in 0..count {
                let is_other = !source.is_ascii(from.add(index * Self::STRIDE), 1);
                others = 2 * others + u64::from(is_other);
            }
            let others = others.reverse_bits().unbounded_shr((MOST_VECTORS - count) as u32);
            // The ASCII at the end is left for the start of the next, which is faster.
            let count = others.checked_ilog2().map_or(count, |last| last as usize + 1);
            Some(Self { source, start, end: start + count * width, others, level: PhantomData })
        }
    }

    /// The offsets of the vectors that are not all ASCII.
    #[inline(always)]
    pub fn others(&self) -> impl Iterator<Item = usize> {
        Bits(self.others).map(|index| self.start + index * S::u8s::LEN)
    }

    /// Writes the batch. `put_other` gets the offset of each vector that is not all ASCII, in order.
    /// It may write past the bytes that it keeps.
    ///
    /// # Safety
    /// `cursor` must have room for the ASCII and for all that `put_other` writes, and `put_other`
    /// must not move it back past where it found it.
    #[inline(always)]
    pub unsafe fn put(&self, cursor: &mut Cursor, mut put_other: impl FnMut(usize, &mut Cursor)) {
        let (width, step) = (S::u8s::LEN, S::u8s::LEN * T::BYTES_OUT);
        let count = (self.end - self.start) / width;
        let bytes = &self.source.bytes()[self.start * T::BYTES_IN..];
        let read_ahead = |index| prefetch(bytes, READ_AHEAD + index * Self::STRIDE);
        // Where the first vector would go if all were ASCII, as seen after each other vector.
        let mut origins = [MaybeUninit::<*mut u8>::uninit(); MOST_VECTORS + 1];
        let (mut origin, mut done) = (cursor.get(), 0);
        origins[0].write(origin);
        // SAFETY: each vector's output starts where that of the one before ends, and the caller has
        // room for them all. An ASCII vector has `index - done` other vectors before it, and each
        // of those has set an origin.
        unsafe {
            for index in Bits(self.others) {
                read_ahead(index);
                cursor.move_to(origin.wrapping_add(index * step));
                put_other(self.start + index * width, cursor);
                origin = cursor.get().wrapping_sub((index + 1) * step);
                done += 1;
                origins.get_unchecked_mut(done).write(origin);
            }
            let all = u64::MAX.unbounded_shr((MOST_VECTORS - count) as u32);
            for (done, index) in Bits(all & !self.others).enumerate() {
                read_ahead(index);
                let origin = origins.get_unchecked(index - done).assume_init();
                let from = bytes.as_ptr().add(index * Self::STRIDE);
                self.source.put_ascii(from, origin.wrapping_add(index * step));
            }
            cursor.move_to(origin.wrapping_add(count * step));
        }
    }
}

/// The numbers of the bits that are set, the lowest first.
pub(super) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}
