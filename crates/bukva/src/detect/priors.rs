//! How likely each pairing of encoding and language is, before the bytes are read.

use super::sets::Encodings;
use super::{Hints, tags};
use crate::model::Weights;
use crate::model::schema::BIT;
use crate::model::schema::language::LANGUAGES;
use crate::model::schema::legacy::{COUNT, Legacy};
use crate::simd::{Kernels, Lanes};

// How many times each hint doubles the odds of the languages or encodings that it points to. These
// are estimates: no package records how often a hint is false.
const LANG_BITS: i16 = 5;
const DOMAIN_BITS: i16 = 5;
const LOCALE_BITS: i16 = 3;
const CLAIM_BITS: i16 = 5;
/// How many times markup halves the odds of an encoding that browsers do not know.
const RARE_IN_MARKUP_BITS: i16 = 6;
/// The most that a caller's priors count for one encoding, so that costs fit their lanes.
const GREATEST_PRIOR: f32 = (500 * BIT) as f32;
/// The bits of a lane that has no language, so that it never wins.
const SPARE_LANE: i16 = 400;

/// For each encoding, the bits of supposing it and each language, and 1 in the lanes of the
/// languages that it was not made for. Those cost what its likeliest language does.
static PAIRINGS: [[Lanes; 2]; COUNT] = {
    let mut pairings = [[Lanes([SPARE_LANE; _]), Lanes::ZERO]; COUNT];
    let mut index = 0;
    while index < COUNT {
        let (encoding, [costs, unusual]) = (Legacy::ALL[index], &mut pairings[index]);
        let mut least = i16::MAX;
        let mut lane = 0;
        while lane < LANGUAGES.len() {
            costs.0[lane] = LANGUAGES[lane].rarity;
            if let Some(bits) = LANGUAGES[lane].cost_of(encoding) {
                costs.0[lane] += bits;
                least = if costs.0[lane] < least { costs.0[lane] } else { least };
            }
            lane += 1;
        }
        while lane > 0 {
            lane -= 1;
            if LANGUAGES[lane].cost_of(encoding).is_none() {
                costs.0[lane] += least;
                unusual.0[lane] = 1;
            }
        }
        index += 1;
    }
    pairings
};

/// What is known of the encodings before the language model reads any word.
pub(super) struct Priors<'a> {
    hints: &'a Hints<'a>,
    pub weights: &'a Weights,
    /// What the hints take off the cost of each encoding.
    pub bonuses: Lanes,
    /// The encodings that may be chosen. There is always one.
    pub allowed: Encodings,
    /// The encodings that are tried only if they read better than all the others.
    pub reserves: Encodings,
    pub shortlist_margin: i16,
}

impl<'a> Priors<'a> {
    #[inline(always)]
    pub fn new(window: &[u8], hints: &'a Hints) -> Self {
        let allowed = Encodings::ALL.without(hints.excluded);
        let mut priors = Self {
            hints,
            weights: hints.weights,
            bonuses: Lanes::ZERO,
            allowed: if allowed.len() == 0 {
                Encodings::only(Legacy::Windows1252)
            } else {
                allowed
            },
            reserves: Encodings::default(),
            shortlist_margin: hints.weights.shortlist_margin,
        };
        if has_tag(window) {
            priors.reserves = Encodings::RARE;
            priors.shortlist_margin = hints.weights.shortlist_margin_in_markup;
            priors.bonuses.0[Encodings::RARE.0.trailing_zeros() as usize..]
                .fill(-RARE_IN_MARKUP_BITS * hints.weights.doubling);
        }
        for encoding in Encodings::of(hints.claimed.iter().copied()).iter() {
            priors.favour(encoding, CLAIM_BITS * hints.weights.doubling);
        }
        for &(encoding, bits) in hints.priors {
            let bonus = bits * f32::from(hints.weights.doubling);
            if let Some(encoding) = Legacy::of(encoding) {
                priors.favour(encoding, bonus.clamp(-GREATEST_PRIOR, GREATEST_PRIOR) as i16);
            }
        }
        priors
    }

    fn favour(&mut self, encoding: Legacy, bonus: i16) {
        self.bonuses.0[encoding as usize] += bonus;
        if bonus > 0 {
            self.reserves = self.reserves.without(Encodings::only(encoding));
        }
    }

    /// Gives `declared` its head start, in place of any other.
    pub fn trust(&mut self, declared: Legacy) {
        let weights = self.weights;
        let claims =
            self.hints.claimed.iter().filter(|&&claim| Legacy::of(claim) == Some(declared));
        let named = tags::named_by(self.hints.lang);
        let is_in_language = (LANGUAGES.iter().enumerate())
            .any(|(lane, language)| named >> lane & 1 != 0 && language.cost_of(declared).is_some());
        let agreeing = claims.count().clamp(1, 3) as i16 - 1 + i16::from(is_in_language);
        let trust =
            if declared == Legacy::Windows1252 { weights.trust_in_default } else { weights.trust };
        self.bonuses.0[declared as usize] = 0;
        self.favour(declared, trust + agreeing * weights.trust_in_agreement);
        self.allowed = self.allowed.with(Encodings::only(declared));
    }

    /// What the hints add to the cost of each language.
    pub fn languages(&self) -> Lanes {
        let mut costs = Lanes::ZERO;
        let Hints { tld, lang, locale, .. } = *self.hints;
        let mut favour = |mut languages: tags::Languages, bits: i16| {
            while languages != 0 {
                costs.0[languages.trailing_zeros() as usize] -= bits * self.weights.doubling;
                languages &= languages - 1;
            }
        };
        favour(tld.map_or(0, tags::of_region), DOMAIN_BITS);
        for (tag, bits) in [(lang, LANG_BITS), (locale, LOCALE_BITS)] {
            let named = tags::named_by(tag);
            favour(named, bits);
            favour(named & tags::suggested_by(tag), bits / 2);
        }
        costs
    }

    /// The cost of supposing `encoding` with each language, given [`Self::languages`].
    #[inline(always)]
    pub fn of(&self, kernels: impl Kernels, encoding: Legacy, languages: Lanes) -> Lanes {
        let [bits, unusual] = &PAIRINGS[encoding as usize];
        let Weights { doubling, unusual_pairing, .. } = *self.weights;
        let mut costs = languages;
        for ((cost, bits), unusual) in costs.0.iter_mut().zip(&bits.0).zip(&unusual.0) {
            *cost += bits * doubling + unusual * unusual_pairing;
        }
        kernels.above(costs, self.bonuses.0[encoding as usize], i16::MAX)
    }
}

/// Whether an HTML or XML tag opens near the start of `window`.
#[inline(always)]
fn has_tag(window: &[u8]) -> bool {
    const REACH: usize = 1024;
    let start = &window[..window.len().min(REACH)];
    // Subtitles have `<i>` and `</i>`, and code has `a<b`, so it takes a longer name.
    memchr::memchr_iter(b'<', start).any(|at| match start[at + 1..] {
        [b'/', b'i' | b'b' | b'u', b'>', ..] | [b'/', b'f', b'o', b'n', b't', ..] => false,
        [b'/' | b'!' | b'?', next, ..] => next.is_ascii_alphabetic(),
        _ => false,
    })
}
