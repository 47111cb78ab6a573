//! Writing archives, and reading them back.

use std::io::Write;

use bukva_warc::{Archive, Damage, Options, Page, Record, Skip};
use lz4_flex::frame::{BlockMode, BlockSize, FrameEncoder, FrameInfo};
use sirocco::Format;
use sirocco::deflate::Level;

/// Compresses one member.
pub type Pack = fn(&[u8]) -> Vec<u8>;

pub const PACKS: [Pack; 4] = [<[u8]>::to_vec, gzip, zstd, lz4];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    sirocco::compress(Format::Gzip, Level::FASTEST, bytes)
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    compressor.include_checksum(true).unwrap();
    compressor.compress(bytes).unwrap()
}

pub fn lz4(bytes: &[u8]) -> Vec<u8> {
    let linked = FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked);
    lz4_with(linked.content_checksum(true), bytes)
}

pub fn lz4_with(settings: FrameInfo, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = FrameEncoder::with_frame_info(settings, Vec::new());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A record with these fields, and a Content-Length that says `length`.
pub fn record_saying(length: impl ToString, fields: &str, block: &[u8]) -> Vec<u8> {
    let header = format!("WARC/1.1\r\n{fields}Content-Length: {}\r\n\r\n", length.to_string());
    [header.as_bytes(), block, b"\r\n\r\n"].concat()
}

pub fn record(fields: &str, block: &[u8]) -> Vec<u8> {
    record_saying(block.len(), fields, block)
}

pub const RESPONSE: &str = "WARC-Type: response\r\nWARC-Target-URI: http://example.com/\r\n";

pub fn http(headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 200 OK\r\n{headers}\r\n").as_bytes(), body].concat()
}

/// An HTML response with more headers.
pub fn response(headers: &str, body: &[u8]) -> Vec<u8> {
    record(RESPONSE, &http(&format!("Content-Type: text/html\r\n{headers}"), body))
}

pub fn page(text: &str) -> Vec<u8> {
    response("", text.as_bytes())
}

/// An HTML response whose Content-Length is wrong.
pub fn page_saying(length: impl ToString, text: &str) -> Vec<u8> {
    record_saying(length, RESPONSE, &http("Content-Type: text/html\r\n", text.as_bytes()))
}

/// Each record in a member of its own.
pub fn members(pack: Pack, records: &[Vec<u8>]) -> Vec<u8> {
    records.iter().flat_map(|record| pack(record)).collect()
}

/// Text that compresses to about half.
pub fn prose(seed: u64, size: usize) -> String {
    let mut state = seed;
    let mut text = String::with_capacity(size + 17);
    while text.len() < size {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        text += &format!("{:x} ", state >> 16);
    }
    text
}

pub fn read_with(options: Options, archive: &[u8]) -> Vec<Record<'static>> {
    Archive::new(archive, options).unwrap().map(Result::unwrap).collect()
}

pub fn read(archive: &[u8]) -> Vec<Record<'static>> {
    read_with(Options::default(), archive)
}

pub fn only_page(archive: &[u8]) -> Page<'static> {
    let [record] = read(archive).try_into().unwrap();
    record.page.unwrap()
}

/// Each record's text or reason, and its damage.
pub fn outline<'a>(records: &'a [Record]) -> Vec<(Result<&'a str, Skip>, Option<Damage>)> {
    records.iter().map(|record| (text(record), record.damage)).collect()
}

pub fn text<'a>(record: &'a Record) -> Result<&'a str, Skip> {
    record.page.as_ref().map(|page| &*page.text).map_err(|&skip| skip)
}
