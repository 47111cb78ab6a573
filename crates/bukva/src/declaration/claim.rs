//! What one source says the encoding is.

use std::borrow::Cow;
use std::fmt;

use super::words::{first_word, meant_label};
use crate::Encoding;

/// Where an encoding came from, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Source {
    /// A byte order mark.
    Bom,
    /// The user named it.
    Override,
    /// The Content-Type header.
    Header,
    /// A `<meta>` element, or a style sheet's `@charset`.
    Meta,
    /// The XML declaration.
    Xml,
    /// The document that frames or links this one.
    Parent,
    /// The bytes themselves.
    Detected,
    /// Nothing said otherwise.
    Default,
}

impl Source {
    /// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    fn substitute(self, encoding: Encoding) -> Encoding {
        if matches!(self, Self::Meta | Self::Xml) && encoding.is_utf16() {
            Encoding::UTF_8
        } else {
            encoding
        }
    }

    /// The name in lower case, as reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bom => "bom",
            Self::Override => "override",
            Self::Header => "header",
            Self::Meta => "meta",
            Self::Xml => "xml",
            Self::Parent => "parent",
            Self::Detected => "detected",
            Self::Default => "default",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// What one source says the encoding is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Claim {
    /// Who says so.
    pub source: Source,
    /// The label: in lower case if it is a known one, and else as written, up to 64 bytes.
    pub label: Cow<'static, str>,
    /// Where in the input the declaration starts, if it is in the input.
    pub offset: Option<usize>,
    /// The encoding that the label names or plainly means.
    pub encoding: Option<Encoding>,
    /// Whether a browser accepts the label and the way in which it is declared.
    pub valid: bool,
}

impl Claim {
    pub(crate) fn new(source: Source, label: &[u8], offset: Option<usize>) -> Self {
        const LONGEST_LABEL_KEPT: usize = 64;
        if let Some(known) = Encoding::find_label(label) {
            return Self::known(source, known, offset);
        }
        let meant = Encoding::meant_by(label).or_else(|| Encoding::meant_by(first_word(label)));
        let label = String::from_utf8_lossy(&label[..label.len().min(LONGEST_LABEL_KEPT)])
            .into_owned()
            .into();
        Self {
            source,
            label,
            offset,
            encoding: meant.map(|encoding| source.substitute(encoding)),
            valid: false,
        }
    }

    #[inline]
    pub(super) fn known(
        source: Source,
        (encoding, label): (Encoding, &'static str),
        offset: Option<usize>,
    ) -> Self {
        Self {
            source,
            label: label.into(),
            offset,
            encoding: Some(source.substitute(encoding)),
            valid: true,
        }
    }

    /// A claim that is made by other means than a label.
    pub(crate) fn unlabelled(source: Source, encoding: Encoding, offset: Option<usize>) -> Self {
        Self {
            source,
            label: encoding.name().into(),
            offset,
            encoding: Some(encoding),
            valid: true,
        }
    }

    /// The encoding that a browser takes from this claim.
    pub(crate) fn accepted(&self) -> Option<Encoding> {
        self.encoding.filter(|_| self.valid)
    }

    /// The prohibited encoding that the label names, even if browsers take it for "replacement".
    pub(crate) fn prohibited(&self) -> Option<Encoding> {
        let meant = match self.encoding? {
            Encoding::REPLACEMENT => Encoding::meant_by(self.label.as_bytes())?,
            encoding => encoding,
        };
        meant.is_prohibited().then_some(meant)
    }

    /// What a Content-Type that browsers find no charset in was plainly meant to claim.
    pub(crate) fn meant_by_header(value: &[u8]) -> Option<Self> {
        let label = meant_label(value, "charset")?;
        Some(Self { valid: false, ..Self::new(Source::Header, label, None) })
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:?}", self.source, self.label)?;
        self.offset.map_or(Ok(()), |offset| write!(formatter, " at byte {offset}"))
    }
}
