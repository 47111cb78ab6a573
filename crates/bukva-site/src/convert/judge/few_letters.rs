//! Guessing from a few letters, which read well in many encodings.

use std::collections::BTreeSet;

use bukva::{Candidate, Encoding};

use super::{Evidence, Judge, Judgement, accept, is_clean};
use crate::reading::{Survey, non_ascii_words};

/// The confidence that a guess from a few letters needs, whatever the neighbours are in: a stray
/// file from another site reads nearly as well in their encoding. At 90% it errs on 3 of 1,300 words.
const BEYOND_DOUBT: f32 = 0.99;

/// The confidence that the neighbours' encoding needs once a file is known to be no stray, as it has
/// several of their words. Only close kin are then left, such as windows-1250 and ISO-8859-16.
const AT_HOME: f32 = 0.1;

/// More bytes beyond ASCII than this are not "a few letters".
const FEW_LETTERS: usize = 32;

impl<'a> Judge<'a> {
    pub(super) fn has_few_letters(&self) -> bool {
        self.bytes.iter().filter(|byte| !byte.is_ascii()).nth(FEW_LETTERS).is_none()
    }

    /// The neighbours' encoding is no proof here. Their having the very same words is.
    pub(super) fn weigh_few_letters(&self, own: Survey<'a>, evidence: Evidence) -> Judgement<'a> {
        let words = Vec::from_iter(BTreeSet::from_iter(non_ascii_words(self.bytes)));
        let nearby = self.try_as(evidence.nearby).filter(|nearby| {
            let encoding = nearby.reading.encoding;
            let mut familiar = words.clone();
            familiar.retain(|word| evidence.vocabulary.is_some_and(|it| it.has(encoding, word)));
            let needed = if familiar.len() > 1 { AT_HOME } else { BEYOND_DOUBT };
            is_clean(&nearby.text) && self.confidence(encoding, &words, &familiar) >= needed
        });
        let is_plain = || self.confidence(own.reading.encoding, &words, &[]) >= BEYOND_DOUBT;
        let judgement = match nearby {
            Some(nearby) => accept(nearby, true),
            None if is_plain() => accept(own, true),
            None => self.doubt(own, evidence.nearby),
        };
        Judgement { few_words: words.into_iter().map(Vec::from).collect(), ..judgement }
    }

    /// The detector's confidence in what `encoding` makes of the file's few `words`, once the
    /// readings that garble a `familiar` one are ruled out.
    fn confidence(&self, encoding: Encoding, words: &[&[u8]], familiar: &[&[u8]]) -> f32 {
        let confidence_in = |words: &[&[u8]]| -> f32 {
            let reads_alike = |it: &&Candidate| {
                words.iter().all(|word| it.encoding.decode(word) == encoding.decode(word))
            };
            self.candidates().iter().filter(reads_alike).map(|it| it.confidence).sum()
        };
        confidence_in(words) / confidence_in(familiar).max(f32::MIN_POSITIVE)
    }
}
