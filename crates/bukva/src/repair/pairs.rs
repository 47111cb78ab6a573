//! What the training text says of two neighbouring characters that are not both ASCII.
//!
//! One look-up for each pair is cheap enough for every line, so this table screens the text. Unlike
//! the language model, it has seen garbled text too.

use std::cmp::Reverse;
use std::hint::select_unpredictable;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use crate::simd::fold_pairs;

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
    #[inline(always)]
    pub fn key(first: char, second: char) -> u32 {
        key([class(first.into()), class(second.into())])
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

    /// The figures of a pair. One in ASCII has none: it is the same in every reading.
    #[inline(always)]
    pub(super) fn get(self, first: char, second: char) -> Option<Pair> {
        (!first.is_ascii() || !second.is_ascii()).then(|| self.find(Self::key(first, second)))
    }

    /// The pairs in `text`.
    pub(super) fn pairs(self, text: impl Iterator<Item = char>) -> impl Iterator<Item = Pair> {
        let mut last = ' ';
        text.filter_map(move |next| self.get(std::mem::replace(&mut last, next), next))
    }

    pub(super) fn cost(self, text: impl Iterator<Item = char>) -> i32 {
        self.pairs(text).map(Pair::cost).sum()
    }

    pub(super) fn screen(self, text: &str) -> Suspicion {
        let [_, peak, total] = fold_pairs(
            text,
            class,
            [0; 3],
            #[inline(always)]
            |[stretch, peak, total], _, classes| {
                let suspicion = self.find(key(classes)).suspicion();
                let stretch = (stretch + suspicion).max(0);
                let state = [stretch, peak.max(stretch), total + suspicion];
                if stretch < Suspicion::LIMIT { Continue(state) } else { Break(state) }
            },
        );
        Suspicion { peak, total }
    }

    /// The stretches of `text` whose suspicion reaches `least`, the highest peak first.
    pub(super) fn stretches(self, text: &str, least: i32) -> Vec<Stretch> {
        let mut found: Vec<Stretch> = Vec::new();
        fold_pairs(text, class, (0, 0, 0), |(mut start, sum, mut peak), second, classes| {
            if sum == 0 {
                (start, peak) = (second, least - 1);
            }
            let sum = (sum + self.find(key(classes)).suspicion()).max(0);
            if sum > peak {
                found.pop_if(|last| last.span.start == start);
                found.push(Stretch { span: start..second, peak: sum });
            }
            Continue((start, sum, peak.max(sum)))
        });
        // So far each span runs from its first pair's second character to its last pair's.
        for Stretch { span, .. } in &mut found {
            let start = text.floor_char_boundary(span.start.saturating_sub(1));
            *span = start..text.ceil_char_boundary(span.end + 1);
        }
        found.sort_by_key(|stretch| Reverse(stretch.peak));
        found
    }
}

/// The key of a pair, from the [`class`] of each character.
#[inline(always)]
fn key([first, second]: [u32; 2]) -> u32 {
    // Chinese, Japanese and Korean characters are too many to pair. They go by themselves, and
    // by whether they follow a letter, as in `caf茅`.
    let before_wide = select_unpredictable(first < 0x80, CASES[first as usize & 0x7F].into(), 0x80);
    let kept = select_unpredictable(is_wide(second), before_wide, first);
    (select_unpredictable(is_wide(first), 0, kept) << 16 | second).wrapping_mul(0x9E37_79B1)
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
fn class(code: u32) -> u32 {
    let other = match code {
        // The scripts of India, Georgia, Ethiopia and more, which no wrong decoder writes.
        0x900..=0xDFF | 0xE80..=0x1CFF => 0x900,
        0xFFFD => 0x20,
        _ => code.min(0xFFFF),
    };
    select_unpredictable(code < 0x80, CLASSES[code as usize & 0x7F].into(), other)
}

#[inline(always)]
fn is_wide(code: u32) -> bool {
    (code.wrapping_sub(0x3000) <= 0xD7A3 - 0x3000) | (code.wrapping_sub(0xFF01) <= 0x5F)
}
