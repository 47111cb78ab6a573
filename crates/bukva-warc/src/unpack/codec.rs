//! The compressions of a whole archive. A *member* is a gzip member, or a zstd or LZ4 frame.
//!
//! Gzip is left to sirocco, not flate2. Inflating is most of the work on a crawl, and sirocco measured
//! twice as fast as flate2's zlib-rs on real pages.

use std::io;

use memchr::memmem;
use sirocco::inflate;
use zstd::stream::raw::{self, Operation};

use super::{Packing, lz4};
use crate::arc;
use crate::header::is_record_start;

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
pub(crate) const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// How much input it can take to get a member's first bytes: a zstd or LZ4 block and its headers.
pub(super) const PROBE_SIZE: usize = 129 << 10;
/// Gzip needs only its headers, and an endless file name must not make a search quadratic.
pub(super) const GZIP_PROBE_SIZE: usize = 2 << 10;

/// Unpacks one member at a time.
pub(crate) struct Codec {
    state: State,
    magic: &'static [u8],
}

enum State {
    Plain,
    Inflate(Box<inflate::Decoder>),
    Lz4(Box<lz4::Decoder>),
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
    pub(crate) fn new(packing: &Packing) -> io::Result<Self> {
        let state = match packing {
            Packing::Plain => State::Plain,
            Packing::Gzip => State::Inflate(Box::new(inflate::Decoder::new(sirocco::Format::Gzip))),
            Packing::Lz4 => State::Lz4(Box::default()),
            Packing::Zstd { dictionary } => State::Zstd(raw::Decoder::with_dictionary(dictionary)?),
        };
        Ok(Self { state, magic: packing.magic() })
    }

    /// For a ZIP entry, which is one stream and is never searched.
    pub(crate) fn deflate() -> Self {
        let decoder = inflate::Decoder::new(sirocco::Format::Deflate);
        Self { state: State::Inflate(Box::new(decoder)), magic: &[] }
    }

    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.state, State::Plain)
    }

    /// Gets ready for a new member.
    pub(crate) fn reset(&mut self) {
        match &mut self.state {
            State::Plain => {}
            State::Inflate(decoder) => decoder.reset(),
            State::Lz4(decoder) => decoder.reset(),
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
            State::Inflate(decoder) => {
                let progress = decoder.decompress(input, buffer, false).ok()?;
                (progress.consumed, progress.output.len(), progress.done, progress.full)
            }
            State::Lz4(decoder) => return decoder.run(input, &mut buffer[filled..]),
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
            State::Inflate(decoder) => filled - decoder.make_room(buffer),
            State::Plain | State::Lz4(_) | State::Zstd(_) => 0,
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
        let buffer = &mut [0; 2048];
        let start = self.peek(bytes, buffer);
        is_record_start(start) || arc::Line::parse(start).is_some()
    }

    /// The first bytes of the member that starts `bytes`, or none if it is corrupt.
    pub(super) fn peek<'a>(&mut self, bytes: &[u8], buffer: &'a mut [u8]) -> &'a [u8] {
        let enough =
            if matches!(self.state, State::Inflate(_)) { GZIP_PROBE_SIZE } else { PROBE_SIZE };
        self.reset();
        let progress = self.run(&bytes[..bytes.len().min(enough)], buffer, 0);
        &buffer[..progress.map_or(0, |progress| progress.written)]
    }
}
