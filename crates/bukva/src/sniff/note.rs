//! Why the Recover policy did something that a browser would not.

use std::fmt;

use crate::{Claim, Encoding};

/// A departure from what a browser does. It displays as one line, with the page's text escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The bytes show that a declaration is false.
    Refuted {
        /// The declaration.
        claim: Claim,
        /// What speaks against it.
        evidence: Evidence,
        /// Where that first shows.
        offset: usize,
    },
    /// The text was garbled before it was saved. Only [`Sniffer::garbling`](crate::Sniffer::garbling)
    /// gives this note.
    Garbled {
        /// The start of the first mojibake.
        example: String,
        /// The misreading, such as `UTF-8 read as windows-1252`.
        cause: String,
    },
    /// A declaration that browsers ignore was followed, as its meaning is plain.
    Understood(Claim),
    /// A label was ignored, as it is unknown or names a prohibited encoding.
    Ignored(Claim),
    /// The page declares nothing, and is UTF-8, which browsers do not guess over HTTP.
    UndeclaredUtf8 {
        /// The first non-ASCII byte.
        offset: usize,
    },
    /// The bytes look like an encoding that would change the markup, so the declaration stands.
    Unsafe {
        /// The declaration.
        claim: Claim,
        /// What the bytes look like.
        encoding: Encoding,
    },
    /// Parts of the page are in another encoding, and were read in it.
    Mixed {
        /// Their encoding.
        encoding: Encoding,
        /// Where the first one starts.
        offset: usize,
        /// How many there are.
        count: usize,
    },
    /// Plain text has byte order marks at the start of later lines, as joined files do. They were
    /// dropped.
    InnerBom {
        /// Where the first one is.
        offset: usize,
        /// How many there are.
        count: usize,
    },
    /// The bytes are not text.
    Binary,
}

/// What refutes a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evidence {
    /// The bytes are malformed in the declared encoding.
    Malformed,
    /// The bytes are real non-ASCII UTF-8.
    Utf8,
    /// The bytes are nonsense in the declared encoding, and good text in another.
    Nonsense {
        /// A word as it reads in the declared encoding.
        declared: String,
        /// The same bytes in the chosen one.
        chosen: String,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refuted { claim, evidence, offset } => {
                write!(formatter, "{claim} is false: at byte {offset}, {evidence}")
            }
            Self::Garbled { example, cause } => {
                write!(formatter, "the text looks garbled: {example:?} is {cause}")
            }
            Self::Understood(claim) => {
                write!(formatter, "browsers ignore {claim}, but its meaning is plain")
            }
            Self::Ignored(claim) if claim.encoding.is_none() => {
                write!(formatter, "{claim} names no encoding")
            }
            Self::Ignored(claim) => {
                write!(formatter, "{claim} is ignored: no page may choose that encoding")
            }
            Self::UndeclaredUtf8 { offset } => {
                write!(formatter, "nothing is declared, and at byte {offset} the bytes are UTF-8")
            }
            Self::Unsafe { claim, encoding } => {
                write!(
                    formatter,
                    "the bytes look like {encoding}, which would change the markup, so {claim} stands"
                )
            }
            Self::Mixed { encoding, offset, count: 1 } => {
                write!(formatter, "a span at byte {offset} is in {encoding}")
            }
            Self::Mixed { encoding, offset, count } => {
                write!(formatter, "{count} spans are in {encoding}, the first at byte {offset}")
            }
            Self::InnerBom { offset, count: 1 } => {
                write!(formatter, "a byte order mark at byte {offset} is dropped")
            }
            Self::InnerBom { offset, count } => {
                write!(
                    formatter,
                    "{count} byte order marks are dropped, the first at byte {offset}"
                )
            }
            Self::Binary => formatter.write_str("the bytes are binary data, not text"),
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => formatter.write_str("the bytes are malformed in it"),
            Self::Utf8 => formatter.write_str("the bytes are UTF-8"),
            Self::Nonsense { declared, chosen } => {
                write!(formatter, "it gives {declared:?} for {chosen:?}")
            }
        }
    }
}

impl Evidence {
    /// The evidence of some bytes that read better in `chosen` than in `declared`.
    pub(super) fn of_reading(bytes: &[u8], declared: Encoding, chosen: Encoding) -> Self {
        const LONGEST_QUOTE: usize = 24;
        let bytes = &bytes[..bytes.len().min(4 * LONGEST_QUOTE + 4)];
        let quote = |encoding: Encoding| {
            encoding.decode(bytes).chars().take(LONGEST_QUOTE).collect::<String>()
        };
        match quote(declared) {
            declared if declared.contains(char::REPLACEMENT_CHARACTER) => Self::Malformed,
            declared => Self::Nonsense { declared, chosen: quote(chosen) },
        }
    }
}
