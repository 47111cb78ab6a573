//! The kinds of document, and how a name, a media type or the content tells them apart.

use std::path::Path;

use crate::html::{Token, Tokenizer};

/// Which rules find a document's encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Kind {
    /// HTML, which may declare its encoding in a meta or an XML declaration. A document of unknown
    /// kind is taken for HTML, as that is the safe reading.
    #[default]
    Html,
    /// XML, XHTML and SVG, which may have an XML declaration and default to UTF-8.
    Xml,
    /// A style sheet, which may start with `@charset` and defaults to UTF-8.
    Css,
    /// A script that browsers run, which cannot declare its own encoding.
    Script,
    /// Plain text, such as CSV, subtitles, a log or source code. It cannot declare its own encoding.
    Text,
    /// Plain text in a format that defaults to UTF-8, such as JSON, WebVTT or YAML.
    Utf8Text,
}

#[rustfmt::skip]
const EXTENSIONS: [(Kind, &[&str]); 6] = [
    (Kind::Html, &["html", "htm", "shtml", "shtm", "stm", "ssi", "hta"]),
    (Kind::Xml, &[
        "xml", "xhtml", "xht", "svg", "rss", "atom", "rdf", "xsl", "xslt", "xsd", "wml", "opml",
        "kml", "gpx", "fb2", "ttml", "xliff", "xlf",
    ]),
    (Kind::Css, &["css"]),
    (Kind::Script, &["js", "mjs", "cjs", "vbs"]),
    (Kind::Utf8Text, &[
        "json", "jsonl", "ndjson", "jsonld", "geojson", "webmanifest", "ipynb", "vtt", "yaml", "yml",
        "toml", "ics", "m3u8", "rs", "go",
    ]),
    (Kind::Text, &[
        // Prose, tables and logs.
        "txt", "text", "md", "markdown", "rst", "tex", "bib", "nfo", "diz", "me", "1st", "csv", "tsv",
        "tab", "psv", "dat", "prn", "log", "lst",
        // Subtitles and playlists.
        "srt", "sub", "ssa", "ass", "sbv", "lrc", "cue", "m3u", "pls",
        // Settings, translations and dumps.
        "ini", "inf", "cfg", "conf", "reg", "properties", "po", "pot", "lng", "lang", "strings", "rc",
        "sql", "vcf", "diff", "patch",
        // Source code, but for the languages that hold pages, such as PHP.
        "c", "h", "cc", "cpp", "cxx", "hpp", "cs", "java", "kt", "swift", "m", "py", "rb", "pl", "pm",
        "lua", "tcl", "r", "sas", "sh", "bat", "cmd", "ps1", "pas", "dpr", "bas", "vb", "frm", "cls",
        "prg", "asm", "f", "for", "f90", "cob", "cbl", "cpy", "jcl", "lisp", "el",
    ]),
];

/// The types that the rules in [`Kind::of_essence`] do not cover, or would get wrong.
#[rustfmt::skip]
const MEDIA_TYPES: [(Kind, &[&str]); 6] = [
    (Kind::Html, &["text/html"]),
    (Kind::Xml, &["text/xml", "application/xml", "text/xsl"]),
    (Kind::Css, &["text/css"]),
    (Kind::Script, &[
        "application/javascript", "application/x-javascript", "application/ecmascript",
        "application/x-ecmascript",
    ]),
    (Kind::Utf8Text, &[
        "application/json", "text/json", "application/x-ndjson", "application/ndjson",
        "application/jsonl", "application/json-seq", "text/vtt", "text/event-stream",
        "text/calendar", "text/turtle", "application/yaml", "application/x-yaml", "text/yaml",
        "text/x-yaml", "application/toml",
    ]),
    (Kind::Text, &[
        "application/csv", "application/x-subrip", "application/sql", "application/x-sh",
        "application/x-tex",
    ]),
];

/// Elements that a page, or a piece of one, commonly starts with.
#[rustfmt::skip]
const HTML_ELEMENTS: &[&str] = &[
    "html", "head", "meta", "title", "link", "base", "style", "script", "body", "frameset", "iframe",
    "h1", "h2", "h3", "h4", "h5", "h6", "div", "span", "p", "br", "hr", "a", "b", "i", "u", "em",
    "strong", "font", "center", "pre", "blockquote", "img", "table", "tr", "td", "ul", "ol", "li",
    "dl", "form", "header", "footer", "nav", "main", "section", "article",
];

impl Kind {
    /// Whether this is HTML or XML.
    pub fn is_markup(self) -> bool {
        matches!(self, Self::Html | Self::Xml)
    }

    /// Whether browsers only show this, so that it is safe to read in a prohibited encoding.
    pub fn is_plain_text(self) -> bool {
        matches!(self, Self::Text | Self::Utf8Text)
    }

    /// Whether a document of this kind is UTF-8 unless something says otherwise.
    pub fn defaults_to_utf8(self) -> bool {
        matches!(self, Self::Xml | Self::Css | Self::Utf8Text)
    }

    /// The kind that a file's name implies, or else HTML.
    pub fn for_path(path: &Path) -> Self {
        Self::of_name(path).unwrap_or_default()
    }

    /// The kind that a file's name implies, if it implies one.
    ///
    /// ```
    /// use bukva::Kind;
    ///
    /// assert_eq!(Kind::of_name("FILM.SRT"), Some(Kind::Text));
    /// assert_eq!(Kind::of_name("access.log.2"), Some(Kind::Text));
    /// assert_eq!(Kind::of_name("index.html.pl"), Some(Kind::Html));
    /// assert_eq!(Kind::of_name("index.php"), None);
    /// ```
    pub fn of_name(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.as_encoded_bytes();
        let start = name.iter().position(|&byte| byte == b'.')? + 1;
        let mut extensions = name[start..].rsplit(|&byte| byte == b'.');
        // Logs are numbered as they are rotated.
        let last = extensions.find(|extension| !extension.iter().all(u8::is_ascii_digit))?;
        // Apache serves `index.html.pl` as the Polish version of a page.
        let before_language = extensions.next().filter(|_| last.len() == 2);
        match before_language.and_then(|extension| listed(&EXTENSIONS, extension)) {
            Some(Self::Html) if !last.eq_ignore_ascii_case(b"js") => Some(Self::Html),
            _ => listed(&EXTENSIONS, last),
        }
    }

    /// The kind that a document's first markup implies, if it starts with markup. The bytes must be
    /// in an ASCII-compatible encoding.
    ///
    /// ```
    /// use bukva::Kind;
    ///
    /// assert_eq!(Kind::of_content(b"\n<!-- menu --><UL>"), Some(Kind::Html));
    /// assert_eq!(Kind::of_content(b"<?xml version='1.0'?><rss>"), Some(Kind::Xml));
    /// assert_eq!(Kind::of_content(b"<anna> hello"), None);
    /// ```
    pub fn of_content(bytes: &[u8]) -> Option<Self> {
        const SAMPLE: usize = 8 << 10;
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        let start = &start[..start.len().min(SAMPLE)];
        if !start.starts_with(b"<") {
            return start.starts_with(b"@charset \"").then_some(Self::Css);
        }
        let is_xml = start.starts_with(b"<?xml");
        let mut kind = is_xml.then_some(Self::Xml);
        for token in Tokenizer::html(start) {
            match token {
                Token::StartTag(tag) if tag.is("html") => return Some(Self::Html),
                Token::StartTag(tag) if tag.attribute("xmlns").is_some() => return Some(Self::Xml),
                Token::StartTag(tag) if tag.is_any(&["rss", "feed", "svg"]) => {
                    return Some(Self::Xml);
                }
                Token::StartTag(tag) if !is_xml && tag.is_any(HTML_ELEMENTS) => {
                    return Some(Self::Html);
                }
                Token::StartTag(_) => break,
                Token::Text(span) if !start[span.clone()].trim_ascii().is_empty() => break,
                Token::Doctype(_) | Token::Comment(_) if !is_xml => kind = Some(Self::Html),
                _ => {}
            }
        }
        kind
    }

    /// The kind of text that a media type names, given its type and subtype.
    pub(crate) fn of_essence(essence: &[u8]) -> Option<Self> {
        listed(&MEDIA_TYPES, essence).or_else(|| {
            let essence = essence.to_ascii_lowercase();
            if essence.ends_with(b"+xml") {
                Some(Self::Xml)
            } else if essence.ends_with(b"+json") || essence.ends_with(b"+yaml") {
                Some(Self::Utf8Text)
            } else if !essence.starts_with(b"text/") {
                None
            } else if essence.ends_with(b"script") || essence.starts_with(b"text/javascript") {
                Some(Self::Script)
            } else {
                Some(Self::Text)
            }
        })
    }
}

#[inline]
fn listed(table: &[(Kind, &[&str])], name: &[u8]) -> Option<Kind> {
    let is_name = |known: &&str| known.as_bytes().eq_ignore_ascii_case(name);
    table.iter().find(|(_, names)| names.iter().any(is_name)).map(|&(kind, _)| kind)
}
