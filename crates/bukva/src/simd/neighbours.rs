//! Visits the pairs of neighbouring characters that are not both ASCII.
//!
//! A bit mask says where the pairs are and each character is decoded with no branch, since words
//! end at places that cannot be predicted.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::block::{BLOCK, Block, Blocks};
use super::with_kernels;

/// Folds each such pair into `state`, until `visit` breaks.
///
/// `visit` gets the offset of the pair's second character, and the `class` of both code points.
/// NUL stands before the start of `text` and after its end.
#[inline]
pub(crate) fn fold_pairs<T>(
    text: &str,
    class: impl Fn(u32) -> u32,
    state: T,
    visit: impl FnMut(T, usize, [u32; 2]) -> ControlFlow<T, T>,
) -> T {
    let (ControlFlow::Break(state) | ControlFlow::Continue(state)) =
        with_kernels!(kernels => fold(kernels, text.as_bytes(), class, state, visit));
    state
}

#[inline(always)]
fn fold<T>(
    kernels: impl Blocks,
    bytes: &[u8],
    class: impl Fn(u32) -> u32,
    mut state: T,
    mut visit: impl FnMut(T, usize, [u32; 2]) -> ControlFlow<T, T>,
) -> ControlFlow<T, T> {
    let (mut last_was_high, mut last_class) = (0, 0);
    for base in (0..=bytes.len()).step_by(BLOCK) {
        let block = kernels.block(&bytes[base..]);
        let high = block.at_least(0x80);
        let mut seconds = block.at_least(0xC0) | (high << 1 | last_was_high) & !high;
        last_was_high = high >> 63;
        while seconds != 0 {
            let at = base + seconds.trailing_zeros() as usize;
            seconds &= seconds - 1;
            let before = bytes.get(at.wrapping_sub(1)).copied().unwrap_or(0);
            let first =
                select_unpredictable(before.is_ascii(), class((before & 0x7F).into()), last_class);
            last_class = class(code_point(&bytes[at..]));
            state = visit(state, at, [first, last_class])?;
        }
    }
    ControlFlow::Continue(state)
}

/// The code point that some UTF-8 starts with, or zero if it is empty.
#[inline(always)]
fn code_point(bytes: &[u8]) -> u32 {
    /// By the first byte's high four bits: its bits of the code point, and how many bits are spare.
    const LAYOUTS: [(u8, u8); 16] = {
        let mut layouts = [(0x7F, 18); 16];
        [layouts[0xC], layouts[0xD]] = [(0x1F, 12); 2];
        [layouts[0xE], layouts[0xF]] = [(0x0F, 6), (0x07, 0)];
        layouts
    };
    let word = match bytes.first_chunk() {
        Some(&four) => u32::from_le_bytes(four),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
    };
    let (mask, spare) = LAYOUTS[word as usize >> 4 & 15];
    let first_two = (word & u32::from(mask)) << 18 | (word & 0x3F00) << 4;
    (first_two | word >> 10 & 0xFC0 | word >> 24 & 0x3F) >> spare
}

#[test]
fn every_level_visits_the_pairs_that_are_not_ascii() {
    let fillers = ["a", "ж"].into_iter();
    for (filler, count) in fillers.flat_map(|filler| (0..140).map(move |count| (filler, count))) {
        for end in ["", "é", "aж字😀😀é b", &format!("字{}ж.", "a".repeat(600))] {
            let text = filler.repeat(count) + end;
            let seconds = text.char_indices().chain([(text.len(), '\0')]);
            let expected: Vec<_> = (['\0'].into_iter().chain(text.chars()).zip(seconds))
                .filter(|(first, (_, second))| !first.is_ascii() || !second.is_ascii())
                .map(|(first, (at, second))| (at, [first, second].map(|each| !u32::from(each))))
                .collect();
            super::at_every_level(|level| {
                let visit = |mut visited: Vec<_>, at, classes| {
                    visited.push((at, classes));
                    ControlFlow::Continue(visited)
                };
                let visited = fold_pairs(&text, |code| !code, Vec::new(), visit);
                assert_eq!(visited, expected, "{level} {text}");
            });
        }
    }
}
