//! Is the document as a whole UTF-8, or legacy bytes that have its shape here and there?

use super::costs::costs;
use super::non_ascii_words;
use super::word::{self, Word};
use super::words::{self, Words};
use crate::detect::{self, Hints};
use crate::sniff::judge::Window;
use crate::{Claim, Encoding, Source, model, simd};

/// How many non-ASCII bytes are counted, and how many words are priced.
const BYTES_COUNTED: usize = 4096;
const WORDS_PRICED: usize = 64;
/// Counting stops after this many faults, if most bytes are faults and nothing declares UTF-8.
const FAULTS_COUNTED: usize = 384;
/// Legacy text has fewer characters in valid runs than one for this many faults.
const FAULTS_PER_CHANCE_CHARACTER: usize = 8;
/// Legacy text is not valid UTF-8 for this many distinct bytes, or accents in Latin words.
const BEYOND_CHANCE: u32 = 14;
/// A word that costs less than this for each byte is too ordinary to be valid UTF-8 by chance.
const ORDINARY_BITS: f32 = 5.0;

pub(crate) struct Balance {
    pub is_utf8: bool,
    /// The chance that the other answer would not give a better text.
    pub confidence: f32,
    /// If legacy text has real UTF-8 in it, a copy with that blanked out, for the detector.
    pub without_utf8: Option<Vec<u8>>,
    /// Whether no word can be in another encoding than the answer's.
    pub is_unmixed: bool,
}

pub(crate) fn weigh(window: &Window, claims: &[Claim], hints: &Hints) -> Balance {
    let (bytes, costs) = (window.bytes, costs());
    let answer =
        |is_utf8, is_unmixed| Balance { is_utf8, confidence: 1.0, without_utf8: None, is_unmixed };
    let utf8_claim = claims.iter().position(|claim| claim.encoding == Some(Encoding::UTF_8));
    // A mixed document is called UTF-8 unless it has `tolerance` faults for each valid character.
    let (lead, tolerance) = match (utf8_claim, hints.claimed) {
        (Some(_), _) => (costs.lead_declared_utf8, 16),
        (None, []) => (costs.lead_undeclared, 4),
        (None, _) => (costs.lead_declared_legacy, 0),
    };
    let is_clearly_utf8 = || is_clearly_utf8(&bytes[..window.valid], lead > 0.0);
    let is_valid = window.valid == bytes.len();
    if window.is_utf8() && (utf8_claim == Some(0) && is_valid || is_clearly_utf8()) {
        return answer(true, is_valid);
    }
    let has_one_fault = || word::faults(&bytes[window.valid..]).nth(1).is_none();
    if claims.first().is_some_and(|claim| claim.source == Source::Bom) && has_one_fault() {
        return answer(true, false);
    }
    let has_sequence = simd::has_utf8_sequence(bytes);
    if !has_sequence && (utf8_claim.is_none() || !hints.claimed.is_empty() || !has_one_fault()) {
        return answer(false, true);
    }

    let (mut sample, mut high, mut faults, mut clean) = (&bytes[..0], 0, 0, 0);
    while high < BYTES_COUNTED && sample.len() < bytes.len() {
        let piece = &bytes[sample.len()..bytes.len().min(sample.len() + BYTES_COUNTED / 2)];
        let shape = simd::utf8_shape(piece);
        (high, faults, clean) = (high + shape.high, faults + shape.faults, clean + shape.clean);
        sample = &bytes[..sample.len() + piece.len()];
        if utf8_claim.is_none() && faults >= FAULTS_COUNTED && high < 2 * faults {
            break;
        }
    }
    // Bytes are counted too, as Chinese has so few spaces that each of its runs may hold a stray.
    let is_mostly_utf8 = clean >= 3 * faults || high >= 12 * faults;
    let is_enough_utf8 =
        is_mostly_utf8 || tolerance > 0 && (clean * tolerance >= faults || high >= 4 * faults);
    let may_be_utf8 = is_enough_utf8 || has_one_fault();
    if is_mostly_utf8 && is_clearly_utf8() {
        return answer(true, false);
    } else if !may_be_utf8 && clean * FAULTS_PER_CHANCE_CHARACTER < faults {
        return answer(false, false);
    }

    let legacy =
        hints.claimed.first().copied().unwrap_or_else(|| detect::guess(sample, hints).encoding);
    let runs = Words::default().utf8_in_legacy(sample, legacy);
    if !runs.is_empty() {
        let is_pasted = runs.iter().all(|run| is_code(&sample[run.end..]));
        return match is_mostly_utf8 || is_enough_utf8 && !is_pasted {
            true => answer(true, is_valid),
            false => Balance { without_utf8: without_utf8(sample), ..answer(false, false) },
        };
    } else if !may_be_utf8 {
        return answer(false, false);
    }
    // No word proves itself UTF-8, so the other reading is all legacy.
    let words = words::price(sample, non_ascii_words(sample).take(WORDS_PRICED), legacy);
    let gain = |word: &Word| if word.is_repeat { 0.0 } else { word.gain };
    let (cost, is_legacy) = words::segment(sample, &words, 0.0, gain);
    let mut as_utf8 = words.iter().zip(&is_legacy).filter(|&(_, is_legacy)| !is_legacy);
    let is_evidence = |word: &Word| {
        let is_too_little = tolerance == 0 && word::is_lone_pair(&sample[word.range.clone()]);
        (word.strays == 0 || word.valid > word.strays) && !is_too_little
    };
    if !as_utf8.any(|(word, _)| is_evidence(word)) {
        return answer(false, false);
    }
    let has_legacy = is_legacy.contains(&true) || words.iter().any(|word| word.strays > 0);
    let cost = cost + if has_legacy { costs.any_legacy } else { 0.0 };
    let margin = lead + words.iter().map(gain).sum::<f32>() - cost;
    let confidence = (1.0 + (-margin.abs() / costs.bits_per_halving).exp2()).recip();
    Balance { confidence, ..answer(margin > 0.0, margin > 0.0 && is_valid) }
}

/// Whether the start of this valid UTF-8 is plainly no accident. It spares most pages the detector.
fn is_clearly_utf8(valid: &[u8], is_expected: bool) -> bool {
    let (mut seen, mut in_latin_words, mut at) = (0u128, 0, 0);
    for _ in 0..4 * BEYOND_CHANCE {
        at += simd::ascii_prefix(&valid[at..]);
        let is_letter = |at: usize| valid.get(at).is_some_and(u8::is_ascii_alphabetic);
        let is_in_latin_word = is_letter(at.wrapping_sub(1)) || is_letter(at + 2);
        let is_typical = match valid[at..] {
            [] => break,
            // Common Chinese, Korean and Thai have no such byte.
            [0x80..=0xa0, ..] => true,
            // A Latin-1 character among ASCII.
            [0xc2 | 0xc3, _, 0..0x80, _, ..] => true,
            [lead, ..] => lead >= 0xc2 && is_in_latin_word,
        };
        seen |= 1 << (valid[at] & 0x7f);
        in_latin_words += u32::from(valid[at] >= 0xc2 && is_in_latin_word);
        if is_expected && is_typical || seen.count_ones() + in_latin_words >= BEYOND_CHANCE {
            return true;
        }
        at += 1;
    }
    let is_ordinary = |word: &[u8]| {
        model::cost(&Encoding::UTF_8.decode(word)) < ORDINARY_BITS * word.len() as f32
    };
    is_expected && non_ascii_words(valid).take(1).any(|word| is_ordinary(&valid[word]))
}

/// Whether the next tag ends a script or a style sheet, which are pasted from elsewhere.
fn is_code(rest: &[u8]) -> bool {
    let tag = memchr::memchr(b'<', rest).and_then(|at| rest.get(at..at + 7)).unwrap_or_default();
    tag.eq_ignore_ascii_case(b"</style") || tag.eq_ignore_ascii_case(b"</scrip")
}

fn without_utf8(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut legacy = bytes.to_vec();
    for word in non_ascii_words(bytes).filter(|word| str::from_utf8(&bytes[word.clone()]).is_ok()) {
        legacy[word].fill(b' ');
    }
    Some(legacy).filter(|legacy| !legacy.is_ascii())
}
