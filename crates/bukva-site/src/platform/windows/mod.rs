//! Files on Windows.

mod security;

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};

use crate::replace::stable_hash;

/// Keeps what this user is allowed to of the owner, the group and the access list.
pub(crate) fn copy_ownership(path: &Path, _: &Metadata, new_path: &Path, _: &File) {
    security::copy(path, new_path);
}

/// What the names of one file have in common, if it has several.
pub(crate) fn shared_identity(path: &Path) -> Option<(u64, u64)> {
    let file = winapi_util::file::information(File::open(path).ok()?).ok()?;
    (file.number_of_links() > 1).then(|| (file.volume_serial_number(), file.file_index()))
}

/// Opens the file whose lock stands for a lock on `folder`. Windows cannot lock a folder itself, so
/// this is an empty file in the user's temporary folder.
pub(crate) fn open_for_lock(folder: &Path) -> io::Result<File> {
    let locks = std::env::temp_dir().join("bukva-locks");
    fs::create_dir_all(&locks)?;
    let name = format!("{:016x}", stable_hash(folder.as_os_str().as_encoded_bytes()));
    File::options().write(true).create(true).truncate(false).open(locks.join(name))
}

/// Whether `path` opens something other than the file that its folder lists as `relative`. Outside
/// a `\\?\` path, `aux.html` may be a device, and `a.html.` is `a.html`.
pub(crate) fn is_misread(path: &Path, relative: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|opened| !opened.ends_with(relative))
}

/// As on Unix, this replaces a read-only file too.
pub(crate) fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    displace(to.as_ref(), || fs::rename(&from, &to))
}

/// As on Unix, this removes a read-only file too.
pub(crate) fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    displace(path.as_ref(), || fs::remove_file(&path))
}

/// Runs an operation that takes away the file at `path`, if there is one.
fn displace(path: &Path, operation: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let permissions = fs::metadata(path).map(|metadata| metadata.permissions());
    let Some(read_only) = permissions.ok().filter(fs::Permissions::readonly) else {
        return retry_while_open(operation);
    };
    let mut writable = read_only.clone();
    #[expect(clippy::permissions_set_readonly_false, reason = "on Windows this grants no access")]
    writable.set_readonly(false);
    fs::set_permissions(path, writable)?;
    retry_while_open(operation).inspect_err(|_| drop(fs::set_permissions(path, read_only)))
}

/// Virus scanners and indexers open each new file for a moment, and it cannot be moved meanwhile.
fn retry_while_open(operation: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let may_be_open = |error: &io::Error| {
        let code = error.raw_os_error().map(i32::cast_unsigned);
        matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let mut pauses = [10, 40, 150, 800].map(Duration::from_millis).into_iter();
    loop {
        let error = match operation() {
            Err(error) if may_be_open(&error) => error,
            result => return result,
        };
        let Some(pause) = pauses.next() else {
            let message = format!("{error}; if another program has it open, close that");
            return Err(io::Error::new(error.kind(), message));
        };
        std::thread::sleep(pause);
    }
}
