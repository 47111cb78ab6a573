//! Files on Unix.

use std::fs::{self, File, Metadata};
pub(crate) use std::fs::{remove_file, rename};
use std::io;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use xattr::FileExt;

/// Keeps what this user is allowed to of the group, the owner and the extended attributes, which
/// hold access lists. `new` is the open file at the second path.
pub(crate) fn copy_ownership(path: &Path, old: &Metadata, _: &Path, new: &File) {
    if fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(new, None, Some(old.gid()));
    }
    for name in xattr::list(path).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(path, &name) {
            let _ = new.set_xattr(&name, &value);
        }
    }
}

/// What the names of one file have in common, if it has several.
pub(crate) fn shared_identity(path: &Path) -> Option<(u64, u64)> {
    let metadata = fs::metadata(path).ok()?;
    (metadata.nlink() > 1).then(|| (metadata.dev(), metadata.ino()))
}

/// Opens the file whose lock stands for a lock on `folder`.
pub(crate) fn open_for_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Whether `path` opens something other than the file that its folder lists as `relative`.
pub(crate) fn is_misread(_path: &Path, _relative: &Path) -> bool {
    false
}
