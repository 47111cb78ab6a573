//! `cargo xtask bench`: runs the suites in `benches/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// This suite lies beside the npm package, where Node finds its rivals.
const JAVASCRIPT: &str = "javascript";

#[derive(clap::Args)]
pub struct Args {
    /// The suite to run; all of them if none is named
    suite: Option<String>,
    /// Arguments for the suite, such as --help or folders of your own pages
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(shell: &Shell, args: &Args) -> Result<()> {
    let all = suites(shell)?;
    let wanted = |path: &&PathBuf| args.suite.as_deref().is_none_or(|suite| suite == name(path));
    let chosen: Vec<_> = all.iter().filter(wanted).collect();
    let names: Vec<_> = all.iter().map(|path| name(path)).collect();
    ensure!(!chosen.is_empty(), "no such suite; there are: {}", names.join(", "));

    let manifest = shell.current_dir().join("benches/Cargo.toml");
    let features = shell.read_file(&manifest)?;
    // Folders among the arguments are relative to where the user stands.
    let _here = shell.push_dir(std::env::current_dir()?);
    for path in chosen {
        let suite = name(path);
        let command = if is_python(path) {
            cmd!(shell, "python3 {path}")
        } else if path == Path::new(JAVASCRIPT) {
            cmd!(shell, "node").arg(crate::js::benchmark(&crate::project::shell()?)?)
        } else {
            let own = features.contains(&format!("\n{suite} = [")).then_some(["--features", suite]);
            cmd!(shell, "cargo run --release --manifest-path {manifest} --bin {suite}")
                .args(own.into_iter().flatten())
                .arg("--")
        };
        command.args(&args.arguments).run()?;
    }
    Ok(())
}

/// The binaries in `benches/src/bin`, the Python scripts in `benches`, and the npm package's.
fn suites(shell: &Shell) -> Result<Vec<PathBuf>> {
    let mut suites = shell.read_dir("benches/src/bin")?;
    let scripts = shell.read_dir("benches")?.into_iter();
    suites.extend(scripts.filter(|path| is_python(path) && !name(path).starts_with('_')));
    suites.push(JAVASCRIPT.into());
    Ok(suites)
}

fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

fn name(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
