//! From an offset in a file's text to a line, a column and an excerpt.

use std::ops::Range;

use super::{Finding, Place, start_of};
use crate::printable;

/// How many characters of the line an excerpt keeps on each side. The place itself gets twice that.
const REACH: usize = 40;

/// The part of a line around a finding, safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub place: Range<usize>,
}

/// Places findings in the order of the text, which it so reads only once.
pub(crate) struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    line_start: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, line_start: 0, column: 1 }
    }

    /// `span` must not start before the last one did.
    pub fn place(&mut self, finding: Finding, span: Range<usize>) -> Finding {
        self.advance_to(self.text.floor_char_boundary(span.start));
        let (before, rest) = (&self.text[self.line_start..self.offset], &self.text[self.offset..]);
        let excerpt = Some(Excerpt::new(before, rest, span.len()));
        Finding { line: self.line, column: self.column, excerpt, ..finding }
    }

    /// `offset` must not be before the last one.
    pub fn locate(&mut self, offset: usize) -> Place {
        self.advance_to(self.text.floor_char_boundary(offset));
        Place { line: self.line, column: self.column }
    }

    fn advance_to(&mut self, offset: usize) {
        let (bytes, from) = (self.text.as_bytes(), self.offset);
        for found in memchr::memchr2_iter(b'\n', b'\r', &bytes[from..offset]) {
            self.line += usize::from(!bytes[from + found..].starts_with(b"\r\n"));
            (self.line_start, self.column) = (from + found + 1, 1);
        }
        self.column += self.text[self.line_start.max(from)..offset].chars().count();
        self.offset = offset;
    }
}

impl Excerpt {
    /// The place is the first `length` bytes of `rest`, and `before` is its line up to there.
    fn new(before: &str, rest: &str, length: usize) -> Self {
        let mut text = match before.char_indices().nth_back(REACH) {
            Some((cut, _)) => format!("...{}", printable(&before[cut..])),
            None => printable(before).into_owned(),
        };
        let rest = start_of(rest, 4 * REACH).split(['\n', '\r']).next().unwrap_or_default();
        let (place, after) = rest.split_at(rest.ceil_char_boundary(length));
        let start = text.len();
        let is_whole = push_start_of(place, 2 * REACH, &mut text);
        let place = start..text.len();
        if is_whole {
            push_start_of(after, REACH, &mut text);
        }
        Self { text, place }
    }
}

/// Appends up to `limit` characters of `piece`, and says whether that was all of it.
fn push_start_of(piece: &str, limit: usize, text: &mut String) -> bool {
    let start = start_of(piece, limit);
    let is_whole = start.len() == piece.len();
    text.push_str(&printable(start));
    text.push_str(if is_whole { "" } else { "..." });
    is_whole
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    #[test]
    fn every_kind_of_line_end_counts_once_and_columns_count_characters() {
        let text = "a\nb\r\nc\rбук\u{1b}ва\nd";
        let at = text.find('\u{1b}').unwrap();
        let finding = Finding::new(Rule::ControlCharacter, "a", "").at(text, at..at + 1);
        assert_eq!((finding.line, finding.column), (4, 4));
        let excerpt = finding.excerpt.unwrap();
        assert_eq!(excerpt.text, "бук\\u{1b}ва");
        assert_eq!(&excerpt.text[excerpt.place], "\\u{1b}");
    }

    #[test]
    fn a_later_place_counts_on_from_an_earlier_one() {
        let mut locator = Locator::new("яя\r\nяяя");
        let places = [0, 2, 8, 8, 10].map(|at| {
            let finding = locator.place(Finding::new(Rule::Mojibake, "a", ""), at..at);
            (finding.line, finding.column)
        });
        assert_eq!(places, [(1, 1), (1, 2), (2, 2), (2, 2), (2, 3)]);
    }
}
