//! How long and how wide a text is as an array of code points.

use fearless_simd::prelude::*;

use super::dispatch;
use super::lanes::{READ_AHEAD, is_continuation, load, load_padded, prefetch};

/// The narrowest array element that holds every character of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// Below U+0080.
    Ascii,
    /// Below U+0100: a `u8`.
    Latin1,
    /// Below U+10000: a `u16`.
    Ucs2,
    /// Anything: a `u32`.
    Ucs4,
}

/// The size of a text as an array of code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// How many characters it has.
    pub characters: usize,
    /// How wide each must be.
    pub width: Width,
}

/// Counts the characters of `text`, and finds how wide they are.
pub(crate) fn measure(text: &str) -> Measure {
    let (characters, highest_byte) = dispatch!(
        simd => measure_vector(simd, text.as_bytes()),
        else (text.chars().count(), text.bytes().max().unwrap_or(0))
    );
    let width = match highest_byte {
        ..0x80 => Width::Ascii,
        0x80..0xC4 => Width::Latin1,
        0xC4..0xF0 => Width::Ucs2,
        0xF0.. => Width::Ucs4,
    };
    Measure { characters, width }
}

#[inline(always)]
fn measure_vector<S: Simd>(simd: S, bytes: &[u8]) -> (usize, u8) {
    let width = S::u8s::LEN;
    let groups = bytes.chunks_exact(16 * width);
    let blocks = groups.remainder().chunks_exact(width);
    let mut highest = load_padded(simd, blocks.remainder());
    let mut continuations = is_continuation::<S>(highest).to_bitmask().count_ones() as usize;
    for block in blocks {
        let block = load(simd, block);
        highest = highest.max(block);
        continuations += is_continuation::<S>(block).to_bitmask().count_ones() as usize;
    }
    for group in groups {
        for line in (0..group.len()).step_by(64) {
            prefetch(group, READ_AHEAD + line);
        }
        // Each lane counts the continuations in its column.
        let mut counts = S::u8s::splat(simd, 0);
        for block in group.chunks_exact(width) {
            let block = load(simd, block);
            highest = highest.max(block);
            counts -= is_continuation::<S>(block).to_vector().cast_unsigned();
        }
        continuations += counts.as_slice().iter().map(|&count| usize::from(count)).sum::<usize>();
    }
    (bytes.len() - continuations, highest.reduce_max())
}
