//! `check` and `convert`: their exit statuses and streams, and what a kill or a full disk leaves.

use std::fs;
use std::path::{Path, PathBuf};

use bukva::Encoding;
use bukva_testkit::Server;
use tempfile::TempDir;

use crate::{bukva, command, run};

const OLD: &str = "<meta charset=koi8-r><p>Вчера в нашей библиотеке открылась выставка.";
const NEW: &str = "<meta charset=utf-8><p>Вчера в нашей библиотеке открылась выставка.";

fn old() -> Vec<u8> {
    Encoding::KOI8_R.encode(OLD).unwrap().into_owned()
}

/// A folder with `site` in it, and room for backups and copies.
fn workplace(pages: usize) -> (TempDir, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("site")).unwrap();
    let pages: Vec<_> =
        (0..pages).map(|number| folder.path().join(format!("site/{number:03}.html"))).collect();
    pages.iter().for_each(|page| fs::write(page, old()).unwrap());
    (folder, pages)
}

fn command_in(folder: &Path, args: &[&str]) -> std::process::Command {
    let mut command = command(args);
    command.current_dir(folder).env("XDG_STATE_HOME", folder.join("state"));
    command
}

fn status_in(folder: &Path, args: &[&str]) -> i32 {
    run(&mut command_in(folder, args), b"").status
}

#[test]
fn check_fails_on_errors_only_unless_strict() {
    let (folder, pages) = workplace(1);
    let status = |args: &[&str]| status_in(folder.path(), &[&["check"], args].concat());
    assert_eq!([status(&["site"]), status(&["site", "--strict"])], [0, 1]);
    assert_eq!(status(&["site", "--strict", "--disable=legacy-encoding"]), 0);
    fs::write(&pages[0], OLD).unwrap();
    assert_eq!([status(&["site"]), status(&["site", "--exclude=*.html"])], [1, 0]);

    let run =
        run(&mut command_in(folder.path(), &["check", "missing", "site", "--format=json"]), b"");
    assert_eq!((run.status, run.stdout.lines().count()), (2, 1));
    assert!(
        run.stdout.starts_with(
            r#"{"path":"site/000.html","line":1,"column":15,"rule":"wrong-declaration""#
        )
    );
    assert!(run.stderr.starts_with("bukva: missing: "));
}

#[test]
fn check_reads_a_urls_headers_and_explains_its_rules() {
    let server = Server::start(|_| Some(("text/html; charset=latin1".into(), NEW.into())));
    let run = bukva(&["check", &server.url("/")], b"");
    assert!(
        run.status == 1 && run.stdout.contains("the header says windows-1252"),
        "{}",
        run.stdout
    );
    assert!(bukva(&["check", "--explain=mojibake"], b"").stdout.starts_with("mojibake (error)"));
    assert_eq!(bukva(&["check", "--explain=nothing"], b"").status, 2);
}

#[test]
fn a_file_that_is_named_many_times_is_fixed_once() {
    let (folder, pages) = workplace(1);
    fs::write(&pages[0], "<p>&copy 2001").unwrap();
    let args = [&["check", "--fix", "site"][..], &["site/000.html"; 20]].concat();
    let run = run(&mut command_in(folder.path(), &args), b"");
    assert!(run.status == 0 && run.stderr.ends_with(", 1 fixed\n"), "{}", run.stderr);
    assert_eq!(fs::read_to_string(&pages[0]).unwrap(), "<p>&copy; 2001");
    assert_eq!(status_in(folder.path(), &["check", "--undo", "site"]), 0);
    assert_eq!(fs::read_to_string(&pages[0]).unwrap(), "<p>&copy 2001");
    assert_eq!(status_in(folder.path(), &["check", "--undo", "site"]), 2);
}

#[test]
fn convert_writes_only_when_told_where() {
    let (folder, pages) = workplace(1);
    let plan = run(&mut command_in(folder.path(), &["convert", "site", "--diff"]), b"");
    assert!(plan.stdout.starts_with("site/000.html: KOI8-R to UTF-8, 1 edit\n"));
    assert!(plan.stdout.contains(&format!("\n+{NEW}\n")));
    assert_eq!(status_in(folder.path(), &["convert", "site", "--out=copy"]), 0);
    assert_eq!(status_in(folder.path(), &["convert", "site", "--out=copy"]), 2);
    assert_eq!(fs::read_to_string(folder.path().join("copy/000.html")).unwrap(), NEW);
    assert_eq!(fs::read(&pages[0]).unwrap(), old());
}

#[test]
fn convert_is_a_filter_on_standard_input() {
    assert_eq!(bukva(&["convert"], &old()).stdout, NEW);
    let doubtful = bukva(&["convert", "-"], b"\xb8\xe6");
    assert!(doubtful.status == 1 && doubtful.stderr.contains("in-doubt"));
    assert_eq!(bukva(&["convert", "--from=cp1251"], b"\xb8\xe6").stdout, "ёж");
}

/// Starts `--in-place`, and kills it as soon as `is_time` says so. As in a power cut, nothing takes
/// it back: the watchdog cannot find the command by its name.
fn kill_when(folder: &Path, is_time: impl Fn() -> bool) {
    let mut command = command_in(folder, &["convert", "site", "--in-place"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "/nowhere/bukva");
    let mut child = command.spawn().unwrap();
    while !is_time() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

fn is_new(page: &Path) -> bool {
    let bytes = fs::read(page).unwrap();
    assert!(bytes == old() || bytes == NEW.as_bytes(), "{} is torn", page.display());
    bytes != old()
}

fn converted(pages: &[PathBuf]) -> usize {
    pages.iter().filter(|page| is_new(page)).count()
}

fn assert_finishes_and_undoes(folder: &Path, pages: &[PathBuf]) {
    assert_eq!(status_in(folder, &["convert", "site", "--in-place"]), 0);
    assert_eq!(converted(pages), pages.len());
    assert_eq!(fs::read_dir(folder.join("site")).unwrap().count(), pages.len());
    assert_eq!(status_in(folder, &["convert", "site", "--undo"]), 0);
    assert_eq!(converted(pages), 0);
}

#[test]
fn a_kill_at_any_stage_loses_nothing() {
    let (folder, pages) = workplace(100);
    let has_run = |name: &str| {
        let sites = fs::read_dir(folder.path().join("state/bukva")).into_iter().flatten();
        sites.flatten().any(|site| site.path().join(name).exists())
    };
    let moments: [&dyn Fn() -> bool; 4] =
        [&|| has_run("1.staging/new"), &|| has_run("1.applying"), &|| is_new(&pages[0]), &|| {
            is_new(&pages[30])
        }];
    for moment in moments {
        kill_when(folder.path(), moment);
        converted(&pages);
        assert_finishes_and_undoes(folder.path(), &pages);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_between_two_renames_is_taken_back_with_no_further_run() {
    let (folder, pages) = workplace(4);
    let settings = folder.path().join("site/.htaccess");
    fs::write(&settings, "AddDefaultCharset koi8-r").unwrap();
    for action in ["--in-place", "--undo"] {
        let mut strace = std::process::Command::new("strace");
        strace.args(["--follow-forks", "--detach-on=execve", "--trace=renameat2"]);
        strace.args(["--inject=renameat2:signal=KILL:when=3", env!("CARGO_BIN_EXE_bukva")]);
        strace.args(["convert", "site", action, "--backup=state/bukva"]);
        // The output ends when the watchdog does, as they share it.
        let output = strace.current_dir(folder.path()).env("RAYON_NUM_THREADS", "1").output();
        let stderr = String::from_utf8(output.expect("the strace package").stderr).unwrap();
        assert!(stderr.contains("killed by SIGKILL") && stderr.contains("took back"), "{stderr}");
        assert_eq!(fs::read(&settings).unwrap(), b"AddDefaultCharset koi8-r");
        assert_eq!(converted(&pages), 0);
        assert_eq!(fs::read_dir(folder.path().join("site")).unwrap().count(), pages.len() + 1);
        assert_eq!(status_in(folder.path(), &["convert", "site", "--in-place"]), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_disk_with_no_room_loses_nothing() {
    let (folder, pages) = workplace(100);
    // With a limit on the size of files, every write fails as it does on a full disk.
    let run_without_room = || {
        let script =
            "trap '' XFSZ; ulimit -f 0; exec \"$0\" convert site --in-place --backup=state/bukva";
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_bukva")]).current_dir(folder.path());
        shell.output().unwrap().status.code()
    };
    // First while the backup is being started, then while it is filled, then while files are replaced.
    for _ in 0..2 {
        assert_eq!((run_without_room(), converted(&pages)), (Some(2), 0));
        assert_finishes_and_undoes(folder.path(), &pages);
    }
    kill_when(folder.path(), || is_new(&pages[0]));
    let before = converted(&pages);
    assert!(run_without_room() == Some(2) || before == pages.len());
    assert_eq!(converted(&pages), before);
    assert_finishes_and_undoes(folder.path(), &pages);
}

#[cfg(unix)]
#[test]
fn a_copy_that_is_killed_has_no_cut_page() {
    let (folder, pages) = workplace(1);
    fs::write(&pages[0], old().repeat(1000)).unwrap();
    // The system kills a process in the middle of the write that passes this limit.
    let script = "ulimit -c 0; ulimit -f 8; exec \"$0\" convert site --out=copy";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_bukva")]).current_dir(folder.path());
    assert_eq!(shell.output().unwrap().status.code(), None);
    assert!(!folder.path().join("copy/000.html").exists());
}

#[cfg(unix)]
#[test]
fn check_reads_a_pipe_that_is_named_as_a_file() {
    let run = bukva(&["check", "/dev/stdin"], OLD.as_bytes());
    assert!(run.status == 1 && run.stdout.contains("wrong-declaration"), "{}", run.stderr);
}

#[test]
fn many_findings_are_summed_up_and_the_rest_is_there_on_request() {
    let (folder, pages) = workplace(200);
    fs::write(folder.path().join("site/a.sql"), old()).unwrap();
    let output = |args: &[&str]| run(&mut command_in(folder.path(), args), b"").stdout;
    for command in ["check", "convert"] {
        let summary = output(&[command, "site"]);
        assert!(summary.lines().count() < 20 && summary.contains("200"), "{summary}");
        assert!(output(&[command, "site", "--verbose"]).contains("site/199.html"));
    }
    let json = output(&["convert", "site", "--format=json", "--force=*.sql"]);
    let notes: Vec<serde_json::Value> = json.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((notes.len(), &notes[0]["encoding"]), (pages.len() + 1, &"KOI8-R".into()));
    assert!(notes[0]["confidence"].as_f64() > Some(0.99) && notes[0]["evidence"][0].is_string());
}

#[test]
fn a_blocked_conversion_changes_nothing_until_the_settings_insist() {
    let (folder, pages) = workplace(1);
    let header = "<?php header('Content-Type: text/html; charset=' . getenv('CS'));";
    fs::write(folder.path().join("site/a.php"), header).unwrap();
    let status =
        || status_in(folder.path(), &["convert", "site", "--in-place", "--from=*.html=koi8-r"]);
    assert_eq!((status(), converted(&pages)), (1, 0));
    fs::write(folder.path().join("bukva.toml"), "disable = ['old-charset']").unwrap();
    assert_eq!((status(), converted(&pages)), (0, 1));
}
