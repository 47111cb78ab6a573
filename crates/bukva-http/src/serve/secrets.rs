//! Finds server-side code and keys in a file with an innocent name.
//!
//! Old servers ran PHP and ASP in `.html` files, in style sheets and in scripts. Such code starts
//! with a bare `<?` or `<%`, where a page that only shows code has `&lt;`.

use std::borrow::Cow;
use std::io;

use bukva::{Encoding, Kind, MediaType};
use memchr::{memchr, memchr2_iter, memmem};

use super::file::{BLOCK, Opened};
use super::published::is_server_file;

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

/// How the first line of a password file goes on after the user's name and a colon.
const PASSWORD_HASHES: [&str; 8] = ["$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$apr1$", "{SHA}"];

/// Whether a file, which is to be sent as `media_type`, holds code or a key. This may read all of it.
pub(super) fn holds_secrets(file: &mut Opened, media_type: &str) -> io::Result<bool> {
    if file.start.starts_with(b"PK\x03\x04") {
        return zip_holds_server_files(file);
    }
    let wide = utf16(&file.start);
    let start = narrowed(&file.start, wide);
    if starts_as_secret(&start) {
        return Ok(true);
    }
    let Some(mut search) = Search::suited_to(media_type, &start) else { return Ok(false) };
    let (mut block, mut offset) = (file.start.clone(), 0);
    while offset + (block.len() as u64) < file.version.length {
        // The end of this block is only looked ahead at, and starts the next.
        let step = block.len() - 2 * LOOK_AHEAD;
        if search.finds_secret(&narrowed(&block, wide), narrowed(&block[step..], wide).len()) {
            return Ok(true);
        }
        offset += step as u64;
        block = file.block(offset..file.version.length)?;
    }
    Ok(search.finds_secret(&narrowed(&block, wide), 0))
}

/// Whether a file starts as a program, a database, a key or a list of passwords does.
fn starts_as_secret(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    let user = start.iter().take_while(|byte| byte.is_ascii_graphic() && **byte != b':').count();
    let password = start[user..].strip_prefix(b":").unwrap_or_default();
    start.strip_prefix(b"<?").is_some_and(opens_php)
        || ["#!", "SQLite format 3", "PuTTY-User-Key"].iter().any(|mark| starts_with(start, mark))
        || PASSWORD_HASHES.iter().any(|scheme| starts_with(password, scheme))
}

/// Looks through the names in a ZIP file's central directory (APPNOTE.TXT, 4.3.12), which is at its
/// end. Of a directory longer than a block, the last block is enough of a sample.
fn zip_holds_server_files(file: &mut Opened) -> io::Result<bool> {
    let length = file.version.length;
    let end = file.block(length.saturating_sub(BLOCK)..length)?;
    let name = |at: usize| {
        let size = u16::from_le_bytes(*end.get(at + 28..)?.first_chunk()?);
        end.get(at + 46..at + 46 + usize::from(size).min(LOOK_AHEAD))
    };
    let mut names = memmem::find_iter(&end, b"PK\x01\x02").filter_map(name);
    Ok(names.any(|name| is_server_file(&String::from_utf8_lossy(name))))
}

/// Whether a key in PEM form starts before `end`. Libraries that only name the label have no
/// Base64 after it.
fn finds_private_key(text: &[u8], end: usize) -> bool {
    const LINE: usize = 64;
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let labels = memmem::find_iter(text, b" PRIVATE KEY").take_while(|&at| at < end);
    labels.map(|at| &text[at..text.len().min(at + LOOK_AHEAD)]).any(|key| {
        memmem::find(key, b"-----").is_some_and(|at| at < 20)
            && key.split(|byte| !is_base64(byte)).any(|run| run.len() >= LINE)
    })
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

/// Which server code a kind of text cannot hold by chance or as an example.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Languages {
    /// Plain text and JSON have no way to show code but as it is.
    None,
    Php,
    All,
}

/// A search that goes on from block to block.
struct Search {
    languages: Languages,
    /// In a script element, `<%` is a template for the browser.
    in_script: bool,
    /// In ISO-2022-JP's two-byte mode, `<?` and `<%` are kanji.
    in_kanji: bool,
}

impl Search {
    /// `None` for binary data, which holds any bytes by chance.
    fn suited_to(media_type: &str, start: &[u8]) -> Option<Self> {
        let parsed = MediaType::parse(media_type.as_bytes());
        let languages = match parsed.and_then(|parsed| parsed.kind()) {
            Some(Kind::Html | Kind::Xml) => Languages::All,
            Some(Kind::Css | Kind::Script) => Languages::Php,
            Some(_) => Languages::None,
            None if memchr(0, start).is_none() => Languages::All,
            None => return None,
        };
        Some(Self { languages, in_script: false, in_kanji: false })
    }

    /// Whether a key or code starts in `text`, short of its last `overlap` bytes.
    fn finds_secret(&mut self, text: &[u8], overlap: usize) -> bool {
        finds_private_key(text, text.len() - overlap)
            || self.languages != Languages::None && self.finds_code(text, overlap)
    }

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
            _ if self.languages != Languages::All => false,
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
