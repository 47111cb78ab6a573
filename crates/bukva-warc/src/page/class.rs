//! Whether a record's content counts as a page.

use bukva::{Kind, MediaType};

use crate::header::starts_ignoring_case;
use crate::{Options, Skip};

/// How HTML starts, by the MIME Sniffing Standard.
#[rustfmt::skip]
const HTML_STARTS: [&str; 17] = [
    "<!doctype html", "<html", "<head", "<script", "<iframe", "<h1", "<div", "<font", "<table",
    "<a", "<style", "<title", "<b", "<body", "<br", "<p", "<!--",
];

/// Types that say nothing of the content.
const UNKNOWN_TYPES: [&str; 2] = ["application/unknown", "unknown/unknown"];

/// What a record holds.
#[derive(Clone, Copy)]
pub(super) enum Class {
    Html,
    OtherText,
    Binary,
}

impl Class {
    /// What a Content-Type says, if anything.
    pub(super) fn of_type(content_type: &[u8]) -> Option<Self> {
        let media_type = MediaType::parse(content_type)?;
        match media_type.kind() {
            Some(Kind::Html) => Some(Self::Html),
            Some(_) if media_type.is("application/xhtml+xml") => Some(Self::Html),
            Some(_) => Some(Self::OtherText),
            None if UNKNOWN_TYPES.iter().any(|it| media_type.is(it)) => None,
            None => Some(Self::Binary),
        }
    }

    /// Follows the MIME Sniffing Standard's rules for an unknown type.
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        let opens = |tag: &&str| {
            starts_ignoring_case(start, tag) && matches!(start.get(tag.len()), Some(b' ' | b'>'))
        };
        if HTML_STARTS.iter().any(opens) {
            Self::Html
        } else if looks_like_text(bytes) {
            Self::OtherText
        } else {
            Self::Binary
        }
    }

    pub(super) fn admit(self, options: &Options) -> Result<(), Skip> {
        match self {
            Self::OtherText if !options.all_text => Err(Skip::NotHtml),
            Self::Binary => Err(Skip::NotText),
            _ => Ok(()),
        }
    }
}

/// The MIME Sniffing Standard's rule for telling text from binary data.
pub(crate) fn looks_like_text(bytes: &[u8]) -> bool {
    const RESOURCE_HEADER_SIZE: usize = 1445;
    let is_binary = |byte: &u8| matches!(byte, 0..=8 | 0x0b | 0x0e..=0x1a | 0x1c..=0x1f);
    matches!(bytes, [0xfe, 0xff, ..] | [0xff, 0xfe, ..])
        || !bytes.iter().take(RESOURCE_HEADER_SIZE).any(is_binary)
}
