//! Shift_JIS, EUC-JP, EUC-KR, GBK and Big5.
//!
//! The vector kernel reads characters of one or two bytes, malformed ones too, and learns what they
//! mean from encoding_rs. The rare ones are read here: gb18030's four-byte sequences, EUC-JP's
//! three-byte ones, and Big5's astral and combining characters.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use encoding_rs::DecoderResult;

use super::scheme::Output;
use crate::Encoding;
use crate::simd::{Memo, PairTable};

macro_rules! pair_tables {
    ($($codec:ident leads $first:expr, $second:expr;)*) => {$(
        pub(super) static $codec: PairTable = {
            static MEMO: Memo = Memo::new();
            let learn = |bytes: &[u8]| character(encoding_rs::$codec, bytes);
            PairTable::new([$first, $second], &MEMO, learn)
        };
    )*};
}

pair_tables! {
    BIG5 leads 0x81..=0xA0, 0xA1..=0xFE;
    EUC_JP leads 0x8E..=0x8F, 0xA1..=0xFE;
    EUC_KR leads 0x81..=0xA0, 0xA1..=0xFE;
    GBK leads 0x81..=0xA0, 0xA1..=0xFE;
    SHIFT_JIS leads 0x81..=0x9F, 0xE0..=0xFC;
}

/// The one character of `bytes`, or U+FFFD if they are malformed.
fn character(codec: &'static encoding_rs::Encoding, bytes: &[u8]) -> Option<char> {
    let mut units = [0; 8];
    let mut decoder = codec.new_decoder_without_bom_handling();
    match decoder.decode_to_utf16_without_replacement(bytes, &mut units, false) {
        (DecoderResult::Malformed(..), ..) => Some(char::REPLACEMENT_CHARACTER),
        (_, _, 1) => char::from_u32(units[0].into()),
        _ => None,
    }
}

#[derive(Clone)]
pub(super) struct DoubleByte {
    pub encoding: Encoding,
    pub table: &'static PairTable,
}

impl DoubleByte {
    /// Returns how many bytes it read.
    pub fn decode(&self, bytes: &[u8], output: &mut Output) -> usize {
        let mut rest = bytes;
        while !rest.is_empty() {
            let progress = self.table.decode(rest, output.text);
            output.malformed += progress.malformed;
            rest = &rest[progress.read..];
            match self.decode_rare(rest, output) {
                0 => break,
                read => rest = &rest[read..],
            }
        }
        bytes.len() - rest.len()
    }

    pub fn finish(&self, mut unread: &[u8], output: &mut Output) {
        while !unread.is_empty() {
            unread = &unread[self.decode_one(unread, output)..];
            unread = &unread[self.decode(unread, output)..];
        }
    }

    /// Reads what stopped the kernel, unless `bytes` end inside it, and returns its length.
    fn decode_rare(&self, bytes: &[u8], output: &mut Output) -> usize {
        let length = match (self.encoding, bytes) {
            (_, &[last]) if !self.table.is_lead(last) => 1,
            (Encoding::GBK | Encoding::GB18030, _) => match four_byte_run(bytes, output.text) {
                0 => 4,
                read => return read,
            },
            (Encoding::EUC_JP, _) => 3,
            _ => 2,
        };
        bytes.get(..length).map_or(0, |sequence| self.decode_one(sequence, output))
    }

    /// Decodes `sequence`, or the start of it that is malformed, and returns how many bytes it read.
    fn decode_one(&self, sequence: &[u8], output: &mut Output) -> usize {
        let codec = self.encoding.codec().expect("an encoding of the standard");
        let mut decoder = codec.new_decoder_without_bom_handling();
        let mut utf8 = [0; 16];
        match decoder.decode_to_utf8_without_replacement(sequence, &mut utf8, true) {
            (DecoderResult::Malformed(length, _), ..) => {
                output.push_malformed();
                length.into()
            }
            (_, read, written) => {
                output.text.push_str(crate::simd::valid_utf8_prefix(&utf8[..written]));
                read
            }
        }
    }
}

/// Decodes the good four-byte sequences of gb18030 that `bytes` start with, and returns their length.
/// These are the whole of a text in Arabic, Korean or Thai.
fn four_byte_run(bytes: &[u8], text: &mut String) -> usize {
    let characters = bytes.as_chunks().0.iter().map_while(four_byte_character);
    4 * characters.map(|character| text.push(character)).count()
}

/// <https://encoding.spec.whatwg.org/#index-gb18030-ranges-code-point>
#[inline]
fn four_byte_character(sequence: &[u8; 4]) -> Option<char> {
    const FIRST_ASTRAL: u32 = 189_000;
    static BASIC: [AtomicU16; 39_420] = [const { AtomicU16::new(0) }; _];

    let &[a @ 0x81..=0xFE, b @ b'0'..=b'9', c @ 0x81..=0xFE, d @ b'0'..=b'9'] = sequence else {
        return None;
    };
    let [a, b, c, d] = [a - 0x81, b - b'0', c - 0x81, d - b'0'].map(u32::from);
    let pointer = ((a * 10 + b) * 126 + c) * 10 + d;
    let Some(slot) = BASIC.get(pointer as usize) else {
        return char::from_u32(0x10000 + pointer.checked_sub(FIRST_ASTRAL)?);
    };
    if slot.load(Relaxed) == 0 {
        slot.store(character(encoding_rs::GB18030, sequence)? as u16, Relaxed);
    }
    char::from_u32(slot.load(Relaxed).into())
}
