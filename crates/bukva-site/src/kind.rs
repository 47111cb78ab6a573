//! What sort of file is this?

use std::path::Path;

use bukva::html::Tokenizer;
use bukva::{Encoding, Sniffer};

use crate::search::contains_ignoring_case;

/// The sorts of file that need different care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A page, or a piece of one.
    Html,
    /// HTML that a program completes before it is served, such as PHP.
    Template,
    /// XML, XHTML or SVG.
    Xml,
    Css,
    Script,
    Text,
    Htaccess,
    /// Settings of a server that we read but never change.
    ServerSettings,
    /// A server program whose language has its own idea of its source's encoding.
    Program,
    /// Text in a format that states its own encoding, or counts its bytes.
    Data,
    Binary,
    /// Only the content can tell.
    Unknown,
}

#[rustfmt::skip]
const EXTENSIONS: &[(Kind, &[&str])] = &[
    (Kind::Html, &["html", "htm", "shtml", "shtm", "stm", "ssi", "hta"]),
    (Kind::Template, &[
        "php", "php3", "php4", "php5", "php7", "phtml", "inc", "tpl", "tmpl", "twig", "j2", "jinja",
        "jinja2", "njk", "liquid", "hbs", "mustache", "ejs", "erb", "vue", "svelte", "dwt", "lbi",
    ]),
    (Kind::Xml, &["xml", "xhtml", "xht", "svg", "rss", "atom", "rdf", "xsl", "xslt", "wml", "opml"]),
    (Kind::Css, &["css"]),
    (Kind::Script, &["js", "mjs", "cjs", "vbs", "json"]),
    (Kind::Text, &["txt", "text", "md", "csv", "tsv", "srt", "vtt"]),
    (Kind::ServerSettings, &["conf", "config", "ini", "nginx"]),
    (Kind::Program, &[
        "asp", "aspx", "ascx", "asa", "master", "cshtml", "jsp", "jspf", "cfm", "cgi", "fcgi", "pl",
        "pm", "py", "rb",
    ]),
    (Kind::Data, &[
        "sql", "po", "pot", "properties", "eml", "mht", "mhtml", "mbox", "vcf", "tex", "bat", "cmd",
        "reg", "sh", "java", "c", "h", "cpp", "cs", "patch", "diff", "log", "dtd",
    ]),
    (Kind::Binary, &[
        "png", "gif", "jpg", "jpeg", "webp", "avif", "ico", "bmp", "tif", "tiff", "xpm", "psd", "pdf",
        "ps", "eps", "rtf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "djvu", "zip", "gz",
        "tgz", "svgz", "bz2", "xz", "zst", "br", "7z", "rar", "tar", "jar", "class", "exe", "dll",
        "so", "bin", "iso", "wasm", "swf", "flv", "mp3", "mp4", "ogg", "wav", "mid", "avi", "mov",
        "webm", "ttf", "otf", "ttc", "eot", "woff", "woff2", "db", "dbf", "mdb", "sqlite", "mo",
        "phar", "torrent",
    ]),
];

impl Kind {
    /// How much of a file [`Self::of_content`] needs.
    pub const SAMPLE: usize = 8192;

    /// The kind that a file's name suggests.
    pub fn of_name(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        if name.eq_ignore_ascii_case(b".htaccess") {
            return Self::Htaccess;
        }
        if name.starts_with(b".ht") {
            return Self::Data;
        }
        path.extension().and_then(|it| it.to_str()).map_or(Self::Unknown, Self::of_extension)
    }

    pub fn of_extension(extension: &str) -> Self {
        let listed = |names: &[&str]| names.iter().any(|it| extension.eq_ignore_ascii_case(it));
        EXTENSIONS.iter().find(|(_, names)| listed(names)).map_or(Self::Unknown, |entry| entry.0)
    }

    /// The kind of a file whose name says nothing, from its first bytes.
    pub fn of_content(bytes: &[u8]) -> Self {
        const BINARY_MAGIC: [&[u8]; 4] = [b"%PDF", b"%!PS", b"{\\rtf", b"GIF8"];
        let sample = &bytes[..bytes.len().min(Self::SAMPLE)];
        if has_binary_bytes(sample) || BINARY_MAGIC.iter().any(|it| sample.starts_with(it)) {
            return Self::Binary;
        }
        let start = sample.strip_prefix(b"\xef\xbb\xbf").unwrap_or(sample).trim_ascii_start();
        match start {
            [b'#', b'!', ..] => Self::Program,
            [b'<', b'?', b'x', b'm', b'l', ..] if !contains_ignoring_case(start, "<html") => {
                Self::Xml
            }
            [b'<', b'?' | b'%', ..] => Self::Template,
            [b'<', next, ..] if next.is_ascii_alphabetic() || *next == b'!' => Self::Html,
            _ if start.starts_with(b"@charset \"") => Self::Css,
            _ => Self::Text,
        }
    }

    /// The kind of a document that was given on its own, and so is meant as text, however it looks.
    pub fn of_unnamed(bytes: &[u8]) -> Self {
        // With the zeros and the mark gone, UTF-16 and UTF-32 start as their ASCII would.
        let sample = bytes.iter().take(Self::SAMPLE).copied().filter(|byte| *byte >= b' ');
        let mut sample: Vec<_> = sample.collect();
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = sample[..] {
            sample.drain(..2);
        }
        let has_tag = |tag: &&str| contains_ignoring_case(&sample, tag);
        match Self::of_content(&sample) {
            Self::Text if ["<html", "<head", "<meta", "<body", "</"].iter().any(has_tag) => {
                Self::Html
            }
            kind => kind,
        }
    }

    /// Whether servers run a file of this name as PHP, unless they are told otherwise.
    pub fn is_php(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        matches!(extension.trim_end_matches(|last: char| last.is_ascii_digit()), "php" | "phtml")
    }

    /// Whether servers send it as `text/plain`. Markdown, CSV and their like have types of their own,
    /// or none.
    pub fn is_shown_as_text(path: &Path) -> bool {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"))
    }

    /// Whether the HTML tokenizer reads it.
    pub fn is_html(self) -> bool {
        matches!(self, Self::Html | Self::Template | Self::Program)
    }

    /// Whether it has no way to declare its encoding in its text.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Script | Self::Text)
    }

    /// Whether a server sends it as it is.
    pub fn is_static(self) -> bool {
        matches!(self, Self::Html | Self::Xml | Self::Css | Self::Script | Self::Text)
    }

    /// Whether it can name the charset that other files are sent in.
    pub fn may_set_charset(self) -> bool {
        matches!(self, Self::Template | Self::Program | Self::Htaccess | Self::ServerSettings)
    }

    /// Whether it has tags.
    pub fn is_markup(self) -> bool {
        self.is_html() || self == Self::Xml
    }

    /// The tokens of a file that has tags.
    pub fn tokenize(self, text: &str) -> Tokenizer<'_> {
        if self == Self::Xml {
            Tokenizer::xml(text.as_bytes())
        } else {
            Tokenizer::html(text.as_bytes())
        }
    }

    /// A sniffer for a file of this kind, for which the server names `header` if anything.
    pub fn sniffer(self, header: Option<Encoding>) -> Sniffer {
        let (kind, media_type) = match self {
            Self::Html | Self::Template | Self::Program => (bukva::Kind::Html, "text/html"),
            Self::Xml => (bukva::Kind::Xml, "application/xml"),
            Self::Css => (bukva::Kind::Css, "text/css"),
            _ => (bukva::Kind::Text, "text/plain"),
        };
        match header {
            Some(encoding) => {
                Sniffer::new().content_type(format!("{media_type}; charset={encoding}"))
            }
            None => Sniffer::new().kind(kind),
        }
    }
}

/// Whether there is a byte that text never has: the MIME Sniffing Standard's "binary data byte".
fn has_binary_bytes(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| matches!(byte, 0..=8 | 0x0b | 0x0e..=0x19 | 0x1c..=0x1f))
}

#[cfg(test)]
mod tests {
    use super::Kind;

    #[test]
    fn only_a_byte_order_mark_is_skipped_before_the_content() {
        assert_eq!(Kind::of_unnamed(b"\xff\xfe<\0p\0>\0"), Kind::Html);
        assert_eq!(Kind::of_unnamed(b"\xff\xff%!PS <html>"), Kind::Html);
    }
}
