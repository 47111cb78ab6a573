//! The third stage: decodes block by block, reading each span of a mixed page in its own encoding.
//!
//! Blocks end where the content says, never where a chunk of a stream happens to. That is why a
//! stream and one call find the same spans.

use std::ops::Range;

use memchr::memmem;

use super::mixed::{self, Joins, Lines, Words, shift};
use super::{Note, Span, Verdict};
use crate::code_points::Inserts;
use crate::detect::Hints;
use crate::{Decoder, Encoding, Source};

/// The longest block. It fits in the processor's cache together with its text.
pub(super) const BLOCK: usize = 64 << 10;
/// How far from its greatest length a block may end.
const SLACK: usize = 4 << 10;

pub(super) struct Transcoder {
    verdict: Verdict,
    /// The decoder of the last span, which may have ended inside a character.
    decoder: Decoder,
    /// How many malformed sequences there were that it has not met.
    earlier_malformed: usize,
    /// The encoding of the last span that was found.
    last_encoding: Encoding,
    /// The offset in the input of the next block.
    offset: usize,
    /// The spans of the last block, with offsets from its start.
    spans: Vec<Span>,
    /// Only plain text is searched for joins, as they could change where markup is.
    joins: Option<Joins>,
    lines: Lines,
    words: Words,
    /// Whether a second legacy encoding is sought. In markup, garbled text is often quoted.
    seeks_lines: bool,
    /// Whether no word can be UTF-8 in legacy text.
    pub is_unmixed: bool,
    /// False if the whole input has been searched for joins already, and has none.
    pub may_have_joins: bool,
    /// The offset in the input at which the evidence for the verdict ended.
    pub evidence_end: usize,
}

impl Transcoder {
    pub fn new(verdict: Verdict, offset: usize, is_plain_text: bool) -> Self {
        let encoding = verdict.encoding;
        Self {
            decoder: encoding.decoder(),
            earlier_malformed: 0,
            last_encoding: encoding,
            offset,
            spans: Vec::new(),
            joins: is_plain_text.then(|| Joins::new(encoding)),
            lines: Lines::new(if encoding.is_utf16() { Encoding::UTF_8 } else { encoding }),
            words: Words::default(),
            seeks_lines: is_plain_text,
            is_unmixed: false,
            may_have_joins: true,
            evidence_end: usize::MAX,
            verdict,
        }
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// Decodes any bytes in the verdict's encoding alone.
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        self.push_or_keep(bytes, text, None);
    }

    /// Decodes in the last span's encoding, unless `inserts` will keep the bytes as they are.
    pub fn push_or_keep<'a>(
        &mut self,
        bytes: &'a [u8],
        text: &mut String,
        inserts: Option<&mut Inserts<'a>>,
    ) {
        if self.decoder.pending() == 0
            && let Some(inserts) = inserts
            && let Some(malformed) = inserts.keep(self.decoder.encoding(), bytes, text)
        {
            self.earlier_malformed += malformed;
        } else {
            self.decoder.push(bytes, text);
        }
        self.verdict.malformed = self.earlier_malformed + self.decoder.malformed();
    }

    /// How many bytes of an unfinished character the decoder holds.
    pub fn pending(&self) -> usize {
        self.decoder.pending()
    }

    fn is_in_utf16(&self) -> bool {
        self.joins.as_ref().is_some_and(|joins| joins.in_utf16)
    }

    /// The length of the block that `bytes` start with; all of them if they are shorter than any.
    pub fn block_length(&self, bytes: &[u8]) -> usize {
        let Some(end) = bytes.get(BLOCK - SLACK..BLOCK) else { return bytes.len() };
        let mut length = None;
        if self.joins.is_some() {
            length = memmem::find_iter(end, b"\n\0").last().map(|at| at + 2).or_else(|| {
                let line = memchr::memrchr(b'\n', &end[..SLACK - 1]).map(|at| at + 1);
                if self.is_in_utf16() { Some(line.unwrap_or(SLACK) & !1) } else { line }
            });
        }
        let before_lead = || (SLACK - 3..SLACK).rfind(|&at| end[at] >= 0xc0);
        let length = length
            .or_else(|| after_last(end, mixed::is_break))
            .or_else(|| after_last(end, mixed::is_delimiter))
            .or_else(before_lead);
        BLOCK - SLACK + length.unwrap_or(SLACK)
    }

    /// The length of the start of `bytes` that is whole words, for a caller that cannot wait.
    pub fn flush_length(&self, bytes: &[u8]) -> usize {
        if self.is_in_utf16() {
            return bytes.len() & !1;
        }
        let length = bytes.iter().rposition(|&byte| mixed::is_delimiter(byte));
        length.map_or(0, |at| at + 1)
    }

    /// Finds the next block's spans, and notes those in other encodings. They cover all of it but
    /// the byte order marks of joined files.
    pub fn inspect(&mut self, block: &[u8], hints: &Hints) -> &[Span] {
        self.spans.clear();
        let joins = self.joins.as_mut().filter(|_| self.may_have_joins);
        match joins.and_then(|joins| joins.parts(block)) {
            None => self.inspect_narrow(block, 0..block.len(), hints),
            Some(parts) => {
                let mut done = 0;
                for (range, is_utf16) in parts {
                    if done < range.start {
                        count_bom(&mut self.verdict.notes, self.offset + done);
                        self.words.has_utf8 |= !is_utf16;
                    }
                    done = range.end;
                    match is_utf16 {
                        true => self.add(Span { range, encoding: Encoding::UTF_16LE }),
                        false => self.inspect_narrow(block, range, hints),
                    }
                }
            }
        }
        self.offset += block.len();
        &self.spans
    }

    fn inspect_narrow(&mut self, block: &[u8], part: Range<usize>, hints: &Hints) {
        let (bytes, main) = (&block[part.clone()], self.lines.current());
        let is_late = self.offset + part.end > self.evidence_end;
        let is_guess = self.verdict.source == Source::Detected;
        let has_no_tags = || memchr::memchr(b'<', &bytes[..bytes.len().min(SLACK)]).is_none();
        let other_lines = match self.seeks_lines || is_late || is_guess && has_no_tags() {
            true => self.lines.find(bytes, is_late, hints),
            false => Vec::new(),
        };
        for Span { range, encoding } in cover(part, main, other_lines) {
            let other_words = match self.is_unmixed {
                true => Vec::new(),
                false => self.words.find(&block[range.clone()], encoding, hints),
            };
            cover(range, encoding, other_words).for_each(|span| self.add(span));
        }
    }

    fn add(&mut self, span: Span) {
        if span.range.is_empty() {
            return;
        }
        if span.encoding != self.last_encoding && span.encoding != self.verdict.encoding {
            count_span(&mut self.verdict.notes, span.encoding, self.offset + span.range.start);
        }
        self.last_encoding = span.encoding;
        append(&mut self.spans, span);
    }

    /// Decodes the block that was last inspected.
    pub fn mend(&mut self, block: &[u8], text: &mut String) {
        self.mend_or_keep(block, text, None);
    }

    /// As [`Self::mend`], but for the spans that `inserts` will keep as they are.
    pub fn mend_or_keep<'a>(
        &mut self,
        block: &'a [u8],
        text: &mut String,
        mut inserts: Option<&mut Inserts<'a>>,
    ) {
        for index in 0..self.spans.len() {
            let Span { range, encoding } = self.spans[index].clone();
            if encoding != self.decoder.encoding() {
                let last = std::mem::replace(&mut self.decoder, encoding.decoder());
                self.earlier_malformed += last.finish(text);
            }
            self.push_or_keep(&block[range], text, inserts.as_deref_mut());
        }
    }

    pub fn finish(mut self, text: &mut String) -> Verdict {
        self.verdict.malformed = self.earlier_malformed + self.decoder.finish(text);
        self.verdict
    }
}

/// The offset after the last `is_end` byte.
fn after_last(bytes: &[u8], is_end: impl Fn(u8) -> bool) -> Option<usize> {
    const STEP: usize = 64;
    // With no early exit, the compiler tests a whole step at once.
    let has_end = |step: &[u8; STEP]| step.iter().fold(false, |found, &byte| found | is_end(byte));
    let skipped = STEP * bytes.as_rchunks().1.iter().rev().position(has_end)?;
    Some(bytes[..bytes.len() - skipped].iter().rposition(|&byte| is_end(byte))? + 1)
}

/// All of `whole`: the `others`, whose offsets are from its start, and the rest in `encoding`.
fn cover(whole: Range<usize>, encoding: Encoding, others: Vec<Span>) -> impl Iterator<Item = Span> {
    let end = Span { range: whole.len()..whole.len(), encoding };
    let mut done = whole.start;
    others.into_iter().chain([end]).flat_map(move |other| {
        let range = shift(other.range, whole.start);
        let before = std::mem::replace(&mut done, range.end)..range.start;
        [Span { range: before, encoding }, Span { range, ..other }]
            .into_iter()
            .filter(|span| !span.range.is_empty())
    })
}

/// Appends `span`, or lengthens the last one if that runs on into it.
pub(super) fn append(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if last.encoding == span.encoding && last.range.end == span.range.start => {
            last.range.end = span.range.end;
        }
        _ => spans.push(span),
    }
}

/// Keeps one note for each encoding, so that notes take bounded memory.
fn count_span(notes: &mut Vec<Note>, of: Encoding, offset: usize) {
    let known = notes.iter_mut().find_map(|note| match note {
        Note::Mixed { encoding, count, .. } if *encoding == of => Some(count),
        _ => None,
    });
    match known {
        Some(count) => *count += 1,
        None => notes.push(Note::Mixed { encoding: of, offset, count: 1 }),
    }
}

fn count_bom(notes: &mut Vec<Note>, offset: usize) {
    match notes.iter_mut().find(|note| matches!(note, Note::InnerBom { .. })) {
        Some(Note::InnerBom { count, .. }) => *count += 1,
        _ => notes.push(Note::InnerBom { offset, count: 1 }),
    }
}
