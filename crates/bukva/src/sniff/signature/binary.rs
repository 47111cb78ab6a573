//! Tells binary data from text, which may have control characters between its fields.

use super::{SAMPLE, is_control, is_utf8, narrow_cost};
use crate::simd;

/// Text costs the model less than this for each byte, and random bytes cost more.
const MOST_BITS_A_BYTE: f32 = 7.5;

/// How many different controls may separate fields and records. ASCII sets four aside for that.
const MOST_SEPARATORS: usize = 4;

/// Whether `start` is that of a known format. A small file of these can have few controls.
pub fn has_magic_number(start: &[u8]) -> bool {
    // A signature that is all letters counts only with the bytes after it, which text never has.
    let has_header = || start.iter().take(32).any(|&byte| is_control(byte));
    match start {
        [b'%', b'P', b'D', b'F', b'-', ..]
        | [0x89, b'P', b'N', b'G', b'\r', b'\n', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, 0, 12..=124, 0, 0, 0, ..]
        | [b'I', b'I', b'*' | b'+', 0, ..]
        | [b'M', b'M', 0, b'*' | b'+', ..]
        | [0, 0, 1 | 2, 0, 1..=0x1f, 0, ..] // An icon or a cursor.
        | [0, 0, 0, _, b'f', b't', b'y', b'p', ..] // MP4, AVIF and their family.
        | [b'P', b'K', 3, 4, ..]
        | [0x1f, 0x8b, 8, ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] // Zstandard.
        | [0xfd, b'7', b'z', b'X', b'Z', 0, ..]
        | [b'7', b'z', 0xbc, 0xaf, ..]
        | [0xd0, 0xcf, 0x11, 0xe0, ..] // Microsoft Office before 2007.
        | [0xde, 0x12, 0x04, 0x95, ..] // A gettext catalogue.
        | [0xca, 0xfe, 0xba, 0xbe, 0, ..] // A Java class.
        | [0, b'a', b's', b'm', 1, 0, ..]
        | [0x7f, b'E', b'L', b'F', ..] => true,
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
        | [b'R', b'I', b'F', b'F', _, _, _, _, b'A' | b'W', b'A' | b'E' | b'V', ..]
        | [b'I', b'D', b'3', 2..=4, 0, ..]
        | [b'O', b'g', b'g', b'S', 0, ..]
        | [b'f', b'L', b'a', b'C', ..]
        | [b'w', b'O', b'F', b'F' | b'2', ..]
        | [b'R', b'a', b'r', b'!', 0x1a, ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => has_header(),
        _ => start.get(257..262) == Some(b"ustar") && start.contains(&0),
    }
}

/// Whether `head` has many controls, and is not text with controls between its fields.
pub(super) fn is_data(head: &[u8], is_declared_utf8: bool) -> bool {
    let sample = without_padding(&head[..head.len().min(SAMPLE)]);
    let mut counts = [0; 32];
    for &byte in sample.iter().filter(|&&byte| is_control(byte)) {
        counts[usize::from(byte)] += 1;
    }
    // Seven-bit encodings and terminals' colours use these three.
    for shift in [0x0e, 0x0f, 0x1b] {
        counts[shift] = 0;
    }
    // One random byte in ten is a control.
    let are_many = |controls: usize| controls * 25 >= sample.len();
    let (controls, zeros) = (counts.iter().sum(), counts[0]);
    if controls < 3 || !are_many(controls) {
        return false;
    }
    if (sample.len() - controls) * 8 < sample.len() {
        return true;
    }
    // Binary data with bytes beyond ASCII is hardly ever valid UTF-8.
    if (is_declared_utf8 || simd::ascii_prefix(head) < head.len()) && is_utf8(head) {
        return false;
    }
    counts.sort_unstable();
    let stray_controls = counts.iter().rev().skip(MOST_SEPARATORS).sum();
    // DOS text draws arrows and bullets with many controls, but has no NUL.
    if zeros * 2 > sample.len() || are_many(stray_controls) || zeros > 0 && stray_controls > 0 {
        return true;
    }
    !sample.is_ascii() && narrow_cost(sample) > MOST_BITS_A_BYTE * sample.len() as f32
}

/// Old systems fill a text's last block with NUL or Ctrl-Z, and so do fields of a fixed width.
fn without_padding(sample: &[u8]) -> &[u8] {
    let end = sample.iter().rposition(|&byte| !matches!(byte, 0 | 0x1a)).map_or(0, |last| last + 1);
    let content = &sample[..end];
    let is_text = content.len() >= 16 && content.contains(&b' ') && !content.contains(&0);
    let is_field = || {
        (4..sample.len()).contains(&content.len())
            && !content.iter().any(|&byte| is_control(byte))
            && narrow_cost(content) <= MOST_BITS_A_BYTE * content.len() as f32
    };
    if is_text || is_field() { content } else { sample }
}
