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
        if encoding.is_single_byte() && encoding.is_ascii_compatible() {
            let table = single_byte::table(encoding);
            let measure = Measure { characters: bytes.len(), width: table.width(bytes) };
            return (
                Self { form: Form::SingleByte(table, bytes), measure },
                table.count_malformed(bytes),
            );
        }
        let order = if encoding == Encoding::UTF_16BE { ByteOrder::Big } else { ByteOrder::Little };
        if encoding.is_utf16()
            && let (units, []) = bytes.as_chunks()
            && let Some(width) = simd::ucs2_width(units, order)
        {
            let measure = Measure { characters: units.len(), width };
            return (Self { form: Form::Ucs2(order, units), measure }, 0);
        }
        let (text, malformed) = encoding.decode_counting(bytes);
        (Self::new(text), malformed)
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
        }
    }
}
