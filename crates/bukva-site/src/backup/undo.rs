//! Going back, in a site that may have changed since.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::run::{Run, Side, State};
use super::switch::{OnFailure, Switch};
use super::{Backup, Purpose};
use crate::error::At;
use crate::htaccess::{self, Server};
use crate::kind::Kind;
use crate::outline::{Outline, Role};
use crate::tree::Tree;
use crate::{Error, Progress, Settings, display_path, file};

/// What undoing did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Undone {
    /// How many files are back as they were.
    pub restored: usize,
    /// The files that were deleted since, and stay so, each with a copy of its original.
    pub deleted: Vec<(PathBuf, PathBuf)>,
    /// The files that were not restored. The backup is then kept.
    pub failures: Vec<Error>,
}

impl Backup {
    /// Whether [`Self::undo`] would find a run.
    pub fn can_undo(&self, purpose: Purpose) -> Result<bool, Error> {
        Ok(!self.runs_to_undo(purpose)?.is_empty())
    }

    /// Puts back the files of the last fixes, or of the last conversion and any fixes after it.
    ///
    /// A file that has been edited since is never overwritten. If it could not be read without the
    /// rest of its conversion, nothing is restored.
    pub fn undo(&self, purpose: Purpose, progress: Progress) -> Result<Undone, Error> {
        let (runs, mut undone) = (self.runs_to_undo(purpose)?, Undone::default());
        if runs.is_empty() {
            let what = if purpose == Purpose::Fix { "fix" } else { "conversion" };
            let reason = format!("there is no {what} to undo in {}", display_path(&self.folder));
            return Err(Error::refused(&self.root, reason));
        }
        for run in runs.into_iter().rev() {
            self.undo_run(run, progress, &mut undone)?;
            if !undone.failures.is_empty() {
                break;
            }
        }
        Ok(undone)
    }

    fn runs_to_undo(&self, purpose: Purpose) -> Result<Vec<Run>, Error> {
        let mut runs = Run::list(&self.folder)?;
        let start = match runs.iter().rposition(|run| run.purpose() == purpose) {
            // A conversion after the fixes has replaced the files that they made.
            Some(last) if purpose == Purpose::Conversion || last + 1 == runs.len() => last,
            _ => runs.len(),
        };
        Ok(runs.split_off(start))
    }

    fn undo_run(&self, mut run: Run, progress: Progress, undone: &mut Undone) -> Result<(), Error> {
        let is_whole_conversion = run.purpose() == Purpose::Conversion && run.state == State::Done;
        let mut switch = Switch::prepare(&self.root, &run, Side::Old, progress)?;
        if is_whole_conversion && let Some(name) = self.would_be_garbled(&run, &switch.edited)? {
            let reason = "nothing was restored: this file has changed since the conversion, and \
                          needs the rest to stay in UTF-8; move it out of the site, and undo again";
            return Err(Error::refused(&self.root.join(name), reason));
        }
        let state = run.state;
        run.set_state(State::Applying)?;
        let on_failure = if is_whole_conversion { OnFailure::Stop } else { OnFailure::GoOn };
        let done = switch.commit(on_failure, progress);
        if is_whole_conversion && !switch.failures.is_empty() {
            self.force(&run, Side::New, progress)?;
            run.set_state(State::Done)?;
            return Err(Error::Abandoned(Box::new(switch.failures.swap_remove(0))));
        }
        undone.restored += done;
        undone.failures.extend(switch.failures);
        if undone.failures.is_empty() && switch.edited.is_empty() {
            return self.retire(run, &switch.deleted, undone);
        }
        run.set_state(state)?;
        undone.failures.extend(switch.edited.iter().map(|name| {
            let original = run.copy_of(name, Side::Old);
            let reason = format!(
                "it has changed since, and is kept; the original is {}",
                display_path(&original)
            );
            Error::refused(&self.root.join(name), reason)
        }));
        Ok(())
    }

    /// Removes a run that is undone, but for the last copies of the files that were `deleted`.
    fn retire(&self, run: Run, deleted: &[PathBuf], undone: &mut Undone) -> Result<(), Error> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        for name in deleted {
            let copy = self.folder.join(format!("deleted-{now}")).join(name);
            let keep = || fs::rename(run.copy_of(name, Side::Old), &copy);
            copy.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| keep()).at(&copy)?;
            undone.deleted.push((self.root.join(name), copy));
        }
        run.remove()
    }

    /// A file that stays as it is, and that undoing `run` would have read in the old encoding.
    fn would_be_garbled(&self, run: &Run, edited: &[PathBuf]) -> Result<Option<PathBuf>, Error> {
        let names: HashSet<_> = run.files()?.into_iter().flatten().collect();
        let sets_charset = |name: &PathBuf| Kind::of_name(name).may_set_charset();
        let is_static = !names.iter().any(sets_charset);
        if let Some(name) =
            edited.iter().find(|name| !is_static || !stands_alone(&self.root.join(name)))
        {
            return Ok((names.len() > 1).then(|| name.clone()));
        }
        if !names.iter().any(|name| name.ends_with(htaccess::FILE_NAME)) {
            return Ok(None);
        }
        // Pages that were written after the conversion count on its `.htaccess` too.
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let converted = modified(&run.folder());
        let tree = Tree::walk(&self.root, &Settings::default(), &mut Vec::new())?;
        let server = Server::read(&tree);
        let is_garbled = |file: &&file::File| {
            let is_restored = |directive: &htaccess::Directive| {
                let folder = directive.folder.strip_prefix(&self.root);
                folder.is_ok_and(|folder| names.contains(&folder.join(htaccess::FILE_NAME)))
            };
            let is_utf8 = |bytes: Vec<u8>| !bytes.is_ascii() && str::from_utf8(&bytes).is_ok();
            file.kind.is_static()
                && !names.contains(&file.relative)
                && modified(&file.path) > converted
                && server.directive_for(&file.relative, file.kind).is_some_and(is_restored)
                && file::read(&file.path).is_ok_and(is_utf8)
        };
        Ok(tree.files.iter().find(is_garbled).map(|file| file.relative.clone()))
    }
}

/// Whether the file is read the same whatever encoding the other static files are in.
fn stands_alone(path: &Path) -> bool {
    match Kind::of_name(path) {
        Kind::Css | Kind::Script => false,
        Kind::Html => file::read(path).is_ok_and(|bytes| {
            let outline = Outline::read(&String::from_utf8_lossy(&bytes), Kind::Html);
            (outline.opens_page || !outline.declarations.is_empty())
                && outline.links.iter().all(|link| link.role == Role::Page)
        }),
        _ => true,
    }
}
