//! Picks words out of raw bytes, at places where every encoding agrees that one starts and stops.

use std::ops::Range;

use super::sets::Bytes;
use crate::charref::{self, Context};
use crate::simd::Kernels;

/// A longer run of bytes is taken in parts.
const LONGEST: usize = 24;
/// Room for a word, the overshoot of its last character, and a delimiter on each side.
pub(super) const WORD_ROOM: usize = LONGEST + 8;
/// How far before the byte that was sought its word may start.
const LONGEST_LEAD_IN: usize = 14;
const MOST_WORDS: usize = 40;
/// A byte is no longer sought once its sightings add up to this: more of the same would crowd out
/// the rare byte that decides. One in a repeated word counts one.
const FAMILIAR: u8 = 24;
const SIGHTING_IN_NEW_WORD: u8 = 4;
/// Skipping bytes can part a two-byte character. While those are in question, none is skipped
/// until this many words have been repeats.
const PATIENCE: usize = 64;

/// Whether `byte` is a character of its own in every encoding, and no letter. Bytes from `@` up can
/// end a two-byte character, and digits are part of gb18030's four-byte ones.
#[inline(always)]
pub(crate) fn is_delimiter(byte: u8) -> bool {
    byte < 0x40 && !byte.is_ascii_digit()
}

/// Where to go on after `end`: past any more of the same two bytes, as in a ruled line.
#[inline(always)]
pub(super) fn end_of_run(window: &[u8], mut end: usize) -> usize {
    let Some(&pair) = window[..end].last_chunk::<2>() else { return end };
    while window[end..].first_chunk() == Some(&pair) {
        end += 2;
    }
    end
}

/// A hash that words share if they differ only in their numbers: `25m²` and `130m²` say the same.
#[inline(always)]
fn key(word: &[u8]) -> u32 {
    word.iter().fold(0, |hash: u32, &byte| {
        let mixed = (hash.rotate_left(7) ^ u32::from(byte)).wrapping_mul(0x9e37_79b1);
        std::hint::select_unpredictable(byte.is_ascii_digit(), hash, mixed)
    })
}

/// A word, with the delimiter on each side that has one.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub bytes: &'a [u8],
    /// The letter of each reference that the word touches. Editors write only some letters so, as
    /// in `&Sigma;ύ&nu;`.
    pub neighbours: [Option<char>; 2],
}

impl<'a> Word<'a> {
    #[inline(always)]
    fn new(window: &'a [u8], Range { start, end }: Range<usize>) -> Self {
        const LONGEST_REFERENCE: usize = 10;
        let start = start - usize::from(start > 0 && is_delimiter(window[start - 1]));
        let end = end + usize::from(window.get(end).is_some_and(|&byte| is_delimiter(byte)));
        let mut neighbours = [None; 2];
        if window[start] == b';' {
            let before = &window[start.saturating_sub(LONGEST_REFERENCE)..=start];
            let opening = before.iter().rposition(|&byte| byte == b'&');
            neighbours[0] = opening.and_then(|at| referenced_letter(&before[at..]));
        }
        if window[end - 1] == b'&' {
            let after = &window[end - 1..window.len().min(end + LONGEST_REFERENCE)];
            let closing = after.iter().position(|&byte| byte == b';');
            neighbours[1] = closing.and_then(|at| referenced_letter(&after[..=at]));
        }
        Self { bytes: &window[start..end], neighbours }
    }
}

/// The letter that all of `source` is a reference to.
#[cold]
fn referenced_letter(source: &[u8]) -> Option<char> {
    let reference = charref::references(source, Context::Text).next()?;
    let letter = reference.value()?.chars().next()?;
    (reference.span == (0..source.len()) && letter.is_alphabetic()).then_some(letter)
}

/// Distinct words of a window, in order.
pub(super) struct Sample<'a> {
    pub window: &'a [u8],
    from: usize,
    repeats: usize,
    sightings: [u8; 128],
    /// The bytes that have been seen often enough.
    familiar: Bytes,
    words: [Range<usize>; MOST_WORDS],
    keys: [u32; MOST_WORDS],
    count: usize,
}

impl<'a> Sample<'a> {
    #[inline(always)]
    pub fn new(window: &'a [u8]) -> Self {
        Self {
            window,
            from: 0,
            repeats: 0,
            sightings: [0; _],
            familiar: Bytes::default(),
            words: [const { 0..0 }; _],
            keys: [0; _],
            count: 0,
        }
    }

    /// Where the words that were taken are.
    pub fn taken(&self) -> &[Range<usize>] {
        &self.words[..self.count]
    }

    /// The next new word that holds one of `wanted`.
    #[inline(always)]
    pub fn next(&mut self, kernels: impl Kernels, wanted: Bytes) -> Option<Word<'a>> {
        while self.count < MOST_WORDS {
            let skips_none = wanted == Bytes::ALL && self.repeats < PATIENCE;
            let sought = if skips_none { wanted } else { wanted.without(self.familiar) };
            let range =
                self.word_around(self.from + sought.find(kernels, &self.window[self.from..])?);
            self.from = end_of_run(self.window, range.end);
            let word = &self.window[range.clone()];
            let key = key(word);
            let is_familiar = Bytes::of(word).without(self.familiar) == Bytes::default();
            if is_familiar || self.keys[..self.count].contains(&key) {
                self.count_sightings(word, 1);
                self.repeats += 1;
                continue;
            }
            self.count_sightings(word, SIGHTING_IN_NEW_WORD);
            (self.words[self.count], self.keys[self.count]) = (range.clone(), key);
            self.count += 1;
            return Some(Word::new(self.window, range));
        }
        None
    }

    #[inline(always)]
    fn word_around(&self, found: usize) -> Range<usize> {
        let in_word = |byte: &&u8| !is_delimiter(**byte);
        let lead_in = &self.window[found.saturating_sub(LONGEST_LEAD_IN).max(self.from)..found];
        let start = found - lead_in.iter().rev().take_while(in_word).count();
        let limit = self.window.len().min(start + LONGEST);
        let end = found + self.window[found..limit].iter().take_while(in_word).count();
        if end < start + LONGEST {
            return start..end;
        }
        let mut boundary = start;
        while boundary < end {
            boundary += if self.window[boundary].is_ascii() { 1 } else { 2 };
        }
        start..boundary.min(self.window.len())
    }

    #[inline(always)]
    fn count_sightings(&mut self, word: &[u8], weight: u8) {
        for &byte in word {
            let count = &mut self.sightings[usize::from(byte & 0x7f)];
            *count = count.saturating_add((byte >> 7) * weight);
            if *count >= FAMILIAR {
                self.familiar.insert(byte | 0x80);
            }
        }
    }
}
