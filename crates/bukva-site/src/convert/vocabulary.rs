//! Which words of the shortest files the rest of the site has too.
//!
//! A few letters read well in several encodings. If a page of known encoding has a word with the
//! very same bytes, that is how the word is meant.

use bukva::Encoding;
use foldhash::{HashMap, HashSet};

use super::site::Site;
use crate::reading::non_ascii_words;
use crate::{Progress, file, parallel};

/// In bytes. Shorter words recur across languages by chance, unless they are signs such as `©`.
const SHORTEST_WORD: usize = 3;

#[derive(Default)]
pub(super) struct Vocabulary(HashMap<Encoding, HashSet<Vec<u8>>>);

impl Vocabulary {
    /// Looks for each of `words` in the site's files of the encoding that comes with it.
    pub fn gather(site: &Site, words: Vec<(Encoding, &[u8])>, progress: Progress) -> Self {
        let mut wanted = HashMap::<_, HashSet<_>>::default();
        for (encoding, word) in words {
            if word.len() >= SHORTEST_WORD || !encoding.decode(word).contains(char::is_alphabetic) {
                wanted.entry(encoding).or_default().insert(word);
            }
        }
        let witnesses = site.entries().filter(|(_, it)| it.is_legacy() && it.few_words.is_empty());
        let witnesses: Vec<_> = witnesses
            .filter_map(|(index, entry)| Some((index, wanted.get_key_value(&entry.old?)?)))
            .collect();
        let found = parallel::map("comparing", progress, &witnesses, |_, &(index, (_, wanted))| {
            // A file that cannot be read now is reported by the next stage.
            let bytes = file::read(&site.tree.files[index].path).unwrap_or_default();
            HashSet::from_iter(non_ascii_words(&bytes).filter_map(|word| wanted.get(word).copied()))
        });
        let mut vocabulary = Self::default();
        for ((_, (&encoding, _)), words) in witnesses.into_iter().zip(found) {
            vocabulary.0.entry(encoding).or_default().extend(words.into_iter().map(Vec::from));
        }
        vocabulary
    }

    pub fn has(&self, encoding: Encoding, word: &[u8]) -> bool {
        self.0.get(&encoding).is_some_and(|words| words.contains(word))
    }
}
