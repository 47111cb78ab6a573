//! What the tasks that build and try packages have in common.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The crates that go to crates.io.
pub const PUBLISHED: [&str; 5] = ["bukva", "bukva-site", "bukva-warc", "bukva-http", "bukva-cli"];

/// A page in windows-1251 that does not say so.
pub const EXAMPLE: &[u8] = b"<p>\xc4\xee\xe1\xf0\xfb\xe9 \xe4\xe5\xed\xfc";

/// A shell in the project's root.
pub fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell
        .change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask has no parent")?);
    Ok(shell)
}

/// Fails unless `text` is that of [`EXAMPLE`].
pub fn expect_example(text: &str) -> Result<()> {
    ensure!(text == "<p>Добрый день", "the example page was decoded as {text:?}");
    Ok(())
}

/// A folder in cargo's target folder, such as `release`.
pub fn cargo_output(shell: &Shell, name: &str) -> PathBuf {
    let target = shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    shell.current_dir().join(target).join(name)
}

/// This machine's target triple.
pub fn host(shell: &Shell) -> Result<String> {
    Ok(cmd!(shell, "rustc --print host-tuple").read()?)
}

/// Whether a program is installed.
pub fn has(shell: &Shell, program: &str) -> bool {
    cmd!(shell, "{program} --version").ignore_stderr().read().is_ok()
}
