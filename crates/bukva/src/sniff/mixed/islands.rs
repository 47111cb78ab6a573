//! Finds the real runs of UTF-8 in a block of a legacy page.

use std::ops::Range;

use super::{count_high, is_break, is_delimiter, utf8_advantage, widen};
use crate::{Encoding, Span, simd};

/// How much more plausible as UTF-8 a run must be, in bits: on its own line, or among legacy words.
const MARGIN_ALONE: f32 = 6.0;
const MARGIN_AMONG_LEGACY: f32 = 14.0;

/// One Chinese character often has the shape of UTF-8, and among others two or three sometimes do.
const SHORTEST_ALONE: usize = 3;
const SHORTEST_AMONG_LEGACY: usize = 8;

/// Elements whose content is an example, so that garbled text in them is meant.
const EXAMPLE_TAGS: [&[u8]; 4] = [b"<code>", b"<samp>", b"<kbd>", b"<tt>"];

/// Appends the spans of `block` that are UTF-8 and not `legacy`, in order. Its first `unmixed` bytes
/// are known to have no run with the shape of UTF-8.
pub(crate) fn utf8_islands(block: &[u8], unmixed: usize, legacy: Encoding, spans: &mut Vec<Span>) {
    if !simd::has_utf8_sequence(&block[unmixed..]) {
        return;
    }
    let mut done = 0;
    simd::utf8_shape(&block[unmixed..], |run| {
        let end = unmixed + run.end;
        if end <= done {
            return;
        }
        let word = widen(block, end..end, is_delimiter);
        done = word.end;
        if str::from_utf8(&block[word.clone()]).is_ok() {
            let range = word.start..word.end + valid_words(&block[word.end..]);
            done = range.end;
            if is_real(block, range.clone(), legacy) {
                spans.push(Span { range, encoding: Encoding::UTF_8 });
            }
        }
    });
}

/// The length of the line's start, up to the last non-ASCII word before any malformed one.
fn valid_words(rest: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let ascii =
            rest[length..].iter().take_while(|&&byte| byte.is_ascii() && !is_break(byte)).count();
        let at = length + ascii;
        if rest.get(at).is_none_or(u8::is_ascii) {
            return length;
        }
        let end = widen(&rest[at..], 0..0, is_delimiter).end + at;
        if str::from_utf8(&rest[at..end]).is_err() {
            return length;
        }
        length = end;
    }
}

fn is_real(block: &[u8], run: Range<usize>, legacy: Encoding) -> bool {
    let around = widen(block, run.clone(), |byte| is_break(byte) || !byte.is_ascii());
    let edges = [block[..around.start].last(), block.get(around.end)];
    let is_alone = edges.into_iter().flatten().all(u8::is_ascii);
    let (shortest, margin) = match is_alone {
        true => (SHORTEST_ALONE, MARGIN_ALONE),
        false => (SHORTEST_AMONG_LEGACY, MARGIN_AMONG_LEGACY),
    };
    let sample = start_of(&block[run.clone()]);
    // One pair that gives no Latin letter or symbol is more likely two letters of the page's own.
    let is_latin = sample.iter().any(|byte| (0xc2..=0xc8).contains(byte));
    let shortest = match legacy.is_single_byte() {
        true if is_latin => 0,
        true => SHORTEST_ALONE,
        false => shortest,
    };
    count_high(sample) >= shortest
        && utf8_advantage(sample, legacy) > margin
        && !is_example(block, run, is_alone, legacy)
}

/// Enough of a run to judge it by.
fn start_of(run: &[u8]) -> &[u8] {
    const ENOUGH: usize = 96;
    let end = run.iter().skip(ENOUGH).position(|&byte| byte.is_ascii() || byte >= 0xc0);
    &run[..end.map_or(run.len(), |at| ENOUGH + at)]
}

/// Whether the author wrote this garbled text on purpose: as code, in quotes, or beside its cure.
fn is_example(block: &[u8], run: Range<usize>, is_alone: bool, legacy: Encoding) -> bool {
    const LONGEST: usize = 64;
    const NEARBY: usize = 120;
    if run.len() > LONGEST {
        return false;
    }
    let before = &block[run.start.saturating_sub(NEARBY)..run.start];
    let after = &block[run.end..block.len().min(run.end + NEARBY)];
    let follows = |tag: &[u8]| {
        before.rchunks(tag.len()).next().is_some_and(|it| it.eq_ignore_ascii_case(tag))
    };
    let is_quoted = || matches!((before, after), ([.., b' ', open @ (b'"' | b'\'')], [close, ..]) if open == close);
    let has_cure = || {
        let text = String::from_utf8_lossy(&block[run.clone()]);
        let cure = text
            .split(|it: char| it.is_ascii() && is_delimiter(it as u8))
            .next()
            .unwrap_or_default();
        [before, after].iter().any(|side| legacy.decode(side).contains(cure))
    };
    EXAMPLE_TAGS.into_iter().any(follows) || !is_alone && (is_quoted() || has_cure())
}
