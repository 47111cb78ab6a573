//! The directives that bear on a charset, and the sections that they stand in.

use std::ops::Range;
use std::path::{Path, PathBuf};

use bukva::{Encoding, MediaType};
use regex_lite::Regex;

use super::syntax::{ascii_view, lines, words};
use crate::outline::meant_by;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    AddCharset,
    AddDefaultCharset,
    AddHandler,
    AddType,
    ForceType,
    /// `Header set Content-Type`.
    Header,
    /// `php_value default_charset`.
    PhpValue,
    RemoveCharset,
    RemoveType,
    SetHandler,
}

pub(crate) struct Directive {
    pub(super) name: Name,
    /// In lower case and without parameters; empty if it sets none.
    pub(super) media_type: String,
    extensions: Vec<String>,
    pub(super) scope: Scope,
    /// The folder whose file this is in.
    pub folder: PathBuf,
    pub line: Range<usize>,
    /// The line of the enclosing `<IfModule>`.
    pub guard: Option<Range<usize>>,
    /// Empty if it has none.
    pub label: Range<usize>,
    /// What the label plainly means.
    pub encoding: Option<Encoding>,
    /// What browsers take it for. They know fewer labels.
    pub told: Option<Encoding>,
}

/// Which files of a folder a directive is for.
#[derive(Clone, Default)]
pub(super) enum Scope {
    #[default]
    Everything,
    Name(String),
    Glob(glob::Pattern),
    Regex(Regex),
    /// A condition that only the server can test. It is taken to be false.
    Unknown,
}

/// What the open sections say of the lines in them.
#[derive(Clone, Default)]
struct Section {
    scope: Scope,
    guard: Option<Range<usize>>,
}

/// The directives of the file in `folder` that has these bytes.
pub(super) fn parse(bytes: &[u8], folder: &Path) -> Vec<Directive> {
    let text = ascii_view(bytes);
    let (mut directives, mut section, mut outer) = (Vec::new(), Section::default(), Vec::new());
    for line in lines(bytes) {
        match bytes[line.clone()] {
            [b'<', b'/', ..] => section = outer.pop().unwrap_or_default(),
            [b'<', ..] => {
                outer.push(section.clone());
                section.open(bytes, line);
            }
            _ => directives.extend(Directive::parse(&text, line, &section, folder)),
        }
    }
    directives
}

impl Section {
    fn open(&mut self, bytes: &[u8], line: Range<usize>) {
        let tag = String::from_utf8_lossy(&bytes[line.clone()]);
        let tag = tag.trim_ascii_end().trim_end_matches('>');
        let (name, argument) = tag.split_once([' ', '\t']).unwrap_or((tag, ""));
        let argument = unquote(argument);
        match (name.to_ascii_lowercase().as_str(), argument.strip_prefix('~')) {
            _ if matches!(self.scope, Scope::Unknown) => {}
            ("<files", None) => self.scope = Scope::of_wildcards(argument),
            ("<files", Some(regex)) => self.scope = Scope::of_regex(unquote(regex)),
            ("<filesmatch", _) => self.scope = Scope::of_regex(argument),
            // Sites name the modules and versions that their servers have.
            ("<ifmodule", _) if !argument.starts_with('!') => self.guard = Some(line),
            ("<ifversion" | "<limit", _) => {}
            _ => self.scope = Scope::Unknown,
        }
    }
}

/// The label in the media type at `span`.
fn charset_in(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let written = &text[span.clone()];
    let label =
        String::from_utf8_lossy(MediaType::parse(written.as_bytes())?.charset()?).into_owned();
    let start = span.start + written.rfind(label.trim())?;
    Some(start..start + label.trim().len())
}

fn unquote(argument: &str) -> &str {
    argument.trim_ascii().trim_matches(['"', '\''])
}

impl Scope {
    fn of_wildcards(pattern: &str) -> Self {
        if !pattern.contains(['*', '?', '[']) {
            return Self::Name(pattern.to_owned());
        }
        // Apache has two ways to negate a class, and gives `**` no meaning of its own.
        let pattern = pattern.replace("[^", "[!").replace("**", "*");
        glob::Pattern::new(&pattern).map_or(Self::Unknown, Self::Glob)
    }

    fn of_regex(pattern: &str) -> Self {
        Regex::new(pattern).map_or(Self::Unknown, Self::Regex)
    }

    pub fn has(&self, file_name: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Name(name) => name == file_name,
            Self::Glob(pattern) => pattern.matches(file_name),
            Self::Regex(regex) => regex.is_match(file_name),
            Self::Unknown => false,
        }
    }
}

impl Directive {
    fn parse(text: &str, line: Range<usize>, section: &Section, folder: &Path) -> Option<Self> {
        let spans = words(text, line.clone());
        let words: Vec<_> =
            spans.iter().map(|span| text[span.clone()].to_ascii_lowercase()).collect();
        let words: Vec<_> = words.iter().map(|word| word.trim_end_matches(':')).collect();
        // Each arm gives the directive's name, and the index of its first argument.
        let (name, first) = match words[..] {
            ["addcharset", ..] => (Name::AddCharset, 1),
            ["adddefaultcharset", ..] => (Name::AddDefaultCharset, 1),
            ["addhandler", ..] => (Name::AddHandler, 1),
            ["sethandler", ..] => (Name::SetHandler, 1),
            ["addtype", ..] => (Name::AddType, 1),
            ["forcetype", ..] => (Name::ForceType, 1),
            ["header", "set", "content-type", ..] => (Name::Header, 3),
            ["header", "always" | "onsuccess", "set", "content-type", ..] => (Name::Header, 4),
            ["php_value" | "php_admin_value", "default_charset", ..] => (Name::PhpValue, 2),
            ["removecharset", ..] => (Name::RemoveCharset, 1),
            ["removetype", ..] => (Name::RemoveType, 1),
            _ => return None,
        };
        let (argument, rest) = (spans.get(first)?.clone(), &words[first + 1..]);
        let (media_type, label, extensions) = match name {
            Name::RemoveCharset | Name::RemoveType => ("", None, &words[first..]),
            Name::AddCharset | Name::AddDefaultCharset | Name::PhpValue => {
                ("", Some(argument), rest)
            }
            Name::AddHandler | Name::SetHandler => (words[first], None, rest),
            Name::AddType | Name::ForceType | Name::Header => {
                (words[first].split(';').next()?, charset_in(text, argument), rest)
            }
        };
        let label = label.unwrap_or_default();
        let is_on = text[label.clone()].eq_ignore_ascii_case("on");
        let sent = if is_on { "iso-8859-1" } else { &text[label.clone()] };
        let has_condition =
            rest.iter().any(|word| word.starts_with("env=") || word.starts_with("expr="));
        Some(Self {
            name,
            media_type: media_type.trim_ascii().to_owned(),
            extensions: extensions
                .iter()
                .map(|extension| extension.trim_start_matches('.').to_owned())
                .collect(),
            scope: if has_condition { Scope::Unknown } else { section.scope.clone() },
            folder: folder.to_owned(),
            line,
            guard: section.guard.clone(),
            label,
            encoding: meant_by(sent),
            told: Encoding::for_label(sent),
        })
    }

    pub(super) fn has_charset(&self) -> bool {
        !self.label.is_empty()
    }

    pub(super) fn lists(&self, extension: &str) -> bool {
        self.extensions.iter().any(|listed| listed.eq_ignore_ascii_case(extension))
    }

    /// Whether it is only the fallback for `text/html` and `text/plain`.
    pub fn is_default(&self) -> bool {
        self.name == Name::AddDefaultCharset
    }

    /// Whether it names an encoding, and browsers do not take that for UTF-8.
    pub fn is_legacy(&self) -> bool {
        self.encoding.is_some() && self.told != Some(Encoding::UTF_8)
    }
}
