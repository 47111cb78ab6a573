//! ARC files.

use bukva_warc::{Damage, Options, Skip};

use crate::build::*;

fn arc_saying(length: impl ToString, fields: &str, block: &[u8]) -> Vec<u8> {
    [format!("{fields} {}\n", length.to_string()).as_bytes(), block, b"\n"].concat()
}

fn arc(fields: &str, block: &[u8]) -> Vec<u8> {
    arc_saying(block.len(), fields, block)
}

const FIELDS: &str = "http://example.com/ 192.0.2.1 19961104142103 text/html";

fn arc_page(text: &str) -> Vec<u8> {
    arc(FIELDS, &http("Content-Type: text/html\r\n", text.as_bytes()))
}

fn file_header() -> Vec<u8> {
    let block = b"1 0 Alexa\nURL IP-address Archive-date Content-type Archive-length\n";
    arc("filedesc://a.arc 0.0.0.0 19961104142103 text/plain", block)
}

#[test]
fn every_packing_gives_the_same_pages_at_their_offsets() {
    let dns = arc("dns:example.com 192.0.2.9 19961104142103 text/dns", b"example.com. IN A");
    let quote = String::from_utf8(arc_page("forged")).unwrap();
    let records = [file_header(), dns, arc_page("one"), arc_page(&quote), page("in WARC")];
    let skipped = (Err(Skip::NotAResponse), None);
    let expected = [skipped, skipped, (Ok("one"), None), (Ok(&quote), None), (Ok("in WARC"), None)];
    for pack in PACKS {
        let archive = members(pack, &records);
        let read_all =
            |bytes: &[u8]| read_with(Options { all_text: true, ..Options::default() }, bytes);
        assert_eq!(outline(&read_all(&archive)), expected);
        assert_eq!(outline(&read_all(&pack(&records.concat()))), expected);
        let offset = read(&archive)[2].page.as_ref().unwrap().offset;
        assert_eq!(outline(&read(&archive[offset as usize..])), expected[2..]);
    }
}

#[test]
fn a_header_line_may_take_the_forms_that_crawlers_wrote() {
    for (fields, url, date) in [
        (FIELDS, "http://example.com/", "1996-11-04T14:21:03Z"),
        (
            "http://a.ru/b c 1 d 0.0.0.0 199611041421 text/html; charset=x",
            "http://a.ru/b c 1 d",
            "1996-11-04T14:21:00Z",
        ),
        (
            "ftp://a/ ::1 20011104142103 text/html 200 fac06 - 209 a.arc",
            "ftp://a/",
            "2001-11-04T14:21:03Z",
        ),
        ("http://a/ - 20011104142103 no-type", "http://a/", "2001-11-04T14:21:03Z"),
    ] {
        let page = only_page(&arc(fields, b"<p>HTTP/0.9"));
        assert_eq!((page.url.as_deref(), page.date.as_deref()), (Some(url), Some(date)));
        assert_eq!((&*page.text, page.status, &page.record_id), ("<p>HTTP/0.9", None, &None));
        assert_eq!(page.warc_headers.get("WARC-Target-URI").as_deref(), Some(url));
    }
}

#[test]
fn the_line_end_between_records_may_be_missing() {
    let records = read(&arc_page("one").trim_ascii_end().repeat(2));
    assert_eq!(outline(&records), [(Ok("one"), None); 2]);
}

#[test]
fn a_wrong_length_costs_no_other_page() {
    for (length, text) in [("6", "<p>one"), ("20", "<p>one\ntwo"), ("-1", "<p>one\ntwo")] {
        let records = [file_header(), arc_saying(length, FIELDS, b"<p>one\ntwo"), arc_page("next")];
        for pack in PACKS {
            let read = read(&members(pack, &records));
            let expected = [(Ok(text), Some(Damage::WrongLength)), (Ok("next"), None)];
            assert_eq!(outline(&read)[1..], expected, "{length}");
        }
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    for pack in PACKS {
        let first = members(pack, &[file_header(), arc_page("first")]);
        let archive = [first.clone(), pack(&arc_page(&prose(1, 200)))].concat();
        for size in first.len() + 1..archive.len() - 1 {
            let records = read(&archive[..size]);
            assert_eq!(text(&records[1]), Ok("first"));
            assert!(records.last().unwrap().damage.is_some(), "{size}");
        }
    }
}
