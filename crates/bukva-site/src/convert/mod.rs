//! Moves a site to UTF-8.
//!
//! Each stage takes the values of those before it, and gives a new one:
//!
//! 1. `site` reads every file into a `Source`, and `decide` finds its encoding from `clues`.
//! 2. `relabel` follows the charset through code and settings, to the labels that must change.
//! 3. `holds` finds the files that must stay as they are, and `ties` how each stands to the rest.
//! 4. `draft` and `apache` work out the new bytes, which make the `Plan`.
//!
//! Only then does `copy` or [`Backup::apply`](crate::Backup::apply) write anything.

mod apache;
mod clues;
mod content;
mod copy;
mod decide;
mod draft;
mod fitted;
mod holds;
mod obstacles;
mod plan;
mod reach;
mod recipe;
mod relabel;
mod site;
mod source;
mod summary;
mod ties;
#[cfg(feature = "training")]
pub mod training;
mod vocabulary;
mod weights;

use std::io::{self, Write};
use std::path::Path;

use bukva::Encoding;
use draft::{Context, Draft};
use holds::{Hold, Holds};
use plan::Body;
pub use plan::{Change, Plan};
use reach::Reach;
use relabel::Relabelling;
use site::{Site, Slot};

use crate::file::{self, shown};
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
    /// Which encoding forms and queries are sent in afterwards.
    pub forms: Forms,
    /// Which files are left as they are, converted whatever their kind, or read in a given encoding,
    /// and which rules are reported.
    pub settings: Settings,
}

/// Which encoding forms and queries are sent in after a conversion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forms {
    /// UTF-8 if their handler is converted, and the old one if it is elsewhere or left alone.
    #[default]
    FollowHandlers,
    /// UTF-8, even where `accept-charset` has named another.
    Utf8,
    /// The old encoding.
    Keep,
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
        let site = Site::read(tree, self, progress, &mut report.failures);
        self.plan_site(site, destination, progress, report)
    }

    /// Converts one document that has no site around it. If it is left alone, its bytes are written
    /// as they were.
    pub fn convert_bytes(
        &self,
        name: &str,
        bytes: &[u8],
        out: &mut dyn Write,
    ) -> io::Result<Report> {
        let site = Site::of_document(name, bytes, self);
        let plan = self.plan_site(site, Destination::Copy, &|_, _, _| (), Report::default());
        let plan = plan.map_err(io::Error::other)?;
        match plan.changes.first() {
            Some(change) => change.write(out).map_err(io::Error::other)??,
            None => out.write_all(bytes)?,
        }
        Ok(plan.report)
    }

    fn plan_site(
        &self,
        site: Site,
        destination: Destination,
        progress: Progress,
        mut report: Report,
    ) -> Result<Plan, Error> {
        let reach = Reach::find(&site);
        let own_holds = holds::of_single_files(&site, &reach, self, destination);
        let relabelling = Relabelling::follow(&site, &own_holds);
        let (holds, drafts) =
            self.draft_all(&site, &reach, &relabelling, own_holds, progress, &mut report.failures);
        let settings = apache::rewrite(&site, &reach, &holds, self.from);

        let Site { tree, slots, .. } = site;
        let mut changes = Vec::new();
        let mut add = |relative: &Path, findings: Vec<Finding>| {
            let is_wanted =
                |found: &Finding| self.settings.reports(found.rule, &tree.real_root, relative);
            report.findings.extend(findings.into_iter().filter(is_wanted));
        };
        for (index, (slot, draft)) in slots.into_iter().zip(drafts).enumerate() {
            let (file, Slot::Text(source)) = (&tree.files[index], slot) else { continue };
            report.files += 1;
            let basis = Box::new(source.decision.basis());
            if let Some(Hold::Reported(finding)) = holds.get(index) {
                add(
                    &file.relative,
                    vec![Finding { basis: Some(basis.clone()), ..*finding.clone() }],
                );
            }
            add(&file.relative, draft.findings);
            changes.extend(draft.recipe.map(|recipe| Change {
                path: file.path.clone(),
                relative: file.relative.clone(),
                body: Body::Converted { content: source.content, recipe, basis },
            }));
        }
        for (relative, finding) in settings.findings.into_iter().chain(odd_names(&tree)) {
            add(&relative, vec![finding]);
        }
        for (relative, new) in settings.files {
            let path = tree.root.join(&relative);
            let old = file::read_if_there(&path)?;
            changes.push(Change { path, relative, body: Body::Settings { old, new } });
        }
        Ok(Plan { report, tree, changes })
    }

    /// Drafts every file. One that fails its proof is held, which may hold others, so then all
    /// start again.
    fn draft_all(
        &self,
        site: &Site,
        reach: &Reach,
        relabelling: &Relabelling,
        mut own_holds: Vec<Option<Hold>>,
        progress: Progress,
        failures: &mut Vec<Error>,
    ) -> (Holds, Vec<Draft>) {
        let mut is_unreadable = vec![false; site.slots.len()];
        loop {
            let holds = Holds::spread(site, relabelling, own_holds.clone());
            let ties = ties::find(site, reach, &holds);
            let context = Context::new(site, relabelling, &holds, &ties, self.forms);
            let results =
                parallel::map("proving", progress, &is_unreadable, |index, &is_unreadable| {
                    if is_unreadable { Ok(Ok(Draft::default())) } else { context.draft(index) }
                });
            let mut drafts = Vec::new();
            for (index, result) in results.into_iter().enumerate() {
                match result {
                    Ok(Ok(draft)) => drafts.push(draft),
                    Ok(Err(reason)) => {
                        own_holds[index] = Some(Hold::because(&site.tree.files[index], reason));
                    }
                    Err(error) => {
                        failures.push(error);
                        (own_holds[index], is_unreadable[index]) = (Some(Hold::Quiet), true);
                    }
                }
            }
            if drafts.len() == site.slots.len() {
                return (holds, drafts);
            }
        }
    }
}

fn odd_names(tree: &Tree) -> impl Iterator<Item = (std::path::PathBuf, Finding)> {
    let paths =
        tree.files.iter().map(|file| &file.relative).chain(&tree.folders).chain(&tree.symlinks);
    let odd = paths.filter(|path| path.file_name().is_some_and(|name| name.to_str().is_none()));
    odd.map(|path| {
        let message = "this name is not UTF-8, and is kept";
        (path.clone(), Finding::new(Rule::FileName, &shown(&tree.root.join(path)), message))
    })
}
