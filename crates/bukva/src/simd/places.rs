//! Lists where characters start, so that a loop over them has no branch for each vector.

use std::mem::MaybeUninit;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::batch::MOST_VECTORS;
use super::lanes::{WIDEST, is_wide, squeeze, store_to};
use super::shuffles;

/// The most bytes in a batch at any level.
pub(super) const LONGEST_BATCH: usize = MOST_VECTORS * WIDEST;

/// Room for the places in a batch, and for a vector past them.
pub(super) type Room = [MaybeUninit<u16>; (LONGEST_BATCH + WIDEST) / 2];

/// The offsets in a batch of its characters of two bytes or more.
pub(super) struct Places<'a> {
    room: &'a mut Room,
    count: usize,
}

impl<'a> Places<'a> {
    #[inline(always)]
    pub fn new(room: &'a mut Room) -> Self {
        Self { room, count: 0 }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        // SAFETY: `add` has written this many.
        unsafe { self.room.get_unchecked(..self.count).assume_init_ref() }
    }

    /// Adds `first` plus the number of each bit in `leads`.
    ///
    /// # Safety
    /// `leads` must be bits for one vector, no two of them neighbours, and this must be called at
    /// most once for each vector of one batch.
    #[inline(always)]
    pub unsafe fn add<S: Simd>(&mut self, simd: S, first: usize, leads: u64) {
        // SAFETY: each call adds half as many places at most as a vector has bytes, and writes no
        // more than a vector past them. Every vector level is little-endian.
        unsafe {
            let mut next = self.room.as_mut_ptr().add(self.count).cast::<u16>();
            if const { is_wide::<S>() } {
                let lanes = S::u8s::from_fn(simd, |lane| lane as u8);
                let found = squeeze::<S>(lanes, S::mask8s::from_bitmask(simd, leads)).widen().0;
                store_to::<S>(next.cast(), (found + first as u16).to_bytes());
                self.count += leads.count_ones() as usize;
                return;
            }
            let mut places = u16x8::from_fn(simd, |lane| lane as u16) + first as u16;
            for eighth in 0..S::u8s::LEN / 8 {
                let offset = shuffles::offset(leads, eighth);
                let shuffle = u8x16::from_slice(simd, shuffles::UNITS.at(offset));
                let found = places.to_bytes().swizzle_dyn_within_blocks(shuffle);
                next.cast::<u8>().copy_from_nonoverlapping(found.as_slice().as_ptr(), 16);
                next = next.add(offset.count_ones() as usize);
                places += 8;
            }
            self.count += leads.count_ones() as usize;
        }
    }
}
