//! The library's failures. Malformed text is not one: it decodes to U+FFFD.

use crate::{Encoding, Status};

/// Why there is no text, or no such encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No encoding has this name.
    #[error("unknown encoding {0:?}")]
    UnknownEncoding(String),
    /// The bytes are in an encoding that can hide markup, and the user did not ask for it.
    #[error("{0} is prohibited on the web; {advice}", advice = advice(*.0))]
    Prohibited(Encoding),
    /// The encoding is not in the Encoding Standard, so encoding_rs has no codec for it.
    #[error("{0} is not in the Encoding Standard")]
    NotStandard(Encoding),
}

fn advice(encoding: Encoding) -> &'static str {
    match encoding.status() {
        Status::Unsupported => "bukva cannot decode it",
        _ => "to decode it all the same, name it as the encoding",
    }
}
