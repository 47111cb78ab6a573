//! `bukva serve`

#[cfg(unix)]
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
#[cfg(unix)]
use std::net::TcpStream;

use crate::bukva;

#[cfg(unix)]
#[test]
fn it_serves_logs_and_stops_on_a_signal() {
    let site = tempfile::tempdir().unwrap();
    std::fs::write(site.path().join("a.html"), b"<meta charset=koi8-r>\xc2\xd5\xcb\xd7\xc1")
        .unwrap();
    std::fs::write(site.path().join("db.php"), "password").unwrap();
    let args = ["serve", site.path().to_str().unwrap(), "--listen=localhost:0", "--transcode"];
    let mut child = crate::command(&args).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let greeting = log.next().unwrap();
    let address = greeting.split_once("http://").unwrap().1.trim_end_matches('/');

    let get = |path: &str| {
        let (mut connection, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        connection.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        connection.read_to_string(&mut response).unwrap();
        response
    };
    let responses = ["/a.html?token=1", "/db.php", "/%0a\u{9b}2J"].map(get);
    let _idle = TcpStream::connect(address).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill {}", child.id())])
        .status()
        .unwrap();

    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(responses[0].ends_with("буква") && !responses[1].contains("password"));
    let expected = [
        "200 GET /a.html: KOI8-R (meta), transcoded to UTF-8",
        "404 GET /db.php: withheld, as it may be private",
        "404 GET /%0a%C2%9B2J",
        "bukva: stopped",
    ];
    assert_eq!(log.collect::<Vec<_>>(), expected);
}

#[test]
fn trouble_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("--listen={}", taken.local_addr().unwrap());
    for (dir, cause) in
        [("absent", "absent: "), ("Cargo.toml", "Cargo.toml: "), ("docs", "cannot listen on")]
    {
        let run = bukva(&["serve", dir, &listen], b"");
        assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(bukva(&["serve", "docs", "--listen=8000"], b"").stderr.contains("a host and a port"));
}

#[cfg(unix)]
#[test]
fn it_answers_to_its_hosts_and_says_when_it_is_out_of_descriptors() {
    let site = tempfile::tempdir().unwrap();
    std::fs::write(site.path().join("a.html"), "page").unwrap();
    let script = r#"ulimit -n 32; exec "$0" serve "$1" -q --listen=127.0.0.1:0 --host=old.example"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_bukva")]).arg(site.path());
    let mut child = shell.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let greeting = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let address = greeting.split_once("http://").unwrap().1.trim_end_matches('/');

    // Each connection stays open, until the last descriptor goes to one and none is left for a file.
    let mut connections = Vec::new();
    let mut status = |host: &str| {
        let (mut connection, mut line) = (TcpStream::connect(address).unwrap(), [0; 12]);
        write!(connection, "GET /a.html HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        connection.read_exact(&mut line).unwrap();
        connections.push(connection);
        String::from_utf8_lossy(&line[9..]).into_owned()
    };
    let first = [status("other.example"), status("old.example")];
    let last = (0..32).map(|_| status("localhost")).find(|status| status != "200");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(first, ["421", "200"]);
    assert_eq!(last.as_deref(), Some("503"));
}
