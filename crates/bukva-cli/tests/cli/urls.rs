//! Fetching, from servers on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use crate::{bukva, command, run};

/// Answers one request with each response in turn, then gives back their first lines.
fn serve(responses: Vec<Vec<u8>>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |response: Vec<u8>| {
        let mut connection = listener.accept().unwrap().0;
        let lines = BufReader::new(&connection).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        connection.write_all(&response).unwrap();
        head[0].clone()
    };
    (url, thread::spawn(move || responses.into_iter().map(answer).collect()))
}

fn response(head: &str, body: &[u8]) -> Vec<u8> {
    [
        format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
            .as_bytes(),
        body,
    ]
    .concat()
}

#[test]
fn follows_redirects_unpacks_and_reads_every_content_type() {
    // One stored block that holds the byte 0xD1.
    let deflated = b"\x78\x01\x01\x01\x00\xfe\xff\xd1\x00\xd2\x00\xd2";
    let head = "200 OK\r\nContent-Encoding: deflate\r\nContent-Type: text/html;charset=koi8-r\r\nContent-Type: text/html";
    let (url, server) =
        serve(vec![response("302 Found\r\nLocation: /new", b""), response(head, deflated)]);
    assert_eq!(bukva(&["decode", &url], b"").stdout, "я");
    assert_eq!(server.join().unwrap(), ["GET / HTTP/1.1", "GET /new HTTP/1.1"]);
}

#[test]
fn goes_through_the_proxy_that_the_environment_names() {
    let (proxy, server) = serve(vec![response("200 OK", b"hello")]);
    let mut command = command(&["decode", "http://127.0.0.1:1/page"]);
    // Windows needs some of the environment to open a socket.
    let is_about_proxies = |name: &str| name.to_ascii_lowercase().ends_with("_proxy");
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_proxies))
    {
        command.env_remove(name);
    }
    command.env_remove("no_proxy").env("http_proxy", proxy);
    assert_eq!(run(&mut command, b"").stdout, "hello");
    assert_eq!(server.join().unwrap(), ["GET http://127.0.0.1:1/page HTTP/1.1"]);
}

#[test]
fn a_failed_request_is_one_line_that_names_the_cause() {
    let (missing, _) = serve(vec![response("404 Not Found", b"")]);
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let slow = format!("http://user:secret@{}/", silent.local_addr().unwrap());
    for (url, timeout, cause) in
        [(missing, "--timeout=60", "404"), (slow, "--timeout=0.2", "timed out")]
    {
        let run = bukva(&["decode", timeout, &url], b"");
        assert_eq!((run.status, run.stderr.lines().count()), (2, 1));
        assert!(run.stderr.contains(cause) && !run.stderr.contains("secret"), "{}", run.stderr);
    }
}

/// `<p>hi`, in one stored block.
const DEFLATED: &[u8] = b"\x01\x05\x00\xfa\xff<p>hi";

fn gzipped() -> Vec<u8> {
    [b"\x1f\x8b\x08\0\0\0\0\0\0\x03", DEFLATED, b"\xcf\xf2\x73\x7e\x05\0\0\0"].concat()
}

#[test]
fn reads_what_old_and_new_servers_send() {
    for (fields, body) in [
        ("Content-Encoding: x-gzip", &gzipped()[..]),
        ("Content-Encoding: GZIP", &gzipped()),
        ("Content-Encoding: identity\r\nContent-Encoding: gzip", &gzipped()),
        ("Content-Encoding: zstd", b"\x28\xb5\x2f\xfd\x20\x05\x29\0\0<p>hi"),
        ("Content-Encoding: br", b"\x40\0\x10<p>hi\x03"),
        ("Content-Encoding: deflate", DEFLATED),
        ("Content-Encoding: none", b"<p>hi"),
        ("Content-Encoding:\r\n gzip", &gzipped()),
        ("Content-Encoding : gzip", &gzipped()),
        ("Warning from a script\r\nContent-Encoding: gzip", &gzipped()),
        (&["Set-Cookie: a=b"; 200].join("\r\n"), b"<p>hi"),
    ] {
        let (url, _) = serve(vec![response(&format!("200 OK\r\n{fields}"), body)]);
        let run = bukva(&["decode", &url], b"");
        assert_eq!((run.status, &*run.stdout), (0, "<p>hi"), "{fields}: {}", run.stderr);
    }
}

#[test]
fn a_body_that_cannot_be_unpacked_is_an_error() {
    for (coding, body) in [("compress", &b"\x1f\x9d\x90\0\x01\x02"[..]), ("gzip", &gzipped()[..14])]
    {
        for command in ["decode", "check"] {
            let head = format!("200 OK\r\nContent-Encoding: {coding}");
            let (url, _) = serve(vec![response(&head, body)]);
            assert_eq!(bukva(&[command, &url], b"").status, 2, "{command} {coding}");
        }
    }
}

#[test]
fn a_location_in_a_legacy_encoding_is_followed_with_its_bytes() {
    let moved = b"HTTP/1.0 301 Moved\r\nLocation: /\xe4\xee\xec 1?q=\xff\r\n\r\nMoved".to_vec();
    let (url, server) = serve(vec![moved, response("200 OK", b"home")]);
    assert_eq!(bukva(&["decode", &url], b"").stdout, "home");
    assert_eq!(server.join().unwrap()[1], "GET /%E4%EE%EC%201?q=%FF HTTP/1.1");
}

#[test]
fn plain_http_needs_no_certificates() {
    let (url, _) = serve(vec![response("200 OK", b"hello")]);
    let empty = tempfile::tempdir().unwrap();
    let mut command = command(&["decode", &url]);
    command.env("SSL_CERT_DIR", empty.path()).env("SSL_CERT_FILE", empty.path().join("none"));
    assert_eq!(run(&mut command, b"").stdout, "hello");
}
