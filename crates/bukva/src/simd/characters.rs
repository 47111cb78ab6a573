//! Text as slices of `char`, for loops that would otherwise mispredict each character's length.

use std::mem::MaybeUninit;

use super::{measure, widen};

/// The most bytes, and so characters, in a batch.
pub(super) const BATCH: usize = 256;

/// Room for a batch of characters.
pub(crate) struct Characters([MaybeUninit<u32>; BATCH]);

impl Characters {
    pub(crate) fn new() -> Self {
        Self([MaybeUninit::uninit(); BATCH])
    }

    /// Takes a batch from the start of `text`. It is empty only if `text` is.
    #[inline]
    pub(crate) fn take(&mut self, text: &mut &str) -> &[char] {
        let (start, rest) = text.split_at(text.floor_char_boundary(BATCH));
        *text = rest;
        let units = &mut self.0[..measure(start).characters];
        widen(start, units);
        // SAFETY: `widen` has set every unit to a code point of the text, and `char` has the
        // layout of `u32`.
        unsafe { std::slice::from_raw_parts(units.as_ptr().cast(), units.len()) }
    }
}

#[test]
fn batches_hold_the_characters_of_the_text() {
    let text = "aж字😀".repeat(100);
    super::at_every_level(|level| {
        let (mut rest, mut batch, mut all) = (&*text, Characters::new(), String::new());
        while !rest.is_empty() {
            all.extend(batch.take(&mut rest));
        }
        assert_eq!(all, text, "{level}");
    });
}
