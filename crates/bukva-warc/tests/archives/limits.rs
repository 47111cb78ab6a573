//! What is too large is skipped, and the next page is still read.

use bukva_warc::{Archive, Options, Skip};

use crate::build::*;

const LIMIT: usize = 1000;

fn assert_skipped(record: Vec<u8>, skip: Skip) {
    let options = Options { max_page_size: LIMIT, ..Options::default() };
    let records = [page("before"), record, page("after")];
    for pack in PACKS {
        let read = read_with(options, &members(pack, &records));
        assert_eq!(outline(&read), [(Ok("before"), None), (Err(skip), None), (Ok("after"), None)]);
        assert_eq!(read[1].problem().is_some(), skip != Skip::NotText);
    }
}

#[test]
fn the_page_limit_is_exact() {
    let options = Options { max_page_size: LIMIT, ..Options::default() };
    assert!(read_with(options, &page(&"a".repeat(LIMIT)))[0].page.is_ok());
    assert_skipped(page(&"a".repeat(LIMIT + 1)), Skip::PageTooLarge);
}

#[test]
fn a_block_too_large_to_hold_is_passed_over() {
    assert_skipped(page(&"a".repeat(3 << 20)), Skip::PageTooLarge);
    let archive = page(&"a".repeat(1000)).repeat(3000);
    let download = record(RESPONSE, &http("Content-Type: application/warc\r\n", &archive));
    assert_skipped(download, Skip::NotText);
}

#[test]
fn a_compression_bomb_is_not_unpacked() {
    let zeros = vec![0; 1 << 20];
    assert_skipped(response("Content-Encoding: gzip\r\n", &gzip(&zeros)), Skip::PageTooLarge);
    // 20 GiB in all.
    let frames = zstd(&zeros).repeat(20 << 10);
    assert_skipped(response("Content-Encoding: zstd\r\n", &frames), Skip::PageTooLarge);
}

#[test]
fn a_header_over_a_mebibyte_is_skipped() {
    for fields in [format!("X: {}\r\n", "a".repeat(1 << 20)), "X: a b c d e f g\r\n".repeat(60_000)]
    {
        assert_skipped(record(&format!("{RESPONSE}{fields}"), b""), Skip::HeaderTooLarge);
    }
    let cookie = format!("Set-Cookie: {}\r\n", "a".repeat(1 << 20));
    assert_skipped(response(&cookie, b""), Skip::HeaderTooLarge);
}

#[test]
fn a_body_may_have_four_codings() {
    let coded = |count| {
        let body = (0..count).fold(b"text".to_vec(), |body, _| gzip(&body));
        response(&"Content-Encoding: gzip\r\n".repeat(count), &body)
    };
    assert_eq!(only_page(&coded(4)).text, "text");
    assert_skipped(coded(5), Skip::UnknownCoding);
}

#[test]
fn a_body_is_cut_after_its_last_allowed_gzip_member() {
    let page = only_page(&response("Content-Encoding: gzip\r\n", &gzip(b"a").repeat(20_000)));
    assert_eq!((page.text.len(), page.cut), (16_384, true));
}

#[test]
fn what_zstd_would_need_too_much_memory_for_is_refused_by_name() {
    let with_window = |log| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.window_log(log).unwrap();
        std::io::Write::write_all(&mut encoder, &page("text")).unwrap();
        encoder.finish().unwrap()
    };
    assert_eq!(only_page(&with_window(27)).text, "text");
    let dictionary = b"\x5d\x2a\x4d\x18\x01\0\0\x02".to_vec();
    for (archive, limit) in [(with_window(28), "128 MiB"), (dictionary, "32 MiB")] {
        let error = Archive::new(&archive[..], Options::default()).err().unwrap();
        assert!(error.to_string().contains(limit), "{error}");
    }
}
