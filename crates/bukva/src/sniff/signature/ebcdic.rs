//! EBCDIC, in any of its code pages.

use std::sync::LazyLock;

use super::{SAMPLE, is_utf8, narrow_cost};
use crate::{Encoding, model};

const SPACE: u8 = 0x40;
const LESS_THAN: u8 = 0x4c;

/// Where several read the same, the first is named.
const CODE_PAGES: [Encoding; 10] = [
    Encoding::IBM037,
    Encoding::IBM500,
    Encoding::IBM1047,
    Encoding::IBM1140,
    Encoding::IBM273,
    Encoding::IBM1026,
    Encoding::CP875,
    Encoding::IBM424,
    Encoding::IBM1025,
    Encoding::IBM880,
];

/// How much better than any ASCII-compatible reading a text with no spaces must be.
const MARGIN_BITS: f32 = 16.0;

/// How many places are read for each byte that the code pages disagree on, and how far around it.
const EXAMPLES: u8 = 8;
const CONTEXT: usize = 12;

/// Whether each byte means the same in all the pages for Latin script: most of ASCII's characters.
static IS_INVARIANT: LazyLock<[bool; 256]> = LazyLock::new(|| {
    let tables: Vec<_> = CODE_PAGES[..6].iter().filter_map(|page| page.byte_table()).collect();
    std::array::from_fn(|byte| {
        tables.iter().all(|table| table[byte] == tables[0][byte])
            && (tables[0][byte].is_ascii() || byte < SPACE.into())
    })
});

/// The code page that reads best. Text in one that we do not know is named for the nearest.
pub(super) fn find(head: &[u8]) -> Option<Encoding> {
    is_ebcdic(&head[..head.len().min(SAMPLE)]).then(|| best_page(head).0)
}

/// The code page that reads best, and the chance that it gives the right text.
pub(super) fn best_page(head: &[u8]) -> (Encoding, f32) {
    let evidence = evidence(head);
    let mut readings: Vec<(Encoding, String)> = Vec::new();
    for page in CODE_PAGES {
        let text = reading(&evidence, page);
        if readings.iter().all(|(_, earlier)| *earlier != text) {
            readings.push((page, text));
        }
    }
    let costs: Vec<_> = readings.iter().map(|(page, text)| (*page, model::cost(text))).collect();
    let (best, least) = *costs.iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("a reading");
    // A sign is priced by its neighbours alone, so that a hundred brackets are hardly surer than one.
    let odds = |cost: f32| ((least - cost) / 8.0).exp2().max(0.01);
    (best, 1.0 / costs.iter().map(|&(_, cost)| odds(cost)).sum::<f32>())
}

fn is_ebcdic(sample: &[u8]) -> bool {
    // Below the space are only controls, where ASCII has its space, digits and most punctuation.
    let is_line_control = |byte| matches!(byte, 0x05 | 0x0a | 0x0c | 0x0d | 0x15 | 0x25);
    let mut strays = sample.iter().filter(|&&byte| byte < SPACE && !is_line_control(byte));
    if sample.len() < 8 || strays.nth(sample.len() / 64).is_some() {
        return false;
    }
    let has_words = memchr::memchr3_iter(SPACE, 0x15, 0x25, sample).count() * 16 >= sample.len();
    if has_words && word_endings(sample) >= 8 && !sample.contains(&b' ') {
        return true;
    }
    let is_latin = || {
        let invariant = sample.iter().filter(|&&byte| IS_INVARIANT[usize::from(byte)]);
        invariant.count() * 8 >= sample.len() * 7 && !is_utf8(sample)
    };
    let margin = if has_words || sample[0] == LESS_THAN {
        0.0
    } else if is_latin() {
        MARGIN_BITS
    } else {
        return false;
    };
    // Records are padded with spaces, which would cost more than their fields.
    let mut words = sample.to_vec();
    words.dedup_by(|a, b| (*a, *b) == (SPACE, SPACE));
    let narrow = narrow_cost(if words.len() * 2 < sample.len() { sample } else { &words });
    CODE_PAGES.into_iter().any(|page| model::cost(&reading(&words, page)) + margin < narrow)
}

/// The start of `head`, and the first few places where each of the other bytes that tell the code
/// pages apart stands. A file's only bracket or euro sign may be anywhere.
fn evidence(head: &[u8]) -> Vec<u8> {
    let mut done = head.len().min(SAMPLE);
    let (mut evidence, mut seen) = (head[..done].to_vec(), [0; 256]);
    for (at, &byte) in head.iter().enumerate() {
        let byte = usize::from(byte);
        if IS_INVARIANT[byte] || seen[byte] == EXAMPLES {
            continue;
        }
        seen[byte] += 1;
        let context = at.saturating_sub(CONTEXT).max(done)..head.len().min(at + CONTEXT);
        if context.start > done {
            evidence.push(SPACE);
        }
        evidence.extend_from_slice(head.get(context.clone()).unwrap_or_default());
        done = done.max(context.end);
    }
    evidence.dedup_by(|a, b| (*a, *b) == (SPACE, SPACE));
    evidence
}

/// The text, with the line ends that the model knows.
fn reading(bytes: &[u8], page: Encoding) -> String {
    page.decode(bytes).replace('\u{85}', "\n")
}

/// How many different bytes come before a space. In Shift_JIS or Big5, few come before 0x40.
fn word_endings(sample: &[u8]) -> usize {
    let mut seen = [false; 256];
    for pair in sample.windows(2).filter(|pair| pair[1] == SPACE) {
        seen[usize::from(pair[0])] = true;
    }
    seen.into_iter().filter(|&is_seen| is_seen).count()
}
