//! The parts that ship as an archive of one folder.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

use super::Dist;
use crate::project::{self, EXAMPLE, VERSION};
use crate::{c, notices};

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "bukva.bash"),
    ("fish", "bukva.fish"),
    ("powershell", "_bukva.ps1"),
    ("zsh", "_bukva"),
];

impl Dist<'_> {
    pub(super) fn binary(&self) -> Result<()> {
        let shell = self.shell;
        // Many Windows machines lack Visual C++'s DLLs.
        let no_dlls = cfg!(windows).then_some(("RUSTFLAGS", "-Ctarget-feature=+crt-static"));
        cmd!(shell, "cargo build --release --locked --package bukva-cli").envs(no_dlls).run()?;
        let file_name = format!("bukva{EXE_SUFFIX}");
        let program = project::cargo_output(shell, "release").join(&file_name);

        let staging = shell.create_temp_dir()?;
        let folder = shell.create_dir(staging.path().join("bukva"))?;
        for file in [&*program, "README.md".as_ref(), "CHANGELOG.md".as_ref()] {
            shell.copy_file(file, &folder)?;
        }
        shell.write_file(folder.join("bukva.1"), cmd!(shell, "{program} man").output()?.stdout)?;
        for (kind, name) in COMPLETIONS {
            let script = cmd!(shell, "{program} completions {kind}").output()?.stdout;
            shell.write_file(folder.join("completions").join(name), script)?;
        }
        notices::add_to(shell, &folder, &["bukva-cli"], &self.host)?;
        self.archive(&folder, &format!("bukva-{VERSION}-{}", self.host), |unpacked| {
            let program = unpacked.join(file_name);
            project::expect_example(&cmd!(shell, "{program} decode").stdin(EXAMPLE).read()?)
        })
    }

    pub(super) fn c_library(&self) -> Result<()> {
        let prefix = c::build(self.shell)?;
        let name = format!("libbukva-{VERSION}-{}", self.host);
        self.archive(&prefix, &name, |unpacked| c::check(self.shell, unpacked))
    }

    pub(super) fn playground(&self) -> Result<()> {
        let site = crate::js::playground(self.shell)?;
        self.archive(&site, &format!("bukva-playground-{VERSION}"), |_| Ok(()))
    }

    /// Packs `folder` under another `name`. `check` is given what the archive unpacks to.
    fn archive(
        &self,
        folder: &Path,
        name: &str,
        check: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let (shell, tar) = (self.shell, self.tar()?);
        let extension = if cfg!(windows) { "zip" } else { "tar.gz" };
        let archive = self.folder.join(format!("{name}.{extension}"));
        // No option for renaming is common to the two kinds of tar.
        let renamed = folder.with_file_name(name);
        std::fs::rename(folder, &renamed)?;
        let parent = folder.parent().context("the folder has no parent")?;
        let packed = cmd!(shell, "{tar} -a -c -f {archive} -C {parent} {name}").run();
        std::fs::rename(renamed, folder)?;
        packed?;
        self.check(|scratch| {
            cmd!(shell, "{tar} -x -f {archive} -C {scratch}").run()?;
            check(&scratch.join(name))
        })
    }

    /// Windows's own tar writes ZIP files. Git's, which may come first on the path, does not.
    fn tar(&self) -> Result<PathBuf> {
        if cfg!(windows) {
            return Ok(Path::new(&self.shell.var("SystemRoot")?).join(r"System32\tar.exe"));
        }
        Ok("tar".into())
    }
}
