//! How a command ends, and how trouble is told.

use std::error::Error;
use std::io;

use crate::input::Input;
use crate::output::tell;

/// How a command ended. Of several endings, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    Findings,
    Trouble,
}

/// Tells the user of an error in one line. A closed pipe is no error: the reader has had enough.
pub fn report(error: &anyhow::Error) -> Exit {
    if is_closed_pipe(error) {
        return Exit::Success;
    }
    // A reader wraps the library's error.
    let ours = error.chain().find_map(|cause| match cause.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref()?.downcast_ref(),
        None => cause.downcast_ref(),
    });
    tell(format_args!("{error:#}{}", ours.map(advice).unwrap_or_default()));
    Exit::Trouble
}

/// What to add to a library's error for a user of the command.
pub fn advice(error: &bukva::Error) -> String {
    match error {
        bukva::Error::Prohibited(encoding) if encoding.status() == bukva::Status::Unsupported => {
            ", but ICU's uconv can".to_owned()
        }
        bukva::Error::Prohibited(encoding) => format!(" (--encoding={encoding})"),
        _ => String::new(),
    }
}

/// Prints help, the version, or what is wrong with the arguments.
pub fn report_usage(error: &clap::Error) -> Exit {
    if let Some(cause) = error.source().and_then(|cause| cause.downcast_ref::<bukva::Error>()) {
        tell(format_args!("{cause} (`bukva encodings` lists them all)"));
        return Exit::Trouble;
    }
    // If even this cannot be written, the exit status is all that is left.
    let _ = error.print();
    if error.use_stderr() { Exit::Trouble } else { Exit::Success }
}

/// Runs `work` on each input. One that fails is reported by name, and the rest still run.
pub fn for_each_input(
    inputs: &[Input],
    mut work: impl FnMut(&Input) -> anyhow::Result<()>,
) -> Exit {
    let mut exit = Exit::Success;
    for input in inputs {
        match work(input) {
            Ok(()) => {}
            Err(error) if is_closed_pipe(&error) => break,
            Err(error) => exit = report(&error.context(input.to_string())),
        }
    }
    exit
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = |cause: &(dyn Error + 'static)| match cause.downcast_ref::<serde_json::Error>() {
        Some(json) => json.io_error_kind(),
        None => cause.downcast_ref().map(io::Error::kind),
    };
    error
        .chain()
        .take_while(|cause| !cause.is::<reqwest::Error>())
        .any(|cause| kind(cause) == Some(io::ErrorKind::BrokenPipe))
}
