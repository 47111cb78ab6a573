//! Which ASCII-compatible legacy encoding do these bytes read best in?
//!
//! Byte pairs draw up a [`shortlist`], and the language model holds a [`contest`] among what is
//! left. A window is raw bytes of a page, markup and all. It may be cut inside a character at its
//! end, and a few of its bytes may be corrupt.

mod contest;
mod language;
mod price;
mod priors;
mod refutation;
mod sample;
mod sets;
mod shortlist;
mod surroundings;
#[cfg(test)]
mod tests;

use priors::Priors;
pub(crate) use sample::is_delimiter;
pub(crate) use sets::to_public;
use sets::{Encodings, from_public};

use crate::Encoding;
use crate::model::schema::legacy::Legacy;

/// No sample rules out a page that changes encoding further on.
const GREATEST_CONFIDENCE: f32 = 0.999;
/// Naming a language takes longer than finding the encoding, so unlikely candidates go without.
const LEAST_CONFIDENCE_WITH_LANGUAGE: f32 = 0.01;
/// A ranking is filled up to this length with runners-up.
const SHORTEST_RANKING: usize = 4;

/// An encoding that the bytes may be in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The encoding.
    pub encoding: Encoding,
    /// The BCP 47 tag of the language that the text seems to be in, when read so.
    pub language: Option<&'static str>,
    /// The chance that this encoding gives the right text, from 0 to 1.
    pub confidence: f32,
}

/// What is known of a page besides its bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints<'a> {
    /// The last label of the URL's host, in lower case.
    pub tld: Option<&'a str>,
    /// The page's own `lang`, as written.
    pub lang: Option<&'a str>,
    /// The user's locale, as a BCP 47 or POSIX tag.
    pub locale: Option<&'a str>,
    /// Encodings that weaker or refuted declarations name.
    pub claimed: &'a [Encoding],
}

/// The best candidate, without its language.
pub(crate) fn guess(window: &[u8], hints: &Hints) -> Candidate {
    let shortlist = shortlist::draw_up(window, None);
    if let Some(encoding) = shortlist.settled() {
        return candidate(encoding, 1.0);
    }
    let standings = contest::hold(shortlist.window, shortlist.encodings, &Priors::new(hints));
    candidate(standings.winner(), standings.confidence(standings.winner()))
}

/// A candidate for each plausible reading, best first; never none. A few others follow, with no
/// confidence and no language, for a person to choose from.
pub(crate) fn rank(window: &[u8], hints: &Hints) -> Vec<Candidate> {
    let priors = Priors::new(hints);
    let shortlist = shortlist::draw_up(window, None);
    let mut readings = Vec::with_capacity(SHORTEST_RANKING);
    if let Some(encoding) = shortlist.settled() {
        readings.push((encoding, 1.0));
    } else {
        let standings = contest::hold(shortlist.window, shortlist.encodings, &priors);
        readings.extend(standings.readings().map(|it| (it, standings.confidence(it))));
        readings.sort_by_key(|&(it, _)| (standings.cost(it), it as usize));
    }
    let mut ranking = Vec::with_capacity(SHORTEST_RANKING);
    for &(encoding, confidence) in &readings {
        let is_likely = ranking.is_empty() || confidence >= LEAST_CONFIDENCE_WITH_LANGUAGE;
        let language = if is_likely { language::name(window, encoding, &priors) } else { None };
        ranking.push(Candidate { language, ..candidate(encoding, confidence) });
    }
    let others = shortlist.runners_up(readings.iter().map(|&(encoding, _)| encoding));
    ranking.extend(
        others.take(SHORTEST_RANKING.saturating_sub(readings.len())).map(|it| candidate(it, 0.0)),
    );
    ranking
}

/// A better candidate, if the bytes are nonsense in `declared` and good text in it.
pub(crate) fn challenge(window: &[u8], declared: Encoding, hints: &Hints) -> Option<Candidate> {
    let declared = from_public(declared)?;
    let shortlist = shortlist::draw_up(window, Some(declared));
    if shortlist.confirms(declared) {
        return None;
    }
    let entrants = shortlist.encodings.with(Encodings::only(declared));
    let mut priors = Priors::new(hints);
    priors.declared = Some(declared);
    let disputed = if entrants == shortlist.encodings { shortlist.window } else { window };
    let standings = contest::hold(disputed, entrants, &priors);
    let winner = standings.winner();
    let is_refuted = !standings.read_alike(declared, winner)
        && refutation::is_borne_out(window, declared, winner);
    is_refuted.then(|| candidate(winner, standings.confidence(winner)))
}

fn candidate(encoding: Legacy, confidence: f32) -> Candidate {
    Candidate {
        encoding: to_public(encoding),
        language: None,
        confidence: confidence.min(GREATEST_CONFIDENCE),
    }
}
