//! Large inputs, under caps on memory and on processor time.

mod pages;
mod site;
mod web;

use std::process::{Command, Stdio};

/// A shell for `script`, in which `bukva` replaces its shell or subshell by the command, with caps.
fn capped_shell(megabytes: usize, seconds: u32, script: &str) -> Command {
    let caps = format!("ulimit -d {} -t {seconds}", megabytes << 10);
    let script = format!("bukva() {{ {caps}; exec \"$0\" \"$@\"; }}; {script}");
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_bukva")]);
    shell.envs(["RAYON_NUM_THREADS", "TOKIO_WORKER_THREADS"].map(|name| (name, "2")));
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}
