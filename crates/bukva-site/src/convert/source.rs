//! A file's old bytes, which stay on disk between the stages of a conversion.

use std::path::Path;

use crate::Error;
use crate::file::{Fingerprint, read_unchanged};
use crate::reading::Reading;

/// How to get again the text that a file had when it was judged.
pub(super) struct Source {
    pub reading: Reading,
    pub is_ascii: bool,
    pub fingerprint: Fingerprint,
    /// Set for the site's largest file. It costs most to read again, and needed the memory anyway.
    pub kept: Option<Contents>,
}

pub(super) struct Contents {
    pub bytes: Vec<u8>,
    /// The text, unless the bytes are that already.
    pub decoded: Option<String>,
}

impl Source {
    /// Gives `work` the bytes and the text of the file, which is at `path`.
    pub fn open<T>(&self, path: &Path, work: impl FnOnce(&[u8], &str) -> T) -> Result<T, Error> {
        Ok(match &self.kept {
            Some(Contents { bytes, decoded: Some(text) }) => work(bytes, text),
            Some(Contents { bytes, decoded: None }) => work(bytes, &self.reading.decode(bytes)),
            None => {
                let bytes = read_unchanged(path, self.fingerprint)?;
                work(&bytes, &self.reading.decode(&bytes))
            }
        })
    }
}
