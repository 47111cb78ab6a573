//! The `bukva` command, for the suites that time whole processes.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The command that `BUKVA` names, or else a fresh release build.
pub fn command() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("BUKVA") {
        return Ok(path.into());
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "bukva-cli"]);
    ensure!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status()?.success(), "the build failed");
    Ok(std::env::current_exe()?.with_file_name("bukva"))
}

/// What `command` prints, and the most bytes that it had resident while it did.
pub fn output_and_peak_memory(mut command: Command) -> Result<(Vec<u8>, u64)> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut pipe = child.stdout.take().context("no pipe")?;
    let (mut output, mut peak) = (Vec::new(), None);
    while pipe.by_ref().take(1 << 20).read_to_end(&mut output)? > 0 {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak =
            peak.max(line.and_then(|line| line.trim_end_matches("kB").trim().parse::<u64>().ok()));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok((output, 1024 * peak.context("the kernel reports no peak memory")?))
}
