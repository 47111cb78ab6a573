//! Chooses the encoding of the legacy bytes in a UTF-8 document.

use std::ops::Range;

use super::costs::costs;
use super::word::{self, Word};
use super::words::price;
use crate::detect::{self, Encodings, Hints};
use crate::{Encoding, model};

/// How many damaged words are looked at.
const SAMPLE: usize = 64;
/// With this many legacy bytes, the detector has enough to go on.
const ENOUGH_TO_DETECT: usize = 24;
/// With fewer, each likely encoding is tried with this many bytes of the text on each side.
const CONTEXT: usize = 40;

/// The encodings that most strays are pasted from.
const COMMON: [Encoding; 3] =
    [Encoding::WINDOWS_1252, Encoding::WINDOWS_1251, Encoding::WINDOWS_1250];

/// The last choice, which holds for later blocks until they bring a new byte.
#[derive(Clone, Debug, Default)]
pub(super) struct StrayEncoding {
    last: Option<Encoding>,
    /// A bit for each non-ASCII byte that the choice rests on.
    seen: u128,
}

impl StrayEncoding {
    pub fn choose(&mut self, bytes: &[u8], damaged: &[Range<usize>], hints: &Hints) -> Encoding {
        let high =
            damaged.iter().flat_map(|word| &bytes[word.clone()]).filter(|byte| !byte.is_ascii());
        let seen = high.fold(0u128, |seen, byte| seen | 1 << (byte & 0x7f));
        if seen & !self.seen != 0 {
            *self = Self { last: Some(detect(bytes, damaged, hints)), seen };
        }
        self.last.unwrap_or(Encoding::WINDOWS_1252)
    }
}

/// Whether the one fault of `word` is a sign such as `©`, which all the common encodings read alike.
/// Before a small letter it may be a capital of ISO-8859-2.
fn has_one_shared_sign(word: &[u8]) -> bool {
    let mut faults = word::faults(word);
    let (Some(fault), None) = (faults.next(), faults.next()) else { return false };
    let byte = word[fault.start];
    let [usual, others @ ..] =
        COMMON.map(|common| common.byte_table().map(|table| table[usize::from(byte)]));
    others == [usual; 2]
        && (byte <= 0xa0 || !word.get(fault.end).is_some_and(u8::is_ascii_lowercase))
}

fn detect(bytes: &[u8], damaged: &[Range<usize>], hints: &Hints) -> Encoding {
    let usual = hints.claimed.first().copied().unwrap_or(Encoding::WINDOWS_1252);
    let is_allowed =
        |encoding: Encoding| hints.excluded.within(Encodings::of([encoding])).len() == 0;
    if is_allowed(usual)
        && damaged.iter().take(SAMPLE).all(|word| has_one_shared_sign(&bytes[word.clone()]))
    {
        return usual;
    }
    let mut words = price(bytes, damaged.iter().take(SAMPLE).cloned(), usual);
    words.retain(|word| (word.strays > 0 || word.gain < 0.0) && !word.is_repeat);
    let is_legacy = |word: &Word| word.valid < 4 * word.strays;
    let legacy_words = || words.iter().filter(|word| is_legacy(word));
    let sample =
        legacy_words().map(|word| &bytes[word.range.clone()]).collect::<Vec<_>>().join(&b' ');
    let detected = match hints.claimed {
        _ if sample.is_empty() => usual,
        [] => detect::guess(&sample, hints).encoding,
        _ => detect::challenge(&sample, usual, hints).map_or(usual, |better| better.encoding),
    };
    if words.is_empty() || legacy_words().map(|word| word.strays).sum::<usize>() >= ENOUGH_TO_DETECT
    {
        return detected;
    }
    let cost_in_context = |encoding: Encoding| {
        let mut text = String::new();
        for word in &words {
            let (before, after) = word::context(bytes, word.range.clone(), CONTEXT);
            let word_bytes = &bytes[word.range.clone()];
            text.extend(before.rsplit('>').next());
            match is_legacy(word) {
                true => text.push_str(&encoding.decode(word_bytes)),
                false => text.push_str(&word::with_strays(word_bytes, encoding)),
            }
            text.extend(after.split('<').take(1).chain([" "]));
        }
        model::cost(&text) + if encoding == usual { 0.0 } else { costs().unusual_legacy }
    };
    let mut likely = [&[usual, detected], &COMMON[..]].concat();
    likely.retain(|&encoding| encoding == detected || is_allowed(encoding));
    likely.sort_unstable();
    likely.dedup();
    let priced = likely.into_iter().map(|encoding| (cost_in_context(encoding), encoding));
    priced.min_by(|left, right| left.0.total_cmp(&right.0)).map_or(usual, |(_, encoding)| encoding)
}
