//! Tells mojibake that an author shows on purpose from damage.
//!
//! The model cannot: both read better mended. What differs is how the line presents it.

use std::cell::LazyCell;
use std::ops::Range;

use super::markup::{CITATION, FILLER};
use super::shape;
use super::weigh::{Change, Plan};

/// An example is at most this many words.
const LONGEST_EXAMPLE: usize = 4;

/// Parts of words, in lower case, that show a line to be about encodings.
const TOPIC: [&str; 22] = [
    "mojibake",
    "garbl",
    "encod",
    "decod",
    "codific",
    "charset",
    "utf-8",
    "utf8",
    "latin-1",
    "latin1",
    "8859",
    "windows-125",
    "cp125",
    "koi8",
    "kodier",
    "kodow",
    "кодиров",
    "кодуван",
    "кракозябр",
    "文字化け",
    "乱码",
    "亂碼",
];

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '«' | '»' | '‹' | '›' | '‘'..='‚' | '“'..='„' | '「'..='』' | CITATION)
}

/// Whether the garbled words of `line`, which start at `first`, might all be examples: the first
/// and the last each touch a quote or are one character.
pub(super) fn may_be_examples(line: &str, first: usize) -> bool {
    let is_filling = |it: char| it.is_ascii_alphanumeric() || it == ' ' || it == FILLER;
    let (before, rest) = line.split_at(first);
    let starts_alone = before.ends_with(' ') && rest.chars().take(4).any(|it| it == ' ');
    let before = before.trim_end_matches(is_filling);
    let is_apostrophe =
        before.strip_suffix('\'').is_some_and(|it| it.ends_with(char::is_alphabetic));
    let starts_quoted = before.ends_with(is_quote) && !is_apostrophe;
    if !starts_alone && !starts_quoted {
        return false;
    }
    let to_last = rest.trim_end_matches(|it: char| it.is_ascii());
    let ends_alone =
        to_last.chars().rev().take(4).any(|it| it == ' ') || to_last.chars().nth(3).is_none();
    let ends_quoted = to_last.ends_with(is_quote) || rest[to_last.len()..].contains(is_quote);
    ends_alone || ends_quoted
}

/// Removes the changes that would spoil examples.
pub(super) fn spare_examples(line: &str, plan: &mut Plan) {
    let phrases: Vec<&[Change]> =
        plan.changes.chunk_by(|left, right| are_one_phrase(line, left, right)).collect();
    let is_on_topic = LazyCell::new(|| {
        let lowercase = line.to_lowercase();
        TOPIC.iter().any(|part| lowercase.contains(part))
    });
    let is_example = |phrase: &&[Change]| is_example(line, phrase, plan.is_whole, || *is_on_topic);
    if plan.is_whole {
        if phrases.iter().all(is_example) {
            plan.changes.clear();
        }
    } else if phrases.iter().any(is_example) {
        let short = phrases.iter().filter(|phrase| phrase.len() <= LONGEST_EXAMPLE);
        let spared: Vec<usize> =
            short.flat_map(|phrase| phrase.iter().map(|it| it.span.start)).collect();
        plan.changes.retain(|change| spared.binary_search(&change.span.start).is_err());
    }
}

fn are_one_phrase(line: &str, left: &Change, right: &Change) -> bool {
    let gap = &line[left.span.end..right.span.start];
    // Two quotes end one example and start the next; one is part of a longer passage.
    let own = usize::from(left.text.ends_with(['\'', '`']))
        + usize::from(right.text.starts_with(['\'', '`']));
    let quotes = own + gap.matches(['"', CITATION]).count();
    gap.is_ascii() && quotes < 2 && gap.len() < if quotes == 0 { 12 } else { 4 }
}

/// `is_whole` says that nothing in the line proves it to have been read rightly.
fn is_example(
    line: &str,
    phrase: &[Change],
    is_whole: bool,
    is_on_topic: impl Fn() -> bool,
) -> bool {
    let span = without_punctuation(line, phrase[0].span.start..phrase[phrase.len() - 1].span.end);
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let meant = |change: &Change| change.text.trim_matches(is_punctuation_around).to_owned();
    let shows_both = || {
        phrase.len() == 1 && [before, after].iter().any(|text| has_word(text, &meant(&phrase[0])))
    };
    if !is_whole && shows_both() {
        return true;
    }
    let letters = before.chars().chain(after.chars()).filter(|&it| shape::is_letter(it));
    if phrase.len() > LONGEST_EXAMPLE || letters.take(4).count() < 4 {
        return false;
    }
    let opening = quote_around(before, after);
    if !is_whole {
        return opening.is_some() || is_on_topic();
    }
    let is_word = |word: &&str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphabetic());
    let is_prose = line.split(' ').filter(is_word).nth(2).is_some();
    let are_characters = phrase.iter().all(|change| meant(change).chars().nth(1).is_none());
    is_prose
        && match opening {
            Some('`' | CITATION) => true,
            Some(_) => are_characters || is_on_topic(),
            None => {
                are_characters
                    && !(phrase.len() == 1 && is_word_or_dash(&phrase[0]))
                    && is_on_topic()
            }
        }
}

/// Whether a single character is one that prose has between spaces.
fn is_word_or_dash(change: &Change) -> bool {
    matches!(&*change.text, "—" | "–" | "•" | "·" | "à" | "è" | "é" | "å" | "í" | "á")
}

/// The opening quote, if `before` ends with one and `after` starts with another.
fn quote_around(before: &str, after: &str) -> Option<char> {
    let is_padding = |it| matches!(it, ' ' | '\u{A0}' | '\u{202F}' | FILLER);
    let closes =
        after.trim_start_matches(|it| is_padding(it) || ".,!?".contains(it)).starts_with(is_quote);
    before.trim_end_matches(is_padding).chars().next_back().filter(|&it| closes && is_quote(it))
}

fn is_punctuation_around(character: char) -> bool {
    "\"'`«»“”„.,!?[]*_".contains(character)
}

/// `span` without the quotes and stops that were read along with it.
fn without_punctuation(line: &str, span: Range<usize>) -> Range<usize> {
    let text = &line[span.clone()];
    let rest = text.trim_start_matches(is_punctuation_around);
    let start = span.end - rest.len();
    let rest = rest.trim_end_matches(|it: char| it.is_ascii() && is_punctuation_around(it));
    // A garbled character may itself end in a quote, so one goes only if one came off the start.
    let rest = if start > span.start { rest.strip_suffix(is_quote).unwrap_or(rest) } else { rest };
    start..start + rest.len()
}

fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(shape::is_alphabetic)
                && !text[at + word.len()..].starts_with(shape::is_alphabetic)
        })
}
