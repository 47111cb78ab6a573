//! Encodings as values: their names, labels and standing on the web.

mod label;
mod table;

use std::fmt;

use table::{ENTRIES, Entry, Layout, Origin};

use crate::Error;

/// A character encoding: one of the Encoding Standard's forty, or an old one that owners may need
/// to move off.
///
/// ```
/// use bukva::Encoding;
///
/// let encoding = Encoding::for_label("cp1251").unwrap();
/// assert_eq!(encoding.name(), "windows-1251");
/// assert_eq!(encoding.decode(b"\xe1\xf3\xea\xe2\xe0"), "буква");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Encoding(u8);

/// An encoding's standing on the web.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Status {
    /// In the Encoding Standard, so every browser reads it.
    Standard,
    /// Unknown to browsers, but harmless.
    Extra,
    /// Can hide markup from filters, so it is decoded only in plain text or when the user names it.
    Prohibited,
    /// Prohibited, and recognised but never decoded.
    Unsupported,
}

impl Encoding {
    /// How many encodings there are, for tables that [`Self::index`] looks into.
    pub(crate) const COUNT: usize = 98;

    /// Every encoding, the standard's first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::BINARY.0).map(Self)
    }

    /// The name in the Encoding Standard, or else the usual one.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The labels that name this encoding, in lower case.
    pub fn labels(self) -> &'static [&'static str] {
        self.entry().labels
    }

    /// Whether browsers read this encoding, and whether we do.
    pub fn status(self) -> Status {
        match self.entry().origin {
            Origin::Standard(_) => Status::Standard,
            Origin::Extra(_) => Status::Extra,
            Origin::Prohibited(_) => Status::Prohibited,
            Origin::Unsupported => Status::Unsupported,
        }
    }

    /// Whether no page may choose this encoding for itself.
    pub fn is_prohibited(self) -> bool {
        matches!(self.status(), Status::Prohibited | Status::Unsupported)
    }

    /// Whether text made of ASCII bytes alone reads as ASCII.
    pub fn is_ascii_compatible(self) -> bool {
        match self.entry().origin {
            Origin::Standard(codec) => codec.is_ascii_compatible(),
            _ => matches!(self.layout(), Layout::AsciiAndBytes | Layout::AsciiAndSequences),
        }
    }

    /// Whether ASCII's letters, digits and markup read as themselves. Besides the ASCII-compatible
    /// encodings, these are IBM864, which changes `%`, and Shift_JIS-2004, which changes `\` and `~`.
    pub fn is_ascii_based(self) -> bool {
        self.is_ascii_compatible() || matches!(self, Self::IBM864 | Self::SHIFT_JIS_2004)
    }

    /// Whether every byte is one character.
    pub fn is_single_byte(self) -> bool {
        match self.entry().origin {
            Origin::Standard(codec) => codec.is_single_byte(),
            _ => matches!(self.layout(), Layout::AsciiAndBytes | Layout::Bytes | Layout::Ebcdic),
        }
    }

    /// Whether this is one of the code pages of IBM's mainframes.
    pub fn is_ebcdic(self) -> bool {
        self.layout() == Layout::Ebcdic
    }

    /// Whether this is UTF-16, in either byte order.
    pub fn is_utf16(self) -> bool {
        matches!(self, Self::UTF_16LE | Self::UTF_16BE)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The encoding_rs codec, for the standard's encodings.
    pub(crate) fn codec(self) -> Option<&'static encoding_rs::Encoding> {
        match self.entry().origin {
            Origin::Standard(codec) => Some(codec),
            _ => None,
        }
    }

    fn layout(self) -> Layout {
        match self.entry().origin {
            Origin::Extra(layout) | Origin::Prohibited(layout) => layout,
            Origin::Standard(_) | Origin::Unsupported => Layout::Other,
        }
    }

    fn entry(self) -> &'static Entry {
        &ENTRIES[self.index()]
    }
}

/// ```
/// use bukva::Encoding;
///
/// assert_eq!(Encoding::from(encoding_rs::KOI8_R), Encoding::KOI8_R);
/// assert_eq!(Encoding::KOI8_R.try_into(), Ok(encoding_rs::KOI8_R));
/// assert!(<&encoding_rs::Encoding>::try_from(Encoding::IBM850).is_err());
/// ```
impl From<&'static encoding_rs::Encoding> for Encoding {
    fn from(codec: &'static encoding_rs::Encoding) -> Self {
        Self::all().find(|known| known.codec() == Some(codec)).expect("all forty are in the table")
    }
}

impl TryFrom<Encoding> for &'static encoding_rs::Encoding {
    type Error = Error;

    fn try_from(encoding: Encoding) -> Result<Self, Error> {
        encoding.codec().ok_or(Error::NotStandard(encoding))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
