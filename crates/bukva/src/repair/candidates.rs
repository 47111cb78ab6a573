//! Proposes ways to mend a line. Nothing here accepts one.

use std::ops::Range;

use super::charset::{Charset, Hypothesis, utf8_length};
use super::features::Line;
use super::pairs::{PairTable, Stretch};
use super::shortlist::shortlist;
use super::undo::{Candidate, Edit, reread, undo, undo_exactly};
use super::words::{first_non_ascii, in_place, non_ascii_runs, non_ascii_words};
use crate::Encoding;

/// What it costs, in bits, to suppose that a garbled span starts in good text.
const SPAN_COST: i32 = 10;
/// A candidate is not worth the model's time if its pairs save this many bits less than the best
/// one's, and an eighth less besides.
const REACH: i32 = 30;

/// The candidate that needs no search, if there is one: the whole line has the same damage as the
/// `previous` one, or is UTF-8 read in a single-byte encoding.
pub(super) fn obvious(
    line: &str,
    previous: Option<Hypothesis>,
    may_have_examples: bool,
) -> Option<Candidate> {
    let first = first_non_ascii(line)?;
    let undo_all = |text: &str, hypothesis| {
        // Examples are spared word by word.
        if may_have_examples {
            undo_exactly(text, non_ascii_words(text), &[hypothesis])
        } else {
            undo_exactly(text, non_ascii_runs(text), &[hypothesis])
        }
    };
    if let Some(candidate) = previous.and_then(|previous| undo_all(line, previous)) {
        return Some(candidate);
    }
    // One of the first two bytes of UTF-8 outside ASCII continues a character.
    Charset::continuing_utf8(line[first..].chars().take(2)).find_map(|reader| {
        let body = without_cut_ends(line, reader);
        let lead =
            line.get(first.max(body.start)..body.end)?.chars().find(|next| !next.is_ascii())?;
        let remains = line[body.end..].trim_end_matches(['\r', '\n']);
        // These remains may be of a character that can be restored.
        if utf8_length(reader.inverse()(lead) as u8) == 0 || remains.ends_with(['Â', 'Ã', '€'])
        {
            return None;
        }
        let hypothesis = Hypothesis { writer: Charset::UTF_8, reader };
        let mut candidate = undo_all(&line[body.clone()], hypothesis)?;
        for Edit { span, text, lost, .. } in &mut candidate.edits {
            *span = body.start + span.start..body.start + span.end;
            if span.end == body.end && !remains.is_empty() {
                text.push_str(remains);
                (span.end, *lost) = (span.end + remains.len(), 1);
            }
        }
        Some(Candidate { is_whole: body.start == 0, ..candidate })
    })
}

/// `line`, less the remains of a character of UTF-8 at either end. Cutting text at a number of
/// bytes leaves those.
fn without_cut_ends(line: &str, reader: Charset) -> Range<usize> {
    let (inverse, text) = (reader.inverse(), line.trim_end_matches(['\r', '\n']));
    let continues = |character: &char| matches!(inverse(*character), 0x80..=0xBF);
    let start = text.chars().take(3).take_while(continues).map(char::len_utf8).sum();
    let mut last = text[start..].char_indices().rev().zip(1..=3);
    match last.find(|((_, character), _)| !continues(character)) {
        Some(((at, lead), present)) if present < utf8_length(inverse(lead) as u8) => {
            start..start + at
        }
        _ => start..line.len(),
    }
}

/// All the distinct candidates that are worth scoring. With no suspicious `stretches`, only the
/// previous line's misreading is tried.
pub(super) fn search(line: Line, stretches: &[Stretch]) -> Vec<Candidate> {
    let Line { text, previous, weights, .. } = line;
    let listed =
        if stretches.is_empty() { Vec::new() } else { shortlist(text, stretches, weights) };
    let others = listed.into_iter().filter(|&hypothesis| Some(hypothesis) != previous);
    let mut found = Vec::new();
    for hypothesis in previous.into_iter().chain(others) {
        let Some(all) = undo(text, hypothesis, weights.pairs) else { continue };
        let gains = gains(text, &all, weights.pairs);
        let spans = garbled_spans(text, &all, &gains);
        found.push((gains.iter().sum(), all));
        found.extend(spans);
    }
    // Pairs cannot tell a stage of a chain from nonsense, but chains are rarely anything but UTF-8.
    let most = found.iter().map(|&(gain, _)| gain).max().unwrap_or(0);
    let least = most - REACH - most.abs() / 8;
    found.retain(|(gain, candidate)| *gain >= least || candidate.chain[0].writer == Charset::UTF_8);
    let recoded = if stretches.is_empty() { Vec::new() } else { recoded(text, weights.pairs) };

    let mut distinct: Vec<Candidate> = Vec::with_capacity(found.len());
    for candidate in found.into_iter().map(|(_, candidate)| candidate).chain(recoded) {
        if distinct.iter().all(|earlier| earlier.edits != candidate.edits) {
            distinct.push(candidate);
        }
    }
    distinct
}

/// How many bits the pairs of each edit save.
fn gains(line: &str, candidate: &Candidate, pairs: PairTable) -> Vec<i32> {
    let gain = |Edit { span, text, .. }: &Edit| {
        pairs.cost(in_place(line, span, &line[span.clone()]))
            - pairs.cost(in_place(line, span, text))
    };
    candidate.edits.iter().map(gain).collect()
}

/// The candidate with only those runs of its edits that pay for themselves, in case the rest of the
/// line is good, and its gain. This is the Viterbi algorithm, with the states "garbled" and "good".
fn garbled_spans(line: &str, all: &Candidate, gains: &[i32]) -> Option<(i32, Candidate)> {
    let (mut good, mut garbled, mut end) = (0, i32::MIN / 2, 0);
    let mut trail = Vec::with_capacity(all.edits.len());
    for (Edit { span, .. }, gain) in all.edits.iter().zip(gains) {
        let (best, is_adjacent) = (good.max(garbled), line[end..span.start].is_ascii());
        let continues = is_adjacent && garbled > best - SPAN_COST;
        trail.push((garbled > good, continues));
        garbled = gain + if continues { garbled } else { best - SPAN_COST };
        (good, end) = (best, span.end);
    }
    let (mut is_garbled, mut edits, mut total) = (garbled > good, Vec::new(), 0);
    for ((edit, gain), (was_garbled, continues)) in all.edits.iter().zip(gains).zip(trail).rev() {
        if is_garbled {
            edits.push(edit);
            total += gain;
        }
        is_garbled = is_garbled && continues || was_garbled;
    }
    let changes = |edit: &&Edit| edit.text != line[edit.span.clone()];
    let kept = edits.iter().copied().filter(changes).count();
    (1..all.edits.iter().filter(changes).count()).contains(&kept).then(|| {
        let edits = edits.into_iter().rev().cloned().collect();
        (total, Candidate { chain: all.chain.clone(), edits, is_whole: false })
    })
}

/// Russian was often recoded two or three times over, as each gateway "fixed" it again. Undoing
/// one such misreading gives nothing more readable, so they are undone together.
fn recoded(line: &str, pairs: PairTable) -> Vec<Candidate> {
    const RECODINGS: [Hypothesis; 4] = [
        Hypothesis::of(Encoding::KOI8_R, Encoding::WINDOWS_1251),
        Hypothesis::of(Encoding::WINDOWS_1251, Encoding::KOI8_R),
        Hypothesis::of(Encoding::IBM866, Encoding::WINDOWS_1251),
        Hypothesis::of(Encoding::WINDOWS_1251, Encoding::IBM866),
    ];
    /// This many bytes turn nearly every chain away.
    const TRIAL: usize = 96;
    let start = first_non_ascii(line).unwrap_or_default();
    let trial = &line[start..line.floor_char_boundary(start + TRIAL)];
    let mut found = Vec::new();
    for first in RECODINGS {
        let once = reread(trial, first);
        let twice = once.as_deref().and_then(|once| reread(once, first));
        for (last, skipped) in RECODINGS.into_iter().flat_map(|last| [(last, 1), (last, 0)]) {
            let so_far = if skipped == 1 { &once } else { &twice };
            let tried = so_far.as_deref().and_then(|so_far| reread(so_far, last));
            if tried.is_some_and(|tried| tried != trial && pairs.screen(&tried).total < 0) {
                let chain = &[first, first, last][skipped..];
                found.extend(undo_exactly(line, non_ascii_words(line), chain));
            }
        }
    }
    found
}
