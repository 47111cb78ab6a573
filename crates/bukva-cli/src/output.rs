//! Writes users' text so that it stays text.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

pub use bukva_site::printable;
use bukva_site::printable_lines;

/// Writes one line to standard error.
pub fn tell(message: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "bukva: {}", printable(&message.to_string()));
}

/// Standard output for a filter's text: exact into a file or a pipe, but harmless on a terminal.
pub struct TextOutput {
    out: Box<dyn Write + Send>,
    is_terminal: bool,
}

impl TextOutput {
    pub fn new() -> Self {
        let stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        // `Stdout` searches each write for its last line, and makes two system calls of it.
        #[cfg(unix)]
        if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&stdout).try_clone_to_owned() {
            return Self { out: Box::new(std::fs::File::from(descriptor)), is_terminal };
        }
        Self { out: Box::new(stdout), is_terminal }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes and flushes `text`.
    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    /// The same for bytes in any encoding. A terminal is shown only what is UTF-8 in them.
    pub fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.is_terminal {
            self.out.write_all(printable_lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
        } else {
            self.out.write_all(bytes)?;
        }
        self.out.flush()
    }
}
