//! What sort of file is this, as far as checking and converting a site go?

use std::path::{Path, PathBuf};

use bukva::html::Tokenizer;
use bukva::{Encoding, Sniffer};

use crate::search::find_any_ignoring_case;

/// The sorts of file that need different care. [`bukva::Kind`] says only how each is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A page, or a piece of one.
    Html,
    /// HTML that a program completes before it is served: PHP, and the template languages.
    Template,
    Asp,
    AspNet,
    Jsp,
    /// XML, XHTML or SVG.
    Xml,
    Css,
    /// JavaScript, and JSON.
    Script,
    /// Prose, tables and subtitles.
    Text,
    /// Text whose name says nothing of what reads it.
    OtherText,
    Htaccess,
    /// `.user.ini` or `php.ini`.
    PhpSettings,
    /// The settings of an ASP.NET or Java application.
    XmlSettings,
    /// Any other program's settings.
    Settings,
    /// A script in a language that has its own idea of its source's encoding.
    Program,
    Java,
    /// Other source, and text in a format that states its own encoding or counts its bytes.
    Data,
    Binary,
    /// Only the content can tell.
    Unknown,
}

/// The extensions that the library does not know, or does not tell apart.
#[rustfmt::skip]
const EXTENSIONS: &[(Kind, &[&str])] = &[
    (Kind::Template, &[
        "php", "php3", "php4", "php5", "php7", "phtml", "inc", "tpl", "tmpl", "twig", "j2", "jinja",
        "jinja2", "njk", "liquid", "hbs", "mustache", "ejs", "erb", "vue", "svelte", "dwt", "lbi",
    ]),
    (Kind::Asp, &["asp"]),
    (Kind::AspNet, &["aspx", "ascx", "asax", "master", "cshtml"]),
    (Kind::Jsp, &["jsp", "jspf"]),
    (Kind::Script, &["json"]),
    (Kind::Text, &["txt", "text", "md", "markdown", "rst", "csv", "tsv", "srt", "vtt"]),
    (Kind::Settings, &["conf", "config", "ini", "nginx"]),
    (Kind::Program, &["cgi", "fcgi", "pl", "pm", "py", "rb"]),
    (Kind::Java, &["java"]),
    (Kind::Data, &["asa", "cfm", "eml", "mht", "mhtml", "mbox", "dtd", "hhc", "hhk", "hhp"]),
    (Kind::Binary, &[
        "png", "gif", "jpg", "jpeg", "webp", "avif", "ico", "bmp", "tif", "tiff", "xpm", "psd", "pdf",
        "ps", "eps", "rtf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "djvu", "zip", "gz",
        "tgz", "svgz", "bz2", "xz", "zst", "br", "7z", "rar", "tar", "jar", "class", "exe", "dll",
        "so", "bin", "iso", "wasm", "swf", "flv", "mp3", "mp4", "ogg", "wav", "mid", "avi", "mov",
        "webm", "ttf", "otf", "ttc", "eot", "woff", "woff2", "db", "dbf", "mdb", "sqlite", "mo",
        "phar", "torrent",
    ]),
];

#[rustfmt::skip]
const NAMES: &[(Kind, &[&str])] = &[
    (Kind::Htaccess, &[".htaccess"]),
    (Kind::Data, &[".htpasswd", ".htgroup"]),
    (Kind::PhpSettings, &[".user.ini", "php.ini"]),
    (Kind::XmlSettings, &["web.config", "web.xml", "struts.xml"]),
    (Kind::Text, &[
        "license", "licence", "copying", "install", "changelog", "changes", "authors",
        "news", "todo",
    ]),
];

fn listed(table: &[(Kind, &[&str])], name: &[u8]) -> Option<Kind> {
    let is_name = |known: &&str| known.as_bytes().eq_ignore_ascii_case(name);
    table.iter().find(|(_, names)| names.iter().any(is_name)).map(|&(kind, _)| kind)
}

impl Kind {
    /// How much of a file [`Self::of_content`] needs.
    pub const SAMPLE: usize = 8192;

    /// The kind that a file's name suggests.
    pub fn of_name(path: &Path) -> Self {
        let [name, extension] = [path.file_name(), path.extension()]
            .map(|part| part.unwrap_or_default().as_encoded_bytes());
        let own = listed(NAMES, name).or_else(|| listed(EXTENSIONS, extension));
        match (own, bukva::Kind::of_name(path)) {
            (None | Some(Self::Program), Some(bukva::Kind::Html)) => Self::Html,
            (Some(own), _) => own,
            (None, None) if name.to_ascii_lowercase().starts_with(b"readme") => Self::Text,
            (None, general) => general.map_or(Self::Unknown, Self::of_general),
        }
    }

    fn of_general(kind: bukva::Kind) -> Self {
        match kind {
            bukva::Kind::Html => Self::Html,
            bukva::Kind::Xml => Self::Xml,
            bukva::Kind::Css => Self::Css,
            bukva::Kind::Script => Self::Script,
            _ => Self::Data,
        }
    }

    /// The kind of a file whose name says nothing, from its first bytes.
    pub fn of_content(bytes: &[u8]) -> Self {
        /// Documents that may be all printable, and still are not text.
        const NOT_TEXT: [&[u8]; 4] = [b"%PDF", b"%!PS", b"{\\rtf", b"/* XPM"];
        let sample = &bytes[..bytes.len().min(Self::SAMPLE)];
        if bukva::is_binary(sample) || NOT_TEXT.iter().any(|start| sample.starts_with(start)) {
            return Self::Binary;
        }
        match sample.strip_prefix("\u{feff}".as_bytes()).unwrap_or(sample).trim_ascii_start() {
            [b'#', b'!', ..] => Self::Program,
            [b'<', b'?' | b'%', rest @ ..] if !rest.starts_with(b"xml") => Self::Template,
            _ => bukva::Kind::of_content(sample).map_or(Self::OtherText, Self::of_general),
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
        let mut formats = find_any_ignoring_case(&sample, ["set names ", "content-type:"]);
        let mut tags = find_any_ignoring_case(&sample, ["<html", "<head", "<meta", "<body", "</"]);
        match Self::of_content(&sample) {
            Self::OtherText if formats.next().is_some() => Self::OtherText,
            Self::OtherText | Self::Binary if tags.next().is_some() => Self::Html,
            Self::OtherText | Self::Binary => Self::Text,
            kind => kind,
        }
    }

    /// The file that this one is a packed copy of, for a server to send in its place.
    pub fn packed_original(path: &Path) -> Option<PathBuf> {
        let extension = path.extension()?;
        let is_packed =
            ["gz", "br", "zst"].iter().any(|packed| extension.eq_ignore_ascii_case(packed));
        is_packed
            .then(|| path.with_extension(""))
            .filter(|original| Self::of_name(original).is_static())
    }

    /// Whether servers run a file of this name as PHP, unless they are told otherwise.
    pub fn is_php(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        matches!(extension.trim_end_matches(|last: char| last.is_ascii_digit()), "php" | "phtml")
    }

    /// Whether servers send it as `text/plain`. Markdown, CSV and their like have types of their own,
    /// or none.
    pub fn is_shown_as_text(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
    }

    /// Whether it is HTML that a server completes.
    pub fn is_server_page(self) -> bool {
        matches!(self, Self::Template | Self::Asp | Self::AspNet | Self::Jsp)
    }

    /// Whether a server runs it.
    pub fn is_code(self) -> bool {
        self.is_server_page() || matches!(self, Self::Program | Self::Java)
    }

    /// Whether the HTML tokenizer reads it.
    pub fn is_html(self) -> bool {
        self == Self::Html || self.is_server_page()
    }

    /// Whether it has no way to declare its encoding in its text.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Script | Self::Text)
    }

    /// Whether a server sends it as it is.
    pub fn is_static(self) -> bool {
        matches!(self, Self::Html | Self::Xml | Self::Css | Self::Script | Self::Text)
    }

    /// Whether some other program than a browser or a web server decides how it is read.
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Program | Self::Java | Self::Data | Self::Settings | Self::OtherText)
    }

    /// Whether it can name the charset that other files are sent in.
    pub fn may_set_charset(self) -> bool {
        self.is_code()
            || matches!(
                self,
                Self::Htaccess | Self::PhpSettings | Self::XmlSettings | Self::Settings
            )
    }

    /// Whether it has tags.
    pub fn is_markup(self) -> bool {
        self.is_html() || matches!(self, Self::Xml | Self::XmlSettings)
    }

    /// The tokens of a file that has tags.
    pub fn tokenize(self, text: &str) -> Tokenizer<'_> {
        if self.is_html() {
            Tokenizer::html(text.as_bytes())
        } else {
            Tokenizer::xml(text.as_bytes())
        }
    }

    /// A sniffer for a file of this kind, for which the server names `header` if anything.
    pub fn sniffer(self, header: Option<Encoding>) -> Sniffer {
        let (kind, media_type) = match self {
            _ if self.is_html() => (bukva::Kind::Html, "text/html"),
            Self::Xml | Self::XmlSettings => (bukva::Kind::Xml, "application/xml"),
            Self::Css => (bukva::Kind::Css, "text/css"),
            Self::Script => (bukva::Kind::Script, "text/javascript"),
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

#[cfg(test)]
mod tests {
    use super::Kind;

    #[test]
    fn only_a_byte_order_mark_is_skipped_before_the_content() {
        assert_eq!(Kind::of_unnamed(b"\xff\xfe<\0p\0>\0"), Kind::Html);
        assert_eq!(Kind::of_unnamed(b"\xff\xff%!PS <html>"), Kind::Html);
    }
}
