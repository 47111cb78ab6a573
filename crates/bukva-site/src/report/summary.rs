//! Findings by rule, with a count and the first places.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{counted_message, printable};
use crate::finding::start_of;
use crate::{Finding, Severity};

/// How many findings of each group are shown, and how many groups of each rule.
const FIRST_FEW: usize = 3;
const MOST_GROUPS: usize = 6;

const LONGEST_MESSAGE: usize = 160;

const BOLD: Style = Style::new().bold();

pub(crate) fn write_heading(heading: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{BOLD}{heading}:{BOLD:#}")
}

/// The findings of one rule that have the same remedy make a group.
pub(crate) fn write(findings: Vec<&Finding>, out: &mut dyn Write) -> io::Result<()> {
    let mut rules = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for finding in findings {
        let rule = rules.entry((Reverse(finding.severity), finding.rule)).or_default();
        rule.entry(finding.advice()).or_default().push(finding);
    }
    for groups in rules.into_values() {
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, group)| Reverse(group.len()));
        let rest = groups.split_off(groups.len().min(MOST_GROUPS));
        for (advice, group) in groups {
            write_group(&group, advice, out)?;
        }
        let rest: Vec<_> = rest.into_iter().flat_map(|(_, group)| group).collect();
        if let Some(first) = rest.first() {
            write_group(&rest, first.rule.help(), out)?;
        }
    }
    Ok(())
}

fn write_group(group: &[&Finding], advice: &str, out: &mut dyn Write) -> io::Result<()> {
    let Finding { severity, rule, .. } = group[0];
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::BrightGreen,
    };
    let style = colour.on_default().bold();
    let plural =
        |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let places = plural(group.iter().map(|finding| finding.count).sum(), "place");
    let files =
        plural(BTreeSet::from_iter(group.iter().map(|finding| &finding.path)).len(), "file");
    writeln!(out, "{style}{severity}[{rule}]{style:#}: {places} in {files}")?;
    for finding in group.iter().take(FIRST_FEW) {
        let (Finding { path, line, column, .. }, message) = (finding, counted_message(finding));
        let start = start_of(&message, LONGEST_MESSAGE);
        let cut = if start.len() < message.len() { "..." } else { "" };
        writeln!(out, "  {}", printable(&format!("{path}:{line}:{column}: {start}{cut}")))?;
    }
    writeln!(out, "  help: {}\n", printable(advice))
}
