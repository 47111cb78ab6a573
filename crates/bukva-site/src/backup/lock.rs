//! Keeps two runs from changing the same files at once.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::error::At;
use crate::{Error, platform};

#[derive(Debug)]
pub(super) struct Lock(Vec<File>);

impl Lock {
    /// Locks `site`, whose backups are in `folder`.
    pub fn take(site: &Path, folder: &Path) -> Result<Self, Error> {
        let own = File::create(folder.join("lock")).at(folder)?;
        match own.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::Busy(site.to_owned())),
            Err(TryLockError::Error(error)) => return Err(error).at(folder),
        }
        let mut lock = Self(vec![own]);
        // Another run may keep its backups elsewhere, or work on a folder above or below. So the
        // site's own folder is locked too, and those above it are shared, where the system can.
        for above in site.ancestors().filter(|path| path.is_dir()) {
            let Ok(file) = platform::open_for_lock(above) else { continue };
            let result = if above == site { file.try_lock() } else { file.try_lock_shared() };
            if let Err(TryLockError::WouldBlock) = result {
                return Err(Error::Busy(site.to_owned()));
            }
            lock.0.push(file);
        }
        Ok(lock)
    }
}

impl Drop for Lock {
    /// Closing is not enough while a child that another thread is starting has copies of the files.
    fn drop(&mut self) {
        for file in &self.0 {
            let _ = file.unlock();
        }
    }
}
