//! Converting in place, so that it can be finished after a crash, or undone.
//!
//! A site's backup folder holds a `format` file and a folder for each run, with the changed files
//! under `old/` and `new/`. Nothing in the site changes until both are safely on disk. The run's
//! name says how far it got: `1.staging`, then `1.applying`, then `1`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::plan::{Change, Plan};
use crate::error::At;
use crate::replace::{relink, remove_leftover, replace, shared_identity, stable_hash};
use crate::{Error, Progress, parallel};

const FORMAT: &str = "bukva backup, version 1\n";
const STAGING: &str = "staging";
const APPLYING: &str = "applying";

/// The backups of one site. While it is open, no other conversion can work on that site.
pub struct Backup {
    /// The site's folder, or the folder of the one file.
    root: PathBuf,
    folder: PathBuf,
    _lock: File,
}

impl Backup {
    /// Where backups are kept by default: `bukva` in the user's folder for state.
    pub fn default_store() -> Option<PathBuf> {
        let state = ["XDG_STATE_HOME", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os);
        let state = state.map(PathBuf::from).find(|it| it.is_absolute());
        Some(state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("bukva"))
    }

    /// Opens or starts the backups of `site`, in a folder of their own inside `store`.
    pub fn open(site: &Path, store: &Path) -> Result<Self, Error> {
        let site = site.canonicalize().at(site)?;
        let absolute = std::path::absolute(store).at(store)?;
        let existing = absolute.ancestors().find_map(|it| it.canonicalize().ok());
        if existing.is_some_and(|it| it.starts_with(&site)) {
            let reason =
                "backups here would be served with the site; name another folder with --backup";
            return Err(Error::refused(store, reason));
        }
        let name: String =
            site.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let folder =
            store.join(format!("{name}-{:016x}", stable_hash(site.as_os_str().as_encoded_bytes())));
        create_private_folder(&folder).at(&folder)?;

        let lock = File::create(folder.join("lock")).at(&folder)?;
        lock.try_lock()
            .map_err(|_| Error::refused(&site, "another conversion is working on it"))?;
        let format = folder.join("format");
        match read_if_there(&format)? {
            None => replace(&format, FORMAT.as_bytes())?,
            Some(found) if found == FORMAT.as_bytes() => {}
            Some(_) => {
                return Err(Error::refused(
                    &folder,
                    "this backup was made by a later version of bukva",
                ));
            }
        }
        let root = if site.is_dir() { &site } else { site.parent().unwrap_or(&site) };
        Ok(Self { root: root.to_owned(), folder, _lock: lock })
    }

    /// The folder that holds this site's backups.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Finishes a run that was cut short, and says how many files it had. Call it before planning,
    /// since half a conversion is poor evidence of what the site was.
    pub fn resume(&self, progress: Progress) -> Result<usize, Error> {
        let Some(run) = self.last_run()?.filter(|run| run.extension().is_some()) else {
            return Ok(0);
        };
        let groups = staged_files(&run)?;
        let results = parallel::map("replacing", progress, &groups, |_, names| {
            // A file that has been edited since is no longer ours to replace.
            self.exchange(names, &run.join("old"), &run.join("new")).map(drop)
        });
        results.into_iter().collect::<Result<(), _>>().map_err(|error| {
            Error::refused(
                &self.root,
                format!("{error}; every file is whole, so run this again to finish, or use --undo"),
            )
        })?;
        fs::rename(&run, run.with_extension("")).at(&run)?;
        Ok(groups.iter().map(Vec::len).sum())
    }

    /// Saves every file that `plan` changes, and then replaces each.
    pub fn apply(&self, plan: &Plan, progress: Progress) -> Result<(), Error> {
        if plan.changes.is_empty() {
            return Ok(());
        }
        let number = self.last_run()?.and_then(|run| number_of(&run)).unwrap_or(0) + 1;
        let run = self.folder.join(format!("{number}.{STAGING}"));
        let staged = stage(&plan.changes, &run, progress);
        staged.inspect_err(|_| drop(fs::remove_dir_all(&run)))?;
        fs::rename(&run, run.with_extension(APPLYING)).at(&run)?;
        sync_folder(&self.folder)?;
        self.resume(progress).map(drop)
    }

    /// Puts back the files of the last run, and says how many there were. A file that has been
    /// edited since is kept and reported in `failures`, and then so is the backup.
    pub fn undo(&self, progress: Progress, failures: &mut Vec<Error>) -> Result<usize, Error> {
        let last = self.last_run()?.ok_or_else(|| {
            Error::refused(
                &self.root,
                format!("there is no conversion to undo in {}", self.folder.display()),
            )
        })?;
        // From here on it must not be resumed.
        let run = last.with_extension("");
        fs::rename(&last, &run).at(&last)?;
        let groups = staged_files(&run)?;
        let results = parallel::map("restoring", progress, &groups, |_, names| {
            if self.exchange(names, &run.join("new"), &run.join("old"))? {
                return Ok(names.len());
            }
            let reason = format!(
                "it has changed since, and is kept; the original is in {}",
                run.join("old").display()
            );
            Err(Error::refused(&self.root.join(&names[0]), reason))
        });
        let restored = results.iter().flatten().sum();
        if results.iter().all(Result::is_ok) {
            let spent = run.with_extension(STAGING);
            fs::rename(&run, &spent).and_then(|()| fs::remove_dir_all(&spent)).at(&run)?;
        }
        failures.extend(results.into_iter().filter_map(Result::err));
        Ok(restored)
    }

    /// Turns the file with these names from its version in `from` into that in `to`, where absence
    /// is a version too. Says whether it was in either.
    fn exchange(&self, names: &[PathBuf], from: &Path, to: &Path) -> Result<bool, Error> {
        let (from, to) =
            (read_if_there(&from.join(&names[0]))?, read_if_there(&to.join(&names[0]))?);
        let (mut first, mut all_known) = (None::<PathBuf>, true);
        for path in names.iter().map(|name| self.root.join(name)) {
            remove_leftover(&path);
            let current = read_if_there(&path)?;
            if path.is_symlink() || current != from && current != to {
                all_known = false;
                continue;
            }
            match (&first, &to) {
                (Some(first), _) => relink(&path, first)?,
                _ if current == to => {}
                (None, Some(bytes)) => replace(&path, bytes)?,
                (None, None) => fs::remove_file(&path).at(&path)?,
            }
            first.get_or_insert(path);
        }
        Ok(all_known)
    }

    /// The latest run that reached the site. Any that did not is cleared away.
    fn last_run(&self) -> Result<Option<PathBuf>, Error> {
        let mut runs = Vec::new();
        for entry in fs::read_dir(&self.folder).at(&self.folder)? {
            let run = entry.at(&self.folder)?.path();
            match number_of(&run) {
                Some(_) if run.extension().is_some_and(|it| it == STAGING) => {
                    fs::remove_dir_all(&run).at(&run)?
                }
                Some(number) => runs.push((number, run)),
                None => {}
            }
        }
        Ok(runs.into_iter().max().map(|(_, run)| run))
    }
}

fn number_of(run: &Path) -> Option<u32> {
    run.file_stem()?.to_str()?.parse().ok()
}

fn stage(changes: &[Change], run: &Path, progress: Progress) -> Result<(), Error> {
    let results = parallel::map("saving", progress, changes, |_, change| {
        let versions = change.versions()?;
        for (side, bytes) in [("old", versions.old.as_ref()), ("new", Some(&versions.new))] {
            let path = run.join(side).join(&change.relative);
            bytes.map_or(Ok(()), |bytes| write_durably(&path, bytes)).at(&path)?;
        }
        Ok(shared_identity(&change.path).map(|identity| (identity, versions.new)))
    });
    // Hard links in the site become hard links under `new/`, which is how a later run knows them.
    let mut firsts = HashMap::new();
    for (change, result) in changes.iter().zip(results) {
        let Some(linked) = result? else { continue };
        let path = run.join("new").join(&change.relative);
        match firsts.get(&linked) {
            Some(first) => relink(&path, Path::new(first))?,
            None => drop(firsts.insert(linked, path)),
        }
    }
    let folders = WalkDir::new(run).into_iter().flatten().filter(|it| it.file_type().is_dir());
    folders.into_iter().try_for_each(|folder| sync_folder(folder.path()))
}

/// The files of a run, each as the list of its names.
fn staged_files(run: &Path) -> Result<Vec<Vec<PathBuf>>, Error> {
    let (new, mut groups, mut linked) = (run.join("new"), Vec::new(), HashMap::<_, Vec<_>>::new());
    for entry in WalkDir::new(&new).sort_by_file_name() {
        let entry = entry.map_err(io::Error::from).at(&new)?;
        let Some(name) =
            entry.path().strip_prefix(&new).ok().filter(|_| entry.file_type().is_file())
        else {
            continue;
        };
        match shared_identity(entry.path()) {
            Some(identity) => linked.entry(identity).or_default().push(name.to_owned()),
            None => groups.push(vec![name.to_owned()]),
        }
    }
    groups.extend(linked.into_values());
    Ok(groups)
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).at(path),
    }
}

fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Windows cannot open a folder as a file, and its file system logs names as they change.
fn sync_folder(folder: &Path) -> Result<(), Error> {
    if cfg!(unix) { File::open(folder).and_then(|it| it.sync_all()).at(folder) } else { Ok(()) }
}

/// Sites hold passwords, so only their owner may read the copies.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
