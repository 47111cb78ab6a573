//! The tables of the single-byte encodings, each built on first use in a few microseconds.

use std::sync::OnceLock;

use super::code_pages::CODE_PAGES;
use crate::Encoding;
use crate::simd::ByteTable;

/// The table of `encoding`, which must be a single-byte one.
#[inline]
pub(super) fn table(encoding: Encoding) -> &'static ByteTable {
    static TABLES: [OnceLock<Box<ByteTable>>; Encoding::COUNT] = [const { OnceLock::new() }; _];
    TABLES[encoding.index()].get_or_init(|| Box::new(ByteTable::new(characters(encoding))))
}

fn characters(encoding: Encoding) -> [char; 256] {
    let bytes: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    let encoding = if encoding == Encoding::BINARY { Encoding::WINDOWS_1252 } else { encoding };
    let text = match encoding.codec() {
        Some(codec) => codec.decode_without_bom_handling(&bytes).0,
        None => CODE_PAGES.iter().find(|page| page.0 == encoding).expect("a code page").1.into(),
    };
    // A table of 128 characters is the upper half, and the lower half stays ASCII.
    let mut table = bytes.map(char::from);
    for (slot, character) in table.iter_mut().rev().zip(text.chars().rev()) {
        *slot = character;
    }
    table
}
