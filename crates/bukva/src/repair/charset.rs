//! Tables that run a wrong decoder backwards, and the right one forwards a character at a time.
//!
//! These are the inverse of *decoding*, not encoders: they include what only a decoder produces,
//! such as private-use characters and C1 controls.

use std::sync::{LazyLock, OnceLock};

use encoding_rs::DecoderResult;

use crate::Encoding;
use crate::simd::Characters;

/// The encodings that text gets misread as, each with how unusual that is, in bits. These are
/// estimates: the defaults of widespread systems come first.
pub(super) const READERS: [(Encoding, i32); 36] = [
    (Encoding::WINDOWS_1252, 0),
    (Encoding::WINDOWS_1251, 2),
    (Encoding::WINDOWS_1250, 4),
    (Encoding::KOI8_R, 4),
    (Encoding::IBM866, 4),
    (Encoding::MACINTOSH, 5),
    (Encoding::IBM437, 5),
    (Encoding::IBM850, 6),
    (Encoding::ISO_8859_2, 6),
    (Encoding::WINDOWS_1254, 6),
    (Encoding::WINDOWS_1253, 6),
    (Encoding::WINDOWS_1255, 6),
    (Encoding::WINDOWS_1256, 6),
    (Encoding::WINDOWS_1257, 6),
    (Encoding::WINDOWS_874, 6),
    (Encoding::ISO_8859_15, 7),
    (Encoding::ISO_8859_5, 7),
    (Encoding::KOI8_U, 7),
    (Encoding::IBM852, 8),
    (Encoding::X_MAC_CYRILLIC, 8),
    (Encoding::ISO_8859_7, 8),
    (Encoding::WINDOWS_1258, 9),
    (Encoding::ISO_8859_13, 10),
    (Encoding::IBM855, 10),
    (Encoding::ISO_8859_8, 10),
    (Encoding::ISO_8859_6, 10),
    (Encoding::ISO_8859_4, 11),
    (Encoding::ISO_8859_3, 12),
    (Encoding::ISO_8859_16, 12),
    (Encoding::ISO_8859_10, 13),
    (Encoding::ISO_8859_14, 13),
    (Encoding::GBK, 3),
    (Encoding::SHIFT_JIS, 4),
    (Encoding::BIG5, 5),
    (Encoding::EUC_KR, 5),
    (Encoding::EUC_JP, 6),
];

/// How many of [`READERS`] are single-byte; they come first.
pub(super) const SINGLE_BYTE_READERS: usize = 31;

/// A wrong decoder: a place in [`READERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reader(pub usize);

impl Reader {
    pub(super) const WINDOWS_1252: Self = Self::of(Encoding::WINDOWS_1252);
    pub(super) const WINDOWS_1251: Self = Self::of(Encoding::WINDOWS_1251);
    pub(super) const KOI8_R: Self = Self::of(Encoding::KOI8_R);
    pub(super) const IBM866: Self = Self::of(Encoding::IBM866);

    pub(super) const fn of(encoding: Encoding) -> Self {
        let mut place = 0;
        while READERS[place].0.index() != encoding.index() {
            place += 1;
        }
        Self(place)
    }

    pub(super) fn encoding(self) -> Encoding {
        READERS[self.0].0
    }

    pub(super) fn rarity(self) -> i32 {
        READERS[self.0].1
    }

    pub(super) fn is_single_byte(self) -> bool {
        self.0 < SINGLE_BYTE_READERS
    }

    /// A function from a character to the one or two bytes that this reader makes it from, the
    /// first one lowest; zero if it never makes it.
    #[inline]
    pub(super) fn inverse(self) -> impl Fn(char) -> u16 + Copy {
        let single = &*SINGLE_BYTE;
        let double = (!self.is_single_byte()).then(|| wide_codes(self));
        move |character| match double {
            Some(codes) => codes.get(character as usize).copied().unwrap_or(0),
            None => single.bytes(character)[self.0].into(),
        }
    }

    /// The bytes that this reader makes `text` from, if it can make all of it.
    pub(super) fn unread(self, mut text: &str) -> Option<Vec<u8>> {
        let (mut bytes, mut batch) = (Vec::with_capacity(text.len()), Characters::new());
        while !text.is_empty() {
            let (characters, start) = (batch.take(&mut text).iter(), bytes.len());
            if self.is_single_byte() {
                let table = &*SINGLE_BYTE;
                bytes.extend(characters.map(move |&it| table.bytes(it)[self.0]));
            } else {
                for code in characters.copied().map(self.inverse()) {
                    bytes.extend(code.to_le_bytes());
                    bytes.truncate(bytes.len() - usize::from(code <= 0xFF));
                }
            }
            if memchr::memchr(0, &bytes[start..]).is_some() {
                return None;
            }
        }
        Some(bytes)
    }
}

pub(super) static SINGLE_BYTE: LazyLock<SingleByte> = LazyLock::new(SingleByte::new);

/// Every single-byte reader's byte for each character.
pub(super) struct SingleByte {
    /// By code point. The first row is empty.
    row_numbers: Vec<u16>,
    rows: Vec<[u8; 32]>,
}

impl SingleByte {
    fn new() -> Self {
        let mut this = Self { row_numbers: vec![0; 0x1_0000], rows: vec![[0; 32]] };
        for (reader, (encoding, _)) in READERS[..SINGLE_BYTE_READERS].iter().enumerate() {
            let table = encoding.byte_table().expect("these readers are single-byte");
            // Decoders that stand in for ISO-8859-1 and its family pass C1 controls through.
            let passes_controls = encoding.name().starts_with("windows");
            for byte in 1..=0xFF {
                this.insert(table[usize::from(byte)], reader, byte);
                if passes_controls && (0x80..0xA0).contains(&byte) {
                    this.insert(char::from(byte), reader, byte);
                }
            }
        }
        // Outside the web, KOI8-U has these in place of the Belarusian letters.
        let Reader(koi8_u) = Reader::of(Encoding::KOI8_U);
        this.insert('╝', koi8_u, 0xAE);
        this.insert('╬', koi8_u, 0xBE);
        this
    }

    fn insert(&mut self, character: char, reader: usize, byte: u8) {
        if character == char::REPLACEMENT_CHARACTER {
            return;
        }
        let number = &mut self.row_numbers[character as usize];
        if *number == 0 {
            *number = self.rows.len() as u16;
            self.rows.push([0; 32]);
        }
        self.rows[usize::from(*number)][reader] = byte;
    }

    /// The byte that each reader makes `character` from, or zero.
    #[inline]
    pub(super) fn bytes(&self, character: char) -> &[u8; 32] {
        &self.rows[self.row_numbers.get(character as usize).map_or(0, |&row| usize::from(row))]
    }
}

/// The one- and two-byte code that a Chinese, Japanese or Korean reader makes each character from,
/// by code point. The first byte is lowest, and zero stands for none.
fn wide_codes(reader: Reader) -> &'static [u16] {
    static ALL: [OnceLock<Vec<u16>>; READERS.len()] = [const { OnceLock::new() }; _];
    ALL[reader.0].get_or_init(|| invert(reader.encoding()))
}

fn invert(encoding: Encoding) -> Vec<u16> {
    let codec = encoding.codec().expect("these readers are in the standard");
    let mut codes = vec![0; 0x3_0000];
    (0..0x80).for_each(|ascii| codes[usize::from(ascii)] = ascii);
    for lead in 0x80..=0xFF {
        if let Some(character) = wide_character(encoding, &[lead]) {
            codes[character as usize] = lead.into();
            continue;
        }
        // All the codes with this lead are decoded in one call, a line each.
        let probes: [_; 0xBF] = std::array::from_fn(|place| [lead, 0x40 + place as u8, b'\n']);
        let (text, _) = codec.decode_without_bom_handling(probes.as_flattened());
        let mut characters = text.chars();
        for [lead, trail, _] in probes {
            let mut line = characters.by_ref().take_while(|&it| it != '\n');
            let (Some(character), 0) = (line.next(), line.count()) else { continue };
            // Where two codes give one character, the usual one is the encoder's.
            let is_usual = || *codec.encode(&character.to_string()).0 == [lead, trail];
            if let Some(place) = codes.get_mut(character as usize)
                && character != char::REPLACEMENT_CHARACTER
                && (*place == 0 || is_usual())
            {
                *place = u16::from_le_bytes([lead, trail]);
            }
        }
    }
    codes
}

/// The character that `bytes` are in a Chinese, Japanese or Korean encoding, if they are just one.
pub(super) fn wide_character(encoding: Encoding, bytes: &[u8]) -> Option<char> {
    let (mut decoder, mut units) = (encoding.codec()?.new_decoder_without_bom_handling(), [0; 4]);
    let (result, _, length) = decoder.decode_to_utf16_without_replacement(bytes, &mut units, true);
    let mut characters = char::decode_utf16(units[..length].iter().copied());
    let first = characters.next()?.ok()?;
    (result == DecoderResult::InputEmpty && characters.next().is_none()).then_some(first)
}
