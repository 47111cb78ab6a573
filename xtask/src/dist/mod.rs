//! `cargo xtask dist`: builds what a release offers, for this machine, into `target/dist`.

mod archives;
mod python;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::project::{self, EXAMPLE, PUBLISHED, VERSION};

#[derive(clap::Args)]
pub struct Args {
    /// What to build; everything if nothing is named
    parts: Vec<Part>,

    /// The Python to build the wheel for
    #[arg(long, value_name = "PROGRAM", default_value = if cfg!(windows) { "python" } else { "python3" })]
    python: String,

    /// Install each package in a temporary folder, and decode a page with it
    #[arg(long)]
    check: bool,

    /// Fail unless this is the git tag for the version in Cargo.toml
    #[arg(long)]
    tag: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// An archive of the command
    Binary,
    /// An archive of the C library and uchardet's interface
    C,
    /// A wheel
    Wheel,
    /// Python's source distribution
    Sdist,
    /// The npm package
    Npm,
    /// An archive of the playground
    Playground,
    /// The crates
    Crates,
}

/// One run of the task.
struct Dist<'a> {
    shell: &'a Shell,
    args: &'a Args,
    folder: PathBuf,
    host: String,
}

pub fn run(shell: &Shell, args: &Args) -> Result<()> {
    if let Some(tag) = &args.tag {
        anyhow::ensure!(*tag == format!("v{VERSION}"), "the version is {VERSION}, not {tag}");
    }
    let folder = shell.create_dir("target/dist")?;
    let dist = Dist { shell, args, folder, host: project::host(shell)? };
    for part in if args.parts.is_empty() { Part::value_variants() } else { &args.parts } {
        match part {
            Part::Binary => dist.binary()?,
            Part::C => dist.c_library()?,
            Part::Wheel => dist.wheel()?,
            Part::Sdist => dist.sdist()?,
            Part::Npm => dist.npm()?,
            Part::Playground => dist.playground()?,
            Part::Crates => dist.crates()?,
        }
    }
    shell.read_dir(&dist.folder)?.iter().for_each(|path| println!("{}", path.display()));
    Ok(())
}

impl Dist<'_> {
    /// Under `--check`, runs `check` on an empty folder outside the checkout.
    fn check(&self, check: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if !self.args.check {
            return Ok(());
        }
        check(self.shell.create_temp_dir()?.path())
    }

    /// Copies a finished package into the output folder.
    fn keep(&self, package: &Path) -> Result<()> {
        Ok(self.shell.copy_file(package, &self.folder)?)
    }

    fn npm(&self) -> Result<()> {
        let (shell, package) = (self.shell, crate::js::run(self.shell)?);
        self.keep(&package)?;
        self.check(|scratch| {
            let _guard = shell.push_dir(scratch);
            shell.write_file("package.json", "{}")?;
            let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
            cmd!(shell, "{npm} install --silent --no-audit {package}").run()?;
            let script = "import { decode } from 'bukva'; import { readFileSync } from 'node:fs';
                          console.log(decode(readFileSync(0)).text);";
            let node = cmd!(shell, "node --input-type=module --eval {script}");
            project::expect_example(&node.stdin(EXAMPLE).read()?)
        })
    }

    /// Under `--check`, cargo builds each crate from its package.
    fn crates(&self) -> Result<()> {
        let no_verify = (!self.args.check).then_some("--no-verify");
        cmd!(self.shell, "cargo package --locked --allow-dirty {no_verify...}")
            .args(PUBLISHED.iter().flat_map(|name| ["--package", name]))
            .run()?;
        let packages = project::cargo_output(self.shell, "package");
        PUBLISHED
            .iter()
            .try_for_each(|name| self.keep(&packages.join(format!("{name}-{VERSION}.crate"))))
    }
}
