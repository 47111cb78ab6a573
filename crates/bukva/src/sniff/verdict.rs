//! What sniffing concludes.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::Note;
use crate::{Claim, Encoding, Error, Source};

/// A page's text, and how it was found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Document<'a> {
    /// The text, without its byte order mark. It borrows the input if that is UTF-8 already.
    pub text: Cow<'a, str>,
    /// The encoding, and why.
    pub verdict: Verdict,
}

impl Document<'_> {
    /// The same document, no longer borrowing the input.
    pub fn into_owned(self) -> Document<'static> {
        Document { text: self.text.into_owned().into(), verdict: self.verdict }
    }
}

/// Which encoding a page is in, and how we know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The encoding; of most of the page, if it is mixed. Where there is no text, this is no real
    /// encoding: [`Encoding::BINARY`] for binary data, and [`Encoding::REPLACEMENT`] for a refusal.
    pub encoding: Encoding,
    /// Where the encoding came from.
    pub source: Source,
    /// From 0 to 1: 1 for a declaration that stands, the chance of the right text for a guess, and
    /// 0 for binary data.
    pub confidence: f32,
    /// Each way in which the result departs from a browser's, and why.
    pub notes: Vec<Note>,
    /// How many malformed sequences became U+FFFD. Only decoding counts them.
    pub malformed: usize,
    /// The prohibited encoding that the bytes are in. Decoding them is an error, and `encoding` is
    /// [`Encoding::REPLACEMENT`].
    pub prohibited: Option<Encoding>,
}

impl Verdict {
    pub(super) fn new(encoding: Encoding, source: Source) -> Self {
        Self {
            encoding,
            source,
            confidence: 1.0,
            notes: Vec::new(),
            malformed: 0,
            prohibited: None,
        }
    }

    pub(super) fn refusal(encoding: Encoding) -> Self {
        Self { prohibited: Some(encoding), ..Self::new(Encoding::REPLACEMENT, Source::Detected) }
    }

    /// Whether the bytes are an image, an archive or the like, and not text.
    pub fn is_binary(&self) -> bool {
        self.notes.contains(&Note::Binary)
    }

    /// What became of one of the page's [claims](super::Sniffer::claims).
    pub fn fate(&self, claim: &Claim) -> Fate {
        let refutes =
            |note: &Note| matches!(note, Note::Refuted { claim: refuted, .. } if refuted == claim);
        match claim.encoding {
            _ if self.notes.iter().any(refutes) => Fate::Refuted,
            _ if claim.source == self.source => Fate::Wins,
            None => Fate::UnknownLabel,
            Some(encoding) if encoding == self.encoding => Fate::Agrees,
            Some(_) if claim.valid && claim.source > self.source => Fate::Outranked,
            Some(_) => Fate::Ignored,
        }
    }

    pub(super) fn permit(&self) -> Result<(), Error> {
        self.prohibited.map_or(Ok(()), |encoding| Err(Error::Prohibited(encoding)))
    }
}

/// What became of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Fate {
    /// It gave the encoding.
    Wins,
    /// It names the same encoding as the source that won.
    Agrees,
    /// A source of higher precedence names another encoding.
    Outranked,
    /// The bytes show that it is false.
    Refuted,
    /// Its label names no encoding.
    UnknownLabel,
    /// It is not validly declared, or names an encoding that the document may not choose.
    Ignored,
}

impl fmt::Display for Fate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Wins => "wins",
            Self::Agrees => "agrees",
            Self::Outranked => "outranked",
            Self::Refuted => "false",
            Self::UnknownLabel => "unknown label",
            Self::Ignored => "ignored",
        })
    }
}

/// A stretch of the input that is all in one encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Span {
    /// Its offsets in the input.
    pub range: Range<usize>,
    /// Its encoding.
    pub encoding: Encoding,
}
