//! How to make a file's new bytes from its text.

use std::io::{self, Write};

use crate::edit::{self, Edit};

pub(super) const BOM: &[u8] = "\u{feff}".as_bytes();

pub(super) struct Recipe {
    pub has_bom: bool,
    pub edits: Vec<Edit>,
}

impl Recipe {
    pub fn write(&self, text: &str, out: &mut dyn Write) -> io::Result<()> {
        self.pieces(text).try_for_each(|piece| out.write_all(piece))
    }

    /// The new bytes, or the first `limit` of them.
    pub fn render(&self, text: &str, limit: usize) -> Vec<u8> {
        let mut new = Vec::with_capacity(text.len().min(limit));
        for piece in self.pieces(text) {
            new.extend_from_slice(&piece[..piece.len().min(limit - new.len())]);
        }
        new
    }

    fn pieces<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a [u8]> {
        self.has_bom.then_some(BOM).into_iter().chain(edit::pieces(text.as_bytes(), &self.edits))
    }
}
