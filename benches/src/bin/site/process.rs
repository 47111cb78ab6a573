//! Running and measuring whole commands.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// What a command costs.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The most that it had resident.
    pub megabytes: f64,
}

/// Runs each command in turn, `rounds` times, after one run that finds its memory. Each is made
/// for an empty folder that it may write to.
pub fn race<const N: usize>(
    rounds: usize,
    commands: [&dyn Fn(&Path) -> Command; N],
) -> Result<[Cost; N]> {
    let (mut costs, mut seconds) =
        ([Cost { seconds: 0.0, megabytes: 0.0 }; N], [const { Vec::new() }; N]);
    for (command, cost) in commands.iter().zip(&mut costs) {
        cost.megabytes = peak_megabytes(&command(tempfile::tempdir()?.path()))?;
    }
    for _ in 0..rounds {
        for (command, seconds) in commands.iter().zip(&mut seconds) {
            let out = tempfile::tempdir()?;
            seconds.push(time_quietly(&mut command(out.path()))?);
        }
    }
    for (cost, seconds) in costs.iter_mut().zip(seconds) {
        cost.seconds = median(seconds);
    }
    Ok(costs)
}

fn peak_megabytes(command: &Command) -> Result<f64> {
    let mut timer = Command::new("time");
    timer.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    let output = timer.stdout(Stdio::null()).output().context("install GNU time")?;
    let report = String::from_utf8_lossy(&output.stderr);
    Ok(report.lines().last().unwrap_or_default().parse::<f64>()? / 1e3)
}

/// Status 1 is for findings, which these inputs are meant to have.
pub fn time_quietly(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed");
    Ok(seconds)
}

pub fn command(program: impl AsRef<Path>, options: &[&str], paths: &[&Path]) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(options).args(paths);
    command
}

pub fn nu_checker(path: &Path) -> Result<Command> {
    let mut java = command("java", &["-Xss4m", "-jar"], &[&nu_jar()?]);
    java.arg("--exit-zero-always").arg(path);
    Ok(java)
}

fn nu_jar() -> Result<PathBuf> {
    if let Some(jar) = std::env::var_os("VNU_JAR") {
        return Ok(jar.into());
    }
    let folder = std::env::current_exe()?.with_file_name("vnu");
    let jar = folder.join("node_modules/vnu-jar/build/dist/vnu.jar");
    if !jar.exists() {
        let mut npm = Command::new("npm");
        ensure!(
            npm.args(["install", "--ignore-scripts", "vnu-jar", "--prefix"])
                .arg(folder)
                .status()?
                .success(),
            "npm failed"
        );
    }
    Ok(jar)
}

pub fn time(command: &mut Command) -> Result<(f64, Output)> {
    let start = Instant::now();
    let output = command.output()?;
    Ok((start.elapsed().as_secs_f64(), output))
}

pub fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// Seconds, to three digits or so.
pub fn shown(seconds: f64) -> String {
    match seconds {
        ..1e-4 => format!("{:.1} µs", seconds * 1e6),
        ..0.1 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
