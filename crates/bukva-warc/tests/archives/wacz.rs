//! WACZ and other ZIP files.

use std::io::{self, Read};

use bukva_warc::{Archive, Options, ParallelArchive, Record, Skip};
use sirocco::Format;
use sirocco::deflate::Level;

use crate::build::*;

#[derive(Clone, Copy, Default)]
struct Style {
    deflated: bool,
    /// Whether the sizes follow the data, as Browsertrix writes them.
    streamed: bool,
    zip64: bool,
}

fn styles() -> impl Iterator<Item = Style> {
    (0..8).map(|bits| Style { deflated: bits & 1 > 0, streamed: bits & 2 > 0, zip64: bits & 4 > 0 })
}

fn entry(style: Style, name: &str, content: &[u8]) -> Vec<u8> {
    let deflate = || sirocco::compress(Format::Deflate, Level::FASTEST, content);
    let data = if style.deflated { deflate() } else { content.to_vec() };
    let checksum = crc32fast::hash(content).to_le_bytes();
    let width = if style.zip64 { 8 } else { 4 };
    let [packed, unpacked] =
        [data.len(), content.len()].map(|size| (size as u64).to_le_bytes()[..width].to_vec());
    let (mut sizes, mut extra, mut descriptor) =
        ([&packed[..], &unpacked].concat(), vec![], vec![]);
    if style.streamed {
        descriptor = [b"PK\x07\x08", &checksum[..], &sizes].concat();
        sizes = vec![0; 8];
    } else if style.zip64 {
        (sizes, extra) = (vec![0xff; 8], [&[1, 0, 16, 0], &unpacked[..], &packed].concat());
    }
    let settings =
        [45, 0, 8 * u8::from(style.streamed), 0, 8 * u8::from(style.deflated), 0, 0, 0, 0, 0];
    let lengths = [name.len() as u8, 0, extra.len() as u8, 0];
    [
        b"PK\x03\x04",
        &settings[..],
        &checksum,
        &sizes,
        &lengths,
        name.as_bytes(),
        &extra,
        &data,
        &descriptor,
    ]
    .concat()
}

fn zip(style: Style, files: &[(&str, &[u8])]) -> Vec<u8> {
    let entries = files.iter().flat_map(|(name, content)| entry(style, name, content));
    entries.chain(*b"PK\x01\x02").collect()
}

fn wacz(style: Style, long: &str) -> Vec<u8> {
    zip(
        style,
        &[
            ("pages/pages.jsonl", b"PK\x07\x08 is no descriptor"),
            ("archive/a.warc.gz", &members(gzip, &[page("one"), page(long)])),
            ("archive/empty.warc", b""),
            ("__MACOSX/archive/._a.warc.gz", b"junk"),
            ("archive/B.WARC", &page("three")),
            ("datapackage.json", b"{}"),
        ],
    )
}

fn results(input: impl Read) -> io::Result<Vec<Record<'static>>> {
    Archive::new(input, Options::default())?.collect()
}

#[test]
fn every_archive_in_a_wacz_is_read_and_stored_pages_have_its_offsets() {
    for style in styles() {
        // The longer page is more than one chunk for the threads, and than the inflater's buffer.
        let long = prose(1, if style.streamed && style.zip64 { 500_000 } else { 5000 });
        let inner = wacz(style, &long);
        for file in [zip(style, &[("crawl.wacz", &inner)]), inner] {
            let records = read(&file);
            assert!(outline(&records) == ["one", &long, "three"].map(|text| (Ok(text), None)));
            for page in records.iter().flat_map(|record| &record.page) {
                let again = Archive::new(&file[page.offset as usize..], Options::default());
                let first = again.unwrap().next().unwrap().unwrap();
                assert!(style.deflated || text(&first) == Ok(&page.text));
            }
            let parallel = ParallelArchive::new(
                io::Cursor::new(file),
                Options::default(),
                2.try_into().unwrap(),
            );
            let offsets = parallel.unwrap().map(|record| record.unwrap().offset);
            assert!(offsets.eq(records.iter().map(|record| record.offset)));
        }
    }
}

#[test]
fn where_a_read_ends_changes_nothing_and_a_cut_is_an_error() {
    for style in styles() {
        let file = wacz(style, "two");
        for at in (4..file.len()).step_by(7) {
            assert_eq!(results(file[..at].chain(&file[at..])).unwrap().len(), 3, "{at}");
            assert!(results(&file[..at]).is_err(), "{at}");
        }
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let sound = zip(Style::default(), &[("a.warc", &page("text"))]);
    let changed = |at: usize, byte| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    let nested = |inner: &[u8]| zip(Style::default(), &[("a.wacz", inner)]);
    for (file, cause) in [
        (changed(6, 1), "\"a.warc\" is encrypted"),
        (changed(8, 14), "other than deflate"),
        (changed(sound.len() - 9, b'?'), "fails its checksum"),
        (zip(Style::default(), &[("a.txt", b"")]), "holds no WARC"),
        (nested(&nested(&sound)), "must be unpacked first"),
    ] {
        let error = results(&file[..]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_limits_hold_inside() {
    let archive = [page(&"a".repeat(3 << 20)), page("after")].concat();
    let file = zip(Style { deflated: true, ..Style::default() }, &[("../../a.warc", &archive)]);
    let records = read_with(Options { max_page_size: 1000, ..Options::default() }, &file);
    assert_eq!(outline(&records), [(Err(Skip::PageTooLarge), None), (Ok("after"), None)]);
}
