//! Copies text while replacing short pieces that start at given ASCII bytes.
//!
//! This is the loop under both escaping and unescaping. One comparison finds every candidate in
//! 64 bytes, and short gaps and replacements are written with fixed-size copies, so the cost of a
//! replacement does not include a call to `memchr` or `memcpy`.

use std::borrow::Cow;
use std::ptr;

use fearless_simd::{prelude::*, u8x16, u8x64};

use super::block::{BLOCK, Block, Blocks};
use super::{Plain, dispatch, prefer_huge_pages};

/// At most seven bytes of UTF-8, held in a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Snippet([u8; 8]);

impl Snippet {
    /// The last byte holds the length.
    const CAPACITY: usize = 7;

    pub(crate) const fn new(text: &str) -> Self {
        assert!(text.len() <= Self::CAPACITY);
        let mut bytes = [0; 8];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        bytes[Self::CAPACITY] = text.len() as u8;
        Self(bytes)
    }

    #[inline]
    pub(crate) fn from_char(character: char) -> Self {
        let code = u64::from(character);
        let tail = |shift: u32| 0x80 | (code >> shift) & 0x3F;
        let (bytes, length): (u64, u64) = match code {
            ..0x80 => (code, 1),
            0x80..0x800 => (0xC0 | code >> 6 | tail(0) << 8, 2),
            0x800..0x1_0000 => (0xE0 | code >> 12 | tail(6) << 8 | tail(0) << 16, 3),
            _ => (0xF0 | code >> 18 | tail(12) << 8 | tail(6) << 16 | tail(0) << 24, 4),
        };
        Self((bytes | length << 56).to_le_bytes())
    }

    pub(crate) fn as_str(&self) -> &str {
        // SAFETY: both constructors store whole UTF-8 characters and their length.
        unsafe { str::from_utf8_unchecked(&self.0[..self.len()]) }
    }

    fn len(self) -> usize {
        usize::from(self.0[Self::CAPACITY])
    }
}

impl std::fmt::Debug for Snippet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_str().fmt(formatter)
    }
}

/// Calls `replace` with the offset of each of the `needles` in `text`. It may answer with the end
/// of the piece that starts there and the text to put in its place.
///
/// No two needles may share their low four bits. They come from a function so that they are still
/// constants inside the code for each instruction set.
///
/// # Panics
/// If a needle is not ASCII, or a piece ends inside a character or contains another needle.
#[inline]
pub(crate) fn splice<const N: usize>(
    text: &str,
    needles: impl Fn() -> [u8; N],
    replace: impl Fn(usize) -> Option<(usize, Snippet)>,
) -> Cow<'_, str> {
    // The check is on the very values that are used. On constants it costs nothing.
    let needles = || {
        let needles = needles();
        assert!(needles.iter().all(u8::is_ascii));
        needles
    };
    dispatch!(
        simd => splice_with(Table::new(simd, needles()), text, replace),
        else splice_with(List(needles()), text, replace)
    )
}

/// A way to find the needles in a block.
trait Finder: Copy {
    /// A bit for each byte of `block` that is a needle.
    fn find(self, block: &[u8; BLOCK]) -> u64;
}

/// The needles, for processors without a byte shuffle.
#[derive(Clone, Copy)]
struct List<const N: usize>([u8; N]);

impl<const N: usize> Finder for List<N> {
    #[inline(always)]
    fn find(self, block: &[u8; BLOCK]) -> u64 {
        // Compilers do each step many bytes at a time, and most blocks need only the first two.
        let flags =
            block.map(|byte| self.0.iter().fold(0, |any, &needle| any | u8::from(needle == byte)));
        if flags.iter().fold(0, |any, flag| any | flag) == 0 {
            0
        } else {
            Plain.block(&flags).equal(1)
        }
    }
}

/// The needles, placed by their low four bits. Every other place holds a byte that cannot match.
#[derive(Clone, Copy)]
struct Table<S: Simd, const N: usize>(u8x64<S>);

impl<S: Simd, const N: usize> Table<S, N> {
    #[inline(always)]
    fn new(simd: S, needles: [u8; N]) -> Self {
        if let [needle] = needles[..] {
            return Self(u8x64::splat(simd, needle));
        }
        let vacant = u128::from_le_bytes(std::array::from_fn(|place| !place as u8));
        let place = |table: u128, &needle: &u8| {
            let shift = needle % 16 * 8;
            table & !(0xFF << shift) | u128::from(needle) << shift
        };
        let table = needles.iter().fold(vacant, place).to_le_bytes();
        Self(u8x64::block_splat(u8x16::load_array(simd, table)))
    }
}

impl<S: Simd, const N: usize> Finder for Table<S, N> {
    #[inline(always)]
    fn find(self, block: &[u8; BLOCK]) -> u64 {
        let block = u8x64::load_array_ref(self.0.simd, block);
        let needles = if N == 1 { self.0 } else { self.0.swizzle_dyn_within_blocks(block & 15) };
        needles.simd_eq(block).to_bitmask()
    }
}

#[inline(always)]
fn splice_with(
    finder: impl Finder,
    text: &str,
    replace: impl Fn(usize) -> Option<(usize, Snippet)>,
) -> Cow<'_, str> {
    let source = text.as_bytes();
    let mut output = Vec::<u8>::new();
    let (mut copied, mut written) = (0, 0);

    let mut base = 0;
    while base < source.len() {
        let mut found = find_from(finder, source, base);
        if found == 0 {
            base = skip_clear_blocks(finder, source, base);
            continue;
        }
        while found != 0 {
            let start = base + found.trailing_zeros() as usize;
            found &= found - 1;
            let Some((end, snippet)) = replace(start) else { continue };
            assert!(copied <= start && text.is_char_boundary(end));

            let gap = start - copied;
            if output.capacity() - written < gap + BLOCK {
                // SAFETY: the first `written` bytes were initialised by the copies below.
                unsafe { output.set_len(written) };
                output = grown(output, source.len() - copied);
            }
            // SAFETY: there is room for `gap + BLOCK` bytes after `written`, which covers either
            // copy of the gap and the eight bytes after it. Both copies read inside `source`.
            unsafe {
                let (from, to) = (source.as_ptr().add(copied), output.as_mut_ptr().add(written));
                if gap <= BLOCK && copied + BLOCK <= source.len() {
                    ptr::copy_nonoverlapping(from, to, BLOCK);
                } else {
                    ptr::copy_nonoverlapping(from, to, gap);
                }
                to.add(gap).cast::<[u8; 8]>().write(snippet.0);
            }
            written += gap + snippet.len();
            copied = end;
        }
        base += BLOCK;
    }

    if output.capacity() == 0 {
        return Cow::Borrowed(text);
    }
    // SAFETY: the first `written` bytes are snippets and slices of `text`, each of which starts at
    // a checked character boundary and ends before an ASCII needle.
    let mut output = unsafe {
        output.set_len(written);
        String::from_utf8_unchecked(output)
    };
    output.push_str(&text[copied..]);
    Cow::Owned(output)
}

/// Given a block with no needle at `base`, a later place that no needle comes before.
#[inline(always)]
fn skip_clear_blocks(finder: impl Finder, source: &[u8], base: usize) -> usize {
    // Aligned loads are up to twice as fast.
    let mut base = base + BLOCK - (source.as_ptr().addr() + base) % BLOCK;
    while let Some(Some(group)) = source.get(base..).map(<[u8]>::first_chunk::<{ 4 * BLOCK }>)
        && let [a, b, c, d] = group.as_chunks().0
        && finder.find(a) | finder.find(b) | finder.find(c) | finder.find(d) == 0
    {
        base += group.len();
    }
    base
}

/// A bit for each needle among the 64 bytes from `base`, or among as many as there are.
#[inline(always)]
fn find_from(finder: impl Finder, source: &[u8], base: usize) -> u64 {
    let rest = &source[base..];
    match (rest.first_chunk(), source.last_chunk()) {
        (Some(block), _) => finder.find(block),
        (None, Some(last)) => finder.find(last) >> (BLOCK - rest.len()),
        (None, None) => {
            let mut padded = [0xFF; BLOCK];
            padded[..rest.len()].copy_from_slice(rest);
            finder.find(&padded)
        }
    }
}

/// Takes the vector by value so that the caller can keep its fields in registers.
#[cold]
fn grown(mut output: Vec<u8>, unread: usize) -> Vec<u8> {
    output.reserve(unread + unread / 4 + 2 * BLOCK);
    prefer_huge_pages(output.spare_capacity_mut());
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_replaces_needles_at_every_distance() {
        crate::simd::at_every_level(|level| {
            for (before, between) in
                (0..140).flat_map(|a| [0, 1, 31, 63, 64, 65, 200].map(|b| (a, b)))
            {
                let text = format!(
                    "{}<{}&é{}<",
                    "a".repeat(before),
                    "b".repeat(between),
                    "ж".repeat(before / 3)
                );
                let spliced = splice(
                    &text,
                    || *b"<&",
                    |at| match text.as_bytes()[at] {
                        b'<' => Some((at + 1, Snippet::new("1234567"))),
                        _ => Some((at + 3, Snippet::from_char('𝔸'))),
                    },
                );
                assert_eq!(spliced, text.replace('<', "1234567").replace("&é", "𝔸"), "{level}");
            }
        });
    }

    #[test]
    fn a_snippet_holds_any_character() {
        for character in char::MIN..=char::MAX {
            assert_eq!(Snippet::from_char(character).as_str(), character.encode_utf8(&mut [0; 4]));
        }
    }
}
