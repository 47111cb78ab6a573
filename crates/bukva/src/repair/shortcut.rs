//! Mends, without a search, the lines whose damage is obvious.
//!
//! Most garbled text is whole lines of UTF-8, or has the same damage as the line before.

use std::ops::Range;

use super::charset::{Reader, SINGLE_BYTE, SINGLE_BYTE_READERS};
use super::screen::Look;
use super::undo::Hypothesis;
use super::weigh::{Change, Plan};
use super::words::{first_non_ascii, non_ascii_runs, non_ascii_words};
use super::{quotation, shape};

/// This many characters do not form valid UTF-8 by chance.
const CONVINCING: usize = 4;
/// In this many bytes good text often has an odd word, and a wrong reading a bizarre one.
const LONG: usize = 300;

/// A plan for the line if its damage is obvious, and the look of the result.
pub(super) fn plan(line: &str, look: Look, habit: Option<Hypothesis>) -> Option<(Plan, Look)> {
    if look < Look::Odd {
        return None;
    }
    habit.and_then(|habit| as_before(line, look, habit)).or_else(|| as_utf8(line, look))
}

/// For a line with the same damage as the last.
fn as_before(line: &str, look: Look, habit: Hypothesis) -> Option<(Plan, Look)> {
    if look < Look::Bizarre && !habit.is_utf8() {
        return None;
    }
    let plan = undo_whole(line, habit)?;
    let new_look = plan.look();
    let is_certain = if habit.is_utf8() {
        new_look < Look::Odd || is_convincing(&plan) || !habit.reader.is_single_byte()
    } else {
        new_look == Look::Good || new_look < Look::Bizarre && line.len() >= LONG
    };
    is_certain.then_some((plan, new_look))
}

/// For a line that is all UTF-8, read in a single-byte encoding.
fn as_utf8(line: &str, look: Look) -> Option<(Plan, Look)> {
    // Only a reader that has a lead byte for the first character need be tried.
    let first = first_non_ascii(line)?;
    let leads = SINGLE_BYTE.bytes(line[first..].chars().next()?);
    let readers = (0..SINGLE_BYTE_READERS).filter(|&reader| (0xC2..=0xF4).contains(&leads[reader]));
    let (body, mut plan) = readers.map(Reader).find_map(|reader| {
        let body = without_torn_end(line, reader);
        Some((body, undo_whole(body, Hypothesis::utf8(reader))?))
    })?;

    let (reader, new_look) = (plan.hypothesis.reader, plan.look());
    let is_usual = reader == Reader::WINDOWS_1252;
    let is_typical = is_usual && new_look < Look::Odd;
    let is_tidy = || non_ascii_words(body).all(|word| shape::is_tidy(&body[word]));
    let is_certain = if is_convincing(&plan) {
        is_typical || (is_usual || new_look < Look::Odd) && look == Look::Bizarre && !is_tidy()
    } else {
        is_typical
            && body == line
            && (!is_tidy() || non_ascii_words(line).any(|word| is_telltale(&line[word])))
    };
    let has_rival =
        || rivals(body, reader).any(|it| undo_whole(body, Hypothesis::utf8(it)).is_some());
    if !is_certain || (!is_typical || suggests_iso_8859(body)) && has_rival() {
        return None;
    }
    if quotation::may_be_examples(line, first) {
        let mut by_word = undo(body, non_ascii_words(body), plan.hypothesis)?;
        quotation::spare_examples(body, &mut by_word);
        by_word.changes.first()?;
    }
    if let Some(last) =
        plan.changes.last_mut().filter(|last| body != line && last.span.end == body.len())
    {
        let remains = line[body.len()..].trim_end_matches(['\r', '\n']);
        last.text.push_str(remains);
        (last.span.end, last.lost) = (last.span.end + remains.len(), 1);
    }
    Some((plan, new_look))
}

/// Whether a word that is UTF-8 read as windows-1252 has something that nobody types, however tidy
/// it is: the start of a no-break space, a dash or a quote, or an `Ã` that cannot be the end of a
/// Portuguese word.
fn is_telltale(word: &str) -> bool {
    word.contains('Â') || word.contains("â€") || word.starts_with('Ã') || word.contains("Ãœ")
}

fn is_convincing(plan: &Plan) -> bool {
    let characters = plan.changes.iter().flat_map(|change| change.text.bytes());
    characters.filter(|&byte| byte >= 0xC0).nth(CONVINCING - 1).is_some()
}

/// `line`, less the start of a character of UTF-8 at its end. A limit in bytes leaves those.
fn without_torn_end(line: &str, reader: Reader) -> &str {
    let inverse = reader.inverse();
    let last = line.trim_end_matches(['\r', '\n']).char_indices().rev().take(3);
    let bytes = (1..).zip(last.map(|(at, character)| (at, inverse(character) as u8)));
    match bytes.into_iter().find(|(_, (_, byte))| !matches!(byte, 0x80..=0xBF)) {
        Some((present, (at, lead @ 0xC2..=0xF4))) if present < lead.leading_ones() => &line[..at],
        _ => line,
    }
}

/// Whether `line` has both a control that windows-1252 does not give and a character that
/// ISO-8859-1 lacks, so that another part of ISO 8859 may be its reader.
fn suggests_iso_8859(line: &str) -> bool {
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

/// Undoes the misreading in all of `line`, if every character allows it.
pub(super) fn undo_whole(line: &str, hypothesis: Hypothesis) -> Option<Plan> {
    undo(line, non_ascii_runs(line), hypothesis)
}

fn undo(
    line: &str,
    spans: impl Iterator<Item = Range<usize>>,
    hypothesis: Hypothesis,
) -> Option<Plan> {
    let mut changes = Vec::new();
    for span in spans {
        let bytes = hypothesis.reader.unread(&line[span.clone()])?;
        let text = if hypothesis.is_utf8() {
            simdutf8::basic::from_utf8(&bytes).ok()?.to_owned()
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
