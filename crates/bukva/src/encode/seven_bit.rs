//! Writes HZ, ISO-2022-KR, and ISO-2022-JP with its extensions, which shift between character sets.

use super::codes::Codes;
use crate::Encoding;
use crate::decode::CharacterSet::{self, *};

#[derive(Clone, Copy)]
pub(super) enum Set {
    /// ASCII, without the controls that would shift.
    Ascii,
    /// The two signs in which JIS X 0201 differs from ASCII.
    Roman,
    Katakana,
    /// JIS X 0208 with the vendors' additions, as the Encoding Standard has it.
    Kanji,
    Pairs(CharacterSet),
}

/// The sets of an encoding in order of preference, each with the bytes that shift to it.
type Sets = &'static [(Set, &'static [u8])];

pub(super) fn sets_of(encoding: Encoding) -> Option<Sets> {
    const ASCII: (Set, &[u8]) = (Set::Ascii, b"\x1b(B");
    const JIS_X_0208: (Set, &[u8]) = (Set::Pairs(JisX0208), b"\x1b$B");
    const JIS_X_0212: (Set, &[u8]) = (Set::Pairs(JisX0212), b"\x1b$(D");
    Some(match encoding {
        Encoding::HZ => &[(Set::Ascii, b"~}"), (Set::Pairs(Gb2312), b"~{")],
        Encoding::ISO_2022_KR => &[(Set::Ascii, b"\x0f"), (Set::Pairs(KsX1001), b"\x0e")],
        Encoding::ISO_2022_JP => &[ASCII, (Set::Roman, b"\x1b(J"), (Set::Kanji, b"\x1b$B")],
        Encoding::ISO_2022_JP_2 => &[
            ASCII,
            JIS_X_0208,
            JIS_X_0212,
            (Set::Pairs(KsX1001), b"\x1b$(C"),
            (Set::Pairs(Gb2312), b"\x1b$A"),
        ],
        Encoding::ISO_2022_JP_2004 => &[
            ASCII,
            JIS_X_0208,
            (Set::Pairs(JisX0213Plane1), b"\x1b$(Q"),
            (Set::Pairs(JisX0213Plane2), b"\x1b$(P"),
        ],
        Encoding::ISO_2022_JP_EXT => &[ASCII, JIS_X_0208, JIS_X_0212, (Set::Katakana, b"\x1b(I")],
        _ => return None,
    })
}

/// A character's one or two bytes, and then the index of its set, packed with the first lowest.
pub(super) fn code(sets: Sets, character: char) -> Option<u32> {
    sets.iter().zip(0..).find_map(|(&(set, _), index)| {
        let [first, second] = match (set, character) {
            (Set::Ascii, '\x0e' | '\x0f' | '\x1b') => return None,
            (Set::Ascii, '\0'..='\x7f') => [character as u8, 0],
            (Set::Roman, '¥') => [b'\\', 0],
            (Set::Roman, '‾') => [b'~', 0],
            (Set::Kanji, _) => match Codes::of(Encoding::EUC_JP).get(character)?.to_le_bytes() {
                [row @ 0xA1..=0xFE, column, ..] => [row & 0x7F, column & 0x7F],
                _ => return None,
            },
            (Set::Katakana, '｡'..='ﾟ') => [(u32::from(character) - 0xFF61) as u8 + b'!', 0],
            (Set::Pairs(set), _) => set.position(character)?.map(|index| index + b'!'),
            _ => return None,
        };
        Some(u32::from_le_bytes([first, second, index, 0]))
    })
}

pub(super) struct SevenBit {
    encoding: Encoding,
    sets: Sets,
    current: usize,
    /// What must stand once at the start of the text.
    preamble: &'static [u8],
}

impl SevenBit {
    pub fn new(encoding: Encoding) -> Option<Self> {
        let preamble: &[u8] = if encoding == Encoding::ISO_2022_KR { b"\x1b$)C" } else { b"" };
        Some(Self { encoding, sets: sets_of(encoding)?, current: 0, preamble })
    }

    /// Appends as much of `text` as the encoding holds, and returns how much that is.
    pub fn write(&mut self, text: &str, bytes: &mut Vec<u8>) -> usize {
        let codes = Codes::of(self.encoding);
        bytes.reserve(text.len());
        let mut rest = text.chars();
        loop {
            let unread = rest.as_str();
            if self.current == 0
                && self.preamble.is_empty()
                && let Some(run) = unread.as_bytes().first_chunk::<16>()
                && run.iter().fold(true, |all, &byte| all & is_plain(byte))
            {
                bytes.extend_from_slice(run);
                rest = unread[run.len()..].chars();
                continue;
            }
            let Some(character) = rest.next() else { return text.len() };
            let Some(code) = codes.get(character) else { return text.len() - unread.len() };
            let [first, second, set, _] = code.to_le_bytes();
            bytes.extend_from_slice(std::mem::take(&mut self.preamble));
            let is_roman_too = set == 0 && !matches!(character, '\\' | '~');
            if !(is_roman_too && matches!(self.sets[self.current].0, Set::Roman)) {
                self.shift_to(set.into(), bytes);
            }
            bytes.push(first);
            if second != 0 {
                bytes.push(second);
            } else if character == '~' && self.encoding == Encoding::HZ {
                bytes.push(b'~');
            }
        }
    }

    pub fn finish(mut self, bytes: &mut Vec<u8>) {
        self.shift_to(0, bytes);
    }

    fn shift_to(&mut self, set: usize, bytes: &mut Vec<u8>) {
        if set != self.current {
            bytes.extend_from_slice(self.sets[set].1);
            self.current = set;
        }
    }
}

/// Whether every one of these encodings writes the byte as it is, while in ASCII.
fn is_plain(byte: u8) -> bool {
    (b' '..b'~').contains(&byte) | (b'\t'..=b'\r').contains(&byte)
}
