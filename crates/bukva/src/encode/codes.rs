//! Finds each character's code in a legacy encoding.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::seven_bit;
use crate::Encoding;
use crate::decode::MultiByte;
use crate::simd::ascii_prefix;

/// Each character's bytes in one legacy encoding, remembered as they are asked for. encoding_rs
/// finds a Chinese or Japanese character by linear search, which is too slow to do twice.
pub(super) struct Codes {
    encoding: Encoding,
    /// The Basic Multilingual Plane. A cell holds the complement of a code, so zero is "not asked".
    rows: [OnceLock<Box<[AtomicU32; 256]>>; 256],
}

impl Codes {
    /// No encoding has this code, or the one whose complement is zero.
    const ABSENT: u32 = 0xFFFF_FFFE;

    pub fn of(encoding: Encoding) -> &'static Self {
        static ALL: [OnceLock<Box<Codes>>; Encoding::COUNT] = [const { OnceLock::new() }; _];
        ALL[encoding.index()]
            .get_or_init(|| Box::new(Self { encoding, rows: [const { OnceLock::new() }; _] }))
    }

    /// The bytes of `character`, the first one lowest. An encoding with shifts adds its own.
    #[inline]
    pub fn get(&self, character: char) -> Option<u32> {
        let Some(row) = self.rows.get(character as usize >> 8) else { return self.find(character) };
        let row = row.get_or_init(|| Box::new([const { AtomicU32::new(0) }; _]));
        let cell = &row[character as usize & 0xFF];
        let mut stored = cell.load(Relaxed);
        if stored == 0 {
            stored = !self.find(character).unwrap_or(Self::ABSENT);
            cell.store(stored, Relaxed);
        }
        Some(!stored).filter(|&code| code != Self::ABSENT)
    }

    #[cold]
    fn find(&self, character: char) -> Option<u32> {
        if let Some(table) = self.encoding.byte_table() {
            let byte = table.iter().position(|&meaning| meaning == character)?;
            return (character != char::REPLACEMENT_CHARACTER).then_some(byte as u32);
        }
        if let Some(multi_byte) = MultiByte::of(self.encoding) {
            return multi_byte.code(character);
        }
        if let Some(sets) = seven_bit::sets_of(self.encoding) {
            return seven_bit::code(sets, character);
        }
        let mut buffer = [0; 4];
        let text = &*character.encode_utf8(&mut buffer);
        let (bytes, _, unmappable) = self.encoding.codec()?.encode(text);
        let exact = !unmappable && self.encoding.decode_counting(&bytes) == (text.into(), 0);
        // ISO-2022-JP's codes do not fit, but only their presence is used.
        exact.then(|| bytes.iter().take(4).rfold(0, |code, &byte| code << 8 | u32::from(byte)))
    }

    /// Appends as much of `text` as the encoding holds, and returns how much that is.
    pub fn write(&self, text: &str, bytes: &mut Vec<u8>) -> usize {
        let keeps_ascii = self.encoding.is_ascii_compatible();
        bytes.reserve(text.len() + 4);
        let mut rest = text.chars();
        loop {
            let unread = rest.as_str();
            if keeps_ascii && unread.as_bytes().first_chunk::<8>().is_some_and(|run| run.is_ascii())
            {
                let (ascii, after) = unread.split_at(ascii_prefix(unread.as_bytes()));
                bytes.extend_from_slice(ascii.as_bytes());
                rest = after.chars();
                continue;
            }
            let Some(code) = rest.next().and_then(|character| self.get(character)) else {
                return text.len() - unread.len();
            };
            // Writing four bytes and dropping the code's leading zeros takes no branch.
            let unused = (code | 1).leading_zeros() as usize / 8;
            bytes.extend_from_slice(&code.to_le_bytes());
            bytes.truncate(bytes.len() - unused);
        }
    }
}
