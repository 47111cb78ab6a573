//! How much of some bytes has the shape of UTF-8: lead bytes, each with its continuation bytes.
//!
//! Overlong forms and surrogates have the shape too. This only finds where it is worth looking.

use fearless_simd::prelude::*;

use super::block::{BLOCK, Block, Blocks};
use super::lanes::{READ_AHEAD, is_continuation, is_high, load, load_padded, prefetch};
use super::{dispatch, with_kernels};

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
    const GROUP: usize = 2 * BLOCK;
    let width = S::u8s::LEN;
    if from < bytes.len() && starts_run(bytes, from) {
        return Some(from);
    }
    // Each lane has the byte before a run.
    let (mut at, mut last) = (from, [0; GROUP + 3]);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let group = rest.first_chunk::<{ GROUP + 3 }>().unwrap_or_else(|| {
            last.fill(0);
            last[..rest.len()].copy_from_slice(rest);
            &last
        });
        prefetch(rest, READ_AHEAD);
        prefetch(rest, READ_AHEAD + BLOCK);
        let (mut any, mut starts) = (S::mask8s::splat(simd, false), 0);
        for part in (0..GROUP).step_by(width) {
            any |= may_start_run(simd, &group[part..]);
        }
        if any.any_true() {
            for part in (0..GROUP).step_by(width) {
                starts |= u128::from(may_start_run(simd, &group[part..]).to_bitmask()) << part;
            }
        }
        while starts != 0 {
            let start = at + 1 + starts.trailing_zeros() as usize;
            if starts_run(bytes, start) {
                return Some(start);
            }
            starts &= starts - 1;
        }
        at += GROUP;
    }
    None
}

/// The lanes that are ASCII and have the start of a character of the right length after them.
#[inline(always)]
fn may_start_run<S: Simd>(simd: S, bytes: &[u8]) -> S::mask8s {
    let (before, lead) = (load(simd, bytes), load(simd, &bytes[1..]));
    let (second, third) = (load(simd, &bytes[2..]), load(simd, &bytes[3..]));
    let is_short = lead.cast_signed().simd_lt(0xe0_u8.cast_signed());
    is_high::<S>(lead & !before)
        & lead.cast_signed().simd_gt(0xc1_u8.cast_signed())
        & is_continuation::<S>(second)
        & (is_short ^ is_continuation::<S>(third))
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
        let high = block.at_least(0x80);
        if high | last_was_high == 0 && owed == 0 {
            continue;
        }
        let (lead, three, four) =
            (block.at_least(0xc0), block.at_least(0xe0), block.at_least(0xf0));
        let impossible = lead & !block.at_least(0xc2) | block.at_least(0xf5);
        // A lead byte after ASCII starts afresh, whatever the word before it owed.
        let fresh = lead & !(high << 1 | last_was_high);
        let expected = (lead << 1 | three << 2 | four << 3 | owed) & !fresh;
        let faults = expected ^ (high & !lead) | impossible;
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
        (owed, last_was_high) = (lead >> 63 | three >> 62 | four >> 61, high >> 63);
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
