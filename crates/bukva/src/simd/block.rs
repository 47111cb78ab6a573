//! Tests of 64 bytes at once that give a bit for each byte, for kernels that reason in bit masks.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::lanes::{READ_AHEAD, load_padded, prefetch};
use super::{Plain, Vector};

/// How many bytes a block has.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// Loads blocks, at one level.
pub(super) trait Blocks: Copy {
    /// The first block of `bytes`, with zeros where they run out.
    fn block(self, bytes: &[u8]) -> impl Block;
}

/// In each answer, the lowest bit stands for the first byte.
pub(super) trait Block: Copy {
    fn equal(self, wanted: u8) -> u64;
    fn at_least(self, least: u8) -> u64;
}

impl Blocks for Plain {
    #[inline(always)]
    fn block(self, bytes: &[u8]) -> impl Block {
        let mut block = [0; BLOCK];
        let length = bytes.len().min(BLOCK);
        block[..length].copy_from_slice(&bytes[..length]);
        block
    }
}

impl Block for [u8; BLOCK] {
    #[inline(always)]
    fn equal(self, wanted: u8) -> u64 {
        gather(self.map(|byte| u8::from(byte == wanted)))
    }

    #[inline(always)]
    fn at_least(self, least: u8) -> u64 {
        gather(self.map(|byte| u8::from(byte >= least)))
    }
}

/// Packs bytes that are 0 or 1 into bits. The product moves a word's eight into its top byte.
#[inline(always)]
fn gather(flags: [u8; BLOCK]) -> u64 {
    let pack = |word: &[u8; 8]| u64::from_le_bytes(*word).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, word| bits << 8 | pack(word))
}

impl<S: Simd> Blocks for Vector<S> {
    #[inline(always)]
    fn block(self, bytes: &[u8]) -> impl Block {
        if let Some(block) = bytes.get(..BLOCK) {
            return u8x64::from_slice(self.0, block);
        }
        let mut block = [0; BLOCK];
        for at in (0..BLOCK).step_by(S::u8s::LEN) {
            let lanes = load_padded(self.0, bytes.get(at..).unwrap_or_default());
            lanes.store_slice(&mut block[at..at + S::u8s::LEN]);
        }
        u8x64::from_slice(self.0, &block)
    }
}

impl<S: Simd> Block for u8x64<S> {
    #[inline(always)]
    fn equal(self, wanted: u8) -> u64 {
        self.simd_eq(wanted).to_bitmask()
    }

    #[inline(always)]
    fn at_least(self, least: u8) -> u64 {
        self.simd_ge(least).to_bitmask()
    }
}

/// The offsets of a text's whole blocks, short of the last three, each with a bit for each byte that is
/// at least `LEAST`.
///
/// Blocks are tested some way ahead. After a misprediction the next answers are then ready, which
/// halves its cost.
pub(super) struct Scan<'a, S, const LEAST: u8> {
    simd: S,
    bytes: &'a [u8],
    next: usize,
    answers: [u64; 3],
}

impl<'a, S: Simd, const LEAST: u8> Scan<'a, S, LEAST> {
    #[inline(always)]
    pub fn new(simd: S, bytes: &'a [u8], start: usize) -> Self {
        let mut answers = [0; _];
        if let Some(first) = bytes[start..].as_chunks::<BLOCK>().0.get(..answers.len()) {
            for (answer, block) in answers.iter_mut().zip(first) {
                *answer = Vector(simd).block(block).at_least(LEAST);
            }
        }
        Self { simd, bytes, next: start, answers }
    }
}

impl<S: Simd, const LEAST: u8> Iterator for Scan<'_, S, LEAST> {
    type Item = (usize, u64);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, u64)> {
        let (at, [answer, second, third]) = (self.next, self.answers);
        if at + 4 * BLOCK > self.bytes.len() {
            return None;
        }
        // SAFETY: that was just checked.
        let block = unsafe { self.bytes.get_unchecked(at + 3 * BLOCK..at + 4 * BLOCK) };
        prefetch(block, READ_AHEAD);
        self.answers = [second, third, Vector(self.simd).block(block).at_least(LEAST)];
        self.next += BLOCK;
        Some((at, answer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{at_every_level, with_kernels};

    #[test]
    fn each_bit_is_that_of_its_byte_or_of_the_padding() {
        let bytes: Vec<u8> = (0..70u8).map(|index| index.wrapping_mul(37) | 1).collect();
        at_every_level(|level| {
            for (length, &probe) in bytes.iter().rev().enumerate() {
                let bytes = &bytes[..length];
                let bits = |test: &dyn Fn(u8) -> bool| -> u64 {
                    (0..BLOCK)
                        .filter(|&at| test(*bytes.get(at).unwrap_or(&0)))
                        .map(|at| 1 << at)
                        .sum()
                };
                let got = with_kernels!(kernels => {
                    let block = kernels.block(bytes);
                    [block.equal(0), block.equal(probe), block.at_least(probe)]
                });
                let expected = [
                    bits(&|byte| byte == 0),
                    bits(&|byte| byte == probe),
                    bits(&|byte| byte >= probe),
                ];
                assert_eq!(got, expected, "{level} {length}");
            }
        });
    }
}
