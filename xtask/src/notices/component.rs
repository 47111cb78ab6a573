//! Somebody else's package, with the licence files that it came with.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub struct Component {
    /// Its name and version, and whatever else is to be said of it.
    pub title: String,
    pub texts: BTreeSet<String>,
}

/// The texts of the licence files in `folder`, or in a Python package's metadata there.
pub fn licence_files(folder: &Path) -> Result<BTreeSet<String>> {
    const NAMES: [&str; 6] = ["licen", "unlicen", "copying", "copyright", "notice", "thirdparty"];
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        NAMES.iter().any(|start| name.starts_with(start)) || name.ends_with(".dist-info")
    });
    let mut texts = BTreeSet::new();
    for entry in entries {
        let path = entry?.into_path();
        // Licences may also be a package's subject.
        let is_data = path.extension().is_some_and(|end| end == "json" || end == "js");
        if path.is_file() && !is_data {
            let bytes = fs::read(&path).with_context(|| path.display().to_string())?;
            texts.insert(tidy(&String::from_utf8_lossy(&bytes)));
        }
    }
    Ok(texts)
}

/// The MIT licence, for a package that names it and leaves it out.
pub fn mit_licence(copyrights: &[String]) -> String {
    let (_our_copyright, terms) =
        include_str!("../../../LICENSE-MIT").split_once("\n\n").expect("it has paragraphs");
    format!("{}\n\n{}", copyrights.join("\n"), terms.trim())
}

fn tidy(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim_end)).join("\n").trim_matches('\n').to_owned()
}

/// Gives each text once, under the titles of all that have it. Texts that differ only in their
/// spacing are one.
pub fn render(introduction: &str, components: &[Component]) -> Result<String> {
    let mut sections = BTreeMap::new();
    for Component { title, texts } in components {
        ensure!(!texts.is_empty(), "{title} comes with no licence file");
        for text in texts {
            let words = Vec::from_iter(text.split_whitespace());
            sections.entry(words).or_insert((BTreeSet::new(), text)).0.insert(title.as_str());
        }
    }
    let mut notices = introduction.to_owned();
    for (titles, text) in BTreeSet::from_iter(sections.into_values()) {
        let (rule, titles) = ("=".repeat(80), Vec::from_iter(titles).join("\n"));
        notices += &format!("\n{rule}\n{titles}\n{rule}\n\n{text}\n");
    }
    Ok(notices)
}
