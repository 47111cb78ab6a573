//! Builds the tables in `crates/bukva/src/model/data`, the same bytes on every run.
//!
//! It also writes the sentences that it held out to `target/train/held-out`, for evaluation.

mod bigrams;
mod bytes;
mod characters;
#[allow(dead_code)]
mod corpus;
mod counts;
mod estimate;
mod mixed;
mod packages;
mod pairs;
#[allow(dead_code)]
mod random;
#[allow(dead_code, reason = "some of it is only for reading the tables")]
#[path = "../../../crates/bukva/src/model/schema/mod.rs"]
mod schema;
mod sources;
mod symbols;
mod table;
mod weights;

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Parser;
use xshell::Shell;

use packages::Packages;

const SIZE_LIMIT: usize = 2_000_000;

/// One stage of training. Each builds on the files that the ones before it wrote.
#[derive(Parser)]
#[command(bin_name = "cargo xtask train")]
enum Stage {
    /// Fetch the packages of text, and count their documents
    Corpus,
    /// Count the language model's tables
    Model,
    /// Fit the costs by which mixed documents are divided
    Mixed(mixed::Args),
}

fn main() -> Result<()> {
    let stage = Stage::parse();
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    match stage {
        Stage::Corpus => describe_corpus(&shell),
        Stage::Model => model(&shell),
        Stage::Mixed(args) => mixed::run(&shell, &args),
    }
}

fn describe_corpus(shell: &Shell) -> Result<()> {
    let mut sizes = std::collections::BTreeMap::new();
    for document in corpus::load(shell)? {
        let (count, bytes) = sizes.entry((document.genre, document.split)).or_insert((0, 0));
        (*count, *bytes) = (*count + 1, *bytes + document.text.len());
    }
    for ((genre, split), (count, bytes)) in sizes {
        println!("{genre:?}, {split:?}: {count} documents, {bytes} bytes");
    }
    Ok(())
}

fn model(shell: &Shell) -> Result<()> {
    let packages = Packages::fetch(shell, &sources::lingua_names())?;
    let corpora = sources::read(&packages)?;
    for (language, corpus) in schema::language::LANGUAGES.iter().zip(&corpora) {
        if !corpus.held_out.is_empty() {
            let path = format!("target/train/held-out/{}.txt", language.tag);
            shell.write_file(path, &corpus.held_out)?;
        }
    }

    let (blocks, records) = characters::tables();
    let weights = weights::rows(&corpora);
    let (ascii_index, ascii_rows) = table::ascii(&weights)?;
    let ngrams = table::hashed(&weights)?;
    let (before, after) = pairs::tables(&corpora);
    let files = [
        ("character-blocks", blocks),
        ("character-records", records),
        ("ascii-index", ascii_index),
        ("ascii-rows", ascii_rows),
        ("ngram-pilots", ngrams.pilots),
        ("ngram-slots", ngrams.slots),
        ("ngram-rows", ngrams.rows),
        ("pairs-before", before),
        ("pairs-after", after),
        ("byte-characters", bytes::characters()),
        ("byte-differences", bytes::differences()),
    ];
    let size: usize = files.iter().map(|(_, data)| data.len()).sum();
    ensure!(size < SIZE_LIMIT, "the model takes {size} bytes; the limit is {SIZE_LIMIT}");
    for (name, data) in files {
        eprintln!("{:>9} {name}.bin", data.len());
        shell.write_file(format!("crates/bukva/src/model/data/{name}.bin"), data)?;
    }
    eprintln!("{size:>9} in all");
    Ok(())
}
