//! PHP's serialised strings, `s:6:"Привет";`, which give their length in bytes.

use std::ops::Range;

use bukva::Encoding;

use super::{Drafter, Failure};
use crate::Rule;
use crate::edit::{self, Edit};

/// How many times over a text may be read. Strings nest, but only false lengths come near this.
const MOST_PASSES: usize = 16;

/// The `s:6:"` of a string.
struct Header {
    digits: Range<usize>,
    length: usize,
    content_start: usize,
}

impl Drafter<'_> {
    /// Adds the new lengths to `edits`, which are in order and stay so.
    pub(super) fn recount_serialized(&mut self, edits: &mut Vec<Edit>) -> Result<(), Failure> {
        let (text, content) = (self.text, &self.source.content);
        if !content.is_legacy() && edits.is_empty() {
            return Ok(());
        }
        let old = if content.is_legacy() { content.reading.encoding } else { Encoding::UTF_8 };
        let mut budget = MOST_PASSES * text.len();
        // From the last to the first, so that a string's length takes in the new lengths inside it.
        let mut counts = Vec::<Edit>::new();
        for Header { digits, length, content_start } in headers(text) {
            let rest = &text[content_start..];
            let mut measure = |encoding| {
                budget = budget.saturating_sub(length.min(rest.len()));
                [false, true]
                    .into_iter()
                    .find_map(|is_escaped| extent(rest, length, encoding, is_escaped))
            };
            match measure(old) {
                Some((size, growth)) => {
                    let end = content_start + size;
                    let first = edits.partition_point(|edit| edit.span.start < content_start);
                    let inside = |edit: &&Edit| edit.span.start < end;
                    let inner = edits[first..]
                        .iter()
                        .take_while(inside)
                        .chain(counts.iter().rev().take_while(inside));
                    let new = inner.fold(length + growth, |sum, edit| {
                        (sum + edit.text.len()).saturating_sub(edit.span.len())
                    });
                    if new != length {
                        counts.push(Edit::replace(digits, new.to_string()));
                    }
                }
                None if rest.as_bytes()[..length.min(rest.len())].is_ascii() => {}
                None if measure(Encoding::UTF_8).is_some() => {}
                None => {
                    let message =
                        "this length is not that of its string, so it was not counted again";
                    self.remark(
                        Rule::SerializedString,
                        digits,
                        message,
                        Rule::SerializedString.help(),
                    );
                }
            }
            if budget == 0 {
                return Err((
                    "its serialised strings have too many false lengths",
                    Rule::SerializedString.help(),
                ));
            }
        }
        edits.extend(counts);
        edit::arrange(edits);
        Ok(())
    }
}

/// The headers of the text's strings, from the last to the first.
fn headers(text: &str) -> impl Iterator<Item = Header> {
    let starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), "s:").collect();
    starts.into_iter().rev().filter_map(|at| {
        let rest = &text[at + 2..];
        let count = rest.bytes().take_while(u8::is_ascii_digit).count();
        let length = rest[..count].parse().ok()?;
        let content = after_quote(rest[count..].strip_prefix(':')?)?;
        Some(Header {
            digits: at + 2..at + 2 + count,
            length,
            content_start: text.len() - content.len(),
        })
    })
}

/// Inside SQL or another string, the quote has backslashes before it.
fn after_quote(text: &str) -> Option<&str> {
    text.trim_start_matches('\\').strip_prefix('"')
}

/// If `text` starts with a string of `length` bytes in `encoding` and then its end, gives the
/// string's size in `text` and how many bytes longer it is in UTF-8. In text that `is_escaped`, as
/// in SQL, a backslash and what follows it are one character, and so are two apostrophes.
fn extent(
    text: &str,
    length: usize,
    encoding: Encoding,
    is_escaped: bool,
) -> Option<(usize, usize)> {
    let (mut characters, mut counted, mut growth) = (text.chars(), 0, 0);
    while counted < length {
        let mut character = characters.next()?;
        let is_doubled = character == '\'' && characters.as_str().starts_with('\'');
        if is_escaped && (character == '\\' || is_doubled) {
            character = characters.next()?;
        }
        let size = match character.is_ascii() {
            true => 1,
            false => encoding.encode(character.encode_utf8(&mut [0; 4])).ok()?.len(),
        };
        counted += size;
        growth += character.len_utf8() as isize - size as isize;
    }
    let rest = characters.as_str();
    let ends = counted == length && after_quote(rest).is_some_and(|after| after.starts_with(';'));
    ends.then_some((text.len() - rest.len(), growth.try_into().ok()?))
}
