//! Finds names and labels in undecoded bytes.

use crate::Encoding;
use crate::simd::find_word;

/// The first word after a `keyword` that plainly means an encoding, whatever stands between them.
pub(super) fn meant_label<'a>(mut text: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    loop {
        text = after_keyword(text, keyword)?;
        let label = first_word(text);
        if Encoding::meant_by(label).is_some() {
            return Some(label);
        }
    }
}

/// The first thing in `text` that is shaped like a label.
pub(super) fn first_word(text: &[u8]) -> &[u8] {
    let text = &text[..text.len().min(48)];
    let start = text.iter().position(u8::is_ascii_alphanumeric).unwrap_or(text.len());
    let is_label = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    &text[start..][..text[start..].iter().take_while(is_label).count()]
}

/// What follows the first `keyword`, which is in lower case and is matched in any.
pub(super) fn after_keyword<'a>(text: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    Some(&text[find_word(keyword, text)? + keyword.len()..])
}

/// Whether `text` is `name`, which is in lower case, in any letter case.
#[inline(always)]
pub(super) fn is(text: &[u8], name: &str) -> bool {
    // With a constant name and no early exit, this compiles to a few word-sized comparisons.
    let case_bit = |wanted: u8| if wanted.is_ascii_lowercase() { 0x20 } else { 0 };
    let differences =
        text.iter().zip(name.bytes()).map(|(byte, wanted)| (byte | case_bit(wanted)) ^ wanted);
    text.len() == name.len() && differences.fold(0, |all, bits| all | bits) == 0
}

/// What follows `name`, if `text` starts with it in any letter case.
#[inline(always)]
pub(super) fn strip_name<'a>(text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(name.len())?;
    is(start, name).then_some(rest)
}
