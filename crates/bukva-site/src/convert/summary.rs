//! A plan on a screen or two.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Plan;
use crate::report::summary;
use crate::{Finding, Rule, Severity};

impl Plan {
    /// Writes what is converted, by encoding; what blocks; what is left alone; and what needs a
    /// person. It has colour codes, which the writer may strip.
    pub fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts = BTreeMap::<_, usize>::new();
        for change in &self.changes {
            *counts.entry(change.old_encodings()).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(encodings, count)| (encodings.is_none(), Reverse(*count)));
        if !counts.is_empty() {
            summary::write_heading("Files to convert", out)?;
            for (encodings, count) in counts {
                let from = encodings.as_deref().unwrap_or("ASCII or UTF-8, with labels to change");
                writeln!(out, "{count:>7}  {from}")?;
            }
            writeln!(out)?;
        }
        let section_of = |finding: &Finding| match finding.severity {
            _ if finding.rule == Rule::OldCharset => 0,
            Severity::Error => 1,
            _ => 2,
        };
        let headings = ["What blocks the conversion", "Left alone", "What needs a person"];
        for (section, heading) in headings.into_iter().enumerate() {
            let findings = self.report.findings.iter();
            let findings: Vec<_> =
                findings.filter(|finding| section_of(finding) == section).collect();
            if !findings.is_empty() {
                summary::write_heading(heading, out)?;
                summary::write(findings, out)?;
            }
        }
        Ok(())
    }
}
