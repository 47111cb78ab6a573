//! Text as an array of code points, for bindings to languages that keep their strings so.

use std::borrow::Cow;
use std::mem::MaybeUninit;

use super::single_byte;
use crate::Encoding;
use crate::simd::{self, ByteOrder, ByteTable};
pub use crate::simd::{Measure, Unit, Width};

/// Text that is measured, and ready to be written as an array.
pub struct CodePoints<'a> {
    form: Form<'a>,
    measure: Measure,
}

enum Form<'a> {
    Utf8(Cow<'a, str>),
    SingleByte(&'static ByteTable, &'a [u8]),
    /// UTF-16 with no surrogate.
    Ucs2(ByteOrder, &'a [[u8; 2]]),
    Parts(Vec<CodePoints<'a>>),
}

/// Stretches of a stream's input that were left as bytes, each with its place in the other text.
#[derive(Debug, Default)]
pub struct Inserts<'a>(Vec<(usize, CodePoints<'a>)>);

impl<'a> Inserts<'a> {
    /// Whether all of the text was decoded.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps `bytes` for the end of `text` if that saves work, and returns how many were malformed.
    pub(crate) fn keep(
        &mut self,
        encoding: Encoding,
        bytes: &'a [u8],
        text: &str,
    ) -> Option<usize> {
        /// For less, a part of its own costs more than UTF-8 does.
        const SHORTEST: usize = 1024;
        if bytes.len() < SHORTEST {
            return None;
        }
        let (part, malformed) = if encoding == Encoding::UTF_8 {
            let valid = simd::valid_utf8_prefix(bytes);
            (valid.len() == bytes.len()).then(|| (CodePoints::new(valid), 0))?
        } else {
            CodePoints::without_utf8(encoding, bytes)?
        };
        self.0.push((text.len(), part));
        Some(malformed)
    }

    /// `text`, with the stretches in their places.
    pub fn join(self, text: &'a str) -> CodePoints<'a> {
        if self.is_empty() {
            return CodePoints::new(text);
        }
        let (mut parts, mut done) = (Vec::new(), 0);
        for (place, part) in self.0 {
            parts.extend([CodePoints::new(&text[done..place]), part]);
            done = place;
        }
        parts.push(CodePoints::new(&text[done..]));
        let characters = parts.iter().map(|part| part.measure.characters).sum();
        let width = parts.iter().map(|part| part.measure.width).fold(Width::Ascii, Width::max);
        CodePoints { form: Form::Parts(parts), measure: Measure { characters, width } }
    }
}

impl std::fmt::Debug for CodePoints<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("CodePoints").field("measure", &self.measure).finish_non_exhaustive()
    }
}

impl<'a> CodePoints<'a> {
    /// Measures `text`.
    #[inline]
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        Self { measure: simd::measure(&text), form: Form::Utf8(text) }
    }

    /// The text of `bytes`, by way of UTF-8 only if need be, and how many sequences were malformed.
    pub(crate) fn decode(encoding: Encoding, bytes: &'a [u8]) -> (Self, usize) {
        Self::without_utf8(encoding, bytes).unwrap_or_else(|| {
            let (text, malformed) = encoding.decode_counting(bytes);
            (Self::new(text), malformed)
        })
    }

    fn without_utf8(encoding: Encoding, bytes: &'a [u8]) -> Option<(Self, usize)> {
        if encoding.is_single_byte() && encoding.is_ascii_compatible() {
            let table = single_byte::table(encoding);
            let measure = Measure { characters: bytes.len(), width: table.width(bytes) };
            let form = Form::SingleByte(table, bytes);
            return Some((Self { form, measure }, table.count_malformed(bytes)));
        }
        let order = if encoding == Encoding::UTF_16BE { ByteOrder::Big } else { ByteOrder::Little };
        if encoding.is_utf16()
            && let (units, []) = bytes.as_chunks()
            && let Some(width) = simd::ucs2_width(units, order)
        {
            let measure = Measure { characters: units.len(), width };
            return Some((Self { form: Form::Ucs2(order, units), measure }, 0));
        }
        None
    }

    /// The size of the array that the text needs.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// Initialises every element of `units`, whose type must be as wide as [`Self::measure`] says.
    ///
    /// # Panics
    /// Unless there is one unit for each character.
    #[inline]
    pub fn write<U: Unit>(&self, units: &mut [MaybeUninit<U>]) {
        simd::prefer_huge_pages(units);
        match &self.form {
            Form::Utf8(text) if self.measure.width == Width::Ascii => {
                assert_eq!(text.len(), units.len(), "one unit for each character");
                for (unit, &byte) in units.iter_mut().zip(text.as_bytes()) {
                    unit.write(byte.into());
                }
            }
            Form::Utf8(text) => simd::widen(text, units),
            Form::SingleByte(table, bytes) => table.widen(bytes, units),
            Form::Ucs2(order, pairs) => simd::widen_ucs2(pairs, *order, units),
            Form::Parts(parts) => {
                assert_eq!(self.measure.characters, units.len(), "one unit for each character");
                let mut done = 0;
                for part in parts {
                    part.write(&mut units[done..][..part.measure.characters]);
                    done += part.measure.characters;
                }
            }
        }
    }
}
