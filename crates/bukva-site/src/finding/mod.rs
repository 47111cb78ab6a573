//! Findings: plain data, of which each output format is a view.

mod place;
mod tally;

use std::fmt::{self, Display};
use std::ops::Range;

pub(crate) use place::{Excerpt, Locator};
use serde::Serialize;
pub(crate) use tally::Findings;

use crate::{Rule, Severity};

/// One fault, or several like ones, in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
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
    /// Every place that this stands for, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    /// For a file that is converted or left alone, what its encoding is taken to be.
    #[serde(flatten)]
    pub basis: Option<Box<Basis>>,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
}

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// The encoding that a file is taken to be in, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Basis {
    /// The encoding's name.
    pub encoding: &'static str,
    /// The chance that it gives the right text, from 0 to 1.
    pub confidence: f64,
    /// What was weighed besides the bytes, in words.
    pub evidence: Vec<String>,
}

impl Display for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.1}% sure", (1000.0 * self.confidence).floor() / 10.0)?;
        self.evidence.iter().try_for_each(|piece| write!(formatter, "; {piece}"))
    }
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
            places: Vec::new(),
            basis: None,
            excerpt: None,
        }
    }

    /// Whatever the rule, it is an error: the job is not done while this file is left.
    pub(crate) fn left_alone(rule: Rule, path: &str, reason: &str, help: &str) -> Self {
        let finding = Self::new(rule, path, format_args!("left alone: {reason}"));
        Self { severity: Severity::Error, help: help.to_owned(), ..finding }
    }

    /// What to tell a person to do.
    pub(crate) fn advice(&self) -> &str {
        if self.fixable { "`bukva check --fix` mends this" } else { &self.help }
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
