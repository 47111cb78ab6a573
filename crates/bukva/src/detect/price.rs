//! What one word costs when it is read in one encoding.

use super::sample::{WORD_ROOM, Word};
use crate::model::schema::BIT;
use crate::model::schema::legacy::Legacy;
use crate::model::{self, Setting, Signs, Weights, tables};
use crate::simd::Lanes;

/// Supposing that a word was pasted into a legacy page as UTF-8.
const PASTED: i16 = 8 * BIT;
/// A word with a byte that the encoding does not have. No word that is well formed costs as much.
pub(super) const MALFORMED: i16 = 1000 * BIT;

/// The cost of `word` in `encoding`, in each language. It adds the word's signs to `familiar`.
pub(super) fn read_in(
    Word { bytes: word, neighbours }: Word,
    encoding: Legacy,
    familiar: &mut Signs,
    weights: &Weights,
) -> Lanes {
    let mut characters = ['\0'; WORD_ROOM];
    let mut length = word.len();
    if encoding.is_multi_byte() {
        length = decode_multi_byte(word, encoding, &mut characters);
    } else {
        let mut is_malformed = false;
        for (character, &byte) in characters.iter_mut().zip(word) {
            *character = tables::character(encoding, byte);
            is_malformed |= is_error(*character);
        }
        if is_malformed {
            return Lanes([MALFORMED; _]);
        }
    }
    // A control between words, such as DOS's mark for the end of a file, says nothing of them.
    for (end, neighbour) in [0, length.saturating_sub(1)].into_iter().zip(neighbours) {
        characters[end] = neighbour.unwrap_or(characters[end].max(' '));
    }
    let costs = Setting { weights, familiar: *familiar }.score(&characters[..length]);
    *familiar |= costs.signs;
    // A word is too short for its cost to overflow.
    let mut by_language = costs.by_language;
    for cost in &mut by_language.0 {
        *cost += costs.shared as i16;
    }
    by_language
}

/// Whether a decoder gives `character` for a byte that its encoding has no use for.
fn is_error(character: char) -> bool {
    matches!(character, '\u{80}'..='\u{9f}' | char::REPLACEMENT_CHARACTER)
}

pub(super) fn is_malformed(word: &[u8], encoding: Legacy) -> bool {
    encoding.encoding().decode(word).contains(is_error)
}

/// Returns the number of characters.
fn decode_multi_byte(word: &[u8], encoding: Legacy, characters: &mut [char; WORD_ROOM]) -> usize {
    /// Half a character is no error at the end of a window, but it must not come free either. This
    /// stand-in costs about as much as a character where one is to be expected.
    const CUT: char = '｜';
    let mut fill = |decoded: &mut dyn Iterator<Item = char>, is_cut: bool| {
        let decoded = decoded.chain(is_cut.then_some(CUT));
        characters.iter_mut().zip(decoded).map(|(slot, character)| *slot = character).count()
    };
    // The standard's decoders work on the stack, which halves the time of a short word.
    let Some(codec) = encoding.encoding().codec() else {
        let (mut decoder, mut text) = (encoding.encoding().decoder(), String::new());
        decoder.push(word, &mut text);
        let mut rest = String::new();
        decoder.finish(&mut rest);
        return fill(&mut text.chars(), !rest.is_empty());
    };
    let mut units = [0; WORD_ROOM];
    let mut decoder = codec.new_decoder_without_bom_handling();
    let (_, _, written, _) = decoder.decode_to_utf16(word, &mut units, false);
    let (.., is_cut) = decoder.decode_to_utf16(&[], &mut [0; 4], true);
    let decoded = char::decode_utf16(units[..written].iter().copied());
    fill(&mut decoded.map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)), is_cut)
}

/// The most that `word` may cost in any encoding, when its cheapest reading costs `best`.
#[inline(always)]
pub(super) fn ceiling(word: &[u8], best: i16, weights: &Weights) -> i16 {
    let non_ascii = word.iter().filter(|byte| !byte.is_ascii()).count() as i16;
    let as_corrupt = best + weights.worst_word + weights.worst_byte * non_ascii;
    match word.utf8_chunks().next() {
        // A long word may have been cut inside a character.
        Some(chunk)
            if non_ascii > 1 && (chunk.invalid().is_empty() || chunk.valid().len() > 20) =>
        {
            as_corrupt.min((model::cost(chunk.valid()) * f32::from(BIT)) as i16 + PASTED)
        }
        _ => as_corrupt,
    }
}

/// What a malformed `word` costs as one with a stray byte, when its cheapest reading costs `best`.
#[inline(always)]
pub(super) fn as_stray(word: &[u8], best: i16, weights: &Weights) -> i16 {
    (as_unknown(word, weights) + weights.stray_byte).max(best + weights.stray_byte / 2)
}

/// What the bytes of `word` cost if it is noise, or in an encoding that is not on offer. Real text costs less.
#[inline(always)]
pub(super) fn as_unknown(word: &[u8], weights: &Weights) -> i16 {
    let cost = |&byte: &u8| match byte {
        0x80.. => weights.unknown_byte,
        ..=b' ' | b'<' | b'>' => 0,
        _ if byte.is_ascii_alphabetic() => weights.unknown_ascii_letter,
        _ => weights.unknown_ascii_sign,
    };
    word.iter().map(cost).sum()
}
