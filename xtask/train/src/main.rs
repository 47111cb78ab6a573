//! Builds the language model from named packages of text, and fits the weights that go with it.

mod corpus;
mod detector;
mod files;
mod mixed;
mod model;
mod random;
mod repair;
mod site;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

/// One stage of training. Each builds on the files that the ones before it wrote.
#[derive(Parser)]
#[command(bin_name = "cargo xtask train")]
enum Stage {
    /// Fetch the packages of text, and count their documents
    Corpus,
    /// Fetch the packages of text, and list their folders
    Packages,
    /// Count the language model's tables
    Model,
    /// Fit the costs by which mixed documents are divided
    Mixed(mixed::Args),
    /// Fit the weights of the scorer and the detector
    Detector,
    /// Measure detection on the sealed set
    Accuracy(detector::report::Args),
    /// Measure how declarations fare on this system's translations
    Declarations(detector::declarations::Args),
    /// Check that accuracy on a small sample has not fallen
    Gate,
    /// Fit repair's pair table and network
    Repair(repair::Args),
    /// Print repair's figures on the sealed set
    RepairReport,
    /// Fit the weights of a site's evidence in `convert`
    Site(site::Args),
}

fn main() -> Result<()> {
    let stage = Stage::parse();
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    match stage {
        Stage::Corpus => describe_corpus(&shell),
        Stage::Packages => corpus::credits::print(&shell),
        Stage::Mixed(args) => mixed::run(&shell, &args),
        Stage::Model => model::run(&shell),
        Stage::Detector => detector::run(&shell),
        Stage::Accuracy(args) => detector::report::run(&shell, &args),
        Stage::Declarations(args) => detector::declarations::run(&args),
        Stage::Gate => [detector::report::gate, mixed::gate, repair::gate]
            .iter()
            .try_for_each(|gate| gate(&shell)),
        Stage::Repair(args) => repair::train(&shell, &args),
        Stage::RepairReport => repair::report(&shell),
        Stage::Site(args) => site::run(&shell, &args),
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
