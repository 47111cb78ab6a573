//! The text that simulated sites are filled with.

use std::collections::{BTreeMap, BTreeSet};

use bukva::Encoding;

use crate::corpus::{Document, Split};
use crate::detector::cases::{Generator, Shape};
use crate::random::Random;

const PHRASES: usize = 200_000;
/// A language has to have this many phrases in an encoding to fill a site.
const FEWEST: usize = 60;

/// Sentences and scraps of one language that go beyond ASCII, as they are spelt in one encoding.
pub struct Pool {
    pub language: String,
    pub encoding: Encoding,
    lines: Vec<String>,
    scraps: Vec<String>,
}

impl Pool {
    /// A few sentences.
    pub fn prose(&self, random: &mut Random) -> Vec<&str> {
        (0..1 << random.below(4)).map(|_| random.pick(&self.lines).as_str()).collect()
    }

    /// Letters of the language in a row, as in code that transliterates or changes case.
    pub fn letters(&self, random: &mut Random) -> String {
        let letters = (0..30).flat_map(|_| random.pick(&self.lines).chars());
        let letters: BTreeSet<_> =
            letters.filter(|letter| letter.is_alphabetic() && !letter.is_ascii()).collect();
        let letters = letters.into_iter().skip(random.below(4)).take(4 << random.below(5));
        letters.map(String::from).collect::<Vec<_>>().join(*random.pick(&["', '", "-", " ", ""]))
    }

    /// One to five words, an amount, or a list of letters.
    pub fn scrap(&self, random: &mut Random) -> &str {
        random.pick::<String>(&self.scraps)
    }
}

pub struct Phrases(Vec<Pool>);

impl Phrases {
    pub fn new(documents: &[Document], split: Split) -> Self {
        let is_short = |shape: Shape| !shape.is_whole_file() && shape != Shape::Noise;
        let mut pools = BTreeMap::new();
        for case in Generator::new(documents, split).draw(PHRASES, is_short) {
            let (language, encoding) = (case.language, case.encoding.encoding());
            let pool = pools.entry((language.clone(), encoding)).or_insert_with(|| Pool {
                language,
                encoding,
                lines: Vec::new(),
                scraps: Vec::new(),
            });
            // These would end the string, the comment or the element that the text is put in.
            let text = encoding.decode(&case.bytes).replace(['\'', '\\', '<', '*', '\n'], " ");
            if case.shape == Shape::Line { &mut pool.lines } else { &mut pool.scraps }.push(text);
        }
        let is_full = |pool: &Pool| pool.lines.len().min(pool.scraps.len()) >= FEWEST / 2;
        Self(pools.into_values().filter(is_full).collect())
    }

    /// One of the `wanted` pools, each as often as the model's priors say that it occurs.
    pub fn pick(&self, random: &mut Random, wanted: impl Fn(&Pool) -> bool) -> Option<&Pool> {
        let pools = self.0.iter().filter(|pool| wanted(pool));
        let weighted: Vec<_> = pools.map(|pool| (pool, pool.scraps.len() as f64)).collect();
        (!weighted.is_empty()).then(|| random.weighted(&weighted))
    }
}
