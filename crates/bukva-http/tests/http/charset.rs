//! Which charset is sent, and when none is.

use bukva::Encoding;
use bukva_http::{Action, CharsetLayer, Outcome};

use crate::*;

/// The Content-Type that a client gets, the body, and what the layer says it did.
async fn sent(layer: CharsetLayer, content_type: &str, page: &[u8]) -> (String, Bytes, Action) {
    let response = response(&[("content-type", content_type)], page.to_vec());
    let response = collect(pass(layer, response).await).await;
    let action = response.extensions().get::<Outcome>().unwrap().action;
    (header(&response, "content-type").unwrap().to_owned(), response.into_body(), action)
}

async fn assert_left_alone(content_type: &str, page: &[u8], expected: Action) {
    for layer in BOTH_MODES {
        let (after, body, action) = sent(layer(), content_type, page).await;
        assert_eq!((&*after, &*body, action), (content_type, page, expected));
    }
}

#[tokio::test]
async fn the_true_charset_is_sent() {
    let russian = |text: &str| encode(&text.replace('%', RUSSIAN), Encoding::KOI8_R);
    for (before, page, after) in [
        ("text/html", declared_page(), "text/html; charset=koi8-r"),
        ("text/html;charset=utf-8", declared_page(), "text/html; charset=koi8-r"),
        ("text/html; charset=ISO-8859-1", declared_page(), "text/html; charset=koi8-r"),
        ("text/html; charset=none", declared_page(), "text/html; charset=koi8-r"),
        ("text/html;", russian("<p>%"), "text/html; charset=koi8-r"),
        ("text/html", russian("<meta charset=utf-8>%"), "text/html; charset=koi8-r"),
        ("text/html; charset=koi8r", russian("%"), "text/html; charset=koi8-r"),
        ("text/html; charset=latin1", RUSSIAN.into(), "text/html; charset=utf-8"),
        ("text/html", b"<meta charset=cp1251>ASCII".into(), "text/html; charset=windows-1251"),
        ("text/css", russian("@charset \"koi8-r\"; /* % */"), "text/css; charset=koi8-r"),
        ("text/css; charset=latin1", RUSSIAN.into(), "text/css; charset=utf-8"),
        (
            "text/csv; Charset=latin1; header=present",
            RUSSIAN.into(),
            "text/csv; header=present; charset=utf-8",
        ),
        ("text/plain; a=\"unclosed", RUSSIAN.into(), "text/plain; charset=utf-8"),
        ("image/png, text/plain", RUSSIAN.into(), "text/plain; charset=utf-8"),
        (
            "image/svg+xml",
            russian("<?xml version='1.0' encoding='koi8-r'?><a>%</a>"),
            "image/svg+xml; charset=koi8-r",
        ),
    ] {
        let (content_type, body, action) = sent(CharsetLayer::new(), before, &page).await;
        assert_eq!((&*content_type, &*body, action), (after, &*page, Action::Labelled), "{before}");
    }
}

#[tokio::test]
async fn a_true_header_keeps_its_spelling() {
    assert_left_alone("Text/HTML;Charset=\"UTF8\"", RUSSIAN.as_bytes(), Action::Confirmed).await;
}

#[tokio::test]
async fn without_evidence_the_header_stays() {
    assert_left_alone("text/html", b"<p>Plain", Action::Unsure).await;
    assert_left_alone("text/html", b"", Action::Unsure).await;
    assert_left_alone("text/plain", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\xff", Action::Unsure)
        .await;
}

#[tokio::test]
async fn a_guess_never_replaces_the_applications_charset() {
    let comment = encode(&"今天的天气很好，我们一起去公园散步。".repeat(5), Encoding::GBK);
    let page = [b"<p>", &comment[..], b"<script>name = \"\xbf\\\"\"</script>"].concat();
    for content_type in ["text/html; charset=utf-8", "text/html; charset=none"] {
        assert_left_alone(content_type, &page, Action::Withheld).await;
    }
}

#[tokio::test]
async fn a_meta_deep_in_the_body_never_replaces_the_applications_charset() {
    let page = [b"<body>", &[b'a'; 2000][..], &declared_page()].concat();
    assert_left_alone("text/html; charset=utf-8", &page, Action::Withheld).await;
}

#[tokio::test]
async fn encodings_that_move_the_markup_are_never_guessed() {
    let text = "<p>今日は天気がいいので、公園へ散歩に行きました。</p>";
    for encoding in [Encoding::ISO_2022_JP, Encoding::UTF_16LE, Encoding::UTF_16BE] {
        let page = encode(text, encoding);
        assert_eq!(bukva::decode(&page).unwrap().text, text, "Recover does guess it");
        assert_left_alone("text/html", &page, Action::Withheld).await;
    }
}

#[tokio::test]
async fn a_prohibited_encoding_is_neither_named_nor_decoded() {
    let page: Vec<_> = "\u{feff}<p>Text"
        .chars()
        .flat_map(|character| u32::from(character).to_le_bytes())
        .collect();
    assert_left_alone("text/html", &page, Action::Withheld).await;
}

#[tokio::test]
async fn transcoding_gives_the_text_in_utf8() {
    let text = format!("<p>{RUSSIAN}");
    let marked = encode(&format!("\u{feff}{text}"), Encoding::UTF_16BE);
    for (content_type, page, expected) in [
        ("text/html; charset=utf-8", declared_page(), declared_text()),
        ("text/html; charset=cp1251", encode(&text, Encoding::WINDOWS_1251), text.clone()),
        ("text/html; charset=cp855", encode(&text, Encoding::IBM855), text.clone()),
        ("text/html", marked, text.clone()),
    ] {
        let (after, body, action) = sent(transcoding(), content_type, &page).await;
        assert_eq!((&*after, action), ("text/html; charset=utf-8", Action::Transcoded));
        assert_eq!(body, expected);
    }
}

#[tokio::test]
async fn stray_bytes_are_mended_unless_the_application_sent_a_charset() {
    let page = ["<p>Déjà vu, à côté du château. ".as_bytes(), b"Un caf\xe9 noir."].concat();
    let (_, mended, _) = sent(transcoding(), "text/html", &page).await;
    assert_eq!(mended, "<p>Déjà vu, à côté du château. Un café noir.");
    assert_left_alone("text/html; charset=utf-8", &page, Action::Confirmed).await;
}

#[tokio::test]
async fn what_is_not_readable_text_passes_untouched() {
    for headers in [
        &[("content-type", "image/png")][..],
        &[("content-type", "application/json")],
        &[("content-type", "text/html"), ("content-encoding", "gzip")],
        &[("content-type", "text/html"), ("cache-control", "max-age=5, No-Transform")],
        &[],
    ] {
        let before = response(headers, declared_page());
        let expected = before.headers().clone();
        let after = collect(pass(transcoding(), before).await).await;
        assert_eq!((after.headers(), &after.body()[..]), (&expected, &declared_page()[..]));
    }
}

#[tokio::test]
async fn a_download_keeps_its_bytes() {
    let headers =
        [("content-type", "text/html"), ("content-disposition", "attachment; filename=a")];
    let after = collect(pass(transcoding(), response(&headers, declared_page())).await).await;
    assert_eq!(header(&after, "content-type"), Some("text/html; charset=koi8-r"));
    assert_eq!(after.body(), &declared_page());
}

#[tokio::test]
async fn transcoded_xml_declares_utf8() {
    let feed = |label: &str, count| {
        format!("<?xml version='1.0' encoding='{label}'?><rss>{}</rss>", RUSSIAN.repeat(count))
    };
    // The longer feed is sent as a stream.
    for count in [1, 2000] {
        for page in [
            encode(&feed("windows-1251", count), Encoding::WINDOWS_1251),
            encode(&format!("\u{feff}{}", feed("UTF-16", count)), Encoding::UTF_16LE),
            feed("windows-1251", count).into(),
        ] {
            let (_, body, action) = sent(transcoding(), "application/rss+xml", &page).await;
            assert!(body == feed("utf-8", count) && action == Action::Transcoded, "{count}");
        }
    }
}

#[tokio::test]
async fn a_dos_code_page_is_transcoded_and_never_named() {
    let text = "<p>Le musée ferme à dix-huit heures, même pendant l'été. Où êtes-vous allé, déjà ?";
    let dos: Encoding = "ibm850".parse().unwrap();
    let declared = format!("<meta charset=ibm850>{text}");
    for page in [text, &declared] {
        let (content_type, ..) = sent(CharsetLayer::new(), "text/html", &encode(page, dos)).await;
        let label = content_type.split_once("charset=").map(|(_, label)| label.parse::<Encoding>());
        assert!(label.is_none_or(|named| named.unwrap().status() == bukva::Status::Standard));
    }
    assert_eq!(sent(transcoding(), "text/html", &encode(&declared, dos)).await.1, declared);
}
