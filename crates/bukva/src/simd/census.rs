//! Counts a text's characters outside ASCII, by their size and by the letters beside them.

use std::ops::AddAssign;

use super::block::{BLOCK, Block, Blocks};
use super::with_kernels;

/// Each count is of characters outside ASCII.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    pub all: u32,
    pub beyond_latin1: u32,
    /// Those that take three or four bytes.
    pub long: u32,
    /// Those beside a letter of ASCII.
    pub after_small_letters: u32,
    pub after_capitals: u32,
    pub before_small_letters: u32,
}

impl AddAssign for Census {
    fn add_assign(&mut self, other: Self) {
        self.all += other.all;
        self.beyond_latin1 += other.beyond_latin1;
        self.long += other.long;
        self.after_small_letters += other.after_small_letters;
        self.after_capitals += other.after_capitals;
        self.before_small_letters += other.before_small_letters;
    }
}

/// Letters are sought only in the first `reach` bytes.
pub(crate) fn census(text: &str, reach: usize) -> Census {
    with_kernels!(kernels => count(kernels, text.as_bytes(), reach))
}

#[inline(always)]
fn count(blocks: impl Blocks, bytes: &[u8], reach: usize) -> Census {
    let (mut census, mut last) = (Census::default(), [0; 3]);
    for at in (0..bytes.len()).step_by(BLOCK) {
        let block = blocks.block(&bytes[at..]);
        let near = !u64::MAX.unbounded_shl(reach.saturating_sub(at).min(BLOCK) as u32);
        let high = block.at_least(0x80) & near;
        let small = block.at_least(b'a') & !block.at_least(b'z' + 1) & near;
        let capitals = block.at_least(b'A') & !block.at_least(b'Z' + 1);
        census += Census {
            all: block.at_least(0xC0).count_ones(),
            beyond_latin1: block.at_least(0xC4).count_ones(),
            long: block.at_least(0xE0).count_ones(),
            after_small_letters: ((small << 1 | last[0]) & high).count_ones(),
            after_capitals: ((capitals << 1 | last[1]) & high).count_ones(),
            before_small_letters: ((high << 1 | last[2]) & small).count_ones(),
        };
        last = [small >> 63, capitals >> 63, high >> 63];
    }
    census
}

#[test]
fn counts_across_block_edges_and_up_to_its_reach() {
    let far = Census { all: 5, beyond_latin1: 3, long: 2, ..Census::default() };
    let near = Census { after_small_letters: 2, after_capitals: 1, before_small_letters: 1, ..far };
    super::at_every_level(|level| {
        for padding in 0..140 {
            let text = " ".repeat(padding) + "aéz字 Zж{é😀";
            assert_eq!(census(&text, 200), near, "{level} {padding}");
            assert_eq!(census(&text, padding + 1), far, "{level} {padding}");
        }
    });
}
