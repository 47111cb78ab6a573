//! Files whose encoding is known, and which converting would still harm.

use std::ops::Range;

use bukva::Encoding;

use super::entry::{Entry, is_never_converted};
use crate::outline::{Form, Outline};
use crate::search::first_non_ascii;
use crate::{Rule, bidi};

/// PHP functions that take text to be in a given encoding.
const TRANSCODERS: [&str; 5] =
    ["iconv(", "mb_convert_encoding(", "convert_cyr_string(", "utf8_encode(", "utf8_decode("];

/// The rule that a file is left alone under, the place that shows it, and the reason.
pub(super) fn find(entry: &Entry, text: &str) -> Option<(Rule, Range<usize>, &'static str)> {
    let outline = &entry.outline;
    if entry.is_legacy()
        && let Some(span) = serialized_string(text)
    {
        let reason = "this string's length in bytes would become wrong";
        return Some((Rule::SerializedString, span, reason));
    }
    if is_never_converted(entry.kind) {
        let reason =
            "it is not UTF-8, and the program that reads it has its own idea of its encoding";
        let span = entry.is_legacy().then(|| first_non_ascii(text))??;
        return Some((Rule::LeftAlone, span, reason));
    }
    if may_be_shown_in_visual_order(entry, text)
        && let Some(span) = bidi::unless_logical_hebrew(text)
    {
        let reason = "its Hebrew is in visual order, and in UTF-8 it would be shown reversed";
        return Some((Rule::VisualOrder, span, reason));
    }
    let sends_header = outline.declarations.iter().any(|it| {
        it.form == Form::PhpHeader
            && (entry.is_legacy() || it.encoding(text) != Some(Encoding::UTF_8))
    });
    if sends_header && let Some(span) = transcoder(text, outline) {
        let reason = "it converts its own output to suit the header that it sends";
        return Some((Rule::LeftAlone, span, reason));
    }
    let legacy = entry.old_legacy().filter(|it| !it.is_single_byte())?;
    let reason =
        "PHP takes half of this character for a backslash, so the next one would start to show";
    Some((Rule::LeftAlone, doubled_backslash(text, outline, legacy)?, reason))
}

/// Browsers show ISO-8859-8 in visual order, and guess it for backward Hebrew with no label.
fn may_be_shown_in_visual_order(entry: &Entry, text: &str) -> bool {
    match entry.old {
        Some(Encoding::ISO_8859_8) => true,
        Some(Encoding::WINDOWS_1255 | Encoding::ISO_8859_8_I) if entry.is_guess => {
            let mut order = bidi::HebrewOrder::default();
            order.add(text);
            entry.served.is_none() && order.is_visual()
        }
        _ => false,
    }
}

/// The first `s:LENGTH:"...` whose content is not ASCII.
fn serialized_string(text: &str) -> Option<Range<usize>> {
    // Lengths may lie and overlap, so no byte is looked at twice.
    let mut checked = 0;
    memchr::memmem::find_iter(text.as_bytes(), "s:").find_map(|at| {
        let rest = &text[at + 2..];
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let length: usize = rest[..digits].parse().ok()?;
        let content =
            rest[digits..].strip_prefix(':')?.trim_start_matches('\\').strip_prefix('"')?;
        let start = text.len() - content.len();
        let end = start + length.min(content.len());
        let unchecked = checked.clamp(start, end)..end;
        checked = checked.max(end);
        (!text.as_bytes()[unchecked].is_ascii()).then_some(at..start)
    })
}

fn transcoder(text: &str, outline: &Outline) -> Option<Range<usize>> {
    let calls = TRANSCODERS.iter().flat_map(|name| text.match_indices(name));
    calls.map(|(at, name)| at..at + name.len()).find(|span| outline.code.touches(span))
}

/// In Shift_JIS, GBK and Big5 a character can end in the byte 0x5C, which authors learn to double.
fn doubled_backslash(text: &str, outline: &Outline, encoding: Encoding) -> Option<Range<usize>> {
    outline.code.strings.iter().find_map(|literal| {
        text[literal.span.clone()].match_indices('\\').find_map(|(at, _)| {
            let end = literal.span.start + at;
            let before = text.floor_char_boundary(end - 1)..end;
            let bytes = encoding.encode(&text[before.clone()]).ok()?;
            matches!(*bytes, [_, b'\\']).then_some(before.start..end + 1)
        })
    })
}
