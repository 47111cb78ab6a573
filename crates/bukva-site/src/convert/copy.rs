//! Writes the converted site as a complete copy.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::plan::{Body, Change, Plan};
use crate::error::At;
use crate::replace::{newer_than, temporary_for};
use crate::tree::Tree;
use crate::{Error, Progress, parallel};

/// Most pages go out in one write.
const BUFFER: usize = 64 << 10;

impl Plan {
    /// Writes the site into `out`, which must be empty or not exist. Modes are kept, and the
    /// times of the files that do not change. Files that fail are added to the report, and the rest go on.
    pub fn write_copy(&mut self, out: &Path, progress: Progress) -> Result<(), Error> {
        fs::create_dir_all(out).at(out)?;
        if fs::read_dir(out).at(out)?.next().is_some() {
            return Err(Error::refused(
                out,
                "this folder has files in it; name an empty or a new one",
            ));
        }
        let (tree, real_out) = (&self.tree, out.canonicalize().at(out)?);
        // Only under its real path does Windows let a file have any name, such as `aux.html`.
        let out = if cfg!(windows) { &real_out } else { out };
        let folders = || tree.folders.iter().filter(|path| tree.real_root.join(path) != real_out);
        // A private folder is private from the start.
        let root = PathBuf::new();
        let with_root = || (!tree.is_one_file).then_some(&root).into_iter().chain(folders());
        for folder in with_root() {
            let copy = out.join(folder);
            fs::create_dir_all(&copy).at(&copy)?;
            copy_mode_for_filling(&tree.real_root.join(folder), &copy);
        }

        let changed: HashSet<_> = self.changes.iter().map(|change| &change.relative).collect();
        let kept: Vec<_> =
            tree.files.iter().filter(|file| !changed.contains(&file.relative)).collect();
        let mut results = parallel::map("writing", progress, &self.changes, |_, change| {
            write_change(change, out)
        });
        results.extend(parallel::map("copying", progress, &kept, |_, file| {
            let mut source = File::open(&file.path).at(&file.path)?;
            create_like(&file.path, &out.join(&file.relative), Metadata::modified, |copy| {
                io::copy(&mut source, copy).map(drop)
            })
        }));
        results.extend(
            tree.symlinks
                .iter()
                .map(|link| copy_link(tree, link, &out.join(link)).at(&out.join(link))),
        );
        // Last, and from the bottom up, as a folder may be read-only.
        results.extend(with_root().rev().map(|folder| {
            let mode = fs::metadata(tree.real_root.join(folder)).map(|old| old.permissions());
            mode.and_then(|mode| fs::set_permissions(out.join(folder), mode)).at(&out.join(folder))
        }));
        // A file that could not be read has been reported once already.
        let known: HashSet<_> = self.report.failures.iter().map(Error::to_string).collect();
        let failures = results.into_iter().filter_map(Result::err);
        self.report.failures.extend(failures.filter(|error| !known.contains(&error.to_string())));
        Ok(())
    }
}

fn write_change(change: &Change, out: &Path) -> Result<(), Error> {
    let path = out.join(&change.relative);
    let fill = |file: &mut File| {
        let mut file = BufWriter::with_capacity(BUFFER, file);
        change.write(&mut file).map_err(io::Error::other)?.and_then(|()| file.flush())
    };
    match change.body {
        Body::Settings { old: None, .. } => create_whole(&path, fill),
        _ => create_like(&change.path, &path, newer_than, fill),
    }
}

/// Creates `path` with the mode of `model`, and the time that `modified` makes of its own.
fn create_like(
    model: &Path,
    path: &Path,
    modified: fn(&Metadata) -> io::Result<SystemTime>,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Error> {
    let model = fs::metadata(model).at(model)?;
    create_whole(path, |file| {
        file.set_permissions(model.permissions())?;
        fill(file)?;
        file.set_modified(modified(&model)?)
    })
}

/// A file gets its name only once it is whole.
fn create_whole(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    let temporary = temporary_for(path, Path::new(""));
    let result = File::create_new(&temporary).and_then(|mut file| fill(&mut file));
    let result = result.and_then(|()| fs::rename(&temporary, path));
    result.inspect_err(|_| drop(fs::remove_file(&temporary))).at(path)
}

/// Gives `copy` the mode of the folder `model`, but lets its owner write. The final mode is set
/// later, and a failure is reported then.
#[cfg(unix)]
fn copy_mode_for_filling(model: &Path, copy: &Path) {
    use std::os::unix::fs::PermissionsExt;

    if let Ok(model) = fs::metadata(model) {
        let mode = fs::Permissions::from_mode(model.permissions().mode() | 0o700);
        let _ = fs::set_permissions(copy, mode);
    }
}

#[cfg(not(unix))]
fn copy_mode_for_filling(_: &Path, _: &Path) {}

fn copy_link(tree: &Tree, relative: &Path, copy: &Path) -> io::Result<()> {
    let link = tree.root.join(relative);
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    let symlink = |target, copy| match link.is_dir() {
        true => std::os::windows::fs::symlink_dir(target, copy),
        false => std::os::windows::fs::symlink_file(target, copy),
    };
    let mut target = fs::read_link(&link)?;
    // An absolute link into the site would lead out of the copy, back to the old bytes.
    if let Some(inside) = tree.follow(relative).filter(|_| target.is_absolute()) {
        let to_root = relative.iter().skip(1).map(|_| Path::new(".."));
        target = [Path::new(".")].into_iter().chain(to_root).chain([&*inside]).collect();
    }
    symlink(target, copy)
}
