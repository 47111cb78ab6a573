//! What a pipeline needs to filter a page, or to find it again.

use bukva_warc::{Options, Skip};

use crate::build::*;

#[test]
fn a_page_is_read_again_from_its_offset() {
    for pack in PACKS {
        let archive =
            members(pack, &[page("one"), record("WARC-Type: request\r\n", b""), page("two")]);
        let pages: Vec<_> = read(&archive).into_iter().flat_map(|record| record.page).collect();
        assert_eq!(pages.len(), 2);
        for page in pages {
            assert_eq!(text(&read(&archive[page.offset as usize..])[0]), Ok(&*page.text));
        }
    }
}

#[test]
fn a_page_has_its_headers() {
    let page = only_page(&response("Link: a,\r\n b\r\njunk\r\nlink : c\r\n", b"Body: no"));
    let fields: Vec<_> =
        page.http_headers.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(fields, ["Content-Type=text/html", "Link=a, b", "link=c"]);
    assert_eq!(page.warc_headers.get("warc-type").as_deref(), Some("response"));
    assert_eq!(page.warc_headers.get("link"), None);
}

#[test]
fn only_the_statuses_asked_for_are_read() {
    let with_status =
        |code| record(RESPONSE, format!("HTTP/1.1 {code}\r\n\r\n<p>{code}").as_bytes());
    let resource = record("WARC-Type: resource\r\n", b"<p>none");
    let archive = [with_status(200), with_status(404), with_status(9999), resource].concat();
    let options = Options { status: Some([200, 301].into_iter().collect()), ..Options::default() };
    let records = read_with(options, &archive);
    let other = (Err(Skip::OtherStatus), None);
    assert_eq!(outline(&records), [(Ok("<p>200"), None), other, other, other]);
    assert!(records[1].problem().is_none());
}

#[test]
fn text_is_repaired_on_request_and_links_are_not() {
    let garbled = "<a href=/cafÃ©>Le cafÃ© est fermÃ©</a>";
    assert_eq!(only_page(&page(garbled)).text, garbled);
    let records = read_with(Options { repair: true, ..Options::default() }, &page(garbled));
    assert_eq!(text(&records[0]), Ok("<a href=/cafÃ©>Le café est fermé</a>"));
}
