//! Visits the pairs of neighbouring characters that are not both ASCII.
//!
//! Each batch of text is widened, and the pairs' keys are worked out side by side. Only the visits
//! are made one by one.

use std::ops::ControlFlow;

use super::block::{BLOCK, Block, Blocks};
use super::characters::{BATCH, Characters};
use super::{ascii_prefix, with_kernels};

/// Folds the `key` of each such pair into `state`, until `visit` breaks.
///
/// NUL stands before the start of `text` and after its end. `visit` also gets the number of
/// characters of `text` that come before the pair's second.
#[inline]
pub(crate) fn fold_pairs<T>(
    text: &str,
    key: impl Fn(char, char) -> u32,
    state: T,
    visit: impl FnMut(T, usize, u32) -> ControlFlow<T, T>,
) -> T {
    let (ControlFlow::Break(state) | ControlFlow::Continue(state)) =
        with_kernels!(kernels => fold(kernels, text, key, state, visit));
    state
}

#[inline(always)]
fn fold<T>(
    kernels: impl Blocks,
    mut text: &str,
    key: impl Fn(char, char) -> u32,
    mut state: T,
    mut visit: impl FnMut(T, usize, u32) -> ControlFlow<T, T>,
) -> ControlFlow<T, T> {
    // The character before the batch, the batch, and room to fill up its last block.
    let (mut window, mut batch) = (['\0'; 1 + BATCH + BLOCK], Characters::new());
    let mut passed = 0;
    loop {
        if window[0].is_ascii() {
            let (ascii, rest) = text.split_at(ascii_prefix(text.as_bytes()));
            if rest.is_empty() {
                return ControlFlow::Continue(state);
            }
            window[0] = ascii.bytes().next_back().map_or(window[0], char::from);
            (text, passed) = (rest, passed + ascii.len());
        }
        let characters = batch.take(&mut text);
        window[1..][..characters.len()].copy_from_slice(characters);
        window[1 + characters.len()] = '\0';
        let pairs = characters.len() + usize::from(text.is_empty());

        for base in (0..pairs).step_by(BLOCK) {
            let block = &window[base..][..BLOCK + 1];
            let (mut keys, mut flags) = ([0; BLOCK], [0; BLOCK]);
            for at in 0..BLOCK {
                keys[at] = key(block[at], block[at + 1]);
                flags[at] = u8::from(!block[at].is_ascii() | !block[at + 1].is_ascii());
            }
            let present = u64::MAX >> (base + BLOCK).saturating_sub(pairs);
            let mut wanted = kernels.block(&flags).equal(1) & present;
            while wanted != 0 {
                let at = wanted.trailing_zeros() as usize;
                wanted &= wanted - 1;
                state = visit(state, passed + base + at, keys[at])?;
            }
        }
        (window[0], passed) = (window[pairs], passed + pairs);
    }
}

#[test]
fn every_level_visits_the_pairs_that_are_not_ascii() {
    let key = |first: char, second: char| u32::from(first) * 31 + u32::from(second);
    for (filler, count) in ["a", "ж"].into_iter().flat_map(|it| (0..300).map(move |n| (it, n))) {
        for end in ["", "é", "aж字😀😀é b", &format!("字{}ж.", "a".repeat(600))] {
            let text = filler.repeat(count) + end;
            let pairs = ['\0'].into_iter().chain(text.chars()).zip(text.chars().chain(['\0']));
            let expected: Vec<_> = (pairs.enumerate())
                .filter(|(_, (first, second))| !first.is_ascii() || !second.is_ascii())
                .map(|(index, (first, second))| (index, key(first, second)))
                .collect();
            super::at_every_level(|level| {
                let visited = fold_pairs(&text, key, Vec::new(), |mut visited, index, key| {
                    visited.push((index, key));
                    ControlFlow::Continue(visited)
                });
                assert_eq!(visited, expected, "{level} {text}");
            });
        }
    }
}
