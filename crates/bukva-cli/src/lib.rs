//! The `bukva` command as a function, so that the Python package can ship it too.

mod backup;
mod commands;
mod exit;
mod fetch;
mod filter;
mod input;
mod options;
mod output;
mod progress;
mod report;
mod watchdog;
mod wildcards;

use std::ffi::OsString;

use clap::Parser;

use crate::commands::Command;
use crate::exit::Exit;

/// Turns the bytes of a page or file into the text its author meant, and says how it knew.
#[derive(Parser)]
#[command(name = "bukva", bin_name = "bukva", version)]
#[command(
    after_help = "Exit status: 0 for success, 1 for findings or files left alone, 2 for trouble."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command line `args`, whose first item is the program's name, and returns the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let exit = match Cli::try_parse_from(args) {
        Ok(cli) => cli.command.run().unwrap_or_else(|error| exit::report(&error)),
        Err(error) => exit::report_usage(&error),
    };
    match exit {
        Exit::Success => 0,
        Exit::Findings => 1,
        Exit::Trouble => 2,
    }
}
