//! The pages to time: the Debian Administrator's Handbook, and folders that the user names.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bukva::Encoding;
use bukva::charref::{self, unescape};
use bukva::html::{Token, Tokenizer};
use walkdir::WalkDir;

use crate::labelled;

/// Where the `debian-handbook` package puts its pages. `BUKVA_HANDBOOK` names another place.
pub const HANDBOOK: &str = "/usr/share/doc/debian-handbook/html";

const WESTERN: &[Encoding] = &[Encoding::WINDOWS_1252];
const CENTRAL: &[Encoding] = &[Encoding::WINDOWS_1250, Encoding::ISO_8859_2];

const LANGUAGES: [Language; 26] = [
    language("ar-MA", &[Encoding::WINDOWS_1256, Encoding::ISO_8859_6]),
    language("ca-ES", WESTERN),
    language("cs-CZ", CENTRAL),
    language("da-DK", WESTERN),
    language("de-DE", WESTERN),
    language("el-GR", &[Encoding::WINDOWS_1253, Encoding::ISO_8859_7]),
    language("en-US", WESTERN),
    language("es-ES", WESTERN),
    language("fa-IR", &[Encoding::WINDOWS_1256]),
    language("fr-FR", &[Encoding::WINDOWS_1252, Encoding::ISO_8859_15]),
    language("hr-HR", CENTRAL),
    language("id-ID", WESTERN),
    language("it-IT", WESTERN),
    language("ja-JP", &[Encoding::SHIFT_JIS, Encoding::EUC_JP]),
    language("ko-KR", &[Encoding::EUC_KR]),
    language("nb-NO", WESTERN),
    language("nl-NL", WESTERN),
    language("pl-PL", CENTRAL),
    language("pt-BR", WESTERN),
    language("ro-RO", &[Encoding::ISO_8859_16]),
    language("ru-RU", &[Encoding::WINDOWS_1251, Encoding::KOI8_R, Encoding::IBM866]),
    language("sv-SE", WESTERN),
    language("tr-TR", &[Encoding::WINDOWS_1254]),
    language("vi-VN", &[Encoding::WINDOWS_1258]),
    language("zh-CN", &[Encoding::GBK]),
    language("zh-TW", &[Encoding::BIG5]),
];

/// One translation of the handbook.
#[derive(Clone, Copy)]
pub struct Language {
    /// The name of its folder, such as `ru-RU`.
    pub locale: &'static str,
    /// The legacy encodings that the language was written in, the commonest first.
    pub legacy: &'static [Encoding],
}

const fn language(locale: &'static str, legacy: &'static [Encoding]) -> Language {
    Language { locale, legacy }
}

/// The handbook's translations. Their pages are read on demand.
pub fn handbook() -> impl Iterator<Item = Language> {
    LANGUAGES.into_iter()
}

impl Language {
    /// The translation for `locale`, which must be one of the handbook's.
    pub fn named(locale: &str) -> Self {
        handbook().find(|language| language.locale == locale).expect("a locale of the handbook")
    }

    /// The pages as Debian ships them. Each declares UTF-8 in an XML declaration and a meta.
    pub fn texts(self) -> Result<Vec<String>> {
        let root = std::env::var_os("BUKVA_HANDBOOK").unwrap_or_else(|| HANDBOOK.into());
        let paths = html_files(&Path::new(&root).join(self.locale))
            .context("install the debian-handbook package, or set BUKVA_HANDBOOK")?;
        paths.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
    }

    /// The text of each page, without its tags.
    pub fn prose(self) -> Result<Vec<String>> {
        let of_page = |page: &String| {
            let text = Tokenizer::html(page.as_bytes()).filter_map(|token| match token {
                Token::Text(span) => Some(unescape(&page[span], charref::Context::Text)),
                _ => None,
            });
            text.collect()
        };
        Ok(self.texts()?.iter().map(of_page).collect())
    }

    /// The runs of `letters` in the pages: a translation's own words, without markup or English.
    pub fn words(self, letters: RangeInclusive<char>) -> Result<Vec<String>> {
        let html = self.texts()?.concat();
        let words = html.split(|character| !letters.contains(&character));
        Ok(words.filter(|word| !word.is_empty()).map(String::from).collect())
    }

    /// The pages in `encoding`, declaring it.
    pub fn declared(self, encoding: Encoding) -> Result<Pages> {
        let (xml, meta) = (format!(" encoding=\"{encoding}\""), format!("; charset={encoding}"));
        self.redeclared(encoding, &xml, &meta)
    }

    /// The pages in `encoding`, declaring nothing.
    pub fn undeclared(self, encoding: Encoding) -> Result<Pages> {
        self.redeclared(encoding, "", "")
    }

    fn redeclared(self, encoding: Encoding, xml: &str, meta: &str) -> Result<Pages> {
        let convert = |text: &String| {
            let text = text.replacen(" encoding=\"UTF-8\"", xml, 1);
            encode(&text.replacen("; charset=UTF-8", meta, 1), encoding)
        };
        let pages = self.texts()?.iter().map(convert).collect();
        Ok(Pages { name: format!("{} {encoding}", self.locale), encoding, pages })
    }
}

/// Pages that share an encoding.
pub struct Pages {
    /// What to call them in a table.
    pub name: String,
    /// The encoding that they are in.
    pub encoding: Encoding,
    /// Each page's bytes.
    pub pages: Vec<Vec<u8>>,
}

impl Pages {
    /// How many bytes they hold in all.
    pub fn bytes(&self) -> usize {
        self.pages.iter().map(Vec::len).sum()
    }

    /// The same pages, decoded.
    pub fn texts(&self) -> Texts {
        let texts = self.pages.iter().map(|page| self.encoding.decode(page).into_owned()).collect();
        Texts { name: self.name.clone(), encoding: Some(self.encoding), texts }
    }
}

/// Decoded pages.
pub struct Texts {
    /// What to call them in a table.
    pub name: String,
    /// The encoding that they were in, if they shared one.
    pub encoding: Option<Encoding>,
    /// Each page's text.
    pub texts: Vec<String>,
}

impl Texts {
    /// How many bytes of UTF-8 they hold in all.
    pub fn bytes(&self) -> usize {
        self.texts.iter().map(String::len).sum()
    }
}

/// `text` in one of the standard's encodings, with references for the characters that it lacks.
pub fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    match encoding {
        Encoding::UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => {
            let codec = encoding_rs::Encoding::for_label(encoding.name().as_bytes());
            codec.expect("an encoding of the standard").encode(text).0.into_owned()
        }
    }
}

/// `bytes` over and over, cut at `length`.
pub fn repeat_to(bytes: &[u8], length: usize) -> Vec<u8> {
    let mut repeated = bytes.repeat(length.div_ceil(bytes.len()));
    repeated.truncate(length);
    repeated
}

/// The pages of a labelled set or of a folder, by encoding.
pub(crate) fn groups(source: &Path) -> Result<Vec<Pages>> {
    let pages = if labelled::is_set(source) { labelled::read(source)? } else { sniffed(source)? };
    let mut groups = BTreeMap::<Encoding, Vec<Vec<u8>>>::new();
    for (encoding, page) in pages {
        groups.entry(encoding).or_default().push(page);
    }
    let named = |(encoding, pages)| Pages {
        name: format!("{} {encoding}", name_of(source)),
        encoding,
        pages,
    };
    Ok(groups.into_iter().map(named).collect())
}

pub(crate) fn name_of(source: &Path) -> impl Display {
    source.file_stem().unwrap_or(source.as_os_str()).display()
}

fn sniffed(folder: &Path) -> Result<Vec<(Encoding, Vec<u8>)>> {
    let read = |path: &PathBuf| {
        let page = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let verdict = bukva::decode(&page).with_context(|| path.display().to_string())?.verdict;
        Ok((verdict.encoding, page))
    };
    html_files(folder)?.iter().map(read).collect()
}

fn html_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if path.is_file() && ["html", "htm", "xhtml", "shtml"].iter().any(|e| extension == *e) {
            paths.push(path);
        }
    }
    ensure!(!paths.is_empty(), "{} holds no HTML files", folder.display());
    Ok(paths)
}

/// The sizes that each feature is timed at, with their names.
pub const SIZES: [(&str, usize); 4] =
    [("100 B", 100), ("10 KB", 10_000), ("1 MB", 1_000_000), ("100 MB", 100_000_000)];

/// A passage of Thai, which has no spaces.
pub const THAI: &str = include_str!("../thai.txt").trim_ascii();

/// The handbook has no Thai. These are common words, in phrases that its Chinese picks.
pub fn thai_phrases() -> Result<Vec<String>> {
    const WORDS: &str = "การ ของ และ ที่ ใน เป็น มี ได้ ไม่ ให้ ว่า จะ คน วันนี้ ห้องสมุด หนังสือ โรงเรียน \
        ประเทศ ภาษา อาหาร ตลาด เมือง น้ำ บ้าน ทำงาน อ่าน เขียน ใหม่ เก่า มาก สวย เดินทาง รถไฟ ข่าว เวลา";
    let thai: Vec<_> = WORDS.split(' ').collect();
    let phrase = |word: &String| word.chars().map(|it| thai[it as usize % thai.len()]).collect();
    Ok(Language::named("zh-CN").words('一'..='龥')?.iter().map(phrase).collect())
}
