//! `cargo xtask test`: every test of the project.

use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> anyhow::Result<()> {
    if !cfg!(target_os = "linux") {
        return run_portable(shell);
    }
    if shell.path_exists("/etc/debian_version") {
        cmd!(shell, "bash .ci/install").run()?;
    }
    // The only ignored tests are those that need outside suites.
    let has_suites = shell.var_os("BUKVA_TEST_DATA").is_some_and(|folder| !folder.is_empty());
    let ignored = has_suites.then_some("--include-ignored");
    cmd!(shell, "cargo test --locked --workspace --all-features -- {ignored...}").run()?;
    cmd!(shell, "cargo run --locked --package bukva-train -- gate").run()?;
    // With the features of the tests above, the C libraries need only be linked.
    cmd!(shell, "cargo build --locked --workspace --all-features --lib --tests").run()?;
    crate::c::test(shell)?;
    // They drive the `chromium` on the PATH.
    if cfg!(target_os = "linux") {
        crate::js::test(shell)?;
    }
    crate::python::run(shell, &Default::default())
}

/// The tests that need none of Debian's packages.
fn run_portable(shell: &Shell) -> anyhow::Result<()> {
    let packages = crate::project::PUBLISHED.iter().chain(&crate::c::PACKAGES);
    let packages = packages.flat_map(|package| ["--package", package]);
    Ok(cmd!(shell, "cargo test --locked --all-features {packages...}").run()?)
}
