//! Bodies that come in pieces, slowly, or not at all.

use std::io;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http::HeaderMap;
use http_body::Frame;
use http_body_util::StreamBody;
use tokio::time::Instant;

use crate::*;

const HTML: [(&str, &str); 1] = [("content-type", "text/html")];

fn in_pieces(bytes: &[u8], size: usize) -> Body {
    let pieces: Vec<_> = bytes.chunks(size).map(|piece| io::Result::Ok(piece.to_vec())).collect();
    Body::from_stream(stream::iter(pieces))
}

/// Sends `start`, and then nothing for ever.
fn stalling(start: &[u8]) -> Body {
    Body::from_stream(stream::iter([io::Result::Ok(start.to_vec())]).chain(stream::pending()))
}

async fn first_data(response: Response<Body>) -> Bytes {
    response.into_body().frame().await.unwrap().unwrap().into_data().unwrap()
}

#[tokio::test]
async fn the_text_does_not_depend_on_the_pieces() {
    let text = format!("<meta charset=sjis>{}", "表示された文字を読んでください。".repeat(9000));
    let page = encode(&text, Encoding::SHIFT_JIS);
    for size in [7, 1001, 65_536, page.len()] {
        let labelled = pass(CharsetLayer::new(), response(&HTML, in_pieces(&page, size))).await;
        assert_eq!(header(&labelled, "content-type"), Some("text/html; charset=shift_jis"));
        assert!(collect(labelled).await.body() == &page);
        let transcoded = pass(transcoding(), response(&HTML, in_pieces(&page, size))).await;
        assert!(collect(transcoded).await.body() == &text);
    }
}

#[tokio::test]
async fn a_long_mixed_page_is_mended_to_its_end() {
    let line = ["<p>Déjà vu, à côté du château.\n".as_bytes(), b"<p>Un caf\xe9 noir.\n"].concat();
    let sent = pass(transcoding(), response(&HTML, in_pieces(&line.repeat(5000), 4099))).await;
    let expected = "<p>Déjà vu, à côté du château.\n<p>Un café noir.\n".repeat(5000);
    assert!(collect(sent).await.body() == &expected);
}

#[tokio::test]
async fn the_window_reaches_past_ascii_for_one_mebibyte() {
    for (ascii, expected) in [((1 << 20) - 100, "text/html; charset=utf-8"), (1 << 20, "text/html")]
    {
        let page = [&b"a ".repeat(ascii / 2), RUSSIAN.as_bytes()].concat();
        let sent = pass(CharsetLayer::new(), response(&HTML, in_pieces(&page, 50_000))).await;
        assert_eq!(header(&sent, "content-type"), Some(expected));
        assert!(collect(sent).await.body() == &page);
    }
}

#[tokio::test]
async fn an_endless_body_is_read_only_as_fast_as_it_is_sent() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    static READ: AtomicUsize = AtomicUsize::new(0);
    let pieces = stream::repeat_with(|| {
        READ.fetch_add(declared_page().len(), Relaxed);
        io::Result::Ok(declared_page())
    });
    let mut body =
        pass(transcoding(), response(&HTML, Body::from_stream(pieces))).await.into_body();
    for _ in 0..10 {
        body.frame().await.unwrap().unwrap();
    }
    assert!((64 << 10..68 << 10).contains(&READ.load(Relaxed)));
}

#[tokio::test(start_paused = true)]
async fn an_event_stream_never_waits() {
    let start = Instant::now();
    let events = response(&[("content-type", "text/event-stream")], stalling(b"data: \xe9\n\n"));
    assert_eq!(first_data(pass(transcoding(), events).await).await, &b"data: \xe9\n\n"[..]);
    assert_eq!(start.elapsed(), Duration::ZERO);
}

#[tokio::test(start_paused = true)]
async fn a_slow_page_is_judged_on_what_has_come() {
    let (start, patience) = (Instant::now(), Duration::from_millis(50));
    let sent =
        pass(transcoding().patience(patience), response(&HTML, stalling(&declared_page()))).await;
    assert_eq!(first_data(sent).await, declared_text());
    assert_eq!(start.elapsed(), patience);
}

#[tokio::test(start_paused = true)]
async fn half_a_character_refutes_nothing() {
    let sent =
        pass(CharsetLayer::new(), response(&HTML, stalling(b"<meta charset=utf-8>Caf\xc3"))).await;
    assert_eq!(header(&sent, "content-type"), Some("text/html; charset=utf-8"));
}

#[tokio::test]
async fn an_error_comes_after_the_data_before_it() {
    for layer in BOTH_MODES {
        let pieces = stream::iter([Ok(declared_page()), Err(io::Error::other("lost"))]);
        let sent = pass(layer(), response(&HTML, Body::from_stream(pieces))).await;
        assert_eq!(header(&sent, "content-length"), None);
        let mut body = sent.into_body();
        assert!(body.frame().await.unwrap().unwrap().is_data());
        assert_eq!(body.frame().await.unwrap().unwrap_err().to_string(), "lost");
    }
}

#[tokio::test]
async fn trailers_are_kept_but_for_a_digest_of_the_old_bytes() {
    for (layer, expected) in [(CharsetLayer::new(), 2), (transcoding(), 1)] {
        let names = ["server-timing", "content-digest"];
        let trailers = HeaderMap::from_iter(names.map(|name| (name.parse().unwrap(), 1.into())));
        let frames = [Frame::data(declared_page().into()), Frame::trailers(trailers)];
        let body = StreamBody::new(stream::iter(frames.map(io::Result::<Frame<Bytes>>::Ok)));
        let sent = pass(layer, response(&HTML, Body::new(body))).await.into_body();
        assert_eq!(sent.collect().await.unwrap().trailers().unwrap().len(), expected);
    }
}
