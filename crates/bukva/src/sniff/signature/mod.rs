//! Recognises what is not text in an ASCII-compatible encoding: wide and seven-bit encodings,
//! EBCDIC, and binary data.

mod ebcdic;
mod seven_bit;
mod wide;

use crate::detect::{self, Hints};
use crate::{Encoding, model, simd};

/// How many bytes a signature is judged on.
const SAMPLE: usize = 1024;

/// Formats whose first kilobyte can be mostly printable.
const MAGIC_NUMBERS: [&[u8]; 7] = [
    b"%PDF-",
    b"\x89PNG\r\n",
    b"\xff\xd8\xff",
    b"PK\x03\x04",
    b"\x1f\x8b\x08",
    b"\x28\xb5\x2f\xfd",
    b"\x7fELF",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signature {
    Text(Encoding),
    Binary,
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

/// `expected` is an encoding of this module's that a label names. Unless `may_switch`, a seven-bit
/// encoding is sought only at the very start, as it may be a visitor's text elsewhere.
pub(super) fn find(head: &[u8], expected: Option<Encoding>, may_switch: bool) -> Option<Signature> {
    let is_plain = starts_plainly(head) && !expected.is_some_and(Encoding::is_utf16);
    if is_plain && !may_switch {
        return None;
    }
    let sample = &head[..head.len().min(SAMPLE)];
    let unlike_ascii = if is_plain { None } else { unlike_ascii(sample, expected) };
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

fn unlike_ascii(sample: &[u8], expected: Option<Encoding>) -> Option<Signature> {
    if MAGIC_NUMBERS
        .iter()
        .any(|magic| sample.first() == magic.first() && sample.starts_with(magic))
    {
        return Some(Signature::Binary);
    }
    let mut noise = simd::count_controls(sample);
    if noise > 0 {
        // Seven-bit encodings and terminals' colours use these three.
        noise -= memchr::memchr3_iter(0x0e, 0x0f, 0x1b, sample).count();
    }
    let encoding = match sample {
        [0x0e, 0xfe, 0xff, ..] => Some(Encoding::SCSU),
        [0xfb, 0xee, 0x28, ..] => Some(Encoding::BOCU_1),
        [first, ..] if expected == Some(Encoding::BOCU_1) && *first == 0x8c => expected,
        _ if expected == Some(Encoding::SCSU) && noise > 0 => expected,
        _ => wide::find(sample, noise > 0, expected).or_else(|| ebcdic::find(sample)),
    };
    // Random bytes are one tenth noise. Text has a stray NUL or Ctrl-Z at most.
    let content =
        sample.len() - sample.iter().rev().take_while(|&&byte| matches!(byte, 0 | 0x1a)).count();
    let is_padded_text =
        content >= 16 && noise == sample.len() - content && sample[..content].contains(&b' ');
    let is_binary = noise >= 3 && noise * 25 >= sample.len() && !is_padded_text;
    encoding.map(Signature::Text).or(is_binary.then_some(Signature::Binary))
}

/// Whether the start of `head` is more plausible in `first` than in `second`.
pub(super) fn reads_better(head: &[u8], first: Encoding, second: Encoding) -> bool {
    let sample = &head[..head.len().min(SAMPLE)];
    cost(sample, first) < cost(sample, second)
}

fn cost(sample: &[u8], encoding: Encoding) -> f32 {
    model::cost(encoding.decode(sample).trim_start_matches('\u{feff}'))
}

/// The cost of the best reading in an ASCII-compatible encoding.
fn narrow_cost(sample: &[u8]) -> f32 {
    let utf8 = cost(sample, Encoding::UTF_8);
    if sample.is_ascii() {
        utf8
    } else {
        utf8.min(cost(sample, detect::guess(sample, &Hints::default()).encoding))
    }
}

/// The cheapest reading of `sample`, with its cost.
fn best_reading(
    sample: &[u8],
    encodings: impl IntoIterator<Item = Encoding>,
) -> Option<(Encoding, f32)> {
    encodings.into_iter().map(|it| (it, cost(sample, it))).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Whether this is a C0 control other than white space.
fn is_control(byte: u8) -> bool {
    (byte < 0x20) & (byte.wrapping_sub(b'\t') > b'\r' - b'\t')
}
