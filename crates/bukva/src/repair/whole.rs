//! Reverses a misreading in all of a line at once, or not at all.
//!
//! That is many times faster than [`undo`](super::undo), which finds the parts of a word that fit.

use std::ops::Range;

use super::charset::{Reader, SINGLE_BYTE, SINGLE_BYTE_READERS};
use super::undo::Hypothesis;
use super::weigh::{Change, Plan};
use super::words::non_ascii_runs;
use crate::simd::valid_utf8_prefix;

/// Undoes the misreading in all of `line`, if every character allows it.
pub(super) fn undo_whole(line: &str, hypothesis: Hypothesis) -> Option<Plan> {
    undo_spans(line, non_ascii_runs(line), hypothesis)
}

/// Undoes it in each of `spans`, if every character there allows it.
pub(super) fn undo_spans(
    line: &str,
    spans: impl Iterator<Item = Range<usize>>,
    hypothesis: Hypothesis,
) -> Option<Plan> {
    let mut changes = Vec::new();
    for span in spans {
        let bytes = hypothesis.reader.unread(&line[span.clone()])?;
        let text = if hypothesis.is_utf8() {
            Some(valid_utf8_prefix(&bytes)).filter(|text| text.len() == bytes.len())?.to_owned()
        } else {
            let (text, malformed) = hypothesis.written_in.decode_counting(&bytes);
            (malformed == 0).then_some(text)?.into_owned()
        };
        if text != line[span.clone()] {
            changes.push(Change { span, text, lost: 0 });
        }
    }
    (!changes.is_empty()).then_some(Plan { hypothesis, gain: 0, is_whole: true, changes })
}

/// `line`, less the remains of a character of UTF-8 at either end. Cutting text at a number of
/// bytes leaves those.
pub(super) fn without_torn_ends(line: &str, reader: Reader) -> Range<usize> {
    let (inverse, text) = (reader.inverse(), line.trim_end_matches(['\r', '\n']));
    let continues = |character: &char| matches!(inverse(*character), 0x80..=0xBF);
    let start = text.chars().take(3).take_while(continues).map(char::len_utf8).sum();
    let mut last = text[start..].char_indices().rev().zip(1..=3);
    let end = match last.find(|((_, character), _)| !continues(character)) {
        Some(((at, lead), present)) if present < utf8_length(inverse(lead)) => start + at,
        _ => line.len(),
    };
    start..end
}

/// How many bytes a character has that starts with `code`; zero if no character of several does.
pub(super) fn utf8_length(code: u16) -> u32 {
    if let 0xC2..=0xF4 = code { (code as u8).leading_ones() } else { 0 }
}

/// Whether `line` has both a control that windows-1252 does not give and a character that
/// ISO-8859-1 lacks, so that another part of ISO 8859 may be its reader.
pub(super) fn suggests_iso_8859(line: &str) -> bool {
    let bytes = line.as_bytes();
    let is_control = |(&lead, &trail): (&u8, &u8)| {
        // These five are the ones that windows-1252 gives.
        let is_shared = (trail == 0x81) | (trail | 0x10 == 0x9D) | (trail.wrapping_sub(0x8F) < 2);
        u8::from(lead == 0xC2) & u8::from(trail < 0xA0) & u8::from(!is_shared)
    };
    // Without an early exit, compilers test many bytes at once.
    bytes.iter().fold(0, |most, &byte| byte.max(most)) > 0xC3
        && bytes.iter().zip(&bytes[1..]).fold(0, |any, pair| any | is_control(pair)) != 0
}

/// Whether `line` is UTF-8 under another reader too, which makes other text of it.
pub(super) fn has_rival(line: &str, reader: Reader) -> bool {
    rivals(line, reader).any(|rival| undo_whole(line, Hypothesis::utf8(rival)).is_some())
}

/// The readers that have every character of `line` and start alike, but then give other bytes.
fn rivals(line: &str, reader: Reader) -> impl Iterator<Item = Reader> {
    let table = &*SINGLE_BYTE;
    let mut rows = line.chars().filter(|it| !it.is_ascii()).map(|it| table.bytes(it)).peekable();
    let first = rows.peek().copied().unwrap_or(&[0; 32]);
    let (mut fits, mut differs) = (first.map(|byte| u8::from(byte == first[reader.0])), [0; 32]);
    for bytes in rows {
        for other in 0..32 {
            fits[other] = fits[other].min(bytes[other]);
            differs[other] |= bytes[other] ^ bytes[reader.0];
        }
    }
    (0..SINGLE_BYTE_READERS)
        .filter(move |&other| fits[other] != 0 && differs[other] != 0)
        .map(Reader)
}
