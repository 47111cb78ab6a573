//! UTF-8 validation, by the method of Keiser and Lemire: three nibbles of each pair of neighbouring
//! bytes are looked up, and a bit that survives all three look-ups is an error.
//!
//! simdutf8 uses the same method. This version stays because with AVX2 it makes `Encoding::decode`
//! a third faster on real UTF-8 pages (with sniffing too, 2% to 14%), and because it has an AVX-512
//! level, which simdutf8 lacks.

use fearless_simd::prelude::*;

use super::ascii::merge_four;
use super::dispatch;
use super::lanes::{
    READ_AHEAD, high_bits, is_wide, load, load_padded, look_up_high_nibbles, look_up_low_nibbles,
    prefetch,
};

/// The longest start of `bytes` that is valid UTF-8.
pub(crate) fn valid_utf8_prefix(bytes: &[u8]) -> &str {
    let length = dispatch!(simd => vector(simd, bytes), else plain(bytes));
    // SAFETY: both versions return the length of a start that they have validated.
    unsafe { str::from_utf8_unchecked(&bytes[..length]) }
}

/// `bytes` as a string, if they are valid UTF-8.
pub(crate) fn into_text(bytes: Vec<u8>) -> Option<String> {
    let is_valid = valid_utf8_prefix(&bytes).len() == bytes.len();
    // SAFETY: they have just been validated.
    is_valid.then(|| unsafe { String::from_utf8_unchecked(bytes) })
}

fn plain(bytes: &[u8]) -> usize {
    str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len)
}

/// This much is checked a vector at a time, so that a restart after a stray byte wastes nothing.
const HEAD: usize = 128;

#[inline(always)]
fn vector<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let width = S::u8s::LEN;
    let mut at = 0;
    let mut in_head = true;
    // Here `at` is the start of a character, and all before it is valid.
    loop {
        let block = load_padded(simd, &bytes[at..]);
        let errors = errors_alone::<S>(block).simd_ne(0).to_bitmask();
        if errors != 0 {
            return start_of_error(bytes, at + errors.trailing_zeros() as usize);
        }
        at += width;
        if at > bytes.len() {
            return bytes.len();
        }
        if in_head && at >= HEAD && bytes.len() >= 4 * width + HEAD {
            in_head = false;
            at = skip_valid_groups(simd, bytes, at - bytes[at..].as_ptr().addr() % width);
        }
        if !bytes[at - 1].is_ascii() {
            at = start_of_last_character(&bytes[..at]);
        } else if at == bytes.len() {
            return at;
        }
    }
}

/// Moves `at` on, four vectors at a time, to the first group that holds an error or to the end.
#[inline(always)]
fn skip_valid_groups<S: Simd>(simd: S, bytes: &[u8], mut at: usize) -> usize {
    let (width, length) = (S::u8s::LEN, 4 * S::u8s::LEN);
    while let Some(window) = bytes.get(at - width..at + length) {
        if !is_valid_group(simd, window) {
            return at;
        }
        at += length;
    }
    if is_valid_group(simd, &bytes[bytes.len() - length - width..]) { bytes.len() } else { at }
}

/// Checks the last four of the five vectors in `window`.
#[inline(always)]
fn is_valid_group<S: Simd>(simd: S, window: &[u8]) -> bool {
    let width = S::u8s::LEN;
    let (before, group) = window.split_at(width);
    for line in (0..4 * width).step_by(64) {
        prefetch(group, READ_AHEAD + line);
    }
    if high_bits::<S>(merge_four(simd, group)) | u64::from(before[width - 1] & 0x80) == 0 {
        return true;
    }
    let mut found = S::u8s::splat(simd, 0);
    for at in [width, 2 * width, 3 * width, 4 * width] {
        let block = load(simd, &window[at..]);
        // Wide loads that straddle cache lines halve the speed from main memory.
        let before = if const { is_wide::<S>() } {
            let previous = load(simd, &window[at - width..]);
            [previous.slide::<63>(block), previous.slide::<62>(block), previous.slide::<61>(block)]
        } else {
            let bytes = &window[at - 3..];
            [load(simd, &bytes[2..]), load(simd, &bytes[1..]), load(simd, bytes)]
        };
        found |= errors::<S>(block, before);
    }
    found.simd_eq(0).all_true()
}

/// The errors in a vector that starts at the start of a character.
#[inline(always)]
fn errors_alone<S: Simd>(block: S::u8s) -> S::u8s {
    let before = [
        block.shift_elements_right::<1>(0),
        block.shift_elements_right::<2>(0),
        block.shift_elements_right::<3>(0),
    ];
    errors::<S>(block, before)
}

/// Not zero in each lane whose byte cannot follow the three `before` it, the nearest first.
#[inline(always)]
fn errors<S: Simd>(block: S::u8s, before: [S::u8s; 3]) -> S::u8s {
    let bad_pair = look_up_high_nibbles::<S>(&const { nibble_table(0) }, before[0])
        & look_up_low_nibbles::<S>(&const { nibble_table(1) }, before[0])
        & look_up_high_nibbles::<S>(&const { nibble_table(2) }, block);
    let third_or_fourth =
        before[1].saturating_sub(0xE0 - 0x80) | before[2].saturating_sub(0xF0 - 0x80);
    bad_pair ^ (third_or_fourth & 0x80)
}

/// Pairs of bytes that are wrong, as sets of nibbles: the first's high and low, the second's high.
const BAD_PAIRS: [[u16; 3]; 8] = {
    const fn span(first: u32, last: u32) -> u16 {
        ((2u32 << last) - (1 << first)) as u16
    }
    let (any, ascii, continuation, lead) = (span(0, 15), span(0, 7), span(8, 11), span(12, 15));
    [
        [lead, any, ascii | lead],                // cut short
        [ascii, any, continuation],               // no lead
        [1 << 0xC, span(0, 1), continuation],     // overlong in two bytes
        [1 << 0xE, 1 << 0, span(8, 9)],           // overlong in three
        [1 << 0xE, 1 << 0xD, span(10, 11)],       // a surrogate
        [1 << 0xF, span(4, 15), span(9, 11)],     // past U+10FFFF
        [1 << 0xF, 1 << 0 | span(5, 15), 1 << 8], // overlong in four, or past U+10FFFF
        [continuation, any, continuation],        // right only as a third or fourth byte
    ]
};

/// For each value of one of the three nibbles, a bit for each bad pair that has it.
const fn nibble_table(which: usize) -> [u8; 16] {
    let mut table = [0; 16];
    let mut cell = 0;
    while cell < 16 * 8 {
        let (nibble, pair) = (cell / 8, cell % 8);
        table[nibble] |= ((BAD_PAIRS[pair][which] >> nibble) as u8 & 1) << pair;
        cell += 1;
    }
    table
}

/// Where the sequence starts that was found to be wrong at `found`.
#[inline(always)]
fn start_of_error(bytes: &[u8], found: usize) -> usize {
    if found == 0 {
        return 0;
    }
    // Either the character before is whole and this byte is a stray, or this byte broke it.
    let start = start_of_last_character(&bytes[..found]);
    if bytes[start].leading_ones().max(1) as usize == found - start { found } else { start }
}

#[inline(always)]
fn start_of_last_character(bytes: &[u8]) -> usize {
    bytes.iter().rposition(|byte| byte & 0xC0 != 0x80).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    /// The bytes on either side of every boundary in the definition of UTF-8.
    const EDGES: [u8; 22] = [
        0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED,
        0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xF8, 0xFF,
    ];

    #[test]
    fn agrees_with_std_on_every_kind_of_sequence() {
        at_every_level(|level| {
            for number in 0..EDGES.len().pow(4) {
                let bytes = [0, 1, 2, 3].map(|i| EDGES[number / EDGES.len().pow(i) % EDGES.len()]);
                assert_eq!(valid_utf8_prefix(&bytes).len(), plain(&bytes), "{level} {bytes:x?}");
            }
        });
    }

    #[test]
    fn finds_an_error_at_any_place() {
        let texts = ["a".repeat(900), "я".repeat(450), "aя€😀".repeat(90)];
        at_every_level(|level| {
            for text in &texts {
                for at in 0..text.len() {
                    let cut = &text.as_bytes()[..at];
                    assert_eq!(valid_utf8_prefix(cut).len(), plain(cut), "{level} {at}");
                    for stray in [b' ', 0x80, 0xC0, 0xE1, 0xF1, 0xFF] {
                        let mut bytes = text.clone().into_bytes();
                        bytes[at] = stray;
                        assert_eq!(valid_utf8_prefix(&bytes).len(), plain(&bytes), "{level} {at}");
                    }
                }
            }
        });
    }
}
