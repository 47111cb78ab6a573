//! The threads' work as an iterator.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::{panic, vec};

use super::batch::{Batch, Render};
use super::scan_parts;
use crate::{Options, Record};

/// How many batches may wait for the caller.
const BACKLOG: usize = 4;

/// The records that [`Archive`](crate::Archive) gives, read ahead by several threads.
///
/// If it is dropped early, the threads end when they next have records to give.
#[derive(Debug)]
pub struct ParallelArchive {
    batches: Receiver<Vec<Record<'static>>>,
    records: vec::IntoIter<Record<'static>>,
    reader: Option<JoinHandle<io::Result<()>>>,
}

impl ParallelArchive {
    /// Starts reading on `threads` threads, or 256 at most.
    pub fn new(
        input: impl Read + Send + 'static,
        options: Options,
        threads: NonZeroUsize,
    ) -> io::Result<Self> {
        let (sender, batches) = mpsc::sync_channel(BACKLOG);
        let mut sink = move |batch: &mut Batch| {
            let sent = sender.send(std::mem::take(&mut batch.records));
            sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
        };
        let read = move || scan_parts(input, options, threads, Render::Keep, &mut sink);
        let reader = Some(thread::Builder::new().spawn(read)?);
        Ok(Self { batches, records: Vec::new().into_iter(), reader })
    }
}

impl Iterator for ParallelArchive {
    type Item = io::Result<Record<'static>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(record) = self.records.next() {
                return Some(Ok(record));
            }
            let Ok(records) = self.batches.recv() else { break };
            self.records = records.into_iter();
        }
        let result = self.reader.take()?.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        result.err().map(Err)
    }
}
