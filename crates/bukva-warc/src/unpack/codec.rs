//! The compressions of a whole archive. A *member* is a gzip member or a zstd frame.

use std::io::{self, Read};

use memchr::memmem;
use sirocco::inflate;
use zstd::stream::raw::{self, Operation};

use super::Window;
use crate::header::{RECORD_MAGIC, is_record_start};

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
pub(crate) const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
/// The skippable frame in which "Zstandard Compression for WARC Files" keeps a dictionary.
const DICTIONARY_MAGIC: &[u8] = b"\x5d\x2a\x4d\x18";
const MAX_DICTIONARY_SIZE: usize = 32 << 20;

/// How far to look for a first record when a file starts with something else.
const FIRST_RECORD_WINDOW: usize = 1 << 20;

/// How much input it can take to get a member's first bytes: a zstd block and its headers.
pub(crate) const PROBE_SIZE: usize = 129 << 10;

/// How an archive is compressed.
#[derive(Clone)]
pub(crate) enum Packing {
    Plain,
    Gzip,
    Zstd { dictionary: Vec<u8> },
}

impl Packing {
    /// Looks at the start of a file, and consumes none of it.
    pub(crate) fn detect(window: &mut Window<impl Read>) -> io::Result<Self> {
        window.fill(8)?;
        if window.bytes().starts_with(ZSTD_MAGIC) {
            check_zstd_window(window.bytes())?;
        }
        let zstd = Self::Zstd { dictionary: Vec::new() };
        let start = window.bytes();
        if start.starts_with(DICTIONARY_MAGIC) {
            return Ok(Self::Zstd { dictionary: dictionary(window)? });
        }
        let packings = [Self::Plain, Self::Gzip, zstd];
        if let Some(packing) = packings.iter().find(|packing| start.starts_with(packing.magic())) {
            return Ok(packing.clone());
        }
        window.fill(FIRST_RECORD_WINDOW)?;
        let mut first = (usize::MAX, Self::Plain);
        for packing in packings {
            match packing.codec()?.first_boundary(window.bytes()) {
                Some(at) if at < first.0 => first = (at, packing),
                _ => {}
            }
        }
        Ok(first.1)
    }

    pub(crate) fn codec(&self) -> io::Result<Codec> {
        let state = match self {
            Self::Plain => State::Plain,
            Self::Gzip => State::Gzip(Box::new(inflate::Decoder::new(sirocco::Format::Gzip))),
            Self::Zstd { dictionary } => State::Zstd(raw::Decoder::with_dictionary(dictionary)?),
        };
        Ok(Codec { state, magic: self.magic() })
    }

    fn magic(&self) -> &'static [u8] {
        match self {
            Self::Plain => RECORD_MAGIC,
            Self::Gzip => GZIP_MAGIC,
            Self::Zstd { .. } => ZSTD_MAGIC,
        }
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
            Err(io::Error::other("the zstd window is over 128 MiB: pipe in `zstd -dc --long=31`"))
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

/// Unpacks one member at a time.
pub(crate) struct Codec {
    state: State,
    magic: &'static [u8],
}

enum State {
    Plain,
    Gzip(Box<inflate::Decoder>),
    Zstd(raw::Decoder<'static>),
}

/// What one call of [`Codec::run`] did.
pub(crate) struct Progress {
    pub(crate) read: usize,
    pub(crate) written: usize,
    pub(crate) done: bool,
    pub(crate) full: bool,
}

impl Codec {
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.state, State::Plain)
    }

    /// Gets ready for a new member.
    pub(crate) fn reset(&mut self) {
        match &mut self.state {
            State::Plain => {}
            State::Gzip(decoder) => decoder.reset(),
            State::Zstd(decoder) => decoder.reinit().expect("a zstd session can always be reset"),
        }
    }

    /// Unpacks into `buffer[filled..]`, where `buffer[..filled]` is the output so far. Returns
    /// `None` if the data is corrupt.
    pub(crate) fn run(
        &mut self,
        input: &[u8],
        buffer: &mut [u8],
        filled: usize,
    ) -> Option<Progress> {
        let room = buffer.len() - filled;
        let (read, written, done, full) = match &mut self.state {
            State::Plain => {
                let count = input.len().min(room);
                buffer[filled..][..count].copy_from_slice(&input[..count]);
                (count, count, false, count == room)
            }
            State::Gzip(decoder) => {
                let progress = decoder.decompress(input, buffer, false).ok()?;
                (progress.consumed, progress.output.len(), progress.done, progress.full)
            }
            State::Zstd(decoder) => {
                let status = decoder.run_on_buffers(input, &mut buffer[filled..]).ok()?;
                let written = status.bytes_written;
                (status.bytes_read, written, status.remaining == 0, written == room)
            }
        };
        Some(Progress { read, written, done, full })
    }

    /// Drops the output that later output cannot refer to, and returns how much is left.
    pub(crate) fn make_room(&mut self, buffer: &mut [u8], filled: usize) -> usize {
        match &mut self.state {
            State::Gzip(decoder) => filled - decoder.make_room(buffer),
            State::Plain | State::Zstd(_) => 0,
        }
    }

    /// The first place from which `bytes` unpack to a record. This ends the current member.
    pub(crate) fn first_boundary(&mut self, bytes: &[u8]) -> Option<usize> {
        memmem::find_iter(bytes, self.magic).find(|&at| self.starts_record(&bytes[at..]))
    }

    /// The last such place.
    pub(crate) fn last_boundary(&mut self, bytes: &[u8]) -> Option<usize> {
        memmem::rfind_iter(bytes, self.magic).find(|&at| self.starts_record(&bytes[at..]))
    }

    /// The magic alone proves little: an archive holds gzipped bodies, and stores them as they are.
    fn starts_record(&mut self, bytes: &[u8]) -> bool {
        let mut start = [0; 512];
        // Gzip needs only its headers, and an endless file name must not make the search quadratic.
        let enough = if matches!(self.state, State::Gzip(_)) { 2 << 10 } else { PROBE_SIZE };
        self.reset();
        self.run(&bytes[..bytes.len().min(enough)], &mut start, 0)
            .is_some_and(|progress| is_record_start(&start[..progress.written]))
    }
}
