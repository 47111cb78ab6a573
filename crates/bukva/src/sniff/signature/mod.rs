//! Recognises what is not text in an ASCII-compatible encoding: wide and seven-bit encodings,
//! EBCDIC, and binary data.

mod binary;
mod ebcdic;
mod seven_bit;
mod wide;

pub(super) use binary::has_magic_number;
pub(super) use seven_bit::{has_utf7_signature, is_iso_2022_jp};

use crate::detect::{self, Hints};
use crate::{Encoding, declaration, model, simd};

/// How many bytes a signature is judged on.
const SAMPLE: usize = 1024;

/// How much worse than an ASCII-compatible reading a declared one may be.
const DECLARED_MARGIN_BITS: f32 = 16.0;

/// What a control between fields costs: the first of its kind, and each later one.
const NEW_SEPARATOR_BITS: f32 = 16.0;
const SEPARATOR_BITS: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signature {
    Text(Encoding),
    Binary,
}

/// Whether `bytes` are an image, an archive or the like, and not text in any encoding.
///
/// The first kilobyte is enough, and control characters alone do not make it binary. This is the
/// test behind [`Verdict::is_binary`](crate::Verdict::is_binary).
///
/// ```
/// assert!(bukva::is_binary(b"GIF89a\x01\0\x01\0\x80\0\0"));
/// assert!(!bukva::is_binary(b"1\x1fAnna\x1fOslo\x1e2\x1fIvan\x1fRiga\x1e"));
/// assert!(!bukva::is_binary(b"U\0T\0F\0-\x001\x006\0"));
/// ```
pub fn is_binary(bytes: &[u8]) -> bool {
    !declaration::bom(bytes).is_some_and(|(encoding, _)| encoding.is_utf16())
        && !starts_plainly(bytes)
        && unlike_ascii(bytes, None) == Some(Signature::Binary)
}

/// Whether the page starts with a tag or with UTF-8 text, which no other signature does.
pub(super) fn starts_plainly(head: &[u8]) -> bool {
    starts_plainly_given(head, |start| {
        let may_be_cut = if start.len() < head.len() { 3 } else { 0 };
        simd::valid_utf8_prefix(start).len() + may_be_cut >= start.len()
    })
}

/// The same, for a caller that knows whether the first bytes are UTF-8.
#[inline(always)]
pub(super) fn starts_plainly_given(head: &[u8], is_utf8: impl FnOnce(&[u8]) -> bool) -> bool {
    let has_no_controls = |bytes| simd::count_controls(bytes) == 0;
    let start = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    if matches!(start, [b'<', next, ..] if next.is_ascii_alphabetic() || matches!(next, b'!' | b'?'))
    {
        return has_no_controls(&start[..start.len().min(64)]);
    }
    // A tar archive's first NUL comes within a name of 100 bytes.
    let start = &head[..head.len().min(128)];
    // Hebrew in EBCDIC is all ASCII bytes, but none is a space.
    let may_be_ebcdic = || start.iter().all(|&byte| byte.is_ascii() && byte != b' ');
    has_no_controls(start) && is_utf8(start) && !may_be_ebcdic() && !start.starts_with(b"%PDF-")
}

/// `expected` is the encoding that a label names. Unless `may_switch`, a seven-bit encoding
/// is sought only at the very start, as it may be a visitor's text elsewhere.
pub(super) fn find(head: &[u8], expected: Option<Encoding>, may_switch: bool) -> Option<Signature> {
    let is_plain = starts_plainly(head) && !expected.is_some_and(Encoding::is_utf16);
    if is_plain && !may_switch {
        return None;
    }
    let sample = &head[..head.len().min(SAMPLE)];
    let unlike_ascii = if is_plain { None } else { unlike_ascii(head, expected) };
    unlike_ascii.or_else(|| {
        let encoding = seven_bit::find(if may_switch { head } else { sample }, expected)?;
        let hides_in_ascii = matches!(encoding, Encoding::UTF_7 | Encoding::HZ);
        (may_switch || !hides_in_ascii).then_some(Signature::Text(encoding))
    })
}

/// Whether a page that starts plainly, and that no label names, has a signature further on.
pub(super) fn is_seven_bit(head: &[u8]) -> bool {
    seven_bit::find(head, None).is_some()
}

fn unlike_ascii(head: &[u8], expected: Option<Encoding>) -> Option<Signature> {
    let sample = &head[..head.len().min(SAMPLE)];
    if has_magic_number(sample) {
        return Some(Signature::Binary);
    }
    let mut controls = simd::count_controls(sample);
    if controls > 0 && sample.contains(&0x1b) {
        // Seven-bit encodings and terminals' colours use these three.
        controls -= memchr::memchr3_iter(0x0e, 0x0f, 0x1b, sample).count();
    }
    let encoding = match sample {
        [0x0e, 0xfe, 0xff, ..] => Some(Encoding::SCSU),
        [0xfb, 0xee, 0x28, ..] => Some(Encoding::BOCU_1),
        [0xef, 0xbb, 0xbf, ..] if is_utf8(sample) => return None,
        [0x8c, ..] if expected == Some(Encoding::BOCU_1) => expected,
        _ if expected == Some(Encoding::SCSU) && controls > 0 => expected,
        _ => wide::find(head, sample.len(), controls > 0, expected).or_else(|| ebcdic::find(head)),
    };
    match encoding {
        Some(encoding) => Some(Signature::Text(encoding)),
        None if controls > 0 && binary::is_data(head, expected == Some(Encoding::UTF_8)) => {
            Some(Signature::Binary)
        }
        None => None,
    }
}

/// Whether the two encodings have the same signature.
pub(super) fn are_related(left: Encoding, right: Encoding) -> bool {
    left == right
        || left.is_ebcdic() && right.is_ebcdic()
        || is_iso_2022_jp(left) && is_iso_2022_jp(right)
}

/// The encoding of plain text whose label names one that is not ASCII-compatible, unless the bytes
/// refute it. It is `declared`, but for the byte order of UTF-32.
pub(super) fn confirm(head: &[u8], declared: Encoding) -> Option<Encoding> {
    let is_utf32 = |encoding| matches!(encoding, Encoding::UTF_32LE | Encoding::UTF_32BE);
    match find(head, Some(declared), true) {
        Some(Signature::Text(found)) if is_utf32(found) && is_utf32(declared) => {
            return Some(found);
        }
        Some(Signature::Text(found)) if are_related(found, declared) => {
            return Some(declared);
        }
        _ if declaration::bom(head).is_some() || has_magic_number(head) => return None,
        _ => {}
    }
    let sample = &head[..head.len().min(SAMPLE)];
    let stands = if declared.is_ascii_based() && declared != Encoding::CESU_8 {
        head.is_ascii() || !is_utf8(head)
    } else if declared.is_single_byte() || is_utf32(declared) {
        cost(sample, declared) <= narrow_cost(sample) + DECLARED_MARGIN_BITS
    } else {
        // A long text may be cut inside a character.
        let is_cut = |end| end == head.len() && end >= SAMPLE;
        declared.first_malformed(head).is_none_or(|span| is_cut(span.end))
    };
    stands.then_some(declared)
}

/// The chance that `encoding`, which [`find`] gave, is right. Only EBCDIC has pages that look alike.
pub(super) fn confidence(head: &[u8], encoding: Encoding) -> f32 {
    if encoding.is_ebcdic() { ebcdic::best_page(head).1 } else { 1.0 }
}

/// Whether `bytes` are UTF-8, with at worst a cut character at the end.
fn is_utf8(bytes: &[u8]) -> bool {
    let rest = &bytes[simd::valid_utf8_prefix(bytes).len()..];
    rest.len() < 4 && str::from_utf8(rest).err().is_none_or(|error| error.error_len().is_none())
}

/// Whether the start of `head` is more plausible in `first` than in `second`.
pub(super) fn reads_better(head: &[u8], first: Encoding, second: Encoding) -> bool {
    let sample = &head[..head.len().min(SAMPLE)];
    cost(sample, first) < cost(sample, second)
}

fn cost(sample: &[u8], encoding: Encoding) -> f32 {
    model::cost(encoding.decode(sample).trim_start_matches('\u{feff}'))
}

/// The cost of the best reading in an ASCII-compatible encoding, with controls as separators.
fn narrow_cost(sample: &[u8]) -> f32 {
    let (mut fields, mut seen, mut separators) = (sample.to_vec(), 0u32, 0.0);
    for byte in fields.iter_mut().filter(|byte| is_control(**byte)) {
        separators += if seen & 1 << *byte == 0 { NEW_SEPARATOR_BITS } else { SEPARATOR_BITS };
        seen |= 1 << *byte;
        *byte = b' ';
    }
    let mut least = cost(&fields, Encoding::UTF_8);
    if !fields.is_ascii() {
        least = least.min(cost(&fields, detect::guess(&fields, &Hints::default()).encoding));
    }
    least + separators
}

/// Whether this is a C0 control other than white space.
fn is_control(byte: u8) -> bool {
    (byte < 0x20) & (byte.wrapping_sub(b'\t') > b'\r' - b'\t')
}
