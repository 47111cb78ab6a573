//! Lists the packages of text for `cargo xtask notices`, which reads their licences.

use std::collections::BTreeMap;

use anyhow::Result;
use xshell::Shell;

use super::packages::{JIEBA, LINGUA, LINGUA_VERSION, OPENCC, SOURCES};
use super::registry::{self, Registry};

/// Every package but Lingua's, by its name and version.
fn packages() -> BTreeMap<String, (Registry, &'static str, &'static str)> {
    let sources = SOURCES.iter().map(|source| (source.registry, source.package, source.version));
    let named = |package: (_, &'static str, &'static str)| {
        (format!("{} {}", package.1, package.2), package)
    };
    sources.chain([JIEBA, OPENCC]).map(named).collect()
}

fn lingua_package(language: &str) -> String {
    format!("lingua-{language}-language-model {LINGUA_VERSION}")
}

/// Prints a line for each package: its name and version, a tab and its folder.
pub fn print(shell: &Shell) -> Result<()> {
    for (name, package) in packages() {
        println!("{name}\t{}", registry::fetch(shell, package)?.display());
    }
    let folders = registry::fetch_lingua(shell)?;
    for (language, tag) in LINGUA {
        println!("{}\t{}", lingua_package(language), folders[tag].display());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notices_name_every_package() {
        let notices = include_str!("../../../../crates/bukva/NOTICES.txt");
        let lingua = LINGUA.map(|(language, _)| lingua_package(language));
        for name in packages().into_keys().chain(lingua) {
            assert!(notices.lines().any(|line| line == name), "{name}: run cargo xtask notices");
        }
    }
}
