//! The crates that end up in a binary.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use super::component::{Component, licence_files, mit_licence};

pub const INTRODUCTION: &str = "\
Notices for the crates that this build of bukva links

It links the crates below, unchanged, and Rust's standard library, which is copyright The Rust
Project Contributors, under MIT OR Apache-2.0. The source code of each crate, including those under
the Mozilla Public License, is at https://crates.io/crates/NAME/VERSION.
";

/// Folders with somebody else's code, under its own licence, inside a crate.
const BUNDLED: [(&str, &str); 3] =
    [("zstd-sys", "zstd"), ("ring", "third_party/fiat"), ("ring", "src/polyfill/once_cell")];

pub fn linked(shell: &Shell, packages: &[&str], target: &str) -> Result<Vec<Component>> {
    // `cargo metadata` would give the features of the whole workspace, and so too many crates.
    let tree = cmd!(shell, "cargo tree --locked --edges=normal,no-proc-macro --prefix=none")
        .args(packages.iter().flat_map(|package| ["--package", package]))
        .args(["--target", target])
        .read()?;
    let linked = BTreeSet::from_iter(tree.lines().filter_map(|line| {
        let (name, rest) = line.split_once(" v")?;
        Some((name, rest.split(' ').next()?))
    }));
    let metadata = cmd!(shell, "cargo metadata --locked --format-version=1 --all-features")
        .args(["--filter-platform", target])
        .read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let known = metadata["packages"].as_array().context("cargo metadata lists no packages")?;
    let mut components = Vec::new();
    for (name, version) in linked {
        let package =
            known.iter().find(|package| package["name"] == name && package["version"] == version);
        let package = package.with_context(|| format!("cargo metadata lacks {name}"))?;
        // Our own crates have no source.
        if !package["source"].is_null() {
            let licence = package["license"].as_str().unwrap_or("see its licence file");
            let title = format!("{name} {version} ({licence})");
            components.push(Component { title, texts: licence_texts(package, known)? });
        }
    }
    Ok(components)
}

/// A few crates leave their licence out of their package. Another from the same repository may have
/// it, and the MIT licence needs only the lines of copyright.
fn licence_texts(package: &Value, known: &[Value]) -> Result<BTreeSet<String>> {
    let is_sibling = |other: &&Value| {
        package["repository"].is_string()
            && ["repository", "license"].iter().all(|key| other[key] == package[key])
    };
    for candidate in [package].into_iter().chain(known.iter().filter(is_sibling)) {
        let bundled = BUNDLED.iter().filter(|(owner, _)| candidate["name"] == *owner);
        let mut texts = BTreeSet::new();
        for name in bundled.map(|(_, name)| *name).chain([""]) {
            texts.extend(licence_files(&folder(candidate, name)?)?);
        }
        if !texts.is_empty() {
            return Ok(texts);
        }
    }
    let is_mit = package["license"] == "MIT";
    Ok(if is_mit { [mit_licence(&copyrights(package)?)].into() } else { BTreeSet::new() })
}

/// A line for each author, and those that the source files have.
fn copyrights(package: &Value) -> Result<Vec<String>> {
    let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut lines = BTreeSet::from_iter(authors.map(|name| format!("Copyright (c) {name}")));
    for entry in WalkDir::new(folder(package, "src")?) {
        let source = std::fs::read_to_string(entry?.path()).unwrap_or_default();
        let found = source.lines().filter_map(|line| Some(&line[line.find("Copyright ")?..]));
        lines.extend(found.map(str::to_owned));
    }
    Ok(Vec::from_iter(lines))
}

fn folder(package: &Value, name: &str) -> Result<PathBuf> {
    let manifest = package["manifest_path"].as_str().context("a crate has no manifest")?;
    Ok(Path::new(manifest).with_file_name(name))
}
