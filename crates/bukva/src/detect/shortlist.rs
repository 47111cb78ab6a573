//! The first stage: a glance at a few byte pairs, for all the encodings at once.
//!
//! It is crude, so it only drops the encodings that are far behind. For most pages that are not in
//! the Latin script, that leaves one.

use super::sets::{Bytes, Encodings};
use crate::model::schema::BIT;
use crate::model::schema::legacy::{COUNT, Legacy, STEP};
use crate::model::tables::pair_rows;
use crate::simd::{Kernels, with_kernels};

/// How many distinct pairs are added up between looks at the standings. Their steps fit a byte.
const ROUND: u16 = 8;
const ROUNDS: u16 = 5;
/// No encoding is dropped for good before this round ends, since pages open with odd things. From
/// then on, only the bytes that the rest disagree on are sought.
const FIRST_DECISIVE_ROUND: u16 = 2;
/// A page that keeps repeating itself is given up on after this many pairs.
const MOST_PAIRS: usize = 96;
/// How many bytes of a run are tested for being UTF-8.
const LONGEST_PASTE: usize = 64;
/// How far behind the leader an encoding may be, in steps. It gains one more for every few pairs,
/// since the tables flatter an encoding that serves many languages.
const MARGIN: u16 = (26 * BIT / STEP) as u16;
const PAIRS_PER_EXTRA_STEP: u16 = 4;
/// A rival has to beat a declared encoding, not just stay near it.
const HEAD_START: u16 = (10 * BIT / STEP) as u16;
/// The margin widens by whatever the leader takes beyond this many steps for each pair.
const USUAL_STEPS_PER_PAIR: u16 = 9;
/// A leader that takes more steps than this for each pair may be no more than the least bad.
const FLUENT_STEPS_PER_PAIR: u16 = 13;
/// How much is kept after the last disputed byte, for the sake of the words around it.
const TAIL: usize = 128;

/// What is left to decide.
pub(super) struct Shortlist<'a> {
    /// The encodings that the window may be in.
    pub encodings: Encodings,
    /// The window, less any end of it that they all read alike.
    pub window: &'a [u8],
    /// Whether the pairs are typical of the leader.
    is_fluent: bool,
    /// The steps that each encoding took.
    totals: [u16; COUNT],
    /// The non-ASCII bytes of the pairs.
    bytes: Bytes,
    /// Whether those include each byte of the window that the encodings disagree on.
    is_complete: bool,
}

impl Shortlist<'_> {
    /// The encoding, if the pairs leave no doubt.
    pub fn settled(&self) -> Option<Legacy> {
        self.encodings.first().filter(|_| self.is_fluent && self.encodings.len() == 1)
    }

    /// Whether all of the encodings read the whole window as `declared` does.
    pub fn confirms(&self, declared: Legacy) -> bool {
        self.encodings == Encodings::only(declared)
            || self.is_complete
                && self.encodings.agreeing_with(declared, self.bytes) == self.encodings
    }

    /// The next best encodings, each of which reads the pairs unlike `chosen` and the ones before.
    pub fn runners_up(&self, chosen: impl Iterator<Item = Legacy>) -> impl Iterator<Item = Legacy> {
        let strike = |rest: Encodings, taken| rest.without(rest.agreeing_with(taken, self.bytes));
        let mut rest = chosen.fold(Encodings::ALL, strike);
        std::iter::from_fn(move || {
            let next = rest.iter().min_by_key(|&it| self.totals[it as usize])?;
            rest = strike(rest, next);
            Some(next)
        })
    }
}

pub(super) fn draw_up(window: &[u8], declared: Option<Legacy>) -> Shortlist<'_> {
    with_kernels!(kernels => run(kernels, window, declared))
}

#[inline(always)]
fn run(kernels: impl Kernels, window: &[u8], declared: Option<Legacy>) -> Shortlist<'_> {
    let mut pairs =
        Pairs { window, at: 0, seen: [0; _], bytes: Bytes::default(), budget: MOST_PAIRS };
    let mut shortlist = Shortlist {
        encodings: Encodings::ALL,
        window,
        is_fluent: false,
        totals: [0; _],
        bytes: Bytes::default(),
        is_complete: false,
    };
    let (mut eligible, mut wanted) = (Encodings::ALL, Bytes::ALL);
    let mut count = 0;
    for round in 1..=ROUNDS {
        let mut steps = [[0u8; COUNT / 2]; 2];
        while count < round * ROUND
            && let Some([before, byte, after]) = pairs.next(kernels, wanted)
        {
            for row in pair_rows(before, byte, after) {
                for (lane, both) in row.iter().enumerate() {
                    steps[0][lane] += both & 15;
                    steps[1][lane] += both >> 4;
                }
            }
            count += 1;
        }
        let mut totals = [u16::MAX; COUNT];
        for (lane, &steps) in steps.as_flattened().iter().enumerate() {
            shortlist.totals[lane] += u16::from(steps);
            totals[lane] =
                if eligible.0 >> lane & 1 != 0 { shortlist.totals[lane] } else { u16::MAX };
        }
        if let Some(declared) = declared {
            totals[declared as usize] = totals[declared as usize].saturating_sub(HEAD_START);
        }
        let least = totals.into_iter().fold(u16::MAX, u16::min);
        let doubt = least.saturating_sub(USUAL_STEPS_PER_PAIR * count);
        let limit = least + MARGIN + count / PAIRS_PER_EXTRA_STEP + doubt;
        // Its signs are letters in other encodings, and pairs are a poor judge of signs.
        totals[Legacy::Windows1252 as usize] =
            totals[Legacy::Windows1252 as usize].saturating_sub(MARGIN);
        shortlist.encodings = within(&totals, limit);
        shortlist.is_fluent = least <= FLUENT_STEPS_PER_PAIR * count;
        if count < round * ROUND {
            if pairs.budget > 0 {
                shortlist.is_complete = true;
                shortlist.window = &window[..window.len().min(pairs.at + TAIL)];
            }
            break;
        }
        if round >= FIRST_DECISIVE_ROUND {
            if shortlist.encodings.len() == 1 {
                break;
            }
            eligible = shortlist.encodings;
            wanted = Bytes::disputed_by(eligible);
        }
    }
    Shortlist { bytes: pairs.bytes, ..shortlist }
}

#[inline(always)]
fn within(totals: &[u16; COUNT], limit: u16) -> Encodings {
    let bits = totals.iter().enumerate().map(|(lane, &total)| u32::from(total <= limit) << lane);
    Encodings(bits.fold(0, |bits, bit| bits | bit))
}

/// The distinct pairs that start with a non-ASCII byte, each with the byte before it.
struct Pairs<'a> {
    window: &'a [u8],
    at: usize,
    /// A bit for each hash of a pair and the byte before it.
    seen: [u64; 16],
    bytes: Bytes,
    budget: usize,
}

impl Pairs<'_> {
    #[inline(always)]
    fn next(&mut self, kernels: impl Kernels, wanted: Bytes) -> Option<[u8; 3]> {
        loop {
            self.budget = self.budget.checked_sub(1)?;
            let next = *self.window.get(self.at)?;
            if (self.at == 0) | !wanted.contains(next) {
                self.at += wanted.find(kernels, &self.window[self.at..])?;
                if let Some(length) = utf8_run(&self.window[self.at..]) {
                    self.at += length;
                    continue;
                }
            }
            self.bytes.insert(self.window[self.at]);
            let &[byte, after] = self.window[self.at..].first_chunk()?;
            self.bytes.insert(after);
            let before = if self.at == 0 { b' ' } else { self.window[self.at - 1] };
            self.at += 2;
            let hash = u32::from_le_bytes([before.min(0x80), byte, after, 0])
                .wrapping_mul(0x9e37_79b1)
                >> 22;
            let (word, bit) = (&mut self.seen[hash as usize / 64], 1 << (hash % 64));
            if *word & bit == 0 {
                *word |= bit;
                return Some([before, byte, after]);
            }
        }
    }
}

/// The length of the non-ASCII bytes that `bytes` starts with, if they are UTF-8. Legacy pages have
/// such pieces pasted in, and they say nothing of the rest.
#[inline(always)]
fn utf8_run(bytes: &[u8]) -> Option<usize> {
    let [0xc2..=0xf4, 0x80..=0xbf, ..] = bytes else { return None };
    let valid = bytes[..bytes.len().min(LONGEST_PASTE)].utf8_chunks().next()?.valid();
    valid.find(|it: char| it.is_ascii())
}
