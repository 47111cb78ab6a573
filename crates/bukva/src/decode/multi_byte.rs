//! Johab, EUC-JIS-2004 and Shift_JIS-2004, a character at a time.
//!
//! As in the Encoding Standard, an ASCII byte that does not complete a sequence is read again, so
//! that damage cannot swallow markup.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::character_set::Cell;
use super::character_set::CharacterSet::{JisX0212, JisX0213Plane1, JisX0213Plane2};
use super::iso_2022_jp::ROMAN;
use super::johab;
use super::scheme::Output;
use crate::{Encoding, simd};

/// The rows of JIS X 0213's second plane that Shift_JIS-2004 gives to the lead bytes from 0xF0,
/// two to each and counted from zero. The rows from 78 follow them in order.
const SCATTERED_ROWS: [u8; 10] = [0, 7, 2, 3, 4, 11, 12, 13, 14, 77];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MultiByte {
    Johab,
    EucJis2004,
    ShiftJis2004,
}

impl MultiByte {
    pub fn of(encoding: Encoding) -> Option<Self> {
        match encoding {
            Encoding::JOHAB => Some(Self::Johab),
            Encoding::EUC_JIS_2004 => Some(Self::EucJis2004),
            Encoding::SHIFT_JIS_2004 => Some(Self::ShiftJis2004),
            _ => None,
        }
    }

    /// Returns how many bytes it read.
    pub(super) fn decode(self, bytes: &[u8], output: &mut Output) -> usize {
        let mut rest = bytes;
        while let Some(&lead) = rest.first() {
            let read = if lead.is_ascii() {
                let ascii = simd::split_ascii(rest).0;
                match self {
                    Self::ShiftJis2004 => output.push_bytes(&ROMAN, ascii.as_bytes()),
                    _ => output.text.push_str(ascii),
                }
                ascii.len()
            } else {
                let length = self.length(lead);
                let sequence = &rest[..length.min(rest.len())];
                let cell = self.cell(sequence);
                let before_ascii = sequence.iter().position(u8::is_ascii);
                if sequence.len() < length && before_ascii.is_none() {
                    break;
                }
                output.push_cell(cell);
                if cell.is_some() { length } else { before_ascii.unwrap_or(length) }
            };
            rest = &rest[read..];
        }
        bytes.len() - rest.len()
    }

    /// The bytes of `character`, the first one lowest.
    pub fn code(self, character: char) -> Option<u32> {
        static CODES: [OnceLock<HashMap<char, u32>>; 3] = [const { OnceLock::new() }; _];
        CODES[self as usize].get_or_init(|| self.codes()).get(&character).copied()
    }

    /// Decodes every sequence. Where two give one character, the later is the usual one.
    fn codes(self) -> HashMap<char, u32> {
        let pairs = (0x8000..=u16::MAX).map(u16::to_be_bytes);
        let mut triples: Vec<_> =
            pairs.clone().map(|[row, column]| [0x8F, row, column, 0]).collect();
        triples.sort_by_key(|triple| is_row_of_plane_2(triple[1].wrapping_sub(0xA1)));
        let pairs = pairs.map(|[lead, trail]| [lead, trail, 0, 0]);
        let singles = (0..=u8::MAX).map(|byte| [byte, 0, 0, 0]);
        let mut codes = HashMap::new();
        for code in triples.into_iter().chain(pairs).chain(singles) {
            let length = if code[2] != 0 { 3 } else { 1 + usize::from(code[1] != 0) };
            if let Some(Cell { character, mark: None }) = self.cell(&code[..length]) {
                codes.insert(character, u32::from_le_bytes(code));
            }
        }
        codes
    }

    /// The length of a sequence that starts with `lead`.
    fn length(self, lead: u8) -> usize {
        match (self, lead) {
            (Self::EucJis2004, 0x8F) => 3,
            (Self::EucJis2004, 0x8E | 0xA1..=0xFE)
            | (Self::ShiftJis2004, 0x81..=0x9F | 0xE0..=0xFC)
            | (Self::Johab, 0x84..=0xD3 | 0xD9..=0xDE | 0xE0..=0xF9) => 2,
            _ => 1,
        }
    }

    fn cell(self, sequence: &[u8]) -> Option<Cell> {
        match (self, sequence) {
            (Self::ShiftJis2004, &[byte @ ..0x80]) => {
                Some(ROMAN.characters()[usize::from(byte)].into())
            }
            (_, &[byte @ ..0x80]) => Some(char::from(byte).into()),
            (Self::ShiftJis2004, &[kana @ 0xA1..=0xDF])
            | (Self::EucJis2004, &[0x8E, kana @ 0xA1..=0xDF]) => {
                char::from_u32(0xFF61 - 0xA1 + u32::from(kana)).map(Cell::from)
            }
            (Self::EucJis2004, &[row @ 0xA1..=0xFE, column @ 0xA1..=0xFE]) => {
                JisX0213Plane1.cell(row - 0xA1, column - 0xA1)
            }
            (Self::EucJis2004, &[0x8F, row @ 0xA1..=0xFE, column @ 0xA1..=0xFE]) => {
                let set = if is_row_of_plane_2(row - 0xA1) { JisX0213Plane2 } else { JisX0212 };
                set.cell(row - 0xA1, column - 0xA1)
            }
            (Self::ShiftJis2004, &[lead, trail]) => shift_jis_2004_pair(lead, trail),
            (Self::Johab, &[lead, trail]) => johab::pair(lead, trail),
            _ => None,
        }
    }
}

/// The second plane of JIS X 0213 takes the rows that JIS X 0212 left free.
fn is_row_of_plane_2(row: u8) -> bool {
    SCATTERED_ROWS.contains(&row) || (78..94).contains(&row)
}

fn shift_jis_2004_pair(lead: u8, trail: u8) -> Option<Cell> {
    let index = match (lead, trail) {
        // The single bytes for these two are taken by the yen sign and the overline.
        (0x81, 0x5F) => return Some('\\'.into()),
        (0x81, 0xB0) => return Some('~'.into()),
        (_, 0x40..=0x7E) => trail - 0x40,
        (_, 0x80..=0xFC) => trail - 0x41,
        _ => return None,
    };
    let (half, column) = (index / 94, index % 94);
    match lead {
        0x81..=0x9F => JisX0213Plane1.cell((lead - 0x81) * 2 + half, column),
        0xE0..=0xEF => JisX0213Plane1.cell((lead - 0xC1) * 2 + half, column),
        0xF0..=0xF4 => {
            JisX0213Plane2.cell(SCATTERED_ROWS[usize::from((lead - 0xF0) * 2 + half)], column)
        }
        0xF5..=0xFC => JisX0213Plane2.cell(78 + (lead - 0xF5) * 2 + half, column),
        _ => None,
    }
}
