//! The built command, run as a user runs it.

mod decode;
#[cfg(target_os = "linux")]
mod fonts;
mod input;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod manual;
mod references;
mod repair;
mod serve;
mod site;

mod sniff;
mod urls;
mod warc;

use std::io::Write;
use std::process::{Command, Stdio};

/// What a run gave.
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bukva"));
    command.args(args).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    command
        .env("no_proxy", "127.0.0.1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(command: &mut Command, stdin: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command that fails early does not read its input.
        scope.spawn(move || pipe.write_all(stdin).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run {
        status: output.status.code().unwrap(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// Runs the command in the project's root.
fn bukva(args: &[&str], stdin: &[u8]) -> Run {
    run(&mut command(args), stdin)
}
