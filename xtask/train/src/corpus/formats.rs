//! Takes the lines of text out of the packages' files.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use bukva::charref;
use regex::Regex;
use serde_json::Value;

use crate::random::Random;

#[derive(Clone, Copy)]
pub enum Format {
    /// The translations in a compiled gettext catalogue.
    Catalogue,
    /// A translation of the Universal Declaration of Human Rights, in HTML.
    Declaration,
    /// Every string in a JSON file.
    JsonStrings,
    /// The lines of a JSON file's strings that are not ASCII.
    JsonExcerpts,
    /// The strings between double quotes in source code.
    Literals,
    /// The lines of any file that are not ASCII.
    Excerpts,
    /// CLDR's patterns for amounts and its currency signs, filled with numbers.
    Patterns,
    /// CLDR's alphabet of a language, as people list it.
    Exemplars,
    /// The letters of a FIGlet font, if it draws with more than ASCII.
    Font,
}

/// A longer line is minified code or data.
const LONGEST_EXCERPT: usize = 600;

impl Format {
    /// The lines of a file, and its language if it names one.
    pub fn read(self, name: &str, bytes: &[u8]) -> Result<(Vec<String>, Option<String>)> {
        let text = || String::from_utf8_lossy(bytes);
        let json = || serde_json::from_slice::<Value>(bytes);
        let lines = match self {
            Self::Catalogue => catalogue(bytes).context("a damaged catalogue")?,
            Self::Declaration => return declaration(&text()).context("a declaration with no body"),
            Self::JsonStrings => strings(&json()?).flat_map(lines).collect(),
            Self::JsonExcerpts => strings(&json()?).flat_map(excerpts).collect(),
            Self::Literals => literals(&text()),
            Self::Excerpts if name.ends_with(".html") => {
                excerpts(&charref::unescape(&text(), charref::Context::Text)).collect()
            }
            Self::Excerpts => excerpts(&text()).collect(),
            Self::Patterns => amounts(&json()?, &mut Random::seeded(name)),
            Self::Exemplars => alphabets(&json()?),
            Self::Font if bytes.is_ascii() => Vec::new(),
            Self::Font => font(&text()),
        };
        Ok((lines, None))
    }
}

fn lines(text: &str) -> impl Iterator<Item = String> {
    text.split(['\n', '\r', '\0']).map(str::to_owned)
}

fn excerpts(text: &str) -> impl Iterator<Item = String> {
    lines(text).filter(|line| !line.is_ascii() && line.len() <= LONGEST_EXCERPT)
}

fn strings(value: &Value) -> Box<dyn Iterator<Item = &str> + '_> {
    match value {
        Value::String(text) => Box::new([text.as_str()].into_iter()),
        Value::Array(items) => Box::new(items.iter().flat_map(strings)),
        Value::Object(fields) => Box::new(fields.values().flat_map(strings)),
        _ => Box::new([].into_iter()),
    }
}

/// Reads the little-endian form of <https://www.gnu.org/software/gettext/manual/html_node/MO-Files.html>.
fn catalogue(bytes: &[u8]) -> Option<Vec<String>> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let string = |table: usize, index: usize| {
        bytes.get(number(table + 8 * index + 4)?..)?.get(..number(table + 8 * index)?)
    };
    let (count, originals, translations) = (number(8)?, number(12)?, number(16)?);
    let mut found = Vec::new();
    for index in 0..count {
        let (original, translation) = (string(originals, index)?, string(translations, index)?);
        // The entry with no original is the header.
        if !original.is_empty() && original != translation {
            found.extend(lines(&String::from_utf8_lossy(translation)));
        }
    }
    Some(found)
}

fn declaration(html: &str) -> Option<(Vec<String>, Option<String>)> {
    let (head, body) = html.split_once("<body")?;
    let language = head.split_once(" lang=\"").and_then(|(_, rest)| rest.split('"').next());
    let passages = body.split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim()));
    let unescape = |passage| charref::unescape(passage, charref::Context::Text).into_owned();
    Some((passages.map(unescape).collect(), language.map(str::to_owned)))
}

fn literals(source: &str) -> Vec<String> {
    static LITERAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""([^"\\]*)""#).expect("a valid pattern"));
    let translated = source.lines().filter(|line| !line.ends_with("// untranslated"));
    let found = translated.flat_map(|line| LITERAL.captures_iter(line));
    let is_code = |text: &String| text.contains(['_', '#']) || text.contains("{{");
    found.map(|captures| captures[1].to_owned()).filter(|text| !is_code(text)).collect()
}

fn amounts(json: &Value, random: &mut Random) -> Vec<String> {
    let mut patterns = Vec::new();
    collect_patterns(json, &mut patterns);
    // In CLDR `¤` is only a placeholder.
    patterns.retain(|pattern| {
        !pattern.is_ascii() && !pattern.contains("{1}") && !pattern.contains('¤')
    });
    patterns.sort();
    patterns.dedup();
    let mut number = || match random.below(4) {
        0 => format!("{}.{}", random.below(100), random.below(10)),
        1 => format!("{},{:02}", random.below(1000), random.below(100)),
        _ => random.below(200).to_string(),
    };
    patterns.iter().map(|pattern| pattern.replace("{0}", &number())).collect()
}

fn collect_patterns(json: &Value, patterns: &mut Vec<String>) {
    for (key, value) in json.as_object().into_iter().flatten() {
        match (key.as_str(), value.as_str()) {
            // Units that are spelled out are plain words.
            ("long" | "minimalPairs", _) => {}
            ("symbol", Some(sign)) => {
                patterns.extend([format!("{sign}{{0}}"), format!("{{0}} {sign}")]);
            }
            (_, Some(pattern)) if pattern.contains("{0}") => patterns.push(pattern.to_owned()),
            _ => collect_patterns(value, patterns),
        }
    }
}

/// The whole alphabet and its letters beyond ASCII, in each case, run together and apart.
fn alphabets(json: &Value) -> Vec<String> {
    /// More than this is a script of syllables or ideographs.
    const MOST_LETTERS: usize = 100;
    let locales = json["main"].as_object().into_iter().flat_map(|locales| locales.values());
    let sets = locales.filter_map(|locale| locale["characters"]["exemplarCharacters"].as_str());
    let mut lists = Vec::new();
    for set in sets.filter(|set| !set.contains(['-', '\\'])) {
        let all: Vec<char> = set.chars().filter(|letter| letter.is_alphabetic()).collect();
        let special = all.iter().copied().filter(|letter| !letter.is_ascii()).collect();
        for letters in [all, special].into_iter().filter(|list| list.len() <= MOST_LETTERS) {
            let letters: Vec<String> = letters.iter().map(char::to_string).collect();
            lists.push(
                letters.iter().map(|letter| letter.clone() + &letter.to_uppercase()).collect(),
            );
            for separator in ["", " ", ", "] {
                let list = letters.join(separator);
                lists.extend([list.to_uppercase(), list]);
            }
        }
    }
    lists
}

fn font(source: &str) -> Vec<String> {
    let rows = source.lines().filter(|line| line.ends_with('@') && !line.is_ascii());
    rows.map(|row| row.trim_end_matches('@').replace('$', " ")).collect()
}
