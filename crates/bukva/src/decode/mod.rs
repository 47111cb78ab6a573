//! Bytes to text in a known encoding. A byte order mark is ordinary text here.
//!
//! The standard's encodings give exactly what encoding_rs gives, on any bytes. One call and a stream
//! run the same [`Scheme`], so they cannot differ.

mod character_set;
mod character_set_tables;
mod code_pages;
pub mod code_points;
mod double_byte;
mod hz;
mod iso_2022_jp;
mod iso_2022_jp_extended;
mod iso_2022_kr;
mod johab;
mod multi_byte;
mod scheme;
mod single_byte;
#[cfg(test)]
pub(crate) mod tests;
mod unicode;
mod utf7;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

pub(crate) use character_set::CharacterSet;
pub(crate) use multi_byte::MultiByte;
use scheme::{Output, Scheme};

use crate::{Encoding, simd};

impl Encoding {
    /// Decodes `bytes`, borrowing them where they are already the text. Malformed sequences become
    /// U+FFFD, and a byte order mark is neither obeyed nor removed.
    ///
    /// ```
    /// use bukva::Encoding;
    ///
    /// assert_eq!(Encoding::SHIFT_JIS.decode(b"\x95\xb6\x8e\x9a"), "文字");
    /// assert_eq!(Encoding::UTF_8.decode(b"caf\xe9"), "caf\u{fffd}");
    /// ```
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.decode_counting(bytes).0
    }

    /// The text, and how many malformed sequences became U+FFFD.
    pub(crate) fn decode_counting(self, bytes: &[u8]) -> (Cow<'_, str>, usize) {
        let (start, rest) = self.split_unchanged(bytes);
        if rest.is_empty() {
            return (Cow::Borrowed(start), 0);
        }
        let mut scheme = Scheme::new(self);
        let mut text = simd::new_text(start.len() + scheme.room_for(rest.len()));
        text.push_str(start);
        let mut output = Output { text: &mut text, malformed: 0 };
        let read = scheme.decode(rest, &mut output);
        scheme.finish(&rest[read..], &mut output);
        let malformed = output.malformed;
        (Cow::Owned(text), malformed)
    }

    /// Where the first malformed sequence is, from its start to the byte that showed it to be one.
    ///
    /// ```
    /// use bukva::Encoding;
    ///
    /// assert_eq!(Encoding::UTF_8.first_malformed(b"caf\xff!"), Some(3..4));
    /// assert_eq!(Encoding::SHIFT_JIS.first_malformed(b"\x95\xb6\x8e"), Some(2..3));
    /// assert_eq!(Encoding::KOI8_R.first_malformed(b"\xff"), None);
    /// ```
    pub fn first_malformed(self, bytes: &[u8]) -> Option<Range<usize>> {
        let (mut decoder, mut text, mut read) = (self.decoder(), String::new(), 0);
        // Large steps come close to it, and single bytes find it.
        for step in [4096, 1] {
            for piece in bytes[read..].chunks(step) {
                let mut advanced = decoder.clone();
                text.clear();
                advanced.push(piece, &mut text);
                if advanced.malformed > 0 {
                    break;
                }
                decoder = advanced;
                read += piece.len();
            }
        }
        let span = read - decoder.unfinished.len()..bytes.len().min(read + 1);
        (read < bytes.len() || decoder.finish(&mut text) > 0).then_some(span)
    }

    /// The start of `bytes` that is already its own text, and the rest.
    fn split_unchanged(self, bytes: &[u8]) -> (&str, &[u8]) {
        let start = match self {
            Self::UTF_8 | Self::CESU_8 => simd::valid_utf8_prefix(bytes),
            Self::ISO_2022_JP => simd::split_ascii(iso_2022_jp::before_controls(bytes)).0,
            _ if self.is_ascii_compatible() => simd::split_ascii(bytes).0,
            _ => "",
        };
        (start, &bytes[start.len()..])
    }

    /// A decoder for input that comes in pieces.
    pub fn decoder(self) -> Decoder {
        Decoder { encoding: self, scheme: Scheme::new(self), unfinished: Vec::new(), malformed: 0 }
    }

    /// What each byte means in a single-byte encoding; U+FFFD where it means nothing.
    pub(crate) fn byte_table(self) -> Option<&'static [char; 256]> {
        self.is_single_byte().then(|| single_byte::table(self).characters())
    }
}

/// Decodes a stream in a known encoding, giving the same text as [`Encoding::decode`].
///
/// ```
/// let mut decoder = bukva::Encoding::EUC_KR.decoder();
/// let mut text = String::new();
/// decoder.push(b"\xb1\xdb\xc0", &mut text);
/// decoder.push(b"\xda", &mut text);
/// assert_eq!(decoder.finish(&mut text), 0);
/// assert_eq!(text, "글자");
/// ```
#[derive(Clone)]
pub struct Decoder {
    encoding: Encoding,
    scheme: Scheme,
    /// The few bytes of a sequence that the last piece ended inside.
    unfinished: Vec<u8>,
    malformed: usize,
}

impl Decoder {
    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// How many bytes of an unfinished character it holds.
    pub(crate) fn pending(&self) -> usize {
        self.unfinished.len()
    }

    /// Appends the text of `bytes`, keeping back a character that they end inside.
    pub fn push(&mut self, mut bytes: &[u8], text: &mut String) {
        let mut output = Output { text, malformed: self.malformed };
        while !self.unfinished.is_empty()
            && let Some(&byte) = bytes.split_off_first()
        {
            self.unfinished.push(byte);
            let read = self.scheme.decode(&self.unfinished, &mut output);
            self.unfinished.drain(..read);
        }
        if !bytes.is_empty() {
            let read = self.scheme.decode(bytes, &mut output);
            self.unfinished.extend_from_slice(&bytes[read..]);
        }
        self.malformed = output.malformed;
    }

    /// How many malformed sequences there have been so far.
    pub fn malformed(&self) -> usize {
        self.malformed
    }

    /// Ends the stream, and returns how many malformed sequences it had.
    pub fn finish(mut self, text: &mut String) -> usize {
        let mut output = Output { text, malformed: self.malformed };
        self.scheme.finish(&self.unfinished, &mut output);
        output.malformed
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Decoder").field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
