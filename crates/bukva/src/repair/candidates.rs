//! Proposes ways to mend a line. Nothing here accepts one.

use std::ops::Range;

use super::charset::{Charset, Hypothesis, utf8_length};
use super::network::Weights;
use super::pairs::{PairTable, Suspicion};
use super::quotation;
use super::shortlist::shortlist;
use super::undo::{Candidate, Edit, undo, undo_exactly};
use super::words::{first_non_ascii, in_place, non_ascii_runs, non_ascii_words};
use crate::Encoding;

/// What it costs, in bits, to suppose that a garbled span starts in good text.
const SPAN_COST: i32 = 10;

/// The candidate that needs no search, if there is one: the whole line has the same damage as the
/// `previous` one, or is UTF-8 read in a single-byte encoding.
pub(super) fn obvious(line: &str, previous: Option<Hypothesis>) -> Option<Candidate> {
    let first = first_non_ascii(line)?;
    let undo_all = |text: &str, hypothesis| {
        // Examples are spared word by word.
        if quotation::may_have_examples(line) {
            undo_exactly(text, non_ascii_words(text), &[hypothesis])
        } else {
            undo_exactly(text, non_ascii_runs(text), &[hypothesis])
        }
    };
    if let Some(candidate) = previous.and_then(|previous| undo_all(line, previous)) {
        return Some(candidate);
    }
    Charset::readers().take_while(|reader| reader.is_single_byte()).find_map(|reader| {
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

/// All the distinct candidates that are worth scoring.
pub(super) fn search(
    line: &str,
    suspicion: Suspicion,
    previous: Option<Hypothesis>,
    weights: &Weights,
) -> Vec<Candidate> {
    let (pairs, is_suspicious) = (weights.pairs, suspicion.peak >= weights.least_suspicion);
    let listed = if is_suspicious { shortlist(line, weights) } else { Vec::new() };
    let others = listed.into_iter().filter(|&hypothesis| Some(hypothesis) != previous);
    let mut found = Vec::new();
    for all in previous.into_iter().chain(others).filter_map(|next| undo(line, next, pairs)) {
        let spans = garbled_spans(line, &all, pairs);
        found.push(all);
        found.extend(spans);
    }
    if suspicion.peak >= Suspicion::LIMIT / 3 {
        found.extend(recoded(line, pairs));
    }
    let mut distinct: Vec<Candidate> = Vec::with_capacity(found.len());
    for candidate in found {
        if distinct.iter().all(|earlier| earlier.edits != candidate.edits) {
            distinct.push(candidate);
        }
    }
    distinct
}

/// The candidate with only those runs of its edits that pay for themselves, in case the rest of the
/// line is good. This is the Viterbi algorithm, with the states "garbled" and "good".
fn garbled_spans(line: &str, all: &Candidate, pairs: PairTable) -> Option<Candidate> {
    let (mut good, mut garbled, mut end) = (0, i32::MIN / 2, 0);
    let mut trail = Vec::with_capacity(all.edits.len());
    for Edit { span, text, .. } in &all.edits {
        let [old, new] =
            [&line[span.clone()], text].map(|text| pairs.cost(in_place(line, span, text)));
        let (best, is_adjacent) = (good.max(garbled), line[end..span.start].is_ascii());
        let continues = is_adjacent && garbled > best - SPAN_COST;
        trail.push((garbled > good, continues));
        garbled = old - new + if continues { garbled } else { best - SPAN_COST };
        (good, end) = (best, span.end);
    }
    let (mut is_garbled, mut edits) = (garbled > good, Vec::new());
    for (edit, (was_garbled, continues)) in all.edits.iter().zip(trail).rev() {
        edits.extend(is_garbled.then(|| edit.clone()));
        is_garbled = is_garbled && continues || was_garbled;
    }
    edits.reverse();
    let changes =
        |edits: &[Edit]| edits.iter().filter(|edit| edit.text != line[edit.span.clone()]).count();
    (1..changes(&all.edits)).contains(&changes(&edits)).then(|| Candidate {
        chain: all.chain.clone(),
        edits,
        is_whole: false,
    })
}

/// Russian was often recoded two or three times over, as each gateway "fixed" it again. Undoing
/// one such misreading gives nothing more readable, so they are undone together.
fn recoded(line: &str, pairs: PairTable) -> impl Iterator<Item = Candidate> {
    const RECODINGS: [Hypothesis; 4] = [
        Hypothesis::of(Encoding::KOI8_R, Encoding::WINDOWS_1251),
        Hypothesis::of(Encoding::WINDOWS_1251, Encoding::KOI8_R),
        Hypothesis::of(Encoding::IBM866, Encoding::WINDOWS_1251),
        Hypothesis::of(Encoding::WINDOWS_1251, Encoding::IBM866),
    ];
    /// This many bytes turn nearly every chain away.
    const TRIAL: usize = 96;
    let start = first_non_ascii(line).unwrap_or_default();
    let trial = start..line.floor_char_boundary(start + TRIAL);
    let chains = RECODINGS.into_iter().flat_map(|first| RECODINGS.map(|last| [first, first, last]));
    chains.flat_map(|chain| [(chain, 1), (chain, 0)]).filter_map(move |(chain, skipped)| {
        let tried = undo_exactly(line, [trial.clone()].into_iter(), &chain[skipped..])?;
        let reads_well = pairs.screen(&tried.edits[0].text).total < 0;
        reads_well.then(|| undo_exactly(line, non_ascii_words(line), &chain[skipped..]))?
    })
}
