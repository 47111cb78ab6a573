//! Trouble that stops work on a file, or on the whole site.

use std::io;
use std::path::{Path, PathBuf};

use crate::display_path;

/// Why a file, or the whole job, could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {error}", display_path(path))]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// Going on would be wrong or unsafe.
    #[error("{}: {reason}", display_path(path))]
    Refused {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it, and what to do.
        reason: String,
    },
    /// Somebody changed this file after it was read. Their version is kept.
    #[error("{}: it changed while bukva was working on it, and that edit is kept", display_path(.0))]
    Changed(PathBuf),
    /// Another run holds the lock on this site.
    #[error("{}: another conversion or fix is working on it", display_path(.0))]
    Busy(PathBuf),
    /// The folder for backups is inside the site.
    #[error("{}: backups here would be served with the site", display_path(.0))]
    BackupInSite(PathBuf),
    /// No folder was named for backups, and the user has no home folder.
    #[error("there is no home folder for backups")]
    NoBackupStore,
    /// A run stopped for this reason, and the site is as it was before.
    #[error("{0}; nothing was changed")]
    Abandoned(Box<Error>),
    /// A run stopped for this reason, and could not be taken back. The next one tries again.
    #[error("{0}; every file is whole, but only some have changed: run this again")]
    Unfinished(Box<Error>),
    /// No rule has this name.
    #[error("no rule is named {0:?}")]
    UnknownRule(String),
    /// A pattern for paths is not a valid glob.
    #[error("bad pattern {0:?}: {1}")]
    BadPattern(String, &'static str),
}

impl Error {
    pub(crate) fn refused(path: &Path, reason: impl Into<String>) -> Self {
        Self::Refused { path: path.to_owned(), reason: reason.into() }
    }
}

/// Names the file in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|error| Error::Io { path: path.to_owned(), error })
    }
}
