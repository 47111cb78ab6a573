//! A page's WARC or HTTP header, as users see it.

use std::borrow::Cow;
use std::fmt;

use super::text;
use crate::{arc, header};

/// The fields of a header, in order. They are parsed only when asked for.
///
/// An ARC record's header is given as the WARC fields that mean the same.
#[derive(Clone, Default)]
pub struct Headers<'a>(Cow<'a, [u8]>);

impl<'a> Headers<'a> {
    /// Takes a header as it is stored, with its first line.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.into())
    }

    /// The header as it is stored.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Each field's name as written, and its value. Bytes that are not UTF-8 are read as windows-1252.
    pub fn iter(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        let translated = arc::Line::parse(&self.0).into_iter().flat_map(|line| line.as_warc());
        translated
            .chain(header::fields(&self.0))
            .map(|(name, value)| (text(name.into()), text(value)))
    }

    /// The value of the first field of this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(super) fn into_owned(self) -> Headers<'static> {
        Headers(self.0.into_owned().into())
    }
}

impl fmt::Debug for Headers<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}
