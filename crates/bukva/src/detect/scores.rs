//! The second stage: the language model reads one word after another in each remaining encoding.
//!
//! Only words that the encodings disagree on are sought. Those that read a word alike share the
//! work, and those that fall far behind drop out.

use arrayvec::ArrayVec;

use super::priors::Priors;
use super::sample::{Sample, Word};
use super::sets::{Bytes, Encodings};
use super::shortlist::Shortlist;
use super::{price, surroundings};
use crate::model::schema::legacy::{COUNT, Legacy};
use crate::model::{Signs, Weights};
use crate::simd::{Kernels, Lanes, with_kernels};

/// How many words are read whether or not they are disputed. They tell text from noise, and
/// visual from logical Hebrew. Western text whose pairs are typical needs none.
const OPENING_WORDS: usize = 3;
/// The weight of a word that counts in full.
const WHOLE: i32 = 64;

/// What the words cost in each encoding.
pub(super) struct Scores {
    /// The encodings that did not drop out.
    remaining: Encodings,
    /// For each of them, the cost in its likeliest language, less some constant.
    costs: Lanes,
    /// The cost if the text is in none of the encodings, on the same scale.
    unknown: i32,
    /// The non-ASCII bytes of the words.
    bytes: Bytes,
    /// How many times the model read a word.
    pub work: u32,
    doubling: f32,
}

/// Scores the window in each encoding of its shortlist.
pub(super) fn score(shortlist: &Shortlist, priors: &Priors) -> Scores {
    with_kernels!(kernels => run(kernels, shortlist, priors))
}

#[inline(always)]
fn run(kernels: impl Kernels, shortlist: &Shortlist, priors: &Priors) -> Scores {
    let Shortlist { window, encodings, .. } = *shortlist;
    let weights = priors.weights;
    let mut totals = Totals {
        scores: Scores {
            remaining: encodings,
            costs: Lanes([i16::MAX; _]),
            unknown: weights.unknown.into(),
            bytes: Bytes::default(),
            work: 0,
            doubling: weights.doubling.into(),
        },
        encodings,
        by_language: ArrayVec::new(),
        signs: ArrayVec::new(),
        sightings: [0; _],
        weights,
    };
    let languages = priors.languages();
    for encoding in encodings.iter() {
        totals.by_language.push(Lanes::ZERO);
        totals.signs.push(0);
        totals.charge(kernels, encoding, priors.of(kernels, encoding, languages));
    }
    let mut sample = Sample::new(window);
    let is_western = shortlist.is_fluent && encodings.contains(Legacy::Windows1252);
    let opening = if is_western { 0 } else { OPENING_WORDS };
    loop {
        let disputed = Bytes::disputed_by(totals.scores.remaining);
        let wanted = if sample.taken().len() < opening { Bytes::ALL } else { disputed };
        let Some(word) = sample.next(kernels, wanted) else { break };
        totals.read(kernels, word);
    }
    if totals.scores.lead() < weights.close_lead {
        let remaining = totals.scores.remaining;
        let languages = surroundings::languages(&sample, remaining, surroundings::LONGEST, weights);
        totals.scores.work += surroundings::WORK;
        for encoding in remaining.iter() {
            totals.charge(kernels, encoding, languages);
        }
    }
    totals.scores
}

/// The scores so far.
struct Totals<'a> {
    scores: Scores,
    /// The encodings that started. The next two lists have an entry for each.
    encodings: Encodings,
    by_language: ArrayVec<Lanes, COUNT>,
    /// The signs that the words have had.
    signs: ArrayVec<Signs, COUNT>,
    /// How many words each non-ASCII byte has been in.
    sightings: [u8; 128],
    weights: &'a Weights,
}

impl Totals<'_> {
    #[inline(always)]
    fn read(&mut self, kernels: impl Kernels, sampled @ Word { bytes: word, .. }: Word) {
        let bytes = Bytes::of(word);
        let mut readings = ArrayVec::<(Lanes, Encodings), COUNT>::new();
        let mut best = i16::MAX;
        for (encoding, group) in self.scores.remaining.by_reading(bytes) {
            let known = self.signs[self.encodings.position(encoding)];
            let mut signs = known;
            let costs = price::read_in(sampled, encoding, &mut signs, self.weights);
            if signs != known {
                for member in group.iter() {
                    self.signs[self.encodings.position(member)] |= signs & !known;
                }
            }
            best = best.min(kernels.least(costs));
            readings.push((costs, group));
        }
        let ceiling = price::ceiling(word, best, self.weights);
        let floor = best.min(ceiling);
        let weight = self.weigh(word);
        for &(costs, group) in &readings {
            let is_malformed = costs.0[0] == price::MALFORMED;
            let most = if is_malformed {
                ceiling.min(price::as_stray(word, best, self.weights))
            } else {
                ceiling
            };
            let mut costs = kernels.above(costs, floor, most - floor);
            for cost in &mut costs.0 {
                *cost = ((i32::from(*cost) * weight) >> WHOLE.ilog2()) as i16;
            }
            for encoding in group.iter() {
                self.charge(kernels, encoding, costs);
            }
        }

        let scores = &mut self.scores;
        scores.work += readings.len() as u32;
        scores.bytes = scores.bytes.with(bytes);
        let as_unknown = price::as_unknown(word, self.weights) + self.weights.unknown_word;
        let as_unknown = (as_unknown - floor).max(-self.weights.worst_word);
        scores.unknown += i32::from(as_unknown) * weight / WHOLE;
        // While no encoding reads well, the best may be so only by chance.
        let best = scores.cost(scores.best());
        let doubt = (i32::from(best) - scores.unknown).clamp(0, self.weights.dropout_margin.into());
        let limit = best + self.weights.dropout_margin + doubt as i16;
        scores.remaining = scores.remaining.within(Encodings(kernels.at_most(scores.costs, limit)));
    }

    /// How much `word` counts. The model errs on a letter in the same way each time, so words
    /// with the same letters are not independent evidence.
    #[inline(always)]
    fn weigh(&mut self, word: &[u8]) -> i32 {
        let mut fewest = u8::MAX;
        let before = self.sightings;
        for byte in word.iter().filter_map(|byte| byte.checked_sub(0x80)).map(usize::from) {
            fewest = fewest.min(before[byte]);
            self.sightings[byte] = before[byte] + 1;
        }
        WHOLE * WHOLE / (WHOLE + i32::from(fewest) * i32::from(self.weights.repeat_discount))
    }

    #[inline(always)]
    fn charge(&mut self, kernels: impl Kernels, encoding: Legacy, costs: Lanes) {
        let total = &mut self.by_language[self.encodings.position(encoding)];
        *total = kernels.add(*total, costs);
        self.scores.costs.0[encoding as usize] = kernels.least(*total);
    }
}

impl Scores {
    #[inline(always)]
    pub fn cost(&self, encoding: Legacy) -> i16 {
        self.costs.0[encoding as usize]
    }

    #[inline(always)]
    pub fn best(&self) -> Legacy {
        self.best_of(self.remaining)
    }

    /// The cheapest of `encodings`; of equals, the commonest.
    #[inline(always)]
    fn best_of(&self, encodings: Encodings) -> Legacy {
        // There is always an encoding, and the best never drops out.
        encodings.iter().min_by_key(|&encoding| self.cost(encoding)).unwrap_or(Legacy::Windows1252)
    }

    /// The best encoding for each distinct reading of the words.
    pub fn readings(&self) -> impl Iterator<Item = Legacy> {
        self.remaining.by_reading(self.bytes).map(|(_, group)| self.best_of(group))
    }

    pub fn read_alike(&self, left: Legacy, right: Legacy) -> bool {
        Encodings::only(left).agreeing_with(right, self.bytes).contains(left)
    }

    /// How far the best encoding is ahead of the best that reads the words differently.
    fn lead(&self) -> i16 {
        let best = self.best();
        let rivals = self.remaining.without(self.remaining.agreeing_with(best, self.bytes));
        rivals.iter().map(|rival| self.cost(rival) - self.cost(best)).min().unwrap_or(i16::MAX)
    }

    /// How many times as likely as `other` the reading of `encoding` is.
    pub fn odds(&self, encoding: Legacy, other: Legacy) -> f32 {
        (f32::from(self.cost(other) - self.cost(encoding)) / self.doubling).exp2()
    }

    /// The chance that the reading of `encoding`, one of [`Self::readings`], is the right one.
    pub fn confidence(&self, encoding: Legacy) -> f32 {
        let readings: f32 = self.readings().map(|rival| self.odds(rival, encoding)).sum();
        let unknown = (i32::from(self.cost(encoding)) - self.unknown) as f32 / self.doubling;
        (readings + unknown.exp2()).recip()
    }
}
