//! RFC 9110's conditional and range requests, as the folder answers them.

use std::fs::File;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::*;

#[tokio::test]
async fn ranges_are_read_as_the_standard_says() {
    let files = site(&[("a.bin", b"0123456789"), ("empty.bin", b"")]);
    let folder = Folder::open(&files).unwrap();
    for (range, status, content_range, body) in [
        ("bytes=2-4", 206, Some("bytes 2-4/10"), "234"),
        ("Bytes=08-", 206, Some("bytes 8-9/10"), "89"),
        ("bytes=-2", 206, Some("bytes 8-9/10"), "89"),
        ("bytes=-99", 206, Some("bytes 0-9/10"), "0123456789"),
        ("bytes=9-99999999999999999999", 206, Some("bytes 9-9/10"), "9"),
        ("bytes=10-", 416, Some("bytes */10"), "416 Range Not Satisfiable\n"),
        ("bytes=-0", 416, Some("bytes */10"), "416 Range Not Satisfiable\n"),
        ("lines=2-4", 200, None, "0123456789"),
        ("bytes=4-2", 200, None, "0123456789"),
        ("bytes=0-1,4-5", 200, None, "0123456789"),
    ] {
        let sent = ask(&folder, request("GET", "/a.bin", &[("range", range)])).await;
        assert_eq!(sent.status(), status, "{range}");
        assert_eq!(
            (header(&sent, "content-range"), &sent.body()[..]),
            (content_range, body.as_bytes())
        );
        assert_eq!(header(&sent, "content-length"), Some(&*body.len().to_string()));
    }
    let empty = ask(&folder, request("GET", "/empty.bin", &[("range", "bytes=0-")])).await;
    assert_eq!(empty.status(), 200);
}

#[tokio::test]
async fn a_range_may_span_the_blocks_of_a_large_file() {
    let content: Vec<u8> = (0..200_000_u32).flat_map(u32::to_le_bytes).collect();
    let files = site(&[("a.bin", &content)]);
    let folder = Folder::open(&files).unwrap();
    for (first, last) in [(0, 799_999), (5, 262_143), (262_143, 262_144), (300_000, 700_000)] {
        let range = format!("bytes={first}-{last}");
        let sent = ask(&folder, request("GET", "/a.bin", &[("range", &range)])).await;
        assert!(sent.body() == &content[first..=last], "{range}");
    }
}

#[tokio::test]
async fn a_file_that_shrinks_fails_its_response() {
    let files = site(&[("a.bin", &[0; 1 << 20])]);
    let Ok(sent) = Folder::open(&files).unwrap().oneshot(request("GET", "/a.bin", &[])).await;
    File::create(files.path().join("a.bin")).unwrap();
    assert!(sent.into_body().collect().await.is_err());
}

#[tokio::test]
async fn conditions_are_weighed_in_order() {
    let files = site(&[("a.bin", b"content")]);
    let folder = Folder::open(&files).unwrap();
    let first = ask(&folder, request("GET", "/a.bin", &[])).await;
    let [tag, date] = ["etag", "last-modified"].map(|name| header(&first, name).unwrap());
    let (weak, earlier) = (&*format!("W/{tag}"), "Sun, 06 Nov 1994 08:49:37 GMT");
    for (headers, status) in [
        (&[("if-match", "\"other\""), ("if-match", tag)][..], 200),
        (&[("if-match", weak)], 412),
        (&[("if-match", "*"), ("if-unmodified-since", earlier)], 200),
        (&[("if-unmodified-since", earlier), ("if-none-match", tag)], 412),
        (&[("if-unmodified-since", date)], 200),
        (&[("if-none-match", &format!("\"other\", {weak}"))], 304),
        (&[("if-none-match", "\"other\""), ("if-modified-since", date)], 200),
        (&[("if-modified-since", date), ("range", "bytes=1-2")], 304),
        (&[("if-modified-since", earlier)], 200),
        (&[("if-modified-since", "yesterday")], 200),
        (&[("if-range", weak), ("range", "bytes=1-2")], 200),
    ] {
        let sent = ask(&folder, request("GET", "/a.bin", headers)).await;
        assert_eq!(sent.status(), status, "{headers:?}");
    }
}

#[tokio::test]
async fn a_file_may_have_any_date() {
    let files = site(&[("a.html", b"page")]);
    let folder = Folder::open(&files).unwrap();
    let year = Duration::from_secs(365 * 24 * 3600);
    for modified in [UNIX_EPOCH - year, SystemTime::now() + year] {
        let file = File::options().write(true).open(files.path().join("a.html")).unwrap();
        file.set_modified(modified).unwrap();
        let sent = ask(&folder, request("GET", "/a.html", &[])).await;
        let stated = httpdate::parse_http_date(header(&sent, "last-modified").unwrap()).unwrap();
        assert!(sent.body() == "page" && stated <= SystemTime::now());
    }
}
