//! What a caller knows of the encoding, short of naming it.

use super::signature::are_related;
use super::{Policy, Sniffer};
use crate::detect::{self, Encodings};
use crate::model::schema::legacy::Legacy;
use crate::{Candidate, Encoding};

#[derive(Clone, Debug, Default)]
pub(super) struct Priors {
    /// Each favoured or doubted encoding once, with the logarithm to base 2 of its odds.
    pub odds: Vec<(Encoding, f32)>,
    /// The legacy encodings that the caller has not allowed.
    excluded: Encodings,
    /// The others that the caller has allowed, if it has named any encodings.
    others: Option<Vec<Encoding>>,
}

impl Sniffer {
    /// Makes a legacy `encoding` likelier: each of `bits` doubles its odds, and a negative number
    /// lowers them. Calls add up. A prior settles close calls, and loses to clear text.
    ///
    /// ```
    /// use bukva::{Encoding, Sniffer};
    ///
    /// let sniffer = Sniffer::new().prior(Encoding::WINDOWS_1251, 10.0);
    /// assert_eq!(sniffer.decode(b"1 \xe0 2")?.text, "1 а 2");
    /// assert_eq!(sniffer.decode(b"d\xe9j\xe0 l'\xe9t\xe9")?.text, "déjà l'été");
    /// # Ok::<(), bukva::Error>(())
    /// ```
    pub fn prior(mut self, encoding: Encoding, bits: f32) -> Self {
        let encoding = Legacy::of(encoding).map_or(encoding, Legacy::encoding);
        match self.priors.odds.iter_mut().find(|(known, _)| *known == encoding) {
            Some((_, sum)) => *sum += bits,
            None => self.priors.odds.push((encoding, bits)),
        }
        self
    }

    /// Sets the only legacy encodings that may be guessed. If it names none that the
    /// [detector](crate::detect()) knows, windows-1252 stands in.
    ///
    /// Declarations still count, UTF-8, UTF-16 and UTF-32 are still recognised, and markup in a
    /// prohibited encoding is still refused.
    pub fn encodings(mut self, encodings: impl IntoIterator<Item = Encoding>) -> Self {
        let (legacy, others): (Vec<_>, _) =
            encodings.into_iter().partition(|&encoding| Legacy::of(encoding).is_some());
        self.priors.excluded = Encodings::ALL.without(Encodings::of(legacy));
        self.priors.others = Some(others);
        self
    }

    /// The encoding that a signature shows if the caller allows it, or else its allowed relative.
    pub(super) fn allowed_for(&self, found: Encoding) -> Option<Encoding> {
        let is_unicode =
            found.is_utf16() || matches!(found, Encoding::UTF_32LE | Encoding::UTF_32BE);
        match &self.priors.others {
            Some(others) if !is_unicode && !others.contains(&found) => {
                others.iter().copied().find(|&other| are_related(found, other))
            }
            _ => Some(found),
        }
    }

    /// The chance that `encoding` gives the right text for `bytes`, and the language when read so.
    ///
    /// Like [`Self::candidates`], it goes by the content and the hints, and reads no declaration.
    ///
    /// ```
    /// use bukva::{Encoding, Sniffer};
    ///
    /// let bytes = b"Die Br\xfccke f\xfchrt \xfcber die Stra\xdfe";
    /// let score = Sniffer::new().score(bytes, Encoding::ISO_8859_15);
    /// assert!(score.confidence > 0.99 && score.language == Some("de"));
    /// assert!(Sniffer::new().score(bytes, Encoding::KOI8_R).confidence < 0.01);
    /// ```
    pub fn score(&self, bytes: &[u8], encoding: Encoding) -> Candidate {
        let mut candidates = self.candidates(bytes);
        candidates.retain(|candidate| candidate.confidence > 0.0);
        // Alone in the list, it needs no comparing with others: the start will do for its language.
        let is_alone = candidates.iter().all(|candidate| candidate.encoding == encoding);
        let text = encoding.decode(if is_alone { self.head(bytes) } else { bytes });
        candidates
            .retain(|rival| rival.encoding == encoding || rival.encoding.decode(bytes) == text);
        let language = candidates.iter().find_map(|candidate| candidate.language);
        Candidate {
            encoding,
            language: language
                .or_else(|| detect::language_of(&text, &self.hints(&Default::default()))),
            confidence: candidates.iter().fold(0.0, |sum, candidate| sum + candidate.confidence),
        }
    }

    /// The legacy encodings that must not be guessed.
    pub(super) fn excluded(&self) -> Encodings {
        let unfit = match self.policy {
            Policy::Browser => Encodings::RARE,
            Policy::Recover if self.document_kind().is_plain_text() => Encodings::default(),
            // These give other meanings to some of ASCII's signs, which markup and scripts rely on.
            Policy::Recover => {
                Encodings::only(Legacy::Ibm864).with(Encodings::only(Legacy::ShiftJis2004))
            }
        };
        self.priors.excluded.with(unfit)
    }
}
