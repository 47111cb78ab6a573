//! One line for each request.

use std::fmt;

use http::{Extensions, Method, StatusCode};

use crate::Outcome;

/// Marks a 404 for a file that is there, which only the log may tell.
#[derive(Clone, Copy)]
pub(super) struct WithheldSource;

/// A request and its answer. It prints as one line of ASCII, whatever the client sent.
#[derive(Clone, Copy, Debug)]
pub struct Exchange<'a> {
    pub(super) method: &'a Method,
    /// Without its query, which may be private.
    pub(super) path: &'a str,
    pub(super) status: StatusCode,
    pub(super) extensions: &'a Extensions,
}

impl fmt::Display for Exchange<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = percent_encoding::utf8_percent_encode(self.path, percent_encoding::CONTROLS);
        write!(formatter, "{} {} {path}", self.status.as_u16(), self.method)?;
        if self.extensions.get::<WithheldSource>().is_some() {
            return formatter.write_str(": withheld as server-side source, a dump or a backup");
        }
        // The server's own error pages are not worth a verdict.
        let outcome = self.extensions.get::<Outcome>().filter(|_| self.status.is_success());
        outcome.map_or(Ok(()), |outcome| write!(formatter, ": {outcome}"))
    }
}
