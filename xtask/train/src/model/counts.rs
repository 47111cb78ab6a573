//! How often each piece of one to three letters occurs in a language.

use std::collections::{BTreeMap, HashMap};

use fst::Streamer;

use super::characters::{self, fold};
use bukva::training::schema::character::Kind;
use bukva::training::schema::ngram;

pub const START: char = ngram::START as u8 as char;
pub const OPEN_START: char = ngram::OPEN_START as u8 as char;
pub const END: char = ngram::END as u8 as char;
pub const OPEN_END: char = ngram::OPEN_END as u8 as char;

/// Up to three letters or word boundaries, padded in front so that shorter ones sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gram(pub [char; 3]);

impl Gram {
    pub fn new(letters: &[char]) -> Self {
        let mut padded = ['\0'; 3];
        padded[3 - letters.len()..].copy_from_slice(letters);
        Self(padded)
    }

    pub fn letters(&self) -> &[char] {
        &self.0[self.0.iter().take_while(|&&symbol| symbol == '\0').count()..]
    }

    pub fn order(self) -> usize {
        self.letters().len()
    }

    pub fn last(self) -> char {
        self.0[2]
    }

    /// All but the last letter.
    pub fn context(self) -> Self {
        Self::new(&self.letters()[..self.order() - 1])
    }

    /// All but the first letter.
    pub fn suffix(self) -> Self {
        Self::new(&self.letters()[1..])
    }

    pub fn followed_by(self, letter: char) -> Self {
        Self([self.0[1], self.0[2], letter])
    }

    pub fn preceded_by(self, letter: char) -> Self {
        Self::new(&[&[letter], self.letters()].concat())
    }
}

/// Counts of n-grams. Those that continue a context may add up to less than the context's own
/// count: the rest is text about which the source says nothing.
#[derive(Clone, Default)]
pub struct Counts(pub BTreeMap<Gram, f64>);

impl Counts {
    /// Lingua keeps only ratios. Read as counts of this many letters, its rarest n-grams, which
    /// are mostly noise, weigh less than one sighting.
    pub const LINGUA_LETTERS: f64 = 4e6;

    pub fn get(&self, gram: Gram) -> f64 {
        self.0.get(&gram).copied().unwrap_or(0.0)
    }

    pub fn add(&mut self, gram: Gram, count: f64) {
        *self.0.entry(gram).or_default() += count;
    }

    /// The number of letters and word ends.
    pub fn total(&self) -> f64 {
        let unigrams = self.0.iter().take_while(|(gram, _)| gram.order() == 1);
        unigrams.filter(|(gram, _)| gram.last() > OPEN_START).map(|(_, count)| count).sum()
    }

    /// Counts one `word` of letters. `apart` is the share of its uses that a space or punctuation
    /// bounds, which is less than one for words that a tokenizer cut from unspaced text.
    pub fn add_word(&mut self, word: &str, weight: f64, apart: f64) {
        let bounded: Vec<char> = [START].into_iter().chain(word.chars()).chain([END]).collect();
        for piece in (1..=3).flat_map(|order| bounded.windows(order)) {
            let bounds = piece.iter().filter(|&&symbol| symbol <= END).count();
            self.add(Gram::new(piece), weight * [1.0, apart, apart * apart][bounds]);
        }
    }

    /// Counts the words of `texts`. A word counts less each time, since the detector reads each once.
    pub fn from_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        const DAMPING: f64 = 0.7;
        let mut uses: HashMap<String, u32> = HashMap::new();
        // Placeholders and markup are not the language's words.
        let is_code =
            |token: &&str| token.is_ascii() && token.contains(['%', '{', '<', '>', '_', '=', '/']);
        for token in texts.flat_map(str::split_whitespace).filter(|token| !is_code(token)) {
            for word in words(token) {
                *uses.entry(word).or_default() += 1;
            }
        }
        let mut counts = Self::default();
        for (word, uses) in BTreeMap::from_iter(uses) {
            counts.add_word(&word, libm::pow(uses.into(), DAMPING), 1.0);
        }
        counts
    }

    /// Recovers counts from Lingua's conditional frequencies of n-grams inside words.
    pub fn from_lingua(model: &fst::Map<Vec<u8>>) -> Self {
        let mut counts = Self::default();
        let mut entries = model.stream();
        while let Some((key, value)) = entries.next() {
            let letters: Vec<char> = String::from_utf8_lossy(key).chars().collect();
            if letters.len() <= 3 {
                let gram = Gram::new(&letters);
                let context = if gram.order() == 1 {
                    Self::LINGUA_LETTERS
                } else {
                    counts.get(gram.context())
                };
                counts.add(gram, context * libm::exp(f64::from_bits(value)));
            }
        }
        // An n-gram starts a word whenever no letter precedes it, and likewise ends one.
        counts.add_remainders(Gram::suffix, |gram| gram.preceded_by(START));
        counts.add_remainders(Gram::context, |gram| gram.followed_by(END));
        let words = counts.0.iter().filter(|(gram, _)| gram.order() == 2 && gram.last() == END);
        let words: f64 = words.map(|(_, count)| count).sum();
        counts.add(Gram::new(&[START]), words);
        counts.add(Gram::new(&[END]), words);
        counts
    }

    fn add_remainders(&mut self, shorten: fn(Gram) -> Gram, extend: fn(Gram) -> Gram) {
        let mut remainders = self.clone();
        for (&gram, count) in self.0.iter().filter(|(gram, _)| gram.order() > 1) {
            remainders.add(shorten(gram), -count);
        }
        for (gram, count) in remainders.0 {
            if gram.order() < 3 && count > 1e-3 {
                self.add(extend(gram), count);
            }
        }
    }

    /// Respells every letter, and drops the n-grams of those that `respell` refuses.
    pub fn respelled(&self, respell: impl Fn(char) -> Option<char>) -> Self {
        let mut counts = Self::default();
        for (gram, &count) in &self.0 {
            let letters = gram
                .letters()
                .iter()
                .map(|&symbol| if symbol <= END { Some(symbol) } else { respell(symbol) });
            if let Some(letters) = letters.collect::<Option<Vec<char>>>() {
                counts.add(Gram::new(&letters), count);
            }
        }
        counts
    }

    /// The counts of the same text with each word written backwards.
    pub fn mirrored(&self) -> Self {
        let mirror = |&letter: &char| match letter {
            START => END,
            END => START,
            _ => letter,
        };
        let reverse =
            |gram: &Gram| Gram::new(&gram.letters().iter().rev().map(mirror).collect::<Vec<_>>());
        Self(self.0.iter().map(|(gram, &count)| (reverse(gram), count)).collect())
    }

    /// Adds `other` as a text of at most this many `letters`, and of at most `most` times its own.
    pub fn merge_as(&mut self, other: &Self, letters: f64, most: f64) {
        self.merge(other, (letters / other.total()).min(most));
    }

    pub fn merge(&mut self, other: &Self, weight: f64) {
        for (&gram, count) in &other.0 {
            self.add(gram, count * weight);
        }
    }
}

/// The runs of letters of one script in `text`, folded.
pub fn words(text: &str) -> Vec<String> {
    let characters = text.chars().filter(|&character| characters::kind(character) != Kind::Mark);
    let characters: Vec<char> = characters.collect();
    let script = |letter| characters::kind(letter).is_letter().then(|| characters::script(letter));
    let runs = characters.chunk_by(|&left, &right| script(left) == script(right));
    let words = runs.filter(|run| script(run[0]).is_some());
    words.map(|word| word.iter().map(|&letter| fold(letter)).collect()).collect()
}
