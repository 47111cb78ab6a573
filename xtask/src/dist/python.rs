//! The wheel and the source distribution.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xshell::cmd;

use super::Dist;
use crate::notices;
use crate::project::{self, EXAMPLE};

/// `license-files` in `pyproject.toml` takes this into the package, when it is there.
const NOTICES: &str = "crates/bukva-python/NOTICES.txt";

impl Dist<'_> {
    pub(super) fn wheel(&self) -> Result<()> {
        let shell = self.shell;
        shell.write_file(NOTICES, notices::for_crates(shell, &["bukva-python"], &self.host)?)?;
        let result = self.maturin(&["build", "--release", "--locked", "-i", &self.args.python]);
        shell.remove_path(NOTICES)?;
        result
    }

    pub(super) fn sdist(&self) -> Result<()> {
        self.maturin(&["sdist"])
    }

    /// Runs a command of maturin's that makes one package.
    fn maturin(&self, arguments: &[&str]) -> Result<()> {
        let shell = self.shell;
        let (tools, out) = (shell.create_temp_dir()?, shell.create_temp_dir()?);
        let (scripts, out) =
            (self.environment(tools.path(), "maturin>=1.16,<2".as_ref())?, out.path());
        shell.cmd(scripts.join("maturin")).args(arguments).arg("--out").arg(out).run()?;
        let [package] = &shell.read_dir(out)?[..] else { bail!("maturin made several packages") };
        self.keep(package)?;
        self.check(|scratch| {
            let tests = shell.current_dir().join("crates/bukva-python/tests/test_text.py");
            let _guard = shell.push_dir(scratch);
            let scripts = self.environment(scratch, package)?;
            let (python, command) = (scripts.join("python"), scripts.join("bukva"));
            let script = "import bukva, sys; print(bukva.decode(sys.stdin.buffer.read()).text)";
            for run in
                [cmd!(shell, "{python} -X utf8 -c {script}"), cmd!(shell, "{command} decode")]
            {
                project::expect_example(&run.stdin(EXAMPLE).read()?)?;
            }
            // These try each kind of string, whose layout differs between versions of Python.
            cmd!(shell, "{python} -m pip install --quiet pytest").run()?;
            Ok(cmd!(shell, "{python} -m pytest --quiet --noconftest {tests}").run()?)
        })
    }

    /// Makes a virtual environment with one package, and returns the folder of its programs.
    fn environment(&self, root: &Path, package: &Path) -> Result<PathBuf> {
        let (shell, python) = (self.shell, &self.args.python);
        cmd!(shell, "{python} -m venv {root}").run()?;
        let scripts = root.join(if cfg!(windows) { "Scripts" } else { "bin" });
        let pip = scripts.join("pip");
        cmd!(shell, "{pip} install --quiet --disable-pip-version-check {package}").run()?;
        Ok(scripts)
    }
}
