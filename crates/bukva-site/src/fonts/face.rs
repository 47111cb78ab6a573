//! What one font can draw of the characters that the site uses.

use std::borrow::Cow;
use std::path::Path;

use skrifa::raw::TableProvider;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};
use unicode_script::Script;

use super::shaping;
use crate::Error;
use crate::error::At;

/// The largest font that is read, packed or unpacked. wuff has the same limit for WOFF2.
const SIZE_LIMIT: u64 = 128 << 20;

/// Why a browser would reject a font.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("the font's {0} data cannot be unpacked, or is over the limit of 128 MiB")]
    Packing(&'static str),
    #[error("this is not a TTF, OTF, WOFF or WOFF2 font")]
    Format,
    #[error("the font is cut short")]
    Truncated,
    #[error("the font's {0} table is absent or corrupt")]
    Table(&'static str),
}

#[derive(Clone)]
pub(super) struct Face {
    pub family: String,
    /// The file, as reports show it.
    pub path: String,
    /// For each wanted character, whether the font has a glyph for it.
    pub covers: Vec<bool>,
    /// The scripts that it has shaping tables for.
    pub shapes: Vec<Script>,
    /// Whether it is a font for text, as opposed to icons.
    pub has_letters: bool,
}

impl Face {
    /// Reads a font file, which holds several faces if it is a collection.
    pub fn parse(bytes: &[u8], path: &str, wanted: &[char]) -> Result<Vec<Self>, Fault> {
        let bytes = unpack(bytes)?;
        let fonts = FontRef::fonts(&bytes);
        let faces = fonts.map(|font| Self::new(&font.map_err(|_| Fault::Format)?, path, wanted));
        let faces = faces.collect::<Result<Vec<_>, _>>()?;
        if faces.is_empty() { Err(Fault::Format) } else { Ok(faces) }
    }

    pub fn new(font: &FontRef, path: &str, wanted: &[char]) -> Result<Self, Fault> {
        let records = font.table_directory().table_records();
        let end = records
            .iter()
            .map(|record| u64::from(record.offset()) + u64::from(record.length()))
            .max();
        if end.is_some_and(|end| end > font.data().len() as u64) {
            return Err(Fault::Truncated);
        }
        font.head().map_err(|_| Fault::Table("head"))?;
        font.maxp().map_err(|_| Fault::Table("maxp"))?;
        let charmap = font.charmap();
        if !charmap.has_map() {
            return Err(Fault::Table("cmap"));
        }
        // skrifa answers for `a` with whatever picture a symbol font has at U+F061.
        let is_symbol = charmap.is_symbol();
        let has = |character: char| {
            (!is_symbol || character > '\u{ff}') && charmap.map(character).is_some()
        };
        let family = font.localized_strings(StringId::FAMILY_NAME).english_or_first();
        Ok(Self {
            family: family.map_or_else(|| path.to_owned(), |name| name.to_string()),
            path: path.to_owned(),
            covers: wanted.iter().copied().map(has).collect(),
            shapes: shaping::shaped_scripts(font),
            has_letters: has_letters(
                charmap.mappings().filter_map(|mapping| char::from_u32(mapping.0)),
            ),
        })
    }
}

/// Icon fonts borrow a few letters, such as `Ø` and `Æ`.
fn has_letters(characters: impl Iterator<Item = char>) -> bool {
    const FEWEST: usize = 10;
    characters.filter(|character| character.is_alphabetic()).nth(FEWEST - 1).is_some()
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Fault> {
    let (name, unpacked) = match bytes.first_chunk() {
        Some(b"wOF2") => ("WOFF2", wuff::decompress_woff2(bytes).ok()),
        Some(b"wOFF") if unpacked_woff_size(bytes) > SIZE_LIMIT => ("WOFF", None),
        Some(b"wOFF") => ("WOFF", wuff::decompress_woff1(bytes).ok()),
        _ => return Ok(bytes.into()),
    };
    unpacked.map(Cow::Owned).ok_or(Fault::Packing(name))
}

/// The sum of the tables' lengths, each of which wuff allocates on trust.
/// <https://www.w3.org/TR/WOFF/#TableDirectory>
fn unpacked_woff_size(bytes: &[u8]) -> u64 {
    let Some((header, directory)) = bytes.split_first_chunk::<44>() else { return 0 };
    let count = u16::from_be_bytes([header[12], header[13]]);
    let entries = directory.as_chunks::<20>().0.iter().take(count.into());
    entries
        .map(|entry| u64::from(u32::from_be_bytes([entry[12], entry[13], entry[14], entry[15]])))
        .sum()
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if path.metadata().at(path)?.len() > SIZE_LIMIT {
        return Err(Error::refused(path, "over the limit of 128 MiB for a font"));
    }
    crate::file::read(path)
}
