//! Rules for the Content-Type header that a real server sent.

use bukva::Source;

use super::document::{Document, Sink};
use super::labels;
use crate::Rule;
use crate::search::find_ignoring_case;

pub(super) fn check(document: &Document, sink: &mut Sink) {
    for value in document.origin.content_types {
        let parameter =
            find_ignoring_case(value, "charset").next().map(|at| &value[at + "charset".len()..]);
        if let Some(flaw) = parameter.and_then(flaw) {
            sink.add(
                Rule::MalformedHeader,
                0..0,
                format_args!("the header `{}` has {flaw}", value.escape_ascii()),
            );
        }
    }
    let claim = document.claims.iter().find(|claim| claim.source == Source::Header);
    if let Some(claim) = claim.filter(|_| !document.origin.content_types.is_empty()) {
        labels::check(&claim.label, "the header's label", None, document, sink);
    }
}

/// What is wrong with the text that follows the word `charset`.
fn flaw(after_name: &[u8]) -> Option<&'static str> {
    let value = after_name.split(|byte| b";,".contains(byte)).next()?.trim_ascii_end();
    match value {
        [b' ' | b'\t', ..] | [b'=', b' ' | b'\t', ..] => Some("a space beside `=`"),
        [b'=', b'\'', ..] => Some("single quotes"),
        [b'=', b'"', rest @ ..] if !rest.contains(&b'"') => Some("an unclosed quote"),
        [b'=', b'"', label @ .., b'"'] | [b'=', label @ ..] => {
            label.iter().any(|byte| b" \t\"'".contains(byte)).then_some("text after the label")
        }
        _ => Some("no `=` after `charset`"),
    }
}
