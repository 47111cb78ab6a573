//! From a file's bytes to the unpacked bytes of its records, carrying on after a bad member.

mod codec;
mod lz4;
mod packing;
mod stream;
mod window;

use std::io::{self, Read};

use codec::PROBE_SIZE;
pub(crate) use codec::{Codec, GZIP_MAGIC, ZSTD_MAGIC};
pub(crate) use packing::Packing;
pub(crate) use stream::Stream;
pub(crate) use window::Window;

use crate::Damage;

/// The most that is unpacked at once. A member within this size is checked before any of it is used.
const PIECE_SIZE: usize = 2 << 20;
/// The buffer for a piece doubles from this size as needed.
const FIRST_BUFFER_SIZE: usize = 4 << 10;

/// How far a cut member may have run on into its successors before the codec noticed.
const LOOK_BACK: usize = 256 << 10;

// A codec that fails loses the output of that call, so the input goes in by steps. They are smaller
// where a loss cannot be made good by unpacking the member again, and smallest when doing so.
const FIRST_STEP: usize = 128 << 10;
const LATER_STEP: usize = 4 << 10;
const SALVAGE_STEP: usize = 32;

/// Given more input than this, the inflater builds large tables, which do not pay for a short request
/// or metadata record. That costs 8% on an archive laid out as Common Crawl's are.
const OPENING_STEP: usize = 768;

/// Why the unpacked bytes do not go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The file ends.
    End,
    /// The member at this offset is damaged. More may follow it.
    Damaged(Damage, u64),
}

/// Some unpacked bytes.
struct Piece<'a> {
    bytes: &'a [u8],
    /// The offset of the member that starts with these bytes, if one does.
    member: Option<u64>,
    stop: Option<Stop>,
}

/// How unpacking one piece ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    MemberEnded,
    PieceFull,
    InputEnded,
    Corrupt,
}

struct Unpacker<R> {
    /// Keeps what was used of the current member, to search it for the next if it fails.
    window: Window<R>,
    used: usize,
    codec: Codec,
    buffer: Vec<u8>,
    filled: usize,
    /// The offset of the member that is partly unpacked.
    member: Option<u64>,
}

impl<R: Read> Unpacker<R> {
    fn new(window: Window<R>, codec: Codec) -> Self {
        let buffer = vec![0; FIRST_BUFFER_SIZE];
        Self { window, used: 0, codec, buffer, filled: 0, member: None }
    }

    fn restart(&mut self, offset: u64) {
        self.window.restart(offset);
        (self.used, self.member) = (0, None);
    }

    fn next_piece(&mut self) -> io::Result<Piece<'_>> {
        if let Some(member) = self.member {
            return self.later_piece(member);
        }
        self.window.consume(std::mem::take(&mut self.used));
        if !self.window.fill(1)? {
            return Ok(Piece { bytes: &[], member: None, stop: Some(Stop::End) });
        }
        if self.codec.is_plain() {
            self.used = self.window.bytes().len();
            return Ok(Piece { bytes: self.window.bytes(), member: None, stop: None });
        }
        self.first_piece()
    }

    fn first_piece(&mut self) -> io::Result<Piece<'_>> {
        let member = self.window.offset();
        let mut outcome = self.unpack_from_start(FIRST_STEP, usize::MAX)?;
        if matches!(outcome, Outcome::InputEnded | Outcome::Corrupt) {
            // A cut member runs on into the next one and yields nonsense, so stop where that starts.
            self.window.fill(self.used + PROBE_SIZE)?;
            let next = self.codec.first_boundary(&self.window.bytes()[1..]);
            outcome = self.unpack_from_start(SALVAGE_STEP, next.map_or(usize::MAX, |at| at + 1))?;
        }
        let stop = self.conclude(outcome, member)?;
        Ok(Piece { bytes: &self.buffer[..self.filled], member: Some(member), stop })
    }

    fn later_piece(&mut self, member: u64) -> io::Result<Piece<'_>> {
        let spent = self.used.saturating_sub(LOOK_BACK);
        self.window.consume(spent);
        self.used -= spent;
        let start = self.codec.make_room(&mut self.buffer, self.filled);
        self.filled = start;
        let outcome = self.unpack(LATER_STEP, usize::MAX)?;
        let stop = self.conclude(outcome, member)?;
        Ok(Piece { bytes: &self.buffer[start..self.filled], member: None, stop })
    }

    fn unpack_from_start(&mut self, step: usize, limit: usize) -> io::Result<Outcome> {
        self.codec.reset();
        (self.used, self.filled) = (0, 0);
        self.unpack(step, limit)
    }

    /// Unpacks a piece from the window's first `limit` bytes.
    fn unpack(&mut self, step: usize, limit: usize) -> io::Result<Outcome> {
        while self.used < PIECE_SIZE {
            self.window.fill(self.used + 1)?;
            let step = if self.used == 0 { step.min(OPENING_STEP) } else { step };
            let end = self.window.bytes().len().min(limit).min(self.used + step);
            let input = &self.window.bytes()[self.used..end];
            let Some(progress) = self.codec.run(input, &mut self.buffer, self.filled) else {
                return Ok(Outcome::Corrupt);
            };
            self.used += progress.read;
            self.filled += progress.written;
            if progress.done {
                return Ok(Outcome::MemberEnded);
            } else if progress.full && self.buffer.len() < PIECE_SIZE {
                self.buffer.resize(2 * self.buffer.len(), 0);
            } else if progress.full {
                break;
            } else if input.is_empty() {
                return Ok(Outcome::InputEnded);
            }
        }
        Ok(Outcome::PieceFull)
    }

    fn conclude(&mut self, outcome: Outcome, member: u64) -> io::Result<Option<Stop>> {
        self.member = (outcome == Outcome::PieceFull).then_some(member);
        let damage = match outcome {
            Outcome::MemberEnded | Outcome::PieceFull => return Ok(None),
            Outcome::InputEnded => Damage::Cut,
            Outcome::Corrupt => Damage::Corrupt,
        };
        self.skip_to_next_member()?;
        Ok(Some(Stop::Damaged(damage, member)))
    }

    fn skip_to_next_member(&mut self) -> io::Result<()> {
        self.used = 0;
        self.window.consume(1);
        loop {
            let more = self.window.fill(4 * PROBE_SIZE)?;
            let bytes = self.window.bytes();
            // A member that starts near the end may be too short to recognise yet.
            let searched = if more { bytes.len() - PROBE_SIZE } else { bytes.len() };
            let next = self.codec.first_boundary(bytes).filter(|&at| at < searched);
            self.window.consume(next.unwrap_or(searched));
            if next.is_some() || !more {
                return Ok(());
            }
        }
    }
}
