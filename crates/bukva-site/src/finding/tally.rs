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
    count: usize,
    fixable: bool,
}

impl Findings {
    pub fn add(&mut self, rule: Rule, span: Range<usize>, message: impl Display) {
        self.record(rule, span, message, false);
    }

    pub fn record(&mut self, rule: Rule, span: Range<usize>, message: impl Display, fixable: bool) {
        let entries = self.entries.entry(rule).or_default();
        let index = if entries.len() > MOST_ENTRIES {
            0
        } else {
            let message = message.to_string();
            entries.iter().position(|it| it.message == message).unwrap_or_else(|| {
                entries.push(Entry { span, message, count: 0, fixable });
                entries.len() - 1
            })
        };
        entries[index].count += 1;
        entries[index].fixable &= fixable;
    }

    /// The findings in the order of the file, whose decoded text the spans are of.
    pub fn finish(self, path: &str, text: &str) -> Vec<Finding> {
        let mut all = Vec::new();
        for (rule, mut entries) in self.entries {
            if entries.len() > MOST_ENTRIES {
                entries[0].count = entries.iter().map(|it| it.count).sum();
                entries[0].fixable = entries.iter().all(|it| it.fixable);
                entries.truncate(1);
            }
            all.extend(entries.into_iter().map(|entry| (rule, entry)));
        }
        all.sort_by_key(|(_, entry)| entry.span.start);
        let mut locator = Locator::new(text);
        let place = |(rule, Entry { span, message, count, fixable })| {
            locator.place(Finding { count, fixable, ..Finding::new(rule, path, message) }, span)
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
            findings.add(Rule::UnknownReference, at..at + 1, at);
            findings.add(Rule::ControlCharacter, at..at + 1, at % 2);
        }
        let findings = findings.finish("a", &" ".repeat(1000));
        let summary: Vec<_> = findings.iter().map(|it| (it.column, it.count)).collect();
        assert_eq!(summary, [(1, 1000), (1, 500), (2, 500)]);
    }
}
