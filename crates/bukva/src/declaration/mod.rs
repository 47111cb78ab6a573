//! What a document says about its own encoding. Nothing here judges whether that is true.

mod meta;
mod prolog;
mod tags;

use std::borrow::Cow;
use std::fmt;

pub(crate) use meta::Metas;
pub(crate) use prolog::{bom, css_charset, utf16_xml_prefix, xml_declaration};

use crate::Encoding;
use crate::simd::find_word;

/// Where an encoding came from, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
            encoding: meant.map(|it| source.substitute(it)),
            valid: false,
        }
    }

    #[inline]
    fn known(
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

    /// A declaration that no browser accepts, but whose label, after `keyword`, is plain to see.
    pub(crate) fn near_miss(
        source: Source,
        text: &[u8],
        keyword: &str,
        offset: Option<usize>,
    ) -> Option<Self> {
        let mut rest = text;
        loop {
            rest = after_keyword(rest, keyword)?;
            let claim = Self::new(source, first_word(rest), offset);
            if claim.encoding.is_some() {
                return Some(Self { valid: false, ..claim });
            }
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:?}", self.source, self.label)?;
        self.offset.map_or(Ok(()), |offset| write!(formatter, " at byte {offset}"))
    }
}

/// The first thing in `text` that is shaped like a label.
fn first_word(text: &[u8]) -> &[u8] {
    let text = &text[..text.len().min(48)];
    let start = text.iter().position(u8::is_ascii_alphanumeric).unwrap_or(text.len());
    let is_label = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    &text[start..][..text[start..].iter().take_while(is_label).count()]
}

/// What follows the first `keyword`, which is in lower case and is matched in any.
fn after_keyword<'a>(text: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    Some(&text[find_word(keyword, text)? + keyword.len()..])
}

/// Whether `text` is `name`, which is in lower case, in any letter case.
#[inline(always)]
fn is(text: &[u8], name: &str) -> bool {
    // With a constant name and no early exit, this compiles to a few word-sized comparisons.
    let case_bit = |wanted: u8| if wanted.is_ascii_lowercase() { 0x20 } else { 0 };
    let differences =
        text.iter().zip(name.bytes()).map(|(byte, wanted)| (byte | case_bit(wanted)) ^ wanted);
    text.len() == name.len() && differences.fold(0, |all, bits| all | bits) == 0
}

/// What follows `name`, if `text` starts with it in any letter case.
#[inline(always)]
fn strip_name<'a>(text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(name.len())?;
    is(start, name).then_some(rest)
}
