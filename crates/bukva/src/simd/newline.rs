//! Finding a line by its first byte.

use fearless_simd::prelude::*;

use super::dispatch;
use super::lanes::{READ_AHEAD, load, prefetch};

/// The offset of the first line feed that has one of `next` after it.
pub(crate) fn find_newline_before(bytes: &[u8], next: [u8; 2]) -> Option<usize> {
    dispatch!(simd => vector(simd, bytes, next), else plain(bytes, next))
}

fn plain(bytes: &[u8], next: [u8; 2]) -> Option<usize> {
    memchr::memchr_iter(b'\n', bytes)
        .find(|at| bytes.get(at + 1).is_some_and(|byte| next.contains(byte)))
}

#[inline(always)]
fn vector<S: Simd>(simd: S, bytes: &[u8], next: [u8; 2]) -> Option<usize> {
    let width = S::u8s::LEN;
    let mut at = 0;
    while let Some(group) = bytes.get(at..=at + 4 * width) {
        // Zero where a line feed has one of `next` after it.
        let mut least = S::u8s::splat(simd, 1);
        for start in (0..4).map(|index| index * width) {
            if start % 64 == 0 {
                prefetch(group, READ_AHEAD + start);
            }
            let (first, second) = (load(simd, &group[start..]), load(simd, &group[start + 1..]));
            least = least.min((first ^ b'\n') | (second ^ next[0]).min(second ^ next[1]));
        }
        if least.simd_eq(0).any_true() {
            break;
        }
        at += 4 * width;
    }
    Some(at + plain(&bytes[at..], next)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    #[test]
    fn finds_the_line_anywhere() {
        at_every_level(|level| {
            for padding in 0..600 {
                let start: Vec<u8> = b"x\0y\nz".iter().copied().cycle().take(padding).collect();
                for (line, expected) in
                    [(b"\n\0", Some(padding)), (b"\ny", Some(padding)), (b"\nz", None)]
                {
                    let bytes = [&start[..], line, &[b'z'; 300]].concat();
                    assert_eq!(find_newline_before(&bytes, [0, b'y']), expected, "{level}");
                }
            }
        });
    }
}
