//! `warc` and `serve` on large inputs.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use super::capped_shell;
use crate::run;

const MIB: usize = 1 << 20;

/// The command, with 48 MiB of memory.
fn capped(args: &[&str]) -> Command {
    let mut shell = capped_shell(48, 120, r#"bukva "$@""#);
    shell.args(args).stdout(Stdio::null());
    shell
}

fn response(fields: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{fields}\r\n");
    let length = head.len() + body.len();
    let header = format!("WARC/1.1\r\nWARC-Type: response\r\nContent-Length: {length}\r\n\r\n");
    [header.as_bytes(), head.as_bytes(), body, b"\r\n\r\n"].concat()
}

/// A zstd frame of 10 GiB of spaces, in blocks that each repeat one byte (RFC 8878, 3.1.1.2).
fn bomb() -> Vec<u8> {
    let (header, block) = (b"\x28\xb5\x2f\xfd\x00\x38", b"\x02\x00\x10 ");
    [&header[..], &block.repeat(80 << 10), b"\x01\x00\x00"].concat()
}

#[test]
fn an_archive_streams_and_what_passes_a_limit_is_named() {
    let archive = [
        response("", &[b'a'; 100_000]).repeat(600),
        response("Content-Encoding: zstd\r\n", &bomb()),
        response(&"Content-Encoding: gzip\r\n".repeat(5), b""),
        response(&"X: a\r\n".repeat(MIB / 4), b""),
    ];
    let account = "pages surveyed: 600 (0 cut); skipped: 3 (header over 1 MiB: 1, \
        page over the size limit: 1, unknown content coding: 1)";
    for threads in ["--threads=1", "--threads=2"] {
        let mut warc = capped(&["warc", "--stats", "--max-page-size=2M", threads]);
        let run = run(&mut warc, &archive.concat());
        assert!(run.status == 0 && run.stderr.contains(account), "{}", run.stderr);
    }
}

#[test]
fn a_page_is_not_held_as_json() {
    // Each of these controls takes six bytes of JSON.
    let page = ["<p>text".repeat(1000), "\u{1}".repeat(8 * MIB)].concat();
    let run = run(&mut capped(&["warc", "--threads=1"]), &response("", page.as_bytes()));
    assert!(run.stderr.contains("pages written: 1 "), "{}", run.stderr);
}

#[test]
fn a_large_page_is_searched_and_transcoded_as_it_is_sent() {
    const SIZE: usize = 50 * MIB;
    let site = tempfile::tempdir().unwrap();
    let page = [&b"<meta charset=koi8-r>"[..], &b"\xc2\xd5\xcb\xd7\xc1   ".repeat(SIZE / 8)];
    std::fs::write(site.path().join("index.html"), page.concat()).unwrap();
    let args = ["serve", site.path().to_str().unwrap(), "--listen=127.0.0.1:0", "--transcode"];
    let mut child = capped(&args).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let greeting = log.next().unwrap().unwrap();
    let address = greeting.split_once("http://").unwrap().1.trim_end_matches('/');

    let received = TcpStream::connect(address).and_then(|mut connection| {
        connection.write_all(b"GET / HTTP/1.0\r\n\r\n")?;
        io::copy(&mut connection, &mut io::sink())
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(received.unwrap() as usize > SIZE / 8 * "буква   ".len());
}
