//! The compressions of a whole archive. A *member* is a gzip member or a zstd frame.

use std::io;

use memchr::memmem;
use sirocco::inflate;
use zstd::stream::raw::{self, Operation};

use super::Packing;
use crate::header::is_record_start;

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
pub(crate) const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// How much input it can take to get a member's first bytes: a zstd block and its headers.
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
    pub(crate) fn new(packing: &Packing) -> io::Result<Self> {
        let state = match packing {
            Packing::Plain => State::Plain,
            Packing::Gzip => State::Gzip(Box::new(inflate::Decoder::new(sirocco::Format::Gzip))),
            Packing::Zstd { dictionary } => State::Zstd(raw::Decoder::with_dictionary(dictionary)?),
        };
        Ok(Self { state, magic: packing.magic() })
    }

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
        is_record_start(self.peek(bytes, &mut [0; 512]))
    }

    /// The first bytes of the member that starts `bytes`, or none if it is corrupt.
    pub(super) fn peek<'a>(&mut self, bytes: &[u8], buffer: &'a mut [u8]) -> &'a [u8] {
        let enough =
            if matches!(self.state, State::Gzip(_)) { GZIP_PROBE_SIZE } else { PROBE_SIZE };
        self.reset();
        let progress = self.run(&bytes[..bytes.len().min(enough)], buffer, 0);
        &buffer[..progress.map_or(0, |progress| progress.written)]
    }
}
