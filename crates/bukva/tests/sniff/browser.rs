//! The Browser policy.

use std::borrow::Cow;

use bukva::{Encoding, Kind, Sniffer, Source};

use crate::{RUSSIAN, browser, encode};

fn found(sniffer: &Sniffer, bytes: impl AsRef<[u8]>) -> (&'static str, Source) {
    let verdict = sniffer.sniff(bytes.as_ref());
    (verdict.encoding.name(), verdict.source)
}

#[test]
fn each_source_outranks_the_next() {
    let page = r#"<?xml version="1.0" encoding="big5"?><meta charset=koi8-r>"#;
    let local = browser().locale("el_GR.UTF-8");
    let framed = local.clone().parent(Encoding::EUC_KR);
    let served = framed.clone().content_type("text/html;charset=gbk");
    let forced = served.clone().encoding(Encoding::IBM866);
    assert_eq!(found(&forced, format!("\u{feff}{page}")), ("UTF-8", Source::Bom));
    assert_eq!(found(&forced, page), ("IBM866", Source::Override));
    assert_eq!(found(&served, page), ("GBK", Source::Header));
    assert_eq!(found(&framed, page), ("KOI8-R", Source::Meta));
    assert_eq!(found(&framed, page.replace("meta", "p")), ("Big5", Source::Xml));
    assert_eq!(found(&framed, "é"), ("EUC-KR", Source::Parent));
    assert_eq!(found(&local, encode(RUSSIAN, Encoding::KOI8_R)), ("KOI8-R", Source::Detected));
    assert_eq!(found(&local, "plain"), ("ISO-8859-7", Source::Default));
}

#[test]
fn a_meta_counts_where_a_browser_sees_it() {
    let long = "x".repeat(2000);
    for (before, counts) in [
        ("<!-->", true),
        ("<!-- --!>", true),
        ("<!--!>", false),
        ("<title>", false),
        ("<TITLE>a</title >", true),
        ("<script/>", false),
        ("<script><!-- <script></script>", false),
        ("<script><!-- <script>--></script>", true),
        ("<p title='>", false),
        ("<plaintext></plaintext>", false),
        ("<body><p>", true),
        (&format!("<head><style>{long}</style>"), true),
        (&format!("<noscript><img></noscript>{long}"), true),
        (&format!("{long}<noscript>"), false),
        (&format!("<head></head>{long}"), false),
        (&format!("{long}<div>"), false),
    ] {
        let (_, source) = found(&browser(), format!("{before}<meta charset=koi8-r>"));
        assert_eq!(source == Source::Meta, counts, "{}", before.replace(&long, "…"));
    }
}

#[test]
fn a_meta_is_read_in_both_forms() {
    for (meta, name) in [
        ("<META CHARSET = ' KOI8-R '>", "KOI8-R"),
        ("<meta charset=koi8&#45;r charset=gbk>", "KOI8-R"),
        (
            "<meta content='text/html; charset charset = \"koi8-r\"' http-equiv=Content-Type>",
            "KOI8-R",
        ),
        ("<meta charset=none><meta/charset=koi8-r>", "KOI8-R"),
        ("<meta charset=utf-16>", "UTF-8"),
        ("<meta charset=iso-2022-kr>", "replacement"),
        ("<meta charset=x-user-defined>", "windows-1252"),
        ("<meta charset=koi8-r/>", "windows-1252"),
        ("<meta content='charset=koi8-r'>", "windows-1252"),
        ("<meta charset=koi8-r", "windows-1252"),
    ] {
        assert_eq!(found(&browser(), meta).0, name, "{meta}");
    }
}

#[test]
fn several_headers_are_one_list() {
    let with = |values: &[&str]| found(&browser().content_types(values), "").0;
    assert_eq!(with(&["text/html;charset=gbk", "text/html", "*/*"]), "GBK");
    assert_eq!(with(&["text/html;charset=gbk", "text/plain"]), "windows-1252");
    assert_eq!(with(&[r#"text/html;x=",";CHARSET="g\bk"junk"#]), "GBK");
    assert_eq!(with(&["text/html;charset =gbk"]), "windows-1252");
}

#[test]
fn other_kinds_have_their_own_rules() {
    let of = |kind| browser().kind(kind);
    assert_eq!(
        found(&of(Kind::Xml).parent(Encoding::GBK), "<meta charset=gbk>"),
        ("UTF-8", Source::Default)
    );
    assert_eq!(found(&of(Kind::Xml), b"<\0?\0x\0"), ("UTF-16LE", Source::Xml));
    assert_eq!(found(&of(Kind::Text), "<meta charset=gbk>"), ("windows-1252", Source::Default));
    assert_eq!(found(&of(Kind::Css), "@charset \"gbk\";"), ("GBK", Source::Meta));
    assert_eq!(found(&of(Kind::Css), "@charset 'gbk';"), ("UTF-8", Source::Default));
    assert_eq!(found(&of(Kind::Css).parent(Encoding::GBK), "p {}"), ("GBK", Source::Parent));
    assert_eq!(
        found(&browser().content_type("image/svg+xml"), b"\xe9"),
        ("UTF-8", Source::Default)
    );
}

#[test]
fn utf8_is_guessed_only_for_local_files_and_wide_encodings_never() {
    assert_eq!(found(&browser(), "é"), ("UTF-8", Source::Detected));
    assert_eq!(found(&browser().content_type("text/html"), "é"), ("windows-1252", Source::Default));
    for encoding in [Encoding::UTF_16LE, Encoding::ISO_2022_JP] {
        assert!(browser().sniff(&encode("<p>こんにちは", encoding)).encoding.is_ascii_compatible());
    }
}

#[test]
fn malformed_bytes_are_counted_and_good_ones_borrowed() {
    let sniffer = browser().content_type("text/html;charset=utf-8");
    let document = sniffer.decode(b"a\xffb\xe2\x82\xef\xbf\xbd").unwrap();
    assert_eq!((&*document.text, document.verdict.malformed), ("a\u{fffd}b\u{fffd}\u{fffd}", 2));
    for page in ["\u{feff}é", "é", "<meta charset=gbk>ascii"] {
        assert!(matches!(bukva::decode(page.as_bytes()).unwrap().text, Cow::Borrowed(_)), "{page}");
    }
}

#[test]
fn a_meta_that_only_starts_in_a_usual_way_is_read_in_full() {
    let pragma = r#"<meta http-equiv="Content-Type" content="text/html; charset="#;
    for (page, expected) in [
        (format!(r#"{pragma}gbk" />"#), Encoding::GBK),
        (format!(r#"{pragma}gbk" charset="koi8-r">"#), Encoding::KOI8_R),
        (format!(r#"{pragma}gbk; x">"#), Encoding::GBK),
        (r#"<meta charset="koi8-r" id="gbk">"#.into(), Encoding::KOI8_R),
        (r#"<meta a='<meta charset="gbk">' CHARSET=koi8-r>"#.into(), Encoding::KOI8_R),
        (r#"<link a="><meta charset=gbk>"><meta charset="koi8-r"/>"#.into(), Encoding::KOI8_R),
    ] {
        let verdict = browser().sniff(page.as_bytes());
        assert_eq!(verdict.encoding, expected, "{page}");
    }
}
