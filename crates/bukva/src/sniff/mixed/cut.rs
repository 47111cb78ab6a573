//! Tells a UTF-8 character that was cut in half from a stray legacy byte.

use std::ops::Range;

use crate::simd;

/// The malformed sequence that starts at `start`.
pub(super) fn fault_at(bytes: &[u8], start: usize) -> Range<usize> {
    match bytes[start..bytes.len().min(start + 4)] {
        [0x80..=0xff, 0..0x80, ..] => start..start + 1,
        ref sequence => {
            start..start + sequence.utf8_chunks().next().map_or(0, |it| it.invalid().len())
        }
    }
}

/// Whether the malformed sequence at `fault` is the start of a character whose end was lost.
pub(super) fn is_cut(bytes: &[u8], fault: Range<usize>) -> bool {
    let (before, stub, after) = (&bytes[..fault.start], &bytes[fault.clone()], &bytes[fault.end..]);
    let &[lead @ 0xc2..=0xf4, ..] = stub else { return false };
    // The starts of punctuation, symbols and emoji, which no legacy text spells.
    if matches!(
        stub,
        [0xe2, 0x80..=0x84] | [0xe3, 0x80..=0x83] | [0xef, 0xbb..=0xbf] | [0xf0, 0x9f, ..]
    ) {
        return true;
    }
    if after.first().is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    match before {
        // `Ã` ends only words in capitals, and `Â` none.
        [.., b'A'..=b'Z', b'A'..=b'Z'] if lead != 0xc2 => false,
        _ if lead <= 0xc3 => true,
        [.., b'a'..=b'z'] if lead <= 0xc8 => stub.len() == 1,
        [.., last] if last.is_ascii_alphabetic() && stub.len() == 1 => {
            (0xc4..=0xc5).contains(&lead)
        }
        // `Å` and `È` are words.
        _ if lead <= 0xc8 && after.starts_with(b" ") => false,
        _ => {
            stub.len() > 2 || stub.len() > 1 && after.is_empty() || has_script_nearby(before, stub)
        }
    }
}

/// Whether `bytes` start with a character written as two surrogates, as CESU-8 has it.
pub(super) fn is_surrogate_pair(bytes: &[u8]) -> bool {
    matches!(bytes, [0xed, 0xa0..=0xaf, 0x80..=0xbf, 0xed, 0xb0..=0xbf, 0x80..=0xbf, ..])
}

/// Whether a whole character of the script that `stub` starts comes shortly before.
fn has_script_nearby(before: &[u8], stub: &[u8]) -> bool {
    // Legacy text seldom has two bytes of a character, so those need less to vouch for them.
    let reach = if stub.len() > 1 { 256 } else { 24 };
    let nearby = &before[before.len().saturating_sub(reach)..];
    let wanted = script(stub[0]);
    let is_whole = |at: usize| !simd::valid_utf8_prefix(&nearby[at..]).is_empty();
    !nearby.is_ascii()
        && (0..nearby.len())
            .rev()
            .any(|at| nearby[at] >= 0xc2 && script(nearby[at]) == wanted && is_whole(at))
}

/// The first of the lead bytes that serve the same script.
fn script(lead: u8) -> u8 {
    match lead {
        0xc3..=0xc8 => 0xc3,
        0xce..=0xcf => 0xce,
        0xd0..=0xd3 => 0xd0,
        0xd4..=0xd6 => 0xd4,
        0xd8..=0xdb => 0xd8,
        0xe3..=0xe9 | 0xef => 0xe3,
        0xea..=0xed => 0xea,
        _ => lead,
    }
}
