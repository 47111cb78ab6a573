//! Which words of the shortest files the rest of the site has too.
//!
//! A few letters read well in several encodings. If a page of known encoding has a word with the
//! very same bytes, that is likely how the word is meant.

use std::collections::BTreeSet;

use bukva::Encoding;
use foldhash::{HashMap, HashSet};

use super::clues::{Clue, Origin, Votes};
use super::source::Source;
use crate::reading::non_ascii_words;
use crate::tree::Tree;
use crate::{Progress, file, parallel};

/// In bytes. Shorter words recur across languages by chance, unless they are signs such as `©`.
const SHORTEST_WORD: usize = 3;

/// A file with more words than this beyond ASCII needs no such help.
const FEW_WORDS: usize = 16;

/// For each word that was asked about, the encodings of the files that have it.
pub(super) struct Vocabulary<'a>(HashMap<&'a [u8], BTreeSet<Encoding>>);

/// The words of a file that has only a few.
pub(super) fn few_words(bytes: &[u8]) -> Vec<Vec<u8>> {
    let words: Vec<_> = non_ascii_words(bytes).take(FEW_WORDS + 1).collect();
    if words.len() > FEW_WORDS {
        return Vec::new();
    }
    BTreeSet::from_iter(words).into_iter().map(Vec::from).collect()
}

impl<'a> Vocabulary<'a> {
    /// Looks for `words` in the `witnesses`, which are legacy files of known encoding.
    pub fn gather(
        tree: &Tree,
        witnesses: &[(usize, Encoding)],
        words: HashSet<&'a [u8]>,
        progress: Progress,
    ) -> Self {
        let witnesses = if words.is_empty() { &[] } else { witnesses };
        let found = parallel::map("comparing", progress, witnesses, |_, &(index, _)| {
            // A file that cannot be read now is reported by a later stage.
            let bytes = file::read(&tree.files[index].path).unwrap_or_default();
            HashSet::from_iter(non_ascii_words(&bytes).filter_map(|word| words.get(word).copied()))
        });
        let mut known = HashMap::<_, BTreeSet<_>>::default();
        for (&(_, encoding), words) in witnesses.iter().zip(found) {
            let is_telling = |word: &&[u8]| {
                word.len() >= SHORTEST_WORD || !encoding.decode(word).contains(char::is_alphabetic)
            };
            for word in words.into_iter().filter(is_telling) {
                known.entry(word).or_default().insert(encoding);
            }
        }
        Self(known)
    }

    pub fn clues_for(&self, source: &Source) -> impl Iterator<Item = Clue> + use<> {
        let mut counts = Votes::new();
        for word in &source.few_words {
            for &encoding in self.0.get(&word[..]).into_iter().flatten() {
                *counts.entry(encoding).or_default() += 1.0;
            }
        }
        counts.into_iter().map(|(encoding, count)| {
            Clue::of_witnesses(Origin::SharedWords, encoding, count * count)
        })
    }
}
