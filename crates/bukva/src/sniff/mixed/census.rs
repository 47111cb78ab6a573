//! Is the page as a whole UTF-8, or legacy bytes that have its shape here and there?

use std::ops::Range;

use super::{Tally, count_high, cut, non_ascii_words};
use crate::detect::{self, Hints};
use crate::sniff::judge::Window;
use crate::{Encoding, model, simd};

/// So many bytes of valid sequences do not happen by chance.
const BEYOND_CHANCE: usize = 64;

/// How much is counted between looks at whether the answer is plain.
const PIECE: usize = 2048;

/// What the declarations say to UTF-8.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lean {
    For,
    Neither,
    /// The strongest claim is to a legacy encoding, but a weaker one is to UTF-8.
    Disputed(Encoding),
    Against(Encoding),
}

/// Counts that decide whether UTF-8 is worth weighing. Plausibility then decides the close cases.
#[derive(Default)]
pub(crate) struct Census {
    high: usize,
    faults: usize,
    /// The characters in runs of non-ASCII bytes that have no fault.
    clean: usize,
    /// How many bytes from the start have no such run.
    pub unmixed: usize,
}

impl Census {
    pub fn take(window: &Window) -> Self {
        if !simd::has_utf8_sequence(window.bytes) {
            // With nothing valid, how many bytes are at fault makes no difference.
            return Self { high: 1, faults: 1, clean: 0, unmixed: window.bytes.len() };
        }
        let mut census = Self::default();
        let mut rest = window.bytes;
        while !rest.is_empty() && !census.is_conclusive() {
            let length = piece_length(rest);
            let piece;
            (piece, rest) = rest.split_at(length);
            let shape = simd::utf8_shape(piece, |run| census.clean += run.characters);
            census.high += shape.high;
            census.faults += shape.faults;
            census.unmixed += if census.clean == 0 { length } else { 0 };
        }
        census
    }

    /// Whether the page has shown so much of one sort that the rest can only be an include.
    fn is_conclusive(&self) -> bool {
        self.faults >= 1024 && self.clean * 16 < self.faults && !self.is_nearly_valid()
            || self.clean >= 512 && self.is_nearly_valid()
    }

    /// The window with its UTF-8 words blanked out, if it has enough real ones to mislead a guess
    /// like `guessed`.
    pub fn without_utf8(&self, window: &[u8], guessed: Encoding) -> Option<Vec<u8>> {
        const MARGIN_BITS: f32 = 2.0;
        // The detector itself passes over a few such words.
        let is_few = self.clean * 2 < self.faults && self.clean < BEYOND_CHANCE;
        if is_few || self.clean * 12 < self.faults || advantage(window, guessed).0 < MARGIN_BITS {
            return None;
        }
        let mut legacy = window.to_vec();
        for word in non_ascii_words(window).filter(|it| str::from_utf8(&window[it.clone()]).is_ok())
        {
            legacy[word].fill(b' ');
        }
        Some(legacy).filter(|it| !it.is_ascii())
    }

    fn is_nearly_valid(&self) -> bool {
        self.faults * 4 <= self.high
    }

    pub fn finds_utf8(&self, window: &Window, lean: Lean, hints: &Hints) -> bool {
        let has_few_faults = self.high >= BEYOND_CHANCE && self.faults * 16 <= self.high;
        if has_few_faults || self.clean >= BEYOND_CHANCE.max(3 * self.faults) {
            return true;
        }
        let has_share = match lean {
            _ if window.is_utf8() => true,
            // The declaration explains the legacy bytes, so a little UTF-8 is only an include.
            Lean::Against(_) => self.clean >= 3 * self.faults || self.faults * 12 <= self.high,
            _ if self.is_nearly_valid() => true,
            Lean::Neither => self.clean * 4 >= self.faults,
            Lean::For | Lean::Disputed(_) => self.clean * 16 >= self.faults,
        };
        if !has_share {
            return lean == Lean::For && has_only_a_cut(window);
        }
        let (rival, margin_bits) = match lean {
            Lean::For => (detect::guess(window.bytes, hints).encoding, -4.0),
            Lean::Neither => (detect::guess(window.bytes, hints).encoding, 4.0),
            Lean::Disputed(declared) => (declared, -12.0),
            Lean::Against(declared) => (declared, 4.0),
        };
        let (bits, is_only_code) = advantage(window.bytes, rival);
        let is_pasted = is_only_code && self.clean < 3 * self.faults;
        bits > margin_bits && !is_pasted
    }
}

/// A piece ends between runs, or else between the characters of a very long one.
fn piece_length(bytes: &[u8]) -> usize {
    let beyond = bytes.get(PIECE..bytes.len().min(2 * PIECE)).unwrap_or_default();
    let end = beyond.iter().position(u8::is_ascii);
    let end = end.or_else(|| {
        beyond.iter().rposition(|&byte| byte >= 0xc0).filter(|_| beyond.len() == PIECE)
    });
    end.map_or(bytes.len(), |at| PIECE + at)
}

/// Whether the window is UTF-8 on its face, with no need for a census.
pub(crate) fn is_plainly_utf8(window: &Window, lean: Lean) -> bool {
    let has_much = || {
        let mut high = 0;
        window.bytes.chunks(PIECE).any(|piece| {
            high += count_high(piece);
            high >= BEYOND_CHANCE
        })
    };
    window.is_utf8() && (matches!(lean, Lean::For | Lean::Neither) || has_much())
}

/// By how many bits the page reads better as UTF-8 with `rival` spans than all in `rival`.
///
/// Also whether its own text is legacy and the UTF-8 is only in code, which is pasted from elsewhere.
fn advantage(window: &[u8], rival: Encoding) -> (f32, bool) {
    const BYTES_OF_EACH_SORT: usize = 256;
    let (mut mended, mut legacy) = (String::new(), String::new());
    let (mut taken, mut is_in_text) = ([0; 2], [false; 2]);
    for range in non_ascii_words(window).take(4096) {
        let word = &window[range.start..range.end.min(range.start + BYTES_OF_EACH_SORT)];
        let is_utf8 = Tally::of(word).is_mostly_valid();
        let sort = usize::from(is_utf8);
        is_in_text[sort] = is_in_text[sort] || !is_code(window, range);
        if taken[sort] < BYTES_OF_EACH_SORT {
            taken[sort] += word.len();
            let as_legacy = rival.decode(word);
            legacy.extend([&as_legacy, " "]);
            mended.extend([&if is_utf8 { Encoding::UTF_8.decode(word) } else { as_legacy }, " "]);
        }
    }
    (model::cost(&legacy) - model::cost(&mended), is_in_text == [true, false])
}

/// Whether the next tag after `word` ends a script or a style sheet.
fn is_code(window: &[u8], word: Range<usize>) -> bool {
    let after = &window[word.end..window.len().min(word.end + 16 * PIECE)];
    let tag = memchr::memchr(b'<', after).and_then(|at| after.get(at..at + 7));
    tag.is_some_and(|it| it.eq_ignore_ascii_case(b"</style") || it.eq_ignore_ascii_case(b"</scrip"))
}

/// Whether the only non-ASCII bytes are a character that was cut in half.
fn has_only_a_cut(window: &Window) -> bool {
    let fault = cut::fault_at(window.bytes, window.valid);
    window.bytes[fault.end..].is_ascii() && cut::is_cut(window.bytes, fault)
}

/// Whether this is UTF-8 but for characters written as two surrogates.
pub(crate) fn is_cesu8(window: &Window) -> bool {
    let rest = &window.bytes[window.valid..];
    cut::is_surrogate_pair(rest) && Encoding::CESU_8.decode_counting(rest).1 <= 1
}
