//! The server, over real sockets.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::*;

/// Only a fault makes a test wait this long.
const DEADLINE: Duration = Duration::from_secs(60);

fn send(address: SocketAddr, request: &str) -> TcpStream {
    let mut connection = TcpStream::connect(address).unwrap();
    connection.set_read_timeout(Some(DEADLINE)).unwrap();
    connection.write_all(request.as_bytes()).unwrap();
    connection
}

fn read_until_closed(mut connection: TcpStream) -> String {
    let mut received = Vec::new();
    connection.read_to_end(&mut received).expect("the server closes the connection");
    String::from_utf8_lossy(&received).into_owned()
}

#[test]
fn five_hundred_connections_are_all_answered() {
    let files = site(&[("index.html", &declared_page())]);
    let address = start(loopback(), transcoding(), files.path());
    let request = "GET / HTTP/1.1\r\nHost: localhost\r\n";
    let connections: Vec<_> = (0..500).map(|_| send(address, request)).collect();
    for mut connection in &connections {
        connection.write_all(b"Connection: close\r\n\r\n").unwrap();
    }
    for connection in connections {
        assert!(read_until_closed(connection).ends_with(&declared_text()));
    }
}

#[test]
fn silent_slow_and_idle_clients_are_dropped() {
    let files = site(&[("index.html", b"page")]);
    let address =
        start(loopback().timeout(Duration::from_millis(500)), transcoding(), files.path());
    let [silent, slow, idle] = ["", "GET / HT", "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"]
        .map(|text| send(address, text));
    assert_eq!(read_until_closed(silent), "");
    assert_eq!(read_until_closed(slow), "");
    assert!(read_until_closed(idle).ends_with("page"));
}

#[test]
fn a_client_that_stops_reading_is_dropped() {
    const SIZE: u64 = 1 << 30;
    let files = site(&[]);
    std::fs::File::create(files.path().join("film.mp4")).unwrap().set_len(SIZE).unwrap();
    let address =
        start(loopback().timeout(Duration::from_millis(200)), transcoding(), files.path());
    let mut connection = send(address, "GET /film.mp4 HTTP/1.0\r\n\r\n");
    connection.read_exact(&mut [0]).unwrap();
    std::thread::sleep(Duration::from_secs(3));
    assert!(std::io::copy(&mut connection, &mut std::io::sink()).unwrap() < SIZE / 2);
}

#[test]
fn a_head_for_text_of_unknown_length_states_none() {
    let files = site(&[("index.html", &declared_page().repeat(1000))]);
    let address = start(loopback(), transcoding(), files.path());
    let head = read_until_closed(send(
        address,
        "HEAD / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
    ));
    assert!(head.contains("charset=utf-8") && head.ends_with("\r\n\r\n"), "{head}");
    assert!(!head.contains("content-length"), "{head}");
}

#[test]
fn a_request_needs_one_host_and_a_head_within_the_limits() {
    let files = site(&[("index.html", b"page")]);
    let address = start(loopback(), transcoding(), files.path());
    for (fields, status) in [
        ("Host: localhost\r\n".to_owned(), "200"),
        (String::new(), "400"),
        ("Host: localhost\r\nHost: b\r\n".to_owned(), "400"),
        (format!("Host: localhost\r\n{}", "X: a\r\n".repeat(100)), "431"),
        (format!("Host: localhost\r\nX: {}\r\n", "a".repeat(300 << 10)), "431"),
    ] {
        let mut connection = send(address, "GET / HTTP/1.1\r\nConnection: close\r\n");
        // The server may hang up before it has taken all this.
        connection.write_all(format!("{fields}\r\n").as_bytes()).unwrap_or_default();
        let mut line = [0; 12];
        connection.read_exact(&mut line).unwrap();
        assert_eq!(str::from_utf8(&line).unwrap(), format!("HTTP/1.1 {status}"));
    }
}

#[test]
fn a_server_on_loopback_answers_only_to_its_own_names() {
    let files = site(&[("index.html", b"page")]);
    let plain = start(loopback(), transcoding(), files.path());
    let named = start(loopback().host("Old.Example:8000"), transcoding(), files.path());
    for (target, host, statuses) in [
        ("/", "LOCALHOST:8000", ["200", "200"]),
        ("/", "site.localhost.", ["200", "200"]),
        ("/", "127.0.0.1:8000", ["200", "200"]),
        ("/", "[::1]:8000", ["200", "200"]),
        ("/", "old.example", ["421", "200"]),
        ("/", "other.example", ["421", "421"]),
        ("/", "localhost.other.example", ["421", "421"]),
        ("/", "127.0.0.1.other.example", ["421", "421"]),
        ("http://other.example/", "localhost", ["421", "421"]),
    ] {
        let request = format!("GET {target} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        for (address, status) in [plain, named].into_iter().zip(statuses) {
            let response = read_until_closed(send(address, &request));
            assert_eq!(&response[9..12], status, "{host}");
            assert_eq!(response.ends_with("page"), status == "200");
        }
    }
}

#[tokio::test]
async fn a_server_runs_on_the_callers_runtime_until_it_is_told_to_stop() {
    let (files, server) = (site(&[("index.html", b"page")]), loopback());
    let address = server.address();
    let client = move || read_until_closed(send(address, "GET / HTTP/1.0\r\n\r\n"));
    let mut response = String::new();
    let stop = async { response = tokio::task::spawn_blocking(client).await.unwrap() };
    server.serve(Folder::open(&files).unwrap(), |_| (), stop).await.unwrap();
    assert!(response.ends_with("page"));
}
