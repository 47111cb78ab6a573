//! Picks pairs of bytes out of a window, for the shortlist.

use super::sample::end_of_run;
use super::sets::Bytes;
use crate::simd::Kernels;

/// A text that keeps repeating itself is given up on after this many pairs.
const MOST_PAIRS: usize = 128;
/// How many bytes of a run are tested for being UTF-8.
const LONGEST_PASTE: usize = 64;
/// A byte that stands among ASCII is no longer sought once its sightings add up to this, since the
/// tables err on it in the same way each time. One in a repeated pair counts one.
const FAMILIAR: u8 = 8;
const SIGHTING_IN_NEW_PAIR: u8 = 2;

/// The distinct pairs that start with a non-ASCII byte, each with the byte before it.
pub(super) struct Pairs<'a> {
    window: &'a [u8],
    /// Where the last pair ends.
    pub at: usize,
    /// A bit for each hash of a pair and the byte before it.
    seen: [u64; 16],
    sightings: [u8; 128],
    /// The bytes that have been seen often enough.
    pub familiar: Bytes,
    /// The non-ASCII bytes of the pairs.
    pub bytes: Bytes,
    budget: usize,
    /// Whether the last search ran out of window.
    pub is_at_end: bool,
}

impl<'a> Pairs<'a> {
    #[inline(always)]
    pub fn new(window: &'a [u8]) -> Self {
        Self {
            window,
            at: 0,
            seen: [0; _],
            sightings: [0; _],
            familiar: Bytes::default(),
            bytes: Bytes::default(),
            budget: MOST_PAIRS,
            is_at_end: false,
        }
    }

    /// The next new pair that has one of `wanted`.
    #[inline(always)]
    pub fn next(&mut self, kernels: impl Kernels, wanted: Bytes) -> Option<[u8; 3]> {
        loop {
            self.budget = self.budget.checked_sub(1)?;
            self.is_at_end = true;
            let next = *self.window.get(self.at)?;
            if (self.at == 0) | !wanted.contains(next) {
                let rest = &self.window[self.at..];
                let mut found = wanted.without(self.familiar).find(kernels, rest)?;
                // A byte that was passed over may start a two-byte character.
                while found > 0 && wanted.contains(rest[found - 1]) {
                    found -= 1;
                }
                self.at += found;
                if let Some(length) = utf8_run(&self.window[self.at..]) {
                    self.at += length;
                    self.is_at_end = false;
                    continue;
                }
            }
            self.bytes.insert(self.window[self.at]);
            let &[byte, after] = self.window[self.at..].first_chunk()?;
            self.is_at_end = false;
            self.bytes.insert(after);
            let before = if self.at == 0 { b' ' } else { self.window[self.at - 1] };
            self.at += 2;
            let is_new = self.remember([before, byte, after]);
            if (before | after).is_ascii() {
                let count = &mut self.sightings[usize::from(byte & 0x7f)];
                *count = count.saturating_add(if is_new { SIGHTING_IN_NEW_PAIR } else { 1 });
                if *count >= FAMILIAR {
                    self.familiar.insert(byte);
                }
            }
            if is_new {
                return Some([before, byte, after]);
            }
            self.at = end_of_run(self.window, self.at);
        }
    }

    /// Whether the pair is new.
    #[inline(always)]
    fn remember(&mut self, [before, byte, after]: [u8; 3]) -> bool {
        let hash =
            u32::from_le_bytes([before.min(0x80), byte, after, 0]).wrapping_mul(0x9e37_79b1) >> 22;
        let (word, bit) = (&mut self.seen[hash as usize / 64], 1 << (hash % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}

/// The length of the non-ASCII bytes that `bytes` starts with, if they are UTF-8. Legacy pages have
/// such pieces pasted in, and they say nothing of the rest.
#[inline(always)]
fn utf8_run(bytes: &[u8]) -> Option<usize> {
    let [0xc2..=0xf4, 0x80..=0xbf, ..] = bytes else { return None };
    let valid = bytes[..bytes.len().min(LONGEST_PASTE)].utf8_chunks().next()?.valid();
    valid.find(|character: char| character.is_ascii())
}
