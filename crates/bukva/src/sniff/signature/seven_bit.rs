//! The encodings that are made of ASCII bytes: ISO-2022, HZ and UTF-7.

use memchr::{memchr, memchr_iter, memchr2, memmem};

use super::{SAMPLE, cost};
use crate::{Encoding, model, simd};

const ESCAPE: u8 = 0x1b;
const SHIFT_OUT: u8 = 0x0e;

/// How much better than plain ASCII an undeclared HZ or UTF-7 reading must be.
const MARGIN_BITS: f32 = 40.0;

/// Real Chinese costs less than this, and random characters cost more.
const MOST_BITS_A_CHARACTER: f32 = 14.0;

pub(super) fn find(head: &[u8], expected: Option<Encoding>) -> Option<Encoding> {
    let ascii = &head[..simd::ascii_prefix(head)];
    if expected == Some(Encoding::ISO_2022_JP)
        && (ascii.len() == head.len() || memchr(ESCAPE, head).is_some())
    {
        return Some(iso_2022_jp_variant(head));
    }
    if let Some(encoding) = iso_2022(ascii) {
        // An included advertisement may bring a few other bytes; a page that quotes an escape has many.
        let others = head[ascii.len()..].iter().filter(|byte| !byte.is_ascii()).count();
        return (others <= memchr_iter(ESCAPE, head).count()).then_some(encoding);
    }
    if ascii.len() < head.len() {
        return None;
    }
    memchr2(b'~', b'+', head)?;
    let margin = |encoding| if expected == Some(encoding) { 0.0 } else { MARGIN_BITS };
    if is_hz(head, margin(Encoding::HZ)) {
        return Some(Encoding::HZ);
    }
    is_utf7(head, margin(Encoding::UTF_7)).then_some(Encoding::UTF_7)
}

fn iso_2022(ascii: &[u8]) -> Option<Encoding> {
    let shifts = || memchr(SHIFT_OUT, ascii).is_some();
    let designated = memchr_iter(ESCAPE, ascii).find_map(|at| match ascii[at + 1..] {
        [b'$', b'@'..=b'B', ..]
        | [b'(', b'I', ..]
        | [b'$', b'(', b'C' | b'D' | b'O'..=b'Q', ..]
        | [b'.', b'A' | b'F', ESCAPE, b'N', ..] => Some(iso_2022_jp_variant(ascii)),
        [b'$', b')', b'C', ..] => Some(Encoding::ISO_2022_KR),
        [b'$', b')', b'A' | b'E' | b'G', ..] | [b'$', b'*', b'H', ..] => {
            Some(Encoding::ISO_2022_CN)
        }
        _ => None,
    });
    designated.filter(|&encoding| is_iso_2022_jp(encoding) || shifts())
}

/// The plainest kind of ISO-2022-JP that has all the sets which `bytes` shift to.
fn iso_2022_jp_variant(bytes: &[u8]) -> Encoding {
    let (mut has_jis_x_0212, mut has_katakana) = (false, false);
    for at in memchr_iter(ESCAPE, bytes) {
        match bytes[at + 1..] {
            [b'$', b'(', b'O'..=b'Q', ..] => return Encoding::ISO_2022_JP_2004,
            [b'$', b'A', ..] | [b'$', b'(', b'A' | b'C', ..] | [b'.', b'A' | b'F', ..] => {
                return Encoding::ISO_2022_JP_2;
            }
            [b'$', b'(', b'D', ..] => has_jis_x_0212 = true,
            [b'(', b'I', ..] => has_katakana = true,
            _ => {}
        }
    }
    match (has_jis_x_0212, has_katakana) {
        (true, true) => Encoding::ISO_2022_JP_EXT,
        (true, false) => Encoding::ISO_2022_JP_2,
        (false, _) => Encoding::ISO_2022_JP,
    }
}

/// Whether this is ISO-2022-JP or an extension of it.
pub fn is_iso_2022_jp(encoding: Encoding) -> bool {
    matches!(
        encoding,
        Encoding::ISO_2022_JP
            | Encoding::ISO_2022_JP_2
            | Encoding::ISO_2022_JP_2004
            | Encoding::ISO_2022_JP_EXT
    )
}

/// Whether `head` starts with a byte order mark in UTF-7.
pub fn has_utf7_signature(head: &[u8]) -> bool {
    matches!(head, [b'+', b'/', b'v', b'8' | b'9' | b'+' | b'/', ..])
}

fn is_hz(head: &[u8], margin: f32) -> bool {
    memmem::find(head, b"~{").is_some_and(|start| reads_as(&head[start..], Encoding::HZ, margin))
}

fn is_utf7(head: &[u8], margin: f32) -> bool {
    let Some(start) = memchr(b'+', head) else { return false };
    if has_utf7_signature(head) {
        return true;
    }
    // A page with tags of its own that merely holds `+ADw-` is under attack, or is about one.
    let smuggles_markup = || memmem::find(head, b"+ADw").is_some() && memchr(b'<', head).is_some();
    reads_as(&head[start..], Encoding::UTF_7, margin) && !smuggles_markup()
}

/// Whether `bytes` start with well-formed text in `encoding` that is more plausible than as ASCII.
fn reads_as(bytes: &[u8], encoding: Encoding, margin: f32) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let text = encoding.decode(sample);
    // The sample may end inside a character.
    let is_well_formed =
        !text.trim_end_matches(char::REPLACEMENT_CHARACTER).contains(char::REPLACEMENT_CHARACTER);
    if !is_well_formed {
        return false;
    }
    // Base64 data is nonsense as ASCII too, so to read better than that is not enough.
    let (ascii, others): (String, String) = text.chars().partition(char::is_ascii);
    let bits = model::cost(&text);
    bits <= model::cost(&ascii)
        + MOST_BITS_A_CHARACTER * others.chars().count() as f32
        + MARGIN_BITS
        - margin
        && bits + margin < cost(sample, Encoding::UTF_8)
}
