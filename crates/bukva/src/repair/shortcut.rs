//! Mends, without a search, the lines whose damage is obvious.
//!
//! Most garbled text is whole lines of UTF-8, or has the same damage as the line before.

use super::charset::{Reader, SINGLE_BYTE_READERS};
use super::screen::Look;
use super::undo::Hypothesis;
use super::weigh::{Change, Plan};
use super::whole::{
    has_rival, suggests_iso_8859, undo_spans, undo_whole, utf8_length, without_torn_ends,
};
use super::words::{first_non_ascii, non_ascii_words};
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
    let first = first_non_ascii(line)?;
    let (kept, mut plan) = (0..SINGLE_BYTE_READERS).map(Reader).find_map(|reader| {
        let kept = without_torn_ends(line, reader);
        let body = &line[kept.clone()];
        // Only a reader that has a lead byte for the first character need be tried.
        let lead = line[first.max(kept.start)..].chars().find(|it| !it.is_ascii());
        lead.map(reader.inverse()).filter(|&lead| utf8_length(lead) > 0)?;
        Some((kept, undo_whole(body, Hypothesis::utf8(reader))?))
    })?;
    let body = &line[kept.clone()];

    let new_look = plan.look();
    let is_torn = body.len() < line.len();
    if is_torn && !is_convincing(&plan) || !is_beyond_doubt(body, &plan, [look, new_look]) {
        return None;
    }
    if quotation::may_be_examples(line, first) {
        let mut by_word = undo_spans(body, non_ascii_words(body), plan.hypothesis)?;
        quotation::spare_examples(body, &mut by_word);
        if by_word.changes.is_empty() {
            return None;
        }
    }
    for Change { span, .. } in &mut plan.changes {
        *span = kept.start + span.start..kept.start + span.end;
    }
    if let Some(last) = plan.changes.last_mut()
        && kept.end < line.len()
        && last.span.end == kept.end
    {
        let remains = line[kept.end..].trim_end_matches(['\r', '\n']);
        last.text.push_str(remains);
        (last.span.end, last.lost) = (last.span.end + remains.len(), 1);
    }
    // Remains can pass for other damage, unless they are Western letters at the end. A second
    // repair would search them, and must find nothing new.
    let may_mislead = kept.start > 0 || is_torn && plan.hypothesis.reader != Reader::WINDOWS_1252;
    Some((plan, if may_mislead { new_look.max(Look::Odd) } else { new_look }))
}

/// Whether `line` is surely not meant as it is, and `plan` surely has the right reader of its UTF-8.
fn is_beyond_doubt(line: &str, plan: &Plan, [old_look, new_look]: [Look; 2]) -> bool {
    let reader = plan.hypothesis.reader;
    let (is_usual, reads_well) = (reader == Reader::WINDOWS_1252, new_look < Look::Odd);
    let words = || non_ascii_words(line).map(|word| &line[word]);
    let is_untidy = || !words().all(shape::is_tidy);
    if is_usual && reads_well {
        (is_convincing(plan) || is_untidy() || words().any(is_telltale))
            && !(suggests_iso_8859(line) && has_rival(line, reader))
    } else {
        (is_usual || reads_well)
            && old_look == Look::Bizarre
            && is_convincing(plan)
            && is_untidy()
            && !has_rival(line, reader)
    }
}

/// Whether a word that is UTF-8 read as windows-1252 has something that nobody types, however tidy
/// it is: the start of a no-break space, a dash or a quote, or a capital with an accent. The `Ã`
/// that ends a Portuguese word before a sign is not among them.
fn is_telltale(word: &str) -> bool {
    word.contains('Â') || word.contains("â€") || word.starts_with('Ã') || word.contains("Ãœ")
}

fn is_convincing(plan: &Plan) -> bool {
    let characters = plan.changes.iter().flat_map(|change| change.text.bytes());
    characters.filter(|&byte| byte >= 0xC0).nth(CONVINCING - 1).is_some()
}
