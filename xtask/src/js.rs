//! `cargo xtask js` and `cargo xtask playground`: the npm package, and the page that is built on it.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::{Context, Result};
use libdeflater::{CompressionLvl, Compressor, Decompressor};
use xshell::{Shell, cmd};

use crate::project::{VERSION, cargo_output};
use crate::{notices, wasm};

const SOURCE: &str = "crates/bukva-js";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

#[derive(clap::Args)]
pub struct Args {
    /// Also lint it and the playground, and test them in Node and Chromium
    #[arg(long)]
    test: bool,
}

pub fn task(shell: &Shell, args: &Args) -> Result<()> {
    if !args.test {
        return run(shell).map(drop);
    }
    cmd!(shell, "cargo build --locked --package bukva-cli").run()?;
    test(shell)
}

/// Writes the npm package, and returns its path.
pub fn run(shell: &Shell) -> Result<PathBuf> {
    let module = wasm::build(shell)?;
    cmd!(shell, "cargo run --locked --package bukva-bindgen -- {module} {SOURCE}/build/wasm")
        .run()?;
    let output = shell.current_dir().join("target/js");
    let package = output.join("package");
    shell.remove_path(&package)?;
    notices::add_to(shell, &shell.create_dir(&package)?, &["bukva-js"], wasm::TARGET)?;

    let _source = shell.push_dir(SOURCE);
    install_tools(shell)?;
    shell.remove_path("build/tools")?;
    cmd!(shell, "{NPM} exec --no -- tsc --project tsconfig.package.json").run()?;
    cmd!(shell, "node build/tools/scripts/package.js {package} {VERSION}").run()?;
    cmd!(shell, "{NPM} pack --silent {package} --pack-destination {output}").run()?;
    let tarball = output.join(format!("bukva-{VERSION}.tgz"));
    shell.write_file(&tarball, recompress(&shell.read_binary_file(&tarball)?)?)?;
    Ok(tarball)
}

/// The same tarball, about 5% smaller than npm's zlib makes it.
fn recompress(gzip: &[u8]) -> Result<Vec<u8>> {
    let length = u32::from_le_bytes(*gzip.last_chunk().context("the tarball is empty")?);
    let mut tar = vec![0; length as usize];
    Decompressor::new().gzip_decompress(gzip, &mut tar)?;
    let mut compressor = Compressor::new(CompressionLvl::best());
    let mut smaller = vec![0; compressor.gzip_compress_bound(tar.len())];
    let length = compressor.gzip_compress(&tar, &mut smaller)?;
    smaller.truncate(length);
    Ok(smaller)
}

/// Writes the playground, and returns its folder.
pub fn playground(shell: &Shell) -> Result<PathBuf> {
    install_package(shell)?;
    build_playground(shell)
}

/// Lints the TypeScript, and tests the package and the playground in Node and Chromium.
///
/// They are compared with the debug build of the `bukva` command, which must be there.
pub fn test(shell: &Shell) -> Result<()> {
    let package = install_package(shell)?;
    let playground = build_playground(shell)?;
    let command = cargo_output(shell, &format!("debug/bukva{EXE_SUFFIX}"));

    let _source = shell.push_dir(SOURCE);
    cmd!(shell, "{NPM} exec --no -- biome ci --error-on-warnings").run()?;
    compile_tests(shell)?;
    let mut tests = shell.read_dir("build/js/tests")?;
    tests.retain(|path| path.to_string_lossy().ends_with(".test.js"));
    cmd!(shell, "node --expose-gc --test --test-reporter=spec {tests...}")
        .env("BUKVA_PACKAGE", package)
        .env("BUKVA_PLAYGROUND", playground)
        .env("BUKVA_COMMAND", command)
        .run()?;
    Ok(())
}

/// Builds the benchmark, and returns the path of its script.
pub fn benchmark(shell: &Shell) -> Result<PathBuf> {
    install_package(shell)?;
    let _source = shell.push_dir(SOURCE);
    compile_tests(shell)?;
    Ok(shell.current_dir().join("build/js/bench/main.js"))
}

/// The playground, the tests and the benchmark import the package as its users do.
fn install_package(shell: &Shell) -> Result<PathBuf> {
    let package = run(shell)?;
    let _source = shell.push_dir(SOURCE);
    cmd!(shell, "{NPM} install --no-save --ignore-scripts --no-audit --no-fund {package}").run()?;
    Ok(package)
}

fn build_playground(shell: &Shell) -> Result<PathBuf> {
    let site = shell.current_dir().join("target/playground");
    shell.remove_path(&site)?;
    notices::add_to(shell, &shell.create_dir(&site)?, &["bukva-js"], wasm::TARGET)?;
    let _source = shell.push_dir(SOURCE);
    cmd!(shell, "{NPM} exec --no -- vite build playground --no-emptyOutDir --outDir {site}")
        .run()?;
    Ok(site)
}

fn compile_tests(shell: &Shell) -> Result<()> {
    shell.remove_path("build/js")?;
    Ok(cmd!(shell, "{NPM} exec --no -- tsc").run()?)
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
