//! Tells mojibake that an author shows on purpose from damage.
//!
//! No score can: both read better mended. What differs is how the line presents it. These rules
//! only ever take edits away.

use std::cell::LazyCell;
use std::ops::Range;

use super::markup::{CITATION, FILLER, QUOTE_REFERENCE, REFERENCE};
use super::spelling::is_alphabetic;
use super::undo::{Candidate, Edit};
use super::words::first_non_ascii;

/// An example is at most this many words.
const LONGEST_EXAMPLE: usize = 4;

/// Parts of words, in lower case, that show a line to be about encodings.
#[rustfmt::skip]
const TOPIC: [&str; 22] = [
    "mojibake", "garbl", "encod", "decod", "codific", "charset", "utf-8", "utf8", "latin-1", "latin1",
    "8859", "windows-125", "cp125", "koi8", "kodier", "kodow", "кодиров", "кодуван", "кракозябр",
    "文字化け", "乱码", "亂碼",
];

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '«' | '»' | '‹' | '›' | '‘'..='‚' | '“'..='„' | '「'..='』' | CITATION | QUOTE_REFERENCE)
}

/// Whether the garbled words of `line` might all be examples: the first
/// and the last each touch a quote or are one character.
pub(super) fn may_have_examples(line: &str) -> bool {
    let is_filling =
        |next: char| next.is_ascii_alphanumeric() || matches!(next, ' ' | FILLER | REFERENCE);
    let (before, rest) = line.split_at(first_non_ascii(line).unwrap_or_default());
    let starts_alone = before.ends_with(' ') && rest.chars().take(4).any(|next| next == ' ');
    let before = before.trim_end_matches(is_filling);
    let is_apostrophe =
        before.strip_suffix('\'').is_some_and(|word| word.ends_with(char::is_alphabetic));
    let starts_quoted = before.ends_with(is_quote) && !is_apostrophe;
    if !starts_alone && !starts_quoted {
        return false;
    }
    let to_last = rest.trim_end_matches(|next: char| next.is_ascii());
    let ends_alone =
        to_last.chars().rev().take(4).any(|next| next == ' ') || to_last.chars().nth(3).is_none();
    let ends_quoted = to_last.ends_with(is_quote) || rest[to_last.len()..].contains(is_quote);
    ends_alone || ends_quoted
}

/// Removes the edits that would spoil examples.
pub(super) fn spare_examples(line: &str, candidate: &mut Candidate) {
    let phrases: Vec<&[Edit]> =
        candidate.edits.chunk_by(|left, right| are_one_phrase(line, left, right)).collect();
    let is_on_topic = LazyCell::new(|| {
        let lowercase = line.to_lowercase();
        TOPIC.iter().any(|part| lowercase.contains(part))
    });
    let is_example =
        |phrase: &&[Edit]| is_example(line, phrase, candidate.is_whole, || *is_on_topic);
    if candidate.is_whole {
        if phrases.iter().all(is_example) {
            candidate.edits.clear();
        }
    } else if phrases.iter().any(is_example) {
        let short = phrases.iter().filter(|phrase| phrase.len() <= LONGEST_EXAMPLE);
        let spared: Vec<usize> =
            short.flat_map(|phrase| phrase.iter().map(|edit| edit.span.start)).collect();
        candidate.edits.retain(|edit| spared.binary_search(&edit.span.start).is_err());
    }
}

fn are_one_phrase(line: &str, left: &Edit, right: &Edit) -> bool {
    let gap = &line[left.span.end..right.span.start];
    // Two quotes end one example and start the next; one is part of a longer passage.
    let own = usize::from(left.text.ends_with(['\'', '`']))
        + usize::from(right.text.starts_with(['\'', '`']));
    let references =
        gap.split(|next| next != QUOTE_REFERENCE).filter(|run| !run.is_empty()).count();
    let quotes = own + references + gap.matches(['"', CITATION]).count();
    gap.is_ascii() && quotes < 2 && gap.len() < if quotes == 0 { 12 } else { 4 }
}

/// `is_whole` says that nothing in the line proves it to have been read rightly.
fn is_example(line: &str, phrase: &[Edit], is_whole: bool, is_on_topic: impl Fn() -> bool) -> bool {
    let span = without_punctuation(line, phrase[0].span.start..phrase[phrase.len() - 1].span.end);
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let meant = |edit: &Edit| edit.text.trim_matches(is_punctuation_around).to_owned();
    let shows_both = || {
        phrase.len() == 1 && [before, after].iter().any(|text| has_word(text, &meant(&phrase[0])))
    };
    if !is_whole && shows_both() {
        return true;
    }
    let letters = before.chars().chain(after.chars()).filter(|&next| next.is_alphabetic());
    if phrase.len() > LONGEST_EXAMPLE || letters.take(4).count() < 4 {
        return false;
    }
    let opening = quote_around(before, after);
    if !is_whole {
        return opening.is_some() || is_on_topic();
    }
    let is_word =
        |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_prose = line.split(' ').filter(is_word).nth(2).is_some();
    let are_characters = phrase.iter().all(|edit| meant(edit).chars().nth(1).is_none());
    is_prose
        && match opening {
            Some('`' | CITATION | QUOTE_REFERENCE) => true,
            Some(_) => are_characters || is_on_topic(),
            None => {
                are_characters
                    && !(phrase.len() == 1 && is_word_or_dash(&phrase[0]))
                    && is_on_topic()
            }
        }
}

/// Whether a single character is one that prose has between spaces.
fn is_word_or_dash(edit: &Edit) -> bool {
    matches!(&*edit.text, "—" | "–" | "•" | "·" | "à" | "è" | "é" | "å" | "í" | "á")
}

/// The opening quote, if `before` ends with one and `after` starts with another.
fn quote_around(before: &str, after: &str) -> Option<char> {
    let is_padding = |next| matches!(next, ' ' | '\u{A0}' | '\u{202F}' | FILLER | REFERENCE);
    let closes = after
        .trim_start_matches(|next| is_padding(next) || ".,!?".contains(next))
        .starts_with(is_quote);
    before.trim_end_matches(is_padding).chars().next_back().filter(|&next| closes && is_quote(next))
}

fn is_punctuation_around(character: char) -> bool {
    "\"'`«»“”„.,!?[]*_".contains(character)
}

/// `span` without the quotes and stops that were read along with it.
fn without_punctuation(line: &str, span: Range<usize>) -> Range<usize> {
    let text = &line[span.clone()];
    let rest = text.trim_start_matches(is_punctuation_around);
    let start = span.end - rest.len();
    let rest = rest.trim_end_matches(|next: char| next.is_ascii() && is_punctuation_around(next));
    // A garbled character may itself end in a quote, so one goes only if one came off the start.
    let rest = if start > span.start { rest.strip_suffix(is_quote).unwrap_or(rest) } else { rest };
    start..start + rest.len()
}

fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(is_alphabetic)
                && !text[at + word.len()..].starts_with(is_alphabetic)
        })
}
