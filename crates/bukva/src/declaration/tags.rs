//! Skips through undecoded HTML from tag to tag, ending each construct where the tokenizer would.
//!
//! This runs on every page, so unlike the tokenizer it reports tags alone and keeps no nesting.

use crate::html::{Tag, comment_end, raw_text_end, script_end};
use crate::simd::{find_nearby, find_tag_open};

/// A position in the input.
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// The next whole tag after any text, comments and the like, and whether it is an end tag.
    #[inline(always)]
    pub fn next_tag(&mut self) -> Option<(Tag<'a>, bool)> {
        loop {
            let start = self.at + find_tag_open(&self.bytes[self.at..])?;
            let rest = &self.bytes[start + 1..];
            let is_end = rest.starts_with(b"/");
            if rest.get(usize::from(is_end))?.is_ascii_alphabetic() {
                let tag = Tag::read(self.bytes, start, start + 1 + usize::from(is_end))?;
                self.at = tag.span().end;
                return Some((tag, is_end));
            }
            self.at = match rest {
                [b'!', b'-', b'-', ..] => comment_end(self.bytes, start),
                [b'!' | b'/' | b'?', ..] => start + "<>".len() + find_nearby(b'>', rest)?,
                _ => start + 1,
            };
        }
    }

    /// Stops before the end tag of an element whose content is not markup, or at the input's end.
    pub fn skip_raw_text(&mut self, name: &[u8]) {
        self.at = raw_text_end(self.bytes, self.at, name);
    }

    /// Stops before a script's end tag, or at the input's end.
    pub fn skip_script(&mut self) {
        self.at = script_end(self.bytes, self.at);
    }
}
