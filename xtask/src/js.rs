//! `cargo xtask js`: the npm package.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

const SOURCE: &str = "crates/bukva-js";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// Writes the npm package, and returns its path.
pub fn run(shell: &Shell) -> Result<PathBuf> {
    let module = crate::wasm::build(shell)?;
    cmd!(shell, "cargo run --locked --package bukva-bindgen -- {module} {SOURCE}/build/wasm")
        .run()?;
    let output = shell.current_dir().join("target/js");
    let package = output.join("package");

    let _source = shell.push_dir(SOURCE);
    install_tools(shell)?;
    shell.remove_path("build/tools")?;
    cmd!(shell, "{NPM} exec --no -- tsc --project tsconfig.package.json").run()?;
    cmd!(shell, "node build/tools/scripts/package.js {package} {VERSION}").run()?;
    cmd!(shell, "{NPM} pack --silent {package} --pack-destination {output}").run()?;
    Ok(output.join(format!("bukva-{VERSION}.tgz")))
}

/// Installs what the lock file names, unless that has been done.
fn install_tools(shell: &Shell) -> Result<()> {
    const INSTALLED: &str = "node_modules/.installed-lock.json";
    let lock = shell.read_file("package-lock.json")?;
    if shell.read_file(INSTALLED).ok().as_ref() != Some(&lock) {
        cmd!(shell, "{NPM} ci --ignore-scripts --no-audit --no-fund").run()?;
        shell.write_file(INSTALLED, lock)?;
    }
    Ok(())
}
