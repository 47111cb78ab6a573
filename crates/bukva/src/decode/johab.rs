//! Johab, of KS X 1001's annex 3. A Hangul syllable is three fields of five bits, one for each of its
//! letters. Signs and hanja are the rows of KS X 1001, two rows to a lead byte.

use super::character_set::{Cell, CharacterSet};

/// The letters that can start a syllable and those that can end one, in Unicode's order.
const INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const FINALS: &str = "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";

pub(super) fn pair(lead: u8, trail: u8) -> Option<Cell> {
    let first_row = match lead {
        0x84..=0xD3 => return hangul(u16::from_be_bytes([lead, trail]).into()).map(Cell::from),
        // The modern letters of KS X 1001's fourth row have codes among the syllables instead.
        0xDA if (0xA1..=0xD3).contains(&trail) => return None,
        0xD9..=0xDE => (lead - 0xD9) * 2,
        0xE0..=0xF9 => (lead - 0xE0) * 2 + 41,
        _ => return None,
    };
    let index = match trail {
        0x31..=0x7E => trail - 0x31,
        0x91..=0xFE => trail - 0x43,
        _ => return None,
    };
    CharacterSet::KsX1001.cell(first_row + index / 94, index % 94)
}

/// A syllable, or a letter alone. The lowest value of each field stands for "no letter".
fn hangul(code: u32) -> Option<char> {
    let initial = match code >> 10 & 31 {
        1 => None,
        field @ 2..=20 => Some(field - 2),
        _ => return None,
    };
    let vowel = match code >> 5 & 31 {
        2 => None,
        field @ 3..=7 => Some(field - 3),
        field @ 10..=15 => Some(field - 5),
        field @ 18..=23 => Some(field - 7),
        field @ 26..=29 => Some(field - 9),
        _ => return None,
    };
    let last = match code & 31 {
        1 => None,
        field @ 2..=17 => Some(field - 2),
        field @ 19..=29 => Some(field - 3),
        _ => return None,
    };
    match (initial, vowel, last) {
        (Some(initial), Some(vowel), _) => {
            char::from_u32(0xAC00 + (initial * 21 + vowel) * 28 + last.map_or(0, |last| last + 1))
        }
        (Some(initial), None, None) => INITIALS.chars().nth(initial as usize),
        (None, Some(vowel), None) => char::from_u32(u32::from('ㅏ') + vowel),
        (None, None, Some(last)) => FINALS.chars().nth(last as usize),
        (None, None, None) => Some('\u{3000}'),
        _ => None,
    }
}
