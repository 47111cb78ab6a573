//! The records that the main thread found itself, on their way through the workers.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::batch::{BATCH_RECORDS, BATCH_SIZE, Batch, BatchWriter, Render, Sink};
use super::worker::{MAX_WORKER_PAGE_SIZE, Workers};
use crate::Options;
use crate::frame::Frame;

pub(super) struct Queue<'a, 'b> {
    workers: Workers,
    options: Options,
    render: Render<'a>,
    sink: Sink<'b>,
    /// The records that are to make the next job, and their bytes in all.
    frames: Vec<Frame<Vec<u8>>>,
    size: usize,
    pending: VecDeque<Pending>,
}

struct Pending {
    frames: Arc<Vec<Frame<Vec<u8>>>>,
    reply: Receiver<Option<Batch>>,
}

impl<'a, 'b> Queue<'a, 'b> {
    pub(super) fn new(
        workers: Workers,
        options: Options,
        render: Render<'a>,
        sink: Sink<'b>,
    ) -> Self {
        Self {
            workers,
            options,
            render,
            sink,
            frames: Vec::new(),
            size: 0,
            pending: VecDeque::new(),
        }
    }

    pub(super) fn push(&mut self, frame: Frame<&[u8]>) -> io::Result<()> {
        let size = frame.content.as_ref().map_or(0, |content| content.bytes.len());
        if size > MAX_WORKER_PAGE_SIZE {
            self.finish()?;
            return self.decode_here(&[frame]);
        }
        self.size += size;
        self.frames.push(frame.map(|bytes| bytes.to_vec()));
        if self.size >= BATCH_SIZE || self.frames.len() >= BATCH_RECORDS {
            self.flush(self.workers.backlog())?;
        }
        Ok(())
    }

    /// Delivers all that is under way.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.flush(0)
    }

    /// Hands over the frames, then delivers batches until only `backlog` are under way.
    fn flush(&mut self, backlog: usize) -> io::Result<()> {
        if !self.frames.is_empty() {
            let frames = Arc::new(std::mem::take(&mut self.frames));
            let reply = self.workers.decode(Arc::clone(&frames));
            self.pending.push_back(Pending { frames, reply });
            self.size = 0;
        }
        while self.pending.len() > backlog
            && let Some(Pending { frames, reply }) = self.pending.pop_front()
        {
            match reply.recv() {
                Ok(Some(batch)) => self.deliver(batch)?,
                _ => self.decode_here(&frames)?,
            }
        }
        Ok(())
    }

    pub(super) fn deliver(&mut self, mut batch: Batch) -> io::Result<()> {
        (self.sink)(&mut batch)?;
        self.workers.recycle(batch);
        Ok(())
    }

    fn decode_here(&mut self, frames: &[Frame<impl AsRef<[u8]>>]) -> io::Result<()> {
        let mut writer = BatchWriter::new(self.sink);
        for frame in frames {
            writer.add(frame.map(AsRef::as_ref), &self.options, self.render)?;
        }
        writer.flush()
    }
}
