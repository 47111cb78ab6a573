//! Turns away the suspicious lines that a search would not mend.
//!
//! Some good lines pass the screen, for a rare name or sign, and a search costs a hundred times
//! what the screen does. A small network, fitted to what the search finds, skips most.

use std::ops::Range;

use super::charset::{Charset, Hypothesis, SINGLE_BYTE};
use super::features::{Line, count_non_ascii, named, squash};
use super::pairs::{Pair, Stretch};
use super::spelling::{self, Spelling};
use super::words::in_place;
use crate::model;
use crate::simd::count_units;

named! {
    /// "Suspect" characters are those outside ASCII that lie in a suspicious stretch.
    enum Symptom {
        /// Always one.
        Constant,
        Length,
        Suspicion,
        Stretches,
        HighestPeak,
        SecondPeak,
        Suspects,
        OtherCharacters,
        /// Among the suspects' pairs, those that training never saw, and those it saw only garbled.
        UnknownPairs,
        GarbledPairs,
        PairCost,
        /// How many suspects windows-1252 has, and how many the reader has that has most.
        InWindows1252,
        InBestReader,
        /// How many characters of the line that reader lacks.
        OutsideBestReader,
        /// The most pairs of suspects that one reader makes from the start of a UTF-8 character.
        Utf8Pairs,
        /// What the language model charges for the two worst stretches with a little text around
        /// them; how many characters that is; eight times the quotient; and the cost less that of
        /// the text around them.
        ModelCost,
        ModelLength,
        ModelCostPerCharacter,
        ModelCostOfSuspects,
    }
}

/// A value for each [`Symptom`], and then the [`Spelling`] of the suspicious stretches.
pub type Symptoms = [f32; Symptom::NAMES.len() + Spelling::NAMES.len()];

/// The name of each value.
#[cfg(any(test, feature = "training"))]
pub fn symptom_names() -> impl Iterator<Item = String> {
    Symptom::NAMES.iter().chain(Spelling::NAMES).map(|&name| name.into())
}

pub(super) fn is_worth_a_search(line: Line, stretches: &[Stretch]) -> bool {
    line.weights.triage.score(&symptoms(line, stretches)) >= line.weights.least_triage_score
}

/// `stretches` have the highest peak first.
pub(super) fn symptoms(line: Line, stretches: &[Stretch]) -> Symptoms {
    use Symptom::*;
    let Line { text: line, suspicion, weights, .. } = line;
    let parts = || {
        stretches.iter().take(4).map(|Stretch { span, .. }| {
            let span = start_of(line, span);
            in_place(line, &span, &line[span.clone()])
        })
    };
    let mut symptoms: Symptoms = [0.0; _];
    let mut set = |symptom: Symptom, value: i32| symptoms[symptom as usize] = squash(value as f32);

    let (mut unknown, mut garbled, mut cost) = (0, 0, 0);
    for pair in parts().flat_map(|part| weights.pairs.pairs(part)) {
        unknown += i32::from(pair == Pair::UNKNOWN);
        garbled += i32::from(pair == Pair::GARBLED);
        cost += pair.cost();
    }
    let table = &*SINGLE_BYTE;
    let (mut known, mut utf8_pairs, mut last) = ([0u16; 32], [0u16; 32], &[0; 32]);
    for character in parts().flatten() {
        let bytes = table.bytes(character);
        for reader in 0..32 {
            known[reader] += u16::from(bytes[reader] >= 0x80);
            let continues = matches!(bytes[reader], 0x80..=0xBF);
            utf8_pairs[reader] += u16::from((last[reader] >= 0xC2) & continues);
        }
        last = bytes;
    }
    // Of equals, the commonest.
    let best = (0..32).rev().max_by_key(|&reader| known[reader]).unwrap_or_default();
    let Charset(windows_1252) = Hypothesis::COMMONEST.reader;
    let suspects: u32 =
        stretches.iter().map(|stretch| count_non_ascii(&line[stretch.span.clone()])).sum();

    let (model_cost, model_length, around) = model_costs(line, stretches);

    set(Constant, 1);
    set(ModelCost, model_cost as i32);
    set(ModelLength, model_length);
    set(ModelCostPerCharacter, (8.0 * model_cost) as i32 / model_length.max(1));
    set(ModelCostOfSuspects, (model_cost - around) as i32);
    set(Length, line.len() as i32);
    set(Suspicion, suspicion.total);
    set(Stretches, stretches.len() as i32);
    set(HighestPeak, stretches.first().map_or(0, |stretch| stretch.peak));
    set(SecondPeak, stretches.get(1).map_or(0, |stretch| stretch.peak));
    set(Suspects, suspects as i32);
    set(OtherCharacters, count_non_ascii(line).saturating_sub(suspects) as i32);
    set(UnknownPairs, unknown);
    set(GarbledPairs, garbled);
    set(PairCost, cost);
    set(InWindows1252, known[windows_1252].into());
    set(InBestReader, known[best].into());
    set(OutsideBestReader, count_units(line, |unit| table.row(unit)[best] == 0) as i32);
    set(Utf8Pairs, utf8_pairs.into_iter().max().unwrap_or_default().into());
    for (value, count) in symptoms[Symptom::NAMES.len()..].iter_mut().zip(spelling::count(parts()))
    {
        *value = squash(count as f32);
    }
    symptoms
}

/// As much of a stretch as is enough to go by.
fn start_of(line: &str, span: &Range<usize>) -> Range<usize> {
    const ENOUGH: usize = 64;
    span.start..line.floor_char_boundary(span.end.min(span.start + ENOUGH))
}

/// The cost and the length of the two worst stretches with their margins, and the margins' own cost.
fn model_costs(line: &str, stretches: &[Stretch]) -> (f32, i32, f32) {
    /// In bytes.
    const MARGIN: usize = 5;
    let (mut cost, mut length, mut around) = (0.0, 0, 0.0);
    for Range { start, end } in stretches.iter().take(2).map(|worst| start_of(line, &worst.span)) {
        let first = line.floor_char_boundary(start.saturating_sub(MARGIN));
        let last = line.ceil_char_boundary(end + MARGIN);
        around += model::cost(&line[first..start]) + model::cost(&line[end..last]);
        cost += model::cost(&line[first..last]);
        length += line[first..last].chars().count() as i32;
    }
    (cost, length, around)
}

#[test]
fn the_weights_were_fitted_to_these_symptoms() {
    let fitted = super::weights::FITTED.triage.inputs.iter().map(|(name, _)| *name);
    assert!(fitted.eq(symptom_names()), "run `cargo xtask train repair`");
}
