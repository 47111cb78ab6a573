//! One line for each request.

use std::fmt;

use http::{Extensions, Method, StatusCode};

use crate::Outcome;

/// Marks a 404 for a file that is there, which only the log may tell.
#[derive(Clone, Copy)]
pub(super) struct Withheld;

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
        if self.extensions.get::<Withheld>().is_some() {
            return formatter.write_str(": withheld, as it may be private");
        } else if self.status == StatusCode::MISDIRECTED_REQUEST {
            return formatter.write_str(": refused, as it asks for an unknown host");
        }
        // The server's own error pages are not worth a verdict.
        match self.extensions.get::<Outcome>() {
            Some(outcome) if self.status.is_success() => write!(formatter, ": {outcome}"),
            _ => Ok(()),
        }
    }
}
