//! The answers of the stand-ins for chardet and jschardet, which are given bytes and nothing else.

use bukva::Kind;
use wasm_bindgen::prelude::*;

use crate::host::{self, Result};
use crate::options::Options;

/// The verdict's encoding, and with `in_full` its language and the other candidates too.
///
/// There are none for binary data or for bytes that may not be decoded. ASCII is named so.
#[wasm_bindgen]
pub fn guesses(bytes: &[u8], options: &Options, in_full: bool) -> Result {
    let sniffer = options.sniffer()?.kind(if has_tag(bytes) { Kind::Html } else { Kind::Text });
    let verdict = sniffer.sniff(bytes);
    let (encoding, confidence) = (verdict.encoding, verdict.confidence);
    // HTML parsers call detectors, so no answer may reveal markup that a filter could not see.
    let hides_markup = encoding.is_prohibited() && has_tag(encoding.decode(bytes).as_bytes());
    if verdict.is_binary() || verdict.prohibited.is_some() || hides_markup {
        return Ok(host::candidates([]));
    }
    if encoding.is_ascii_compatible() && bytes.is_ascii() {
        return Ok(host::candidates([("ASCII", 1.0, None)]));
    }
    if !in_full {
        return Ok(host::candidates([(encoding.name(), confidence, None)]));
    }
    let best = (encoding.name(), confidence, sniffer.score(bytes, encoding).language);
    let others = sniffer
        .candidates(bytes)
        .into_iter()
        .filter(|other| other.encoding != encoding && !other.encoding.is_prohibited())
        .map(|other| (other.encoding.name(), other.confidence.min(confidence), other.language));
    Ok(host::candidates([best].into_iter().chain(others)))
}

fn has_tag(bytes: &[u8]) -> bool {
    let opens_tag = |next: &u8| next.is_ascii_alphabetic() || b"!/?".contains(next);
    memchr::memchr_iter(b'<', bytes).any(|at| bytes.get(at + 1).is_some_and(opens_tag))
}
