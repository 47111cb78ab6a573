//! Divides a document into spans that are each in one encoding.
//!
//! The model prices each reading of a word or a line, a change of encoding has a fitted cost, and
//! the cheapest [`path`] wins. That runs from coarse to fine: [`joins`] finds UTF-16 in narrow text,
//! [`lines`] finds a second legacy encoding, and [`words`] tells UTF-8 from legacy bytes. Before
//! all that, [`balance`] says whether the document as a whole is UTF-8.

mod balance;
pub(crate) mod costs;
mod fitted;
mod joins;
mod lines;
mod path;
mod stray_encoding;
mod word;
mod words;

use std::ops::Range;

pub(super) use balance::weigh;
pub(super) use joins::{Joins, first_part, has_join};
pub(super) use lines::Lines;
pub(super) use words::Words;

pub(super) use crate::detect::is_delimiter;
use crate::simd;

/// Whether this byte ends a line or a piece of markup, which is where an included file would end.
pub(super) fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'<' | b'>')
}

/// The stretch around `at` that has no `is_edge` byte.
fn widen(bytes: &[u8], at: usize, is_edge: impl Fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|&&byte| !is_edge(byte)).count();
    let after = bytes[at..].iter().take_while(|&&byte| !is_edge(byte)).count();
    at - before..at + after
}

/// The stretches between `is_edge` bytes that have a non-ASCII byte.
fn non_ascii(bytes: &[u8], is_edge: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = done + simd::ascii_prefix(&bytes[done..]);
        let stretch = (at < bytes.len()).then(|| widen(bytes, at, &is_edge))?;
        done = stretch.end;
        Some(stretch)
    })
}

/// The words that have a non-ASCII byte.
pub(super) fn non_ascii_words(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    non_ascii(bytes, is_delimiter)
}

/// The same for lines, and for the text between tags.
pub(super) fn non_ascii_lines(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    non_ascii(bytes, is_break)
}

pub(super) fn shift(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
