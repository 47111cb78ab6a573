//! The rule for text that was garbled before it was saved.

use std::ops::Range;

use super::document::{Document, Sink};
use crate::Rule;
use crate::finding::start_of;
use crate::kind::Kind;

/// A doubtful repair is not enough to fail a build on.
const LEAST_CONFIDENCE: f32 = 0.9;

/// `quoted` is where the text is that is shown as code, garbled or not, in order.
pub(super) fn check(document: &Document, quoted: &[Range<usize>], sink: &mut Sink) {
    const LONGEST_QUOTE: usize = 24;
    let text = document.masked;
    let repair = match document.origin.kind {
        // Libraries carry tables of mojibake in order to mend it.
        Kind::Script => return,
        _ if !(sink.wants)(Rule::Mojibake) => return,
        kind if kind.is_markup() => bukva::repair_html(text),
        _ => bukva::repair(text),
    };
    for step in repair.steps.iter().filter(|step| step.confidence >= LEAST_CONFIDENCE) {
        let is_quoted = |at: usize| {
            quoted
                .get(quoted.partition_point(|span| span.end <= at))
                .is_some_and(|span| span.start <= at)
        };
        if !step.span.clone().all(|at| text.as_bytes()[at].is_ascii() || is_quoted(at)) {
            let seen = start_of(&text[step.span.clone()], LONGEST_QUOTE);
            let meant = start_of(&repair.text[step.mended.clone()], LONGEST_QUOTE);
            sink.add(
                Rule::Mojibake,
                step.span.clone(),
                format_args!("this was {step} and saved; visitors see `{seen}` for `{meant}`"),
            );
        }
    }
}
