//! Whole sites, checked and converted through the public API.

#[cfg(target_os = "linux")]
mod apache;
#[cfg(target_os = "linux")]
mod applications;
#[cfg(target_os = "linux")]
mod browser;
mod check;
mod code;
mod convert;
#[cfg(target_os = "linux")]
mod daemon;
mod fixes;
#[cfg(target_os = "linux")]
mod handbook;
#[cfg(target_os = "linux")]
mod htaccess;
mod in_place;
mod properties;
mod reports;
mod safety;
#[cfg(windows)]
mod windows;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bukva::Encoding;
use bukva_site::{Checker, Converter, Destination, Plan, Progress, Report};
use tempfile::TempDir;

const QUIET: Progress = &|_, _, _| ();

const RUSSIAN: &str = "Вчера в нашей библиотеке открылась выставка старых книг и писем.";
const JAPANESE: &str = "今日は図書館で古い本と手紙の展示が始まりました。";

fn encode(text: &str, encoding: &str) -> Vec<u8> {
    encoding.parse::<Encoding>().unwrap().encode(text).unwrap().into_owned()
}

/// A site in a temporary folder.
struct Site(TempDir);

impl Site {
    /// Each file is given as its path, its encoding and its text.
    fn new(files: &[(&str, &str, &str)]) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, encoding, text)| site.write(path, &encode(text, encoding)));
        site
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, path: &str, bytes: &[u8]) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Makes a file doubtful, with bytes that mean nothing in a Japanese encoding.
    fn damage(&self, path: &str) {
        self.write(path, &[self.bytes(path), b"\x85\x40".to_vec()].concat());
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.root().join(path)).unwrap()
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap_or_else(|_| panic!("{path} is not UTF-8"))
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(self.root()).into_iter().map(Result::unwrap);
        let files = files.filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| {
                (
                    entry.path().strip_prefix(self.root()).unwrap().into(),
                    fs::read(entry.path()).unwrap(),
                )
            })
            .collect()
    }

    fn check(&self, checker: &Checker) -> Report {
        checker.check_path(self.root(), QUIET).unwrap()
    }

    /// A checker that fixes, and keeps its backups in this folder.
    fn fixer(&self) -> Checker {
        Checker { fix: true, backup_store: Some(self.root().into()), ..Checker::default() }
    }

    fn plan(&self, converter: &Converter) -> Plan {
        converter.plan(self.root(), Destination::InPlace, QUIET).unwrap()
    }

    /// The converted copy, on which a second run must find nothing to do, and the findings.
    fn convert_with(&self, converter: &Converter) -> (Self, Vec<String>) {
        let (mut plan, copy) = (self.plan(converter), Self::new(&[]));
        plan.write_copy(copy.root(), QUIET).unwrap();
        assert!(plan.report.failures.is_empty(), "{:?}", plan.report.failures);
        let again: Vec<_> =
            copy.plan(converter).changes().iter().map(ToString::to_string).collect();
        assert!(again.is_empty(), "a second run changes {again:?}");
        (copy, self.summary(&plan.report))
    }

    fn convert(&self) -> (Self, Vec<String>) {
        self.convert_with(&Converter::default())
    }

    /// Each finding as `path rule`.
    fn summary(&self, report: &Report) -> Vec<String> {
        let relative = |path: &str| {
            Path::new(path)
                .strip_prefix(self.root())
                .unwrap()
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/")
        };
        report
            .findings
            .iter()
            .map(|finding| format!("{} {}", relative(&finding.path), finding.rule))
            .collect()
    }
}
