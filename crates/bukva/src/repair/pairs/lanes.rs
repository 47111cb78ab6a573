//! Looks pairs up sixteen at a time. The plain version is the vector one's oracle.

use std::array::from_fn;
use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, mask16x16, u16x16, u32x8};

use super::{KEY_FACTOR, Pair, PairTable, UNWRITTEN, WIDE};
use crate::simd::{PAIRS, Plain, Unpack, Vector};

/// Running sums of suspicion, after each pair.
#[derive(Debug, PartialEq)]
pub struct Sums {
    pub totals: [i16; PAIRS],
    /// These start again whenever they would fall below zero.
    pub stretches: [i16; PAIRS],
    /// The greatest of those.
    pub peak: i16,
}

/// The steps, at one level.
pub trait PairKernels: Unpack {
    /// The byte of each [`Pair`].
    fn look_up(
        self,
        table: PairTable,
        firsts: &[u16; PAIRS],
        seconds: &[u16; PAIRS],
    ) -> [u16; PAIRS];

    /// The [`Pair::cost`] of each.
    fn costs(self, pairs: [u16; PAIRS]) -> [i16; PAIRS];

    /// Adds up the first `count` of `pairs`, after a stretch that has reached `start`.
    fn add_up(self, pairs: [u16; PAIRS], count: usize, start: i16) -> Sums;
}

impl PairKernels for Plain {
    fn look_up(
        self,
        table: PairTable,
        firsts: &[u16; PAIRS],
        seconds: &[u16; PAIRS],
    ) -> [u16; PAIRS] {
        from_fn(|lane| table.get(firsts[lane], seconds[lane]).0.into())
    }

    fn costs(self, pairs: [u16; PAIRS]) -> [i16; PAIRS] {
        pairs.map(|pair| Pair(pair as u8).cost() as i16)
    }

    fn add_up(self, pairs: [u16; PAIRS], count: usize, start: i16) -> Sums {
        let mut sums = Sums { totals: [0; _], stretches: [0; _], peak: 0 };
        let (mut total, mut stretch) = (0, start);
        for (lane, pair) in pairs.into_iter().enumerate() {
            let suspicion = if lane < count { Pair(pair as u8).suspicion() as i16 } else { 0 };
            (total, stretch) = (total + suspicion, (stretch + suspicion).max(0));
            (sums.totals[lane], sums.stretches[lane]) = (total, stretch);
            sums.peak = sums.peak.max(stretch);
        }
        sums
    }
}

impl<S: Simd> PairKernels for Vector<S> {
    #[inline(always)]
    fn look_up(
        self,
        table: PairTable,
        firsts: &[u16; PAIRS],
        seconds: &[u16; PAIRS],
    ) -> [u16; PAIRS] {
        let simd = self.0;
        let (firsts, seconds) =
            (u16x16::from_slice(simd, firsts), u16x16::from_slice(simd, seconds));
        let (front, back) = keys(firsts, seconds);
        let found = find(table, front).relaxed_narrow(find(table, back));
        let is_ascii = ((firsts | seconds) >> 7).simd_eq(0);
        is_ascii.select(u16x16::splat(simd, Pair::ASCII.0.into()), found).into()
    }

    #[inline(always)]
    fn costs(self, pairs: [u16; PAIRS]) -> [i16; PAIRS] {
        let nibbles = u16x16::from_slice(self.0, &pairs) >> 4;
        (nibbles + (nibbles >> 2)).cast_signed().into()
    }

    #[inline(always)]
    fn add_up(self, pairs: [u16; PAIRS], count: usize, start: i16) -> Sums {
        let simd = self.0;
        let counts = i16x16::from_fn(simd, |lane| lane as i16).simd_lt(count as i16);
        let suspicions = (u16x16::from_slice(simd, &pairs) & 15).cast_signed() - 7;
        let mut totals = counts.select(suspicions, i16x16::splat(simd, 0));
        totals += totals.shift_elements_right::<1>(0);
        totals += totals.shift_elements_right::<2>(0);
        totals += totals.shift_elements_right::<4>(0);
        totals += totals.shift_elements_right::<8>(0);
        // A stretch is the total, less the lowest that the total has been.
        let mut lowest = totals.min(totals.shift_elements_right::<1>(0));
        lowest = lowest.min(lowest.shift_elements_right::<2>(0));
        lowest = lowest.min(lowest.shift_elements_right::<4>(0));
        lowest = lowest.min(lowest.shift_elements_right::<8>(0));
        let stretches = totals - lowest.min(-start);
        Sums { totals: totals.into(), stretches: stretches.into(), peak: stretches.reduce_max() }
    }
}

#[inline(always)]
fn keys<S: Simd>(firsts: u16x16<S>, seconds: u16x16<S>) -> (u32x8<S>, u32x8<S>) {
    let splat = |value: u8| u16x16::splat(firsts.token(), value.into());
    let (firsts, seconds) = (classes(firsts), classes(seconds));
    // Of ASCII's classes, only letters have bit 6, and the small ones bit 5 too.
    let case = (firsts & 0x40).simd_eq(0).select(splat(0), (firsts & 0x60) | 1);
    let before_wide = (firsts >> 7).simd_eq(0).select(case, splat(0x80));
    let kept =
        is_in(&WIDE, firsts).select(splat(0), is_in(&WIDE, seconds).select(before_wide, firsts));
    let (front, back) = seconds.interleave(kept);
    (front.bitcast::<u32x8<S>>() * KEY_FACTOR, back.bitcast::<u32x8<S>>() * KEY_FACTOR)
}

#[inline(always)]
fn classes<S: Simd>(units: u16x16<S>) -> u16x16<S> {
    let splat = |value: u16| u16x16::splat(units.token(), value);
    let is_letter = is_within(&(0x61..=0x7A), units | 0x20);
    let is_sign = (units >> 7).simd_eq(0) & !is_letter | units.simd_eq(0xFFFD);
    let classes = is_in(&UNWRITTEN, units).select(splat(*UNWRITTEN[0].start()), units);
    is_within(&(0x30..=0x39), units).select(splat(0x30), is_sign.select(splat(0x20), classes))
}

#[inline(always)]
fn find<S: Simd>(table: PairTable, keys: u32x8<S>) -> u32x8<S> {
    const ONES: u32 = 0x0101_0101;
    let simd = keys.token();
    let places: [u32; 8] = (keys >> 17).into();
    let (words, mut buckets) = (table.0.as_chunks::<8>().0, [[0; 8]; 8]);
    for (bucket, place) in buckets.iter_mut().zip(places) {
        *bucket = words[place as usize % words.len()];
    }
    let (front, back) = buckets.as_flattened().split_at(32);
    let load = |bytes| fearless_simd::u8x32::from_slice(simd, bytes).bitcast::<u32x8<S>>();
    let (fingerprints, pairs) = load(front).deinterleave(load(back));
    let wanted = ((keys >> 9) & 0xFF) * ONES;
    let matches =
        fingerprints.to_bytes().simd_eq(wanted.to_bytes()).to_vector().bitcast::<u32x8<S>>();
    let first = matches & !(matches << 8 | matches << 16 | matches << 24);
    let unknown = u32::from(Pair::UNKNOWN.0);
    ((((pairs ^ (ONES * unknown)) & first) * ONES) >> 24) ^ unknown
}

#[inline(always)]
fn is_in<S: Simd>([one, other]: &[RangeInclusive<u16>; 2], units: u16x16<S>) -> mask16x16<S> {
    is_within(one, units) | is_within(other, units)
}

#[inline(always)]
fn is_within<S: Simd>(range: &RangeInclusive<u16>, units: u16x16<S>) -> mask16x16<S> {
    // Processors compare signed numbers in fewer steps.
    let length = range.end() - range.start() + 1;
    (units - (range.start() ^ 0x8000)).cast_signed().simd_lt((length ^ 0x8000).cast_signed())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repair::weights::FITTED;
    use crate::simd::{at_every_level, with_kernels};

    #[inline(always)]
    fn each_step(
        kernels: impl PairKernels,
        other: u16,
        start: u16,
    ) -> ([[u16; PAIRS]; 2], [i16; PAIRS], Sums) {
        let units = from_fn(|lane| start + lane as u16);
        let pairs = kernels.look_up(FITTED.pairs, &[other; _], &units);
        let sums = kernels.add_up(pairs, usize::from(start / 16 % 17), (start % 47).cast_signed());
        ([pairs, kernels.look_up(FITTED.pairs, &units, &[other; _])], kernels.costs(pairs), sums)
    }

    #[test]
    fn every_level_agrees_on_every_character() {
        at_every_level(|level| {
            for other in "\0 7aZ{Ãж字\u{FFFD}".encode_utf16() {
                for start in (0..=u16::MAX).step_by(PAIRS) {
                    let got = with_kernels!(kernels => each_step(kernels, other, start));
                    assert_eq!(got, each_step(Plain, other, start), "{level}");
                }
            }
        });
    }
}
