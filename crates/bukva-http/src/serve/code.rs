//! Finds server-side code in a file with an innocent name.
//!
//! Old servers ran PHP and ASP in `.html` files, in style sheets and in scripts. Such code starts
//! with a bare `<?` or `<%`, where a page that only shows code has `&lt;`.

use std::borrow::Cow;
use std::io;

use bukva::{Encoding, Kind, MediaType};
use memchr::{memchr, memchr2_iter};

use super::file::Opened;

/// How much is looked at after a `<`. It is even, so that blocks of UTF-16 stay aligned.
const LOOK_AHEAD: usize = 512;

const ESCAPE: u8 = 0x1b;

/// Words that start a statement of PHP with no parenthesis after them.
#[rustfmt::skip]
const PHP_KEYWORDS: &[&str] = &[
    "class", "const", "do", "echo", "else", "endfor", "endforeach", "endif", "endwhile", "exit",
    "function", "global", "include", "include_once", "namespace", "print", "require",
    "require_once", "return", "static", "try", "use",
];

/// Tags of ColdFusion.
const SERVER_TAGS: [&str; 5] = ["cfapplication", "cfparam", "cfquery", "cfscript", "cfset"];

/// Whether a file, which is to be sent as `media_type`, holds code. This may read all of it.
pub(super) fn holds_code(file: &mut Opened, media_type: &str) -> io::Result<bool> {
    let wide = utf16(&file.start);
    let start = narrowed(&file.start, wide);
    let Some(mut search) = Search::suited_to(media_type, &start) else {
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        return Ok(start.trim_ascii_start().strip_prefix(b"<?").is_some_and(opens_php));
    };
    let (mut block, mut offset) = (file.start.clone(), 0);
    while offset + (block.len() as u64) < file.version.length {
        // The end of this block is only looked ahead at, and starts the next.
        let step = block.len() - 2 * LOOK_AHEAD;
        if search.finds_code(&narrowed(&block, wide), narrowed(&block[step..], wide).len()) {
            return Ok(true);
        }
        offset += step as u64;
        block = file.block(offset..file.version.length)?;
    }
    Ok(search.finds_code(&narrowed(&block, wide), 0))
}

/// The byte order, if an editor has saved the file as UTF-16.
fn utf16(start: &[u8]) -> Option<Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(Encoding::UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(Encoding::UTF_16BE),
        _ => None,
    }
}

/// The bytes with ASCII as ASCII.
fn narrowed(bytes: &[u8], wide: Option<Encoding>) -> Cow<'_, [u8]> {
    wide.map_or(bytes.into(), |encoding| encoding.decode(bytes).into_owned().into_bytes().into())
}

/// A search that goes on from block to block.
struct Search {
    is_markup: bool,
    /// In a script element, `<%` is a template for the browser.
    in_script: bool,
    /// In ISO-2022-JP's two-byte mode, `<?` and `<%` are kanji.
    in_kanji: bool,
}

impl Search {
    /// `None` where only the file's opening counts: plain text and JSON have no way to show code
    /// but as it is, and binary data holds any bytes by chance.
    fn suited_to(media_type: &str, start: &[u8]) -> Option<Self> {
        let is_markup = match MediaType::parse(media_type.as_bytes()).and_then(|it| it.kind()) {
            Some(Kind::Html | Kind::Xml) => true,
            Some(Kind::Css) => false,
            Some(Kind::Text) if media_type.ends_with("script") => false,
            // Templates have all sorts of extensions.
            None if memchr(0, start).is_none() => true,
            Some(Kind::Text) | None => return None,
        };
        Some(Self { is_markup, in_script: false, in_kanji: false })
    }

    /// Whether code starts in `text`, short of its last `overlap` bytes.
    fn finds_code(&mut self, text: &[u8], overlap: usize) -> bool {
        for at in memchr2_iter(b'<', ESCAPE, &text[..text.len() - overlap]) {
            let after = &text[at + 1..text.len().min(at + LOOK_AHEAD)];
            match (text[at], after) {
                (ESCAPE, [b'$', b'@' | b'B', ..]) => self.in_kanji = true,
                (ESCAPE, _) => self.in_kanji = false,
                _ if !self.in_kanji && self.opens_code(after) => return true,
                _ => {}
            }
        }
        false
    }

    /// Whether a `<` and these bytes open code.
    fn opens_code(&mut self, after: &[u8]) -> bool {
        match after {
            [b'?', code @ ..] => opens_php(code),
            _ if !self.is_markup => false,
            [b'%', b'@', ..] => true,
            // `<%=` only prints a value, and builders of static sites leave it behind.
            [b'%', next, ..] => {
                let is_statement = next.is_ascii_alphabetic() || b" \t\r\n!'".contains(next);
                is_statement && !self.in_script
            }
            [b's' | b'S', ..] if starts_with(after, "script") => {
                self.in_script = true;
                runs_at_server(after)
            }
            [b'/', b's' | b'S', ..] if starts_with(after, "/script") => {
                self.in_script = false;
                false
            }
            [b'c' | b'C', ..] => SERVER_TAGS.iter().any(|tag| starts_with(after, tag)),
            _ => false,
        }
    }
}

/// Whether these bytes after a `<?` are PHP, and not `xml`, another processing instruction, or
/// Java's `<? extends T>`.
fn opens_php(code: &[u8]) -> bool {
    if starts_with(code, "php") || code.starts_with(b"=") {
        return true;
    }
    let statement = code.trim_ascii_start();
    let statement = statement.strip_prefix(b"@").unwrap_or(statement);
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match statement.split_at(statement.iter().take_while(|byte| is_name(byte)).count()) {
        (b"", [b'$', next, ..]) => is_name(next),
        (b"", [b'#' | b'}', ..] | [b'/', b'*' | b'/', ..]) => true,
        // There is only blank space as far as can be seen.
        (b"", []) => !code.is_empty(),
        (b"", _) => false,
        (name, rest) => {
            let rest = rest.trim_ascii_start();
            rest.starts_with(b"(")
                || rest.starts_with(b"::")
                || PHP_KEYWORDS.iter().any(|keyword| name.eq_ignore_ascii_case(keyword.as_bytes()))
        }
    }
}

/// Whether a script's start tag has ASP's `runat=server` or PHP's `language=php`.
fn runs_at_server(tag: &[u8]) -> bool {
    let attributes = &tag[..memchr(b'>', tag).unwrap_or(tag.len())];
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b"=\"'".contains(byte);
    let words = || attributes.split(is_separator).filter(|word| !word.is_empty());
    words().zip(words().skip(1)).any(|(name, value)| {
        name.eq_ignore_ascii_case(b"runat") && value.eq_ignore_ascii_case(b"server")
            || name.eq_ignore_ascii_case(b"language") && value.eq_ignore_ascii_case(b"php")
    })
}

fn starts_with(bytes: &[u8], word: &str) -> bool {
    bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}
