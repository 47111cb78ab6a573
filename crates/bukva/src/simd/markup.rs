//! The searches that reading markup is made of. What they seek is usually near.

use super::block::{BLOCK, Block, Blocks};
use super::lanes::prefetch;
use super::with_kernels;

/// Like `memchr::memchr`, but the start is searched inline: on x86-64 that function picks its
/// instructions by an indirect call, which costs more than a short search.
#[inline(always)]
pub(crate) fn find_nearby(wanted: u8, bytes: &[u8]) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if let Some(finder) = memchr::arch::x86_64::sse2::memchr::One::new(wanted) {
        let (near, far) = bytes.split_at(bytes.len().min(4 * BLOCK));
        return finder.find(near).or_else(|| Some(near.len() + memchr::memchr(wanted, far)?));
    }
    memchr::memchr(wanted, bytes)
}

/// The first `<` that has a visible ASCII character after it. UTF-16 is full of the other kind.
#[inline(always)]
pub(crate) fn find_tag_open(bytes: &[u8]) -> Option<usize> {
    if let [b'<', b'!'..0x80, ..] = bytes {
        return Some(0);
    }
    with_kernels!(kernels => tag_open(kernels, bytes))
}

#[inline(always)]
fn tag_open(blocks: impl Blocks, bytes: &[u8]) -> Option<usize> {
    // Blocks overlap by a byte, so that each pair is whole in one.
    for at in (0..bytes.len()).step_by(BLOCK - 1) {
        prefetch(bytes, at + 2048);
        let block = blocks.block(&bytes[at..]);
        let found = block.equal(b'<') & (block.at_least(b'!') & !block.at_least(0x80)) >> 1;
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
    }
    None
}

/// The first `word` in any letter case. It must be in lower case, and start with two letters.
#[inline]
pub(crate) fn find_word(word: &str, bytes: &[u8]) -> Option<usize> {
    with_kernels!(kernels => word_start(kernels, word.as_bytes(), bytes))
}

#[inline(always)]
fn word_start(blocks: impl Blocks, word: &[u8], bytes: &[u8]) -> Option<usize> {
    const CASE: u8 = b'a' - b'A';
    for at in (0..bytes.len().checked_sub(word.len())? + 1).step_by(BLOCK - 1) {
        // A last block that overlaps the one before needs no padding.
        let at = at.min(bytes.len().saturating_sub(BLOCK));
        let block = blocks.block(&bytes[at..]);
        let mut starts = (block.equal(word[0]) | block.equal(word[0] - CASE))
            & (block.equal(word[1]) | block.equal(word[1] - CASE)) >> 1;
        while starts != 0 {
            let start = at + starts.trailing_zeros() as usize;
            if bytes[start..].get(..word.len())?.eq_ignore_ascii_case(word) {
                return Some(start);
            }
            starts &= starts - 1;
        }
    }
    None
}

/// The position of the `>` that ends a tag, given what follows the tag's name.
///
/// It is `None` unless each value is written `name="value"`, as only then is a `>` in a value
/// exactly when an odd number of quotes come before it.
#[inline]
pub(crate) fn find_plain_tag_end(attributes: &[u8]) -> Option<usize> {
    with_kernels!(kernels => plain_tag_end(kernels, attributes))
}

#[inline(always)]
fn plain_tag_end(blocks: impl Blocks, bytes: &[u8]) -> Option<usize> {
    let (mut last_quoted, mut last_letter, mut last_sign) = (0u64, 0, 0);
    for at in (0..bytes.len()).step_by(BLOCK) {
        let block = blocks.block(&bytes[at..]);
        let (quotes, letters) = (block.equal(b'"'), block.at_least(b'A'));
        let quoted = odd_so_far(quotes) ^ last_quoted.wrapping_neg();
        let signs = block.equal(b'=') & !quoted;
        let ends = block.equal(b'>') & !quoted;
        let unnamed = signs & !(letters << 1 | last_letter);
        let unpaired = (signs << 1 | last_sign) ^ (quotes & quoted);
        let through_first_end = ends ^ ends.wrapping_sub(1);
        if (unnamed | unpaired) & through_first_end != 0 {
            return None;
        } else if ends != 0 {
            return Some(at + ends.trailing_zeros() as usize);
        }
        (last_quoted, last_letter, last_sign) = (quoted >> 63, letters >> 63, signs >> 63);
    }
    None
}

/// Each bit is whether an odd number of `bits` are set up to and including it.
#[inline(always)]
fn odd_so_far(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    /// Checks `find` on each sample at every distance from the start.
    fn slide(find: impl Fn(&[u8]) -> Option<usize>, samples: &[(&str, Option<usize>)]) {
        at_every_level(|level| {
            for (padding, (sample, expected)) in
                (0..300).flat_map(|padding| samples.iter().map(move |sample| (padding, sample)))
            {
                let found = find((" ".repeat(padding) + sample).as_bytes());
                assert_eq!(found, expected.map(|at| padding + at), "{level} {padding} {sample}");
            }
        });
    }

    #[test]
    fn finds_a_byte_a_tag_and_a_word() {
        slide(|bytes| find_nearby(b'&', bytes), &[("a&&", Some(1)), ("a", None)]);
        slide(find_tag_open, &[("<a", Some(0)), ("< <\0<é</", Some(7)), ("<", None)]);
        let words = [("chart CharSET", Some(6)), ("charset", Some(0)), ("charse", None)];
        slide(|bytes| find_word("charset", bytes), &words);
    }

    #[test]
    fn finds_the_end_of_a_plain_tag_and_of_no_other() {
        slide(
            find_plain_tag_end,
            &[
                (r#"a="x>='" b/>""#, Some(11)),
                (r#"a=""b=">"> c=d"#, Some(9)),
                (r#"a='">'>"#, None),
                (r#"a=b="x>">"#, None),
                (r#"a="" ="x>">"#, None),
                (r#"a= "x">"#, None),
                (r#"a"x>">"#, None),
                (r#"a=>"#, None),
                (r#"a="x>"#, None),
            ],
        );
    }
}
