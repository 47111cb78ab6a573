//! The detector under weights that the trainer is trying.

use super::{Encodings, Hints, Priors, Shortlist};
use crate::Encoding;
use crate::model::Weights;
use crate::model::schema::legacy::Legacy;

/// Each plausible reading with its chance, best first, and how many times the model read a word.
///
/// Bit `n` of `excluded` rules out the `n`th of [`Legacy::ALL`].
pub fn readings(window: &[u8], excluded: u64, weights: &Weights) -> (Vec<(Legacy, f32)>, u32) {
    let hints = Hints { excluded: Encodings(excluded), weights, ..Hints::default() };
    let priors = Priors::new(window, &hints);
    super::readings(&Shortlist::new(window, &priors), &priors)
}

/// The encoding that overrules `declared`, if one does.
pub fn challenge(window: &[u8], declared: Encoding, weights: &Weights) -> Option<Encoding> {
    let hints = Hints { weights, ..Hints::default() };
    super::challenge(window, declared, &hints).map(|better| better.encoding)
}
