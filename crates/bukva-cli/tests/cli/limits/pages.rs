//! The filters, and single files or records that pass a limit.

use std::fs::File;

use super::capped_shell;
use crate::{Run, run};

/// Less than any input here, so that a command that holds one whole fails.
const MEGABYTES: usize = 48;

/// Runs `pipeline`, in which `bukva` is the command with its caps.
fn capped(pipeline: &str) -> Run {
    run(&mut capped_shell(MEGABYTES, 120, pipeline), b"")
}

#[test]
fn the_filters_stream_one_long_line() {
    for filter in ["decode", "decode --browser", "decode --repair", "escape", "unescape", "repair"]
    {
        let run = capped(&format!(
            "(printf é; head -c 50M /dev/zero | tr '\\0' a) | bukva {filter} | wc -c"
        ));
        assert_eq!((run.stdout.trim(), &*run.stderr), ("52428802", ""), "{filter}");
    }
}

#[test]
fn repair_streams_one_long_piece_of_markup() {
    for start in ["<!--", "<script><!--", "<svg>", "<title>", "<img src=\""] {
        let run = capped(&format!(
            "(printf '{start}'; yes 'a < b' | head -c 50M) | bukva repair --html | wc -c"
        ));
        assert_eq!((run.stdout.trim().parse(), &*run.stderr), (Ok((50 << 20) + start.len()), ""));
    }
}

#[test]
fn a_declaration_past_the_window_is_not_seen() {
    let page =
        "(printf '<!--'; head -c 50M /dev/zero | tr '\\0' a; printf -- '--><meta charset=gbk>')";
    let run = capped(&format!("{page} | bukva sniff --format=json"));
    assert!(run.stdout.contains(r#""source":"default""#), "{}{}", run.stdout, run.stderr);
}

#[test]
fn an_oversized_file_is_refused_by_name_and_limit() {
    let folder = tempfile::tempdir().unwrap();
    let (page, font) = (folder.path().join("page.html"), folder.path().join("font.ttf"));
    for path in [&page, &font] {
        std::fs::write(path, "<p>text ".repeat(20_000)).unwrap();
        File::options().write(true).open(path).unwrap().set_len(1 << 30).unwrap();
    }
    let fonts = format!("fonts --font={}", font.display());
    for (command, name, limit) in [
        ("check", "page.html", "256 MiB"),
        ("convert", "page.html", "256 MiB"),
        (&fonts, "font.ttf", "128 MiB"),
    ] {
        let run = capped(&format!("bukva {command} {}", page.display()));
        let report = run.stdout + &run.stderr;
        assert!(
            run.status == 2 && report.contains(name) && report.contains(limit),
            "{command}: {report}"
        );
    }
}

#[test]
fn an_oversized_record_is_skipped_and_counted() {
    let start = r"printf 'WARC/1.1\r\nWARC-Type: resource\r\nContent-Type: text/html\r\n";
    let filler = r"head -c 50M /dev/zero | tr '\0' a";
    for (record, reason) in [
        (
            format!(r"{start}Content-Length: 52428800\r\n\r\n'; {filler}; printf '\r\n\r\n'"),
            "page over the size limit: 1",
        ),
        (format!("{start}X: '; {filler}"), "header over 1 MiB: 1"),
    ] {
        let run = capped(&format!("({record}) | bukva warc --threads=1 --max-page-size=4M"));
        assert!(run.stdout.is_empty() && run.stderr.contains(reason), "{}", run.stderr);
    }
}
