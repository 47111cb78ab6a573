//! Declarations as they are written, their fates, and their rewriting for UTF-8.

use bukva::declaration::{Form, declare_utf8, find, relabel_as_utf8};
use bukva::{Encoding, Fate, Kind, Sniffer, Source};

use crate::{RUSSIAN, browser, encode, served_as};

#[test]
fn each_form_has_the_span_of_its_label() {
    for (kind, text, form) in [
        (Kind::Html, "<META Charset=KOI8-R>", Form::Meta),
        (
            Kind::Html,
            "<meta content='a; charset = \"KOI8-R\"' http-equiv=content-type>",
            Form::Pragma,
        ),
        (Kind::Html, "<meta content=text/html; charset:KOI8-R>", Form::FailedMeta),
        (Kind::Html, "<meta name=charset content=KOI8-R>", Form::FailedMeta),
        (Kind::Xml, "<?xml version='1.0' encoding='KOI8-R'?>", Form::Xml),
        (Kind::Xml, "\n<?xml version='1.0' encoding='KOI8-R'?>", Form::FailedXml),
        (Kind::Css, "@charset \"KOI8-R\";", Form::Css),
        (Kind::Css, " @charset 'KOI8-R';", Form::FailedCss),
    ] {
        let [found] = &find(text.as_bytes(), kind)[..] else { panic!("{text}") };
        assert_eq!((found.form, &text[found.label.clone()]), (form, "KOI8-R"), "{text}");
        assert_eq!(&text[found.span.clone()], text.trim(), "{text}");
        assert_eq!(relabel_as_utf8(text, kind), text.replace("KOI8-R", "utf-8"));
    }
}

#[test]
fn what_only_mentions_a_charset_is_not_rewritten() {
    let page = "<!-- <meta charset=gbk> --><meta name=description content='charset=gbk'>\
                <script>'<meta charset=gbk>'</script><p>charset=gbk";
    assert_eq!(relabel_as_utf8(page, Kind::Html), page);
    assert_eq!(declare_utf8("<meta charset=gbk>é", Kind::Text), "<meta charset=gbk>é");
    for not_html in ["name;city\nRené;Nîmes", "<rss><title>é</title></rss>"] {
        assert_eq!(declare_utf8(not_html, Kind::Html), not_html);
    }
}

#[test]
fn a_browser_reads_a_rewritten_page_as_utf8() {
    for page in [
        "<p>é",
        "<!DOCTYPE html>\n<html lang=fr><!-- a --><head><title>é</title>",
        "<meta charset=gbk><meta charset=latin1>é",
        "<meta charset>é",
        "<meta http-equiv=content-type content='text/html; charset=charset=gbk'>é",
        "<meta http-equiv=content-type content='text/html; charset&#61;gbk'>é",
        "<?xml version='1.0' encoding='gbk'?><html><head></head>é",
        &format!("<body>{}<meta charset=gbk>é", "x".repeat(2000)),
    ] {
        let rewritten = declare_utf8(page, Kind::Html);
        let verdict = browser().content_type("text/html").sniff(rewritten.as_bytes());
        assert_eq!((verdict.encoding, verdict.source), (Encoding::UTF_8, Source::Meta), "{page}");
        assert!(!page.starts_with("<!D") || rewritten.contains("<head><meta"), "{rewritten}");
        assert_eq!(declare_utf8(&rewritten, Kind::Html), rewritten);
    }
}

#[test]
fn each_claim_has_a_fate() {
    let page = format!("<?xml encoding='gbk'?><meta charset=koi8-r>{RUSSIAN}");
    let page = encode(&page, Encoding::KOI8_R);
    let fates = |sniffer: Sniffer| {
        let verdict = sniffer.sniff(&page);
        sniffer.claims(&page).iter().map(|claim| verdict.fate(claim)).collect::<Vec<_>>()
    };
    assert_eq!(fates(served_as("utf-8")), [Fate::Refuted, Fate::Wins, Fate::Outranked]);
    assert_eq!(fates(served_as("koi8-r"))[..2], [Fate::Wins, Fate::Agrees]);
    assert_eq!(fates(served_as("none"))[0], Fate::UnknownLabel);
    assert_eq!(fates(served_as("utf-7"))[0], Fate::Ignored);
}

#[test]
fn a_reused_sniffer_forgets_the_last_header() {
    assert_eq!(served_as("koi8-r").content_type("text/html").claims(b""), []);
    assert_eq!(served_as("koi8-r").content_types([""; 0]).claims(b""), []);
    let both = Sniffer::new().content_types(["text/html; charset=koi8-r", "text/html"]);
    assert_eq!(both.sniff(b"").encoding, Encoding::KOI8_R);
}
