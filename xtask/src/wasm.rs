//! Builds `bukva-js` for WebAssembly, with whichever toolchain can.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// conda-forge's Rust, for machines where rustup cannot add the target.
const CONDA_RUST: &str = "1.96";

/// Builds the module, and returns its path.
pub fn build(shell: &Shell) -> Result<PathBuf> {
    // A folder of its own, so that a second compiler does not undo the first one's work.
    let folder = shell.current_dir().join("target/js/build");
    cmd!(shell, "cargo build --locked --package bukva-js --profile wasm --target {TARGET}")
        .arg("--target-dir")
        .arg(&folder)
        .env("RUSTC", compiler(shell)?)
        .env_remove("RUSTFLAGS")
        .env("CARGO_ENCODED_RUSTFLAGS", flags(shell)?.join("\x1f"))
        .run()?;
    Ok(folder.join(TARGET).join("wasm/bukva_js.wasm"))
}

fn flags(shell: &Shell) -> Result<Vec<String>> {
    let home = std::env::home_dir().context("there is no home folder")?;
    let cargo = shell.var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
    // V8 calls out to C for each `memory.copy`, so short copies are better spelt out.
    flags.extend(
        ["memcpy", "memset", "memmove"].map(|call| format!("-Cllvm-args=--max-store-{call}=16")),
    );
    // Panics name their files, and the builder's folders are no business of the package's users.
    for sources in shell.read_dir(cargo.join("registry/src")).unwrap_or_default() {
        flags.push(format!("--remap-path-prefix={}=crates.io", sources.display()));
    }
    Ok(flags)
}

fn compiler(shell: &Shell) -> Result<PathBuf> {
    let own = shell.var_os("RUSTC").map_or("rustc".into(), PathBuf::from);
    let environment = shell.current_dir().join("target/js/rust");
    let from_conda =
        environment.join(if cfg!(windows) { "Library/bin/rustc" } else { "bin/rustc" });
    if let Some(ready) = [&own, &from_conda].into_iter().find(|rustc| has_target(shell, rustc)) {
        return Ok(ready.clone());
    }
    if cmd!(shell, "rustup target add {TARGET}").run().is_ok() && has_target(shell, &own) {
        return Ok(own);
    }
    cmd!(shell, "micromamba create --yes --quiet --override-channels --channel conda-forge")
        .arg("--prefix")
        .arg(environment)
        .args([format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")])
        .run()
        .with_context(|| {
            format!("neither rustup nor micromamba could install Rust for {TARGET}")
        })?;
    Ok(from_conda)
}

fn has_target(shell: &Shell, rustc: &Path) -> bool {
    let print = cmd!(shell, "{rustc} --print target-libdir --target {TARGET}");
    print.quiet().ignore_stderr().read().is_ok_and(|folder| shell.path_exists(folder))
}
