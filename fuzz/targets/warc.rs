//! Archives: the result does not depend on the size of reads, on threads, or on the packing.
#![no_main]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use bukva_fuzz::settings;
use bukva_warc::{Archive, Options, Page, Problem, Skip, scan};
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};

/// A record that ends just short of the first chunk's end, so that an input after it lies across.
static FILLER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    const LENGTH: usize = (256 << 10) - 500;
    let header = format!("WARC/1.1\r\nWARC-Type: metadata\r\nContent-Length: {LENGTH}\r\n\r\n");
    [header.as_bytes(), &[b'a'; LENGTH], b"\r\n\r\n"].concat()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ([size], archive) = settings(input);
    // The slow comparisons go to a share of the inputs, which the fuzzer cannot learn to steer to.
    match BuildHasherDefault::<DefaultHasher>::new().hash_one(input) % 256 {
        0 => assert_eq!(read(FILLER[..].chain(archive), 2), read(FILLER[..].chain(archive), 1)),
        choice @ 1..32 if archive.starts_with(b"WARC/1.") || archive.starts_with(b"filedesc:") => {
            let packed = [gzip, lz4, wacz][choice as usize % 3](archive);
            // Plain bytes that start with no record are searched for a packed one.
            if texts(archive).first().is_some_and(|first| *first != Err(Skip::Damaged)) {
                assert_eq!(texts(&packed), texts(archive));
            }
        }
        _ => assert_eq!(read(Dribble(archive, size + 1), 1), read(archive, 1)),
    }
});

fn options() -> Options {
    Options { all_text: true, max_page_size: 16 << 10, ..Options::default() }
}

fn texts(archive: &[u8]) -> Vec<Result<String, Skip>> {
    let records = Archive::new(archive, options()).unwrap().map(Result::unwrap);
    records.map(|record| record.page.map(|page| page.text.into_owned())).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// One stored entry, whose checksum and sizes follow it.
fn wacz(bytes: &[u8]) -> Vec<u8> {
    let mut checksum = Crc::new();
    checksum.update(bytes);
    let descriptor = [checksum.sum(), checksum.amount(), checksum.amount()].map(u32::to_le_bytes);
    let header = [&b"PK\x03\x04\x14\0\x08"[..], &[0; 19], b"\x06\0\0\0a.warc"].concat();
    [&header, bytes, b"PK\x07\x08", descriptor.as_flattened(), b"PK\x01\x02"].concat()
}

/// The pages as JSON Lines and the problems, or `None` for what is no archive.
fn read(archive: impl Read, threads: usize) -> Option<(String, Vec<Problem>)> {
    let (mut output, mut problems) = (Vec::new(), Vec::new());
    let threads = NonZeroUsize::new(threads).unwrap();
    let render = |page: &Page, to: &mut dyn Write| page.write_json(to);
    let scanned = scan(archive, options(), threads, render, |batch| {
        output.extend_from_slice(&batch.output);
        problems.extend_from_slice(&batch.problems);
        Ok(())
    });
    scanned.ok().map(|()| (String::from_utf8(output).unwrap(), problems))
}

/// Gives at most so many bytes at a time.
struct Dribble<'a>(&'a [u8], usize);

impl Read for Dribble<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}
