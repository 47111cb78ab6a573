//! Files and standard input.

use std::fs::File;

use crate::command;

#[test]
fn an_input_that_is_also_the_output_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "text").unwrap();
    for filter in ["decode", "repair", "escape", "unescape", "sniff", "warc"] {
        for name in [file.path().to_str().unwrap(), "-"] {
            let appended = File::options().append(true).open(&file).unwrap();
            let mut command = command(&[filter, name]);
            let run = command.stdin(File::open(&file).unwrap()).stdout(appended).output().unwrap();
            let message = String::from_utf8_lossy(&run.stderr);
            assert_eq!(run.status.code(), Some(2), "{filter} {name}");
            assert!(message.contains("the input file is the output file"), "{message}");
            assert_eq!(std::fs::read(&file).unwrap(), b"text");
        }
    }
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_in_operands_and_not_in_options() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("[old]")).unwrap();
    for name in ["a.html", "B.HTML", ".c.html", "d.txt"] {
        std::fs::write(folder.path().join("[old]").join(name), format!("&copy {name};")).unwrap();
    }
    let run = |args: &[&str]| crate::run(crate::command(args).current_dir(&folder), b"");
    assert_eq!(run(&["unescape", r"[old]\*.html"]).stdout, "© B.HTML;© a.html;");
    assert_eq!(run(&["decode", r"[old]\*.css"]).status, 2);
    let checked = run(&["check", "--exclude", r"*\b.html", "*"]).stdout;
    assert!(checked.contains("[old]/a.html") && !checked.contains("B.HTML"), "{checked}");
}
