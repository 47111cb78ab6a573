//! A conversion that is worked out and proved, and not yet written.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bukva::Encoding;

use super::recipe::Recipe;
use super::source::Source;
use crate::backup::{Backup, Purpose, Revision, Versions};
use crate::file::{read_unchanged, shown};
use crate::tree::Tree;
use crate::{Error, Progress, Report, printable};

/// What converting a site would do.
pub struct Plan {
    /// The files that are left alone, as errors, and whatever else needs a person, as warnings.
    pub report: Report,
    pub(super) tree: Tree,
    pub(super) changes: Vec<Change>,
}

/// A file that the conversion changes or adds. It displays as a line of the plan.
pub struct Change {
    pub(super) path: PathBuf,
    pub(super) relative: PathBuf,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// Pages are many, so they are made again when needed, from their source.
    Converted {
        source: Source,
        recipe: Recipe,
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
}

impl Backup {
    /// Saves every file that `plan` changes, and then replaces them all. If one fails, or somebody
    /// edits it meanwhile, none changes.
    pub fn apply(&self, plan: &Plan, progress: Progress) -> Result<(), Error> {
        self.revise(Purpose::Conversion, &plan.changes, progress).map(drop)
    }
}

impl Change {
    /// Writes a unified diff of the file's text. A change of encoding alone shows nothing.
    pub fn write_diff(&self, out: &mut dyn Write) -> io::Result<()> {
        let Versions { old, new } = self.versions().map_err(io::Error::other)?;
        let old = old.unwrap_or_default();
        let old = match &self.content {
            Content::Converted { source, .. } => source.reading.decode(&old),
            Content::Settings { .. } => String::from_utf8_lossy(&old),
        };
        let (new, name) =
            (String::from_utf8_lossy(&new), printable(&shown(&self.path)).into_owned());
        let diff = similar::TextDiff::from_lines(&*old, new.trim_start_matches('\u{feff}'));
        let diff = diff.unified_diff().context_radius(1).header(&name, &name).to_string();
        let mut lines = diff.split(['\r', '\n']).filter(|line| !line.is_empty());
        lines.try_for_each(|line| writeln!(out, "{}", printable(line)))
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
        match &self.content {
            Content::Converted { source, recipe } => {
                let old = read_unchanged(&self.path, source.fingerprint)?;
                let new = recipe.cook(&source.reading.decode(&old), usize::MAX);
                Ok(Versions { old: Some(old), new })
            }
            Content::Settings { old, new } => Ok(Versions { old: old.clone(), new: new.clone() }),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: ", printable(&shown(&self.path)))?;
        let (source, recipe) = match &self.content {
            Content::Converted { source, recipe } => (source, recipe),
            Content::Settings { old: Some(_), .. } => {
                return write!(formatter, "update the server's settings");
            }
            Content::Settings { old: None, .. } => {
                return write!(formatter, "add, to keep an old charset");
            }
        };
        let encodings: BTreeSet<_> = source.reading.spans.iter().map(|it| it.encoding).collect();
        let names: Vec<_> = encodings.into_iter().map(Encoding::name).collect();
        if source.is_ascii {
            write!(formatter, "the text is ASCII")?;
        } else if source.reading.is_utf8() {
            write!(formatter, "the text is UTF-8 already")?;
        } else {
            let mark = if recipe.has_bom { " with a byte order mark" } else { "" };
            write!(formatter, "{} to UTF-8{mark}", names.join(" and "))?;
        }
        match recipe.edits.len() {
            0 => Ok(()),
            1 => write!(formatter, ", 1 edit"),
            count => write!(formatter, ", {count} edits"),
        }
    }
}
