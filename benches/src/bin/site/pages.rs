//! Pages of any size that are unlike the handbook's.

use anyhow::Result;
use bukva::Encoding;
use bukva_bench::{Language, encode, thai_phrases};

pub struct Kind {
    pub name: &'static str,
    /// What iconv calls the encoding.
    pub iconv_name: &'static str,
    encoding: Encoding,
    opening: &'static str,
    /// The pieces that fill the page, over and over.
    pieces: fn() -> Result<Vec<String>>,
    /// The bytes after each piece.
    separator: &'static [u8],
}

pub const KINDS: [Kind; 6] = [
    Kind {
        name: "Dense Thai",
        iconv_name: "CP874",
        encoding: Encoding::WINDOWS_874,
        opening: "<!doctype html><meta charset=tis-620>",
        pieces: thai_phrases,
        separator: b" ",
    },
    Kind {
        name: "Chinese, no markup",
        iconv_name: "GBK",
        encoding: Encoding::GBK,
        opening: "",
        pieces: || Language::named("zh-CN").words('一'..='龥'),
        separator: b"\xa3\xac",
    },
    Kind {
        name: "UTF-16",
        iconv_name: "UTF-16",
        encoding: Encoding::UTF_16LE,
        opening: "\u{feff}<!doctype html>",
        pieces: paragraphs,
        separator: b"\n\0",
    },
    Kind {
        name: "One comment",
        iconv_name: "CP1251",
        encoding: Encoding::WINDOWS_1251,
        opening: "<!doctype html><meta charset=cp1251><!--",
        pieces: || Language::named("ru-RU").words('А'..='я'),
        separator: b" ",
    },
    Kind {
        name: "One script",
        iconv_name: "CP1251",
        encoding: Encoding::WINDOWS_1251,
        opening: "<!doctype html><meta charset=cp1251><script>",
        pieces: statements,
        separator: b"\n",
    },
    Kind {
        name: "Stray bytes",
        iconv_name: "UTF-8",
        encoding: Encoding::UTF_8,
        opening: "<!doctype html><meta charset=utf-8>",
        pieces: paragraphs,
        separator: b"\xe9\n",
    },
];

impl Kind {
    /// A page of whole pieces, just over `length` bytes long.
    pub fn page(&self, length: usize) -> Result<Vec<u8>> {
        let encoded = |piece: &String| [&encode(piece, self.encoding), self.separator].concat();
        let pieces: Vec<_> = (self.pieces)()?.iter().map(encoded).collect();
        let mut page = encode(self.opening, self.encoding);
        for piece in pieces.iter().cycle() {
            if page.len() >= length {
                break;
            }
            page.extend(piece);
        }
        Ok(page)
    }
}

/// Lines of markup, with a tag for every few words.
fn paragraphs() -> Result<Vec<String>> {
    let line = |words: &[String]| {
        format!("<p>{} <a href=\"#{}\">{}</a>", words[1..].join(" "), words[1].len(), words[0])
    };
    Ok(Language::named("ru-RU").words('А'..='я')?.chunks_exact(6).map(line).collect())
}

fn statements() -> Result<Vec<String>> {
    let line = |words: &[String]| {
        format!(
            "say(\"{}\", items.length > {} ? {{ next }} : null);",
            words.join(" "),
            words[0].len()
        )
    };
    Ok(Language::named("ru-RU").words('А'..='я')?.chunks_exact(2).map(line).collect())
}
