//! The unpacked bytes of an archive, with the way back from each to its place in the file.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::{Codec, Packing, Stop, Unpacker, Window};
use crate::{Damage, Offset};

/// Past this many members in view, offsets count from an earlier one.
const MAX_MEMBERS: usize = 1 << 16;

/// A look-ahead buffer that fills up to the next [`Stop`].
pub(crate) struct Stream<R> {
    unpacker: Unpacker<R>,
    buffer: Vec<u8>,
    start: usize,
    /// How many unpacked bytes come before [`Self::bytes`]. In a plain file, its offset.
    position: u64,
    /// The position and file offset of each member in view.
    members: VecDeque<(u64, u64)>,
    stop: Option<Stop>,
}

impl<R: Read> Stream<R> {
    pub(crate) fn new(window: Window<R>, codec: Codec) -> Self {
        let (unpacker, members) = (Unpacker::new(window, codec), VecDeque::new());
        Self { unpacker, buffer: Vec::new(), start: 0, position: 0, members, stop: None }
    }

    pub(crate) fn input(&mut self) -> &mut R {
        &mut self.unpacker.window.input
    }

    /// Forgets what was read. The input's next byte is the file's at `offset`.
    pub(crate) fn restart(&mut self, offset: u64) {
        self.unpacker.restart(offset);
        self.buffer.clear();
        self.members.clear();
        (self.start, self.position, self.stop) = (0, offset, None);
    }

    /// Starts on another archive, which the input is now at the start of.
    pub(crate) fn reopen(&mut self) -> io::Result<()> {
        self.restart(0);
        self.unpacker.codec = Codec::new(&Packing::detect(&mut self.unpacker.window)?)?;
        Ok(())
    }

    /// Whether nothing is left to read or report.
    pub(crate) fn has_ended(&self) -> bool {
        self.bytes().is_empty() && self.stop == Some(Stop::End)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Moves past `count` bytes, and returns them.
    pub(crate) fn consume(&mut self, count: usize) -> &[u8] {
        self.start += count;
        self.position += count as u64;
        while self.members.get(1).is_some_and(|&(position, _)| position <= self.position) {
            self.members.pop_front();
        }
        &self.buffer[self.start - count..self.start]
    }

    /// Unpacks until there are `count` bytes. Returns false if a stop comes first.
    pub(crate) fn fill(&mut self, count: usize) -> io::Result<bool> {
        while self.bytes().len() < count && self.stop.is_none() {
            // Moving no more than was consumed keeps the copying linear.
            if self.start >= self.bytes().len() {
                self.buffer.drain(..std::mem::take(&mut self.start));
            }
            let end = self.position + self.bytes().len() as u64;
            let piece = self.unpacker.next_piece()?;
            self.buffer.extend_from_slice(piece.bytes);
            self.stop = piece.stop;
            if let Some(offset) = piece.member {
                // A member that gave no bytes starts nothing.
                self.members.pop_back_if(|&mut (position, _)| position == end);
                self.members.truncate(MAX_MEMBERS - 1);
                self.members.push_back((end, offset));
                // This drops the members that are now behind.
                self.consume(0);
            }
        }
        Ok(self.bytes().len() >= count)
    }

    /// Where in the file [`Self::bytes`] starts.
    pub(crate) fn offset(&self) -> Offset {
        match self.members.front() {
            Some(&(position, file)) => Offset { file, unpacked: self.position - position },
            None => Offset { file: self.position, unpacked: 0 },
        }
    }

    pub(crate) fn is_member_start(&self, index: usize) -> bool {
        let position = self.position + index as u64;
        self.members.binary_search_by_key(&position, |&(position, _)| position).is_ok()
    }

    /// Whether the first `count` bytes are all of one member.
    pub(crate) fn is_one_member(&self, count: usize) -> bool {
        let start = |index: usize| self.members.get(index).map(|&(position, _)| position);
        start(0) == Some(self.position) && start(1) == Some(self.position + count as u64)
    }

    /// Whether no damage is in view.
    pub(crate) fn is_whole(&self) -> bool {
        !matches!(self.stop, Some(Stop::Damaged(..)))
    }

    /// Whether the bytes stop because their member is cut.
    pub(crate) fn is_cut(&self) -> bool {
        matches!(self.stop, Some(Stop::Damaged(Damage::Cut, _)))
    }

    /// If a damaged member cuts the bytes short, and some of the first `count` come from it, takes
    /// the damage and lets the stream go on.
    pub(crate) fn take_damage(&mut self, count: usize) -> Option<Damage> {
        let Some(Stop::Damaged(damage, _)) = self.stop else { return None };
        let &(member_start, _) = self.members.back()?;
        if member_start >= self.position + count as u64 {
            return None;
        }
        self.stop = None;
        Some(damage)
    }

    /// Takes what stopped the stream, once its bytes are used, and lets it go on.
    pub(crate) fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }
}
