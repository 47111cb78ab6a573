//! The last check before a declaration is overruled.
//!
//! Overruling a true declaration is the worse mistake, so it is not enough for another encoding to
//! win. It must read as good text, and do so nearly everywhere that the two differ.

use super::price;
use super::sample::{Sample, Word};
use super::sets::{Bytes, Encodings};
use crate::model::Weights;
use crate::model::schema::BIT;
use crate::model::schema::legacy::Legacy;
use crate::simd::{Kernels, with_kernels};

/// A word speaks for an encoding if it costs this much less in it than in the other, and less
/// than unknown text.
const CLEARLY: i16 = 9 * BIT;
/// The declaration stands if more than one word in this many speaks for it, as on a page that
/// quotes garbled text.
const DISSENT: u32 = 4;

/// Whether `window` is good text in `rival` where it is not in `declared`.
pub(super) fn confirms(window: &[u8], declared: Legacy, rival: Legacy, weights: &Weights) -> bool {
    with_kernels!(kernels => run(kernels, window, declared, rival, weights))
}

#[inline(always)]
fn run(
    kernels: impl Kernels,
    window: &[u8],
    declared: Legacy,
    rival: Legacy,
    weights: &Weights,
) -> bool {
    let disputed = Bytes::disputed_by(Encodings::only(declared).with(Encodings::only(rival)));
    let mut sample = Sample::new(window);
    let (mut for_declared, mut for_rival, mut fluency) =
        (0, 0, i32::from(weights.challenger_allowance));
    let (mut declared_signs, mut rival_signs) = (0, 0);
    while let Some(sampled @ Word { bytes: word, .. }) = sample.next(kernels, disputed) {
        let as_declared =
            kernels.least(price::read_in(sampled, declared, &mut declared_signs, weights));
        let as_rival = kernels.least(price::read_in(sampled, rival, &mut rival_signs, weights));
        let best = as_declared.min(as_rival);
        let ceiling = price::ceiling(word, best, weights);
        if ceiling < best {
            continue;
        }
        let (as_declared, as_rival) = (as_declared.min(ceiling), as_rival.min(ceiling));
        let unknown = price::as_unknown(word, weights) + weights.challenger_word;
        for_declared += u32::from(as_declared + CLEARLY < as_rival && as_declared < unknown);
        for_rival += u32::from(as_rival < as_declared);
        // Anything that is well formed is better than what is not.
        let bar =
            if price::is_malformed(word, declared) { unknown.max(as_declared) } else { unknown };
        fluency += i32::from((bar - as_rival).max(-weights.worst_word));
    }
    fluency > 0 && for_rival > 0 && for_declared * DISSENT <= for_declared + for_rival
}
