//! A line's words, and how odd each is.

use std::ops::Range;

use super::cost::{Cost, usual_cost};
use crate::simd::ascii_prefix;

/// This many bytes of ASCII say enough about a line's language.
const CONTEXT: usize = 150;

/// A word that is not all ASCII.
pub(super) struct Word {
    pub span: Range<usize>,
    pub cost: Cost,
    /// How much more it costs than such a word should, in the line's language.
    pub excess: i32,
}

/// A line as it stands.
#[derive(Default)]
pub(super) struct Words {
    pub words: Vec<Word>,
    pub total: Cost,
}

impl Words {
    /// Prices some words that are not all ASCII, and returns how odd they are in all.
    pub(super) fn read(&mut self, line: &str, spans: impl Iterator<Item = Range<usize>>) -> i32 {
        self.words.clear();
        self.total = Cost::default();
        for span in spans {
            let cost = Cost::in_place(line, &span, &line[span.clone()]);
            self.total = self.total + &cost;
            self.words.push(Word { span, cost, excess: 0 });
        }
        self.rate(line)
    }

    /// Adds some of the other words. They never change, but they tell which language the line is in.
    pub(super) fn read_context(&mut self, line: &str) -> i32 {
        let starts = [0].into_iter().chain(self.words.iter().map(|word| word.span.end));
        let ends = self.words.iter().map(|word| word.span.start).chain([line.len()]);
        let gaps = starts.zip(ends).flat_map(|(start, end)| line[start..end].split(|it| it < ' '));
        let mut room = CONTEXT;
        for gap in gaps.filter(|gap| gap.len() > 2) {
            let is_last = gap.len() >= room;
            let text = if is_last { &gap[..gap[..room].rfind(' ').unwrap_or(0)] } else { gap };
            self.total = self.total + &Cost::alone(text);
            if is_last {
                break;
            }
            room -= text.len();
        }
        self.rate(line)
    }

    fn rate(&mut self, line: &str) -> i32 {
        let (language, _) = self.total.best();
        for word in &mut self.words {
            let cost = word.cost.of(language);
            let as_foreign = cost - word.cost.least();
            word.excess = (cost - usual_cost(&line[word.span.clone()])).max(as_foreign);
        }
        self.excess()
    }

    pub(super) fn excess(&self) -> i32 {
        self.words.iter().map(|word| word.excess.max(0)).sum()
    }
}

/// Whether `byte` ends a word. No supported encoding uses one of these inside a character.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    // With no branch, so that a search tests many bytes at once.
    let within = |low: u8, high: u8| byte.wrapping_sub(low) <= high - low;
    within(0, b' ')
        | within(b'(', b')')
        | within(b':', b'>')
        | (byte == b'"')
        | (byte == b',')
        | (byte == b'/')
}

/// `span`, widened to the separators on either side of it.
pub(super) fn whole_words(line: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = (&line.as_bytes()[..span.start], &line.as_bytes()[span.end..]);
    let in_word = |byte: &&u8| !is_separator(**byte);
    span.start - before.iter().rev().take_while(in_word).count()
        ..span.end + after.iter().take_while(in_word).count()
}

/// The words of `line` that are not all ASCII.
pub(super) fn non_ascii_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let inside = end + first_non_ascii(&line[end..])?;
        let word = whole_words(line, inside..inside);
        end = word.end;
        Some(word)
    })
}

/// The same words, with those that no control character parts joined into one span.
pub(super) fn non_ascii_runs(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first = end + first_non_ascii(&line[end..])?;
        let run = &line.as_bytes()[first..];
        let run = &run[..find_byte(run, |byte| byte < b' ').unwrap_or(run.len())];
        let ascii_end =
            16 * run.as_rchunks::<16>().1.iter().rev().take_while(|it| it.is_ascii()).count();
        let last =
            first + run[..run.len() - ascii_end].iter().rposition(|byte| !byte.is_ascii())?;
        let run = whole_words(line, first..last + 1);
        end = run.end;
        Some(run)
    })
}

pub(super) fn first_non_ascii(text: &str) -> Option<usize> {
    Some(ascii_prefix(text.as_bytes())).filter(|&at| at < text.len())
}

/// The offset of the first byte that passes `test`.
#[inline(always)]
pub(super) fn find_byte(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    // Without an early exit inside a block, compilers test all of it at once.
    let is_clear =
        |block: &&[u8; 16]| block.iter().fold(0, |any, &it| any | u8::from(test(it))) == 0;
    let clear = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(clear + bytes[clear..].iter().position(|&byte| test(byte))?)
}
