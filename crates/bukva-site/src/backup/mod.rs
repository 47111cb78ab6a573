//! The one way in which a user's files change: lock, back up, write, confirm, rename.
//!
//! A site's backup folder holds a `format` file and a folder for each run. Nothing in the site
//! changes until the run's copies are on disk. A run that was cut short is taken back by the next.

mod lock;
mod run;
mod switch;
mod undo;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use lock::Lock;
use run::{Run, Side, State};
pub use switch::REPLACING;
use switch::{OnFailure, Switch};
pub use undo::Undone;

use crate::durable::Durability;
use crate::error::At;
use crate::file::read_if_there;
use crate::replace::{Replacement, remove_leftover, stable_hash};
use crate::{Error, Progress};

const FORMAT: &[u8] = b"bukva backup, version 1\n";

/// The backups of one site. While it is open, no other run can change that site.
#[derive(Debug)]
pub struct Backup {
    /// The site's folder, or the folder of the one file.
    root: PathBuf,
    folder: PathBuf,
    _lock: Lock,
}

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A conversion, whose files change together or not at all.
    Conversion,
    /// Fixes, each of which stands alone.
    Fix,
}

/// A change to one file.
pub(crate) trait Revision: Sync {
    fn path(&self) -> &Path;

    /// The path from the site's root.
    fn relative(&self) -> &Path;

    /// Fails if the file is no longer the one that the change was worked out for.
    fn versions(&self) -> Result<Versions, Error>;
}

/// A file's bytes before and after.
pub(crate) struct Versions {
    /// `None` for a file that is added.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

impl Backup {
    /// Where backups are kept by default: `bukva` in the user's folder for state.
    pub fn default_store() -> Option<PathBuf> {
        let state = ["XDG_STATE_HOME", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os);
        let state = state.map(PathBuf::from).find(|path| path.is_absolute());
        Some(state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("bukva"))
    }

    /// Whether `store` has backups of `site`.
    pub fn exists(site: &Path, store: &Path) -> bool {
        site.canonicalize().is_ok_and(|site| folder_for(&site, store).exists())
    }

    /// Opens or starts the backups of `site`, in a folder of their own inside `store`.
    pub fn open(site: &Path, store: &Path) -> Result<Self, Error> {
        let site = site.canonicalize().at(site)?;
        let absolute = std::path::absolute(store).at(store)?;
        let existing = absolute.ancestors().find_map(|above| above.canonicalize().ok());
        if existing.is_some_and(|above| above.starts_with(&site)) {
            return Err(Error::BackupInSite(store.to_owned()));
        }
        let folder = folder_for(&site, &absolute);
        create_private_folder(&folder).at(&folder)?;
        let folder = folder.canonicalize().at(&folder)?;
        let lock = Lock::take(&site, &folder)?;

        let format = folder.join("format");
        match read_if_there(&format)? {
            None => {
                remove_leftover(&format, &folder);
                Replacement::prepare(&format, &folder, None, Some(FORMAT), Durability::EachFile)?
                    .commit()?;
            }
            Some(found) if found == FORMAT => {}
            Some(_) => {
                let reason = "this backup was made by a later version of bukva";
                return Err(Error::refused(&folder, reason));
            }
        }
        let root = if site.is_dir() { &site } else { site.parent().unwrap_or(&site) };
        Ok(Self { root: root.to_owned(), folder, _lock: lock })
    }

    /// The folder that holds this site's backups.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Takes back a run that was cut short, and says how many files it had changed. Call it before
    /// planning, since half a conversion is poor evidence of what the site was.
    pub fn recover(&self, progress: Progress) -> Result<usize, Error> {
        match Run::list(&self.folder)?.pop() {
            Some(run) if run.state == State::Applying => {
                let restored = self.force(&run, Side::Old, progress)?;
                run.remove().map(|()| restored)
            }
            _ => Ok(0),
        }
    }

    /// Saves the files and replaces them. Gives the number that changed, and why any fix did not.
    pub(crate) fn revise(
        &self,
        purpose: Purpose,
        revisions: &[impl Revision],
        progress: Progress,
    ) -> Result<(usize, Vec<Error>), Error> {
        if revisions.is_empty() {
            return Ok((0, Vec::new()));
        }
        let mut run = Run::stage(&self.folder, purpose, revisions, progress)?;
        run.set_state(State::Applying)?;
        let mut switch = Switch::prepare(&self.root, &run, Side::New, progress)?;
        let changed = switch.edited.iter().chain(&switch.deleted);
        switch.failures.extend(changed.map(|name| Error::Changed(self.root.join(name))));
        let on_failure = if purpose == Purpose::Fix { OnFailure::GoOn } else { OnFailure::Stop };
        let done = switch.commit(on_failure, progress);
        if (on_failure == OnFailure::Stop || done == 0) && !switch.failures.is_empty() {
            if done > 0 {
                self.force(&run, Side::Old, progress)?;
            }
            run.remove()?;
            return Err(Error::Abandoned(Box::new(switch.failures.swap_remove(0))));
        }
        run.set_state(State::Done)?;
        Ok((done, switch.failures))
    }

    /// Brings every file of `run` that nobody has edited to one side, and counts those that moved.
    fn force(&self, run: &Run, side: Side, progress: Progress) -> Result<usize, Error> {
        let mut switch = Switch::prepare(&self.root, run, side, progress)?;
        let done = switch.commit(OnFailure::GoOn, progress);
        match switch.failures.into_iter().find(|error| !matches!(error, Error::Changed(_))) {
            Some(error) => Err(Error::Unfinished(Box::new(error))),
            None => Ok(done),
        }
    }
}

fn folder_for(site: &Path, store: &Path) -> PathBuf {
    let name = site.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().take(40).collect();
    store.join(format!("{name}-{:016x}", stable_hash(site.as_os_str().as_encoded_bytes())))
}

/// Sites hold passwords, so only their owner may read the copies.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
