//! Tells UTF-8 from legacy bytes: in a whole page, and span by span where a page has both.

mod census;
mod cut;
mod islands;
mod stray_encoding;
mod strays;

use std::ops::Range;

pub(super) use census::{Census, Lean, is_cesu8, is_plainly_utf8};
pub(super) use islands::utf8_islands;
pub(super) use stray_encoding::StrayEncoding;
pub(super) use strays::legacy_strays;

pub(super) use crate::detect::is_delimiter;
use crate::{Encoding, model, simd};

/// Whether this byte ends a line or a piece of markup, which is where an included file would end.
pub(super) fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'<' | b'>')
}

/// The stretch around `inner` that has no `is_edge` byte.
fn widen(bytes: &[u8], inner: Range<usize>, is_edge: impl Fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..inner.start].iter().rev().take_while(|&&byte| !is_edge(byte)).count();
    let after = bytes[inner.end..].iter().take_while(|&&byte| !is_edge(byte)).count();
    inner.start - before..inner.end + after
}

/// The word that holds the first byte after the prefix that `skip` measures, then the next, and so on.
fn words_after(bytes: &[u8], skip: impl Fn(&[u8]) -> usize) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = done + skip(&bytes[done..]);
        let word = (at < bytes.len()).then(|| widen(bytes, at..at, is_delimiter))?;
        done = word.end;
        Some(word)
    })
}

/// The stretches between delimiters that have a non-ASCII byte.
pub(super) fn non_ascii_words(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    words_after(bytes, simd::ascii_prefix)
}

/// How the non-ASCII bytes of a word divide.
#[derive(Clone, Copy, Default)]
struct Tally {
    valid: usize,
    invalid: usize,
}

impl Tally {
    fn of(word: &[u8]) -> Self {
        word.utf8_chunks().fold(Self::default(), |sum, chunk| Self {
            valid: sum.valid + count_high(chunk.valid().as_bytes()),
            invalid: sum.invalid + chunk.invalid().len(),
        })
    }

    /// In legacy text, a third of the bytes at most fall into valid sequences by chance.
    fn is_mostly_valid(self) -> bool {
        self.valid >= 2 * self.invalid
    }
}

fn count_high(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !byte.is_ascii()).count()
}

/// By how many bits `bytes` are more plausible as UTF-8 than in `legacy`.
fn utf8_advantage(bytes: &[u8], legacy: Encoding) -> f32 {
    model::cost(&legacy.decode(bytes)) - model::cost(&Encoding::UTF_8.decode(bytes))
}
