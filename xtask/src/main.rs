//! The project's own chores, run as `cargo xtask`.

mod bench;
mod c;
mod character_sets;
mod code_pages;
mod dist;
mod js;
mod notices;
mod project;
mod python;
mod tables;
mod test;
mod train;
mod wasm;
mod wine;

use clap::Parser;

/// The project's own chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run all the tests, fetching what they need
    Test,
    /// Lint and test the Python package alone
    Python(python::Args),
    /// Build the npm package, as target/js/bukva-VERSION.tgz
    Js(js::Args),
    /// Build the playground, a static site, into target/playground
    Playground,
    /// Build the C library and uchardet's interface into target/c
    C(c::Args),
    /// Run the tests for Windows under Wine
    Wine(wine::Args),
    /// Rewrite the notices of the packages that the model learned from
    Notices,
    /// Build the packages of a release for this machine, into target/dist
    Dist(dist::Args),
    /// Time bukva beside its rivals
    Bench(bench::Args),
    /// Regenerate the tables of named character references, code pages and character sets
    Tables,
    /// Rebuild the language model from its packages of text, and fit the weights
    Train(train::Args),
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = project::shell()?;
    match task {
        Task::Train(args) => train::run(&shell, &args),
        Task::Tables => {
            tables::run(&shell)?;
            code_pages::run(&shell)?;
            character_sets::run(&shell)
        }
        Task::C(args) => c::run(&shell, &args),
        Task::Wine(args) => wine::run(&shell, &args),
        Task::Notices => notices::run(&shell),
        Task::Dist(args) => dist::run(&shell, &args),
        Task::Test => test::run(&shell),
        Task::Python(args) => python::run(&shell, &args),
        Task::Js(args) => js::task(&shell, &args),
        Task::Playground => js::playground(&shell).map(drop),
        Task::Bench(args) => bench::run(&shell, &args),
    }
}
