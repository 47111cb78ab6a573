//! A set of files whose encodings are known: a ZIP file or a folder with a `sources.tsv`.
//!
//! The table's first line names its columns. The first column is a file's name, in any folder of
//! the set, and the second its encoding. If there is a column `origin`, only the rows where it says
//! `wild` are read: the others were written for tests.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bukva::Encoding;
use walkdir::WalkDir;

const TABLE: &str = "sources.tsv";

pub(crate) fn is_set(path: &Path) -> bool {
    path.is_file() || path.join(TABLE).is_file()
}

/// Each file's encoding and bytes.
pub(crate) fn read(set: &Path) -> Result<Vec<(Encoding, Vec<u8>)>> {
    let files = if set.is_file() { unzip(set) } else { read_folder(set) };
    let files = files.with_context(|| format!("cannot read {}", set.display()))?;
    let file = |name| files.get(name).with_context(|| format!("{} has no {name}", set.display()));
    let table = String::from_utf8_lossy(file(TABLE)?);
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let origin = rows.next().and_then(|head| head.iter().position(|&column| column == "origin"));
    let mut labelled = Vec::new();
    for row in rows.filter(|row| origin.is_none_or(|column| row.get(column) == Some(&"wild"))) {
        let [name, label, ..] = row[..] else { continue };
        let bytes = file(name)?;
        // Python's `utf_16` and `utf_8_sig` leave the choice to the byte order mark.
        let label = encoding_rs::Encoding::for_bom(bytes).map_or(label, |(codec, _)| codec.name());
        labelled.push((label.parse()?, bytes.clone()));
    }
    Ok(labelled)
}

/// The suites need Python anyway, and it saves every one of them building a ZIP reader.
fn unzip(path: &Path) -> Result<HashMap<String, Vec<u8>>> {
    let folder = tempfile::tempdir()?;
    let mut python = Command::new("python3");
    python.args(["-m", "zipfile", "--extract"]).args([path, folder.path()]);
    ensure!(python.status().context("cannot run python3")?.success(), "it is no ZIP file");
    read_folder(folder.path())
}

fn read_folder(folder: &Path) -> Result<HashMap<String, Vec<u8>>> {
    let mut files = HashMap::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.path().is_file() {
            files.insert(entry.file_name().display().to_string(), fs::read(entry.path())?);
        }
    }
    Ok(files)
}
