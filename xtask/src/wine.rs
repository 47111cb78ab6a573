//! `cargo xtask wine`: builds the tests for Windows, and runs them under Wine.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::project;

const TARGET: &str = "x86_64-pc-windows-gnu";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";

/// Rust's standard library takes its random numbers from a DLL that Wine 8 lacks.
const RANDOM_NUMBERS: &str = "
    unsigned char SystemFunction036(void *buffer, unsigned long length);
    __declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length) {
        return SystemFunction036(buffer, length);
    }";

#[derive(clap::Args)]
pub struct Args {
    /// Arguments for `cargo test`, such as `--test cli undo`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(shell: &Shell, args: &Args) -> Result<()> {
    ensure!(
        project::has(shell, "wine") && project::has(shell, COMPILER),
        "install Debian's wine, wine64 and gcc-mingw-w64-x86-64"
    );
    let folder = shell.current_dir().join("target/windows");
    let library = shell.create_dir(folder.join("shim"))?.join("bcryptprimitives.dll");
    cmd!(shell, "{COMPILER} -shared -x c - -o {library} -ladvapi32").stdin(RANDOM_NUMBERS).run()?;

    let mut test = cmd!(shell, "cargo test --locked --no-fail-fast --all-features")
        .args(project::PUBLISHED.iter().flat_map(|package| ["--package", package]))
        .args(["--target", TARGET, "--target-dir"])
        .arg(&folder)
        .env("CARGO_PROFILE_DEV_DEBUG", "0")
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine")
        .env("WINEPREFIX", folder.join("wine"))
        .env("WINEPATH", folder.join("shim"))
        .env("WINEDEBUG", "-all");
    let standard_library = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    if !Path::new(&standard_library).exists() {
        eprintln!("no {TARGET} target is installed, so it is built from the rust-src component");
        test = test.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
    }
    Ok(test.args(&args.arguments).run()?)
}
