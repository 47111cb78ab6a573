//! The rest of the site around the paths that are being fixed.
//!
//! A fix must not depend on how its file was named. A style sheet that is given alone may still
//! have its hash in a page, and a page may still be another's include.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::file::File;
use crate::kind::Kind;
use crate::outline::{Outline, Role};
use crate::search::find_any_ignoring_case;
use crate::tree::{Tree, is_site_root};
use crate::{Settings, link, parallel};

/// The sites that some paths lie in. They are read only if a fix depends on them, and then once.
#[derive(Debug, Default)]
pub struct Surroundings {
    paths: Vec<PathBuf>,
    uses: OnceLock<Uses>,
}

/// How pages use other files.
#[derive(Debug, Default)]
struct Uses {
    /// Absolute paths.
    included: HashSet<PathBuf>,
    hashed: HashSet<PathBuf>,
    /// The names at the end of hashed URLs that lead to no file. They may still come back here.
    hashed_names: HashSet<String>,
}

impl Surroundings {
    /// The surroundings of all the files and folders of one run.
    pub fn of(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), uses: OnceLock::new() }
    }

    /// Whether a page has an `integrity` hash of the file at this absolute path.
    pub(super) fn hashes(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.uses().hashed.contains(path) || self.uses().hashed_names.contains(&*name)
    }

    pub(super) fn includes(&self, path: &Path) -> bool {
        self.uses().included.contains(path)
    }

    fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| {
            let roots: BTreeSet<_> = self.paths.iter().filter_map(|path| root_of(path)).collect();
            let is_outermost =
                |root: &&PathBuf| !root.ancestors().skip(1).any(|above| roots.contains(above));
            let mut all = Uses::default();
            for root in roots.iter().filter(is_outermost) {
                let Ok(tree) = Tree::walk(root, &Settings::default(), &mut Vec::new()) else {
                    continue;
                };
                let quiet = &|_, _, _| ();
                let uses = parallel::map("", quiet, &tree.files, |_, file| uses_in(file, &tree));
                for uses in uses.into_iter().flatten() {
                    all.included.extend(uses.included);
                    all.hashed.extend(uses.hashed);
                    all.hashed_names.extend(uses.hashed_names);
                }
            }
            all
        })
    }
}

/// The project that `path` is in; or else the current folder, if it is in that; or else its own.
fn root_of(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let folder = if real.is_dir() { &real } else { real.parent()? };
    let here = Path::new(".").canonicalize().ok().filter(|_| path.is_relative());
    let project = folder.ancestors().find(|above| is_site_root(above));
    let here = here.as_deref().filter(|here| folder.starts_with(here));
    Some(project.or(here).unwrap_or(folder).to_owned())
}

fn uses_in(file: &File, tree: &Tree) -> Option<Uses> {
    let (kind, bytes) = file.read_text(Kind::is_html).ok()??;
    find_any_ignoring_case(&bytes, ["integrity", "include", "require", "readfile", "virtual"])
        .next()?;
    let text = kind.sniffer(None).decode(&bytes).ok()?.text;
    let (outline, mut uses) = (Outline::read(&text, kind), Uses::default());
    for link in outline.links.iter().filter(|link| link.has_integrity || link.role == Role::Include)
    {
        let target = outline.target(link, &text, &file.relative, tree);
        match target.map(|index| tree.real_root.join(&tree.files[index].relative)) {
            Some(path) if link.has_integrity => drop(uses.hashed.insert(path)),
            Some(path) => drop(uses.included.insert(path)),
            None if link.has_integrity => {
                uses.hashed_names.insert(link::file_name_in(&link.url(&text)).to_owned());
            }
            None => {}
        }
    }
    Some(uses)
}
