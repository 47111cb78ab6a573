//! Rules for the name of an encoding, in a declaration or in a header.

use std::ops::Range;

use bukva::Encoding;

use super::document::{Document, Sink};
use crate::Rule;
use crate::edit::Edit;
use crate::finding::start_of;
use crate::kind::Kind;
use crate::outline::meant_by;

const LONGEST_QUOTE: usize = 40;

/// `subject` is what to call the label, and `place` is where it is in the text, if it is.
pub(super) fn check(
    label: &str,
    subject: &str,
    place: Option<Range<usize>>,
    document: &Document,
    sink: &mut Sink,
) {
    let subject = format!("{subject} `{}`", start_of(label, LONGEST_QUOTE));
    let is_true_utf16 = (place.is_none() || document.origin.kind == Kind::Xml)
        && document.verdict.encoding.is_utf16()
        && label.eq_ignore_ascii_case("utf-16");
    let (rule, message) = match (Encoding::for_label(label), meant_by(label)) {
        (Some(Encoding::REPLACEMENT), _) => (
            Rule::ProhibitedEncoding,
            format!("{subject} is prohibited; visitors see one `\u{fffd}` for the whole file"),
        ),
        (None, Some(meant)) if meant.is_prohibited() => (
            Rule::ProhibitedEncoding,
            format!(
                "{subject} is prohibited; browsers ignore it, and programs that obey it can be \
                 shown hidden markup"
            ),
        ),
        (None, Some(meant)) if Encoding::for_label(meant.name()).is_some() => (
            Rule::UnknownLabel,
            format!("browsers do not know {subject}, and ignore it; they know `{meant}`"),
        ),
        (None, _) => (Rule::UnknownLabel, format!("browsers do not know {subject}, and ignore it")),
        _ if is_true_utf16 => return,
        (Some(known), _) if known.is_utf16() => {
            (Rule::Utf16Label, format!("{subject} names UTF-16"))
        }
        (Some(known), _) if label.eq_ignore_ascii_case(known.name()) => return,
        (Some(Encoding::UTF_8), _) => {
            (Rule::NonstandardLabel, format!("{subject} is not spelt `utf-8`"))
        }
        (Some(known), _) => (Rule::LabelAlias, format!("browsers take {subject} for {known}")),
    };
    let misspelt = place.clone().filter(|_| rule == Rule::NonstandardLabel);
    let fix = misspelt.map(|label| Edit::replace(label, "utf-8"));
    sink.add_with_fix(rule, place.unwrap_or(0..0), message, fix);
}
