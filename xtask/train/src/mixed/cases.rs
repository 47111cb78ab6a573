//! Makes damaged documents from good ones, and good ones that are easy to mistake for damaged.

use bukva::{Encoding, Note, Sniffer};

use crate::corpus::{Document, Genre};
use crate::random::Random;

const UTF_8: Encoding = Encoding::UTF_8;
const UTF_16: Encoding = Encoding::UTF_16LE;
const WESTERN: Encoding = Encoding::WINDOWS_1252;
const STRAYS: [&str; 12] = ["©", "®", "\u{a0}", "–", "—", "…", "“", "”", "«", "°", "£", "·"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    LegacyField,
    DeclaredLegacyField,
    LegacyDocument,
    LegacyColumn,
    Utf8Field,
    Utf16Document,
    NulSeparated,
    Utf8FieldDeclaredLegacy,
    LegacyLineDeclaredUtf8,
    StraySigns,
    CutCharacter,
    SurrogatePair,
    LegacyWordInUtf8,
    LegacyLinesInUtf8,
    Utf8WordInLegacy,
    Utf8LinesInLegacy,
    TwoLegacyEncodings,
    JoinedWithUtf16,
    JoinedWithBom,
}

impl Kind {
    /// Whether nothing is wrong with such a document, so that any change is harm.
    pub fn is_sound(self) -> bool {
        self <= Self::NulSeparated
    }

    /// How much a mistake counts. Harm outranks help, and UTF-8 is commoner than all the rest.
    pub fn weight(self) -> f64 {
        match self {
            Self::Utf8Field => 400.0,
            Self::LegacyLineDeclaredUtf8 | Self::LegacyWordInUtf8 => 4.0,
            _ if self.is_sound() => 25.0,
            _ => 1.0,
        }
    }
}

pub struct Case {
    pub kind: Kind,
    pub sniffer: Sniffer,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Case {
    /// Legacy text only has to stay whole: which legacy encoding it is in is the detector's job.
    pub fn is_right(&self) -> bool {
        let Ok(document) = self.sniffer.decode(&self.bytes) else { return false };
        let is_legacy =
            self.kind <= Kind::LegacyColumn || self.kind == Kind::LegacyLineDeclaredUtf8;
        let is_split = document.verdict.notes.iter().any(|note| matches!(note, Note::Mixed { .. }));
        document.text == self.text || is_legacy && !is_split && document.verdict.encoding != UTF_8
    }
}

/// The legacy encodings that a document may have been written in, the usual ones more than once.
fn legacy_encodings(document: &Document) -> Vec<Encoding> {
    let families: &[&str] = match (document.language.as_str(), document.genre) {
        (_, Genre::Drawing) => &["ibm437 ibm866"],
        ("ja", _) => &["shift_jis euc-jp"],
        ("ko", _) => &["euc-kr"],
        ("zh-Hans", _) => &["gbk"],
        ("zh-Hant", _) => &["big5 gbk"],
        _ => &[
            "cp1252 cp1252 cp1252 cp1252 cp1252 cp1252 ibm850 macintosh",
            "cp1250 cp1250 latin2 latin2 ibm852",
            "cp1251 cp1251 cp1251 koi8-u ibm866 iso-8859-5",
            "cp1253 iso-8859-7",
            "cp1254",
            "cp1255",
            "cp1256",
            "cp1257",
            "windows-874",
        ],
    };
    let encodings = |family: &&str| family.split(' ').filter_map(Encoding::for_label).collect();
    let lines_that_fit = |family: &Vec<Encoding>| lines_in(document, &family[..1]).len();
    families.iter().rev().map(encodings).max_by_key(lines_that_fit).unwrap_or_default()
}

/// The non-ASCII lines that all of `encodings` can write.
fn lines_in<'a>(document: &'a Document, encodings: &[Encoding]) -> Vec<&'a str> {
    let fits = |line: &str, encoding: &Encoding| {
        encoding.encode(line).is_ok_and(|bytes| encoding.decode(&bytes) == line)
    };
    let lines = document.text.lines().filter(|line| !line.is_ascii());
    lines.filter(|line| encodings.iter().all(|encoding| fits(line, encoding))).collect()
}

/// The cases from one document.
pub fn from(document: &Document) -> Vec<Case> {
    let mut random = Random::seeded(&format!("mixed {}", document.name));
    let family = legacy_encodings(document);
    let (legacy, other) = (*random.pick(&family), *random.pick(&family));
    let mut maker = Maker { random, cases: Vec::new() };
    maker.unicode(&lines_in(document, &[]));
    maker.legacy(&lines_in(document, &[legacy]), legacy);
    let lines = lines_in(document, &[legacy, other]);
    if legacy != other && lines.len() > 4 {
        let (first, second) = lines.split_at(2 + maker.random.below(lines.len() - 3));
        let parts = [(&*join(first), legacy), (&*join(second), other)];
        maker.add(Kind::TwoLegacyEncodings, None, &parts);
    }
    maker.cases
}

fn join(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\r\n"]).collect()
}

struct Maker {
    random: Random,
    cases: Vec<Case>,
}

impl Maker {
    fn add(&mut self, kind: Kind, label: Option<Encoding>, parts: &[(&str, Encoding)]) {
        let encode = |&(text, encoding): &(&str, Encoding)| {
            encoding.encode(text).expect("the text was chosen to fit").into_owned()
        };
        let text: String = parts.iter().map(|part| part.0).collect();
        self.add_bytes(
            kind,
            label,
            parts.iter().flat_map(encode).collect(),
            text.replace('\u{feff}', ""),
        );
    }

    fn add_bytes(&mut self, kind: Kind, label: Option<Encoding>, bytes: Vec<u8>, text: String) {
        let charset = label.map(|label| format!("; charset={label}")).unwrap_or_default();
        let sniffer = Sniffer::new().content_type(format!("text/plain{charset}"));
        self.cases.push(Case { kind, sniffer, bytes, text });
    }

    /// `encoding` half of the time.
    fn maybe(&mut self, encoding: Encoding) -> Option<Encoding> {
        self.random.chance(0.5).then_some(encoding)
    }

    /// A line in three parts, of which the middle is a non-ASCII word, or a few Chinese characters.
    fn around_word<'a>(&mut self, line: &'a str) -> [&'a str; 3] {
        let high: Vec<_> = line.match_indices(|character: char| !character.is_ascii()).collect();
        let &(at, character) = self.random.pick(&high);
        let (start, end) = if character >= "\u{2e80}" {
            let next = line[at..].char_indices().nth(1 + self.random.below(4));
            (at, next.map_or(line.len(), |(length, _)| at + length))
        } else {
            let start = line[..at].rfind(' ').map_or(0, |space| space + 1);
            (start, line[at..].find(' ').map_or(line.len(), |length| at + length))
        };
        [&line[..start], &line[start..end], &line[end..]]
    }

    /// From one line to all of them, in two parts. The first may be empty.
    fn two_parts(&mut self, lines: &[&str]) -> [String; 2] {
        let (first, second) = lines.split_at(self.random.below(lines.len()));
        [join(first), join(&second[..1 + self.random.below(second.len().min(3))])]
    }

    fn unicode(&mut self, lines: &[&str]) {
        if lines.is_empty() {
            return;
        }
        for line in lines {
            let [_, word, _] = self.around_word(line);
            self.add(Kind::Utf8Field, None, &[(word, UTF_8)]);
        }
        let [first, second] = self.two_parts(lines);
        let [before, word, after] = self.around_word(&second);
        let (label, start) = (self.maybe(UTF_8), format!("{first}{before}"));

        let signs = [*self.random.pick(&STRAYS), *self.random.pick(&STRAYS)];
        let parts = [
            (&*start, UTF_8),
            (signs[0], WESTERN),
            (word, UTF_8),
            (after, UTF_8),
            (signs[1], WESTERN),
        ];
        self.add(Kind::StraySigns, label, &parts);

        let last = word.bytes().rposition(|byte| byte >= 0xc0).unwrap_or(0);
        let length = word[last..].chars().next().map_or(2, char::len_utf8);
        let stub = &word.as_bytes()[..last + 1 + self.random.below(length - 1)];
        let ending = *self.random.pick(&[
            "",
            "...",
            "\r\n",
            "\",1\r\n",
            &second[before.len() + last + length..],
        ]);
        let bytes = [start.as_bytes(), stub, ending.as_bytes()].concat();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let is_alone =
            text.chars().all(|character| character.is_ascii() || character == '\u{fffd}');
        self.add_bytes(Kind::CutCharacter, if is_alone { Some(UTF_8) } else { label }, bytes, text);

        let bytes = [start.as_bytes(), b"\xed\xa0\xbd\xed\xb8\x8a", after.as_bytes()].concat();
        self.add_bytes(Kind::SurrogatePair, label, bytes, format!("{start}😊{after}"));

        let bom = *self.random.pick(&["", "\u{feff}"]);
        let whole = format!("\u{feff}{first}{}", second.trim_end());
        self.add(Kind::Utf16Document, None, &[(&whole, UTF_16)]);
        let records = lines.join(if self.random.chance(0.5) { "\0" } else { "\n\0" });
        self.add(Kind::NulSeparated, Some(UTF_8), &[(&records, UTF_8)]);
        let (first, wide) = (format!("{first}Done\r\n"), format!("{bom}{second}"));
        match self.random.below(3) {
            0 => self.add(Kind::JoinedWithUtf16, None, &[(&first, UTF_8), (&wide, UTF_16)]),
            1 => self.add(
                Kind::JoinedWithUtf16,
                None,
                &[("\u{feff}", UTF_16), (&first, UTF_16), (&second, UTF_8)],
            ),
            _ => self.add(
                Kind::JoinedWithUtf16,
                None,
                &[(&first, UTF_8), (&wide, UTF_16), (&first, UTF_8)],
            ),
        }
    }

    fn legacy(&mut self, lines: &[&str], legacy: Encoding) {
        if lines.is_empty() {
            return;
        }
        for line in lines {
            let [_, word, _] = self.around_word(line);
            self.add(Kind::LegacyField, None, &[(word, legacy)]);
            self.add(Kind::DeclaredLegacyField, Some(legacy), &[(word, legacy)]);
        }
        let label = self.maybe(legacy);
        self.add(Kind::LegacyDocument, label, &[(&join(lines), legacy)]);
        let words: Vec<_> = lines.iter().map(|line| self.around_word(line)[1]).collect();
        let cells: Vec<_> = (0..40).map(|row| words[row % words.len().min(1 + row / 2)]).collect();
        self.add(Kind::LegacyColumn, label, &[(&join(&cells), legacy)]);

        let declared = *self.random.pick(&[legacy, WESTERN]);
        self.add(Kind::Utf8FieldDeclaredLegacy, Some(declared), &[(words[0], UTF_8)]);
        self.add(Kind::LegacyLineDeclaredUtf8, Some(UTF_8), &[(lines[0], legacy)]);

        let [first, second] = self.two_parts(lines);
        if first.is_empty() {
            return;
        }
        let [before, word, after] = self.around_word(&second);
        let (start, word) = (format!("{first}{before} "), format!("{word} "));
        for (main, other, word_kind, lines_kind) in [
            (UTF_8, legacy, Kind::LegacyWordInUtf8, Kind::LegacyLinesInUtf8),
            (legacy, UTF_8, Kind::Utf8WordInLegacy, Kind::Utf8LinesInLegacy),
        ] {
            let label = self.maybe(main);
            self.add(word_kind, label, &[(&start, main), (&word, other), (after, main)]);
            self.add(lines_kind, label, &[(&first, main), (&second, other)]);
        }
        self.add(
            Kind::JoinedWithBom,
            label,
            &[(&first, legacy), ("\u{feff}", UTF_8), (&second, UTF_8)],
        );
    }
}
