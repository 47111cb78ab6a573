//! How much of some bytes has the shape of UTF-8: lead bytes, each with its continuation bytes.
//!
//! Overlong forms and surrogates have the shape too. This only finds where it is worth looking.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::batch::Bits;
use super::block::{BLOCK, Block, Blocks};
use super::lanes::{READ_AHEAD, is_continuation, is_high, load, load_padded, prefetch};
use super::{Vector, dispatch, with_kernels};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The bytes that are not ASCII.
    pub high: usize,
    /// The places where a continuation byte is missing or unexpected, or a byte can lead nothing.
    pub faults: usize,
    /// The characters in those runs of non-ASCII bytes that have no fault.
    pub clean: usize,
}

pub(crate) fn utf8_shape(bytes: &[u8]) -> Shape {
    with_kernels!(kernels => measure(kernels, bytes))
}

/// The start of the first run of non-ASCII bytes that has no fault, at `from` or after it.
pub(crate) fn find_utf8_run(bytes: &[u8], from: usize) -> Option<usize> {
    dispatch!(
        simd => find_run_vector(simd, bytes, from),
        else (from..bytes.len()).find(|&at| starts_run(bytes, at))
    )
}

#[inline(always)]
fn starts_run(bytes: &[u8], at: usize) -> bool {
    let mut rest = &bytes[at..];
    if bytes[..at].last().is_some_and(|before| !before.is_ascii()) || rest[0].is_ascii() {
        return false;
    }
    loop {
        rest = match rest {
            [] | [..0x80, ..] => return true,
            [0xc2..=0xdf, 0x80..=0xbf, rest @ ..]
            | [0xe0..=0xef, 0x80..=0xbf, 0x80..=0xbf, rest @ ..]
            | [0xf0..=0xf4, 0x80..=0xbf, 0x80..=0xbf, 0x80..=0xbf, rest @ ..] => rest,
            _ => return false,
        };
    }
}

#[inline(always)]
fn find_run_vector<S: Simd>(simd: S, bytes: &[u8], from: usize) -> Option<usize> {
    // In UTF-8 the next run is near, so the first stretch is short. It ends at a multiple of a
    // block, as aligned loads are faster.
    let mut length = 2 * BLOCK - bytes.as_ptr().addr().wrapping_add(from) % BLOCK;
    let mut start = from;
    while start < bytes.len() {
        let end = bytes.len().min(start + length);
        for at in
            Bits(blocks_with_starts(simd, bytes, start..end)).map(|index| start + index * BLOCK)
        {
            let follows_high =
                bytes.get(at.wrapping_sub(1)).map_or(0, |&byte| u64::from(byte >> 7));
            let Classes { high, lead, faults, .. } =
                Classes::new(Vector(simd).block(&bytes[at..]), follows_high, 0);
            // Adding a run's first bit carries along it, and lands on its first fault or its end.
            let firsts = lead & !faults & !(high << 1 | follows_high);
            let (landings, may_go_on) = (high & !faults).overflowing_add(firsts);
            if (landings & !high & !faults != 0) | may_go_on {
                let mut starts = Bits(firsts).map(|first| at + first);
                if let Some(found) = starts.find(|&start| starts_run(bytes, start)) {
                    return Some(found);
                }
            }
        }
        (start, length) = (end, (4 * length).next_multiple_of(BLOCK).min(BLOCK * BLOCK));
    }
    None
}

/// A bit for each block of `range`, up to 64 of them, where a run may start with a lead byte and a
/// continuation byte. Such blocks come at random, so a branch on each would be mispredicted.
#[inline(always)]
fn blocks_with_starts<S: Simd>(simd: S, bytes: &[u8], range: Range<usize>) -> u64 {
    let mut bits = 0u64;
    for at in range.clone().step_by(BLOCK) {
        let window = bytes.get(at.wrapping_sub(1)..).and_then(<[u8]>::first_chunk::<{ BLOCK + 2 }>);
        let mut may_have = true;
        if let Some(window) = window {
            prefetch(window, READ_AHEAD);
            let mut starts = S::u8s::splat(simd, 0);
            for part in (0..BLOCK).step_by(S::u8s::LEN) {
                let (before, lead) = (load(simd, &window[part..]), load(simd, &window[part + 1..]));
                let continues = is_continuation::<S>(load(simd, &window[part + 2..]));
                starts |=
                    lead.saturating_sub(0x42) & !before & continues.to_vector().cast_unsigned();
            }
            may_have = is_high::<S>(starts).any_true();
        }
        bits = 2 * bits + u64::from(may_have);
    }
    bits.reverse_bits().unbounded_shr(u64::BITS - range.len().div_ceil(BLOCK) as u32)
}

/// A bit for each byte of a block that is of a class.
struct Classes {
    high: u64,
    lead: u64,
    faults: u64,
    /// The continuation bytes that the next block should start with.
    owed: u64,
}

impl Classes {
    /// `follows_high` is 1 if the byte before the block is not ASCII.
    #[inline(always)]
    fn new(block: impl Block, follows_high: u64, owed: u64) -> Self {
        let (high, lead) = (block.at_least(0x80), block.at_least(0xc0));
        let (three, four) = (block.at_least(0xe0), block.at_least(0xf0));
        // A lead byte after ASCII starts afresh, whatever the word before it owed.
        let fresh = lead & !(high << 1 | follows_high);
        let expected = (lead << 1 | three << 2 | four << 3 | owed) & !fresh;
        let faults = expected ^ (high & !lead);
        Self { high, lead, faults, owed: lead >> 63 | three >> 62 | four >> 61 }
    }
}

/// Whether `bytes` have any lead byte with its continuation bytes. Most legacy pages have none,
/// and this is several times quicker than [`utf8_shape`].
pub(crate) fn has_utf8_sequence(bytes: &[u8]) -> bool {
    dispatch!(simd => has_sequence_vector(simd, bytes), else has_sequence(bytes))
}

fn has_sequence(bytes: &[u8]) -> bool {
    (0..bytes.len()).any(|at| {
        matches!(
            bytes[at..],
            [0xc2..=0xdf, 0x80..=0xbf, ..] | [0xe0..=0xff, 0x80..=0xbf, 0x80..=0xbf, ..]
        )
    })
}

#[inline(always)]
fn has_sequence_vector<S: Simd>(simd: S, bytes: &[u8]) -> bool {
    let width = S::u8s::LEN;
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at..];
        if let Some(group) = rest.get(..=4 * width)
            && !has_pair(simd, group)
        {
            // Aligned loads are up to twice as fast.
            at += 4 * width - group.as_ptr().addr() % width;
            continue;
        }
        let first = load_padded(simd, rest);
        let second = load_padded(simd, &rest[1..]);
        let third = load_padded(simd, rest.get(2..).unwrap_or_default());
        let is_whole = first.simd_lt(0xe0) | is_continuation::<S>(third);
        if (first.simd_ge(0xc2) & is_continuation::<S>(second) & is_whole).any_true() {
            return true;
        }
        at += width;
    }
    false
}

/// Whether a lead byte in the first four vectors of `group` has a continuation byte after it.
#[inline(always)]
fn has_pair<S: Simd>(simd: S, group: &[u8]) -> bool {
    // Zero where the first byte is 0xC2 or more and the second is from 0x80 to 0xBF.
    let (mut least, floor) = (S::u8s::splat(simd, 1), S::u8s::splat(simd, 0xc2));
    for at in (0..4).map(|index| index * S::u8s::LEN) {
        prefetch(group, READ_AHEAD + at);
        let (first, second) = (load(simd, &group[at..]), load(simd, &group[at + 1..]));
        least = least.min(floor.saturating_sub(first) | ((second ^ 0x80) & 0xc0));
    }
    least.simd_eq(0).any_true()
}

#[inline(always)]
fn measure(blocks: impl Blocks, bytes: &[u8]) -> Shape {
    let mut shape = Shape::default();
    let (mut owed, mut last_was_high, mut in_clean_run) = (0, 0, false);
    // The lead bytes of a run that the last block ended in.
    let mut earlier_leads = 0;
    // The padding of the last block also ends the last run.
    for at in (0..=bytes.len()).step_by(BLOCK) {
        let block = blocks.block(&bytes[at..]);
        if block.at_least(0x80) | last_was_high | owed == 0 {
            continue;
        }
        let classes @ Classes { high, lead, .. } = Classes::new(block, last_was_high, owed);
        let impossible = lead & !block.at_least(0xc2) | block.at_least(0xf5);
        let faults = classes.faults | impossible;
        shape.high += high.count_ones() as usize;
        shape.faults += faults.count_ones() as usize;

        // Adding a run's first bit carries along it, and lands on its first fault or its end.
        let clean = high & !faults;
        let firsts = clean & !(high << 1 | last_was_high);
        let landings;
        (landings, in_clean_run) = clean.carrying_add(firsts, in_clean_run);
        let mut ends = landings & !high & !faults;
        let leads_before = |end: u32| {
            let [high, lead] = [high, lead].map(|bits| bits.unbounded_shl(u64::BITS - end));
            let length = high.leading_ones();
            let earlier = if length == end && last_was_high != 0 { earlier_leads } else { 0 };
            earlier + (lead & !u64::MAX.unbounded_shr(length)).count_ones() as usize
        };
        while ends != 0 {
            shape.clean += leads_before(ends.trailing_zeros());
            ends &= ends - 1;
        }
        if in_clean_run {
            earlier_leads = leads_before(u64::BITS);
        }
        (owed, last_was_high) = (classes.owed, high >> 63);
    }
    shape
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    #[test]
    fn finds_a_sequence_anywhere() {
        at_every_level(|level| {
            for padding in 0..400 {
                for (sample, is_one) in [
                    ("é".as_bytes(), true),
                    ("€".as_bytes(), true),
                    (b"\xe9\xa0 \xc1\x80\xc3", false),
                ] {
                    for after in [0, 70, 300] {
                        let bytes = [&vec![0xe0; padding], sample, &vec![b'a'; after]].concat();
                        assert_eq!(has_utf8_sequence(&bytes), is_one, "{level} {padding}");
                    }
                }
            }
        });
    }

    #[test]
    fn finds_the_runs_that_the_plain_search_does() {
        // Every string of five of these, one after another.
        let kinds = [b' ', b'a', 0x80, 0xa9, 0xc0, 0xc3, 0xe2, 0xf0];
        let digits = |number: usize| [0, 3, 6, 9, 12].map(|shift| kinds[number >> shift & 7]);
        let bytes: Vec<u8> = (0..1 << 15).flat_map(digits).collect();
        at_every_level(|level| {
            for bytes in (0..8).map(|start| &bytes[start * 9..]) {
                let next = |&start: &usize| find_utf8_run(bytes, start + 1);
                let found = std::iter::successors(find_utf8_run(bytes, 0), next);
                let expected: Vec<_> =
                    (0..bytes.len()).filter(|&at| starts_run(bytes, at)).collect();
                assert!(expected.len() > 100 && found.eq(expected), "{level}");
            }
        });
    }

    #[test]
    fn finds_clean_runs_across_block_edges() {
        let sample = [
            "é ".as_bytes(),
            b"\xe9 \xd0\xb0\xb0 ",
            "€😀".as_bytes(),
            b" \xe2\x82 \xc0\x80 \xc3\xa9",
        ]
        .concat();
        at_every_level(|level| {
            for (padding, after) in (0..270).flat_map(|padding| [(padding, 0), (padding, 200)]) {
                let bytes = [&vec![b'a'; padding], &sample[..], &vec![b'a'; after]].concat();
                let next = |&start: &usize| find_utf8_run(&bytes, start + 1);
                let starts = std::iter::successors(find_utf8_run(&bytes, 0), next);
                assert!(starts.map(|start| start - padding).eq([0, 9, 23]), "{level} {padding}");
                let shape = Shape { high: 19, faults: 4, clean: 4 };
                assert_eq!(utf8_shape(&bytes), shape, "{level} {padding}");
            }
        });
    }
}
