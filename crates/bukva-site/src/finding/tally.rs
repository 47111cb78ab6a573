//! Folds the like findings of one file into a single entry with a count.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use super::{Finding, Locator};
use crate::Rule;

/// A rule with more different findings than this in one file gets a single entry.
const MOST_ENTRIES: usize = 5;

/// One file's findings so far.
#[derive(Default)]
pub(crate) struct Findings {
    entries: BTreeMap<Rule, Vec<Entry>>,
}

struct Entry {
    span: Range<usize>,
    message: String,
    /// Where each of its places starts.
    starts: Vec<usize>,
    fixable: bool,
}

impl Findings {
    pub fn record(&mut self, rule: Rule, span: Range<usize>, message: impl Display, fixable: bool) {
        let entries = self.entries.entry(rule).or_default();
        let index = if entries.len() > MOST_ENTRIES {
            0
        } else {
            let message = message.to_string();
            entries.iter().position(|entry| entry.message == message).unwrap_or_else(|| {
                entries.push(Entry { span: span.clone(), message, starts: Vec::new(), fixable });
                entries.len() - 1
            })
        };
        entries[index].starts.push(span.start);
        entries[index].fixable &= fixable;
    }

    /// The findings in the order of the file, whose decoded text the spans are of.
    pub fn finish(self, path: &str, text: &str) -> Vec<Finding> {
        let mut all = Vec::new();
        for (rule, mut entries) in self.entries {
            if entries.len() > MOST_ENTRIES {
                entries[0].starts =
                    entries.iter().flat_map(|entry| &entry.starts).copied().collect();
                entries[0].fixable = entries.iter().all(|entry| entry.fixable);
                entries.truncate(1);
            }
            all.extend(entries.into_iter().map(|entry| (rule, entry)));
        }
        all.sort_by_key(|(_, entry)| entry.span.start);
        let mut locator = Locator::new(text);
        let place = |(rule, Entry { span, message, mut starts, fixable })| {
            let (count, mut places) = (starts.len(), Vec::new());
            if count > 1 {
                starts.sort_unstable();
                let mut locator = Locator::new(text);
                places.extend(starts.into_iter().map(|start| locator.locate(start)));
            }
            locator.place(
                Finding { count, places, fixable, ..Finding::new(rule, path, message) },
                span,
            )
        };
        all.into_iter().map(place).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_findings_become_one_entry() {
        let mut findings = Findings::default();
        for at in 0..1000 {
            findings.record(Rule::UnknownReference, at..at + 1, at, false);
            findings.record(Rule::ControlCharacter, at..at + 1, at % 2, false);
        }
        let findings = findings.finish("a", &" ".repeat(1000));
        let summary: Vec<_> =
            findings.iter().map(|finding| (finding.column, finding.count)).collect();
        assert!(findings.iter().all(|finding| finding.places.len() == finding.count));
        assert_eq!(summary, [(1, 1000), (1, 500), (2, 500)]);
    }
}
