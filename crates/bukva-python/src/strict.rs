//! `errors="strict"`: the results that raise a `UnicodeDecodeError`.

use std::ops::Range;

use bukva::{Note, Sniffer, Verdict};
use pyo3::exceptions::PyUnicodeDecodeError;
use pyo3::prelude::*;

/// A guess below this is more likely wrong than right.
const LEAST_CONFIDENCE: f32 = 0.5;

/// Why a text cannot be relied on.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Binary,
    Doubt,
    Malformed,
}

impl Fault {
    pub(crate) fn of(verdict: &Verdict) -> Option<Self> {
        if verdict.is_binary() {
            Some(Self::Binary)
        } else if verdict.confidence < LEAST_CONFIDENCE {
            Some(Self::Doubt)
        } else {
            (verdict.malformed > 0).then_some(Self::Malformed)
        }
    }

    /// The error for `bytes`, which start with a whole character and include the cause.
    pub(crate) fn error(self, bytes: &[u8], verdict: &Verdict, sniffer: &Sniffer) -> PyErr {
        let encoding = verdict.encoding;
        let first = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
        let first = first..bytes.len().min(first + 1);
        let (range, reason) = match self {
            Self::Binary => (first, "the bytes are binary data, not text".to_owned()),
            Self::Doubt => (
                first,
                format!(
                    "the best guess, {encoding}, is only {:.0}% likely; \
                     name the encoding, or accept the guess with errors='replace'",
                    (verdict.confidence * 100.0).floor()
                ),
            ),
            Self::Malformed => (
                first_malformed(bytes, verdict, sniffer).unwrap_or(0..bytes.len()),
                format!("malformed in {encoding}; errors='replace' gives U+FFFD for it"),
            ),
        };
        PyUnicodeDecodeError::new_err(("bukva", bytes.to_vec(), range.start, range.end, reason))
    }
}

fn first_malformed(bytes: &[u8], verdict: &Verdict, sniffer: &Sniffer) -> Option<Range<usize>> {
    if !is_mixed(verdict) {
        return verdict.encoding.first_malformed(bytes);
    }
    sniffer.survey(bytes).ok()?.1.into_iter().find_map(|span| {
        let found = span.encoding.first_malformed(&bytes[span.range.clone()])?;
        Some(span.range.start + found.start..span.range.start + found.end)
    })
}

/// Whether some of the bytes are in another encoding than the verdict's.
pub(crate) fn is_mixed(verdict: &Verdict) -> bool {
    verdict.notes.iter().any(|note| matches!(note, Note::Mixed { .. }))
}
