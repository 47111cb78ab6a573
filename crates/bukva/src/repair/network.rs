//! The decision: fitted weights turn each candidate's features into a score.
//!
//! A score is the log of the odds that the candidate is right, against leaving the line alone. It
//! comes from a network with one small hidden layer, since features matter together: a gain of ten
//! bits is proof for `Ã©` in a word, and chance in a list of letters.

use super::charset::{Charset, Hypothesis};
use super::features::Features;
use super::pairs::PairTable;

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
    /// An obvious candidate with this score needs no second look.
    pub sure_score: f32,
    /// Each feature's name, and its weight in each hidden unit.
    pub inputs: &'static [(&'static str, [f32; HIDDEN])],
    /// Each hidden unit's weight in the score.
    pub outputs: [f32; HIDDEN],
    /// The score before any evidence.
    pub bias: f32,
}

impl Weights {
    pub(super) fn rarity(&self, Hypothesis { writer, reader }: Hypothesis) -> i32 {
        self.rarities[writer.0][reader.0].into()
    }

    #[allow(clippy::needless_range_loop, reason = "it is vectorised in every kind of build")]
    pub(super) fn score(&self, features: &Features) -> f32 {
        let mut hidden = [0.0; HIDDEN];
        for (&value, (_, weights)) in features.0.iter().zip(self.inputs) {
            if value != 0.0 {
                for unit in 0..HIDDEN {
                    hidden[unit] += value * weights[unit];
                }
            }
        }
        let terms = hidden.iter().zip(self.outputs).map(|(sum, weight)| sum.max(0.0) * weight);
        self.bias + terms.sum::<f32>()
    }
}

/// The chance that the candidate with the `best` score is right, and not one of its rivals or the
/// line as it stands. `scores` include the best.
pub(super) fn confidence(best: f32, scores: &[f32]) -> f32 {
    1.0 / scores.iter().chain(&[0.0]).map(|score| (score - best).exp()).sum::<f32>()
}
