//! Whether a record's content counts as a page.

use bukva::{Kind, MediaType};

use crate::Skip;

/// Types that say nothing of the content.
const UNKNOWN_TYPES: [&str; 2] = ["application/unknown", "unknown/unknown"];

/// What a record holds.
#[derive(Clone, Copy, PartialEq, Eq)]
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
            None if UNKNOWN_TYPES.iter().any(|name| media_type.is(name)) => None,
            None => Some(Self::Binary),
        }
    }

    /// What the content itself shows.
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        match Kind::of_content(bytes) {
            Some(Kind::Html) => Self::Html,
            _ if bukva::is_binary(bytes) => Self::Binary,
            _ => Self::OtherText,
        }
    }

    pub(super) fn admit(self, all_text: bool) -> Result<(), Skip> {
        match self {
            Self::OtherText if !all_text => Err(Skip::NotHtml),
            Self::Binary => Err(Skip::NotText),
            _ => Ok(()),
        }
    }
}
