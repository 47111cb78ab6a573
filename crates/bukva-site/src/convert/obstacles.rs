//! Why converting would harm a file, going by that file alone.

use std::ops::Range;

use bukva::Encoding;

use super::source::Source;
use crate::kind::Kind;
use crate::search::{find_any_ignoring_case, first_non_ascii};
use crate::{Finding, Rule, bidi};

pub(super) fn find(source: &Source, path: &str, bytes: &[u8], text: &str) -> Option<Box<Finding>> {
    let (rule, span, reason, help) = if let Some(span) = binary_part(source, text) {
        let help = "move the binary bytes into a file of their own, or write them as escapes";
        (Rule::LeftAlone, span, "it has binary data in it", help)
    } else if let Some(doubt) = &source.decision.doubt {
        let damage = text.find('\u{fffd}').map(|at| at..at + 1);
        let span = damage.or_else(|| first_non_ascii(text)).unwrap_or(0..0);
        (Rule::InDoubt, span, &**doubt, Rule::InDoubt.help())
    } else if let Some(span) = visual_hebrew(source, text) {
        let reason = "its Hebrew is in visual order, and in UTF-8 it would be shown reversed";
        (Rule::VisualOrder, span, reason, Rule::VisualOrder.help())
    } else if let Some(span) = doubled_backslash(source, text) {
        let reason =
            "PHP takes half of this character for a backslash, so the next one would start to show";
        (Rule::LeftAlone, span, reason, "remove that backslash, and convert straight afterwards")
    } else if let Some(span) = encoded_part(source, text) {
        let reason = "this part is in the old encoding too, under another layer";
        (Rule::LeftAlone, span, reason, "leave it as it is: it names its own encoding")
    } else if !source.content.is_own_text && !source.content.reading.is_exact(bytes, text) {
        let reason = "its text would not encode back to its bytes";
        (Rule::LeftAlone, 0..0, reason, "retype the damaged text")
    } else {
        return None;
    };
    let mut finding = Finding::left_alone(rule, path, reason, help).at(text, span);
    if source.outline.may_hold_secrets(source.kind) {
        finding.quote_only_the_place();
    }
    Some(Box::new(finding))
}

/// Where a legacy file has bytes that are no text: an archive after its code, or a picture in a
/// string. Plain text may have controls between its fields, and code as separators in ASCII strings.
fn binary_part(source: &Source, text: &str) -> Option<Range<usize>> {
    let is_refused = !source.decision.is_open() && source.decision.doubt.is_some();
    if is_refused || !source.content.is_legacy() || !source.decision.encoding.is_ascii_compatible()
    {
        return None;
    }
    let code = &source.outline.code;
    let mut halts = find_any_ignoring_case(text.as_bytes(), ["__halt_compiler"]);
    if let Some(halt) = halts.find(|halt| code.touches(halt) && !text[halt.end..].is_ascii()) {
        return Some(halt);
    }
    let is_control = |byte: u8| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f);
    let in_string = code
        .strings
        .iter()
        .filter(|span| !text[(*span).clone()].is_ascii())
        .find_map(|span| Some(span.start + text[span.clone()].bytes().position(is_control)?));
    // A DOS editor may pad a file with zeros.
    let content = text.trim_end_matches(['\0', '\x1a']).as_bytes();
    let at = in_string.or_else(|| memchr::memchr(0, content))?;
    Some(at..at + 1)
}

/// Browsers show ISO-8859-8 in visual order, and guess it for backward Hebrew with no label.
fn visual_hebrew(source: &Source, text: &str) -> Option<Range<usize>> {
    let is_shown_so = match source.decision.encoding {
        Encoding::ISO_8859_8 => true,
        Encoding::WINDOWS_1255 | Encoding::ISO_8859_8_I if !source.declares() => {
            let mut order = bidi::HebrewOrder::default();
            order.add(text);
            source.served.is_none() && order.is_visual()
        }
        _ => false,
    };
    is_shown_so.then(|| bidi::unless_logical_hebrew(text))?
}

/// In Shift_JIS, GBK and Big5 a character can end in the byte 0x5C, which authors learn to double.
fn doubled_backslash(source: &Source, text: &str) -> Option<Range<usize>> {
    let encoding = source.decision.encoding;
    if encoding.is_single_byte() || !matches!(source.kind, Kind::Template | Kind::Program) {
        return None;
    }
    source.outline.code.strings.iter().find_map(|string| {
        text[string.clone()].match_indices('\\').find_map(|(at, _)| {
            let end = string.start + at;
            let before = text.floor_char_boundary(end - 1)..end;
            let bytes = encoding.encode(&text[before.clone()]).ok()?;
            matches!(*bytes, [_, b'\\']).then_some(before.start..end + 1)
        })
    })
}

/// Mail and contacts may hold text as base64 or quoted-printable, under the label of the rest.
fn encoded_part(source: &Source, text: &str) -> Option<Range<usize>> {
    let marks = ["encoding: quoted-printable", "encoding: base64", "encoding=quoted-printable"];
    let is_data = matches!(source.kind, Kind::Data | Kind::OtherText);
    is_data.then(|| find_any_ignoring_case(text.as_bytes(), marks).next())?
}
