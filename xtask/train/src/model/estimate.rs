//! Smooths counts into the chance of each letter after the ones before it.

use std::collections::BTreeMap;

use super::characters;
use super::counts::{Counts, END, Gram, OPEN_START, START};
use bukva::training::schema::{BIT, ngram};

/// The share of every context that is left to the shorter one, because pages are not like the
/// training text: they have names, abbreviations and typing errors.
const RESERVE: f64 = 0.015;
/// How many sightings each distinct continuation adds to the shorter context's share.
const NOVELTY: f64 = 2.0;
/// The share of the places inside words at which a span is expected to start, against word starts.
const CUT_INSIDE: f64 = 0.15;

/// What is known of an n-gram that was seen.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// The chance of its last letter after the others.
    pub chance: f64,
    /// The share of the text's letters at which it ends.
    pub frequency: f64,
    /// The bits saved, for each letter of text, by knowing it.
    pub gain: f64,
}

/// The chance of `letter` in a language that has never shown it.
pub fn unseen_chance(letter: char) -> f64 {
    let end_bits = f64::from(ngram::END_COST) / f64::from(BIT);
    libm::exp2(-if letter == END { end_bits } else { characters::bits(letter) })
}

/// Interpolates each order with the one below, in the manner of Witten and Bell.
pub fn estimate(counts: &Counts) -> BTreeMap<Gram, Estimate> {
    let counts = with_open_starts(counts);
    let total = counts.total();
    let (mut continued, mut variety) = (Counts::default(), Counts::default());
    for (&gram, &count) in counts.0.iter().filter(|(gram, _)| gram.order() > 1) {
        continued.add(gram.context(), count);
        variety.add(gram.context(), count.min(1.0));
    }

    let mut estimates: BTreeMap<Gram, Estimate> = BTreeMap::new();
    for (&gram, &count) in counts.0.iter().filter(|(gram, _)| gram.last() > OPEN_START) {
        let frequency = count / total;
        let (chance, fallback) = if gram.order() == 1 {
            let unseen = unseen_chance(gram.last());
            (if gram.last() == END { unseen } else { frequency.max(unseen) }, unseen)
        } else {
            let context = gram.context();
            let seen = counts.get(context).max(continued.get(context));
            let unit = (1.0 - RESERVE) / (seen + NOVELTY * variety.get(context));
            let shorter = estimates
                .get(&gram.suffix())
                .map_or(unseen_chance(gram.last()), |suffix| suffix.chance);
            let fallback = (1.0 - unit * continued.get(context)) * shorter;
            (unit * count + fallback, fallback)
        };
        let gain = frequency * libm::log2(chance / fallback);
        estimates.insert(gram, Estimate { chance, frequency, gain });
    }
    estimates
}

/// Adds the n-grams that begin a span: those that begin a word, and some from inside words.
fn with_open_starts(counts: &Counts) -> Counts {
    let mut extended = counts.clone();
    for (&gram, &count) in &counts.0 {
        if gram.letters()[0] == START {
            extended.add(gram.suffix().preceded_by(OPEN_START), count);
        } else if gram.order() < 3 && gram.letters()[0] != END {
            extended.add(gram.preceded_by(OPEN_START), count * CUT_INSIDE);
        }
    }
    extended
}
