//! The first stage: a glance at a few byte pairs, for all the encodings at once.
//!
//! It is crude, so it only drops the encodings that are far behind. For most texts that are not in
//! the Latin script, that leaves one.

use super::pairs::Pairs;
use super::priors::Priors;
use super::sets::{Bytes, Encodings};
use crate::Encoding;
use crate::model::schema::legacy::{COUNT, EXTENSIONS, Legacy, STEP};
use crate::model::tables::pair_rows;
use crate::simd::{Kernels, Lanes, with_kernels};

/// How many distinct pairs are added up between looks at the totals. Their steps fit a byte.
const ROUND: i16 = 8;
const ROUNDS: i16 = 5;
/// No encoding is dropped for good before this round ends, since texts open with odd things. From
/// then on, only the bytes that the rest disagree on are sought.
const FIRST_DECISIVE_ROUND: i16 = 2;
/// The margin gains a step for every few pairs: the tables flatter an encoding that serves many
/// languages.
const PAIRS_PER_EXTRA_STEP: i16 = 4;
/// The margin widens by whatever the leader takes beyond this many steps for each pair.
const USUAL_STEPS_PER_PAIR: i16 = 9;
/// A leader that takes more steps than this for each pair may be no more than the least bad.
const FLUENT_STEPS_PER_PAIR: i16 = 12;
/// How much is kept after the last disputed byte, for the sake of the words around it.
const TAIL: usize = 128;
/// The same where some bytes were no longer sought, for the sake of a few more words with those.
const TAIL_WITH_FAMILIAR_BYTES: usize = 4096;

/// What is left to decide.
pub(super) struct Shortlist<'a> {
    /// The encodings that the window may be in.
    pub encodings: Encodings,
    /// The window, less any end of it that has nothing new.
    pub window: &'a [u8],
    /// Whether the pairs are typical of the leader.
    pub is_fluent: bool,
    count: i16,
    /// The steps that each encoding took.
    totals: Lanes,
    /// The non-ASCII bytes of the pairs.
    bytes: Bytes,
    /// Whether those include each byte of the window that the encodings disagree on.
    is_complete: bool,
}

impl<'a> Shortlist<'a> {
    pub fn new(window: &'a [u8], priors: &Priors) -> Self {
        with_kernels!(kernels => run(kernels, window, priors))
    }

    /// The encoding, if the pairs leave no doubt.
    pub fn settled(&self) -> Option<Legacy> {
        let is_sure = self.is_fluent && self.count >= FIRST_DECISIVE_ROUND * ROUND;
        if is_sure && self.encodings.len() == 1 { self.encodings.first() } else { None }
    }

    /// Whether all of the encodings read the whole window as `declared` does.
    pub fn confirms(&self, declared: Legacy) -> bool {
        self.encodings == Encodings::only(declared)
            || self.is_complete
                && self.encodings.agreeing_with(declared, self.bytes) == self.encodings
    }

    /// The next best of `allowed`, each of which reads the pairs unlike `chosen` and the ones before.
    pub fn runners_up(
        &self,
        allowed: Encodings,
        chosen: impl Iterator<Item = Legacy>,
    ) -> impl Iterator<Item = Legacy> {
        let strike = |rest: Encodings, taken| rest.without(rest.agreeing_with(taken, self.bytes));
        let extensions = EXTENSIONS.iter().map(|&(extension, _)| extension);
        let mut rest = chosen.chain(extensions).fold(allowed, strike);
        std::iter::from_fn(move || {
            let next = rest.iter().min_by_key(|&encoding| self.totals.0[encoding as usize])?;
            rest = strike(rest, next);
            Some(next)
        })
    }
}

/// Whether the first byte pairs of some words are typical of `encoding`. It spares the language model.
pub(crate) fn has_usual_pairs(words: &[u8], encoding: Encoding) -> bool {
    let Some(lane) = Legacy::of(encoding).map(|known| known as usize) else { return false };
    let (mut at, mut before, mut steps, mut count) = (0, b' ', 0, 0);
    while let [byte, after, ..] = words[at..]
        && count < FIRST_DECISIVE_ROUND * ROUND
    {
        if !byte.is_ascii() {
            for row in pair_rows(before, byte, after) {
                steps += i16::from(row[lane % row.len()] >> (4 * (lane / row.len())) & 15);
            }
            (at, count) = (at + 1, count + 1);
        }
        (before, at) = (words[at], at + 1);
    }
    steps <= USUAL_STEPS_PER_PAIR * count
}

#[inline(always)]
fn run<'a>(kernels: impl Kernels, window: &'a [u8], priors: &Priors) -> Shortlist<'a> {
    let mut pairs = Pairs::new(window);
    // Half of a bonus counts here: a rival that the pairs favour should still be tried.
    let mut totals = priors.bonuses;
    for total in &mut totals.0 {
        *total = -(*total).max(0) / (2 * STEP);
    }
    let (mut encodings, mut wanted) = (priors.allowed, Bytes::ALL);
    let (mut count, mut least) = (0, 0);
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
        for (total, &steps) in totals.0.iter_mut().zip(steps.as_flattened()) {
            *total += i16::from(steps);
        }
        let is_last = count < round * ROUND;
        if is_last || round >= FIRST_DECISIVE_ROUND {
            (encodings, least) =
                near_the_best(kernels, totals, count, pairs.bytes, encodings, priors);
            if is_last || encodings.len() == 1 {
                break;
            }
            wanted = Bytes::disputed_by(encodings);
        }
    }
    let is_complete = pairs.is_at_end;
    let tail = if pairs.familiar == Bytes::default() { TAIL } else { TAIL_WITH_FAMILIAR_BYTES };
    Shortlist {
        encodings,
        window: if is_complete { &window[..window.len().min(pairs.at + tail)] } else { window },
        is_fluent: least <= FLUENT_STEPS_PER_PAIR * count,
        count,
        totals,
        bytes: pairs.bytes,
        is_complete,
    }
}

/// Those of `encodings` that are worth trying after `count` pairs, and the least of their totals.
#[inline(always)]
fn near_the_best(
    kernels: impl Kernels,
    totals: Lanes,
    count: i16,
    bytes: Bytes,
    encodings: Encodings,
    priors: &Priors,
) -> (Encodings, i16) {
    let total = |encoding: Legacy| totals.0[encoding as usize];
    let least = match encodings {
        Encodings::ALL => kernels.least(totals),
        _ => {
            let within_reach =
                Encodings(kernels.at_most(totals, encodings.first().map_or(0, total)));
            encodings.within(within_reach).iter().map(total).min().unwrap_or(0)
        }
    };
    let margin = priors.shortlist_margin / STEP;
    let doubt = (least - USUAL_STEPS_PER_PAIR * count).max(0);
    let limit = least + margin + count / PAIRS_PER_EXTRA_STEP + doubt;
    let mut near = Encodings(kernels.at_most(totals, limit));
    // Its signs are letters in other encodings, and pairs are a poor judge of signs. Nothing
    // speaks against the encodings that have read them alike, either.
    let western = total(Legacy::Windows1252);
    if western > limit && western <= limit + margin {
        near = near.with(encodings.agreeing_with(Legacy::Windows1252, bytes));
    }
    near = near.within(encodings);
    if let Some(best_common) = near.without(priors.reserves).iter().map(total).min() {
        // Box drawing reads alike in many DOS pages, of which browsers know only one.
        let has_boxes = near.contains(Legacy::Ibm866) && total(Legacy::Ibm866) == best_common;
        if !has_boxes {
            let no_better =
                Encodings::ALL.without(Encodings(kernels.at_most(totals, best_common - 1)));
            near = near.without(priors.reserves.within(no_better));
        }
    }
    for (extension, base) in EXTENSIONS {
        if near.contains(base) && total(extension) >= total(base) {
            near = near.without(Encodings::only(extension));
        }
    }
    (near, least)
}
