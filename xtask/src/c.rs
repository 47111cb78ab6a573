//! `cargo xtask c`: the C library and uchardet's interface, laid out as they are installed.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::notices;
use crate::project::{self, EXAMPLE, VERSION};

pub const PACKAGES: [&str; 2] = ["bukva-c", "bukva-uchardet"];

/// On musl, Rust links the C library statically by default, and then makes no shared library.
const DYNAMIC: Option<&str> =
    if cfg!(target_env = "musl") { Some("-Ctarget-feature=-crt-static") } else { None };

#[derive(clap::Args)]
pub struct Args {
    /// Build without optimisation, and run the tests in C
    #[arg(long)]
    test: bool,
}

pub fn run(shell: &Shell, args: &Args) -> Result<()> {
    if args.test {
        cmd!(shell, "cargo build --locked --package bukva-c --package bukva-uchardet").run()?;
        return test(shell);
    }
    println!("{}", build(shell)?.display());
    Ok(())
}

/// Returns the folder that holds `include` and `lib`.
pub fn build(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --release --locked --package bukva-c --package bukva-uchardet")
        .envs(DYNAMIC.map(|flag| ("RUSTFLAGS", flag)))
        .run()?;
    let prefix = shell.current_dir().join("target/c");
    install(shell, &project::cargo_output(shell, "release"), &prefix)?;
    notices::add_to(shell, &prefix, &PACKAGES, &project::host(shell)?)?;
    Ok(prefix)
}

/// Tests the libraries that the last debug build made.
pub fn test(shell: &Shell) -> Result<()> {
    let prefix = shell.current_dir().join("target/c-test");
    install(shell, &project::cargo_output(shell, "debug"), &prefix)?;
    check(shell, &prefix)
}

fn install(shell: &Shell, built: &Path, prefix: &Path) -> Result<()> {
    shell.remove_path(prefix)?;
    shell.copy_file("crates/bukva-c/include/bukva.h", shell.create_dir(prefix.join("include"))?)?;
    shell.copy_file(
        "crates/bukva-c/examples/decode.c",
        shell.create_dir(prefix.join("examples"))?,
    )?;
    let lib = shell.create_dir(prefix.join("lib"))?;
    let copy = |from: &str, to: &str| shell.copy_file(built.join(from), lib.join(to));
    let shared = |name| format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
    if cfg!(target_env = "msvc") {
        copy("bukva_c.lib", "bukva_static.lib")?;
        copy("bukva_c.dll.lib", "bukva.lib")?;
    } else {
        copy("libbukva_c.a", "libbukva.a")?;
    }
    if cfg!(all(windows, target_env = "gnu")) {
        copy("libbukva_c.dll.a", "libbukva.dll.a")?;
    }
    if cfg!(windows) {
        // The import library holds the DLL's name, so that cannot change.
        copy("bukva_c.dll", "bukva_c.dll")?;
        copy("uchardet.dll", "uchardet.dll")?;
    } else {
        let versioned = |name| match cfg!(target_os = "macos") {
            true => format!("lib{name}.0.dylib"),
            false => format!("lib{name}.so.0"),
        };
        copy(&shared("bukva_c"), &versioned("bukva"))?;
        copy(&shared("uchardet"), &versioned("uchardet"))?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(versioned("bukva"), lib.join(shared("bukva")))?;
    }
    let system_libraries = system_libraries(shell)?;
    let description = format!(
        "prefix=${{pcfiledir}}/../..\n\
         includedir=${{prefix}}/include\n\
         libdir=${{prefix}}/lib\n\
         \n\
         Name: bukva\n\
         Description: Turns bytes in any encoding into UTF-8 text\n\
         Version: {VERSION}\n\
         Cflags: -I${{includedir}}\n\
         Libs: -L${{libdir}} -lbukva\n\
         Libs.private: {system_libraries}\n"
    );
    Ok(shell.write_file(lib.join("pkgconfig/bukva.pc"), description)?)
}

/// What a program must link besides the static library. Only Rust's standard library needs any.
fn system_libraries(shell: &Shell) -> Result<String> {
    let scratch = shell.create_temp_dir()?;
    let _guard = shell.push_dir(scratch.path());
    let messages = cmd!(shell, "rustc - --crate-type=staticlib --print=native-static-libs")
        .args(["--color", "never"])
        .args(DYNAMIC)
        .stdin("")
        .read_stderr()?;
    let list = messages.lines().find_map(|line| line.strip_prefix("note: native-static-libs: "));
    Ok(list.context("rustc did not list its native libraries")?.to_owned())
}

/// Builds and runs programs against the libraries under `prefix`, as a user would.
pub fn check(shell: &Shell, prefix: &Path) -> Result<()> {
    if cfg!(windows) {
        eprintln!("skipped the tests in C, which need cc and pkg-config");
        return Ok(());
    }
    let scratch = shell.create_temp_dir()?;
    let (program, lib) = (scratch.path().join("program"), prefix.join("lib"));
    let _path = shell.push_env("PKG_CONFIG_PATH", lib.join("pkgconfig"));
    let compile = |source: &Path, is_static: bool| -> Result<()> {
        let mode = is_static.then_some("--static");
        let flags = cmd!(shell, "pkg-config --cflags --libs {mode...} bukva").read()?;
        let flags = shlex::split(&flags).context("pkg-config's output is badly quoted")?;
        let archive = lib.join("libbukva.a");
        let flags = flags.iter().map(|flag| match flag == "-lbukva" && is_static {
            true => archive.as_path(),
            false => flag.as_ref(),
        });
        let warnings = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];
        let search = (!is_static).then(|| format!("-Wl,-rpath,{}", lib.display()));
        Ok(cmd!(shell, "cc {warnings...} {source} {flags...} {search...} -o {program}").run()?)
    };
    let start = || match project::has(shell, "valgrind") {
        true => cmd!(shell, "valgrind --quiet --leak-check=full --error-exitcode=1 {program}"),
        false => cmd!(shell, "{program}"),
    };

    compile("crates/bukva-c/tests/interface.c".as_ref(), false)?;
    start().run()?;
    for is_static in [false, true] {
        compile(&prefix.join("examples/decode.c"), is_static)?;
        let example = if is_static { cmd!(shell, "{program}") } else { start() };
        project::expect_example(&example.stdin(EXAMPLE).read()?)?;
    }
    if cfg!(target_os = "linux") && project::has(shell, "uchardet") {
        // uchardet's own library never names this encoding, so the answer shows whose it is.
        let text =
            b"Le caf\x82 est ferm\x82 \x85 c\x93t\x82 de l'h\x93tel, pr\x8as de la for\x88t.";
        let name = cmd!(shell, "uchardet").env("LD_LIBRARY_PATH", &lib).stdin(text).read()?;
        ensure!(["IBM437", "IBM850"].contains(&&*name), "uchardet said {name}");
    }
    Ok(())
}
