//! What the language model charges for some text, in each of its languages.

use std::ops::Add;

use crate::model::schema::BIT;
use crate::model::schema::ngram::LANES;
use crate::model::{RARITY, score};

/// A cost in each language: what they share, and what each adds.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    shared: i64,
    by_language: [i16; LANES],
}

impl Cost {
    pub const ZERO: Self = Self { shared: 0, by_language: [0; _] };

    pub fn of(text: impl Iterator<Item = char>) -> Self {
        let costs = score(text);
        Self { shared: costs.shared, by_language: costs.by_language.0 }
    }

    /// The cost in bits, in the language that suits the text best.
    pub fn least(&self) -> f32 {
        let least = self.by_language.iter().fold(i16::MAX, |least, &cost| least.min(cost));
        (self.shared + i64::from(least)) as f32 / f32::from(BIT)
    }

    /// The same, when rare languages cost more.
    pub fn best(self) -> f32 {
        (self + Self { shared: 0, by_language: RARITY.0 }).least()
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        for (cost, more) in self.by_language.iter_mut().zip(&other.by_language) {
            *cost = cost.saturating_add(*more);
        }
        Self { shared: self.shared + other.shared, ..self }
    }
}
