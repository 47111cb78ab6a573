//! A rough model of two characters in a row, signs included, from which byte pairs are priced.

use std::collections::HashMap;

use bukva::training::schema::character::{Kind, TONED_VOWELS, TONES};

use super::characters::{self, fold};
use super::counts::{Counts, END, Gram, START};
use super::estimate::unseen_chance;
use super::signs::Signs;

/// A language's pairs of characters.
pub struct Bigrams<'a> {
    counts: HashMap<[char; 2], f64>,
    total: f64,
    signs: &'a Signs,
    /// Whether the text is in capitals.
    pub in_capitals: bool,
}

impl<'a> Bigrams<'a> {
    const UPPER_SHARE: f64 = 0.05;
    /// The share of a letter's continuations that is spread by the next letter's own frequency.
    const RESERVE: f64 = 0.05;

    pub fn new(counts: &Counts, signs: &'a Signs) -> Self {
        let short = counts.0.iter().take_while(|(gram, _)| gram.order() < 3);
        Self {
            counts: short
                .map(|(&Gram([_, first, second]), &count)| ([first, second], count))
                .collect(),
            total: counts.total(),
            signs,
            in_capitals: false,
        }
    }

    fn count(&self, first: char, second: char) -> f64 {
        self.counts.get(&[first, second]).copied().unwrap_or(0.0)
    }

    /// Whether `character` is a letter, or a Vietnamese tone that is counted as one.
    fn is_letter(&self, character: char) -> bool {
        characters::kind(character).is_letter()
            || TONES.contains(&character) && self.count('\0', character) > 0.0
    }

    /// The chance of a folded letter or a word's end, anywhere.
    fn letter(&self, letter: char) -> f64 {
        (self.count('\0', letter) / self.total).max(unseen_chance(letter))
    }

    fn letter_after(&self, previous: char, letter: char) -> f64 {
        let seen = self.count('\0', previous) + 20.0;
        (1.0 - Self::RESERVE) * (self.count(previous, letter) + 20.0 * self.letter(letter)) / seen
            + Self::RESERVE * self.letter(letter)
    }

    /// The chance of `character`, anywhere.
    pub fn single(&self, character: char) -> f64 {
        if !self.is_letter(character) {
            return self.letter(END) * self.signs.frequency(character);
        }
        let unusual_case = if self.in_capitals { Kind::Lower } else { Kind::Upper };
        let case =
            if characters::kind(character) == unusual_case { Self::UPPER_SHARE } else { 1.0 };
        self.letter(fold(character)) * case * unseen_chance(character)
            / unseen_chance(fold(character))
    }

    /// The chance of `next` after `previous`.
    pub fn after(&self, previous: char, next: char) -> f64 {
        let letters = match (self.is_letter(previous), self.is_letter(next)) {
            (true, true) => self.letter_after(fold(previous), fold(next)),
            (true, false) => self.letter_after(fold(previous), END),
            (false, true) => self.letter_after(START, fold(next)),
            (false, false) => 1.0,
        };
        // A tone that counts as a letter is placed as a small one is.
        let [previous, next] = [previous, next].map(|character| match character {
            _ if TONES.contains(&character) && self.is_letter(character) => 'à',
            _ if self.in_capitals && character.is_lowercase() => 'À',
            _ if self.in_capitals && character.is_uppercase() => 'à',
            _ => character,
        });
        // What came before `previous` is not known, so the likelier of the two cases counts.
        let places =
            [Kind::Space, Kind::Lower].map(|earlier| self.signs.after(earlier, previous, next));
        letters * places[0].max(places[1])
    }
}

/// Vietnamese pairs as windows-1258 has them. Some pages keep the toned vowels that have a byte.
pub fn with_tones_apart(counts: &Counts) -> Counts {
    let split = |letter: char| {
        TONED_VOWELS.iter().find_map(|(vowel, toned)| {
            Some([*vowel, TONES[toned.iter().position(|&form| form == letter)?]])
        })
    };
    let mut result = Counts::default();
    for kept_whole in ["", "àáèéíóùú"] {
        let parts = |letter| split(letter).filter(|_| !kept_whole.contains(letter));
        for (gram, &count) in &counts.0 {
            match *gram.letters() {
                [letter] => match parts(letter) {
                    Some(pair) => [&pair[..1], &pair[1..], &pair]
                        .iter()
                        .for_each(|piece| result.add(Gram::new(piece), count)),
                    None => result.add(*gram, count),
                },
                [left, right] => {
                    let pair = [
                        parts(left).map_or(left, |[_, tone]| tone),
                        parts(right).map_or(right, |[vowel, _]| vowel),
                    ];
                    result.add(Gram::new(&pair), count);
                }
                _ => break,
            }
        }
    }
    result
}
