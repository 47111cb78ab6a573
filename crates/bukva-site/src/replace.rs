//! Replacing a user's file. Whenever the process dies or the disk fills the file is whole, old or
//! new, and an edit that somebody makes meanwhile is kept.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::durable::Durability;
use crate::error::At;
use crate::file::{Fingerprint, read_if_there};
use crate::{Error, platform};

/// A file's next version, written beside it and not yet in its place.
pub(crate) struct Replacement {
    pub path: PathBuf,
    temporary: PathBuf,
    /// What the file must still hold, or `None` if it must still be absent.
    expected: Option<Fingerprint>,
    /// Whether the next version is no file at all.
    removes: bool,
}

impl Replacement {
    /// Writes `new` beside `path`, with the mode and owner of the file that holds `old`. `run` is a
    /// path that no other run has, and keeps the temporary names of two runs apart.
    pub fn prepare(
        path: &Path,
        run: &Path,
        old: Option<&[u8]>,
        new: Option<&[u8]>,
        durability: Durability,
    ) -> Result<Self, Error> {
        let replacement = Self {
            path: path.to_owned(),
            temporary: temporary_for(path, run),
            expected: old.map(Fingerprint::of),
            removes: new.is_none(),
        };
        if let Some(new) = new {
            replacement.write(new, durability).at(path)?;
        }
        Ok(replacement)
    }

    /// The same replacement for `path`, which is another hard link to the file.
    pub fn for_link(&self, path: &Path, run: &Path) -> Result<Self, Error> {
        let link = Self { path: path.to_owned(), temporary: temporary_for(path, run), ..*self };
        fs::hard_link(&self.temporary, &link.temporary).at(path)?;
        Ok(link)
    }

    fn write(&self, bytes: &[u8], durability: Durability) -> io::Result<()> {
        let old = self.expected.map(|_| fs::metadata(&self.path)).transpose()?;
        let mut file = File::create_new(&self.temporary)?;
        if let Some(old) = &old {
            platform::copy_ownership(&self.path, old, &self.temporary, &file);
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        if let Some(old) = &old {
            file.set_modified(newer_than(old)?)?;
        }
        durability.finish_file(&file)
    }

    /// Fails if the file has changed since it was read.
    pub fn confirm(&self) -> Result<(), Error> {
        self.confirm_at(&self.path)
    }

    fn confirm_at(&self, path: &Path) -> Result<(), Error> {
        let found = read_if_there(path)?;
        if found.as_deref().map(Fingerprint::of) == self.expected {
            Ok(())
        } else {
            Err(Error::Changed(self.path.clone()))
        }
    }

    /// Puts the new version in place, unless the file has changed.
    pub fn commit(&self) -> Result<(), Error> {
        if self.removes {
            return self.confirm().and_then(|()| platform::remove_file(&self.path).at(&self.path));
        }
        // An exchange keeps the file that it displaces, so even an edit that comes just before it
        // is seen. Where there is none, the last look has to come first.
        if exchange(&self.temporary, &self.path).is_err() {
            self.confirm()?;
            return platform::rename(&self.temporary, &self.path).at(&self.path);
        }
        self.confirm_at(&self.temporary).or_else(|error| {
            platform::rename(&self.temporary, &self.path).at(&self.path)?;
            Err(error)
        })
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let _ = platform::remove_file(&self.temporary);
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};

    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A modification time for a file's next version. OPcache and `Last-Modified` count whole seconds,
/// so it is in a later one.
pub(crate) fn newer_than(old: &Metadata) -> io::Result<SystemTime> {
    let seconds = old.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    Ok(SystemTime::now().max(UNIX_EPOCH + Duration::from_secs(seconds + 1)))
}

/// Removes what `run` may have left beside `path` when it was killed.
pub(crate) fn remove_leftover(path: &Path, run: &Path) {
    let _ = platform::remove_file(temporary_for(path, run));
    // Release 0.1 had one temporary name for all runs.
    let _ = platform::remove_file(temporary_for(path, Path::new("")));
}

/// How temporary names start. Apache refuses to serve `.ht` files.
pub(crate) const TEMPORARY_PREFIX: &str = ".ht-bukva-";

/// The name depends only on the file and the run, so that a later run can clear it away.
pub(crate) fn temporary_for(path: &Path, run: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    let key = [run.as_os_str().as_encoded_bytes(), name.as_encoded_bytes()].concat();
    path.with_file_name(format!("{TEMPORARY_PREFIX}{:016x}", stable_hash(&key)))
}

/// FNV-1a, for names that must be the same in every release.
pub(crate) fn stable_hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prepare(path: &Path, run: &str, new: &[u8]) -> Replacement {
        Replacement::prepare(path, run.as_ref(), Some(b"old"), Some(new), Durability::EachFile)
            .unwrap()
    }

    #[test]
    fn an_edit_after_the_last_look_survives() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let replacement = prepare(&path, "1", b"new");
        replacement.confirm().unwrap();
        fs::write(&path, "edited").unwrap();
        assert!(matches!(replacement.commit(), Err(Error::Changed(_))));
        drop(replacement);
        assert_eq!(fs::read(&path).unwrap(), b"edited");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn two_runs_do_not_share_a_temporary_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let (first, _killed) = (prepare(&path, "1", b"whole"), prepare(&path, "2", b"ha"));
        first.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"whole");
    }
}
