//! What each encoding makes of single bytes, and where two encodings disagree.

use bukva::training::schema::legacy::{Legacy, set_bit};

/// The first character of `bytes`, or U+FFFD.
pub fn first_character(encoding: Legacy, bytes: &[u8]) -> char {
    encoding.encoding().decode(bytes).chars().next().unwrap_or('\u{fffd}')
}

/// For each encoding, the code point of each non-ASCII byte on its own.
pub fn characters() -> Vec<u8> {
    let upper_half =
        |encoding| (0x80..=0xff).map(move |byte| first_character(encoding, &[byte]) as u16);
    Legacy::ALL.into_iter().flat_map(upper_half).flat_map(u16::to_le_bytes).collect()
}

/// For each pair of encodings, the set of bytes that they may read differently.
pub fn differences() -> Vec<u8> {
    let difference = |left: Legacy, right: Legacy| -> u128 {
        let always = left != right && (left.is_multi_byte() || right.is_multi_byte());
        let differs = |&byte: &u8| {
            always || first_character(left, &[byte]) != first_character(right, &[byte])
        };
        (0x80..=0xff).filter(differs).map(set_bit).sum()
    };
    let row = |left| Legacy::ALL.map(|right| difference(left, right));
    Legacy::ALL.into_iter().flat_map(row).flat_map(u128::to_le_bytes).collect()
}
