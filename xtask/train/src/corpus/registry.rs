//! Fetches packages with each registry's own client, into `target/train`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::FOLDER;
use super::packages::{LINGUA, LINGUA_VERSION};

#[derive(Clone, Copy)]
pub enum Registry {
    PyPi,
    Npm,
}

/// The folder that holds the package's files.
pub fn fetch(shell: &Shell, (registry, name, version): (Registry, &str, &str)) -> Result<PathBuf> {
    let _guard = shell.push_dir(shell.create_dir(FOLDER)?);
    let folder = shell.current_dir().join(format!("{name}-{version}"));
    if folder.exists() {
        return Ok(folder);
    }
    // An interrupted download must not pass for a whole one.
    let partial = shell.current_dir().join("package");
    shell.remove_path(&partial)?;
    match registry {
        Registry::PyPi => {
            let options = ["--quiet", "--no-deps", "--no-compile", "--ignore-requires-python"];
            cmd!(shell, "python3 -m pip install {options...} --target {partial} {name}=={version}")
                .run()?;
        }
        Registry::Npm => {
            let archive = cmd!(shell, "npm pack --silent {name}@{version}").read()?;
            cmd!(shell, "tar xzf {archive}").run()?;
            shell.remove_path(archive)?;
        }
    }
    fs::rename(partial, &folder)?;
    Ok(folder)
}

/// The folder of each of Lingua's crates, by its language's tag.
///
/// Cargo downloads them as an empty package's dependencies, and says where they are.
pub fn fetch_lingua(shell: &Shell) -> Result<BTreeMap<&'static str, PathBuf>> {
    let _guard = shell.push_dir(shell.create_dir(FOLDER)?);
    let crate_name = |language| format!("lingua-{language}-language-model");
    let mut manifest = "[workspace]\n[package]\nname = 'text'\nedition = '2024'\n".to_owned();
    for (language, _) in LINGUA {
        manifest +=
            &format!("[dependencies.{}]\nversion = '={LINGUA_VERSION}'\n", crate_name(language));
    }
    shell.write_file("lingua/Cargo.toml", manifest)?;
    shell.write_file("lingua/src/lib.rs", "")?;
    let command =
        cmd!(shell, "cargo metadata --format-version=1 --manifest-path=lingua/Cargo.toml");
    let metadata: Value = serde_json::from_str(&command.quiet().read()?)?;
    let folder = |language| {
        let packages = metadata["packages"].as_array()?;
        let package = packages.iter().find(|package| package["name"] == crate_name(language))?;
        Some(Path::new(package["manifest_path"].as_str()?).parent()?.to_owned())
    };
    let folders = LINGUA.iter().map(|&(language, tag)| Some((tag, folder(language)?)));
    folders.collect::<Option<_>>().context("unexpected output from cargo metadata")
}
