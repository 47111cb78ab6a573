//! Takes a site's files from one side of a run to the other.
//!
//! Every new file is written before any is renamed. So a full disk changes nothing, and the site is
//! half old and half new only for as long as the renames take.

use std::path::{Path, PathBuf};

use super::run::{Run, Side};
use crate::durable::Durability;
use crate::file::read_if_there;
use crate::replace::{Replacement, remove_leftover};
use crate::{Error, Progress, parallel};

/// The name under which [`Progress`] is told of the renames. A program that can put off an
/// interruption should do so from then on.
pub const REPLACING: &str = "replacing";

/// The replacements that are ready, and the files that have none.
#[derive(Default)]
pub(super) struct Switch {
    ready: Vec<Replacement>,
    /// From the site's root: the files that are in neither version, and those that are gone.
    pub edited: Vec<PathBuf>,
    pub deleted: Vec<PathBuf>,
    pub failures: Vec<Error>,
}

/// Whether a file that fails stops the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnFailure {
    Stop,
    GoOn,
}

impl Switch {
    /// Writes the `wanted` version beside each file under `root` that is in the other one.
    pub fn prepare(
        root: &Path,
        run: &Run,
        wanted: Side,
        progress: Progress,
    ) -> Result<Self, Error> {
        let files = run.files()?;
        let durability = Durability::for_count(files.len());
        let parts = parallel::map("writing", progress, &files, |_, names| {
            let mut part = Self::default();
            let result = part.prepare_file(root, run, names, wanted, durability);
            part.failures.extend(result.err());
            part
        });
        let mut all = Self::default();
        for part in parts {
            all.ready.extend(part.ready);
            all.edited.extend(part.edited);
            all.deleted.extend(part.deleted);
            all.failures.extend(part.failures);
        }
        durability.finish_folders(all.folders())?;
        Ok(all)
    }

    fn prepare_file(
        &mut self,
        root: &Path,
        run: &Run,
        names: &[PathBuf],
        wanted: Side,
        durability: Durability,
    ) -> Result<(), Error> {
        let from = read_if_there(&run.copy_of(&names[0], wanted.other()))?;
        let to = read_if_there(&run.copy_of(&names[0], wanted))?;
        for name in names {
            let path = root.join(name);
            remove_leftover(&path, &run.name);
            let current = read_if_there(&path)?;
            if current == to {
                continue;
            }
            if path.is_symlink() || current != from {
                let list = if current.is_some() { &mut self.edited } else { &mut self.deleted };
                list.push(name.clone());
                continue;
            }
            let (from, to) = (from.as_deref(), to.as_deref());
            self.ready.push(match self.ready.first() {
                Some(first) if to.is_some() => first.for_link(&path, &run.name)?,
                _ => Replacement::prepare(&path, &run.name, from, to, durability)?,
            });
        }
        Ok(())
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.ready.iter().filter_map(|replacement| replacement.path.parent())
    }

    /// Renames the new files into place, and says how many it did. The rest are in `failures`.
    pub fn commit(&mut self, on_failure: OnFailure, progress: Progress) -> usize {
        let stops = |failures: &[Error]| on_failure == OnFailure::Stop && !failures.is_empty();
        let confirmed =
            parallel::map("confirming", progress, &self.ready, |_, file| file.confirm());
        let mut confirmed = confirmed.into_iter();
        self.ready.retain(|_| match confirmed.next() {
            Some(Err(error)) => {
                self.failures.push(error);
                false
            }
            _ => true,
        });
        let mut done = 0;
        if !stops(&self.failures) {
            progress(REPLACING, 0, self.ready.len());
            let results = parallel::map(REPLACING, progress, &self.ready, |_, file| file.commit());
            done = results.iter().flatten().count();
            self.failures.extend(results.into_iter().filter_map(Result::err));
            let durability = Durability::for_count(done);
            self.failures.extend(durability.finish_folders(self.folders()).err());
        }
        parallel::drop_all(std::mem::take(&mut self.ready));
        done
    }
}
