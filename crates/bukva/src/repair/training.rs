//! What `cargo xtask train repair` needs to see of the library.

use super::charset::Hypothesis;
use super::features::Line;
use super::line::Mender;
use super::undo::{Candidate, undo};
use super::{Misreading, Repair, candidates, quotation, steps, stream, triage};

pub use super::charset::ENCODINGS;
pub use super::features::Features;
pub use super::network::{HIDDEN, Network, Weights};
pub use super::pairs::{Pair, PairTable};
pub use super::spelling::{ACCENTED, LOOK_ALIKES};
pub use super::triage::{Symptoms, symptom_names};

/// How many of [`ENCODINGS`] text is misread as. They come first.
pub const READERS: usize = super::charset::Charset::READERS;

/// A line's candidates, each as the text that it gives and its features.
#[derive(Debug)]
pub struct Proposals {
    /// The line's peak of suspicion.
    pub peak: i32,
    /// What triage sees of it, if it passes the screen.
    pub symptoms: Option<Symptoms>,
    /// The one that needs no search, with only the features that cost little.
    pub obvious: Option<(String, Features)>,
    /// Those that the search finds.
    pub searched: Vec<(String, Features)>,
}

/// The candidates for `text`, after a line that had the `previous` misreading.
pub fn propose(text: &str, previous: Option<Misreading>, weights: &Weights) -> Proposals {
    let (suspicion, previous) = (weights.pairs.screen(text), previous.map(hypothesis));
    let line = Line { text, suspicion, previous, weights };
    let is_looked_at = suspicion.peak >= weights.least_suspicion || previous.is_some();
    let obvious = candidates::obvious(text, previous, quotation::may_have_examples(text))
        .filter(|_| is_looked_at);
    let stretches = weights.pairs.stretches(text, weights.least_suspicion);
    let searched = candidates::search(line, &stretches);
    let texts = searched.iter().map(|candidate| apply(text, candidate));
    Proposals {
        peak: suspicion.peak,
        symptoms: (!stretches.is_empty()).then(|| triage::symptoms(line, &stretches)),
        obvious: obvious.map(|only| (apply(text, &only), line.quick_features(&only).0)),
        searched: texts.zip(line.features(&searched)).collect(),
    }
}

/// Whether all of `text` is UTF-8 in some reader's bytes.
pub fn has_obvious_candidate(text: &str) -> bool {
    candidates::obvious(text, None, false).is_some()
}

/// What undoing `misreading` makes of `text`. Where bytes are lost, that is the best to be had.
pub fn undone(text: &str, misreading: Misreading, weights: &Weights) -> Option<String> {
    undo(text, hypothesis(misreading), weights.pairs).map(|candidate| apply(text, &candidate))
}

/// What the language model charges for `text`, in bits.
pub fn model_cost(text: &str) -> f32 {
    crate::model::cost(text)
}

/// [`repair`](super::repair) with other weights.
pub fn repair_with<'a>(text: &'a str, weights: &'static Weights) -> Repair<'a> {
    stream::whole(text, None, Mender::new(weights))
}

fn hypothesis(misreading: Misreading) -> Hypothesis {
    Hypothesis::of(misreading.written_in, misreading.read_as)
}

fn apply(text: &str, candidate: &Candidate) -> String {
    steps::apply(text, candidate.clone(), 1.0, &mut Vec::new())
}
