//! Tells UTF-8 from legacy bytes, word by word. Only the words that are in doubt are priced.

use std::collections::HashMap;
use std::ops::Range;

use super::costs::costs;
use super::path::{self, Step};
use super::stray_encoding::StrayEncoding;
use super::word::{self, LONG_RUN, Word};
use super::{is_break, is_delimiter, non_ascii_words, shift, widen};
use crate::detect::Hints;
use crate::{Encoding, Span, simd};

/// How many bytes around a word bear on it.
const NEAR: usize = 128;

/// What earlier blocks have shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    stray_encoding: StrayEncoding,
    /// Whether legacy text is known to have UTF-8 in it. Further spans then need less evidence.
    pub has_utf8: bool,
}

impl Words {
    /// The spans of `bytes` that are not in `main`, in order.
    pub fn find(&mut self, bytes: &[u8], main: Encoding, hints: &Hints) -> Vec<Span> {
        if main != Encoding::UTF_8 {
            let runs = self.utf8_in_legacy(bytes, main).into_iter();
            return runs.map(|range| Span { range, encoding: Encoding::UTF_8 }).collect();
        }
        let damaged = damaged_words(bytes);
        let legacy = self.stray_encoding.choose(bytes, &damaged, hints);
        // Signs that stand alone have only one reading, and a page may have one on each line.
        let is_alone = |word: &Range<usize>| matches!(bytes[word.clone()], [0x80..0xc2]);
        if legacy.is_single_byte() && damaged.iter().all(is_alone) {
            return damaged.into_iter().map(|range| Span { range, encoding: legacy }).collect();
        }
        let words = price(bytes, with_neighbours(bytes, &damaged), legacy);
        let (_, is_legacy) = segment(bytes, &words, 0.0, |word| word.gain);
        let mut spans = Vec::with_capacity(words.len());
        for (word, is_legacy) in words.into_iter().zip(is_legacy) {
            let text = &bytes[word.range.clone()];
            if is_legacy {
                spans.push(Span { range: word.range, encoding: legacy });
                continue;
            }
            for fault in word::faults(text) {
                let encoding = word::encoding_of_fault(&text[fault.clone()], legacy);
                if !word.is_cut || encoding == Encoding::CESU_8 {
                    spans.push(Span { range: shift(fault, word.range.start), encoding });
                }
            }
        }
        spans
    }

    pub(super) fn utf8_in_legacy(&mut self, bytes: &[u8], legacy: Encoding) -> Vec<Range<usize>> {
        let valid = valid_words(bytes);
        if valid.is_empty() {
            return valid;
        }
        if !self.has_utf8 {
            // One run has to prove it alone. One or two Chinese characters are often valid UTF-8.
            let can_prove = |word: &&Range<usize>| {
                // After a reference it is the end of a word that a legacy encoding could not hold.
                if ends_with_reference(&bytes[..word.start]) {
                    return false;
                }
                let word = &bytes[word.start..word.end];
                let high = word.iter().filter(|byte| !byte.is_ascii());
                !word::is_lone_pair(word)
                    && (legacy.is_single_byte() || !matches!(high.count(), 2 | 4))
            };
            let words = price(bytes, valid.iter().filter(can_prove).cloned(), legacy);
            let cost = |word: &Word| if word.is_repeat { 0.0 } else { -word.gain };
            let (_, is_utf8) = segment(bytes, &words, costs().any_utf8, cost);
            self.has_utf8 = !utf8_runs(bytes, &words, is_utf8, legacy).is_empty();
        }
        let words = if self.has_utf8 { price(bytes, valid, legacy) } else { Vec::new() };
        let (_, is_utf8) = segment(bytes, &words, 0.0, |word| -word.gain);
        utf8_runs(bytes, &words, is_utf8, legacy)
    }
}

pub(super) fn price(
    bytes: &[u8],
    ranges: impl IntoIterator<Item = Range<usize>>,
    legacy: Encoding,
) -> Vec<Word> {
    let mut known = HashMap::<&[u8], Word>::new();
    let price = |range: Range<usize>| {
        let entry = known.entry(&bytes[range.clone()]).and_modify(|word| word.is_repeat = true);
        Word { range: range.clone(), ..*entry.or_insert_with(|| Word::price(bytes, range, legacy)) }
    };
    ranges.into_iter().map(price).collect()
}

/// Which of `words` are in the other encoding than the main one, and what that choice costs.
///
/// `cost` is how much more a word costs in the other encoding, and each run of them costs `per_run`
/// more. Any non-ASCII text between the words is in the main encoding.
pub(super) fn segment(
    bytes: &[u8],
    words: &[Word],
    per_run: f32,
    cost: impl Fn(&Word) -> f32,
) -> (f32, Vec<bool>) {
    let costs = costs();
    let switch = |gap: &mut dyn Iterator<Item = &u8>| {
        let stop = gap.take(NEAR).find(|byte| is_break(**byte) || !byte.is_ascii());
        let is_break = stop.is_none_or(u8::is_ascii);
        per_run / 2.0 + if is_break { costs.switch_at_break } else { costs.switch_in_line }
    };
    let (mut steps, mut step_of_word) = (Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        let (before, after) = (&bytes[..word.range.start], &bytes[word.range.end..]);
        step_of_word.push(steps.len());
        steps.push(Step { switch: switch(&mut before.iter().rev()), costs: [0.0, cost(word)] });
        let gap = words.get(index + 1).map(|next| &bytes[word.range.end..next.range.start]);
        if gap.is_none_or(|gap| simd::ascii_prefix(gap) < gap.len()) {
            steps.push(Step { switch: switch(&mut after.iter()), costs: [0.0, f32::INFINITY] });
        }
    }
    let (total, path) = path::cheapest(&steps);
    (total, step_of_word.into_iter().map(|step| path[step] == 1).collect())
}

/// The words that are not valid UTF-8, less any long run of it at either end of their faults.
fn damaged_words(bytes: &[u8]) -> Vec<Range<usize>> {
    let starts_long_run = |at: usize| {
        matches!(bytes[at..], [0xc2..=0xf4, 0x80..0xc0, ..])
            && word::has_long_run(word::context(bytes, at..at, LONG_RUN + 3).1.as_bytes())
    };
    let (mut words, mut end) = (Vec::new(), 0);
    loop {
        let valid = simd::valid_utf8_prefix(&bytes[end..]).as_bytes();
        let fault = end + valid.len();
        if fault == bytes.len() {
            return words;
        }
        let ends_long_run = word::has_long_run(&valid[valid.len().saturating_sub(LONG_RUN)..]);
        let lead_in = if ends_long_run { 0 } else { widen(valid, valid.len(), is_delimiter).len() };
        let stop =
            (fault + 1..bytes.len()).find(|&at| is_delimiter(bytes[at]) || starts_long_run(at));
        end = stop.unwrap_or(bytes.len());
        words.push(fault - lead_in..end);
    }
}

/// Adds the valid words that are near legacy text, as they may be more of it. One stray is no text.
fn with_neighbours(bytes: &[u8], damaged: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_text = |word: &Range<usize>| word::faults(&bytes[word.clone()]).nth(1).is_some();
    let (mut words, mut done, mut follows_text) = (Vec::new(), 0, false);
    for next in damaged.iter().map(Some).chain([None]) {
        let gap = &bytes[done..next.map_or(bytes.len(), |word| word.start)];
        let precedes_text = next.is_some_and(is_text);
        let word_at = |at| widen(gap, at, is_delimiter);
        let head = if follows_text { word_at(NEAR.min(gap.len())).end } else { 0 };
        let tail =
            if precedes_text { word_at(gap.len().saturating_sub(NEAR)).start } else { gap.len() };
        for part in [0..head, tail.max(head)..gap.len()] {
            let start = done + part.start;
            words.extend(non_ascii_words(&gap[part]).map(|word| shift(word, start)));
        }
        words.extend(next.cloned());
        (done, follows_text) = (next.map_or(0, |word| word.end), precedes_text);
    }
    words
}

/// Whether `bytes` end with a numeric character reference.
fn ends_with_reference(bytes: &[u8]) -> bool {
    let Some(rest) = bytes.strip_suffix(b";") else { return false };
    let digits = rest.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    rest[..rest.len() - digits].ends_with(b"&#")
}

/// The words that are valid UTF-8 and not ASCII.
fn valid_words(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut words, mut done) = (Vec::new(), 0);
    while let Some(start) = simd::find_utf8_run(bytes, done) {
        let word = widen(bytes, start, is_delimiter);
        done = word.end;
        if str::from_utf8(&bytes[word.clone()]).is_ok() {
            words.push(word);
        }
    }
    words
}

/// Joins the UTF-8 words of each line, with a last word that was cut short. Examples are left out.
fn utf8_runs(
    bytes: &[u8],
    words: &[Word],
    is_utf8: Vec<bool>,
    legacy: Encoding,
) -> Vec<Range<usize>> {
    let rest_of_line = |at: usize| {
        at + bytes[at..].iter().take_while(|&&byte| byte.is_ascii() && !is_break(byte)).count()
    };
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (word, _) in words.iter().zip(is_utf8).filter(|&(_, is_utf8)| is_utf8) {
        match runs.last_mut() {
            Some(run) if rest_of_line(run.end) >= word.range.start => run.end = word.range.end,
            _ => runs.push(word.range.clone()),
        }
    }
    runs.retain(|run| !is_example(bytes, run.clone(), legacy));
    for run in &mut runs {
        let next = rest_of_line(run.end);
        if bytes.get(next).is_some_and(|byte| !byte.is_ascii()) {
            let word = Word::price(bytes, widen(bytes, next, is_delimiter), legacy);
            run.end = if word.is_cut && word.gain > 0.0 { word.range.end } else { run.end };
        }
    }
    runs
}

/// Whether the author wrote this garbled text on purpose: as code, in quotes, or beside its cure.
fn is_example(bytes: &[u8], run: Range<usize>, legacy: Encoding) -> bool {
    const TAGS: [&[u8]; 4] = [b"<code>", b"<samp>", b"<kbd>", b"<tt>"];
    let before = &bytes[run.start.saturating_sub(NEAR)..run.start];
    let after = &bytes[run.end..bytes.len().min(run.end + NEAR)];
    let follows =
        |tag: &[u8]| before.rchunks(tag.len()).take(1).any(|end| end.eq_ignore_ascii_case(tag));
    let is_among_legacy = || {
        let line =
            [&before[widen(before, before.len(), is_break)], &after[widen(after, 0, is_break)]];
        line.iter().any(|side| !side.is_ascii())
    };
    let is_quoted = matches!((before, after), ([.., b' ', open @ (b'"' | b'\'')], [close, ..]) if open == close);
    let has_cure = || {
        let cure = Encoding::UTF_8.decode(&bytes[widen(bytes, run.start, is_delimiter)]);
        [before, after].iter().any(|side| legacy.decode(side).contains(&*cure))
    };
    run.len() <= NEAR / 2
        && (TAGS.into_iter().any(follows) || is_among_legacy() && (is_quoted || has_cure()))
}
