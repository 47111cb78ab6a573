//! Tables that run a wrong decoder backwards, and the right one forwards a character at a time.
//!
//! These are the inverse of *decoding*, not encoders: they include what only a decoder produces,
//! such as private-use characters and C1 controls.

use std::array::from_fn;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, OnceLock};

use encoding_rs::DecoderResult;

use super::Misreading;
use crate::Encoding;
use crate::simd::{Units, Wanted, for_each_batch, unit, with_kernels};

/// The encodings that repair knows: those that text gets misread as, the single-byte ones first and
/// the commonest first among them, and then two that it is only written in.
#[rustfmt::skip]
pub const ENCODINGS: [Encoding; 38] = {
    use Encoding as E;
    [
        E::WINDOWS_1252, E::WINDOWS_1251, E::WINDOWS_1250, E::KOI8_R, E::IBM866,
        E::MACINTOSH, E::IBM437, E::IBM850, E::ISO_8859_2, E::WINDOWS_1254,
        E::WINDOWS_1253, E::WINDOWS_1255, E::WINDOWS_1256, E::WINDOWS_1257, E::WINDOWS_874,
        E::ISO_8859_15, E::ISO_8859_5, E::KOI8_U, E::IBM852, E::X_MAC_CYRILLIC,
        E::ISO_8859_7, E::WINDOWS_1258, E::ISO_8859_13, E::IBM855, E::ISO_8859_8,
        E::ISO_8859_6, E::ISO_8859_4, E::ISO_8859_3, E::ISO_8859_16, E::ISO_8859_10,
        E::ISO_8859_14, E::GBK, E::SHIFT_JIS, E::BIG5, E::EUC_KR,
        E::EUC_JP, E::MIK, E::UTF_8,
    ]
};

/// A guess at how text was garbled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hypothesis {
    /// The encoding that the bytes were in.
    pub writer: Charset,
    /// The encoding that they were taken for.
    pub reader: Charset,
}

impl Hypothesis {
    pub const COMMONEST: Self = Self::of(Encoding::UTF_8, Encoding::WINDOWS_1252);

    pub const fn of(writer: Encoding, reader: Encoding) -> Self {
        Self { writer: Charset::of(writer), reader: Charset::of(reader) }
    }

    pub fn misreading(self) -> Misreading {
        Misreading { written_in: self.writer.encoding(), read_as: self.reader.encoding() }
    }
}

/// A place in [`ENCODINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Charset(pub usize);

impl Charset {
    pub const UTF_8: Self = Self::of(Encoding::UTF_8);
    pub const READERS: usize = Self::of(Encoding::MIK).0;
    pub const SINGLE_BYTE_READERS: usize = Self::of(Encoding::GBK).0;

    const fn of(encoding: Encoding) -> Self {
        let mut place = 0;
        while ENCODINGS[place].index() != encoding.index() {
            place += 1;
        }
        Self(place)
    }

    pub fn readers() -> impl Iterator<Item = Self> {
        (0..Self::READERS).map(Self)
    }

    pub fn encoding(self) -> Encoding {
        ENCODINGS[self.0]
    }

    /// Whether this reader makes a character of each byte.
    pub fn is_single_byte(self) -> bool {
        self.0 < Self::SINGLE_BYTE_READERS
    }

    /// Whether this single-byte reader has a character for `byte`, and not just a control.
    pub fn has(self, byte: u8) -> bool {
        let character = self.encoding().byte_table().map(|table| table[usize::from(byte)]);
        character.is_some_and(|character| !character.is_control() && character != '\u{FFFD}')
    }

    /// What this Chinese, Japanese or Korean writer means by the non-ASCII `lead` and by `trail`,
    /// which is zero for a code of one byte. The astral ideographs of Big5 are too rare to count.
    #[inline]
    pub fn character(self, lead: u8, trail: u8) -> Option<char> {
        const WIDE: usize = Charset::READERS - Charset::SINGLE_BYTE_READERS;
        /// A surrogate, which is no character.
        const NONE: u16 = 0xD800;
        /// Zero until a code is first met.
        static KNOWN: [[AtomicU16; 0x8000]; WIDE] = [const { [const { AtomicU16::new(0) }; _] }; _];
        let code = usize::from(u16::from_be_bytes([lead & 0x7F, trail]));
        let known = &KNOWN[self.0 - Self::SINGLE_BYTE_READERS][code];
        if known.load(Relaxed) == 0 {
            let found =
                wide_character(self.encoding(), &[lead, trail][..1 + usize::from(trail > 0)]);
            known.store(found.and_then(|found| u16::try_from(found).ok()).unwrap_or(NONE), Relaxed);
        }
        char::from_u32(known.load(Relaxed).into())
    }

    /// A function from a character to the one or two bytes that this reader makes it from, the
    /// first one lowest; zero if it never makes it.
    #[inline]
    pub fn inverse(self) -> impl Fn(char) -> u16 + Copy {
        let single = &*SINGLE_BYTE;
        let double = (!self.is_single_byte()).then(|| wide_codes(self));
        move |character| match double {
            Some(codes) => codes.get(character as usize).copied().unwrap_or(0),
            None => single.bytes(character)[self.0].into(),
        }
    }

    /// The single-byte readers that make one of `characters` from a continuation byte of UTF-8.
    pub fn continuing_utf8(characters: impl Iterator<Item = char>) -> impl Iterator<Item = Self> {
        let table = &*SINGLE_BYTE;
        members(
            characters.fold(0, |bits, next| bits | table.continuing[table.row_number(unit(next))]),
        )
    }

    /// The other single-byte readers that can make the start of `text` too, from other bytes.
    pub fn rivals(self, text: &str) -> impl Iterator<Item = Self> {
        /// This many characters outside ASCII rule out nearly all that will be.
        const ENOUGH: usize = 40;
        if !self.is_single_byte() {
            return members(0);
        }
        let table = &*SINGLE_BYTE;
        // For each reader, its least byte, which is zero if it lacks a character, and the bits in
        // which its bytes differ from this one's.
        let (mut least, mut differences, mut wanted) = ([u8::MAX; 32], [0; 32], ENOUGH);
        let visit = |batch: &Units| {
            let units = &batch.as_slice()[..batch.as_slice().len().min(wanted)];
            (least, differences) =
                units.iter().fold((least, differences), |(least, differences), &unit| {
                    let row = table.row(unit);
                    let (row, own) = (*row, row[self.0 % 32]);
                    (
                        from_fn(|at| least[at].min(row[at])),
                        from_fn(|at| differences[at] | row[at] ^ own),
                    )
                });
            wanted -= units.len();
            if wanted > 0 { Continue(()) } else { Break(()) }
        };
        with_kernels!(kernels => for_each_batch(kernels, text, Wanted::NonAscii, visit));
        let is_rival = |reader: usize| least[reader].min(differences[reader]) != 0;
        members((0..32).fold(0, |bits, reader| bits | u32::from(is_rival(reader)) << reader))
    }

    /// The bytes that this reader makes `text` from, if it can make all of it.
    pub fn unread(self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len() + 1);
        if !self.is_single_byte() {
            for code in text.chars().map(self.inverse()) {
                bytes.extend((code != 0).then_some(code.to_le_bytes())?);
                bytes.truncate(bytes.len() - usize::from(code <= 0xFF));
            }
            return Some(bytes);
        }
        let (table, reader) = (&*SINGLE_BYTE, self.0 % 32);
        let mut has_all = true;
        let visit = |batch: &Units| {
            let start = bytes.len();
            bytes.extend(batch.as_slice().iter().map(move |&unit| table.row(unit)[reader]));
            // A zero is a character that the reader lacks, unless it is the NUL after the text.
            let new = &bytes[start.saturating_sub(1)..bytes.len() - 1];
            has_all = memchr::memchr(0, new).is_none();
            if has_all { Continue(()) } else { Break(()) }
        };
        with_kernels!(kernels => for_each_batch(kernels, text, Wanted::All, visit));
        bytes.pop();
        has_all.then_some(bytes)
    }
}

/// The readers whose bits are set.
fn members(mut bits: u32) -> impl Iterator<Item = Charset> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| Charset(bits.trailing_zeros() as usize));
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

pub(super) static SINGLE_BYTE: LazyLock<SingleByte> = LazyLock::new(SingleByte::new);

/// Every single-byte reader's byte for each character.
pub(super) struct SingleByte {
    /// By code point. The first row is empty.
    row_numbers: Box<[u16; 1 << 16]>,
    rows: Box<[[u8; 32]; Self::ROWS]>,
    row_count: u16,
    /// For each row, a bit for each reader whose byte continues UTF-8.
    continuing: Box<[u32; Self::ROWS]>,
}

impl SingleByte {
    /// More than the readers have characters.
    const ROWS: usize = 1024;

    fn new() -> Self {
        let mut this = Self {
            row_numbers: filled(0),
            rows: filled([0; 32]),
            row_count: 1,
            continuing: filled(0),
        };
        for (reader, encoding) in ENCODINGS[..Charset::SINGLE_BYTE_READERS].iter().enumerate() {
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
        let Charset(koi8_u) = Charset::of(Encoding::KOI8_U);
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
            *number = self.row_count;
            self.row_count += 1;
        }
        self.rows[usize::from(*number)][reader] = byte;
        self.continuing[usize::from(*number)] |= u32::from(matches!(byte, 0x80..=0xBF)) << reader;
    }

    /// The byte that each reader makes `character` from, or zero.
    #[inline]
    pub(super) fn bytes(&self, character: char) -> &[u8; 32] {
        self.row(unit(character))
    }

    #[inline(always)]
    pub(super) fn row(&self, unit: u16) -> &[u8; 32] {
        &self.rows[self.row_number(unit)]
    }

    #[inline(always)]
    fn row_number(&self, unit: u16) -> usize {
        usize::from(self.row_numbers[usize::from(unit)]) % Self::ROWS
    }
}

/// An array that is never on the stack.
fn filled<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().ok().expect("it has that length")
}

/// The one- and two-byte code that a Chinese, Japanese or Korean reader makes each character from,
/// by code point. The first byte is lowest, and zero stands for none.
fn wide_codes(reader: Charset) -> &'static [u16] {
    static ALL: [OnceLock<Vec<u16>>; Charset::READERS] = [const { OnceLock::new() }; _];
    ALL[reader.0].get_or_init(|| invert(reader.encoding()))
}

fn invert(encoding: Encoding) -> Vec<u16> {
    let codec = encoding.codec().expect("these readers are in the standard");
    let mut codes = vec![0; 0x3_0000];
    (0..0x80).for_each(|ascii| codes[usize::from(ascii)] = ascii);
    if encoding == Encoding::SHIFT_JIS {
        // Outside the web, decoders give these for the bytes that it leaves unused.
        codes[0xF8F0..=0xF8F3].copy_from_slice(&[0xA0, 0xFD, 0xFE, 0xFF]);
    }
    for lead in 0x80..=0xFF {
        if let Some(character) = wide_character(encoding, &[lead]) {
            codes[character as usize] = lead.into();
            continue;
        }
        // All the codes with this lead are decoded in one call, a line each.
        let probes: [_; 0xBF] = from_fn(|place| [lead, 0x40 + place as u8, b'\n']);
        let (text, _) = codec.decode_without_bom_handling(probes.as_flattened());
        let mut characters = text.chars();
        for [lead, trail, _] in probes {
            let mut line = characters.by_ref().take_while(|&next| next != '\n');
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
#[cold]
fn wide_character(encoding: Encoding, bytes: &[u8]) -> Option<char> {
    let (mut decoder, mut units) = (encoding.codec()?.new_decoder_without_bom_handling(), [0; 4]);
    let (result, _, length) = decoder.decode_to_utf16_without_replacement(bytes, &mut units, true);
    let mut characters = char::decode_utf16(units[..length].iter().copied());
    let first = characters.next()?.ok()?;
    (result == DecoderResult::InputEmpty && characters.next().is_none()).then_some(first)
}

/// How many bytes a character of UTF-8 has that starts with `lead`; zero unless it has several.
pub(super) fn utf8_length(lead: u8) -> usize {
    if let 0xC2..=0xF4 = lead { lead.leading_ones() as usize } else { 0 }
}
