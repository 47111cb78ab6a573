//! The text to learn from and to test on: documents from named packages, in three sets.
//!
//! A document is a run of lines from one file. The hash of its name puts it in the training, tuning
//! or sealed set, and a line that a language has had before is dropped, so the sets share none.

pub mod credits;
pub mod formats;
pub mod packages;
pub mod registry;

use std::collections::{HashMap, HashSet};
use std::fs;

use anyhow::{Context, Result};
use regex::Regex;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use xshell::Shell;

use crate::random::Random;
use packages::{SAMPLE, SOURCES, Source};

/// Where the packages and the documents made from them are kept.
const FOLDER: &str = "target/train";
const LINES_IN_DOCUMENT: usize = 16;
/// The most bytes that one source gives for one language, so that no package drowns the others.
const QUOTA: usize = 100_000;
/// The same where we have no other large source: for signs, and for these languages' n-grams.
const LARGE_QUOTA: usize = 600_000;
const LANGUAGES_WITH_LARGE_QUOTA: [&str; 6] = ["", "ja", "ko", "th", "zh-Hans", "zh-Hant"];

/// A kind of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Genre {
    /// Sentences from the web, and the Universal Declaration of Human Rights.
    Prose,
    /// The translated messages of programs.
    Messages,
    /// Names of people, places and things, one a line.
    Names,
    /// Numbers with their units and currency signs.
    Amounts,
    /// The lines of source code and its manuals that are not ASCII. They are mostly English.
    Code,
    /// Tables and pictures made of box-drawing characters.
    Drawing,
    /// Alphabets.
    Letters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Split {
    /// Counted for the model's tables.
    Training,
    /// For fitting weights and thresholds.
    Tuning,
    /// Only for reporting figures. Nobody reads its misses.
    Sealed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Document {
    /// The package, the file, and the document's number in that file.
    pub name: String,
    /// A BCP 47 tag with no region, or empty for code and drawings.
    pub language: String,
    pub genre: Genre,
    pub split: Split,
    /// Lines in NFC, with `\n` between them.
    pub text: String,
}

/// All the documents. The first call fetches the packages.
pub fn load(shell: &Shell) -> Result<Vec<Document>> {
    cached(shell, "corpus", || {
        let mut builder = Builder::default();
        for (language, folder) in registry::fetch_lingua(shell)? {
            let sentences = fs::read_to_string(folder.join("testdata/sentences.txt"))?;
            let lines = sentences.lines().map(str::to_owned);
            builder.add(&format!("lingua/{language}"), language, Genre::Prose, lines);
        }
        SOURCES.iter().try_for_each(|source| builder.add_source(shell, source))?;
        Ok(builder.into_distinct())
    })
}

/// The documents of a few small packages, each in the set that [`load`] puts it in.
pub fn sample(shell: &Shell) -> Result<Vec<Document>> {
    cached(shell, "sample", || {
        let mut builder = Builder::default();
        for source in SOURCES.iter().filter(|source| SAMPLE.contains(&source.package)) {
            builder.add_source(shell, source)?;
        }
        Ok(builder.into_distinct())
    })
}

/// Keeps what `build` gives in a file whose name changes with the code that builds it.
fn cached(
    shell: &Shell,
    name: &str,
    build: impl FnOnce() -> Result<Vec<Document>>,
) -> Result<Vec<Document>> {
    let code =
        concat!(include_str!("mod.rs"), include_str!("formats.rs"), include_str!("packages.rs"));
    let version = Random::seeded(code).next();
    let path = shell.create_dir(FOLDER)?.join(format!("{name}-{version:016x}.json"));
    if path.exists() {
        return Ok(serde_json::from_slice(&fs::read(path)?)?);
    }
    let documents = build()?;
    let partial = path.with_extension(std::process::id().to_string());
    fs::write(&partial, serde_json::to_vec(&documents)?)?;
    fs::rename(partial, path)?;
    Ok(documents)
}

#[derive(Default)]
struct Builder {
    documents: Vec<Document>,
}

impl Builder {
    fn add_source(&mut self, shell: &Shell, source: &Source) -> Result<()> {
        let root = registry::fetch(shell, (source.registry, source.package, source.version))?;
        let wanted = Regex::new(source.files)?;
        let start = self.documents.len();
        for entry in WalkDir::new(&root).sort_by_file_name() {
            let entry = entry?;
            let path = entry.path().strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            let Some(captures) = wanted.captures(&path) else { continue };
            let name = format!("{}/{path}", source.package);
            let (lines, language) =
                source.format.read(&name, &fs::read(entry.path())?).context(name.clone())?;
            let locale = captures.get(1).map(|locale| locale.as_str()).or(language.as_deref());
            self.add(&name, &language_tag(locale.unwrap_or_default()), source.genre, lines);
        }
        let mut added = self.documents.split_off(start);
        // A quota takes a little of each file, and not the start of the alphabet.
        added.sort_by_cached_key(|document| Random::seeded(&document.name).next().rotate_left(32));
        let mut sizes: HashMap<String, usize> = HashMap::new();
        self.documents.extend(added.into_iter().filter(|document| {
            let size = sizes.entry(document.language.clone()).or_default();
            *size += document.text.len();
            let is_large = LANGUAGES_WITH_LARGE_QUOTA.contains(&document.language.as_str());
            *size <= if is_large { LARGE_QUOTA } else { QUOTA }
        }));
        Ok(())
    }

    fn add(
        &mut self,
        file: &str,
        language: &str,
        genre: Genre,
        lines: impl IntoIterator<Item = String>,
    ) {
        let lines = lines.into_iter().filter(|line| !line.trim().is_empty() && !is_damaged(line));
        let lines: Vec<String> = lines.collect();
        for (number, lines) in lines.chunks(LINES_IN_DOCUMENT).enumerate() {
            let name = format!("{file}#{number}");
            let split = match Random::seeded(&name).below(10) {
                0..6 => Split::Training,
                6..8 => Split::Tuning,
                _ => Split::Sealed,
            };
            let (language, text) = (language.to_owned(), lines.join("\n"));
            self.documents.push(Document { name, language, genre, split, text });
        }
    }

    /// Keeps each of a language's lines once. Drawings need their repeats.
    fn into_distinct(mut self) -> Vec<Document> {
        let mut seen = HashSet::new();
        for document in &mut self.documents {
            let lines = document.text.lines().filter(|line| {
                document.genre == Genre::Drawing
                    || seen.insert(Random::seeded(&format!("{} {line}", document.language)).next())
            });
            document.text = lines.collect::<Vec<_>>().join("\n").nfc().collect();
        }
        self.documents.retain(|document| !document.text.is_empty());
        self.documents
    }
}

/// Whether `line` has the commonest marks of having been read in the wrong encoding.
pub fn is_damaged(line: &str) -> bool {
    let is_remnant = |character| matches!(character, '\u{80}'..='\u{9f}' | '\u{fffd}' | '\u{feff}');
    let is_misread_utf8 = |(lead, trail)| {
        matches!(lead, 'Â' | 'Ã' | 'Ä' | 'Å' | 'Ð' | 'Ă') && matches!(trail, '\u{a1}'..='\u{bf}')
    };
    !line.is_ascii()
        && (line.contains(is_remnant)
            || ["â€", "ďż˝", "ï¿½"].iter().any(|mark| line.contains(mark))
            || line.chars().zip(line.chars().skip(1)).any(is_misread_utf8))
}

/// The tag for a locale such as `pt_BR` or `zh-tw`: its language, and its script if that is unusual.
pub fn language_tag(locale: &str) -> String {
    let locale = locale.to_ascii_lowercase();
    let subtags: Vec<&str> = locale.split(['-', '_', '@', '.']).collect();
    let has = |wanted: &[&str]| subtags[1..].iter().any(|subtag| wanted.contains(subtag));
    match subtags[0] {
        "zh" if has(&["hant", "tw", "hk", "mo"]) => "zh-Hant".to_owned(),
        "zh" => "zh-Hans".to_owned(),
        "no" => "nb".to_owned(),
        language if has(&["latn", "latin"]) && !["az", "uz"].contains(&language) => {
            format!("{language}-Latn")
        }
        language if has(&["cyrl"]) && language != "sr" => format!("{language}-Cyrl"),
        language => language.to_owned(),
    }
}
