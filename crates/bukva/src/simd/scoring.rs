//! The small steps of the language model and the detector.
//!
//! They are too small to dispatch one by one, so their callers are generic over [`Kernels`] and
//! [`with_kernels`] picks the level once.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, u8x64};

use super::ascii::merge_four;
use super::lanes::{high_bits, load, load_padded, look_up_high_nibbles, look_up_low_nibbles};

const LANES: usize = 64;

/// Sixty-four costs. Sums wrap, so callers keep them small.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [i16; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);
}

/// The steps, at one level.
pub(crate) trait Kernels: Copy {
    fn add(self, left: Lanes, right: Lanes) -> Lanes;

    /// Adds the `length` signed `weights` that start at lane `first`, and ignores the others.
    fn add_range(self, costs: Lanes, weights: &[u8; LANES], first: u8, length: u8) -> Lanes;

    /// Each cost less `floor`, but at most `ceiling`.
    fn above(self, costs: Lanes, floor: i16, ceiling: i16) -> Lanes;

    fn least(self, costs: Lanes) -> i16;

    /// A bit for each lane whose cost is at most `limit`.
    fn at_most(self, costs: Lanes, limit: i16) -> u64;

    /// The position of the first of `bytes` that is in a set of non-ASCII bytes. Bit `n` of
    /// `set[low]` stands for the byte `0x80 + 16 * n + low`.
    fn find_in_set(self, bytes: &[u8], set: &[u8; 16]) -> Option<usize>;
}

/// Runs work at the current level: `with_kernels!(kernels => work(kernels, text))`.
///
/// Every function that passes `kernels` on must be `#[inline(always)]`.
macro_rules! with_kernels {
    ($kernels:ident => $work:expr) => {
        $crate::simd::dispatch!(
            simd => {
                let $kernels = $crate::simd::Vector(simd);
                $work
            },
            else {
                let $kernels = $crate::simd::Plain;
                $work
            }
        )
    };
}
pub(crate) use with_kernels;

/// The steps without vectors.
#[derive(Clone, Copy)]
pub(crate) struct Plain;

impl Kernels for Plain {
    fn add(self, left: Lanes, right: Lanes) -> Lanes {
        Lanes(std::array::from_fn(|lane| left.0[lane].wrapping_add(right.0[lane])))
    }

    #[inline(always)]
    fn add_range(self, mut costs: Lanes, weights: &[u8; LANES], first: u8, length: u8) -> Lanes {
        let range = usize::from(first)..usize::from(first + length);
        for (cost, &weight) in costs.0[range.clone()].iter_mut().zip(&weights[range]) {
            *cost = cost.wrapping_add(weight.cast_signed().into());
        }
        costs
    }

    fn above(self, costs: Lanes, floor: i16, ceiling: i16) -> Lanes {
        Lanes(costs.0.map(|cost| cost.wrapping_sub(floor).min(ceiling)))
    }

    fn least(self, costs: Lanes) -> i16 {
        costs.0.into_iter().fold(i16::MAX, i16::min)
    }

    fn at_most(self, costs: Lanes, limit: i16) -> u64 {
        costs.0.iter().rev().fold(0, |bits, &cost| bits << 1 | u64::from(cost <= limit))
    }

    fn find_in_set(self, bytes: &[u8], set: &[u8; 16]) -> Option<usize> {
        let is_member =
            |&byte: &u8| byte >= 0x80 && set[usize::from(byte & 15)] >> (byte >> 4 & 7) & 1 != 0;
        let words = bytes.as_chunks::<16>().0.iter();
        let skipped =
            16 * words.take_while(|word| word.is_ascii() || !word.iter().any(is_member)).count();
        Some(skipped + bytes[skipped..].iter().position(is_member)?)
    }
}

/// The steps at a level with vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S>(pub S);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    fn split(self, Lanes(costs): Lanes) -> (i16x32<S>, i16x32<S>) {
        (i16x32::from_slice(self.0, &costs[..32]), i16x32::from_slice(self.0, &costs[32..]))
    }

    #[inline(always)]
    fn join(low: i16x32<S>, high: i16x32<S>) -> Lanes {
        let mut costs = Lanes::ZERO;
        low.store_slice(&mut costs.0[..32]);
        high.store_slice(&mut costs.0[32..]);
        costs
    }

    /// Lanes that are zero unless `block` has a member of the set there.
    #[inline(always)]
    fn members(block: S::u8s, set: &[u8; 16]) -> S::u8s {
        const BIT: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];
        look_up_low_nibbles::<S>(set, block) & look_up_high_nibbles::<S>(&BIT, block)
    }
}

impl<S: Simd> Kernels for Vector<S> {
    #[inline(always)]
    fn add(self, left: Lanes, right: Lanes) -> Lanes {
        let (left, right) = (self.split(left), self.split(right));
        Self::join(left.0 + right.0, left.1 + right.1)
    }

    #[inline(always)]
    fn add_range(self, costs: Lanes, weights: &[u8; LANES], first: u8, length: u8) -> Lanes {
        const NUMBERS: [u8; LANES] = {
            let mut numbers = [0; LANES];
            let mut lane = 0;
            while lane < LANES {
                numbers[lane] = lane as u8;
                lane += 1;
            }
            numbers
        };
        let in_range = (u8x64::from_slice(self.0, &NUMBERS) - first).simd_lt(length);
        let weights: i8x64<S> = u8x64::from_slice(self.0, weights).cast_signed();
        let weights = in_range.select(weights, i8x64::splat(self.0, 0)).widen();
        let costs = self.split(costs);
        Self::join(costs.0 + weights.0, costs.1 + weights.1)
    }

    #[inline(always)]
    fn above(self, costs: Lanes, floor: i16, ceiling: i16) -> Lanes {
        let (low, high) = self.split(costs);
        Self::join((low - floor).min(ceiling), (high - floor).min(ceiling))
    }

    #[inline(always)]
    fn least(self, costs: Lanes) -> i16 {
        let (low, high) = self.split(costs);
        low.min(high).reduce_min()
    }

    #[inline(always)]
    fn at_most(self, costs: Lanes, limit: i16) -> u64 {
        let (low, high) = self.split(costs);
        low.simd_le(limit).to_bitmask() | high.simd_le(limit).to_bitmask() << 32
    }

    #[inline(always)]
    fn find_in_set(self, bytes: &[u8], set: &[u8; 16]) -> Option<usize> {
        const NEAR: usize = 256;
        let width = S::u8s::LEN;
        let mut at = 0;
        while let Some(group) = bytes.get(at..at + 4 * width) {
            // Where the search is long, most of the way is markup.
            if at >= NEAR && high_bits::<S>(merge_four(self.0, group)) == 0 {
                at += group.len();
                continue;
            }
            let blocks = [
                Self::members(load(self.0, group), set),
                Self::members(load(self.0, &group[width..]), set),
                Self::members(load(self.0, &group[2 * width..]), set),
                Self::members(load(self.0, &group[3 * width..]), set),
            ];
            if ((blocks[0] | blocks[1]) | (blocks[2] | blocks[3])).simd_ne(0).any_true() {
                // Members come at random, so any further branch would be mispredicted.
                let mut first = 0;
                for index in (0..4).rev() {
                    let found = blocks[index].simd_ne(0).to_bitmask();
                    first = select_unpredictable(
                        found != 0,
                        index * width + found.trailing_zeros() as usize,
                        first,
                    );
                }
                return Some(at + first);
            }
            // Aligned loads are up to twice as fast.
            at += group.len() - group.as_ptr().addr() % width;
        }
        for rest in bytes[at..].chunks(width) {
            let found = Self::members(load_padded(self.0, rest), set).simd_ne(0).to_bitmask();
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize);
            }
            at += width;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    #[inline(always)]
    fn each_step(kernels: impl Kernels, first: u8, length: u8) -> (Lanes, i16, u64) {
        let costs = Lanes(std::array::from_fn(|lane| (lane as i16 * 37) % 101 - 50));
        let weights = std::array::from_fn(|lane| (lane * 59) as u8);
        let costs = kernels.add(costs, kernels.add_range(costs, &weights, first, length));
        (kernels.above(costs, -7, 90), kernels.least(costs), kernels.at_most(costs, 3))
    }

    #[test]
    fn arithmetic_matches_the_plain_code_for_every_range() {
        at_every_level(|level| {
            for (first, length) in
                (0..64).flat_map(|first| (0..=64 - first).map(move |length| (first, length)))
            {
                let got = with_kernels!(kernels => each_step(kernels, first, length));
                assert_eq!(got, each_step(Plain, first, length), "{level}");
            }
        });
    }

    #[test]
    fn finds_a_member_at_any_place_and_alignment() {
        let mut set = [0; 16];
        set[9] = 1 << 6;
        let find = |bytes: &[u8]| with_kernels!(kernels => kernels.find_in_set(bytes, &set));
        at_every_level(|level| {
            // Each of these shares half of its bits with the member.
            let mut bytes = [0x69, 0xf9, 0xe8].repeat(300);
            for start in (0..64).step_by(7) {
                for end in start..bytes.len() {
                    let other = std::mem::replace(&mut bytes[end], 0xe9);
                    assert_eq!(find(&bytes[start..end]), None, "{level}");
                    assert_eq!(find(&bytes[start..]), Some(end - start), "{level}");
                    assert_eq!(find(&bytes[start..=end]), Some(end - start), "{level}");
                    bytes[end] = other;
                }
            }
        });
    }
}
