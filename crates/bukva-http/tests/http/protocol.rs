//! RFC 9110: lengths, validators, HEAD and ranges.

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use http::StatusCode;

use crate::*;

fn files() -> tempfile::TempDir {
    site(&[
        ("short.html", &declared_page()),
        ("long.html", &declared_page().repeat(2000)),
        ("utf8.html", RUSSIAN.as_bytes()),
        ("film.mp4", &declared_page()),
    ])
}

fn served(layer: CharsetLayer, files: &tempfile::TempDir) -> bukva_http::Charset<Folder> {
    layer.wrap(Folder::open(files).unwrap())
}

#[tokio::test]
async fn content_length_is_that_of_what_is_sent_or_absent() {
    let files = files();
    let service = served(transcoding(), &files);
    let short = ask(&service, request("GET", "/short.html", &[])).await;
    assert_eq!(header(&short, "content-length"), Some(&*declared_text().len().to_string()));
    let long = ask(&service, request("GET", "/long.html", &[])).await;
    assert_eq!(header(&long, "content-length"), None);
    assert!(long.body() == &declared_text().repeat(2000));
}

#[tokio::test]
async fn head_has_the_headers_of_get() {
    let files = files();
    for layer in BOTH_MODES {
        for path in ["/short.html", "/long.html", "/utf8.html", "/film.mp4"] {
            let service = served(layer(), &files);
            let get = ask(&service, request("GET", path, &[])).await;
            let head = ask(&service, request("HEAD", path, &[("range", "bytes=1-2")])).await;
            assert_eq!((head.status(), head.headers()), (get.status(), get.headers()), "{path}");
            assert!(head.body().is_empty());
        }
    }
}

#[tokio::test]
async fn transcoding_weakens_the_tag_and_304_repeats_it() {
    let files = files();
    for (layer, path, is_weak) in [
        (CharsetLayer::new(), "/short.html", false),
        (transcoding(), "/short.html", true),
        (transcoding(), "/utf8.html", false),
        (transcoding(), "/film.mp4", false),
    ] {
        let service = served(layer, &files);
        let first = ask(&service, request("GET", path, &[])).await;
        let tag = header(&first, "etag").unwrap();
        assert_eq!(tag.starts_with("W/"), is_weak);
        assert_eq!(header(&first, "accept-ranges").is_none(), is_weak);
        let by_date = ("if-modified-since", header(&first, "last-modified").unwrap());
        let by_tag = ("if-none-match", tag);
        for (method, condition) in
            [("GET", by_tag), ("HEAD", by_tag), ("GET", by_date), ("HEAD", by_date)]
        {
            let again = ask(&service, request(method, path, &[condition])).await;
            assert_eq!(
                (again.status(), header(&again, "etag")),
                (StatusCode::NOT_MODIFIED, Some(tag))
            );
        }
    }
}

#[tokio::test]
async fn a_304_cannot_bring_the_false_charset_back() {
    let mut unchanged = response(&[("content-type", "text/html; charset=latin1")], ());
    *unchanged.status_mut() = StatusCode::NOT_MODIFIED;
    assert!(pass(CharsetLayer::new(), unchanged).await.headers().is_empty());
}

#[tokio::test]
async fn a_range_has_the_charset_of_the_whole() {
    let files = files();
    let range = request("GET", "/short.html", &[("range", "bytes=30-32")]);
    let part = ask(&served(CharsetLayer::new(), &files), range).await;
    assert_eq!(
        (part.status(), &part.body()[..]),
        (StatusCode::PARTIAL_CONTENT, &declared_page()[30..33])
    );
    assert_eq!(header(&part, "content-type"), Some("text/html; charset=koi8-r"));
}

#[tokio::test]
async fn only_what_is_transcoded_loses_its_ranges() {
    let files = files();
    let service = served(transcoding(), &files);
    let past_the_old_end = format!("bytes={}-", declared_page().len());
    for range in ["bytes=30-32", &past_the_old_end] {
        let whole = ask(&service, request("GET", "/short.html", &[("range", range)])).await;
        assert_eq!((whole.status(), header(&whole, "content-range")), (StatusCode::OK, None));
        assert_eq!(whole.body(), &declared_text());
    }
    for path in ["/utf8.html", "/film.mp4"] {
        let part = ask(&service, request("GET", path, &[("range", "bytes=30-32")])).await;
        assert_eq!((part.status(), part.body().len()), (StatusCode::PARTIAL_CONTENT, 3));
        let none = ask(&service, request("GET", path, &[("range", "bytes=9999-")])).await;
        assert_eq!(none.status(), StatusCode::RANGE_NOT_SATISFIABLE);
    }
}

#[tokio::test]
async fn a_range_of_a_file_that_has_changed_is_ignored() {
    let files = files();
    let service = served(CharsetLayer::new(), &files);
    for path in ["/short.html", "/long.html"] {
        let first = ask(&service, request("GET", path, &[])).await;
        let current = ["etag", "last-modified"].map(|name| (header(&first, name).unwrap(), 206));
        for (validator, status) in [current[0], current[1], ("\"older\"", 200)] {
            let headers = [("range", "bytes=1-2"), ("if-range", validator)];
            assert_eq!(ask(&service, request("GET", path, &headers)).await.status(), status);
        }
    }
}

#[tokio::test]
async fn a_client_may_refuse_transcoding() {
    let files = files();
    let refusal = request("GET", "/short.html", &[("cache-control", "no-transform")]);
    let sent = ask(&served(transcoding(), &files), refusal).await;
    assert_eq!(header(&sent, "content-type"), Some("text/html; charset=koi8-r"));
    assert_eq!(sent.body(), &declared_page());
}

#[tokio::test]
async fn any_disposition_but_inline_is_a_download() {
    for (disposition, charset) in
        [("download; filename=a", "koi8-r"), ("INLINE", "utf-8"), ("filename=a", "utf-8")]
    {
        let headers = [("content-type", "text/html"), ("content-disposition", disposition)];
        let sent = pass(transcoding(), response(&headers, declared_page())).await;
        assert!(header(&sent, "content-type").unwrap().ends_with(charset), "{disposition}");
    }
}

#[tokio::test]
async fn digests_of_the_old_bytes_are_dropped() {
    let headers = [("content-type", "text/html"), ("repr-digest", "sha-256=:AA==:")];
    let sent = pass(transcoding(), response(&headers, declared_page())).await;
    assert_eq!(header(&sent, "repr-digest"), None);
}

#[tokio::test]
async fn the_layer_fits_axum() {
    let router = Router::new()
        .route("/", get(Html(declared_page())))
        .fallback((StatusCode::NOT_FOUND, Html(declared_page())))
        .layer(transcoding());
    for (method, path, status) in [("GET", "/", 200), ("HEAD", "/", 200), ("GET", "/absent", 404)] {
        let sent = ask(&router, request(method, path, &[])).await;
        assert_eq!(sent.status(), status);
        assert_eq!(header(&sent, "content-length"), Some(&*declared_text().len().to_string()));
        assert_eq!(sent.body(), &if method == "GET" { declared_text() } else { String::new() });
    }
}
