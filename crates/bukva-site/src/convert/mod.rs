//! Moves a site to UTF-8.
//!
//! `site` judges each file's encoding, `ties` finds which files must stay as they are, `draft` and
//! `apache` work out the new bytes, and only then does `copy` or `backup` write anything.

mod apache;
mod copy;
mod dependants;
mod draft;
mod entry;
mod hazards;
mod judge;
mod named;
mod neighbours;
mod obstacles;
mod plan;
mod query;
mod recipe;
mod site;
mod source;
mod ties;
mod vocabulary;

use std::io::{self, Write};
use std::path::Path;

use bukva::Encoding;
use draft::{Draft, Target};
use entry::{Entry, Hold};
use judge::Evidence;
use plan::Content;
pub use plan::{Change, Plan};
use site::{Site, Slot};
use ties::Ties;

use crate::file::{self, shown};
use crate::kind::Kind;
use crate::outline::Link;
use crate::tree::Tree;
use crate::{Error, Finding, Progress, Report, Rule, Settings, parallel};

/// Works out conversions.
///
/// ```
/// let converter = bukva_site::Converter::default();
/// let mut page = Vec::new();
/// let report = converter.convert_bytes("page", b"<meta charset=latin1>D\xe9j\xe0 vu", &mut page)?;
/// assert_eq!(page, "<meta charset=utf-8>Déjà vu".as_bytes());
/// assert!(report.findings.is_empty());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Converter {
    /// The encoding of the files whose own bytes and declarations do not settle it. For one file,
    /// its encoding whatever it declares, unless it is UTF-8.
    pub from: Option<Encoding>,
    /// Files that these exclude are left as they are, and stay readable.
    pub settings: Settings,
}

/// Where the converted files will be served from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Where they are now, so that `.htaccess` files above them still apply.
    InPlace,
    /// Somewhere else.
    Copy,
}

impl Converter {
    /// Plans the conversion of a folder or a file. Nothing is written.
    pub fn plan(
        &self,
        path: &Path,
        destination: Destination,
        progress: Progress,
    ) -> Result<Plan, Error> {
        let mut report = Report::default();
        // Excluded files are listed too, as a copy has them and pages may load them.
        let tree = Tree::walk(path, &Settings::default(), &mut report.failures)?;
        let mut site = Site::read(tree, self.from, progress, &mut report.failures);
        self.hold_out_of_reach(&mut site, destination);
        let drafts = draft_all(&mut site, progress, &mut report.failures);

        let mut later_findings = Vec::new();
        let settings = apache::rewrite(&site, &mut later_findings);
        later_findings.extend(odd_names(&site.tree));

        let (Site { tree, slots, .. }, mut changes) = (site, Vec::new());
        for ((file, slot), draft) in tree.files.iter().zip(slots).zip(drafts) {
            let Slot::Text(entry) = slot else { continue };
            report.files += 1;
            report.findings.extend(entry.findings());
            let Some(Draft { recipe, advice }) = draft else { continue };
            report.findings.extend(advice);
            changes.extend(recipe.map(|recipe| Change {
                path: file.path.clone(),
                relative: file.relative.clone(),
                content: Content::Converted { source: entry.source, recipe },
            }));
        }
        for (relative, new) in settings {
            let path = tree.root.join(&relative);
            let old = path.exists().then(|| file::read(&path)).transpose()?;
            changes.push(Change { path, relative, content: Content::Settings { old, new } });
        }
        report.findings.extend(later_findings);
        Ok(Plan { report, tree, changes })
    }

    /// Converts one document that has no site around it. If it is left alone, its bytes are written
    /// as they were.
    pub fn convert_bytes(
        &self,
        name: &str,
        bytes: &[u8],
        out: &mut dyn Write,
    ) -> io::Result<Report> {
        let evidence = Evidence { named: self.from, is_named_alone: true, ..Evidence::default() };
        let kind = Kind::of_unnamed(bytes);
        let Some((mut entry, text)) = Entry::examine(name, bytes, kind, evidence) else {
            return out.write_all(bytes).map(|()| Report::default());
        };
        let (mut recipe, mut findings) = (None, Vec::new());
        if !entry.is_held() {
            match draft::draft(name, &text, &entry, Ties::default(), |_| Target::Outside) {
                Ok(draft) => (recipe, findings) = (draft.recipe, draft.advice),
                Err(reason) => entry.hold = Hold::because(name, reason),
            }
        }
        match recipe {
            Some(recipe) => recipe.write(&text, out)?,
            None => out.write_all(bytes)?,
        }
        findings.extend(entry.findings());
        Ok(Report { findings, files: 1, ..Report::default() })
    }

    /// Holds the files that the user excludes, and those whose header we cannot change.
    fn hold_out_of_reach(&self, site: &mut Site, destination: Destination) {
        for index in 0..site.slots.len() {
            let (file, Some(entry)) = (&site.tree.files[index], site.entry(index)) else {
                continue;
            };
            let fixed_header = site.server.directive_for(&file.relative, entry.kind).filter(|it| {
                let is_left_behind = destination == Destination::Copy
                    && (site.tree.is_one_file || !it.folder.starts_with(&site.tree.real_root));
                it.told.is_some_and(|it| it != Encoding::UTF_8)
                    && apache::editable_folder(site, it).is_none()
                    && !is_left_behind
            });
            let hold = match fixed_header {
                _ if self.settings.excludes(&site.tree.real_root, &file.relative) => Hold::Quiet,
                Some(directive) if !entry.is_held() && entry.old != Some(Encoding::UTF_8) => {
                    let folder = shown(&directive.folder);
                    let reason = format!(
                        "the .htaccess in {folder} names its old encoding, and is not being converted"
                    );
                    Hold::because(&file.shown(), &reason)
                }
                _ => continue,
            };
            if let Some(entry) = site.entry_mut(index) {
                entry.hold = hold;
            }
        }
    }
}

/// Drafts every file that is free to change. A file that fails its proof is held, which may hold
/// others, so then all start again.
fn draft_all(site: &mut Site, progress: Progress, failures: &mut Vec<Error>) -> Vec<Option<Draft>> {
    loop {
        let ties = ties::tie(site);
        let results = parallel::map("proving", progress, &site.tree.files, |index, file| {
            let entry = site.entry(index).filter(|entry| !entry.is_held())?;
            Some(entry.source.with_text(&file.path, |text| {
                let find =
                    |link: &Link| entry.outline.target(link, text, &file.relative, &site.tree);
                draft::draft(&file.shown(), text, entry, ties[index], |link| match find(link) {
                    Some(target) if ties[target].keeps_old => Target::Held,
                    Some(_) => Target::Converted,
                    None => Target::Outside,
                })
            }))
        });
        let mut drafts = Vec::new();
        for (index, result) in results.into_iter().enumerate() {
            match result {
                None => drafts.push(None),
                Some(Ok(Ok(draft))) => drafts.push(Some(draft)),
                Some(Ok(Err(reason))) => {
                    let hold = Hold::because(&site.tree.files[index].shown(), reason);
                    if let Some(entry) = site.entry_mut(index) {
                        entry.hold = hold;
                    }
                }
                Some(Err(unreadable)) => {
                    failures.push(unreadable);
                    site.slots[index] = Slot::Opaque;
                }
            }
        }
        if drafts.len() == site.slots.len() {
            return drafts;
        }
    }
}

fn odd_names(tree: &Tree) -> impl Iterator<Item = Finding> {
    let paths =
        tree.files.iter().map(|file| &file.relative).chain(&tree.folders).chain(&tree.symlinks);
    let odd = paths.filter(|path| path.file_name().is_some_and(|name| name.to_str().is_none()));
    odd.map(|path| {
        Finding::new(
            Rule::FileName,
            &shown(&tree.root.join(path)),
            "this name is not UTF-8, and is kept",
        )
    })
}
