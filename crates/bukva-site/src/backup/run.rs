//! One run's folder, with the files that it changed under `old/` and `new/`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Purpose, Revision};
use crate::durable::{Durability, sync_folder};
use crate::error::At;
use crate::platform::{rename, shared_identity};
use crate::{Error, Progress, parallel};

/// An empty file of this name marks a run of fixes.
const FIXES: &str = "fixes";

/// How far a run got. It is the extension of the run's folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// The site is untouched, and the folder may be incomplete.
    Staging,
    /// Each file of the site may be old or new.
    Applying,
    Done,
}

impl State {
    fn extension(self) -> &'static str {
        match self {
            Self::Staging => "staging",
            Self::Applying => "applying",
            Self::Done => "",
        }
    }
}

/// One of the two versions that a run holds of each file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    New,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Old { Self::New } else { Self::Old }
    }
}

pub(super) struct Run {
    pub number: u32,
    pub state: State,
    /// Its folder when it is done.
    pub name: PathBuf,
}

impl Run {
    /// The runs in `folder` that reached the site, oldest first. The rest are cleared away.
    pub fn list(folder: &Path) -> Result<Vec<Self>, Error> {
        let mut runs = Vec::new();
        for entry in fs::read_dir(folder).at(folder)? {
            let path = entry.at(folder)?.path();
            match Self::parse(&path) {
                Some(run) if run.state == State::Staging => run.remove()?,
                run => runs.extend(run),
            }
        }
        runs.sort_by_key(|run| run.number);
        Ok(runs)
    }

    fn parse(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default();
        let mut states = [State::Staging, State::Applying, State::Done].into_iter();
        Some(Self {
            number: path.file_stem()?.to_str()?.parse().ok()?,
            state: states.find(|state| state.extension() == extension)?,
            name: path.with_extension(""),
        })
    }

    /// Saves both versions of every file as a new run in `folder`.
    pub fn stage(
        folder: &Path,
        purpose: Purpose,
        revisions: &[impl Revision],
        progress: Progress,
    ) -> Result<Self, Error> {
        let number = Self::list(folder)?.last().map_or(1, |last| last.number + 1);
        let run = Self { number, state: State::Staging, name: folder.join(number.to_string()) };
        match run.save(purpose, revisions, progress) {
            Ok(()) => Ok(run),
            Err(error) => {
                let _ = run.remove();
                Err(error)
            }
        }
    }

    fn save(
        &self,
        purpose: Purpose,
        revisions: &[impl Revision],
        progress: Progress,
    ) -> Result<(), Error> {
        let (folder, durability) = (self.folder(), Durability::for_count(revisions.len()));
        let write = |path: &Path, bytes: &[u8]| {
            let create = || File::create_new(path);
            let mut file = create().or_else(|_| {
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| create())
            })?;
            file.write_all(bytes).and_then(|()| durability.finish_file(&file))
        };
        if purpose == Purpose::Fix {
            write(&folder.join(FIXES), b"").at(&folder)?;
        }
        let results = parallel::map("saving", progress, revisions, |_, revision| {
            let versions = revision.versions()?;
            for (side, bytes) in [(Side::Old, &versions.old), (Side::New, &Some(versions.new))] {
                let path = self.copy_of(revision.relative(), side);
                bytes.as_ref().map_or(Ok(()), |bytes| write(&path, bytes)).at(&path)?;
            }
            Ok(shared_identity(revision.path()))
        });
        // Hard links in the site become hard links under `new/`, which is how a later run knows them.
        let mut firsts = HashMap::new();
        for (revision, result) in revisions.iter().zip(results) {
            let Some(identity) = result? else { continue };
            let path = self.copy_of(revision.relative(), Side::New);
            let key = (identity, fs::read(&path).at(&path)?);
            let first = firsts.entry(key).or_insert_with(|| path.clone());
            if *first != path {
                fs::remove_file(&path).and_then(|()| fs::hard_link(first, &path)).at(&path)?;
            }
        }
        let entries = WalkDir::new(&folder).into_iter().flatten();
        let folders: Vec<_> = entries.filter(|entry| entry.file_type().is_dir()).collect();
        durability.finish_folders(folders.iter().map(|entry| entry.path()))
    }

    pub fn folder(&self) -> PathBuf {
        self.name.with_extension(self.state.extension())
    }

    pub fn purpose(&self) -> Purpose {
        if self.folder().join(FIXES).exists() { Purpose::Fix } else { Purpose::Conversion }
    }

    /// Where it keeps one version of the file at `relative`. A file that was added has no old one.
    pub fn copy_of(&self, relative: &Path, side: Side) -> PathBuf {
        self.folder().join(if side == Side::Old { "old" } else { "new" }).join(relative)
    }

    pub fn set_state(&mut self, state: State) -> Result<(), Error> {
        let before = self.folder();
        rename(&before, self.name.with_extension(state.extension())).at(&before)?;
        self.state = state;
        self.name.parent().map_or(Ok(()), sync_folder)
    }

    pub fn remove(mut self) -> Result<(), Error> {
        if self.state != State::Staging {
            self.set_state(State::Staging)?;
        }
        fs::remove_dir_all(self.folder()).at(&self.folder())
    }

    /// Its files, each as the list of its names from the site's root.
    pub fn files(&self) -> Result<Vec<Vec<PathBuf>>, Error> {
        let new = self.copy_of(Path::new(""), Side::New);
        let (mut files, mut linked) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for entry in WalkDir::new(&new).sort_by_file_name() {
            let entry = entry.map_err(io::Error::from).at(&new)?;
            let Ok(name) = entry.path().strip_prefix(&new) else { continue };
            if entry.file_type().is_file() {
                match shared_identity(entry.path()) {
                    Some(identity) => linked.entry(identity).or_default().push(name.to_owned()),
                    None => files.push(vec![name.to_owned()]),
                }
            }
        }
        files.extend(linked.into_values());
        Ok(files)
    }
}
