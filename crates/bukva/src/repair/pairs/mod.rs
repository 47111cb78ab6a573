//! What the training text says of two neighbouring characters that are not both ASCII.
//!
//! One look-up for each pair is cheap enough for every line, so this table screens the text. Unlike
//! the language model, it has seen garbled text too.

mod lanes;

use std::cmp::Reverse;
use std::hint::select_unpredictable;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::{Range, RangeInclusive};

use crate::simd::{PAIRS, Wanted, for_each_batch, unit, with_kernels};
pub(super) use lanes::PairKernels;

/// A hash table of pairs. Each bucket has four fingerprints of a byte, and then their [`Pair`]s.
#[derive(Clone, Copy, Debug)]
pub struct PairTable(pub &'static [u8; PairTable::SIZE]);

/// A pair's figures, in four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair(pub u8);

impl Pair {
    /// A pair that the table lacks. It is rare in good text and in garbled, and fairly suspicious.
    pub const UNKNOWN: Self = Self(0xFC);
    /// A pair that only garbled text has.
    pub const GARBLED: Self = Self(0xFF);

    /// A pair in ASCII. It is the same in every reading, so it has no cost and raises no suspicion.
    const ASCII: Self = Self(0x07);

    /// Whether the good text in training had this pair.
    pub(super) fn is_known(self) -> bool {
        self.0 < 0xF0
    }

    /// Rounds and packs the figures.
    #[cfg(feature = "training")]
    pub fn new(cost: f64, suspicion: f64) -> Self {
        let nibble = |value: f64| value.round().clamp(0.0, 15.0) as u8;
        Self(nibble(cost * 0.8 + 0.3).min(14) << 4 | nibble(suspicion + 7.0))
    }

    /// How surprising the second character is after the first in good text: 0 to 18 bits.
    #[inline(always)]
    pub(super) fn cost(self) -> i32 {
        i32::from(self.0 >> 4) * 5 / 4
    }

    /// The odds that the pair is garbled and not good: -7 to 8 bits.
    #[inline(always)]
    pub(super) fn suspicion(self) -> i32 {
        i32::from(self.0 & 15) - 7
    }
}

/// The result of screening some text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Suspicion {
    /// The most suspicion that any stretch of it adds up to.
    pub peak: i32,
    /// The suspicion of all that was read.
    pub total: i32,
}

impl Suspicion {
    /// Screening stops at a peak this high, since more would tell nothing new.
    pub const LIMIT: i32 = 48;
}

/// A part of a line whose pairs add up to much suspicion.
pub(super) struct Stretch {
    pub span: Range<usize>,
    pub peak: i32,
}

impl PairTable {
    /// In bytes.
    pub const SIZE: usize = 8 << 15;

    /// What the table knows a pair by.
    #[cfg(feature = "training")]
    pub fn key(first: char, second: char) -> u32 {
        key(unit(first), unit(second))
    }

    /// Where the key's bucket starts, and its fingerprint there.
    #[inline(always)]
    pub fn place(key: u32) -> (usize, u8) {
        (8 * (key >> 17) as usize, (key >> 9) as u8)
    }

    #[inline(always)]
    fn find(self, key: u32) -> Pair {
        const ONES: u32 = 0x0101_0101;
        let (at, fingerprint) = Self::place(key);
        let bucket = u64::from_le_bytes(*self.0[at..].first_chunk().expect("buckets are whole"));
        // The first byte that is zero marks the match. With none, the shift reaches `UNKNOWN`.
        let differences = bucket as u32 ^ (ONES * u32::from(fingerprint));
        let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        let pairs = bucket >> 32 | u64::from(Pair::UNKNOWN.0) << 32;
        Pair((pairs >> (zeros.trailing_zeros() & !7)) as u8)
    }

    /// The figures of a pair of [`unit`]s.
    #[inline(always)]
    pub(super) fn get(self, first: u16, second: u16) -> Pair {
        if first | second < 0x80 { Pair::ASCII } else { self.find(key(first, second)) }
    }

    /// The pairs in `text` that are not in ASCII.
    pub(super) fn pairs(self, text: impl Iterator<Item = char>) -> impl Iterator<Item = Pair> {
        let mut last = unit(' ');
        text.map(unit).filter_map(move |next| {
            let first = std::mem::replace(&mut last, next);
            (first | next >= 0x80).then(|| self.get(first, next))
        })
    }

    pub(super) fn cost(self, text: impl Iterator<Item = char>) -> i32 {
        self.pairs(text).map(Pair::cost).sum()
    }

    pub(super) fn screen(self, text: &str) -> Suspicion {
        with_kernels!(kernels => self.screen_with(kernels, text))
    }

    #[inline(always)]
    fn screen_with(self, kernels: impl PairKernels, text: &str) -> Suspicion {
        let (mut found, mut stretch) = (Suspicion::default(), 0);
        for_each_batch(
            kernels,
            text,
            Wanted::Neighbours,
            #[inline(always)]
            |batch| {
                for (firsts, seconds, count) in batch.pairs() {
                    let sums =
                        kernels.add_up(kernels.look_up(self, firsts, seconds), count, stretch);
                    if i32::from(sums.peak) >= Suspicion::LIMIT {
                        let is_high = |&sum: &i16| i32::from(sum) >= Suspicion::LIMIT;
                        let last = sums.stretches.iter().position(is_high).unwrap_or_default();
                        found.peak = sums.stretches[last].into();
                        found.total += i32::from(sums.totals[last]);
                        return Break(());
                    }
                    found.peak = found.peak.max(sums.peak.into());
                    found.total += i32::from(sums.totals[PAIRS - 1]);
                    stretch = sums.stretches[PAIRS - 1];
                }
                Continue(())
            },
        );
        found
    }

    /// The stretches of `text` whose suspicion reaches `least`, the highest peak first.
    pub(super) fn stretches(self, text: &str, least: i32) -> Vec<Stretch> {
        let mut found: Vec<Stretch> = Vec::new();
        let (mut start, mut sum, mut peak) = (0, 0, 0);
        with_kernels!(kernels => self.for_each_pair(kernels, text, |second, pair| {
            (start, peak) = select_unpredictable(sum == 0, (second, least - 1), (start, peak));
            sum = (sum + pair.suspicion()).max(0);
            if sum > peak {
                found.pop_if(|last| last.span.start == start);
                found.push(Stretch { span: start..second, peak: sum });
                peak = sum;
            }
        }));
        // So far each span counts characters, from its first pair's second one to its last pair's.
        let (mut rest, mut passed) = (text.chars(), 0);
        let mut offset = |character: usize| {
            if let Some(skipped) = (character - passed).checked_sub(1) {
                rest.nth(skipped);
            }
            passed = character;
            text.len() - rest.as_str().len()
        };
        for Stretch { span, .. } in &mut found {
            let start = text.floor_char_boundary(offset(span.start).saturating_sub(1));
            *span = start..text.ceil_char_boundary(offset(span.end) + 1);
        }
        found.sort_by_key(|stretch| Reverse(stretch.peak));
        found
    }

    /// Gives `visit` the pairs outside ASCII, and some in it, each with its second character's number.
    #[inline(always)]
    fn for_each_pair(
        self,
        kernels: impl PairKernels,
        text: &str,
        mut visit: impl FnMut(usize, Pair),
    ) {
        let mut passed = 0;
        for_each_batch(
            kernels,
            text,
            Wanted::All,
            #[inline(always)]
            |batch| {
                for (firsts, seconds, count) in batch.pairs() {
                    if seconds.iter().fold(firsts[0], |bits, unit| bits | unit) >= 0x80 {
                        let pairs = kernels.look_up(self, firsts, seconds);
                        (0..count).for_each(|lane| visit(passed + lane, Pair(pairs[lane] as u8)));
                    }
                    passed += count;
                }
                Continue(())
            },
        );
    }
}

const KEY_FACTOR: u32 = 0x9E37_79B1;
/// Chinese, Japanese and Korean characters.
const WIDE: [RangeInclusive<u16>; 2] = [0x3000..=0xD7A3, 0xFF01..=0xFF60];
/// The scripts of India, Georgia, Ethiopia and more, which no wrong decoder writes.
const UNWRITTEN: [RangeInclusive<u16>; 2] = [0x900..=0xDFF, 0xE80..=0x1CFF];

#[inline(always)]
fn key(first: u16, second: u16) -> u32 {
    let (first, second) = (class(first), class(second));
    // Wide characters are too many to pair. They go by themselves, and by whether they follow a
    // letter, as in `caf茅`.
    let before_wide = select_unpredictable(first < 0x80, CASES[first as usize & 0x7F].into(), 0x80);
    let kept = select_unpredictable(is_in(&WIDE, second), before_wide, first);
    let kept = select_unpredictable(is_in(&WIDE, first), 0, kept);
    (u32::from(kept) << 16 | u32::from(second)).wrapping_mul(KEY_FACTOR)
}

/// For ASCII: each character's class, and `a` or `A` for each letter.
const CLASSES: [u8; 128] = ascii_table(false);
const CASES: [u8; 128] = ascii_table(true);

const fn ascii_table(is_case: bool) -> [u8; 128] {
    let (mut table, mut byte) = ([0; 128], 0u8);
    while byte < 128 {
        table[byte as usize] = match (byte, is_case) {
            (b'a'..=b'z', true) => b'a',
            (b'A'..=b'Z', true) => b'A',
            (_, true) => 0,
            (b'a'..=b'z' | b'A'..=b'Z', false) => byte,
            (b'0'..=b'9', false) => b'0',
            (_, false) => b' ',
        };
        byte += 1;
    }
    table
}

/// A number that code points share if the table need not tell them apart.
#[inline(always)]
fn class(unit: u16) -> u16 {
    let other = match unit {
        0xFFFD => 0x20,
        _ if is_in(&UNWRITTEN, unit) => *UNWRITTEN[0].start(),
        _ => unit,
    };
    select_unpredictable(unit < 0x80, CLASSES[unit as usize & 0x7F].into(), other)
}

#[inline(always)]
fn is_in([one, other]: &[RangeInclusive<u16>; 2], unit: u16) -> bool {
    one.contains(&unit) | other.contains(&unit)
}
