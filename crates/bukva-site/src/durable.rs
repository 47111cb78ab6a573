//! Getting what was written onto the disk, so that a power cut does not lose it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use crate::Error;
use crate::error::At;

/// When files are flushed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Durability {
    EachFile,
    /// One flush of the file system costs far less than thousands of single ones.
    WholeDisk,
}

impl Durability {
    pub fn for_count(files: usize) -> Self {
        const MANY: usize = 256;
        if cfg!(target_os = "linux") && files >= MANY { Self::WholeDisk } else { Self::EachFile }
    }

    /// Call it on each file once it is written.
    pub fn finish_file(self, file: &File) -> io::Result<()> {
        if self == Self::EachFile { file.sync_all() } else { Ok(()) }
    }

    /// Call it at the end, with the folders that gained or lost names.
    pub fn finish_folders<'a>(self, folders: impl Iterator<Item = &'a Path>) -> Result<(), Error> {
        let folders = BTreeSet::from_iter(folders);
        #[cfg(target_os = "linux")]
        if self == Self::WholeDisk {
            return sync_disks(&folders);
        }
        folders.into_iter().try_for_each(sync_folder)
    }
}

/// Windows cannot open a folder as a file, and its file system logs names as they change.
pub(crate) fn sync_folder(folder: &Path) -> Result<(), Error> {
    if cfg!(unix) { File::open(folder).and_then(|file| file.sync_all()).at(folder) } else { Ok(()) }
}

#[cfg(target_os = "linux")]
fn sync_disks(folders: &BTreeSet<&Path>) -> Result<(), Error> {
    use std::os::unix::fs::MetadataExt;

    let mut devices = BTreeSet::new();
    for folder in folders {
        if devices.insert(folder.metadata().at(folder)?.dev()) {
            File::open(folder).and_then(|file| Ok(rustix::fs::syncfs(file)?)).at(folder)?;
        }
    }
    Ok(())
}
