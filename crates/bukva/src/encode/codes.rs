//! Finds each character's code in a legacy encoding.

use std::sync::OnceLock;

use super::seven_bit;
use crate::Encoding;
use crate::decode::MultiByte;
use crate::simd::CodeTable;

/// Each character's bytes in one legacy encoding, remembered as they are asked for. encoding_rs
/// finds a Chinese or Japanese character by linear search, which is too slow to do twice.
pub(super) struct Codes {
    encoding: Encoding,
    table: CodeTable,
}

impl Codes {
    pub fn of(encoding: Encoding) -> &'static Self {
        static ALL: [OnceLock<Codes>; Encoding::COUNT] = [const { OnceLock::new() }; _];
        ALL[encoding.index()].get_or_init(|| Self { encoding, table: CodeTable::new() })
    }

    /// The bytes of `character`, the first one lowest. An encoding with shifts adds its own.
    #[inline]
    pub fn get(&self, character: char) -> Option<u32> {
        self.table.get(character, |character| self.find(character))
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
        exact.then(|| bytes.iter().rfold(0, |code, &byte| code << 8 | u32::from(byte)))
    }

    /// Appends as much of `text` as the encoding holds, and returns how much that is.
    pub fn write(&self, text: &str, bytes: &mut Vec<u8>) -> usize {
        let keeps_ascii = self.encoding.is_ascii_compatible();
        self.table.encode(text, keeps_ascii, &|character| self.find(character), bytes)
    }
}
