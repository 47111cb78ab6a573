//! `cargo xtask train`: runs the stages of `xtask/train`.

use xshell::{Shell, cmd};

/// The stages that write files, in order. Each is compiled with what the ones before it wrote.
const STAGES: [&str; 5] = ["model", "detector", "mixed", "repair", "site"];

#[derive(clap::Args)]
pub struct Args {
    /// One stage and its arguments; all that write files if none is named. `help` lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    stage: Vec<String>,
}

pub fn run(shell: &Shell, args: &Args) -> anyhow::Result<()> {
    let trainer = || cmd!(shell, "cargo run --release --package bukva-train --");
    if !args.stage.is_empty() {
        return Ok(trainer().args(&args.stage).run()?);
    }
    Ok(STAGES.iter().try_for_each(|stage| trainer().arg(stage).run())?)
}
