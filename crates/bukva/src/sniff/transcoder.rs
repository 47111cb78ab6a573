//! The third stage: decodes block by block, reading each span of a mixed page in its own encoding.
//!
//! Blocks end where the content says, never where a chunk of a stream happens to. That is why a
//! stream and one call find the same spans.

use super::mixed::{self, StrayEncoding};
use super::{Note, Span, Verdict};
use crate::detect::Hints;
use crate::{Decoder, Encoding, simd};

/// The longest block. It fits in the processor's cache together with its text.
pub(super) const BLOCK: usize = 64 << 10;

/// The length of the block that `bytes` start with; all of them if they are shorter than any.
pub(super) fn block_length(bytes: &[u8]) -> usize {
    let Some(longest) = bytes.get(..BLOCK) else { return bytes.len() };
    let before_lead = || (BLOCK - 3..BLOCK).rfind(|&at| longest[at] >= 0xc0);
    after_last(longest, mixed::is_break)
        .or_else(|| after_last(longest, mixed::is_delimiter))
        .or_else(before_lead)
        .unwrap_or(BLOCK)
}

/// The offset after the last `is_end` byte, if there is one near the end of `block`.
fn after_last(block: &[u8], is_end: impl Fn(u8) -> bool) -> Option<usize> {
    const STEP: usize = 64;
    // With no early exit, the compiler tests a whole step at once.
    let has_end = |step: &[u8; STEP]| step.iter().fold(false, |found, &byte| found | is_end(byte));
    let skipped = STEP * block.as_rchunks().1.iter().rev().take(STEP).position(has_end)?;
    Some(block[..block.len() - skipped].iter().rposition(|&byte| is_end(byte))? + 1)
}

pub(super) struct Transcoder {
    verdict: Verdict,
    decoder: Decoder,
    /// The offset in the input of the next block.
    offset: usize,
    foreign: Vec<Span>,
    stray_encoding: StrayEncoding,
}

impl Transcoder {
    pub fn new(verdict: Verdict, offset: usize) -> Self {
        Self {
            decoder: verdict.encoding.decoder(),
            verdict,
            offset,
            foreign: Vec::new(),
            stray_encoding: StrayEncoding::default(),
        }
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// Decodes any bytes in the verdict's encoding alone.
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        self.decoder.push(bytes, text);
    }

    /// Finds the next block's spans in other encodings, and notes them. Its first `unmixed` bytes
    /// are known to have none.
    pub fn inspect(&mut self, block: &[u8], unmixed: usize, hints: &Hints) {
        self.foreign.clear();
        match self.verdict.encoding {
            _ if unmixed >= block.len() => {}
            Encoding::UTF_8 => {
                mixed::legacy_strays(block, &mut self.stray_encoding, hints, &mut self.foreign)
            }
            legacy => mixed::utf8_islands(block, unmixed, legacy, &mut self.foreign),
        }
        for span in &self.foreign {
            count_span(&mut self.verdict.notes, span.encoding, self.offset + span.range.start);
        }
        self.offset += block.len();
    }

    /// The last block's spans in other encodings, with offsets from its start.
    pub fn foreign(&self) -> &[Span] {
        &self.foreign
    }

    /// Decodes the block that was last inspected.
    pub fn mend(&mut self, block: &[u8], text: &mut String) {
        let base = self.verdict.encoding;
        let mut done = 0;
        for Span { range, encoding } in &self.foreign {
            let before = &block[done..range.start];
            if done == 0 {
                // The last block may have ended inside a character.
                self.decoder.push(before, text);
                self.verdict.malformed +=
                    std::mem::replace(&mut self.decoder, base.decoder()).finish(text);
            } else {
                self.verdict.malformed += append(before, base, text);
            }
            self.verdict.malformed += append(&block[range.clone()], *encoding, text);
            done = range.end;
        }
        self.decoder.push(&block[done..], text);
    }

    pub fn finish(mut self, text: &mut String) -> Verdict {
        self.verdict.malformed += self.decoder.finish(text);
        self.verdict
    }
}

/// Returns the number of malformed sequences.
fn append(bytes: &[u8], encoding: Encoding, text: &mut String) -> usize {
    // A page can have a stray on each line, so short pieces skip the making of a decoder.
    if let ([byte], Some(table)) = (bytes, encoding.byte_table()) {
        let character = table[usize::from(*byte)];
        text.push(character);
        return usize::from(character == char::REPLACEMENT_CHARACTER);
    }
    let valid = if encoding == Encoding::UTF_8 { simd::valid_utf8_prefix(bytes) } else { "" };
    text.push_str(valid);
    if valid.len() == bytes.len() {
        return 0;
    }
    let mut decoder = encoding.decoder();
    decoder.push(&bytes[valid.len()..], text);
    decoder.finish(text)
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
