//! Counts that account for every record.

use std::collections::BTreeMap;

use bukva::{Encoding, Note, Source};

use crate::{Record, Skip};

/// What an archive held. Each record is either a page or skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Records read. An unreadable stretch counts as one.
    pub records: u64,
    /// Records that are damaged, whether or not they gave a page.
    pub damaged: u64,
    /// Records that gave no page, by reason.
    pub skipped: BTreeMap<Skip, u64>,
    /// Records that gave a page.
    pub pages: u64,
    /// Pages that are cut.
    pub cut: u64,
    /// Pages by the encoding that they were read in.
    pub encodings: BTreeMap<Encoding, u64>,
    /// Pages by where that encoding came from.
    pub sources: BTreeMap<&'static str, u64>,
    /// Pages whose encoding was declared, truly or not.
    pub declared: u64,
    /// Pages whose bytes refuted a declaration.
    pub falsely_declared: u64,
}

impl Summary {
    /// Counts a record.
    pub fn add<Text>(&mut self, record: &Record<Text>) {
        self.records += 1;
        self.damaged += u64::from(record.damage.is_some());
        let page = match &record.page {
            Ok(page) => page,
            Err(skip) => return *self.skipped.entry(*skip).or_default() += 1,
        };
        let verdict = &page.verdict;
        let refuted = verdict.notes.iter().any(|note| matches!(note, Note::Refuted { .. }));
        let guessed = matches!(verdict.source, Source::Detected | Source::Default);
        self.pages += 1;
        self.cut += u64::from(page.cut);
        *self.encodings.entry(verdict.encoding).or_default() += 1;
        *self.sources.entry(verdict.source.name()).or_default() += 1;
        self.declared += u64::from(refuted || !guessed);
        self.falsely_declared += u64::from(refuted);
    }

    /// Adds the counts of another archive, or of another part of this one.
    pub fn merge(&mut self, other: &Self) {
        self.records += other.records;
        self.damaged += other.damaged;
        self.pages += other.pages;
        self.cut += other.cut;
        self.declared += other.declared;
        self.falsely_declared += other.falsely_declared;
        merge_counts(&mut self.skipped, &other.skipped);
        merge_counts(&mut self.encodings, &other.encodings);
        merge_counts(&mut self.sources, &other.sources);
    }
}

fn merge_counts<K: Copy + Ord>(counts: &mut BTreeMap<K, u64>, more: &BTreeMap<K, u64>) {
    for (&key, count) in more {
        *counts.entry(key).or_default() += count;
    }
}
