//! Which legacy encoding that extends ASCII do these bytes read best in?
//!
//! Byte pairs draw up a [`shortlist`], and the language model then [`scores`] words in what is
//! left. A window is raw bytes of a text, markup and all. It may be cut inside a character at its
//! end, and a few of its bytes may be corrupt.

mod language;
mod pairs;
mod price;
mod priors;
mod refutation;
mod sample;
mod scores;
mod second_look;
mod sets;
mod shortlist;
mod surroundings;
mod tags;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub mod trial;

use priors::Priors;
pub(crate) use sample::is_delimiter;
pub(crate) use sets::Encodings;
use shortlist::Shortlist;
pub(crate) use shortlist::has_usual_pairs;

use crate::Encoding;
use crate::model::Weights;
use crate::model::schema::legacy::Legacy;

/// No sample rules out a text that changes encoding further on.
const GREATEST_CONFIDENCE: f32 = 0.999;
/// Naming a language takes longer than finding the encoding, so unlikely candidates go without.
const LEAST_CONFIDENCE_WITH_LANGUAGE: f32 = 0.01;
/// A ranking is filled up to this length with runners-up.
const SHORTEST_RANKING: usize = 4;

/// An encoding that the bytes may be in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The encoding.
    pub encoding: Encoding,
    /// The BCP 47 tag of the language that the text seems to be in, when read so.
    pub language: Option<&'static str>,
    /// The chance that this encoding gives the right text, from 0 to 1.
    pub confidence: f32,
}

/// What is known of a text besides its bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints<'a> {
    /// The last label of the URL's host, in lower case.
    pub tld: Option<&'a str>,
    /// The page's own `lang`, as written.
    pub lang: Option<&'a str>,
    /// The user's locale, as a BCP 47 or POSIX tag.
    pub locale: Option<&'a str>,
    /// The encoding that each declaration names.
    pub claimed: &'a [Encoding],
    /// The caller's priors: each encoding once, with the logarithm to base 2 of its odds.
    pub priors: &'a [(Encoding, f32)],
    /// The encodings that must not be guessed.
    pub excluded: Encodings,
    pub weights: &'a Weights,
}

/// The best candidate, without its language.
pub(crate) fn guess(window: &[u8], hints: &Hints) -> Candidate {
    let priors = Priors::new(window, hints);
    let shortlist = Shortlist::new(window, &priors);
    let (best, confidence) = shortlist.settled().map(|best| (best, 1.0)).unwrap_or_else(|| {
        let scores = scores::score(&shortlist, &priors);
        (scores.best(), scores.confidence(scores.best()))
    });
    match second_look::better_evidence(window, best.encoding(), hints) {
        Some(later) => guess(later, hints),
        None => candidate(best, confidence),
    }
}

/// A candidate for each plausible reading, best first; never none. A few others follow, with no
/// confidence and no language, for a person to choose from.
pub(crate) fn rank(window: &[u8], hints: &Hints) -> Vec<Candidate> {
    let priors = Priors::new(window, hints);
    let shortlist = Shortlist::new(window, &priors);
    let (readings, _) = readings(&shortlist, &priors);
    if let Some(later) = second_look::better_evidence(window, readings[0].0.encoding(), hints) {
        return rank(later, hints);
    }
    let mut ranking = Vec::with_capacity(SHORTEST_RANKING);
    for &(encoding, confidence) in &readings {
        let is_likely = ranking.is_empty() || confidence >= LEAST_CONFIDENCE_WITH_LANGUAGE;
        let language = if is_likely { language::name(window, encoding, &priors) } else { None };
        ranking.push(Candidate { language, ..candidate(encoding, confidence) });
    }
    let allowed = priors.allowed.without(priors.reserves);
    let others = shortlist.runners_up(allowed, readings.iter().map(|&(encoding, _)| encoding));
    let others = others.take(SHORTEST_RANKING.saturating_sub(readings.len()));
    ranking.extend(others.map(|encoding| candidate(encoding, 0.0)));
    ranking
}

/// An encoding for each plausible reading with its chance, best first, and the work that it took.
fn readings(shortlist: &Shortlist, priors: &Priors) -> (Vec<(Legacy, f32)>, u32) {
    if let Some(encoding) = shortlist.settled() {
        return (vec![(encoding, 1.0)], 0);
    }
    let scores = scores::score(shortlist, priors);
    let mut readings: Vec<_> = scores.readings().map(|encoding| (encoding, 0.0)).collect();
    readings.sort_by_key(|&(encoding, _)| (scores.cost(encoding), encoding));
    let (best, confidence) = (readings[0].0, scores.confidence(readings[0].0));
    for (encoding, chance) in &mut readings {
        *chance = confidence * scores.odds(*encoding, best);
    }
    (readings, scores.work)
}

/// A better candidate, if the bytes are nonsense in `declared` and good text in it.
pub(crate) fn challenge(window: &[u8], declared: Encoding, hints: &Hints) -> Option<Candidate> {
    let declared = Legacy::of(declared)?;
    let mut priors = Priors::new(window, hints);
    priors.trust(declared);
    let mut shortlist = Shortlist::new(window, &priors);
    if shortlist.confirms(declared) {
        return None;
    }
    if !shortlist.encodings.contains(declared) {
        shortlist.encodings = shortlist.encodings.with(Encodings::only(declared));
        shortlist.window = window;
    }
    let scores = scores::score(&shortlist, &priors);
    let best = scores.best();
    let is_refuted = !scores.read_alike(declared, best)
        && refutation::confirms(window, declared, best, hints.weights);
    is_refuted.then(|| candidate(best, scores.confidence(best)))
}

/// The language of decoded `text`.
pub(crate) fn language_of(text: &str, hints: &Hints) -> Option<&'static str> {
    language::name_in_text(text, &Priors::new(&[], hints))
}

fn candidate(encoding: Legacy, confidence: f32) -> Candidate {
    Candidate {
        encoding: encoding.encoding(),
        language: None,
        confidence: confidence.min(GREATEST_CONFIDENCE),
    }
}
