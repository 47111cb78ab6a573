//! The commands, one to a file.

mod character;
mod check;
mod convert;
mod decode;
mod encodings;
mod escape;
mod fonts;
mod manual;
mod repair;
mod serve;
mod sniff;
mod unescape;
mod warc;

use crate::exit::Exit;
use crate::wildcards::{expand_inputs, expand_paths};

// Each command's options are built only if it is the one that runs.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print a page's text as UTF-8
    Decode(decode::Args),
    /// Say which encoding a page is in, and how that is known
    Sniff(sniff::Args),
    /// Find the encoding faults in files, folders and URLs
    Check(check::Args),
    /// Move a site to UTF-8; a dry run unless --out or --in-place is given
    Convert(convert::Args),
    /// Print the decoded pages of web archives as JSON Lines
    Warc(warc::Args),
    /// Mend text that was decoded wrongly and saved again
    Repair(repair::Args),
    /// Write text as HTML, with character references where they are needed
    Escape(escape::Args),
    /// Replace character references with their characters
    Unescape(unescape::Args),
    /// Show a character's name, its references and its bytes in each encoding
    Char(character::Args),
    /// Find the characters of pages that their fonts cannot show
    Fonts(fonts::Args),
    /// Serve a folder over HTTP, sending each page's true charset
    Serve(serve::Args),
    /// List the encodings, their status and their labels
    Encodings,
    /// Print a script that completes bukva's commands in a shell
    Completions(manual::CompletionArgs),
    /// Print the manual page, in roff
    Man,
}

impl Command {
    fn expand_wildcards(&mut self) {
        match self {
            Self::Decode(args) => expand_inputs(&mut args.page.inputs),
            Self::Sniff(args) => expand_inputs(&mut args.page.inputs),
            Self::Check(args) => expand_inputs(&mut args.inputs),
            Self::Warc(args) => expand_inputs(&mut args.inputs),
            Self::Repair(args) => expand_inputs(&mut args.filter.inputs),
            Self::Escape(args) => expand_inputs(&mut args.filter.inputs),
            Self::Unescape(args) => expand_inputs(&mut args.filter.inputs),
            Self::Fonts(args) => expand_paths(&mut args.paths),
            _ => {}
        }
    }

    pub fn run(mut self) -> anyhow::Result<Exit> {
        if cfg!(windows) {
            self.expand_wildcards();
        }
        match self {
            Self::Decode(args) => Ok(decode::run(&args)),
            Self::Sniff(args) => Ok(sniff::run(&args)),
            Self::Check(args) => check::run(&args),
            Self::Convert(args) => convert::run(&args),
            Self::Warc(args) => warc::run(&args),
            Self::Repair(args) => Ok(repair::run(&args)),
            Self::Escape(args) => escape::run(&args),
            Self::Unescape(args) => Ok(unescape::run(&args)),
            Self::Char(args) => character::run(&args),
            Self::Fonts(args) => fonts::run(args),
            Self::Serve(args) => serve::run(&args),
            Self::Encodings => encodings::run(),
            Self::Completions(args) => manual::completions(&args),
            Self::Man => manual::man(),
        }
    }
}
