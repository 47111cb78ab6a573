//! Archives: the result does not depend on the size of reads, on threads, or on gzip.
#![no_main]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use bukva_fuzz::settings;
use bukva_warc::{Options, Page, Problem, scan};
use flate2::Compression;
use flate2::read::GzEncoder;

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
        1..16 if archive.starts_with(b"WARC/1.") => {
            let pages = |result: Option<(String, _)>| result.map(|it| it.0);
            let packed = GzEncoder::new(archive, Compression::fast());
            assert_eq!(pages(read(packed, 1)), pages(read(archive, 1)));
        }
        _ => assert_eq!(read(Dribble(archive, size + 1), 1), read(archive, 1)),
    }
});

/// The pages as JSON Lines and the problems, or `None` for what is no archive.
fn read(archive: impl Read, threads: usize) -> Option<(String, Vec<Problem>)> {
    let options = Options { all_text: true, max_page_size: 16 << 10, ..Options::default() };
    let (mut output, mut problems) = (Vec::new(), Vec::new());
    let threads = NonZeroUsize::new(threads).unwrap();
    let render = |page: &Page, to: &mut dyn Write| page.write_json(to);
    let scanned = scan(archive, options, threads, render, |batch| {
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
