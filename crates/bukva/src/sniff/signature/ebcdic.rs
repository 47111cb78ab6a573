//! EBCDIC, in any of its code pages.

use super::{best_reading, narrow_cost};
use crate::Encoding;

const SPACE: u8 = 0x40;
const LESS_THAN: u8 = 0x4c;

const CODE_PAGES: [Encoding; 5] =
    [Encoding::IBM037, Encoding::IBM500, Encoding::IBM1047, Encoding::IBM1025, Encoding::IBM880];

/// The code page that reads best. Text in one that we do not know is named for the nearest.
pub(super) fn find(sample: &[u8]) -> Option<Encoding> {
    let has_words = memchr::memchr_iter(SPACE, sample).count() * 16 >= sample.len();
    if sample.len() < 8 || !has_words && sample[0] != LESS_THAN {
        return None;
    }
    // Below the space are only controls, where ASCII has its space, digits and most punctuation.
    let is_line_control = |byte| matches!(byte, 0x05 | 0x0a | 0x0c | 0x0d | 0x15 | 0x25);
    let mut strays = sample.iter().filter(|&&byte| byte < SPACE && !is_line_control(byte));
    if strays.nth(sample.len() / 64).is_some() {
        return None;
    }
    let (encoding, cost) = best_reading(sample, CODE_PAGES)?;
    (has_words && word_endings(sample) >= 8 && !sample.contains(&b' ')
        || cost < narrow_cost(sample))
    .then_some(encoding)
}

/// How many different bytes come before a space. In Shift_JIS or Big5, few come before 0x40.
fn word_endings(sample: &[u8]) -> usize {
    let mut seen = [false; 256];
    sample
        .windows(2)
        .filter(|pair| pair[1] == SPACE)
        .for_each(|pair| seen[usize::from(pair[0])] = true);
    seen.into_iter().filter(|&it| it).count()
}
