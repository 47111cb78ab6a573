//! Finds out how an archive is compressed, or that it is something else.

use std::io::{self, Read};

use super::codec::{Codec, GZIP_MAGIC, GZIP_PROBE_SIZE, ZSTD_MAGIC};
use super::{Window, lz4};
use crate::arc;
use crate::header::RECORD_MAGIC;

/// The skippable frame in which "Zstandard Compression for WARC Files" keeps a dictionary.
const DICTIONARY_MAGIC: &[u8] = b"\x5d\x2a\x4d\x18";
const MAX_DICTIONARY_SIZE: usize = 32 << 20;

/// How many bytes tell what a file is.
const MAGIC_SIZE: usize = 16;

/// How far to look for a first record when a file starts with something else.
const FIRST_RECORD_WINDOW: usize = 1 << 20;

/// How the files start that people mistake for archives, and what they are.
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"\xfd7zXZ", "xz"),
    (b"BZh", "bzip2"),
    (b"\x02\x21\x4c\x18", "LZ4's legacy format"),
    (b"PK\x03\x04", "a ZIP or WACZ file inside other packing"),
    (GZIP_MAGIC, "gzip inside gzip"),
];

/// How an archive is compressed.
#[derive(Clone)]
pub(crate) enum Packing {
    Plain,
    Gzip,
    Lz4,
    Zstd { dictionary: Vec<u8> },
}

impl Packing {
    /// Looks at the start of a file, and consumes none of it.
    pub(crate) fn detect(window: &mut Window<impl Read>) -> io::Result<Self> {
        window.fill(MAGIC_SIZE)?;
        let start = window.bytes();
        let zstd = Self::Zstd { dictionary: Vec::new() };
        if start.starts_with(RECORD_MAGIC) {
            Ok(Self::Plain)
        } else if start.starts_with(GZIP_MAGIC) {
            window.fill(GZIP_PROBE_SIZE)?;
            check_format(Codec::new(&Self::Gzip)?.peek(window.bytes(), &mut [0; 512]))?;
            Ok(Self::Gzip)
        } else if start.starts_with(lz4::MAGIC) {
            Ok(Self::Lz4)
        } else if start.starts_with(ZSTD_MAGIC) {
            check_zstd_window(start).map(|()| zstd)
        } else if start.starts_with(DICTIONARY_MAGIC) {
            Ok(Self::Zstd { dictionary: dictionary(window)? })
        } else {
            check_format(start)?;
            Self::of_first_record([Self::Plain, Self::Gzip, Self::Lz4, zstd], window)
        }
    }

    /// For a file that starts with no magic: plain ARC, or junk.
    fn of_first_record(packings: [Self; 4], window: &mut Window<impl Read>) -> io::Result<Self> {
        window.fill(FIRST_RECORD_WINDOW)?;
        if arc::Line::parse(window.bytes()).is_some() {
            return Ok(Self::Plain);
        }
        let mut first = (usize::MAX, Self::Plain);
        for packing in packings {
            match Codec::new(&packing)?.first_boundary(window.bytes()) {
                Some(at) if at < first.0 => first = (at, packing),
                _ => {}
            }
        }
        Ok(first.1)
    }

    pub(super) fn magic(&self) -> &'static [u8] {
        match self {
            Self::Plain => RECORD_MAGIC,
            Self::Gzip => GZIP_MAGIC,
            Self::Lz4 => lz4::MAGIC,
            Self::Zstd { .. } => ZSTD_MAGIC,
        }
    }
}

fn check_format(start: &[u8]) -> io::Result<()> {
    match OTHER_FORMATS.iter().find(|(magic, _)| start.starts_with(magic)) {
        Some((_, name)) => {
            Err(io::Error::other(format!("this is {name}, which must be unpacked first")))
        }
        None => Ok(()),
    }
}

/// libzstd takes a frame with a window of over 128 MiB for corrupt, and `zstd --long=31` writes one.
fn check_zstd_window(frame: &[u8]) -> io::Result<()> {
    // RFC 8878, 3.1.1.1: the window's size follows the descriptor, unless it is the content's.
    const SINGLE_SEGMENT: u8 = 1 << 5;
    const LARGEST_WINDOW: u8 = (27 - 10) << 3;
    match *frame {
        [_, _, _, _, descriptor, window, ..]
            if descriptor & SINGLE_SEGMENT == 0 && window > LARGEST_WINDOW =>
        {
            Err(io::Error::other(
                "the zstd window is over 128 MiB, so the file must be unpacked first",
            ))
        }
        _ => Ok(()),
    }
}

/// The dictionary in a file's first frame, which may itself be compressed.
fn dictionary(window: &mut Window<impl Read>) -> io::Result<Vec<u8>> {
    let invalid = || io::Error::other("the zstd dictionary is cut, or larger than 32 MiB");
    let size = window.bytes().get(4..).and_then(<[u8]>::first_chunk).ok_or_else(invalid)?;
    let size = u32::from_le_bytes(*size) as usize;
    if size > MAX_DICTIONARY_SIZE || !window.fill(8 + size)? {
        return Err(invalid());
    }
    let frame = &window.bytes()[8..8 + size];
    if frame.starts_with(ZSTD_MAGIC) {
        zstd::bulk::decompress(frame, MAX_DICTIONARY_SIZE).map_err(|_| invalid())
    } else {
        Ok(frame.to_vec())
    }
}
