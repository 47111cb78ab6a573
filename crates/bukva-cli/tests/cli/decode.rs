//! `decode`, and what all commands share.

use std::io::{Read, Write};

use crate::{bukva, command};

#[test]
fn prints_the_example_page() {
    let run = bukva(&["decode", "examples/koi8-r.html"], b"");
    assert_eq!((run.status, &*run.stderr), (0, ""));
    assert!(run.stdout.contains("<title>Прогноз погоды</title>"), "{}", run.stdout);
}

#[test]
fn adds_nothing_and_drops_only_the_bom() {
    assert_eq!(
        bukva(&["decode"], b"\xef\xbb\xbf<meta charset=gbk>\r\n\x1b\xc3\xa9").stdout,
        "<meta charset=gbk>\r\n\x1bé"
    );
}

#[test]
fn options_reach_the_sniffer() {
    let header = "--content-type=text/html; charset=latin1";
    assert_eq!(bukva(&["decode", header], "café".as_bytes()).stdout, "café");
    assert_eq!(
        bukva(&["decode", header, "--content-type=text/html", "--browser"], "café".as_bytes())
            .stdout,
        "cafÃ©"
    );
    assert_eq!(bukva(&["decode", "--encoding=win-1251"], b"\xff").stdout, "я");
    assert_eq!(bukva(&["decode", "--parent=koi8-r"], b"\xd1").stdout, "я");
}

#[test]
fn trouble_is_one_line_and_the_other_inputs_still_run() {
    let run = bukva(&["decode", "no\nsuch.html", "-"], b"text");
    assert_eq!((run.status, &*run.stdout, run.stderr.lines().count()), (2, "text", 1));
    assert!(run.stderr.starts_with(r"bukva: no\nsuch.html: "), "{}", run.stderr);

    let run = bukva(&["decode", "--encoding=klingon"], b"");
    assert_eq!((run.status, run.stderr.lines().count()), (2, 1));
    assert!(run.stderr.contains("unknown encoding \"klingon\""));
}

#[test]
fn a_prohibited_encoding_says_how_to_ask_for_it() {
    let run = bukva(&["decode"], b"h\0\0\0i\0\0\0");
    assert_eq!((run.status, &*run.stdout), (2, ""));
    assert!(run.stderr.contains("--encoding=UTF-32LE"));
    assert_eq!(bukva(&["decode", "--encoding=UTF-32LE"], b"h\0\0\0i\0\0\0").stdout, "hi");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = command(&["decode", "--encoding=latin1"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"some text").unwrap();
    let mut stderr = String::new();
    child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
    assert_eq!((child.wait().unwrap().code(), &*stderr), (Some(0), ""));
}

#[test]
fn the_look_ups_list_everything() {
    let encodings = bukva(&["encodings"], b"").stdout;
    assert_eq!(encodings.lines().filter(|line| line.contains(" standard ")).count(), 40);
    assert!(encodings.lines().any(|line| line.starts_with("UTF-7") && line.contains("prohibited")));
    assert!(bukva(&["completions", "bash"], b"").stdout.contains("--content-type"));
    assert!(bukva(&["man"], b"").stdout.contains(".SH \"BUKVA SNIFF\""));
}

#[test]
fn each_commands_help_opens_with_its_summary() {
    let help = bukva(&["--help"], b"").stdout;
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands: Vec<_> = list.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 10);
    for (name, summary) in commands {
        assert_eq!(bukva(&["help", name], b"").stdout.lines().next(), Some(summary.trim()));
    }
}
