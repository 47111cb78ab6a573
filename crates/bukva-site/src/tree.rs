//! The files of a site. Hidden files belong to it; version control and whatever lies behind a
//! symbolic link do not.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use std::sync::OnceLock;

use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

use crate::error::At;
use crate::file::File;
use crate::include::Names;
use crate::kind::Kind;
use crate::replace::TEMPORARY_PREFIX;
use crate::{Error, Settings, platform};

const VERSION_CONTROL: [&str; 6] = [".git", ".hg", ".svn", ".bzr", ".jj", "_darcs"];

/// Whether `folder` is the top of a project.
pub(crate) fn is_site_root(folder: &Path) -> bool {
    VERSION_CONTROL.iter().chain(&["bukva.toml"]).any(|name| folder.join(name).exists())
}

/// Whether `entry` belongs to version control or to a run of ours, and not to the site.
fn is_metadata(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    // A folder of that name may as well hold résumés.
    let is_cvs = || ["Entries", "Repository"].iter().all(|file| entry.path().join(file).is_file());
    VERSION_CONTROL.iter().any(|&known| name == known)
        || name == "CVS" && is_cvs()
        || name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes())
}

/// A folder and all below it, or one file.
#[derive(Default)]
pub(crate) struct Tree {
    /// The folder as the user named it; for one file, the folder that it is in.
    pub root: PathBuf,
    /// The same, absolute and free of links.
    pub real_root: PathBuf,
    pub is_one_file: bool,
    /// The regular files, in order of their paths.
    pub files: Vec<File>,
    /// Folders below the root, parents first. These and the links are relative to the root.
    pub folders: Vec<PathBuf>,
    pub symlinks: BTreeSet<PathBuf>,
    /// The folders that could not be listed.
    pub unreadable: Vec<PathBuf>,
    /// Each file's place in `files`, by its relative path as it is and in lower case.
    index: HashMap<Vec<u8>, usize>,
    names: OnceLock<Names>,
}

impl Tree {
    /// Lists `path`, but not the folders that `settings` exclude. Folders that cannot be listed go
    /// into `failures`, and the walk goes on.
    pub fn walk(
        path: &Path,
        settings: &Settings,
        failures: &mut Vec<Error>,
    ) -> Result<Self, Error> {
        let metadata = fs::metadata(path).at(path)?;
        let is_one_file = metadata.is_file();
        if !is_one_file && !metadata.is_dir() {
            // A pipe could not be read again, nor a device replaced.
            return Err(Error::refused(path, "this is not a regular file or a folder"));
        }
        // A file that the user names by a link is replaced where it really is.
        let real = (is_one_file && path.is_symlink()).then(|| path.canonicalize().ok()).flatten();
        let path = real.as_deref().unwrap_or(path);
        let root = if is_one_file { path.parent().unwrap_or(path) } else { path };
        let mut tree = Self {
            root: root.to_owned(),
            real_root: Path::new(".").join(root).canonicalize().at(root)?,
            is_one_file,
            ..Self::default()
        };
        if is_one_file {
            tree.add_file(path.to_owned());
        } else {
            tree.add_descendants(settings, failures);
        }
        Ok(tree)
    }

    /// A tree of one document that is not on any disk.
    pub fn of_document(name: &str, kind: Kind) -> Self {
        let file = File { path: name.into(), relative: name.into(), kind };
        Self { is_one_file: true, files: vec![file], ..Self::default() }
    }

    pub fn is_document(&self) -> bool {
        self.real_root.as_os_str().is_empty()
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(self))
    }

    fn add_descendants(&mut self, settings: &Settings, failures: &mut Vec<Error>) {
        let (root, real_root) = (self.root.clone(), self.real_root.clone());
        let is_skipped = |entry: &DirEntry| {
            let is_excluded = |relative| settings.excludes(&real_root, relative);
            is_metadata(entry)
                || entry.file_type().is_dir()
                    && entry.path().strip_prefix(&root).is_ok_and(is_excluded)
        };
        // Siblings' paths sort as their names do, and need no parsing to compare.
        let entries = WalkDir::new(&root).min_depth(1);
        let entries = entries.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        for entry in entries.into_iter().filter_entry(|entry| !is_skipped(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => self.add_file(entry.into_path()),
                Ok(entry) if entry.file_type().is_dir() => {
                    self.folders.push(self.relative(entry.path()));
                }
                Ok(entry) if entry.path_is_symlink() => {
                    self.symlinks.insert(self.relative(entry.path()));
                }
                // Sockets, pipes and devices are no part of a site.
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(&self.root).to_owned();
                    self.unreadable.push(self.relative(&path));
                    failures.extend(error.into_io_error().map(|error| Error::Io { path, error }));
                }
            }
        }
    }

    fn relative(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).to_owned()
    }

    fn add_file(&mut self, path: PathBuf) {
        let relative = self.relative(&path);
        let key = relative.as_os_str().as_encoded_bytes();
        self.index.entry(key.to_ascii_lowercase()).or_insert(self.files.len());
        self.index.insert(key.to_vec(), self.files.len());
        // On Windows the real root is a `\\?\` path, in which every name is taken as it is.
        let is_misread = platform::is_misread(&path, &relative);
        let path = if is_misread { self.real_root.join(&relative) } else { path };
        self.files.push(File { kind: Kind::of_name(&path), path, relative });
    }

    /// The index of the file at `relative`. Letter case may differ, as sites made on Windows never
    /// had to care, and the path may go through links that stay inside the tree.
    pub fn find(&self, relative: &Path) -> Option<usize> {
        let listed = |path: &Path| {
            let key = path.as_os_str().as_encoded_bytes();
            self.index.get(key).or_else(|| self.index.get(&key.to_ascii_lowercase())).copied()
        };
        listed(relative).or_else(|| {
            relative.ancestors().find(|&above| self.symlinks.contains(above))?;
            listed(&self.follow(relative)?)
        })
    }

    /// Where `relative` leads once links are followed, if that is inside the tree.
    pub fn follow(&self, relative: &Path) -> Option<PathBuf> {
        let real = self.real_root.join(relative).canonicalize().ok()?;
        Some(real.strip_prefix(&self.real_root).ok()?.to_owned())
    }
}
