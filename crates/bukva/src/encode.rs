//! Text to bytes, without loss: what is written decodes to the same text, or there is an error.
//!
//! The Encoding Standard's encoders fold a few characters onto others, such as `¥` onto the
//! backslash in Shift_JIS. Here those count as unmappable.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::Encoding;
use crate::simd::ascii_prefix;

/// A character that an encoding cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{encoding} cannot hold U+{:04X}, at byte {offset}", u32::from(*.character))]
pub struct Unmappable {
    /// The encoding that was asked for.
    pub encoding: Encoding,
    /// The first character that it lacks.
    pub character: char,
    /// Where that is in the text, in bytes.
    pub offset: usize,
}

impl Encoding {
    /// Encodes `text`, borrowing it where it is already the bytes. Writes no byte order mark.
    ///
    /// ```
    /// use bukva::Encoding;
    ///
    /// assert_eq!(Encoding::KOI8_R.encode("буква")?, &b"\xc2\xd5\xcb\xd7\xc1"[..]);
    /// assert_eq!(Encoding::SHIFT_JIS.encode("100 ¥").unwrap_err().offset, 4);
    /// # Ok::<(), bukva::Unmappable>(())
    /// ```
    ///
    /// # Errors
    /// At the first character that the encoding lacks. To write references for those, pass the
    /// text through an [`Escaper`](crate::charref::Escaper) first.
    pub fn encode(self, text: &str) -> Result<Cow<'_, [u8]>, Unmappable> {
        if self == Self::UTF_8 || self.is_ascii_compatible() && text.is_ascii() {
            return Ok(Cow::Borrowed(text.as_bytes()));
        }
        let (mut encoder, mut bytes) = (self.encoder(), Vec::new());
        encoder.push(text, &mut bytes)?;
        encoder.finish(&mut bytes);
        Ok(Cow::Owned(bytes))
    }

    /// An encoder for text that comes in pieces.
    pub fn encoder(self) -> Encoder {
        let shifts = (self == Self::ISO_2022_JP).then(|| encoding_rs::ISO_2022_JP.new_encoder());
        Encoder { encoding: self, shifts, read: 0 }
    }

    /// Whether `character` can be written in this encoding and read back. None can in UTF-7, HZ and
    /// the like, which are only read.
    pub fn can_encode(self, character: char) -> bool {
        self.repertoire()(character)
    }

    /// [`Self::can_encode`], with the look-up of the encoding's table done once.
    pub(crate) fn repertoire(self) -> impl Fn(char) -> bool {
        let codes = (!self.is_unicode()).then(|| Codes::of(self));
        move |character| codes.is_none_or(|codes| codes.get(character).is_some())
    }

    fn is_unicode(self) -> bool {
        self.is_utf16() || matches!(self, Self::UTF_8 | Self::UTF_32LE | Self::UTF_32BE)
    }
}

/// Encodes a stream, giving the same bytes as [`Encoding::encode`].
pub struct Encoder {
    encoding: Encoding,
    /// ISO-2022-JP remembers which character set it last shifted to.
    shifts: Option<encoding_rs::Encoder>,
    read: usize,
}

impl Encoder {
    /// Appends the bytes of `text`.
    ///
    /// # Errors
    /// At the first character that the encoding lacks, with its offset in the whole stream. What
    /// came before it has been appended.
    pub fn push(&mut self, text: &str, bytes: &mut Vec<u8>) -> Result<(), Unmappable> {
        let encoding = self.encoding;
        let (units, points) = (text.encode_utf16(), text.chars().map(u32::from));
        let mut written = text.len();
        match (encoding, &mut self.shifts) {
            (Encoding::UTF_8, _) => bytes.extend_from_slice(text.as_bytes()),
            (Encoding::UTF_16LE, _) => bytes.extend(units.flat_map(u16::to_le_bytes)),
            (Encoding::UTF_16BE, _) => bytes.extend(units.flat_map(u16::to_be_bytes)),
            (Encoding::UTF_32LE, _) => bytes.extend(points.flat_map(u32::to_le_bytes)),
            (Encoding::UTF_32BE, _) => bytes.extend(points.flat_map(u32::to_be_bytes)),
            (_, Some(shifts)) => {
                let holds = encoding.repertoire();
                written = text.find(|character| !holds(character)).unwrap_or(text.len());
                shift(shifts, &text[..written], bytes, false);
            }
            (_, None) => written = Codes::of(encoding).write(text, bytes),
        }
        self.read += written;
        match text[written..].chars().next() {
            Some(character) => Err(Unmappable { encoding, character, offset: self.read }),
            None => Ok(()),
        }
    }

    /// Ends the stream, shifting back to ASCII if the encoding has shifts.
    pub fn finish(mut self, bytes: &mut Vec<u8>) {
        if let Some(shifts) = &mut self.shifts {
            shift(shifts, "", bytes, true);
        }
    }
}

fn shift(encoder: &mut encoding_rs::Encoder, text: &str, bytes: &mut Vec<u8>, last: bool) {
    let room = encoder.max_buffer_length_from_utf8_without_replacement(text.len());
    bytes.reserve(room.expect("a text in memory is not that long"));
    let (result, _) = encoder.encode_from_utf8_to_vec_without_replacement(text, bytes, last);
    assert_eq!(result, encoding_rs::EncoderResult::InputEmpty);
}

/// Each character's bytes in one legacy encoding, remembered as they are asked for. encoding_rs
/// finds a Chinese or Japanese character by linear search, which is too slow to do twice.
struct Codes {
    encoding: Encoding,
    /// The Basic Multilingual Plane. A cell holds the complement of a code, so zero is "not asked".
    rows: [OnceLock<Box<[AtomicU32; 256]>>; 256],
}

impl Codes {
    /// No encoding has this code, or the one whose complement is zero.
    const ABSENT: u32 = 0xFFFF_FFFE;

    fn of(encoding: Encoding) -> &'static Self {
        static ALL: [OnceLock<Box<Codes>>; Encoding::COUNT] = [const { OnceLock::new() }; _];
        ALL[encoding.index()]
            .get_or_init(|| Box::new(Self { encoding, rows: [const { OnceLock::new() }; _] }))
    }

    /// The bytes of `character`, the first one lowest.
    #[inline]
    fn get(&self, character: char) -> Option<u32> {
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
        let mut buffer = [0; 4];
        let text = &*character.encode_utf8(&mut buffer);
        let (bytes, _, unmappable) = self.encoding.codec()?.encode(text);
        let exact = !unmappable && self.encoding.decode_counting(&bytes) == (text.into(), 0);
        // ISO-2022-JP's codes do not fit, but only their presence is used.
        exact.then(|| bytes.iter().take(4).rfold(0, |code, &byte| code << 8 | u32::from(byte)))
    }

    /// Appends as much of `text` as the encoding holds, and returns how much that is.
    fn write(&self, text: &str, bytes: &mut Vec<u8>) -> usize {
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
