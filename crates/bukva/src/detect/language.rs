//! Names the language of a text, once its encoding is known.

use super::priors::Priors;
use super::sample::Sample;
use super::sets::{Bytes, Encodings};
use super::{price, surroundings};
use crate::model::schema::BIT;
use crate::model::schema::language::{LANGUAGES, UNDETERMINED};
use crate::model::schema::legacy::Legacy;
use crate::model::{RARITY, Setting, tables};
use crate::simd::{Kernels, Lanes, Plain, with_kernels};

/// A language this far ahead of all others is the answer.
const DECISIVE: i16 = 12 * BIT;
/// How many words are looked at.
const MOST_WORDS: usize = 10;
/// How many characters of the words around them are, if that does not settle it.
const MOST_NEIGHBOURS: usize = 80;

/// The tag of the likeliest language of the words with non-ASCII letters, or of their neighbours.
pub(super) fn name(window: &[u8], encoding: Legacy, priors: &Priors) -> Option<&'static str> {
    let is_letter =
        |&byte: &u8| !byte.is_ascii() && tables::character(encoding, byte).is_alphabetic();
    let mut costs = priors.of(Plain, encoding, priors.languages());
    let mut sample = Sample::new(window);
    loop {
        let word = with_kernels!(kernels => sample.next(kernels, Bytes::ALL));
        let Some(word) = word.filter(|_| sample.taken().len() <= MOST_WORDS) else {
            sample.taken().first()?;
            costs = Plain.add(
                costs,
                surroundings::languages(&sample, Encodings::ALL, MOST_NEIGHBOURS, priors.weights),
            );
            break;
        };
        if encoding.is_multi_byte() || word.bytes.iter().any(is_letter) {
            costs = Plain.add(costs, price::read_in(word, encoding, &mut 0, priors.weights));
            costs = Plain.above(costs, Plain.least(costs), 1000 * BIT);
            if costs.0.iter().filter(|&&cost| cost < DECISIVE).count() == 1 {
                break;
            }
        }
    }
    likeliest(costs)
}

/// The tag of the likeliest language of the first words of `text` that are outside tags.
pub(super) fn name_in_text(text: &str, priors: &Priors) -> Option<&'static str> {
    const MOST_WORDS: usize = 60;
    const MOST_CHARACTERS: usize = 400;
    // The text nearest to the first letter beyond ASCII is least likely to be code.
    let first = text.find(|letter: char| !letter.is_ascii() && letter.is_alphabetic()).unwrap_or(0);
    let start = text[..first].rfind(['>', '\n']).map_or(0, |at| at + 1);
    let start = text.floor_char_boundary(start.max(first.saturating_sub(MOST_CHARACTERS / 2)));
    let passages =
        text[start..].split('<').map(|rest| rest.split_once('>').map_or(rest, |(_, after)| after));
    let is_word = |word: &&str| {
        word.contains(char::is_alphabetic)
            && !word.contains(['=', '_', '{', '}', '/', '&', '(', ';'])
    };
    let mut words =
        passages.flat_map(str::split_whitespace).filter(is_word).take(MOST_WORDS).peekable();
    words.peek()?;
    let characters = words.flat_map(|word| word.chars().chain([' '])).take(MOST_CHARACTERS);
    let costs = Setting::new(priors.weights).score(&Vec::from_iter(characters));
    likeliest(Plain.add(Plain.add(costs.by_language, RARITY), priors.languages()))
}

fn likeliest(costs: Lanes) -> Option<&'static str> {
    let (language, _) = LANGUAGES.iter().zip(costs.0).min_by_key(|&(_, cost)| cost)?;
    (language.tag != UNDETERMINED).then_some(language.tag)
}
