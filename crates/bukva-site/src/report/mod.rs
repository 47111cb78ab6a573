//! The result of a run, and its output formats.

mod github;
mod human;
mod sarif;
pub(crate) mod summary;

use std::io::{self, Write};

use crate::printable::{printable, printable_json};
use crate::{Error, Finding, Severity};

/// What a run found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The findings, file by file.
    pub findings: Vec<Finding>,
    /// The files that could not be read or written. The rest went on.
    pub failures: Vec<Error>,
    /// How many files were read.
    pub files: usize,
    /// How many of them were fixed.
    pub fixed: usize,
}

/// A way to write findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Annotated source, with colour codes that the writer may strip.
    Human,
    /// The same, with every place of a finding that has several.
    Verbose,
    /// For each rule, a count and the first places. It has colour codes too.
    Summary,
    /// JSON Lines, a finding on each.
    Json,
    /// A SARIF 2.1.0 log.
    Sarif,
    /// Workflow commands that GitHub Actions shows as annotations.
    Github,
}

impl Report {
    /// Adds the results of another run.
    pub fn merge(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.failures.extend(other.failures);
        self.files += other.files;
        self.fixed += other.fixed;
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Writes the findings.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let write_one: fn(&Finding, &mut dyn Write) -> io::Result<()> = match format {
            Format::Sarif => return sarif::write(self, out),
            Format::Summary => return summary::write(self.findings.iter().collect(), out),
            Format::Human => |finding, out| human::write(finding, false, out),
            Format::Verbose => |finding, out| human::write(finding, true, out),
            Format::Json => write_json,
            Format::Github => github::write,
        };
        self.findings.iter().try_for_each(|finding| write_one(finding, out))
    }
}

fn write_json(finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", printable_json(&serde_json::to_string(finding)?))
}

/// The message, with the number of places where there are several.
fn counted_message(finding: &Finding) -> String {
    match finding.count {
        1 => finding.message.clone(),
        count => format!("{} ({count} places)", finding.message),
    }
}
