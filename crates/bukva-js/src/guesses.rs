//! The answers of the stand-ins for chardet and jschardet, which are given bytes and nothing else.

use bukva::{Candidate, Kind};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::host::{self, Result};
use crate::options::Options;

#[derive(Serialize)]
struct Guess {
    encoding: &'static str,
    confidence: f32,
    language: Option<&'static str>,
}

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
        return host::value(&Vec::<Guess>::new());
    }
    if encoding.is_ascii_compatible() && bytes.is_ascii() {
        return host::value(&vec![Guess { encoding: "ASCII", confidence: 1.0, language: None }]);
    }
    let mut guesses = vec![Guess { encoding: encoding.name(), confidence, language: None }];
    if in_full {
        guesses[0].language = sniffer.score(bytes, encoding).language;
        let is_other =
            |other: &Candidate| other.encoding != encoding && !other.encoding.is_prohibited();
        guesses.extend(sniffer.candidates(bytes).into_iter().filter(is_other).map(|other| Guess {
            encoding: other.encoding.name(),
            confidence: other.confidence.min(confidence),
            language: other.language,
        }));
    }
    host::value(&guesses)
}

fn has_tag(bytes: &[u8]) -> bool {
    let opens_tag = |next: &u8| next.is_ascii_alphabetic() || b"!/?".contains(next);
    memchr::memchr_iter(b'<', bytes).any(|at| bytes.get(at + 1).is_some_and(opens_tag))
}
