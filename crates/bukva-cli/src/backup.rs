//! What `check` and `convert` say of backups.

use anyhow::anyhow;
use bukva_site::{Error, Undone, display_path};

use crate::exit::Exit;
use crate::output::tell;
use crate::report::count;

/// Adds the option that gets past an error, if there is one.
pub fn advise(error: Error) -> anyhow::Error {
    match error {
        Error::BackupInSite(_) | Error::NoBackupStore => {
            anyhow!("{error}; name another folder with --backup")
        }
        _ => error.into(),
    }
}

pub fn report_undone(undone: &Undone) -> Exit {
    for (path, original) in &undone.deleted {
        let (path, original) = (display_path(path), display_path(original));
        tell(format_args!("{path}: it has been deleted, and stays so; the original is {original}"));
    }
    undone.failures.iter().for_each(tell);
    tell(format_args!("restored {}", count(undone.restored, "file")));
    if undone.failures.is_empty() { Exit::Success } else { Exit::Trouble }
}
