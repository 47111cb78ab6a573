//! `check`, `convert` and `fonts` on large and awkward sites.

use std::fs::{self, File};
use std::path::Path;

use super::capped_shell;
use crate::{Run, run};

/// Runs the command in `site`. Work that grew as the square of these sites would pass the cap.
fn capped(site: &Path, megabytes: usize, arguments: &str) -> Run {
    run(capped_shell(megabytes, 20, &format!("bukva {arguments}")).current_dir(site), b"")
}

fn write_huge(path: &Path) {
    fs::write(path, "GET / 200\n".repeat(1000)).unwrap();
    File::options().write(true).open(path).unwrap().set_len(1 << 30).unwrap();
}

#[test]
fn a_huge_file_that_is_no_page_is_not_read_and_huge_settings_are_refused() {
    let site = tempfile::tempdir().unwrap();
    write_huge(&site.path().join("access_log"));
    for command in ["check .", "fonts ."] {
        let run = capped(site.path(), 48, command);
        assert_eq!(run.status, 0, "{command}: {}", run.stderr);
    }
    write_huge(&site.path().join("bukva.toml"));
    let run = capped(site.path(), 48, "check .");
    assert!(run.stderr.contains("bukva.toml: over the limit of 256 MiB"), "{}", run.stderr);
}

#[test]
fn endless_input_is_refused_at_the_limit() {
    for command in ["check < /dev/zero", "convert < /dev/zero"] {
        let run = capped(Path::new("."), 600, command);
        assert!(run.status == 2 && run.stderr.contains("256 MiB"), "{command}: {}", run.stderr);
    }
}

#[test]
fn long_tags_and_many_gaps_take_linear_time() {
    const MANY: usize = 40_000;
    let site = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(site.path().join(name), text).unwrap();
    write("attributes.html", format!("<meta {}>", "content=? ".repeat(MANY)));
    write(
        "base.html",
        format!("<base href={}>{}", "a/".repeat(MANY), "<link href=a rel=stylesheet>".repeat(MANY)),
    );
    write(
        "metas.html",
        format!("<meta charset='{}gbk'>{}", " ".repeat(MANY), "<meta charset=gbk>".repeat(MANY)),
    );
    write("gaps.html", ('\u{20000}'..).take(MANY / 10).map(|gap| format!("{gap:200}")).collect());
    let font = "--font=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
    for command in ["check .", &format!("fonts --each --format=json {font} gaps.html")] {
        let run = capped(site.path(), 96, command);
        assert!(run.status < 2 && !run.stdout.is_empty(), "{command}: {}", run.stderr);
    }
}
