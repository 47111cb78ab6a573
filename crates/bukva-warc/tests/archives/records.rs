//! Sound archives, in the forms that crawlers write them.

use bukva_warc::{Options, Skip, Summary};
use serde_json::json;
use sirocco::Format;
use sirocco::deflate::Level;

use crate::build::*;

const TEXT: &str = "<p>Съешь же ещё этих мягких французских булок, да выпей чаю.";

fn windows_1251() -> Vec<u8> {
    let byte = |c| (0..=255).find(|&b| bukva::Encoding::WINDOWS_1251.decode(&[b]).starts_with(c));
    TEXT.chars().map(|c| byte(c).unwrap()).collect()
}

fn chunked(body: &[u8]) -> Vec<u8> {
    let chunk =
        |data: &[u8]| [format!("{:X};x=1\r\n", data.len()).as_bytes(), data, b"\r\n"].concat();
    body.chunks(11).flat_map(chunk).chain(*b"0\r\nExpires: 0\r\n\r\n").collect()
}

/// One uncompressed meta-block, then an empty last one.
fn brotli(body: &[u8]) -> Vec<u8> {
    let header = ((body.len() as u32 - 1) << 4) | 1 << 20;
    [&header.to_le_bytes()[..3], body, &[3]].concat()
}

#[test]
fn every_packing_gives_the_same_pages() {
    let long = prose(1, 5 << 20);
    let records = [page("one"), page(&long), page("three")];
    let expected = [(Ok("one"), None), (Ok(long.as_str()), None), (Ok("three"), None)];
    for pack in PACKS {
        let whole = records.concat();
        let blocks: Vec<_> = whole.chunks(65_280).map(<[u8]>::to_vec).collect();
        for archive in [members(pack, &records), pack(&whole), members(pack, &blocks)] {
            assert!(outline(&read(&archive)) == expected);
        }
    }
}

#[test]
fn a_zstd_dictionary_is_used_whether_compressed_or_not() {
    let dictionary = page(TEXT);
    let mut compressor = zstd::bulk::Compressor::with_dictionary(3, &dictionary).unwrap();
    let frame = compressor.compress(&page(TEXT)).unwrap();
    for stored in [zstd(&dictionary), dictionary.clone()] {
        let size = (stored.len() as u32).to_le_bytes();
        let archive = [&b"\x5d\x2a\x4d\x18"[..], &size, &stored, &frame, &frame].concat();
        assert_eq!(outline(&read(&archive)), [(Ok(TEXT), None); 2]);
    }
}

#[test]
fn codings_are_undone_unless_the_crawler_did_it() {
    let text = TEXT.as_bytes();
    let deflate = |format| sirocco::compress(format, Level::DEFAULT, text);
    for (headers, body) in [
        ("Transfer-Encoding: chunked", chunked(text)),
        ("Content-Encoding: GZIP", gzip(text)),
        ("Content-Encoding: x-gzip", [gzip(&text[..9]), gzip(&text[9..]), b"\n".into()].concat()),
        ("Content-Encoding: deflate", deflate(Format::Zlib)),
        ("Content-Encoding: deflate", deflate(Format::Deflate)),
        ("Content-Encoding: br", brotli(text)),
        ("Content-Encoding: zstd", zstd(text)),
        ("Content-Encoding: zstd,\r\n gzip", gzip(&zstd(text))),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", chunked(&gzip(text))),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", gzip(text)),
        ("Content-Encoding: utf-8", text.to_vec()),
    ] {
        for body in [&body, text] {
            let page = only_page(&response(&format!("{headers}\r\n"), body));
            assert_eq!((&*page.text, page.cut), (TEXT, false), "{headers}");
        }
    }
}

#[test]
fn an_empty_brotli_stream_is_not_a_semicolon() {
    assert_eq!(only_page(&response("Content-Encoding: br\r\n", b";")).text, "");
    assert_eq!(only_page(&response("Content-Encoding: br\r\n", b"; text")).text, "; text");
}

#[test]
fn a_cut_coding_gives_the_text_that_there_is() {
    let text = prose(2, 60_000);
    let bytes = text.as_bytes();
    for (header, body) in [
        ("Transfer-Encoding: chunked\r\n", chunked(bytes)),
        ("Content-Encoding: gzip\r\n", gzip(bytes)),
        ("Content-Encoding: br\r\n", brotli(bytes)),
        ("Content-Length: 60000\r\n", bytes.to_vec()),
        ("Content-Length: 60000\r\nContent-Encoding: identity\r\n", bytes.to_vec()),
    ] {
        let page = only_page(&response(header, &body[..body.len() / 2]));
        assert!(page.cut && page.text.len() > 20_000, "{header}");
        assert!(text.starts_with(&*page.text), "{header}");
    }
}

#[test]
fn a_page_that_the_crawler_truncated_or_segmented_is_cut_but_not_damaged() {
    for field in ["WARC-Truncated: length", "WARC-Segment-Number: 1"] {
        for (headers, body) in [("Transfer-Encoding: chunked\r\n", "9\r\nabc"), ("", "abc")] {
            let block = http(&format!("Content-Type: text/html\r\n{headers}"), body.as_bytes());
            let records = read(&record(&format!("{RESPONSE}{field}\r\n"), &block));
            assert_eq!(outline(&records), [(Ok("abc"), None)]);
            assert!(records[0].page.as_ref().unwrap().cut);
        }
    }
}

#[test]
fn a_range_is_cut_unless_it_is_the_whole() {
    for (range, cut) in [("0-2/3", false), ("0-2/4", true), ("1-3/4", true), ("0-2/*", true)] {
        let head = format!("HTTP/1.1 206\nContent-Type: text/html\nContent-Range: bytes {range}\n");
        assert_eq!(only_page(&record(RESPONSE, format!("{head}\nabc").as_bytes())).cut, cut);
    }
}

#[test]
fn a_response_with_no_head_has_no_type() {
    let fields = format!("{RESPONSE}Content-Type: application/http; msgtype=response\r\n");
    let page = only_page(&record(&fields, b"<html>"));
    assert_eq!((&*page.text, page.status, page.content_type), ("<html>", None, None));
}

#[test]
fn zstd_extension_frames_and_empty_frames_are_passed_over() {
    let extension = [&b"\x50\x2a\x4d\x18\x04\0\0\0"[..], b"WARC"].concat();
    let frame = zstd(&page(TEXT));
    // pzstd starts a file with one, which the standard for warc.zst does not allow.
    for start in [zstd(b""), Vec::new()] {
        let archive = [&start[..], &extension, &frame, &extension, &frame, &extension].concat();
        assert_eq!(outline(&read(&archive)), [(Ok(TEXT), None); 2]);
    }
}

#[test]
fn a_page_is_one_line_of_json() {
    let fields = "warc-type:Response\nWARC-Target-URI: <http://example.ru/WARC/1.0>\n\
        WARC-Date: 2024-05-18T01:58:10Z\nWARC-Record-ID: <urn:uuid:1>\n";
    let head =
        b"HTTP/1.1 100 Continue\n\nHTTP/1.0 404\ncontent-type : text/html;\n\tcharset=cp1251\n\n";
    let mut line = Vec::new();
    only_page(&record(fields, &[head, &*windows_1251(), b"\"\\\x1b\n"].concat()))
        .write_json(&mut line)
        .unwrap();
    assert_eq!(line.iter().position(|&byte| byte == b'\n'), Some(line.len() - 1));
    let expected = json!({
        "url": "http://example.ru/WARC/1.0", "date": "2024-05-18T01:58:10Z",
        "record_id": "<urn:uuid:1>", "status": 404, "content_type": "text/html; charset=cp1251",
        "encoding": "windows-1251", "source": "header", "cut": false,
        "confidence": 1.0, "offset": 0,
        "text": format!("{TEXT}\"\\\x1b\n"),
    });
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&line).unwrap(), expected);
}

#[test]
fn only_html_is_read_unless_all_text_is_asked_for() {
    let typed = |name: &str| record(RESPONSE, &http(&format!("Content-Type: {name}\r\n"), b"x"));
    let cases = [
        (typed("Application/XHTML+XML"), Ok("x")),
        (typed("text/css"), Err(Skip::NotHtml)),
        (typed("image/png"), Err(Skip::NotText)),
        (record(RESPONSE, &http("", b"\n<HTML>")), Ok("\n<HTML>")),
        (record(RESPONSE, &http("", b"x")), Err(Skip::NotHtml)),
        (record(RESPONSE, &http("", b"GIF89a\0")), Err(Skip::NotText)),
        (response("", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"), Err(Skip::NotText)),
        (record("WARC-Type: resource\r\nContent-Type: text/html\r\n", b"x"), Ok("x")),
        (record("WARC-Type: conversion\r\nContent-Type: text/plain\r\n", b"x"), Err(Skip::NotHtml)),
        (record(RESPONSE, b"\r\nhttp/1.0 200 OK\r\nContent-Type: text/html\r\n\r\nx"), Ok("x")),
        (record(RESPONSE, b"HTTPX/1.1 200 OK\r\nContent-Type: text/html\r\n\r\nx"), Ok("x")),
        (record("WARC-Type: request\r\n", b"GET / HTTP/1.1\r\n\r\n"), Err(Skip::NotAResponse)),
        (record("WARC-Type: revisit\r\n", b""), Err(Skip::Revisit)),
        (response("Content-Encoding: compress\r\n", b"\x1f\x9d\x90\0"), Err(Skip::UnknownCoding)),
        (response("", b"\xff\xfe\0\0<\0\0\0p\0\0\0>\0\0\0"), Err(Skip::ProhibitedEncoding)),
    ];
    for (archive, expected) in cases {
        assert_eq!(outline(&read(&archive)), [(expected, None)]);
        let all = read_with(Options { all_text: true, ..Options::default() }, &archive);
        assert_eq!(text(&all[0]), if expected == Err(Skip::NotHtml) { Ok("x") } else { expected });
    }
}

#[test]
fn the_summary_counts_false_declarations() {
    let served = |charset: &str, body: &[u8]| {
        record(RESPONSE, &http(&format!("Content-Type: text/html{charset}\r\n"), body))
    };
    let archive = [
        served("; charset=windows-1251", &windows_1251()),
        served("; charset=windows-1251", TEXT.as_bytes()),
        served("", TEXT.as_bytes()),
        record("WARC-Type: warcinfo\r\n", b""),
    ];
    let mut summary = Summary::default();
    read(&archive.concat()).iter().for_each(|record| summary.add(record));
    assert_eq!((summary.records, summary.pages, summary.skipped[&Skip::NotAResponse]), (4, 3, 1));
    assert_eq!((summary.declared, summary.falsely_declared), (2, 1));
    assert_eq!(summary.encodings[&bukva::Encoding::UTF_8], 2);
}

#[test]
fn every_kind_of_lz4_frame_is_read() {
    use lz4_flex::frame::{BlockMode, BlockSize, FrameInfo};
    let text = format!("{}{}", prose(1, 100_000), prose(2, 3000).repeat(200));
    let record = page(&text);
    let skippable = b"\x5a\x2a\x4d\x18\x02\0\0\0ab";
    for settings in [
        FrameInfo::new(),
        FrameInfo::new().block_size(BlockSize::Max4MB).content_size(Some(record.len() as u64)),
        FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked),
        FrameInfo::new().block_size(BlockSize::Max256KB).block_checksums(true),
    ] {
        let frame = lz4_with(settings, &record);
        let records = read(&[&frame[..], skippable, &frame].concat());
        assert!(outline(&records) == [(Ok(text.as_str()), None); 2]);
    }
}

#[test]
fn lines_may_end_in_two_carriage_returns() {
    let text_mode =
        |bytes: &[u8]| bytes.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let text = "<p>one\n<p>two\r\n";
    let zipped = response("Content-Encoding: gzip\r\n", &gzip(text.as_bytes()));
    // The whole file was changed, or only the headers were written so.
    let copied = text_mode(&[page(text), zipped].concat());
    let block = [&text_mode(&http("Content-Type: text/html\r\n", b"")), text.as_bytes()].concat();
    let header =
        text_mode(record_saying(block.len(), RESPONSE, b"").strip_suffix(b"\r\n\r\n").unwrap());
    let written = [&header[..], &block, b"\r\r\n\r\r\n"].concat().repeat(2);
    for archive in [copied, written] {
        assert_eq!(outline(&read(&archive)), [(Ok(text), None); 2]);
    }
}

#[test]
fn a_joined_body_may_start_with_a_number() {
    for text in
        ["0\n", "0\n<p>text", "0\r\n<p>text\r\n", "2024\n<p>text", "3\r\n<p>text", "1\n2\n0\n1\n"]
    {
        let page = only_page(&response("Transfer-Encoding: chunked\r\n", text.as_bytes()));
        assert_eq!((&*page.text, page.cut), (text, false));
    }
    for (body, text) in [("0\r\n\r\n", ""), ("0\r\nA: b\r\n\r\n", ""), ("2\nab\n0\n\n", "ab")] {
        assert_eq!(
            only_page(&response("Transfer-Encoding: chunked\r\n", body.as_bytes())).text,
            text
        );
    }
}

#[test]
fn a_body_is_cut_if_common_crawl_saw_a_greater_length() {
    let gzipped = "X-Crawler-Content-Encoding: gzip\r\n";
    for (coding, length, cut) in
        [("", 3_000_000, true), ("", 4, false), (gzipped, 24, false), (gzipped, 9000, true)]
    {
        let headers =
            format!("{coding}X-Crawler-Content-Length: {length}\r\nContent-Length: 4\r\n");
        assert_eq!(only_page(&response(&headers, b"text")).cut, cut, "{headers}");
    }
}

#[test]
fn html_that_the_crawler_identified_is_a_page() {
    let fields = format!("{RESPONSE}WARC-Identified-Payload-Type: text/html\r\n");
    let body = b"<meta charset=koi8-r>\xd1";
    for served in ["application/octet-stream", "text/plain"] {
        let page = only_page(&record(&fields, &http(&format!("Content-Type: {served}\r\n"), body)));
        assert_eq!(
            (&*page.text, page.content_type.as_deref()),
            ("<meta charset=koi8-r>я", Some(served))
        );
    }
}

#[test]
fn a_crawlers_own_records_are_no_pages() {
    for (kind, url, content_type) in [
        ("response", "dns:example.com", "text/dns"),
        ("resource", "urn:pageinfo:http://example.com/", "application/json"),
        ("resource", "<metadata://gnu.org/software/wget/warc/wget.log>", "text/plain"),
    ] {
        let fields = format!(
            "WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n"
        );
        let records =
            read_with(Options { all_text: true, ..Options::default() }, &record(&fields, b"{}"));
        assert_eq!(outline(&records), [(Err(Skip::NotAResponse), None)]);
    }
}

#[test]
fn wet_text_is_utf8_under_either_policy() {
    for policy in [bukva::Policy::Browser, bukva::Policy::Recover] {
        for text in ["ASCII", "\u{1}é\u{1f}", TEXT] {
            let wet =
                record("WARC-Type: conversion\r\nContent-Type: text/plain\r\n", text.as_bytes());
            let records = read_with(Options { wet: true, policy, ..Options::default() }, &wet);
            let page = records[0].page.as_ref().unwrap();
            assert_eq!((&*page.text, page.verdict.encoding), (text, bukva::Encoding::UTF_8));
        }
    }
}

#[test]
fn control_characters_do_not_make_a_page_binary() {
    let text = "1024\x01Ann\x1fOslo\0é\n".repeat(20);
    for headers in ["Content-Type: text/csv; charset=utf-8\r\n", "Content-Encoding: none\r\n"] {
        let archive = record(RESPONSE, &http(headers, text.as_bytes()));
        let records = read_with(Options { all_text: true, ..Options::default() }, &archive);
        assert_eq!(outline(&records), [(Ok(text.as_str()), None)], "{headers}");
    }
}
