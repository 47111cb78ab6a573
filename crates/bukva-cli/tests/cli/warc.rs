use serde_json::Value;

use crate::bukva;

fn record(content_type: &str, body: &[u8]) -> Vec<u8> {
    let fields = format!("Content-Type: {content_type}\r\nContent-Length: {}", body.len());
    let header = format!("WARC/1.0\r\nWARC-Type: resource\r\n{fields}\r\n\r\n");
    [header.as_bytes(), body, b"\r\n\r\n"].concat()
}

fn archive() -> Vec<u8> {
    let records = [
        record("text/html; charset=windows-1251", b"\xe1\xf3\xea\xe2\xe0"),
        record("text/plain", b"plain"),
        record("text/html; charset=latin1", "Déjà vu".as_bytes()),
    ];
    records.concat()
}

fn texts(stdout: &str) -> Vec<String> {
    let page = |line| serde_json::from_str::<Value>(line).unwrap();
    stdout.lines().map(|line| page(line)["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn writes_pages_and_accounts_for_the_rest() {
    let run = bukva(&["warc"], &archive());
    assert_eq!((run.status, texts(&run.stdout)), (0, vec!["буква".into(), "Déjà vu".into()]));
    assert_eq!(
        run.stderr,
        "bukva: records read: 3 (0 damaged); pages written: 2 (0 cut); skipped: 1 (not HTML: 1)\n"
    );
}

#[test]
fn options_choose_the_pages_and_the_policy() {
    let read = |option| texts(&bukva(&["warc", "--threads=1", option], &archive()).stdout);
    assert_eq!(read("--all-text"), ["буква", "plain", "Déjà vu"]);
    assert_eq!(read("--browser"), ["буква", "DÃ©jÃ\u{a0} vu"]);
    assert_eq!(read("--max-page-size=5"), ["буква"]);
    assert_eq!(read("--max-page-size=1k").len(), 2);
    assert_eq!(bukva(&["warc", "--max-page-size=1x"], b"").status, 2);
}

#[test]
fn pages_can_be_filtered_by_status_and_repaired() {
    let arc = |status: u16| {
        let block = format!("HTTP/1.0 {status}\n\n<p>Le cafÃ© est fermÃ©");
        format!("http://example.com/ 192.0.2.1 19990101000000 text/html {}\n{block}\n", block.len())
    };
    let run = bukva(&["warc", "--status=200,206", "--repair"], (arc(404) + &arc(200)).as_bytes());
    assert_eq!((run.status, texts(&run.stdout)), (0, vec!["<p>Le café est fermé".into()]));
    assert!(run.stdout.contains(&format!(r#""offset":{},"#, arc(404).len())), "{}", run.stdout);
    assert!(run.stderr.contains("other status: 1"), "{}", run.stderr);
    assert_eq!(bukva(&["warc", "--status=20"], b"").status, 2);
}

#[test]
fn the_survey_replaces_the_text() {
    let run = bukva(&["warc", "--stats"], &archive());
    let rows: Vec<_> =
        run.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).collect();
    for row in
        [["windows-1251", "1", "50.00%"], ["header", "1", "50.00%"], ["false", "1", "50.00%"]]
    {
        assert!(rows.contains(&row.to_vec()), "{}", run.stdout);
    }
    assert!(!run.stdout.contains("буква"));
}

#[test]
fn trouble_is_named_and_the_other_pages_are_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.warc");
    let cut = record("text/html", b"half and half");
    std::fs::write(&path, [&archive(), &cut[..cut.len() - 13]].concat()).unwrap();
    let path = path.to_str().unwrap();

    let run = bukva(&["warc", path, "-"], &archive());
    assert_eq!(run.status, 2);
    assert_eq!(texts(&run.stdout), ["буква", "Déjà vu", "half", "буква", "Déjà vu"]);
    let report = format!("{path}: offset {}: the record is cut short", archive().len());
    assert!(run.stderr.contains(&report), "{}", run.stderr);

    let run = bukva(&["warc", "missing.warc", "-"], &archive());
    assert_eq!((run.status, texts(&run.stdout).len()), (2, 2));
    assert!(run.stderr.starts_with("bukva: missing.warc: "));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_told_once_and_no_page_is_called_written() {
    let mut command = crate::command(&["warc", "-", "missing.warc"]);
    let run = crate::run(command.stdout(std::fs::File::create("/dev/full").unwrap()), &archive());
    assert_eq!((run.status, run.stderr.lines().count()), (2, 1), "{}", run.stderr);
    assert!(run.stderr.starts_with("bukva: cannot write the pages: No space"), "{}", run.stderr);
}
