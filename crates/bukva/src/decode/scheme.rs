//! The ways in which encodings turn bytes into text, behind one interface.

use super::character_set::{Cell, CharacterSet};
use super::double_byte::DoubleByte;
use super::hz::Hz;
use super::iso_2022_jp::Iso2022Jp;
use super::iso_2022_jp_extended::Iso2022JpExtended;
use super::iso_2022_kr::Iso2022Kr;
use super::multi_byte::MultiByte;
use super::unicode::{self, Surrogates};
use super::utf7::Utf7;
use super::{double_byte, single_byte};
use crate::Encoding;
use crate::simd::{self, ByteOrder, ByteTable};

/// Text, and a count of the malformed sequences in it.
pub(super) struct Output<'a> {
    pub text: &'a mut String,
    pub malformed: usize,
}

impl Output<'_> {
    pub fn push_malformed(&mut self) {
        self.text.push(char::REPLACEMENT_CHARACTER);
        self.malformed += 1;
    }

    /// Appends a character, or U+FFFD for a number that is none.
    pub fn push_code_point(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(character) => self.text.push(character),
            None => self.push_malformed(),
        }
    }

    /// Appends what a cell of a character set holds, or U+FFFD if it holds nothing.
    pub fn push_cell(&mut self, cell: Option<Cell>) {
        let Some(cell) = cell else { return self.push_malformed() };
        self.text.push(cell.character);
        if let Some(mark) = cell.mark {
            self.text.push(mark);
        }
    }

    /// Appends the seven-bit pairs of `set` that `bytes` start with, and returns their length.
    pub fn push_cells(&mut self, set: CharacterSet, last_lead: u8, bytes: &[u8]) -> usize {
        let mut read = 0;
        while let [lead @ b'!'..=b'~', trail @ b'!'..=b'~', ..] = bytes[read..]
            && lead <= last_lead
        {
            self.push_cell(set.cell(lead - b'!', trail - b'!'));
            read += 2;
        }
        read
    }

    pub fn push_bytes(&mut self, table: &ByteTable, bytes: &[u8]) {
        self.malformed += table.decode(bytes, self.text);
    }

    /// Appends bytes that should be ASCII.
    pub fn push_ascii(&mut self, mut bytes: &[u8]) {
        loop {
            let (ascii, rest) = simd::split_ascii(bytes);
            self.text.push_str(ascii);
            let strays = rest.iter().take_while(|byte| !byte.is_ascii()).count();
            (0..strays).for_each(|_| self.push_malformed());
            bytes = &rest[strays..];
            if bytes.is_empty() {
                return;
            }
        }
    }

    /// Appends the seven-bit pairs that `bytes` start with, and returns their length.
    pub fn push_pairs(&mut self, table: &simd::PairTable, last_lead: u8, bytes: &[u8]) -> usize {
        let progress = table.decode_seven_bit(bytes, last_lead, self.text);
        self.malformed += progress.malformed;
        progress.read
    }
}

/// A way of decoding, with its state.
#[derive(Clone)]
pub(super) enum Scheme {
    SingleByte(&'static ByteTable),
    DoubleByte(DoubleByte),
    MultiByte(MultiByte),
    Utf8(Surrogates),
    Utf16(ByteOrder),
    Utf32(ByteOrder),
    Utf7(Utf7),
    Hz(Hz),
    Iso2022Jp(Iso2022Jp),
    Iso2022JpExtended(Iso2022JpExtended),
    Iso2022Kr(Iso2022Kr),
    /// One U+FFFD for the whole input.
    Replacement {
        replaced: bool,
    },
}

impl Scheme {
    #[inline]
    pub fn new(encoding: Encoding) -> Self {
        let pairs = |table| Self::DoubleByte(DoubleByte { encoding, table });
        match encoding {
            Encoding::UTF_8 => Self::Utf8(Surrogates::Malformed),
            Encoding::CESU_8 => Self::Utf8(Surrogates::Paired),
            Encoding::UTF_16LE => Self::Utf16(ByteOrder::Little),
            Encoding::UTF_16BE => Self::Utf16(ByteOrder::Big),
            Encoding::UTF_32LE => Self::Utf32(ByteOrder::Little),
            Encoding::UTF_32BE => Self::Utf32(ByteOrder::Big),
            Encoding::UTF_7 => Self::Utf7(Utf7::default()),
            Encoding::HZ => Self::Hz(Hz::default()),
            Encoding::ISO_2022_JP => Self::Iso2022Jp(Iso2022Jp::default()),
            Encoding::ISO_2022_KR => Self::Iso2022Kr(Iso2022Kr::default()),
            Encoding::ISO_2022_JP_2 | Encoding::ISO_2022_JP_2004 | Encoding::ISO_2022_JP_EXT => {
                Self::Iso2022JpExtended(Iso2022JpExtended::default())
            }
            Encoding::GBK | Encoding::GB18030 => pairs(&double_byte::GBK),
            Encoding::BIG5 => pairs(&double_byte::BIG5),
            Encoding::EUC_JP => pairs(&double_byte::EUC_JP),
            Encoding::EUC_KR => pairs(&double_byte::EUC_KR),
            Encoding::SHIFT_JIS => pairs(&double_byte::SHIFT_JIS),
            _ if encoding.is_single_byte() => Self::SingleByte(single_byte::table(encoding)),
            _ => MultiByte::of(encoding)
                .map_or(Self::Replacement { replaced: false }, Self::MultiByte),
        }
    }

    /// A capacity that the text of `length` bytes will seldom outgrow.
    pub fn room_for(&self, length: usize) -> usize {
        match self {
            Self::Replacement { .. } => 0,
            Self::Utf16(_) => simd::room_for(length / 2),
            Self::Utf32(_) => length + simd::room_for(0),
            _ => simd::room_for(length),
        }
    }

    /// Decodes `bytes`, short of a sequence that they end inside, and returns how many it read.
    #[inline]
    pub fn decode(&mut self, bytes: &[u8], output: &mut Output) -> usize {
        match self {
            Self::SingleByte(table) => output.push_bytes(table, bytes),
            Self::DoubleByte(decoder) => return decoder.decode(bytes, output),
            Self::MultiByte(decoder) => return decoder.decode(bytes, output),
            Self::Utf8(surrogates) => return unicode::utf8(bytes, *surrogates, output),
            Self::Utf16(order) => return unicode::utf16(bytes, *order, output),
            Self::Utf32(order) => return unicode::utf32(bytes, *order, output),
            Self::Utf7(decoder) => decoder.decode(bytes, output),
            Self::Hz(decoder) => return decoder.decode(bytes, output),
            Self::Iso2022Jp(decoder) => return decoder.decode(bytes, output),
            Self::Iso2022JpExtended(decoder) => return decoder.decode(bytes, output),
            Self::Iso2022Kr(decoder) => return decoder.decode(bytes, output),
            Self::Replacement { replaced: true } => {}
            Self::Replacement { replaced } => {
                *replaced = true;
                output.push_malformed();
            }
        }
        bytes.len()
    }

    /// Ends the input, given the bytes that [`Self::decode`] left unread.
    #[inline]
    pub fn finish(&mut self, unread: &[u8], output: &mut Output) {
        match self {
            Self::DoubleByte(decoder) => decoder.finish(unread, output),
            Self::Utf7(decoder) => decoder.finish(output),
            Self::Iso2022Jp(decoder) => decoder.finish(unread, output),
            _ if unread.is_empty() => {}
            _ => output.push_malformed(),
        }
    }
}
