//! The tables of byte pairs, with which the detector draws up its shortlist.
//!
//! The detector takes each non-ASCII byte together with the byte after it, which is how two-byte
//! encodings parse. One table prices the first byte after the one before it, the other the second
//! byte after the first. An encoding is charged what its best-fitting language would be, so that
//! one which serves many languages is at no disadvantage.

use super::bigrams::{Bigrams, with_tones_apart};
use super::bytes::first_character;
use super::characters::kind;
use super::counts::Counts;
use super::signs::Signs;
use bukva::training::schema::BIT;
use bukva::training::schema::character::Kind;
use bukva::training::schema::language::{LANGUAGES, UNDETERMINED};
use bukva::training::schema::legacy::{
    CLASSES_AFTER, CLASSES_BEFORE, COUNT, EXTENSIONS, Legacy, STEP, class_after, class_before,
};
use rayon::prelude::*;

/// For each non-ASCII byte, a chance for each class of its neighbour.
type Chances = Vec<Vec<f64>>;

/// Text in capitals is rare, but it is so throughout, so each pair pays little for it.
const CAPITALS_WEIGHT: f64 = 0.5;
/// Likewise for a passage in a language that the encoding was not made for.
const QUOTATION_WEIGHT: f64 = 0.15;
/// Likewise for a passage of signs.
const SIGNS_WEIGHT: f64 = 0.5;
const LEAST_SHARE_OF_TEXT: f64 = 1e-4;

/// The best chances that any language gives one encoding's pairs.
#[derive(Clone)]
struct Best {
    before: Chances,
    after: Chances,
}

/// The tables for the byte before and the byte after.
pub fn tables(languages: &[Counts], signs: &Signs) -> (Vec<u8>, Vec<u8>) {
    let mut best: Vec<Best> =
        Legacy::ALL.par_iter().map(|&encoding| Best::of(encoding, languages, signs)).collect();
    share_equal_readings(&mut best);
    for (extension, base) in EXTENSIONS {
        best[extension as usize] = best[extension as usize].beyond(&best[base as usize], base);
    }
    let (before, after): (Vec<_>, Vec<_>) =
        best.into_iter().map(|best| (best.before, best.after)).unzip();
    (serialise(&before), serialise(&after))
}

/// Gives encodings that read a pair alike the same chance of it, since it is no evidence between them.
fn share_equal_readings(best: &mut [Best]) {
    let single_byte = || Legacy::ALL.into_iter().filter(|encoding| !encoding.is_multi_byte());
    let readings =
        Legacy::ALL.map(|encoding| (0..=0xff).map(move |byte| first_character(encoding, &[byte])));
    let readings: [Vec<char>; COUNT] = readings.map(Iterator::collect);
    let learned = best.to_vec();
    for (own, other) in single_byte().flat_map(|own| single_byte().map(move |other| (own, other))) {
        let agrees = |&byte: &u8| {
            byte.is_ascii()
                || readings[own as usize][usize::from(byte)]
                    == readings[other as usize][usize::from(byte)]
        };
        let agreed: Vec<u8> = (0..=0xff).filter(agrees).collect();
        let (own, other) = (&mut best[own as usize], &learned[other as usize]);
        for index in agreed.iter().filter_map(|&byte| usize::from(byte).checked_sub(0x80)) {
            keep_greater(&mut own.before[index], &other.before[index], 1.0);
            for class in agreed.iter().map(|&byte| class_after(byte)) {
                own.after[index][class] = own.after[index][class].max(other.after[index][class]);
            }
        }
    }
}

impl Best {
    fn of(encoding: Legacy, languages: &[Counts], signs: &Signs) -> Self {
        let mut best = Self {
            before: vec![vec![0.0; CLASSES_BEFORE]; 128],
            after: vec![vec![0.0; CLASSES_AFTER]; 128],
        };
        for (language, counts) in LANGUAGES.iter().zip(languages) {
            let model = || Bigrams::new(counts, signs);
            if language.tag == "en" {
                // A text in any encoding may open with signs among English words, or with a box.
                let model = model();
                best.learn(encoding, &model, SIGNS_WEIGHT, |sign| !kind(sign).is_letter());
                best.learn(encoding, &model, SIGNS_WEIGHT, |sign| kind(sign) == Kind::Frame);
            }
            if language.cost_of(encoding).is_some() && language.tag != UNDETERMINED {
                let mut model = match encoding {
                    Legacy::Windows1258 => Bigrams::new(&with_tones_apart(counts), signs),
                    _ => model(),
                };
                best.learn(encoding, &model, 1.0, |_| true);
                if language.tag == "ja" {
                    // Banks and tills write in half-width katakana alone.
                    best.learn(encoding, &model, CAPITALS_WEIGHT, |letter| {
                        matches!(letter, 'ｦ'..='ﾟ')
                    });
                }
                model.in_capitals = true;
                best.learn(encoding, &model, CAPITALS_WEIGHT, |letter| kind(letter) == Kind::Upper);
            } else if language.cost_of(encoding).is_some()
                // Every two-byte encoding has kana and Cyrillic.
                || encoding.is_multi_byte() && ["ja", "ru"].contains(&language.tag)
            {
                best.learn(encoding, &model(), QUOTATION_WEIGHT, |_| true);
            }
        }
        best
    }

    /// Takes what `model` does better, in a text whose non-ASCII bytes are all wanted.
    fn learn(
        &mut self,
        encoding: Legacy,
        model: &Bigrams,
        weight: f64,
        is_wanted: fn(char) -> bool,
    ) {
        let (before, after) = if encoding.is_multi_byte() {
            two_byte(encoding, model, is_wanted)
        } else {
            one_byte(encoding, model, is_wanted)
        };
        let total: f64 = before.iter().flatten().sum();
        // An encoding that has none that is wanted must not make the most of its malformed bytes.
        let total = total.max(LEAST_SHARE_OF_TEXT);
        for (index, (before, after)) in before.iter().zip(&after).enumerate() {
            if before.iter().any(|&chance| chance > 0.0) {
                keep_greater(&mut self.before[index], before, weight / total);
                keep_greater(&mut self.after[index], after, after.iter().sum::<f64>().recip());
            }
        }
    }

    /// The chances of an extension: those of its `base`, but for the pairs that `base` lacks.
    fn beyond(&self, base: &Self, encoding: Legacy) -> Self {
        let mut merged = base.clone();
        for (index, lead) in (0x80..=0xff).enumerate() {
            for trail in 0x40..=0xff {
                let (own, class) = (&self.after[index], class_after(trail));
                if first_character(encoding, &[lead, trail]) == '\u{fffd}' {
                    merged.after[index][class] = merged.after[index][class].max(own[class]);
                }
            }
        }
        merged
    }
}

fn one_byte(encoding: Legacy, model: &Bigrams, is_wanted: fn(char) -> bool) -> (Chances, Chances) {
    let characters: Vec<char> = (0..=0xff).map(|byte| first_character(encoding, &[byte])).collect();
    let singles: Vec<f64> = characters.iter().map(|&character| model.single(character)).collect();
    let mut before = vec![vec![0.0; CLASSES_BEFORE]; 128];
    let mut after = vec![vec![0.0; CLASSES_AFTER]; 128];
    for (index, &character) in characters[0x80..].iter().enumerate() {
        if !is_wanted(character) {
            continue;
        }
        for ((byte, &neighbour), single) in (0..=0xff).zip(&characters).zip(&singles) {
            before[index][class_before(byte)] += single * model.after(neighbour, character);
            after[index][class_after(byte)] += model.after(character, neighbour);
        }
    }
    (before, after)
}

fn two_byte(encoding: Legacy, model: &Bigrams, is_wanted: fn(char) -> bool) -> (Chances, Chances) {
    let mut before = Chances::new();
    let mut after = vec![vec![0.0; CLASSES_AFTER]; 128];
    for (lead, row) in (0x80..=0xff).zip(&mut after) {
        let alone = first_character(encoding, &[lead]);
        for trail in 0..=0xff {
            let first = first_character(encoding, &[lead, trail]);
            row[class_after(trail)] += match alone {
                _ if !is_wanted(first) => 0.0,
                '\u{fffd}' => model.single(first),
                _ => model.single(alone) * model.after(alone, first_character(encoding, &[trail])),
            };
        }
        // Most characters follow another, whose last byte may be ASCII in all but the EUC family.
        let is_euc =
            matches!(encoding, Legacy::Gbk | Legacy::EucKr | Legacy::EucJp | Legacy::EucJis2004);
        let mut places = vec![if is_euc { 0.001 } else { 0.01 }; CLASSES_BEFORE];
        for (byte, share) in [(0x80, 0.7), (b' ', 0.2), (b'.', 0.03), (b'0', 0.03)] {
            places[class_before(byte)] = share;
        }
        let lead_chance: f64 = row.iter().sum();
        before.push(places.iter().map(|share| share * lead_chance).collect());
    }
    (before, after)
}

fn keep_greater(best: &mut [f64], other: &[f64], weight: f64) {
    for (best, &other) in best.iter_mut().zip(other) {
        *best = best.max(other * weight);
    }
}

fn serialise(encodings: &[Chances]) -> Vec<u8> {
    let to_steps = |&chance: &f64| {
        (-libm::log2(chance) * f64::from(BIT) / f64::from(STEP)).round().min(15.0) as u8
    };
    let steps: Vec<Vec<u8>> =
        encodings.iter().map(|chances| chances.iter().flatten().map(to_steps).collect()).collect();
    let (low, high) = steps.split_at(COUNT / 2);
    let row =
        |cell: usize| low.iter().zip(high).map(move |(low, high)| low[cell] | high[cell] << 4);
    (0..steps[0].len()).flat_map(row).collect()
}
