//! Findings: plain data, of which each output format is a view.

mod place;
mod tally;

use std::fmt::Display;
use std::ops::Range;

pub(crate) use place::{Excerpt, Locator};
use serde::Serialize;
pub(crate) use tally::Findings;

use crate::{Rule, Severity};

/// One fault, or several like ones, in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The file or URL.
    pub path: String,
    /// The line of the first place, from 1.
    pub line: usize,
    /// Its column, in characters from 1.
    pub column: usize,
    /// The rule that is broken.
    pub rule: Rule,
    /// How much harm it does.
    pub severity: Severity,
    /// What is wrong, and what a visitor would see.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// How many places in the file this stands for.
    pub count: usize,
    /// Whether fixing mends all of them.
    pub fixable: bool,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
}

impl Finding {
    /// A finding about a file as a whole.
    pub(crate) fn new(rule: Rule, path: &str, message: impl Display) -> Self {
        Self {
            path: path.to_owned(),
            line: 1,
            column: 1,
            rule,
            severity: rule.severity(),
            message: message.to_string(),
            help: rule.help().to_owned(),
            count: 1,
            fixable: false,
            excerpt: None,
        }
    }

    /// Drops the rest of the line from the excerpt, as server code has passwords in it.
    pub(crate) fn quote_only_the_place(&mut self) {
        if let Some(Excerpt { text, place }) = &mut self.excerpt {
            *text = text[place.clone()].to_owned();
            *place = 0..text.len();
        }
    }

    /// Places the finding at `span` of the file's decoded `text`.
    pub(crate) fn at(self, text: &str, span: Range<usize>) -> Self {
        Locator::new(text).place(self, span)
    }
}

/// The first `limit` characters of `text`, for quoting in a message.
pub(crate) fn start_of(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(cut, _)| &text[..cut])
}
