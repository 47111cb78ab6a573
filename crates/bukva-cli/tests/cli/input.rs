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
