//! What one file's code or settings say of charsets. Every range is of the file's text.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use bukva::Encoding;

use crate::outline::meant_by;
use crate::search::find_any_ignoring_case;

#[derive(Default)]
pub(crate) struct Facts {
    /// The places where a charset takes effect.
    pub settings: Vec<Setting>,
    /// The values that names are given.
    pub assignments: Vec<(Name, Value)>,
    /// Legacy encodings that are named to no known effect.
    pub mentions: Vec<Label>,
    /// The labels that something is compared with.
    pub compared: Vec<Label>,
    /// The paths of included files, with `*` for each part that is computed.
    pub includes: Vec<(Range<usize>, String)>,
    pub hazards: Vec<(Range<usize>, Hazard)>,
    /// The end of the first `<%@ page ... %>` or ASP directive's attributes.
    pub directive_end: Option<usize>,
}

/// A place where a charset takes effect.
pub(crate) struct Setting {
    pub used_for: Use,
    /// A few words to point at, which hold no secret.
    pub place: Range<usize>,
    /// What it may be set to. It is empty if that is beyond us.
    pub values: Vec<Value>,
}

/// What a charset is set for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    /// How the server reads this very file, as by `pageEncoding`.
    Source,
    /// The Content-Type of pages.
    Header,
    /// The Content-Type of a download, which may be in another encoding on purpose.
    Download,
    /// A meta or an XML declaration that code prints or fills in.
    Declaration,
    /// How requests are read.
    Request,
    /// The connection to MySQL or MariaDB.
    MySql,
    /// The argument of `htmlspecialchars` and its like.
    Escaping,
    /// Any other text of the program's own: the `mb_` functions, mail, PostgreSQL.
    Text,
    /// The encodings that `iconv` and its like convert between.
    TranscodingFrom,
    TranscodingTo,
    /// What they convert to, from an encoding that a name gives.
    Export,
    /// The settings of a server that has to be reloaded, and that we do not edit.
    Server,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Label(Label),
    Name(Name),
    /// Whatever the visitor sends.
    Request,
}

/// The name of an encoding, spelt out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub span: Range<usize>,
    pub encoding: Encoding,
}

/// A variable, constant, member or array key. Only its last word counts, so `$config['charset']`,
/// `$this->charset` and a template's `{charset}` are one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    hash: u64,
    /// For a function's own variable, which function of the file that is.
    pub function: Option<u32>,
}

/// Code that counts on the old encoding without naming it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hazard {
    /// It takes bytes for letters.
    Bytewise,
    /// It hashes text, whose bytes will change.
    Hash,
    /// It converts from or to an encoding that is built into the function.
    Transcoding,
    /// It opens a database.
    Connection,
}

impl Setting {
    /// Whether the visitor's request chooses the charset.
    pub fn is_from_request(&self) -> bool {
        self.values.iter().any(|value| matches!(value, Value::Request))
    }
}

impl Use {
    pub fn is_header(self) -> bool {
        matches!(self, Self::Header | Self::Download)
    }
}

impl Name {
    pub fn shared(word: &str) -> Self {
        Self::argument(word, usize::MAX)
    }

    /// What callers pass to `function` at `index`.
    pub(super) fn argument(function: &str, index: usize) -> Self {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        hasher.write(function.as_bytes());
        hasher.write_usize(index);
        Self { hash: hasher.finish(), function: None }
    }

    pub fn within(self, function: Option<u32>) -> Self {
        Self { function, ..self }
    }
}

impl Label {
    /// The label that is all of `span`, in any spelling of browsers, PHP, MySQL or Windows.
    pub fn at(text: &str, span: Range<usize>) -> Option<Self> {
        let word = &text[span.clone()];
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(3..32).contains(&word.len()) || !word.bytes().all(is_plain) {
            return None;
        }
        // Labels such as `greek`, `mac` and `ascii` are ordinary words in code.
        let is_distinct = word.bytes().any(|byte| byte.is_ascii_digit())
            || find_any_ignoring_case(word.as_bytes(), ["jis", "euc", "gbk", "uhc"])
                .next()
                .is_some();
        let encoding = match Self::charset_of_collation(word).unwrap_or(word) {
            _ if !is_distinct => return None,
            "utf8mb4" | "utf8mb3" | "65001" => Encoding::UTF_8,
            charset => meant_by(charset)?,
        };
        encoding.is_ascii_compatible().then_some(Self { span, encoding })
    }

    /// MySQL's collations start with their charset, as `cp1251_general_ci` does.
    pub fn charset_of_collation(word: &str) -> Option<&str> {
        let is_collation = ["_ci", "_cs", "_bin"].iter().any(|end| word.ends_with(end));
        word.split('_').next().filter(|_| is_collation)
    }

    pub fn is_legacy(&self) -> bool {
        self.encoding != Encoding::UTF_8
    }
}

/// Whether programs use the two names for one charset, as MySQL's `latin1` serves for ISO-8859-15.
pub(crate) fn is_same_charset(one: Encoding, other: Encoding) -> bool {
    let plain = |encoding| match encoding {
        Encoding::GB18030 => Encoding::GBK,
        Encoding::ISO_8859_15 => Encoding::WINDOWS_1252,
        Encoding::KOI8_U => Encoding::KOI8_R,
        Encoding::ISO_8859_8 | Encoding::ISO_8859_8_I => Encoding::WINDOWS_1255,
        Encoding::ISO_8859_7 => Encoding::WINDOWS_1253,
        other => other,
    };
    plain(one) == plain(other)
}

impl Facts {
    pub(super) fn set(&mut self, used_for: Use, place: Range<usize>, values: Vec<Value>) {
        self.settings.push(Setting { used_for, place, values });
    }

    /// Whether the file converts its output to the encoding of `label`, and so sends that on purpose.
    pub fn exports(&self, label: &Label) -> bool {
        self.hazards.iter().any(|(_, hazard)| *hazard == Hazard::Transcoding)
            || self.converts_output_to(label)
    }

    /// The same, where the call names the encoding.
    pub fn converts_output_to(&self, label: &Label) -> bool {
        self.converts_to(Use::TranscodingTo, label) || self.converts_to(Use::Export, label)
    }

    pub fn converts_to(&self, used_for: Use, label: &Label) -> bool {
        self.labels_for(used_for).any(|target| is_same_charset(target.encoding, label.encoding))
    }

    /// The one encoding that the file gives to any name, as language files do with their own.
    pub fn only_assigned(&self) -> Option<Encoding> {
        let mut encodings = self.assignments.iter().filter_map(|(_, value)| match value {
            Value::Label(label) => Some(label.encoding),
            Value::Name(_) | Value::Request => None,
        });
        encodings.next().filter(|&first| encodings.all(|other| other == first))
    }

    /// The labels that are written in the settings of this use.
    pub fn labels_for(&self, used_for: Use) -> impl Iterator<Item = &Label> {
        let settings = self.settings.iter().filter(move |setting| setting.used_for == used_for);
        settings.flat_map(|setting| &setting.values).filter_map(|value| match value {
            Value::Label(label) => Some(label),
            Value::Name(_) | Value::Request => None,
        })
    }
}
