//! Checks a guess against later parts of the window.
//!
//! The detector reads from the start and stops when it is sure, but texts open with odd things. A
//! language pack's `КБ`, `МБ` and `ГБ` are good Chinese, and say nothing of the rest.

use super::sample::is_delimiter;
use super::{Hints, challenge, has_usual_pairs};
use crate::Encoding;
use crate::simd::ascii_prefix;

/// The detector reads most of a shorter window anyway.
const SHORTEST_WINDOW: usize = 1024;
/// How far on a word outside ASCII is sought, and how many bytes from there are glanced at.
const REACH: usize = 2048;
const GLANCE: usize = 192;

/// The second half of `window`, if both that and the quarter before it refute the `guess`.
pub(super) fn better_evidence<'a>(
    window: &'a [u8],
    guess: Encoding,
    hints: &Hints,
) -> Option<&'a [u8]> {
    if window.len() < SHORTEST_WINDOW {
        return None;
    }
    let half = from_word(window, window.len() / 2)?;
    let glance = &half[..half.len().min(GLANCE)];
    // Where a few letters stand among ASCII, the detector has already sought them to the end.
    let non_ascii = glance.iter().fold(0u8, |count, byte| count + (byte >> 7));
    let is_sparse = 6 * usize::from(non_ascii) < GLANCE;
    if is_sparse || has_usual_pairs(glance, guess) {
        return None;
    }
    challenge(half, guess, hints)?;
    challenge(from_word(&window[..window.len() - half.len()], window.len() / 4)?, guess, hints)?;
    Some(half)
}

/// `window` from the first whole word after `at` that has a non-ASCII byte, if one is near.
fn from_word(window: &[u8], at: usize) -> Option<&[u8]> {
    let near = window.get(at..window.len().min(at + REACH))?;
    let edge = near.iter().position(|&byte| is_delimiter(byte))?;
    let found = Some(edge + ascii_prefix(&near[edge..])).filter(|&found| found < near.len())?;
    Some(&window[at + near[..found].iter().rposition(|&byte| is_delimiter(byte))?..])
}
