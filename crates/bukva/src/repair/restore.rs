//! Restores the one byte that a character of UTF-8 has lost, if only one character is plausible.
//!
//! Programs lose few kinds of byte: the one that became a no-break space, the one that became a
//! soft hyphen, and those that the wrong encoding does not have. The language model chooses.

use super::charset::{Charset, utf8_length};
use super::pairs::PairTable;
use super::spelling::is_forbidden;
use super::undo::Cell;
use crate::model;

/// How unlikely each kind of loss is, in bits. That a byte became a space or a `?` costs nothing.
const SPACE_TRIMMED: i32 = 1;
const SPACES_MERGED: i32 = 3;
const DROPPED: i32 = 3;
const DROPPED_BEFORE_STAND_IN: i32 = 6;
/// How much likelier a closing quote is in a line that has an opening one.
const CLOSES_QUOTE: i32 = 6;
/// A character that costs this much is never restored, but can cast doubt on the others.
const UNLIKELY: i32 = 7;
/// The best character must beat every other by this many bits.
const MARGIN: f32 = 3.0;
/// How many of the readings that the pair table likes best go to the language model.
const FINALISTS: usize = 5;

/// One way to fill a gap.
struct Reading {
    text: String,
    /// The bits for the loss that it supposes.
    cost: i32,
    may_be_taken: bool,
}

/// What may have been lost from a line. A kind of byte that the line still has was not.
pub(super) struct Restorer {
    pairs: PairTable,
    no_break_space: Option<u8>,
    soft_hyphen: Option<u8>,
    undefined: Vec<u8>,
    /// Whether the reader may be a strict ISO-8859-1, which has no byte from 80 to 9F.
    may_be_strict: bool,
    may_merge_spaces: bool,
    /// Whether some other character of the line is UTF-8.
    has_utf8: bool,
    has_opening_quote: bool,
}

impl Restorer {
    pub fn new(line: &[Cell], reader: Charset, pairs: PairTable) -> Self {
        let lacks = |byte: &u8| line.iter().all(|cell| cell.byte != *byte);
        let lost = |sign| Some(reader.inverse()(sign) as u8).filter(lacks);
        let undefined: Vec<u8> = (0x80..=0xBF).filter(|&byte| !reader.has(byte)).collect();
        Self {
            pairs,
            no_break_space: lost('\u{A0}'),
            soft_hyphen: lost('\u{AD}'),
            undefined: if undefined.iter().all(lacks) { undefined } else { Vec::new() },
            has_opening_quote: line
                .windows(3)
                .any(|three| three.iter().map(|cell| cell.byte).eq("“".bytes())),
            may_be_strict: !line.iter().any(|cell| matches!(cell.byte, 0x80..0xA0)),
            may_merge_spaces: !line
                .windows(2)
                .any(|two| two[0].source == ' ' && two[1].source == ' '),
            has_utf8: line
                .windows(2)
                .any(|two| utf8_length(two[0].byte) > 0 && two[1].continues_utf8()),
        }
    }

    /// The text for a gap, given its `cells` with the next one, and the mended text around it.
    pub fn restore(&self, cells: &[Cell], before: &str, after: &str) -> Option<String> {
        let (next, gap) = cells.split_last()?;
        let mut readings = self.readings(gap, next.source);
        let (last, next) = (before.chars().next_back(), after.chars().next());
        readings.sort_by_cached_key(|reading| {
            reading.cost + self.pairs.cost(last.into_iter().chain(reading.text.chars()).chain(next))
        });
        readings.truncate(FINALISTS);
        readings.iter().find(|reading| reading.may_be_taken)?;
        // The text may be right as it stands, like `IRMÃ E` or `5 × 3`.
        let text = gap.iter().map(|cell| cell.source).collect();
        readings.push(Reading {
            text,
            cost: if self.has_utf8 { UNLIKELY } else { 0 },
            may_be_taken: false,
        });

        let price = |reading: Reading| {
            (model::cost(&[before, &reading.text, after].concat()) + reading.cost as f32, reading)
        };
        let mut priced: Vec<(f32, Reading)> = readings.into_iter().map(price).collect();
        priced.sort_by(|left, right| left.0.total_cmp(&right.0));
        let (least, best) = priced.remove(0);
        let rival =
            priced.iter().find(|(_, other)| other.text.chars().next() != best.text.chars().next());
        (best.may_be_taken && rival.is_none_or(|(cost, _)| cost - least >= MARGIN))
            .then_some(best.text)
    }

    fn readings(&self, gap: &[Cell], next: char) -> Vec<Reading> {
        let (length, hole) =
            (utf8_length(gap[0].byte), gap.iter().rposition(|cell| cell.is_stand_in()));
        // A space inside the character can only have been a no-break space.
        let byte = |cell: &Cell| {
            if cell.source == ' ' { self.no_break_space.unwrap_or(0) } else { cell.byte }
        };
        let mut present: Vec<u8> = gap.iter().map(byte).collect();
        if let Some(at) = hole {
            present.remove(at);
        }
        let mut readings = Vec::new();
        if present.len() + 1 != length {
            return readings;
        }
        let mut add = |bytes: &mut dyn Iterator<Item = u8>,
                       at: usize,
                       kept: Option<char>,
                       cost: i32| {
            for byte in bytes {
                let bytes = [&present[..at], &[byte], &present[at..]].concat();
                let Some(text) =
                    String::from_utf8(bytes).ok().filter(|text| !text.contains(is_forbidden))
                else {
                    continue;
                };
                // The model charges little for what cannot be seen, but that is seldom what was lost.
                let is_unseen = text.starts_with(
                    |sign| matches!(sign, '\u{2000}'..='\u{200F}' | '\u{2028}'..='\u{202E}'),
                );
                let closes = self.has_opening_quote && text == "”" && cost < UNLIKELY;
                let cost =
                    if is_unseen { 2 * UNLIKELY } else { cost - CLOSES_QUOTE * i32::from(closes) };
                readings.push(Reading {
                    text: text.chars().chain(kept).collect(),
                    cost,
                    may_be_taken: cost < UNLIKELY,
                });
            }
        };

        let (last, stand_in) = (length - 1, hole.map(|at| gap[at].source));
        match (hole, stand_in) {
            (Some(at), Some(' ')) => {
                add(&mut self.no_break_space.into_iter(), at, None, 0);
                // Two spaces are often made one. A no-break space is seldom followed by another.
                if at == last && self.may_merge_spaces && present != [0xC2] {
                    add(&mut self.no_break_space.into_iter(), at, stand_in, SPACES_MERGED);
                }
            }
            (Some(at), _) => {
                add(&mut self.undefined.iter().copied(), at, None, 0);
                add(&mut (0x80..0xA0).filter(|_| self.may_be_strict), at, None, UNLIKELY);
            }
            // The end of a line may have been trimmed, or cut at any byte.
            (None, _) if matches!(next, '\r' | '\n') => {
                add(&mut self.no_break_space.into_iter(), last, None, SPACE_TRIMMED);
                add(&mut (0x80..=0xBF), last, None, UNLIKELY);
            }
            (None, _) => {}
        }
        // A byte may have gone without a trace. Then a space or a `?` after it is the author's.
        if hole.is_none_or(|at| at == last) && stand_in != Some('\u{FFFD}') {
            let cost = if hole.is_some() { DROPPED_BEFORE_STAND_IN } else { DROPPED };
            for at in 1..length {
                add(
                    &mut self.soft_hyphen.into_iter().chain(self.undefined.iter().copied()),
                    at,
                    stand_in,
                    cost,
                );
            }
        }
        readings
    }
}
