//! Finds every encoding fault in files, folders and responses.
//!
//! `document` runs the rules that need one file alone, and `site` those that need its neighbours.

mod bytes;
mod characters;
mod declarations;
mod direction;
mod document;
mod fix;
mod header;
mod headers;
mod labels;
mod mojibake;
mod prose;
mod references;
mod site;
mod surroundings;
mod template;

use std::path::{Path, PathBuf};

use document::{Origin, inspect};
use fix::Fix;
pub use surroundings::Surroundings;

use crate::htaccess::Server;
use crate::kind::Kind;
use crate::tree::Tree;
use crate::{Backup, Error, Progress, Purpose, Report, Rule, Settings, Undone, parallel};

/// Checks files and responses.
///
/// ```
/// use bukva_site::{Checker, Response, Rule};
///
/// let body = "<!doctype html><meta charset=latin1><p>Déjà vu".as_bytes();
/// let report = Checker::default().check_response(&Response { name: "page", content_types: &[], body });
/// assert_eq!(report.findings[0].rule, Rule::WrongDeclaration);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    /// Which rules and paths count.
    pub settings: Settings,
    /// Whether to apply, to files, the fixes that cannot change what a page means.
    pub fix: bool,
    /// Where the files are saved before they are fixed, in place of [`Backup::default_store`].
    pub backup_store: Option<PathBuf>,
}

/// A document that is not a file.
#[derive(Clone, Copy, Debug)]
pub struct Response<'a> {
    /// The URL, or whatever else reports should call it.
    pub name: &'a str,
    /// The values of its Content-Type headers.
    pub content_types: &'a [Vec<u8>],
    /// Its bytes.
    pub body: &'a [u8],
}

impl Checker {
    /// Checks a file, or a folder and all below it. `.htaccess` files stand for the server.
    pub fn check_path(&self, path: &Path, progress: Progress) -> Result<Report, Error> {
        self.check_path_among(path, &Surroundings::of([path]), progress)
    }

    /// Like [`Self::check_path`], for one of several paths that share their `surroundings`.
    pub fn check_path_among(
        &self,
        path: &Path,
        surroundings: &Surroundings,
        progress: Progress,
    ) -> Result<Report, Error> {
        let mut report = Report::default();
        // A run that was cut short is taken back before the files are read.
        let mut backup = None;
        if self.fix && self.store().is_ok_and(|store| Backup::exists(path, &store)) {
            backup.insert(Backup::open(path, &self.store()?)?).recover(progress)?;
        }
        let tree = Tree::walk(path, &self.settings, &mut report.failures)?;
        let (server, surroundings) = (Server::read(&tree), self.fix.then_some(surroundings));
        let site = site::Site { settings: &self.settings, server, tree, surroundings };
        let mut checked = site.check(progress);
        if self.fix {
            let planned =
                parallel::map("fixing", progress, &checked, |index, outcome| match outcome {
                    Ok(Some(checked)) => Fix::plan(&site.tree.files[index], checked),
                    _ => Ok(None),
                });
            let mut fixes = Vec::new();
            for result in planned {
                match result {
                    Ok(fix) => fixes.extend(fix),
                    Err(error) => report.failures.push(error),
                }
            }
            if !fixes.is_empty() {
                let backup = backup.map_or_else(|| Backup::open(path, &self.store()?), Ok)?;
                let (fixed, failures) = backup.revise(Purpose::Fix, &fixes, progress)?;
                report.fixed = fixed;
                report.failures.extend(failures);
                checked = site.check(progress);
            }
        }
        for result in checked {
            match result {
                Ok(None) => {}
                Ok(Some(checked)) => {
                    report.files += 1;
                    report.findings.extend(checked.findings);
                }
                Err(error) => report.failures.push(error),
            }
        }
        Ok(report)
    }

    /// Undoes the last fixes of `path`. For a folder that has none of its own, undoes those of the
    /// files and folders in it that were fixed by name.
    pub fn undo(&self, path: &Path, progress: Progress) -> Result<Undone, Error> {
        let store = self.store()?;
        let own = Backup::open(path, &store)?;
        if own.can_undo(Purpose::Fix)? {
            return own.undo(Purpose::Fix, progress);
        }
        drop(own);
        let tree = Tree::walk(path, &Settings::default(), &mut Vec::new())?;
        let below = tree.files.iter().map(|file| &file.relative).chain(&tree.folders);
        let mut all = None::<Undone>;
        for path in below.map(|relative| tree.root.join(relative)) {
            if !Backup::exists(&path, &store) {
                continue;
            }
            let backup = Backup::open(&path, &store)?;
            if backup.can_undo(Purpose::Fix)? {
                let (undone, all) =
                    (backup.undo(Purpose::Fix, progress)?, all.get_or_insert_default());
                all.restored += undone.restored;
                all.deleted.extend(undone.deleted);
                all.failures.extend(undone.failures);
            }
        }
        all.ok_or_else(|| {
            Error::refused(path, format!("there is no fix to undo in {}", store.display()))
        })
    }

    fn store(&self) -> Result<PathBuf, Error> {
        self.backup_store.clone().or_else(Backup::default_store).ok_or(Error::NoBackupStore)
    }

    /// Checks a document as it came from a server, or from standard input.
    pub fn check_response(&self, response: &Response) -> Report {
        let Response { name, content_types, body } = *response;
        let joined = content_types.join(&b", "[..]);
        let kind = match bukva::MediaType::parse(&joined) {
            Some(media_type) => match media_type.kind() {
                Some(bukva::Kind::Html) => Kind::Html,
                Some(bukva::Kind::Xml) => Kind::Xml,
                Some(bukva::Kind::Css) => Kind::Css,
                Some(bukva::Kind::Text) if media_type.is("text/plain") => Kind::Text,
                Some(_) => Kind::Script,
                None => return Report::default(),
            },
            None => Kind::of_unnamed(body),
        };
        let sniffer = kind.sniffer(None).content_types(content_types);
        let wants = |rule: Rule| self.settings.reports(rule, Path::new(""), Path::new(""));
        let origin =
            Origin { name, kind, sniffer, content_types, sender: "the header says", wants: &wants };
        let checked = inspect(body, origin, |_, _| Vec::new());
        Report {
            findings: checked.map_or(Vec::new(), |checked| checked.findings),
            files: 1,
            ..Report::default()
        }
    }
}
