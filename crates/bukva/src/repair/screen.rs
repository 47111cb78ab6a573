//! Passes most good lines at a glance, and says how odd the others are, and where.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use super::pairs::Pair;
use super::words::{non_ascii_words, whole_words};
use crate::simd::fold_pairs;

/// The bits of surprise, in one stretch, that make a line odd or bizarre.
const ODD: i32 = 12;
const BIZARRE: i32 = 24;

/// What a glance says of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    Good,
    /// Latin words with accents that another code page reads as other letters. Only whole words
    /// can tell `très` from `znaèi`.
    Ambiguous,
    Odd,
    /// Too odd for any name or abbreviation.
    Bizarre,
}

pub(super) fn look(text: &str) -> Look {
    // The surprise of the worst stretch that ends here, that of the worst of all, and the lure.
    let [_, worst, lure] = fold_pairs(
        text,
        Pair::hash,
        [0; 3],
        #[inline(always)]
        |[surprise, worst, lure], _, hash| {
            let pair = Pair::of(hash);
            let surprise = (surprise + i32::from(pair.surprise)).max(0);
            let state = [surprise, worst.max(surprise), lure + i32::from(pair.lure)];
            if surprise < BIZARRE { Continue(state) } else { Break(state) }
        },
    );
    match worst {
        BIZARRE.. => Look::Bizarre,
        ODD.. => Look::Odd,
        _ if lure > 0 => Look::Ambiguous,
        _ => Look::Good,
    }
}

/// The words of `line` that have a part in its odd stretches. Where the script has no spaces, they
/// are cut short a few characters from the stretch.
pub(super) fn suspects(line: &str) -> Vec<Range<usize>> {
    const MARGIN: usize = 4;
    let is_wide = |&(_, character): &(usize, char)| character >= '\u{2E80}';
    let mut suspects: Vec<Range<usize>> = Vec::new();
    for stretch in odd_stretches(line) {
        let Range { start, end } = whole_words(line, stretch.clone());
        let before = line[start..stretch.start].char_indices().rev().filter(is_wide).nth(MARGIN);
        let after = line[stretch.end..end].char_indices().filter(is_wide).nth(MARGIN);
        let start = before.map_or(start, |(at, wide)| start + at + wide.len_utf8());
        let end = after.map_or(end, |(at, _)| stretch.end + at);
        let start = suspects.pop_if(|last| last.end > start).map_or(start, |last| last.start);
        let words = non_ascii_words(&line[start..end]);
        suspects.extend(words.map(|word| start + word.start..start + word.end));
    }
    suspects
}

/// The stretches that make `text` odd, in order. Each ends where its surprise is greatest.
fn odd_stretches(text: &str) -> Vec<Range<usize>> {
    // These count characters, and run from the first pair's first to the last pair's first.
    let mut stretches: Vec<Range<usize>> = Vec::new();
    fold_pairs(text, Pair::hash, (0, 0, 0), |(start, surprise, peak), second, hash| {
        let (start, peak) =
            if surprise == 0 { (second.saturating_sub(1), ODD - 1) } else { (start, peak) };
        let surprise = (surprise + i32::from(Pair::of(hash).surprise)).max(0);
        if surprise > peak {
            stretches.pop_if(|last| last.start == start);
            stretches.push(start..second.max(1));
        }
        Continue((start, surprise, peak.max(surprise)))
    });

    let (mut rest, mut passed) = (text.chars(), 0);
    let mut offset = |index: usize| {
        if index > passed {
            rest.nth(index - passed - 1);
            passed = index;
        }
        text.len() - rest.as_str().len()
    };
    stretches.into_iter().map(|stretch| offset(stretch.start)..offset(stretch.end)).collect()
}
