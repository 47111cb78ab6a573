//! Prices one word as UTF-8, damaged or not, against the same bytes in a legacy encoding.

use std::ops::Range;

use super::costs::costs;
use crate::{Encoding, model, simd};

/// Legacy text has no run of valid UTF-8 that is this many bytes long.
pub(super) const LONG_RUN: usize = 16;
/// A word with this many malformed bytes, and fewer valid ones, is not UTF-8.
const MANY_STRAYS: usize = 4;
/// How far away a character may be, to vouch for a cut one with the same first byte.
const NEIGHBOURHOOD: usize = 512;
/// More than any change of encoding costs.
const CERTAIN: f32 = 1000.0;

#[derive(Clone, Default)]
pub(super) struct Word {
    pub range: Range<usize>,
    /// By how many bits the word is more plausible as UTF-8.
    pub gain: f32,
    /// How many of its non-ASCII bytes are valid UTF-8, or a surrogate pair.
    pub valid: usize,
    /// How many are legacy bytes, if the word is read as UTF-8.
    pub strays: usize,
    /// Whether, read so, its one fault is a character that lost its end.
    pub is_cut: bool,
    /// Whether the same word came before.
    pub is_repeat: bool,
}

impl Word {
    pub fn price(bytes: &[u8], range: Range<usize>, legacy: Encoding) -> Self {
        let (word, costs) = (&bytes[range.clone()], costs());
        let malformed = || faults(word).filter(|fault| !is_surrogate_pair(&word[fault.clone()]));
        let strays = malformed().map(|fault| fault.len()).sum();
        let valid = word.iter().filter(|byte| !byte.is_ascii()).count() - strays;
        let stub = malformed()
            .next()
            .filter(|fault| fault.len() == strays && matches!(word[fault.start], 0xc2..=0xf4));
        let mut priced = Self { range: range.clone(), valid, strays, ..Self::default() };
        let penalty = costs.stray * strays as f32;
        let reads_alike = valid == 0 && stub.is_none() && legacy.is_single_byte();
        if reads_alike || strays >= MANY_STRAYS.max(valid) {
            return Self { gain: -penalty, ..priced };
        } else if strays == 0 && (has_long_run(word) || faults(word).next().is_some()) {
            return Self { gain: CERTAIN, ..priced };
        }

        let (before, after) = context(bytes, range.clone(), 3);
        let cost = |text: &str| model::cost(&[before, text, after].concat());
        let mut as_utf8 = cost(&with_strays(word, legacy)) + penalty;
        if let Some(stub) = stub {
            let rest = [&word[..stub.start], &word[stub.end..]].concat();
            let extra = |bits: f32, applies: bool| if applies { bits } else { 0.0 };
            let as_cut = cost(&Encoding::CESU_8.decode(&rest))
                + costs.cut
                + extra(costs.cut_to_one_byte, stub.len() == 1)
                + extra(
                    costs.cut_starts_word,
                    stub.start == 0 && stub.len() == 1 && before.is_ascii(),
                )
                + extra(costs.cut_inside_word, stub.end < word.len())
                + extra(costs.cut_unlike_neighbours, !has_like(bytes, range.start + stub.start));
            if as_cut < as_utf8 {
                (as_utf8, priced.strays, priced.is_cut) = (as_cut, 0, true);
            }
        }
        Self { gain: cost(&legacy.decode(word)) - as_utf8, ..priced }
    }
}

/// What is not valid UTF-8 in `word`. A surrogate pair is one fault, and so is half of one.
pub(super) fn faults(word: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let chunk = word[end..].utf8_chunks().next().filter(|chunk| !chunk.invalid().is_empty())?;
        let start = end + chunk.valid().len();
        end = match word[start..] {
            _ if is_surrogate_pair(&word[start..]) => start + 6,
            [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] if start + 3 == word.len() => start + 3,
            _ => start + chunk.invalid().len(),
        };
        Some(start..end)
    })
}

fn is_surrogate_pair(bytes: &[u8]) -> bool {
    matches!(bytes, [0xed, 0xa0..=0xaf, 0x80..=0xbf, 0xed, 0xb0..=0xbf, 0x80..=0xbf, ..])
}

/// The encoding to read a fault in, in a word that is otherwise UTF-8.
pub(super) fn encoding_of_fault(fault: &[u8], legacy: Encoding) -> Encoding {
    match fault {
        _ if is_surrogate_pair(fault) => Encoding::CESU_8,
        _ if legacy.is_single_byte() => legacy,
        _ => Encoding::WINDOWS_1252,
    }
}

/// The word as UTF-8, with only its faults in `legacy`.
pub(super) fn with_strays(word: &[u8], legacy: Encoding) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for fault in faults(word) {
        text.push_str(&Encoding::UTF_8.decode(&word[done..fault.start]));
        done = fault.end;
        text.push_str(&encoding_of_fault(&word[fault.clone()], legacy).decode(&word[fault]));
    }
    text + &Encoding::UTF_8.decode(&word[done..])
}

/// Whether `word` is only two bytes that give no Latin character. Such a word never overrules a
/// declaration, as the model prices signs like `Ø½` too high.
pub(super) fn is_lone_pair(word: &[u8]) -> bool {
    matches!(word, [0xc9..=0xdf, _])
}

pub(super) fn has_long_run(valid: &[u8]) -> bool {
    valid.split(u8::is_ascii).any(|run| run.len() >= LONG_RUN)
}

/// The valid UTF-8 on each side of `range`, up to `reach` bytes of it.
pub(super) fn context(bytes: &[u8], range: Range<usize>, reach: usize) -> (&str, &str) {
    let before = bytes[range.start.saturating_sub(reach)..range.start].utf8_chunks().last();
    let before = before.filter(|chunk| chunk.invalid().is_empty()).map(|chunk| chunk.valid());
    let after = &bytes[range.end..bytes.len().min(range.end + reach)];
    (before.unwrap_or_default(), simd::valid_utf8_prefix(after))
}

/// Whether a whole character near `at` starts with the same byte.
fn has_like(bytes: &[u8], at: usize) -> bool {
    let near = &bytes[at.saturating_sub(NEIGHBOURHOOD)..bytes.len().min(at + NEIGHBOURHOOD)];
    memchr::memchr_iter(bytes[at], near).any(|start| !context(near, start..start, 4).1.is_empty())
}
