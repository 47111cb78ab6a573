//! The part of a file that has been read and not yet used.

use std::io::{self, Read};

/// Reads grow from the first size to the last, so that a small file gets a small buffer.
const FIRST_READ_SIZE: usize = 4 << 10;
const READ_SIZE: usize = 128 << 10;

/// A read buffer that grows to whatever its user leaves unconsumed, and knows its place in the file.
pub(crate) struct Window<R> {
    pub(crate) input: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    offset: u64,
    ended: bool,
}

impl<R: Read> Window<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, buffer: Vec::new(), start: 0, end: 0, offset: 0, ended: false }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Where in the file [`Self::bytes`] starts.
    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    pub(crate) fn consume(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    /// Reads until there are `count` bytes. Returns false if the file ends first.
    pub(crate) fn fill(&mut self, count: usize) -> io::Result<bool> {
        while self.end - self.start < count && !self.ended {
            let seen = self.offset + (self.end - self.start) as u64;
            let size = seen.clamp(FIRST_READ_SIZE as u64, READ_SIZE as u64) as usize;
            self.make_room(size);
            match self.input.read(&mut self.buffer[self.end..][..size]) {
                Ok(0) => self.ended = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.end - self.start >= count)
    }

    /// Gives what is buffered, and after that reads straight from the input.
    pub(crate) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes().is_empty() && !self.ended {
            return self.input.read(buffer).inspect(|&count| self.offset += count as u64);
        }
        let count = self.bytes().read(buffer)?;
        self.consume(count);
        Ok(count)
    }

    /// Forgets what was read. The input's next byte is the file's at `offset`.
    pub(crate) fn restart(&mut self, offset: u64) {
        (self.start, self.end, self.offset, self.ended) = (0, 0, offset, false);
    }

    fn make_room(&mut self, size: usize) {
        // Moving no more than was consumed keeps the copying linear.
        if self.start >= self.end - self.start {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.buffer.len() < self.end + size {
            self.buffer.resize(self.end + size, 0);
        }
    }
}
