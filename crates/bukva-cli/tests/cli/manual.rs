//! The `console` examples of the manual, run in a copy of `examples/`.

use std::path::Path;
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Whether `output` is `expected`, in which `...` stands for anything.
fn fits(expected: &str, output: &str) -> bool {
    let Some((start, rest)) = expected.split_once("...") else { return expected == output };
    let (middle, end) = rest.rsplit_once("...").unwrap_or(("", rest));
    let inside = output.strip_prefix(start).and_then(|output| output.strip_suffix(end));
    let after = |output, piece| Some(str::split_once(output, piece)?.1);
    inside.is_some_and(|inside| middle.split("...").try_fold(inside, after).is_some())
}

fn assert_runs_as_shown(page: &str) {
    let (text, folder) = (std::fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
    let examples = folder.path().join("examples");
    let mut copy = Command::new("cp");
    assert!(
        copy.arg("-R").arg(format!("{ROOT}/examples")).arg(&examples).status().unwrap().success()
    );
    let programs = Path::new(env!("CARGO_BIN_EXE_bukva")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!steps.is_empty(), "{page}");
    for step in steps {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(&examples);
        let output = shell.env("PATH", &path).env("XDG_STATE_HOME", folder.path()).output();
        let output = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(fits(expected.trim_end(), output.trim_end()), "{page}: `{line}` gives:\n{output}");
    }
}

#[test]
fn the_commands_give_what_the_manual_shows() {
    for page in ["docs/guide.md", "docs/references.md", "docs/repair.md"] {
        assert_runs_as_shown(&format!("{ROOT}/{page}"));
    }
}
