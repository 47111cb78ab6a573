//! Takes back a conversion at once if its process is killed.
//!
//! No file system renames many files in one step, so `kill -9` can leave new pages under an old
//! `.htaccess`. A shell waits beside the run, and starts the command again to mend that.

use std::io::Write;
use std::process::Child;

/// Set for the command that the shell starts.
const MARK: &str = "BUKVA_AFTER_KILL";

/// Whether this process is to take back a run, and do nothing else.
pub fn is_after_kill() -> bool {
    std::env::var_os(MARK).is_some()
}

/// The waiting shell, where there is one. Without it, the next run does the mending.
pub struct Watchdog(Option<Child>);

impl Watchdog {
    #[cfg(unix)]
    pub fn start() -> Self {
        use std::os::unix::process::CommandExt;
        use std::process::{Command, Stdio};

        // The process's own arguments start with the interpreter, if Python runs the command.
        let command: Vec<_> = std::env::args_os().collect();
        if !command.iter().any(|word| word == "--in-place" || word == "--undo") {
            return Self(None);
        }
        let mut shell = Command::new("/bin/sh");
        // `read` fails if the pipe closes with nothing in it.
        shell.args(["-c", r#"read -r done || exec "$@""#, "sh"]).args(command).env(MARK, "1");
        // In a group of its own, it outlives a signal to the whole job.
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).process_group(0).spawn().ok())
    }

    #[cfg(not(unix))]
    pub fn start() -> Self {
        Self(None)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(shell) = self.0.as_mut().filter(|_| !std::thread::panicking()) {
            let _ = shell.stdin.take().map(|mut pipe| pipe.write_all(b"\n"));
            let _ = shell.wait();
        }
    }
}
