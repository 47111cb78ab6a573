//! Finds ASCII words in any letter case. Many words cost one pass, however long the text.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

/// How many offsets are tried at once.
const BLOCK: usize = 64;

/// A block, and the two more bytes that a word's first three may reach.
const WINDOW: usize = BLOCK + 2;

/// Where `words` stand in `bytes`, in order. Each has at least two bytes, and where several start
/// together the first listed counts.
pub(crate) fn find_any_ignoring_case<const N: usize>(
    bytes: &[u8],
    words: [&str; N],
) -> impl Iterator<Item = Range<usize>> {
    let (mut searched, mut block, mut suspects) = (0, 0, 0u64);
    std::iter::from_fn(move || {
        loop {
            if suspects == 0 {
                let found = dispatch!(bukva::vector_level(), simd => next_block(simd, bytes, searched, &words));
                (block, suspects) = found?;
                searched = block + BLOCK;
            }
            let at = block + suspects.trailing_zeros() as usize;
            suspects &= suspects - 1;
            let is_here = |span: &Range<usize>, word: &str| {
                bytes
                    .get(span.clone())
                    .is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
            };
            let mut spans = words.iter().map(|word| (at..at + word.len(), word));
            if let Some((span, _)) = spans.find(|(span, word)| is_here(span, word)) {
                return Some(span);
            }
        }
    })
}

/// The offsets of `word` in `bytes`.
pub(crate) fn find_ignoring_case(bytes: &[u8], word: &str) -> impl Iterator<Item = usize> {
    find_any_ignoring_case(bytes, [word]).map(|span| span.start)
}

pub(crate) fn contains_ignoring_case(bytes: impl AsRef<[u8]>, word: &str) -> bool {
    find_ignoring_case(bytes.as_ref(), word).next().is_some()
}

/// The first block from `start` on in which a word may begin, with a bit for each such offset.
#[inline(always)]
fn next_block<S: Simd, const N: usize>(
    simd: S,
    bytes: &[u8],
    mut start: usize,
    words: &[&str; N],
) -> Option<(usize, u64)> {
    while let Some(window) = bytes.get(start..)?.first_chunk() {
        match suspects(simd, window, words) {
            0 => start += BLOCK,
            found => return Some((start, found)),
        }
    }
    // No word fits in the one byte that may be past this last block.
    let (mut window, rest) = ([0; WINDOW], &bytes[start..]);
    window[..rest.len()].copy_from_slice(rest);
    Some((start, suspects(simd, &window, words))).filter(|&(_, found)| found != 0)
}

/// A bit for each offset at which some word's first three bytes stand, but for the bit of case.
#[inline(always)]
fn suspects<S: Simd, const N: usize>(simd: S, window: &[u8; WINDOW], words: &[&str; N]) -> u64 {
    const CASE: u8 = b'a' ^ b'A';
    let first = u8x64::from_slice(simd, &window[..BLOCK]) | CASE;
    let second = u8x64::from_slice(simd, &window[1..=BLOCK]) | CASE;
    let third = u8x64::from_slice(simd, &window[2..]) | CASE;
    let mut found = 0;
    for word in words {
        let word = word.as_bytes();
        let mut matches = first.simd_eq(word[0] | CASE) & second.simd_eq(word[1] | CASE);
        if let Some(byte) = word.get(2) {
            matches &= third.simd_eq(byte | CASE);
        }
        found |= matches.to_bitmask();
    }
    found
}

/// Where the first character beyond ASCII starts.
pub(crate) fn first_non_ascii(text: &str) -> Option<Range<usize>> {
    let at = text.bytes().position(|byte| !byte.is_ascii())?;
    Some(at..at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_on_every_side_of_a_block_boundary() {
        for padding in 0..3 * BLOCK {
            for (tail, expected) in [
                ("<?", vec![(0, 2)]),
                ("CHARset<?<", vec![(0, 7), (7, 9)]),
                ("charse\x1c\x1f", vec![]),
            ] {
                let text = "c".repeat(padding) + tail;
                let found = find_any_ignoring_case(text.as_bytes(), ["charset", "<?"]);
                let found: Vec<_> =
                    found.map(|span| (span.start - padding, span.end - padding)).collect();
                assert_eq!(found, expected, "{text}");
            }
        }
    }
}
