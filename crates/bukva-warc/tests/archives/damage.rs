//! Damage is reported once, at its offset, and costs no other page.

use bukva_warc::{Archive, Damage, Offset, Options, Skip};

use crate::build::*;

#[test]
fn a_file_cut_anywhere_keeps_its_earlier_pages() {
    let last = prose(1, 300);
    for pack in PACKS {
        let first = pack(&page("first"));
        let archive = [first.clone(), pack(&page(&last))].concat();
        for size in first.len() + 1..archive.len() - 4 {
            let records = read(&archive[..size]);
            assert_eq!(outline(&records)[0], (Ok("first"), None));
            assert!(records.last().unwrap().damage.is_some(), "{size}");
            assert_eq!(records[1].offset, Offset { file: first.len() as u64, unpacked: 0 });
            if let Ok(page) = &records[1].page {
                assert!(last.starts_with(&*page.text) && (page.cut || page.text == last), "{size}");
            }
        }
    }
}

#[test]
fn a_crawler_may_crash_anywhere_and_start_again() {
    let middle = prose(2, 300);
    for pack in PACKS {
        let (first, cut) = (pack(&page("first")), pack(&page(&middle)));
        let rest = members(pack, &[page("third"), page("fourth")]);
        // If whole records fill the gap exactly, they read as a page that quotes them.
        let exact_fits = [pack(&page("third")).len(), rest.len()];
        for size in (1..cut.len() - 4).filter(|size| !exact_fits.contains(&(cut.len() - size))) {
            let records = read(&[&first, &cut[..size], &rest].concat());
            let outline = outline(&records);
            assert_eq!(outline[0], (Ok("first"), None));
            assert_eq!(outline.last(), Some(&(Ok("fourth"), None)));
            assert_eq!(outline[outline.len() - 2].0, Ok("third"), "{size}");
            assert!(outline[1].0.map_or(true, |text| middle.starts_with(text)), "{size}");
        }
    }
}

#[test]
fn a_flipped_bit_never_passes_for_text() {
    let middle = prose(3, 300);
    for pack in [gzip, zstd, lz4] {
        let (first, sound) = (pack(&page("first")), pack(&page(&middle)));
        for at in 0..sound.len() {
            let mut flipped = sound.clone();
            flipped[at] ^= 4;
            let records = read(&[&first[..], &flipped, &pack(&page("third"))].concat());
            let outline = outline(&records);
            assert_eq!(outline[0], (Ok("first"), None));
            assert_eq!(outline.last(), Some(&(Ok("third"), None)));
            assert_eq!(records[1].offset.file, first.len() as u64);
            // Some bits are spare, such as those of gzip's time stamp.
            assert!(outline[1].1.is_some() || outline[1].0 == Ok(&middle), "{at}");
        }
    }
}

#[test]
fn a_wrong_length_costs_no_other_page() {
    let head = http("Content-Type: text/html\r\n", b"").len();
    for (length, text) in [
        ((head + 3).to_string(), "sec"),
        ((head + 40).to_string(), "second"),
        ("5000".to_owned(), "second"),
        ("9".repeat(30), "second"),
        ("-1".to_owned(), "second"),
    ] {
        let records =
            [page("first"), page_saying(&length, "second"), page("third"), page("fourth")];
        let wrong = (Ok(text), Some(Damage::WrongLength));
        let expected = [(Ok("first"), None), wrong, (Ok("third"), None), (Ok("fourth"), None)];
        for pack in PACKS {
            assert_eq!(outline(&read(&members(pack, &records))), expected, "{length}");
            assert_eq!(outline(&read(&pack(&records.concat()))), expected, "{length}");
        }
    }
}

#[test]
fn junk_is_skipped_wherever_it_stands() {
    for pack in PACKS {
        let (junk, good) = (b"not WARC/1.0\r\n\x1f\x8b\x08\0".to_vec(), pack(&page("good")));
        let records = read(&[&junk[..], &good, &junk, &good, &junk].concat());
        let texts: Vec<_> = records.iter().map(text).collect();
        let lost = Err(Skip::Damaged);
        assert_eq!(texts, [lost, Ok("good"), lost, Ok("good"), lost]);
        assert_eq!(records[2].offset.file, (junk.len() + good.len()) as u64);
    }
    assert!(read(b"").is_empty());
}

#[test]
fn a_page_may_quote_a_record() {
    let quote = String::from_utf8(page("forged")).unwrap();
    for pack in PACKS {
        let records = read(&members(pack, &[page(&quote), page(&quote)]));
        assert_eq!(outline(&records), [(Ok(quote.as_str()), None); 2]);
    }
}

#[test]
fn a_long_member_keeps_the_pages_before_its_damage() {
    let records: Vec<_> = (0..60).map(|seed| page(&prose(seed, 50_000))).collect();
    let mut archive = gzip(&records.concat());
    archive.truncate(archive.len() - 1000);
    archive.extend(gzip(&page("after")));
    let read = read(&archive);
    assert_eq!(read.iter().position(|record| record.damage.is_some()), Some(59));
    assert_eq!(read[59].offset, Offset { file: 0, unpacked: records[..59].concat().len() as u64 });
    assert_eq!(text(read.last().unwrap()), Ok("after"));
}

#[test]
fn a_body_that_fails_its_checksum_is_skipped() {
    let mut body = gzip(b"text");
    let checksum = body.len() - 8;
    body[checksum] ^= 1;
    let records = read(&response("Content-Encoding: gzip\r\n", &body));
    assert_eq!(outline(&records), [(Err(Skip::Damaged), Some(Damage::Response))]);
}

#[test]
fn each_of_many_cut_headers_is_reported() {
    let records = read(&[b"WARC/1.0\r\nWARC-Type: /".repeat(60_000), page("good")].concat());
    assert_eq!(records.len(), 60_001);
    assert_eq!(text(&records[60_000]), Ok("good"));
}

#[test]
fn other_formats_are_named() {
    for (file, name) in [
        (b"\xfd7zXZ\0\0\x04".to_vec(), "xz"),
        (b"BZh91AY&SY".to_vec(), "bzip2"),
        (gzip(b"PK\x03\x04"), "WACZ"),
        (gzip(&gzip(&page("text"))), "gzip inside gzip"),
    ] {
        let error = Archive::new(&file[..], Options::default()).err().unwrap();
        assert!(error.to_string().contains(name) && !error.to_string().contains('`'), "{error}");
    }
}

#[test]
fn a_length_that_ends_with_a_later_record_is_found_by_the_digest() {
    use data_encoding::{BASE32, HEXLOWER};
    use sha1::{Digest, Sha1};

    let block = http("Content-Type: text/html\r\n", b"first");
    let later = [page("second"), page("third")];
    let length = block.len() + later.concat().len();
    let digest = |name: &str, value: String| format!("{RESPONSE}WARC-{name}-Digest: {value}\r\n");
    let sha1 = |bytes: &[u8]| format!("sha1:{}", BASE32.encode(&Sha1::digest(bytes)));
    let sha256 = format!("sha256:{}", HEXLOWER.encode(&sha2::Sha256::digest(&block)));
    let merged = |fields: &str| {
        [&[record_saying(length, fields, &block)], &later[..], &[page("fourth")]].concat()
    };
    for fields in
        [digest("Block", sha1(&block)), digest("Block", sha256), digest("Payload", sha1(b"first"))]
    {
        for pack in PACKS {
            let records = read(&members(pack, &merged(&fields)));
            assert_eq!(outline(&records)[0], (Ok("first"), Some(Damage::WrongLength)), "{fields}");
            assert_eq!(
                outline(&records)[1..],
                ["second", "third", "fourth"].map(|text| (Ok(text), None))
            );
        }
    }
    let records = read(&merged(&digest("Block", sha1(b"lost"))).concat());
    assert_eq!(
        outline(&records),
        [(Ok("first\r\n\r\n"), Some(Damage::WrongDigest)), (Ok("fourth"), None)]
    );

    let quoting = [&block[..], b"\r\n\r\n", &later[0]].concat();
    let records = read(&record(&digest("Block", sha1(&quoting)), &quoting));
    assert_eq!((records.len(), records[0].damage), (1, None));
}
