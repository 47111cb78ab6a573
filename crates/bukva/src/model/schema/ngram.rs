//! The table of letter n-grams.
//!
//! Each language has a back-off model of letter trigrams, rewritten so that a word's cost is a
//! plain sum: one weight for each of its one-, two- and three-letter pieces, and nothing for a
//! piece that the table lacks. A row holds one piece's weights for a range of languages, so one
//! vector addition serves them all.
//!
//! A perfect hash finds the row. The key picks a bucket, the bucket's pilot picks a slot, and the
//! slot holds a fingerprint of the key and the row's offset. A row is its first language, its
//! length, and that many signed weights.
//!
//! Pieces in ASCII are most of the work, so they have a plain array instead. Their rows all have
//! one length, and already include the weights of their suffixes.

use super::BIT;

/// Stands before a word's first letter.
pub const START: u32 = 27;
/// Stands before the first letter of a span, which may begin inside a word.
pub const OPEN_START: u32 = 28;
/// Stands after a word's last letter.
pub const END: u32 = 29;
/// Stands after the last letter of a span, which may stop inside a word.
pub const OPEN_END: u32 = 30;
/// What [`END`] costs before any weight is added.
pub const END_COST: i16 = 5 * BIT / 2;
/// What [`OPEN_END`] costs before any weight is added.
pub const OPEN_END_COST: i16 = BIT;

/// How many languages a row can span.
pub const LANES: usize = 64;
/// The rows are padded with this many zeros on each side, which also make the empty row.
pub const PADDING: usize = LANES + 2;
/// How many low bits of a slot are the row's offset.
pub const OFFSET_BITS: u32 = 20;

/// How many languages, from the first, have ASCII letters.
pub const ASCII_LANES: usize = 42;
/// How many values [`ascii_index`] has.
pub const ASCII_NGRAMS: usize = 1 << 15;

/// The place of an n-gram of small ASCII letters and boundaries, which differ in their low bits.
#[inline(always)]
pub fn ascii_index([first, second, third]: [u32; 3]) -> usize {
    ((first & 31) << 10 | (second & 31) << 5 | third & 31) as usize
}

/// The hash of up to three folded letters; shorter n-grams are padded with zeros in front.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    #[inline(always)]
    pub fn new([first, second, third]: [u32; 3]) -> Self {
        let packed = u64::from(first) << 42 | u64::from(second) << 21 | u64::from(third);
        const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
        Self(high_product(packed, FACTOR) ^ packed.wrapping_mul(FACTOR))
    }

    #[inline(always)]
    pub fn bucket(self, buckets: usize) -> usize {
        scale(self.0, buckets)
    }

    #[inline(always)]
    pub fn slot(self, pilot: u16, slots: usize) -> usize {
        scale((self.0 ^ u64::from(pilot) << 12).wrapping_mul(0xd6e8_feb8_6659_fd93), slots)
    }

    #[inline(always)]
    pub fn fingerprint(self) -> u32 {
        self.0 as u32 & u32::MAX >> OFFSET_BITS
    }
}

/// The high half of a product.
#[inline(always)]
fn high_product(left: u64, right: u64) -> u64 {
    if !cfg!(target_family = "wasm") {
        return ((u128::from(left) * u128::from(right)) >> 64) as u64;
    }
    // There the wide product would be a call.
    let [(a, b), (c, d)] = [left, right].map(|factor| (factor >> 32, factor & 0xffff_ffff));
    let middle = a * d + ((b * d) >> 32);
    a * c + (middle >> 32) + ((b * c + (middle & 0xffff_ffff)) >> 32)
}

/// Maps `hash` evenly onto `0..length`.
#[inline(always)]
fn scale(hash: u64, length: usize) -> usize {
    (((hash >> 32) * length as u64) >> 32) as usize
}
