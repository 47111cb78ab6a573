//! What the language model charges for a piece of a line, in each of its languages.

use std::array::from_fn;
use std::ops::{Add, Range, Sub};

use super::shape;
use crate::model::schema::BIT;
use crate::model::schema::ngram::LANES;
use crate::model::{RARITY, score};

/// A whole number of bits, in the model's unit.
pub(super) const fn bits(count: i32) -> i32 {
    count * BIT as i32
}

/// The model lets any box drawing follow any other, and so misses Russian read as `╨╥╔╫┼╘`.
const BROKEN_FRAME: i32 = bits(8);

/// A cost in each language: what they share, and what each adds.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    shared: i32,
    by_language: [i16; LANES],
}

impl Default for Cost {
    fn default() -> Self {
        Self::uniform(0)
    }
}

impl Cost {
    pub(super) fn uniform(cost: i32) -> Self {
        Self { shared: cost, by_language: [0; LANES] }
    }

    /// The cost of `text` in the place of `span`, with the character on either side of it.
    pub(super) fn in_place(line: &str, span: &Range<usize>, text: &str) -> Self {
        let plain = |it: Option<char>| it.filter(|it| !it.is_ascii_control()).unwrap_or(' ');
        let before = plain(line[..span.start].chars().next_back());
        let after = plain(line[span.end..].chars().next());
        let costs = score([before].into_iter().chain(text.chars()).chain([after]));
        let shared = costs.shared as i32 + BROKEN_FRAME * shape::broken_frames(text) as i32;
        Self { shared, by_language: costs.by_language.0 }
    }

    /// The cost of `text` between spaces.
    pub(super) fn alone(text: &str) -> Self {
        Self::in_place("", &(0..0), text)
    }

    pub(super) fn plus(self, more: i32) -> Self {
        Self { shared: self.shared + more, ..self }
    }

    pub(super) fn of(&self, language: usize) -> i32 {
        self.shared + i32::from(self.by_language[language])
    }

    pub(super) fn least(&self) -> i32 {
        self.shared + i32::from(least(&self.by_language))
    }

    /// The likeliest language, and the cost in it, its rarity included.
    pub(super) fn best(&self) -> (usize, i32) {
        let totals = from_fn(|lane| self.by_language[lane].saturating_add(RARITY.0[lane]));
        let least = least(&totals);
        (totals.iter().take_while(|&&total| total != least).count(), self.shared + i32::from(least))
    }
}

fn least(lanes: &[i16; LANES]) -> i16 {
    lanes.iter().fold(i16::MAX, |least, &cost| least.min(cost))
}

impl Add<&Self> for Cost {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        let by_language =
            from_fn(|lane| self.by_language[lane].saturating_add(other.by_language[lane]));
        Self { shared: self.shared + other.shared, by_language }
    }
}

impl Sub<&Self> for Cost {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        let by_language =
            from_fn(|lane| self.by_language[lane].saturating_sub(other.by_language[lane]));
        Self { shared: self.shared - other.shared, by_language }
    }
}

/// What an ordinary word of these characters costs, with a space on each side.
pub(super) fn usual_cost(word: &str) -> i32 {
    let of_character = |character| match character {
        '\u{3040}'..='\u{30FF}' => bits(6),
        '\u{AC00}'..='\u{D7A3}' => bits(8),
        '\u{2E80}'.. => bits(19) / 2,
        // Hebrew, Arabic and Thai spell few vowels, so each letter says more.
        '\u{590}'..='\u{E7F}' => bits(15) / 4,
        _ => bits(3),
    };
    bits(10) + word.chars().map(of_character).sum::<i32>()
}
