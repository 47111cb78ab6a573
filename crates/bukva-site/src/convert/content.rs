//! A file's old bytes, which stay on disk between the stages of a conversion.

use std::path::Path;

use super::recipe::BOM;
use crate::Error;
use crate::file::{Fingerprint, read_unchanged};
use crate::reading::Reading;

/// What a file's bytes were when its encoding was decided, and how to get their text again.
pub(super) struct Content {
    pub reading: Reading,
    pub fingerprint: Fingerprint,
    pub is_ascii: bool,
    /// Whether the bytes, after any UTF-8 byte order mark, are those of the text.
    pub is_own_text: bool,
    /// Whether they start with a byte order mark of any encoding.
    pub has_bom: bool,
    pub has_utf8_bom: bool,
    /// Set for the site's largest file. It costs most to read again, and needed the memory anyway.
    pub kept: Option<Kept>,
}

pub(super) enum Kept {
    Text(String),
    /// Bytes that need no decoding.
    Bytes(Vec<u8>),
}

impl Content {
    pub fn new(bytes: &[u8], fingerprint: Fingerprint, reading: Reading, text: &str) -> Self {
        let is_own_text = bytes.strip_prefix(BOM).unwrap_or(bytes) == text.as_bytes();
        Self {
            fingerprint,
            is_ascii: is_own_text && bytes.is_ascii(),
            is_own_text,
            has_bom: reading.spans.first().map_or(!bytes.is_empty(), |span| span.range.start > 0),
            has_utf8_bom: bytes.starts_with(BOM),
            reading,
            kept: None,
        }
    }

    /// Whether converting changes how its characters are stored.
    pub fn is_legacy(&self) -> bool {
        !self.is_ascii && !self.reading.is_utf8()
    }

    /// Gives `work` the text of the file, which is at `path`.
    pub fn with_text<T>(&self, path: &Path, work: impl FnOnce(&str) -> T) -> Result<T, Error> {
        Ok(match &self.kept {
            Some(Kept::Text(text)) => work(text),
            Some(Kept::Bytes(bytes)) => work(&self.reading.decode(bytes)),
            None => work(&self.reading.decode(&read_unchanged(path, self.fingerprint)?)),
        })
    }
}
