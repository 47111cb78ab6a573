//! Finding the end of ASCII, and the controls in it.

use fearless_simd::prelude::*;

use super::block::{BLOCK, Block, Blocks};
use super::lanes::{high_bits, load, load_padded};
use super::{dispatch, with_kernels};

/// The length of the ASCII bytes that `bytes` starts with.
pub(crate) fn ascii_prefix(bytes: &[u8]) -> usize {
    dispatch!(simd => vector(simd, bytes), else plain(bytes))
}

/// The ASCII text that `bytes` starts with, and the rest.
pub(crate) fn split_ascii(bytes: &[u8]) -> (&str, &[u8]) {
    let (ascii, rest) = bytes.split_at(ascii_prefix(bytes));
    // SAFETY: ASCII is UTF-8.
    (unsafe { str::from_utf8_unchecked(ascii) }, rest)
}

fn plain(bytes: &[u8]) -> usize {
    let words = 16 * bytes.as_chunks::<16>().0.iter().take_while(|word| word.is_ascii()).count();
    words + bytes[words..].iter().take_while(|byte| byte.is_ascii()).count()
}

#[inline(always)]
fn vector<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let width = S::u8s::LEN;
    let high = high_bits::<S>(load_padded(simd, bytes));
    if high != 0 || bytes.len() <= width {
        return bytes.len().min(high.trailing_zeros() as usize);
    }
    // Aligned loads are up to twice as fast.
    let mut at = width - bytes.as_ptr().addr() % width;
    for group in bytes[at..].chunks_exact(4 * width) {
        if high_bits::<S>(merge_four(simd, group)) != 0 {
            break;
        }
        at += group.len();
    }
    while at < bytes.len() {
        at = at.min(bytes.len() - width);
        let high = high_bits::<S>(load(simd, &bytes[at..]));
        if high != 0 {
            return at + high.trailing_zeros() as usize;
        }
        at += width;
    }
    bytes.len()
}

/// The bitwise or of the four vectors in `group`.
#[inline(always)]
pub(super) fn merge_four<S: Simd>(simd: S, group: &[u8]) -> S::u8s {
    let width = S::u8s::LEN;
    (load(simd, group) | load(simd, &group[width..]))
        | (load(simd, &group[2 * width..]) | load(simd, &group[3 * width..]))
}

/// How many of `bytes` are C0 controls other than white space.
#[inline]
pub(crate) fn count_controls(bytes: &[u8]) -> usize {
    with_kernels!(kernels => controls(kernels, bytes))
}

#[inline(always)]
fn controls(blocks: impl Blocks, bytes: &[u8]) -> usize {
    let mut others = 0;
    for at in (0..bytes.len()).step_by(BLOCK) {
        let block = blocks.block(&bytes[at..]);
        let spaces = block.at_least(b'\t') & !block.at_least(b'\r' + 1);
        others += (block.at_least(b' ') | spaces).count_ones() as usize;
    }
    bytes.len() - others
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    #[test]
    fn counts_every_control_but_white_space() {
        let bytes: Vec<u8> = (0..=255).rev().collect();
        at_every_level(|level| {
            let counts = [224, 242, 247, 256].map(|length| count_controls(&bytes[..length]));
            assert_eq!(counts, [0, 18, 18, 27], "{level}");
        });
    }

    #[test]
    fn finds_a_high_byte_at_any_place_and_alignment() {
        at_every_level(|level| {
            let mut bytes = [b'a'; 700];
            for start in (0..64).step_by(7) {
                for end in start..bytes.len() {
                    assert_eq!(ascii_prefix(&bytes[start..end]), end - start, "{level}");
                    bytes[end] = 0x80;
                    assert_eq!(ascii_prefix(&bytes[start..]), end - start, "{level}");
                    assert_eq!(ascii_prefix(&bytes[start..=end]), end - start, "{level}");
                    bytes[end] = b'a';
                }
            }
        });
    }
}
