//! Counts the table of character pairs.

use std::collections::HashMap;

use bukva::training::repair::{Pair, PairTable, model_cost};

/// A pair that weighs less than this may be a slip, and stays unknown.
const LEAST_WEIGHT: f64 = 2.0;

/// The weights of pairs, by their keys.
#[derive(Clone, Default)]
pub struct Counts {
    good: HashMap<u32, f64>,
    /// The pairs that damage made.
    garbled: HashMap<u32, f64>,
    /// How often each first character of a pair occurs in good text, before anything.
    firsts: HashMap<u32, f64>,
    /// The first character of each pair, as a key of `firsts`.
    first_of: HashMap<u32, u32>,
}

/// All the pairs in `text`, each with whether the table has a place for it.
fn pairs(text: &str) -> impl Iterator<Item = (char, char, bool)> {
    let pairs = [' '].into_iter().chain(text.chars()).zip(text.chars().chain([' ']));
    pairs.map(|(first, second)| (first, second, !first.is_ascii() || !second.is_ascii()))
}

impl Counts {
    pub fn add_good(&mut self, text: &str, weight: f64) {
        pairs(text).for_each(|(first, second, _)| self.add_pair(first, second, weight));
    }

    fn add_pair(&mut self, first: char, second: char, weight: f64) {
        let context = PairTable::key(first, ' ');
        *self.firsts.entry(context).or_default() += weight;
        if !first.is_ascii() || !second.is_ascii() {
            let key = PairTable::key(first, second);
            *self.good.entry(key).or_default() += weight;
            // Where the table ignores the first character, take it for the usual one.
            let is_shared = key == PairTable::key('一', second);
            let context = if is_shared { PairTable::key('一', ' ') } else { context };
            self.first_of.entry(key).or_insert(context);
        }
    }

    /// Adds the ideographs and Korean syllables, as often as the language model expects them. It
    /// has learnt from dictionaries, which have many that the corpus lacks.
    pub fn add_dictionary_characters(&mut self) {
        const CHARACTERS: f64 = 2e6;
        let wide = ('一'..='龥').chain('가'..='힣').map(String::from);
        let odds = |text: &str| libm::exp2(-f64::from(model_cost(text)));
        let odds: Vec<(f64, String)> = wide.map(|text| (odds(&text), text)).collect();
        let total: f64 = odds.iter().map(|entry| entry.0).sum();
        for (odds, text) in odds {
            let character = text.chars().next().unwrap_or_default();
            self.add_pair('一', character, CHARACTERS * odds / total);
        }
    }

    /// Adds a pair that is this `share` of a language's letters. The language model has learnt from
    /// far more text than the corpus has, and knows such pairs as `ßn`.
    pub fn add_letters(&mut self, [first, second]: [char; 2], share: f64) {
        const LETTERS: f64 = 1e5;
        // Wide characters come from `add_dictionary_characters`.
        if first.max(second) < '\u{3000}' {
            self.add_pair(first, second, LETTERS * share);
        }
    }

    pub fn add_garbled(&mut self, garbled: &str, original: &str) {
        let keys =
            |text| pairs(text).filter(|pair| pair.2).map(|pair| PairTable::key(pair.0, pair.1));
        let mut unchanged: Vec<u32> = keys(original).collect();
        unchanged.sort_unstable();
        let made: Vec<u32> =
            keys(garbled).filter(|key| unchanged.binary_search(key).is_err()).collect();
        // Where damage makes few pairs, the screen needs each of them more.
        // One accent for another makes the fewest, and the most ordinary.
        let is_latin = |text: &str| !text.contains(|next| next > '\u{24F}');
        let are_accents = garbled.chars().count() == original.chars().count()
            && is_latin(garbled)
            && is_latin(original);
        let weight = if are_accents { 2.5 } else { 1.0 } / (made.len() as f64).sqrt();
        made.into_iter().for_each(|key| *self.garbled.entry(key).or_default() += weight);
    }

    pub fn merged(mut self, other: &Self) -> Self {
        for (own, theirs) in [
            (&mut self.good, &other.good),
            (&mut self.garbled, &other.garbled),
            (&mut self.firsts, &other.firsts),
        ] {
            theirs.iter().for_each(|(&key, count)| *own.entry(key).or_default() += count);
        }
        self.first_of.extend(&other.first_of);
        self
    }

    /// Where a bucket is full, the rarest pairs are left out.
    pub fn table(&self) -> PairTable {
        let [good, garbled] = [&self.good, &self.garbled].map(|weights| {
            let mut sorted: Vec<(u32, f64)> =
                weights.iter().map(|(&key, &weight)| (key, weight)).collect();
            sorted.sort_unstable_by(|left, right| {
                right.1.total_cmp(&left.1).then(left.0.cmp(&right.0))
            });
            sorted
        });
        let total = |weights: &[(u32, f64)]| weights.iter().map(|entry| entry.1).sum::<f64>();
        let scale = total(&good) / total(&garbled);
        let is_enough = |entry: &&(u32, f64)| entry.1 >= LEAST_WEIGHT;
        let known = good.iter().take_while(is_enough).map(|&(key, weight)| {
            let context =
                self.firsts.get(&self.first_of[&key]).copied().unwrap_or_default() + 100.0;
            let garbled = self.garbled.get(&key).copied().unwrap_or_default() + 0.1;
            (key, Pair::new(libm::log2(context / weight), libm::log2(garbled * scale / weight)))
        });
        let is_unknown = |entry: &&(u32, f64)| {
            self.good.get(&entry.0).is_none_or(|&weight| weight < LEAST_WEIGHT)
        };
        let only_garbled = garbled
            .iter()
            .take_while(is_enough)
            .filter(is_unknown)
            .map(|entry| (entry.0, Pair::GARBLED));
        let mut bytes = Box::new([Pair::UNKNOWN.0; PairTable::SIZE]);
        for (key, pair) in known.chain(only_garbled) {
            let (start, fingerprint) = PairTable::place(key);
            if let Some(at) = (start..start + 4).find(|at| bytes[at + 4] == Pair::UNKNOWN.0) {
                (bytes[at], bytes[at + 4]) = (fingerprint, pair.0);
            }
        }
        PairTable(Box::leak(bytes))
    }
}
