//! What the benchmark suites share: the corpus, the timing and the table of ratios.
//!
//! Each suite is a binary in `src/bin/`, run by `cargo xtask bench SUITE`.

mod corpus;
mod executable;
mod labelled;
mod race;
#[cfg(feature = "detection")]
pub mod rivals;
mod table;

use std::path::PathBuf;
use std::time::Duration;

pub use corpus::{
    HANDBOOK, Language, Pages, SIZES, THAI, Texts, encode, handbook, repeat_to, thai_phrases,
};
pub use executable::{command, output_and_peak_memory};
pub use race::{Race, Timing};
pub use table::Table;

/// Times bukva beside its rivals.
#[derive(clap::Parser)]
pub struct Options {
    /// Folders of your own pages, or labelled sets (a ZIP file or folder with a sources.tsv), to
    /// time besides the handbook
    pub folders: Vec<PathBuf>,
    /// Time only the rows whose name contains this; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub only: Vec<String>,
    /// How long to spend on a row, in milliseconds
    #[arg(long, default_value_t = 200)]
    pub millis: u64,
}

impl Options {
    /// Reads the command line, or exits with the usage.
    pub fn from_args() -> Self {
        clap::Parser::parse()
    }

    /// Whether the row called `name` is to be timed.
    pub fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| name.contains(part))
    }

    /// Each named folder's pages, in groups by their label, or else by the encoding that bukva finds.
    pub fn own_pages(&self) -> anyhow::Result<Vec<Pages>> {
        let groups = self.folders.iter().map(|folder| corpus::groups(folder));
        Ok(groups.collect::<anyhow::Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The texts of each named folder: all of them, and then those of each group.
    pub fn own_texts(&self) -> anyhow::Result<Vec<Texts>> {
        let mut rows = Vec::new();
        for folder in &self.folders {
            let groups: Vec<_> = corpus::groups(folder)?.iter().map(Pages::texts).collect();
            let texts = groups.iter().flat_map(|group| group.texts.clone()).collect();
            let name = format!("{}, all", corpus::name_of(folder));
            rows.push(Texts { name, encoding: None, texts });
            rows.extend(groups);
        }
        Ok(rows)
    }

    /// A race over `inputs`, which hold `bytes` bytes in all.
    pub fn race<'a, I>(&self, inputs: &'a [I], bytes: usize) -> Race<'a, I> {
        Race::new(inputs, bytes, Duration::from_millis(self.millis))
    }
}
