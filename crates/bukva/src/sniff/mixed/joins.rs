//! Finds where plain text files were joined: byte order marks that start a line, and lines in
//! UTF-16LE among narrow ones, as PowerShell's `>>` writes them.

use std::ops::Range;

use memchr::memmem;

use super::costs::costs;
use crate::detect::{self, Hints};
use crate::{Encoding, declaration, model, simd};

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
const UTF16_BOM: &[u8] = b"\xff\xfe";
const UTF16_NEWLINE: &[u8] = b"\n\0";

/// How the last block ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Joins {
    pub in_utf16: bool,
    at_line_start: bool,
}

/// Whether a line ends in UTF-16, or one after the first starts with UTF-8's byte order mark.
pub(crate) fn has_join(mut bytes: &[u8]) -> bool {
    while let Some(at) = simd::find_newline_before(bytes, [0, UTF8_BOM[0]]) {
        bytes = &bytes[at + 1..];
        if bytes[0] == 0 || bytes.starts_with(UTF8_BOM) {
            return true;
        }
    }
    false
}

/// The narrow text that UTF-16 was appended to, or else all of `bytes`.
pub(crate) fn first_part(bytes: &[u8]) -> &[u8] {
    let line = memmem::find(bytes, UTF16_NEWLINE).map_or(&[][..], |at| &bytes[..at + 2]);
    let is_wide = declaration::bom(bytes).is_some_and(|(encoding, _)| encoding.is_utf16());
    let start = if is_wide { 0 } else { utf16_start(line, false) };
    let is_joined = 0 < start && start < line.len() && !is_big_endian(bytes, start);
    if is_joined { &bytes[..start] } else { bytes }
}

/// Whether `bytes` read better as UTF-16BE than as narrow text with UTF-16LE from `start`. The two
/// can agree on much of a line, so this reads on into the next ones.
fn is_big_endian(bytes: &[u8], start: usize) -> bool {
    /// How many bytes on each side of `start` are read.
    const REACH: usize = 256;
    if start.is_multiple_of(2) {
        return false;
    }
    let from = start.saturating_sub(REACH + 1);
    // Half a character tells against a reading only where the input itself ends.
    let until = |end: usize| if start + REACH + 1 < bytes.len() { end } else { bytes.len() };
    let big_endian = Encoding::UTF_16BE.decode(&bytes[from..until(start + REACH - 1)]);
    model::cost(&big_endian) < joined_cost(&bytes[from..start], &bytes[start..until(start + REACH)])
}

/// What the model charges for `narrow` text with `wide` UTF-16LE after it.
fn joined_cost(narrow: &[u8], wide: &[u8]) -> f32 {
    let encoding = match str::from_utf8(narrow) {
        Ok(_) => Encoding::UTF_8,
        Err(_) => detect::guess(narrow, &Hints::default()).encoding,
    };
    let wide = Encoding::UTF_16LE.decode(wide.strip_prefix(UTF16_BOM).unwrap_or(wide));
    model::cost(&(encoding.decode(narrow) + wide))
}

impl Joins {
    pub fn new(encoding: Encoding) -> Self {
        Self { in_utf16: encoding == Encoding::UTF_16LE, at_line_start: false }
    }

    /// The parts of `block`, each with whether it is UTF-16. Only byte order marks are in none.
    /// `None` if it is one narrow part.
    pub fn parts(&mut self, block: &[u8]) -> Option<Vec<(Range<usize>, bool)>> {
        let (mut parts, mut done) = (Vec::new(), 0);
        if !self.in_utf16 && !block.starts_with(UTF8_BOM) && !has_join(block) {
            self.at_line_start = block.ends_with(b"\n");
            return None;
        }
        let (newline, bom) = (memmem::Finder::new(UTF16_NEWLINE), memmem::Finder::new(UTF8_BOM));
        while done < block.len() {
            if self.in_utf16
                && let length @ 1.. = plain_utf16_lines(&block[done..])
            {
                parts.push((done..done + length, true));
                (done, self.at_line_start) = (done + length, true);
            }
            let end = newline.find(&block[done..]).map_or(block.len(), |at| done + at + 2);
            let start = done + utf16_start(&block[done..end], self.in_utf16);
            let from = done;
            for bom in bom.find_iter(&block[from..start]).map(|at| from + at) {
                if block[..bom].ends_with(b"\n") || bom == done && self.at_line_start {
                    parts.push((done..bom, false));
                    done = bom + UTF8_BOM.len();
                }
            }
            if from < start {
                parts.push((done..start, false));
                (self.in_utf16, self.at_line_start) = (false, true);
            }
            // Two characters can hold the bytes of a newline between them.
            done = if end < block.len() { end - (end - start) % 2 } else { end };
            if start < done {
                let has_bom = self.at_line_start && block[start..done].starts_with(UTF16_BOM);
                parts.push((start + if has_bom { UTF16_BOM.len() } else { 0 }..done, true));
                (self.in_utf16, self.at_line_start) =
                    (true, block[..done].ends_with(UTF16_NEWLINE));
            }
        }
        self.at_line_start &= self.in_utf16 || block.ends_with(b"\n");
        Some(parts)
    }
}

/// The length of the first lines of UTF-16 that have neither a narrow newline nor a byte order mark.
fn plain_utf16_lines(bytes: &[u8]) -> usize {
    let units = bytes.as_chunks().0;
    let is_narrow_newline_or_bom =
        |unit: u16| (unit & 0xff == 0x0a) & (unit != 0x0a) | (unit >> 8 == 0x0a) | (unit == 0xfeff);
    // With no early exit, the compiler tests a whole step at once.
    let is_plain = |step: &&[[u8; 2]; 32]| {
        !step
            .iter()
            .fold(false, |odd, &unit| odd | is_narrow_newline_or_bom(u16::from_le_bytes(unit)))
    };
    let plain = 32 * units.as_chunks().0.iter().take_while(is_plain).count();
    units[..plain].iter().rposition(|unit| unit == UTF16_NEWLINE).map_or(0, |at| 2 * at + 2)
}

/// Where UTF-16 starts in `bytes`, which reach to the next UTF-16 newline or else to a block's end.
/// It is their length if there is none.
fn utf16_start(bytes: &[u8], after_utf16: bool) -> usize {
    let line = bytes.strip_suffix(UTF16_NEWLINE);
    if after_utf16
        && line.is_some_and(|line| {
            line.len().is_multiple_of(2) && !line.chunks(2).any(|unit| unit[1] == b'\n')
        })
    {
        return 0;
    }
    let is_narrow = |text: &[u8]| {
        // In India's scripts, every second byte is a tab or a line's end.
        let spaces = text.iter().skip(1).step_by(2).filter(|&&byte| byte < b' ').count();
        let is_text = text.ends_with(b"\n") || str::from_utf8(text).is_ok();
        is_text && 4 * spaces <= text.len() && simd::count_controls(text) == 0
    };
    // UTF-16 starts a line, unless the narrow text has no last newline. A few characters hold one.
    let lines = memchr::memrchr_iter(b'\n', line.unwrap_or_default()).map(|at| at + 1);
    let mut starts: Vec<usize> =
        lines.chain(line.map(|_| 0).filter(|_| !after_utf16)).take(3).collect();
    if !after_utf16 && let Some(&last) = starts.first() {
        starts.extend(memchr::memchr(0, &bytes[last..]).map(|at| (last + at).saturating_sub(1)));
        starts.extend(memmem::find(&bytes[last..], UTF16_BOM).map(|at| last + at));
    }
    starts.retain(|&start| (bytes.len() - start).is_multiple_of(2) && start + 2 < bytes.len());
    starts.push(bytes.len());
    if after_utf16 {
        starts.retain(|&start| start > 0 && is_narrow(&bytes[..start]));
    }
    let unchanged = if after_utf16 { 0 } else { bytes.len() };
    if starts.iter().all(|&start| start == unchanged) {
        return unchanged;
    }
    starts.push(unchanged);
    let from = starts.iter().copied().min().unwrap_or(0);
    let cost = |start: usize| {
        let cost = joined_cost(&bytes[from..start], &bytes[start..]);
        match start == unchanged {
            // UTF-16BE has the same two bytes around each line's end.
            true if !after_utf16 => {
                let big_endian = Encoding::UTF_16BE.decode(&bytes[from & !1..start - 1]);
                cost.min(model::cost(&big_endian) + costs().switch_utf16)
            }
            true => cost,
            false => cost + costs().switch_utf16,
        }
    };
    let priced = starts.into_iter().map(|start| (cost(start), start));
    priced.min_by(|left, right| left.0.total_cmp(&right.0)).map_or(unchanged, |(_, start)| start)
}
