//! What the undisputed words around the disputed ones say of the language.

use arrayvec::ArrayVec;

use super::sample::Sample;
use super::sets::{Bytes, Encodings};
use crate::charref::{self, Context};
use crate::model::schema::language::ENGLISH_LANE;
use crate::model::schema::legacy::Legacy;
use crate::model::{RARITY, Setting, Weights, tables};
use crate::simd::{Kernels, Lanes, Plain};

/// How many bytes on each side of a word are looked at.
const REACH: usize = 80;
/// The most characters that can be scored.
pub(super) const LONGEST: usize = 200;
/// About how many single words the model could read in the same time.
pub(super) const WORK: u32 = 12;

/// The cost of each language, going by the words that share an element with the sample's and that
/// all of `encodings` read alike, up to `budget` characters of them.
pub(super) fn languages(
    sample: &Sample,
    encodings: Encodings,
    budget: usize,
    weights: &Weights,
) -> Lanes {
    let disputed = Bytes::disputed_by(encodings);
    let encoding = encodings.first().unwrap_or(Legacy::Windows1252);
    let is_letter =
        |&byte: &u8| byte.is_ascii_alphabetic() || (!byte.is_ascii() && !disputed.contains(byte));
    let parts_words = |byte: &u8| matches!(byte, 0..=b'"' | b'\''..=b')' | b','..=b'.' | b':' | b';' | b'?' | b'|');
    let mut text = ArrayVec::<char, LONGEST>::new();
    let mut add = |word: &mut dyn Iterator<Item = char>| {
        text.extend([' '].into_iter().chain(word).take(budget - text.len()));
        text.len() < budget
    };
    'passages: for passage in passages(sample) {
        for chunk in passage.split(u8::is_ascii_whitespace) {
            // Some editors write most letters as references: `&kappa;&alpha;&iota;`.
            let has_room = if chunk.contains(&b'&') {
                let text = String::from_utf8_lossy(chunk);
                let text = charref::unescape(&text, Context::Text);
                let words = text.split(|character: char| !character.is_alphabetic());
                words.filter(|word| !word.is_ascii()).all(|word| add(&mut word.chars()))
            } else {
                let mut words = chunk
                    .split(parts_words)
                    .filter(|word| !word.is_empty() && word.iter().all(is_letter));
                words.all(|word| {
                    add(&mut word.iter().map(|&byte| tables::character(encoding, byte)))
                })
            };
            if !has_room {
                break 'passages;
            }
        }
    }
    let costs = Setting::new(weights).score(&text).by_language;
    // Texts do mix languages, and code and markup are in English whatever the text is in.
    let is_english = costs.0[ENGLISH_LANE] <= Plain.least(Plain.add(costs, RARITY));
    let most = if is_english { weights.english_surroundings } else { weights.other_surroundings };
    Plain.above(costs, Plain.least(costs), most)
}

/// The stretch of text around each word, up to any markup or code, with no byte twice.
fn passages<'a>(sample: &'a Sample) -> impl Iterator<Item = &'a [u8]> {
    let is_text = |byte: &&u8| !matches!(byte, b'<' | b'>' | b'=' | b'{' | b'}');
    let mut done = 0;
    sample.taken().iter().map(move |word| {
        let (before, after) = (&sample.window[..word.start], &sample.window[word.end..]);
        let start = word.start - before.iter().rev().take(REACH).take_while(is_text).count();
        let end = word.end + after.iter().take(REACH).take_while(is_text).count();
        // The reach may end inside a word.
        let in_word = |byte: &&u8| byte.is_ascii_alphabetic();
        let start =
            start - sample.window[..start].iter().rev().take(REACH).take_while(in_word).count();
        let end = end + sample.window[end..].iter().take(REACH).take_while(in_word).count();
        let start = start.max(done);
        done = end.max(start);
        &sample.window[start..done]
    })
}
