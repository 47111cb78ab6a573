//! A conversion that is worked out and proved, and not yet written.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bukva::Encoding;

use super::content::Content;
use super::recipe::Recipe;
use crate::backup::{Backup, Purpose, Revision, Versions};
use crate::file::{read_unchanged, shown};
use crate::finding::Basis;
use crate::kind::Kind;
use crate::tree::Tree;
use crate::{Error, Finding, Progress, Report, Rule, printable};

/// What converting a site would do.
pub struct Plan {
    /// What blocks the conversion and the files that are left alone, as errors, and whatever else
    /// needs a person, as warnings.
    pub report: Report,
    pub(super) tree: Tree,
    pub(super) changes: Vec<Change>,
}

/// A file that the conversion changes or adds. It displays as a line of the plan.
pub struct Change {
    pub(super) path: PathBuf,
    pub(super) relative: PathBuf,
    pub(super) body: Body,
}

pub(super) enum Body {
    /// Pages are many, so they are made again when needed, from their old content.
    Converted {
        content: Content,
        recipe: Recipe,
        basis: Box<Basis>,
    },
    Settings {
        old: Option<Vec<u8>>,
        new: Vec<u8>,
    },
}

impl Plan {
    /// The files that change.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether the converted site would still send an old charset, or might.
    pub fn is_blocked(&self) -> bool {
        self.report.findings.iter().any(|finding| finding.rule == Rule::OldCharset)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = formatter.debug_struct("Plan");
        plan.field("report", &self.report).field("changes", &self.changes).finish_non_exhaustive()
    }
}

impl Backup {
    /// Saves every file that `plan` changes, and then replaces them all. If one fails, or somebody
    /// edits it meanwhile, none changes. A plan that is blocked is refused.
    pub fn apply(&self, plan: &Plan, progress: Progress) -> Result<(), Error> {
        if plan.is_blocked() {
            let reason = "the site would still send an old charset, so nothing was changed";
            return Err(Error::refused(&plan.tree.real_root, reason));
        }
        self.revise(Purpose::Conversion, &plan.changes, progress).map(drop)
    }
}

impl Change {
    /// Writes a unified diff of the file's text. A change of encoding alone shows nothing.
    pub fn write_diff(&self, out: &mut dyn Write) -> io::Result<()> {
        let Versions { old, new } = self.versions().map_err(io::Error::other)?;
        let old = old.unwrap_or_default();
        let old = match &self.body {
            Body::Converted { content, .. } => content.reading.decode(&old),
            Body::Settings { .. } => String::from_utf8_lossy(&old),
        };
        let (new, name) =
            (String::from_utf8_lossy(&new), printable(&shown(&self.path)).into_owned());
        // In code, the line beside the charset tends to be the password.
        let context = usize::from(Kind::of_name(&self.path).is_static());
        let diff = similar::TextDiff::from_lines(&*old, new.trim_start_matches('\u{feff}'));
        let diff = diff.unified_diff().context_radius(context).header(&name, &name).to_string();
        let mut lines = diff.split(['\r', '\n']).filter(|line| !line.is_empty());
        lines.try_for_each(|line| writeln!(out, "{}", printable(line)))
    }

    /// The change as a note, with the evidence for the file's encoding.
    pub fn finding(&self) -> Finding {
        let basis = match &self.body {
            Body::Converted { basis, .. } => Some(basis.clone()),
            Body::Settings { .. } => None,
        };
        Finding { basis, ..Finding::new(Rule::Converted, &shown(&self.path), self.description()) }
    }

    /// Writes the new bytes. The outer error is from reading the old ones.
    pub(super) fn write(&self, out: &mut dyn Write) -> Result<io::Result<()>, Error> {
        match &self.body {
            Body::Converted { content, recipe, .. } => {
                content.with_text(&self.path, |text| recipe.write(text, out))
            }
            Body::Settings { new, .. } => Ok(out.write_all(new)),
        }
    }

    /// The encodings that the file leaves, if it is not UTF-8 or ASCII already.
    pub(super) fn old_encodings(&self) -> Option<String> {
        let Body::Converted { content, .. } = &self.body else { return None };
        let encodings: BTreeSet<_> =
            content.reading.spans.iter().map(|span| span.encoding).collect();
        let names: Vec<_> = encodings.into_iter().map(Encoding::name).collect();
        content.is_legacy().then(|| names.join(" and "))
    }

    fn description(&self) -> String {
        let (content, recipe) = match &self.body {
            Body::Converted { content, recipe, .. } => (content, recipe),
            Body::Settings { old: Some(_), .. } => return "update the server's settings".into(),
            Body::Settings { old: None, .. } => return "add, to keep an old charset".into(),
        };
        let text = match self.old_encodings() {
            Some(old) if recipe.has_bom => format!("{old} to UTF-8 with a byte order mark"),
            Some(old) => format!("{old} to UTF-8"),
            None if content.is_ascii => "the text is ASCII".into(),
            None => "the text is UTF-8 already".into(),
        };
        match recipe.edits.len() {
            0 => text,
            1 => format!("{text}, 1 edit"),
            count => format!("{text}, {count} edits"),
        }
    }
}

impl Revision for Change {
    fn path(&self) -> &Path {
        &self.path
    }

    fn relative(&self) -> &Path {
        &self.relative
    }

    fn versions(&self) -> Result<Versions, Error> {
        match &self.body {
            Body::Converted { content, recipe, .. } => {
                let old = read_unchanged(&self.path, content.fingerprint)?;
                let new = recipe.render(&content.reading.decode(&old), usize::MAX);
                Ok(Versions { old: Some(old), new })
            }
            Body::Settings { old, new } => Ok(Versions { old: old.clone(), new: new.clone() }),
        }
    }
}

impl fmt::Display for Change {
    /// The alternate form adds the evidence for the file's encoding.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", printable(&shown(&self.path)), self.description())?;
        match &self.body {
            Body::Converted { content, basis, .. }
                if formatter.alternate() && content.is_legacy() =>
            {
                write!(formatter, "; {basis}")
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Change").field(&format_args!("{self}")).finish()
    }
}
