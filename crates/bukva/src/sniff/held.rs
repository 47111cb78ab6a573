//! The bytes of a stream whose text has not been given out.

use std::io::{self, Read};
use std::ops::{Deref, Range};

/// The first read is small, as fresh memory costs more than decoding does. Later ones double.
const SMALLEST_READ: usize = 8 << 10;
const LARGEST_READ: usize = 128 << 10;

/// A queue of bytes that can be read into without a copy.
#[derive(Default)]
pub(super) struct Held {
    buffer: Vec<u8>,
    /// The part of `buffer` that is in use.
    range: Range<usize>,
    /// Where that starts in the input.
    offset: usize,
}

impl Held {
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.move_to_front();
        self.buffer.truncate(self.range.end);
        self.buffer.extend_from_slice(bytes);
        self.range.end = self.buffer.len();
    }

    /// Appends one read from `source`, and returns its length.
    pub fn read_from(&mut self, source: &mut impl Read) -> io::Result<usize> {
        self.move_to_front();
        let start = self.range.end;
        let end = start + (self.offset + start).clamp(SMALLEST_READ, LARGEST_READ);
        self.buffer.resize(end.max(self.buffer.len()), 0);
        let length = source.read(&mut self.buffer[start..end])?;
        self.range.end += length;
        Ok(length)
    }

    /// Forgets the first `length` bytes.
    pub fn release(&mut self, length: usize) {
        self.range.start += length;
        self.offset += length;
    }

    fn move_to_front(&mut self) {
        if self.range.start > 0 {
            self.buffer.copy_within(self.range.clone(), 0);
            self.range = 0..self.range.len();
        }
    }
}

impl Deref for Held {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}
