//! Cuts a file into chunks for the workers, and still reads as the whole file.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::Batch;
use super::worker::Workers;
use crate::unpack::{Codec, Window};

/// Small enough that a chunk's output stays in the cache, and large enough to hide the hand-over.
pub(super) const CHUNK_SIZE: usize = 256 << 10;

/// How far to look for a record's start before giving up on a chunk.
const MAX_CHUNK_SIZE: usize = 4 << 20;

struct Chunk {
    offset: u64,
    bytes: Arc<[u8]>,
    /// What a worker makes of it, if it seems to hold whole records.
    attempt: Option<Receiver<Option<Batch>>>,
}

pub(super) struct Feed<R> {
    window: Window<R>,
    codec: Codec,
    /// Whether a record seems to start the window.
    at_boundary: bool,
    workers: Workers,
    chunks: VecDeque<Chunk>,
    /// How much of the first chunk has been read.
    used: usize,
}

impl<R: Read> Feed<R> {
    pub(super) fn new(window: Window<R>, codec: Codec, workers: Workers) -> Self {
        Self { window, codec, at_boundary: true, workers, chunks: VecDeque::new(), used: 0 }
    }

    /// If the current chunk starts at `offset` and a worker read it without trouble, skips the
    /// chunk, and returns its batch and the offset of the next.
    pub(super) fn take_batch(&mut self, offset: u64) -> io::Result<Option<(Batch, u64)>> {
        self.cut_ahead()?;
        let chunk = self.chunks.front_mut().filter(|chunk| chunk.offset == offset);
        let batch = chunk.and_then(|chunk| chunk.attempt.take()?.recv().ok()?);
        Ok(batch.and_then(|batch| Some((batch, offset + self.pop()? as u64))))
    }

    fn pop(&mut self) -> Option<usize> {
        self.used = 0;
        self.chunks.pop_front().map(|chunk| chunk.bytes.len())
    }

    fn cut_ahead(&mut self) -> io::Result<()> {
        let ahead =
            |chunks: &VecDeque<Chunk>| chunks.iter().map(|chunk| chunk.bytes.len()).sum::<usize>();
        while ahead(&self.chunks) < self.workers.backlog() * CHUNK_SIZE && self.window.fill(1)? {
            let (size, at_boundary) = self.next_cut()?;
            let (offset, bytes) = (self.window.offset(), Arc::from(&self.window.bytes()[..size]));
            let whole = std::mem::replace(&mut self.at_boundary, at_boundary) && at_boundary;
            let attempt = whole.then(|| self.workers.attempt(offset, Arc::clone(&bytes)));
            self.chunks.push_back(Chunk { offset, bytes, attempt });
            self.window.consume(size);
        }
        Ok(())
    }

    /// The size of the next chunk, and whether a record seems to end there.
    fn next_cut(&mut self) -> io::Result<(usize, bool)> {
        let mut size = CHUNK_SIZE;
        while self.window.fill(size)? {
            if let Some(at) = self.codec.last_boundary(&self.window.bytes()[1..size]) {
                return Ok((1 + at, true));
            } else if size == MAX_CHUNK_SIZE {
                return Ok((size, false));
            }
            size *= 2;
        }
        Ok((self.window.bytes().len(), true))
    }
}

impl<R: Read> Read for Feed<R> {
    /// Reads from one chunk only, and stays on it, so that a reader that has merely looked at a
    /// chunk's first record can still take its batch.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunks.front().is_some_and(|chunk| chunk.bytes.len() == self.used) {
            self.pop();
        }
        self.cut_ahead()?;
        let mut rest = self.chunks.front().map_or(&[][..], |chunk| &chunk.bytes[self.used..]);
        let count = rest.read(buffer)?;
        self.used += count;
        Ok(count)
    }
}
