//! Prunes each language's model, and rewrites it as weights that add up to a word's cost.

use std::collections::BTreeMap;

use super::counts::{Counts, END, Gram, OPEN_END, OPEN_START};
use super::estimate::{Estimate, estimate, unseen_chance};
use super::signs::Signs;
use bukva::training::schema::{BIT, ngram};
use rayon::prelude::*;

/// An n-gram is kept if it saves some language this many bits a letter. This sets the model's size.
const WORTHWHILE_GAIN: f64 = 3.7e-5;
/// The chance that a span ends at a given place inside a word, against at a word's end.
const CUT_INSIDE: f64 = 0.3;

/// Each n-gram's weights, by lane.
pub type Rows = BTreeMap<Gram, BTreeMap<usize, i8>>;

pub fn rows(counts: &[Counts], signs: &Signs) -> Rows {
    let languages: Vec<_> = counts.par_iter().map(estimate).collect();
    // A row has room for every lane between two that need it, so those come free.
    let mut spans: BTreeMap<Gram, (usize, usize)> = BTreeMap::new();
    for (lane, estimates) in languages.iter().enumerate() {
        for (&gram, estimate) in estimates {
            if gram.order() == 1 || estimate.gain * importance(gram) > WORTHWHILE_GAIN {
                spans.entry(gram).or_insert((lane, lane)).1 = lane;
            }
        }
    }

    let mut rows = Rows::new();
    for (lane, estimates) in languages.iter().enumerate() {
        let is_kept =
            |gram| spans.get(&gram).is_some_and(|&(first, last)| (first..=last).contains(&lane));
        let model = BackOff::new(estimates, is_kept);
        let signs = signs.in_lane(lane).into_iter().map(|(sign, bits)| (Gram::new(&[sign]), bits));
        for (gram, bits) in model.weights().chain(signs) {
            let weight = (bits * f64::from(BIT)).round() as i8;
            if weight != 0 {
                rows.entry(gram).or_default().insert(lane, weight);
            }
        }
    }
    rows
}

/// How much an n-gram matters to telling readings apart.
fn importance(gram: Gram) -> f64 {
    let letters = gram.letters();
    let at_edge = if letters[0] == OPEN_START || gram.last() == OPEN_END { 0.2 } else { 1.0 };
    let by_script = match letters.iter().max() {
        // These read alike in every encoding and only hint at the language.
        Some(..'\u{80}') => 0.06,
        // One accented letter is often all the evidence that a page has.
        Some(..'\u{250}') => 3.0,
        // Greek, Cyrillic and Hebrew share their bytes, as do the East Asian scripts.
        Some(..'\u{600}' | '\u{1e00}'..'\u{1f00}' | '\u{3000}'..'\u{a000}' | '가'..='힣') => 1.0,
        _ => 0.3,
    };
    at_edge * by_script
}

/// A pruned model in Katz's form: an n-gram that is not listed has the chance of its suffix, times
/// a factor of its context.
#[derive(Default)]
struct BackOff {
    chances: BTreeMap<Gram, f64>,
    factors: BTreeMap<Gram, f64>,
}

impl BackOff {
    fn new(estimates: &BTreeMap<Gram, Estimate>, is_kept: impl Fn(Gram) -> bool) -> Self {
        let mut model = Self::default();
        for order in 1..=3 {
            let (mut listed, mut shorter) = (Counts::default(), Counts::default());
            for (&gram, estimate) in
                estimates.iter().filter(|&(&gram, _)| gram.order() == order && is_kept(gram))
            {
                model.chances.insert(gram, estimate.chance);
                // The scorer looks up no row for a word's start alone, so that has no factor.
                if order > 1 && gram.context().last() > OPEN_START {
                    listed.add(gram.context(), estimate.chance);
                    shorter.add(gram.context(), model.chance(gram.suffix()));
                }
            }
            for (context, listed) in listed.0 {
                let factor = (1.0 - listed).max(1e-3) / (1.0 - shorter.get(context)).max(0.05);
                model.factors.insert(context, factor.min(1.0));
            }
        }
        model.add_open_ends(estimates);
        model
    }

    /// Lists the chance of a span ending after each context where backing off would misjudge it.
    fn add_open_ends(&mut self, estimates: &BTreeMap<Gram, Estimate>) {
        for context in self.factors.keys().copied().collect::<Vec<_>>() {
            let gram = context.followed_by(OPEN_END);
            let chance = CUT_INSIDE + (1.0 - CUT_INSIDE) * self.chance(context.followed_by(END));
            let error = libm::log2(chance / self.backed_off(gram)).abs();
            let frequency = estimates.get(&context).map_or(0.0, |estimate| estimate.frequency);
            if error > 0.75 && frequency * error * importance(gram) > WORTHWHILE_GAIN {
                self.chances.insert(gram, chance);
            }
        }
    }

    fn chance(&self, gram: Gram) -> f64 {
        self.chances.get(&gram).copied().unwrap_or_else(|| self.backed_off(gram))
    }

    fn backed_off(&self, gram: Gram) -> f64 {
        match gram.letters() {
            [OPEN_END] => libm::exp2(-f64::from(ngram::OPEN_END_COST) / f64::from(BIT)),
            &[letter] => unseen_chance(letter),
            _ => self.factors.get(&gram.context()).unwrap_or(&1.0) * self.chance(gram.suffix()),
        }
    }

    /// An n-gram's weight corrects what backing off would have charged for its last letter, and
    /// charges its own factor in advance for the next.
    fn weights(&self) -> impl Iterator<Item = (Gram, f64)> + use<> {
        let mut weights = Counts::default();
        for (&gram, chance) in &self.chances {
            weights.add(gram, -libm::log2(chance / self.backed_off(gram)));
        }
        for (&gram, &factor) in &self.factors {
            weights.add(gram, -libm::log2(factor));
        }
        weights.0.into_iter()
    }
}
