//! The project's own chores, run as `cargo xtask`.

mod bench;
mod character_sets;
mod code_pages;
mod js;
mod python;
mod tables;
mod test;
mod train;
mod wasm;

use std::path::Path;

use clap::Parser;
use xshell::Shell;

/// The project's own chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run all the tests, fetching what they need
    Test,
    /// Lint and test the Python package alone
    Python(python::Args),
    /// Build the npm package, as target/js/bukva-VERSION.tgz
    Js,
    /// Time bukva beside its rivals
    Bench(bench::Args),
    /// Regenerate the tables of named character references, code pages and character sets
    Tables,
    /// Rebuild the language model from its packages of text, and fit the weights
    Train(train::Args),
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    match task {
        Task::Train(args) => train::run(&shell, &args),
        Task::Tables => {
            tables::run(&shell)?;
            code_pages::run(&shell)?;
            character_sets::run(&shell)
        }
        Task::Test => test::run(&shell),
        Task::Python(args) => python::run(&shell, &args),
        Task::Js => js::run(&shell).map(drop),
        Task::Bench(args) => bench::run(&shell, &args),
    }
}
