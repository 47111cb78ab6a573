//! Finds the lines of a legacy document that are in another legacy encoding.
//!
//! Pricing every line is slow, so it waits until a probe finds a line that reads badly, and the
//! detector names an encoding in which it reads well.

use std::ops::Range;

use super::costs::costs;
use super::path::{self, Step};
use super::{is_break, is_delimiter, non_ascii_lines, non_ascii_words, widen};
use crate::detect::{self, Hints};
use crate::{Encoding, Span, model, simd};

/// The most encodings that are weighed at once.
const STATES: usize = 4;
/// The first block has a probe for each passage of this many bytes, up to the most. Later blocks
/// have one, at their end.
const PASSAGE: usize = 128;
const MOST_PROBES: usize = 4;
/// A probe reads this many bytes. They read badly if each costs more than this.
const PROBE: usize = 24;
const FLUENT_BITS: f32 = 7.5;
/// The confidence that a run of lines needs in another encoding.
const SURE: f32 = 0.9;
/// How many words of a line are priced.
const WORDS_PRICED: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Lines {
    /// The encodings that are known to occur, with that of the last line first.
    encodings: Vec<Encoding>,
    is_first_block: bool,
    /// How many blocks with non-ASCII bytes have come after the evidence for the verdict.
    late_blocks: u32,
}

impl Lines {
    pub fn new(encoding: Encoding) -> Self {
        Self { encodings: vec![encoding], is_first_block: true, late_blocks: 0 }
    }

    /// The encoding of the last line.
    pub fn current(&self) -> Encoding {
        self.encodings[0]
    }

    /// The spans of `bytes` that are not in the current encoding. `is_late` if the verdict was
    /// reached without them.
    pub fn find(&mut self, bytes: &[u8], is_late: bool, hints: &Hints) -> Vec<Span> {
        let current = self.current();
        // The verdict has already weighed a document of one line.
        let has_lines = || {
            let rest = &bytes[simd::ascii_prefix(bytes)..];
            let next_line = memchr::memchr2(b'\n', b'\r', rest).map_or(&[][..], |at| &rest[at..]);
            !(if self.is_first_block && !is_late { next_line } else { rest }).is_ascii()
        };
        if current == Encoding::UTF_8 || !has_lines() {
            return Vec::new();
        }
        let rival =
            |range: Range<usize>| Some(detect::challenge(&bytes[range], current, hints)?.encoding);
        let mut rivals = Vec::new();
        self.late_blocks += u32::from(is_late);
        if is_late && self.late_blocks.is_power_of_two() {
            rivals.extend(rival(0..bytes.len()));
        }
        let is_thorough = std::mem::take(&mut self.is_first_block) || self.encodings.len() > 1;
        let count = if is_thorough { bytes.len().div_ceil(PASSAGE).min(MOST_PROBES) } else { 0 };
        for at in probes(bytes, count).filter(|&at| reads_badly(&bytes[at..], current)) {
            let start = widen(bytes, at.saturating_sub(PASSAGE), is_break).start;
            let end = widen(bytes, bytes.len().min(at + PASSAGE), is_break).end;
            rivals.extend(rival(widen(bytes, at, is_break)).or_else(|| rival(start..end)));
        }
        if rivals.is_empty() {
            return Vec::new();
        }
        // A guess from two encodings at once can be a third, which suits neither.
        let first = non_ascii_lines(bytes).next().unwrap_or_default();
        rivals.push(detect::guess(&bytes[first], hints).encoding);
        for rival in rivals {
            if !self.encodings.contains(&rival) {
                self.encodings.truncate(STATES - 1);
                self.encodings.push(rival);
            }
        }
        self.segment(bytes, hints)
    }

    fn segment(&mut self, bytes: &[u8], hints: &Hints) -> Vec<Span> {
        let is_legacy = |line: &Range<usize>| str::from_utf8(&bytes[line.clone()]).is_err();
        let lines: Vec<_> = non_ascii_lines(bytes).filter(is_legacy).collect();
        let step = |line: &Range<usize>| {
            let line = &bytes[line.clone()];
            let words: Vec<_> =
                non_ascii_words(line).take(WORDS_PRICED).map(|word| &line[word]).collect();
            let sample = words.join(&b' ');
            let cost = |encoding: &Encoding| model::cost(&encoding.decode(&sample));
            let in_each =
                std::array::from_fn(|state| self.encodings.get(state).map_or(f32::INFINITY, cost));
            Step::<STATES> { switch: costs().switch_legacy, costs: in_each }
        };
        let (_, path) = path::cheapest(&lines.iter().map(step).collect::<Vec<_>>());
        let (mut spans, mut done, mut last_state) = (Vec::new(), 0, 0);
        for run in path.chunk_by(|left, right| left == right) {
            let range = lines[done].start..lines[done + run.len() - 1].end;
            done += run.len();
            // The detector must confirm the run, because it counts a repeated word only once.
            let better = || detect::challenge(&bytes[range.clone()], self.current(), hints);
            let is_refuted = run[0] != 0 && better().is_some_and(|better| better.confidence > SURE);
            last_state = if is_refuted { run[0] } else { 0 };
            if is_refuted {
                spans.push(Span { range, encoding: self.encodings[run[0]] });
            }
        }
        self.encodings.swap(0, last_state);
        spans
    }
}

/// The starts of `count` non-ASCII words at even steps through `bytes`, and of the last one.
fn probes(bytes: &[u8], count: usize) -> impl Iterator<Item = usize> {
    let ascii_end: usize =
        bytes.rchunks(PROBE).take_while(|chunk| chunk.is_ascii()).map(<[u8]>::len).sum();
    let end = bytes[..bytes.len() - ascii_end].iter().rposition(|byte| !byte.is_ascii());
    let last = end.unwrap_or(0).saturating_sub(PROBE);
    (0..=count).map(move |index| {
        let from = if index == count { last } else { last / count * index };
        let at = from + simd::ascii_prefix(&bytes[from..]);
        bytes[..at].iter().rposition(|&byte| is_delimiter(byte)).map_or(0, |end| end + 1)
    })
}

fn reads_badly(rest: &[u8], encoding: Encoding) -> bool {
    let sample = &rest[..rest.len().min(PROBE)];
    // Among ASCII, a few letters are too little to go on.
    let is_sparse = 2 * sample.iter().filter(|byte| !byte.is_ascii()).count() < PROBE;
    if is_sparse || detect::has_usual_pairs(sample, encoding) {
        return false;
    }
    let mut text = String::with_capacity(4 * PROBE);
    encoding.decoder().push(sample, &mut text);
    model::cost(&text) > FLUENT_BITS * sample.len() as f32
}
