//! Tags and their attributes.

use std::ops::Range;

use super::{ends_name, find, scan};
use crate::simd::find_plain_tag_end;

/// A start or end tag.
#[derive(Clone, Debug)]
pub struct Tag<'a> {
    /// The input, up to and including this tag's `>`.
    input: &'a [u8],
    start: usize,
    name: Range<usize>,
    self_closing: bool,
}

impl<'a> Tag<'a> {
    /// Reads the tag whose `<` is at `start`, unless the input ends inside it.
    #[inline(always)]
    pub(crate) fn read(input: &'a [u8], start: usize, name_start: usize) -> Option<Self> {
        let name = name_start..scan(input, name_start, ends_name);
        let (close, last_word_end) = match &input[name.end..] {
            [b'>', ..] => (name.end, name.end),
            rest => match find_plain_tag_end(rest) {
                Some(found) => (name.end + found, name.end),
                None => Attributes { input, at: name.end }.ends(),
            },
        };
        // A value without quotes may end in a slash of its own.
        let self_closing = close > last_word_end && input[close - 1] == b'/';
        Some(Self { input: input.get(..=close)?, start, name, self_closing })
    }

    /// Where the tag is, from `<` to `>`.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start..self.input.len()
    }

    /// The name, as written.
    #[inline]
    pub fn name(&self) -> &'a [u8] {
        &self.input[self.name.clone()]
    }

    /// Whether the tag has this name, in any letter case.
    #[inline]
    pub fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name.as_bytes())
    }

    /// Whether the tag has any of these names, in any letter case.
    #[inline]
    pub fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// Whether the tag ends in `/>`.
    pub fn is_self_closing(&self) -> bool {
        self.self_closing
    }

    /// The attributes in order, repeats included.
    #[inline]
    pub fn attributes(&self) -> Attributes<'a> {
        Attributes { input: self.input, at: self.name.end }
    }

    /// The first attribute with this name, which is the one that counts.
    #[inline]
    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        self.attributes().find(|attribute| attribute.is(name))
    }
}

/// One attribute of a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute<'a> {
    /// The name, as written.
    pub name: &'a [u8],
    /// The value as written, without its quotes.
    pub value: &'a [u8],
    /// Where the attribute is, from its name to its closing quote.
    pub span: Range<usize>,
    /// Where the value is. With no value, this is empty and at the attribute's end.
    pub value_span: Range<usize>,
}

impl Attribute<'_> {
    /// Whether the attribute has this name, in any letter case.
    #[inline]
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.as_bytes())
    }
}

/// The iterator that [`Tag::attributes`] returns.
#[derive(Clone, Debug)]
pub struct Attributes<'a> {
    input: &'a [u8],
    at: usize,
}

impl<'a> Attributes<'a> {
    /// The attributes that follow a tag's name, which ends at `at`.
    pub(super) fn new(input: &'a [u8], at: usize) -> Self {
        Self { input, at }
    }

    /// Where the tag's `>` is or the input ends, and where the last attribute ends.
    fn ends(mut self) -> (usize, usize) {
        let start = self.at;
        let last = self.by_ref().last().map_or(start, |last| last.span.end);
        (self.at, last)
    }

    /// The value that follows the `=` at `equals`, and where the attribute ends.
    #[inline(always)]
    fn value_after(&self, equals: usize) -> (Range<usize>, usize) {
        let input = self.input;
        let start = scan(input, equals + 1, |byte| !byte.is_ascii_whitespace());
        if let Some(&quote @ (b'"' | b'\'')) = input.get(start) {
            return match find(input, start + 1, quote) {
                Some(end) => (start + 1..end, end + 1),
                None => (start + 1..input.len(), input.len()),
            };
        }
        let end = scan(input, start, |byte| byte.is_ascii_whitespace() || byte == b'>');
        (start..end, end)
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute<'a>> {
        let input = self.input;
        let start = scan(input, self.at, |byte| !byte.is_ascii_whitespace() && byte != b'/');
        self.at = start;
        if *input.get(start)? == b'>' {
            return None;
        }
        // A leading `=` belongs to the name.
        let name_end = scan(input, start + 1, |byte| ends_name(byte) || byte == b'=');
        let after_name = scan(input, name_end, |byte| !byte.is_ascii_whitespace());
        let (value_span, end) = match input.get(after_name) {
            Some(b'=') => self.value_after(after_name),
            _ => (name_end..name_end, name_end),
        };
        self.at = end;
        let (name, value) = (&input[start..name_end], &input[value_span.clone()]);
        Some(Attribute { name, value, span: start..end, value_span })
    }
}
