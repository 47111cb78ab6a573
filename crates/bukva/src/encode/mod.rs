//! Text to bytes, without loss: what is written decodes to the same text, or there is an error.
//!
//! The Encoding Standard's encoders fold a few characters onto others, such as `¥` onto the
//! backslash in Shift_JIS. Here those count as unmappable.

mod codes;
mod seven_bit;
#[cfg(test)]
mod tests;
mod utf7;

use std::borrow::Cow;
use std::fmt;

use codes::Codes;
use seven_bit::SevenBit;
use utf7::Utf7;

use crate::Encoding;
use crate::simd::{self, ByteOrder};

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
        if self == Self::UTF_8
            || self.is_ascii_compatible() && simd::ascii_prefix(text.as_bytes()) == text.len()
        {
            return Ok(Cow::Borrowed(text.as_bytes()));
        }
        let (mut encoder, mut bytes) = (self.encoder(), Vec::new());
        encoder.push(text, &mut bytes)?;
        encoder.finish(&mut bytes);
        Ok(Cow::Owned(bytes))
    }

    /// An encoder for text that comes in pieces.
    pub fn encoder(self) -> Encoder {
        let shifts = match self {
            Self::UTF_7 => Shifts::Utf7(Utf7::default()),
            _ => SevenBit::new(self).map_or(Shifts::None, Shifts::SevenBit),
        };
        Encoder { encoding: self, shifts, read: 0 }
    }

    /// Whether `character` can be written in this encoding and read back. None can in CESU-8,
    /// which is only read.
    pub fn can_encode(self, character: char) -> bool {
        self.repertoire()(character)
    }

    /// [`Self::can_encode`], with the look-up of the encoding's table done once.
    pub(crate) fn repertoire(self) -> impl Fn(char) -> bool {
        let codes = (!self.is_unicode()).then(|| Codes::of(self));
        move |character| codes.is_none_or(|codes| codes.get(character).is_some())
    }

    fn is_unicode(self) -> bool {
        self.is_utf16()
            || matches!(self, Self::UTF_8 | Self::UTF_7 | Self::UTF_32LE | Self::UTF_32BE)
    }
}

/// Encodes a stream, giving the same bytes as [`Encoding::encode`].
pub struct Encoder {
    encoding: Encoding,
    shifts: Shifts,
    read: usize,
}

/// The state of an encoding that shifts between character sets.
enum Shifts {
    None,
    SevenBit(SevenBit),
    Utf7(Utf7),
}

impl Encoder {
    /// Appends the bytes of `text`.
    ///
    /// # Errors
    /// At the first character that the encoding lacks, with its offset in the whole stream. What
    /// came before it has been appended.
    pub fn push(&mut self, text: &str, bytes: &mut Vec<u8>) -> Result<(), Unmappable> {
        let encoding = self.encoding;
        let points = text.chars().map(u32::from);
        let mut written = text.len();
        match (encoding, &mut self.shifts) {
            (Encoding::UTF_8, _) => bytes.extend_from_slice(text.as_bytes()),
            (Encoding::UTF_16LE, _) => simd::encode_utf16(text, ByteOrder::Little, bytes),
            (Encoding::UTF_16BE, _) => simd::encode_utf16(text, ByteOrder::Big, bytes),
            (Encoding::UTF_32LE, _) => bytes.extend(points.flat_map(u32::to_le_bytes)),
            (Encoding::UTF_32BE, _) => bytes.extend(points.flat_map(u32::to_be_bytes)),
            (_, Shifts::None) => written = Codes::of(encoding).write(text, bytes),
            (_, Shifts::SevenBit(encoder)) => written = encoder.write(text, bytes),
            (_, Shifts::Utf7(encoder)) => encoder.write(text, bytes),
        }
        self.read += written;
        match text[written..].chars().next() {
            Some(character) => Err(Unmappable { encoding, character, offset: self.read }),
            None => Ok(()),
        }
    }

    /// Ends the stream, shifting back to ASCII if the encoding has shifts.
    pub fn finish(self, bytes: &mut Vec<u8>) {
        match self.shifts {
            Shifts::None => {}
            Shifts::SevenBit(encoder) => encoder.finish(bytes),
            Shifts::Utf7(mut encoder) => encoder.close(bytes),
        }
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Encoder").field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
