//! Chooses a document's encoding from all the evidence, and decodes it.
//!
//! The work has three stages, which one call and a stream both go through:
//! `opening` reads the declarations and signatures, `judge` weighs them against the
//! non-ASCII bytes, and `transcoder` decodes block by block, mending mixed encodings.

mod candidates;
mod claims;
mod garbling;
mod held;
mod judge;
mod locale;
mod menu;
pub(crate) mod mixed;
mod note;
mod opening;
mod priors;
mod reader;
mod signature;
mod sniffer;
mod stream;
mod transcoder;
mod verdict;
mod whole;

pub use menu::MenuItem;
pub use note::{Evidence, Note};
pub use reader::Reader;
pub use signature::is_binary;
pub use sniffer::{Policy, Sniffer};
pub use stream::Stream;
pub use verdict::{Document, Fate, Span, Verdict};

use std::sync::LazyLock;

use crate::{Candidate, Error};

/// How much ASCII before the first other byte is evidence too, of the language and the markup.
const LEAD_IN: usize = 256;

/// Decodes an HTML page of which nothing is known but its bytes.
///
/// Use a [`Sniffer`] to give the Content-Type, the URL or a policy.
///
/// ```
/// let page = b"<meta charset=iso-8859-1><p>D\xc3\xa9j\xc3\xa0 vu";
/// let document = bukva::decode(page)?;
/// assert!(document.text.ends_with("Déjà vu"));
/// assert_eq!(document.verdict.encoding, bukva::Encoding::UTF_8);
/// # Ok::<(), bukva::Error>(())
/// ```
pub fn decode(bytes: &[u8]) -> Result<Document<'_>, Error> {
    static SNIFFER: LazyLock<Sniffer> = LazyLock::new(Sniffer::new);
    SNIFFER.decode(bytes)
}

/// The encodings that `bytes` may be in, best first, judged by content alone.
///
/// Labels are not read. ASCII gets the default, as in [`decode()`], and binary data has no candidates.
///
/// ```
/// let candidates = bukva::detect("Привет, мир".as_bytes());
/// assert_eq!(candidates[0].encoding, bukva::Encoding::UTF_8);
/// ```
pub fn detect(bytes: &[u8]) -> Vec<Candidate> {
    Sniffer::new().candidates(bytes)
}
