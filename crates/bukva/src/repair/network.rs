//! The decision: fitted weights turn each candidate's features into a score.
//!
//! A score is the log of the odds that the candidate is right, against leaving the line alone. It
//! comes from a network with one small hidden layer, since features matter together: a gain of ten
//! bits is proof for `Ã©` in a word, and chance in a list of letters.

use super::charset::{Charset, Hypothesis};
use super::features::Features;
use super::pairs::PairTable;
use crate::simd::with_kernels;

/// The number of hidden units.
pub const HIDDEN: usize = 32;

/// All that `cargo xtask train repair` fits.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// The figures of pairs of characters.
    pub pairs: PairTable,
    /// How rare each misreading is, in bits, by writer and reader.
    pub rarities: &'static [[u8; Charset::READERS]],
    /// A line whose suspicion peaks below this is not searched.
    pub least_suspicion: i32,
    /// Below this, it is not even taken for more of the UTF-8 that the lines before it had.
    pub least_suspicion_after_utf8: i32,
    /// Scores an obvious candidate from the features that cost little.
    pub quick: Network,
    /// An obvious candidate with this score needs no second look.
    pub sure_score: f32,
    /// Scores a line's chance of being mended by a search.
    pub triage: Network,
    /// A line with a lower score is not searched.
    pub least_triage_score: f32,
    /// Score each candidate of a search. They are fitted from different starts, and their mean is
    /// steadier than any one of them on text that is unlike the training's.
    pub search: &'static [Network],
}

impl Weights {
    pub(super) fn rarity(&self, Hypothesis { writer, reader }: Hypothesis) -> i32 {
        self.rarities[writer.0][reader.0].into()
    }

    /// The score of a candidate of a search.
    pub fn score(&self, Features(features): &Features) -> f32 {
        let scores = self.search.iter().map(|network| network.score(features));
        scores.sum::<f32>() / self.search.len() as f32
    }

    /// Whether a line with this `peak` of suspicion may have the `previous` line's damage.
    pub(super) fn may_go_on(&self, previous: Hypothesis, peak: i32) -> bool {
        previous.writer != Charset::UTF_8 || peak >= self.least_suspicion_after_utf8
    }
}

/// The weights of one network.
#[derive(Clone, Copy, Debug)]
pub struct Network {
    /// Each feature's name, and its weight in each hidden unit.
    pub inputs: &'static [(&'static str, [f32; HIDDEN])],
    /// Each hidden unit's weight in the score.
    pub outputs: [f32; HIDDEN],
    /// The score before any evidence.
    pub bias: f32,
}

impl Network {
    /// The score of as many `features` as it has inputs.
    pub fn score(&self, features: &[f32]) -> f32 {
        with_kernels!(_kernels => self.run(features))
    }

    /// Every level adds in the same order, so all give the same score.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "it is vectorised in every kind of build")]
    fn run(&self, features: &[f32]) -> f32 {
        let mut hidden = [0.0f32; HIDDEN];
        for (&value, (_, weights)) in features.iter().zip(self.inputs) {
            for unit in 0..HIDDEN {
                hidden[unit] += value * weights[unit];
            }
        }
        // One running sum would have to wait for each addition.
        let mut sums = [0.0; 4];
        for unit in 0..HIDDEN {
            sums[unit % 4] +=
                if hidden[unit] > 0.0 { hidden[unit] } else { 0.0 } * self.outputs[unit];
        }
        self.bias + sums.iter().sum::<f32>()
    }
}

/// The chance that the candidate with the `best` score is right, and not one of its rivals or the
/// line as it stands. `scores` include the best.
pub(super) fn confidence(best: f32, scores: &[f32]) -> f32 {
    1.0 / scores.iter().chain(&[0.0]).map(|score| (score - best).exp()).sum::<f32>()
}
