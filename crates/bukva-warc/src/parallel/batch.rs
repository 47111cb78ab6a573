//! What comes of a run of records.

use std::io::{self, Write};

use crate::frame::Frame;
use crate::{Options, Page, Problem, Record, Summary, page};

/// How many bytes, or records, make a batch where no chunk does.
pub(super) const BATCH_SIZE: usize = 256 << 10;
pub(super) const BATCH_RECORDS: usize = 1024;

pub(super) type Render<'a> = &'a (dyn Fn(&Page, &mut dyn Write) -> io::Result<()> + Sync);
pub(super) type Sink<'a> = &'a mut dyn FnMut(&Batch) -> io::Result<()>;

/// The result of a run of records.
#[derive(Debug, Default)]
pub struct Batch {
    /// Their pages, as rendered. The last may go on in the next batch, but no one write is split.
    pub output: Vec<u8>,
    /// What the user should be told about them.
    pub problems: Vec<Problem>,
    /// Their counts.
    pub summary: Summary,
}

impl Batch {
    pub(super) fn count(&mut self, record: &Record) {
        self.summary.add(record);
        self.problems.extend(record.problem());
    }
}

/// A batch that goes to the sink whenever it is full, so that no large page is held twice.
pub(super) struct Spool<'a> {
    batch: Batch,
    sink: Sink<'a>,
}

impl<'a> Spool<'a> {
    pub(super) fn new(sink: Sink<'a>) -> Self {
        Self { batch: Batch::default(), sink }
    }

    pub(super) fn add(
        &mut self,
        frame: Frame<&[u8]>,
        options: &Options,
        render: Render,
    ) -> io::Result<()> {
        let mut unpacked = Vec::new();
        let record = page::read(frame, options, &mut unpacked, page::to_utf8);
        if let Ok(page) = &record.page {
            render(page, self)?;
        }
        self.batch.count(&record);
        // Between pages is the better place to end a batch, so it is taken early.
        let records = self.batch.summary.records as usize;
        if self.batch.output.len() >= BATCH_SIZE / 2 || records >= BATCH_RECORDS {
            self.flush()?;
        }
        Ok(())
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.batch.output.len() >= BATCH_SIZE {
            self.flush()?;
        }
        self.batch.output.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (self.sink)(&self.batch)?;
        let mut output = std::mem::take(&mut self.batch).output;
        output.clear();
        self.batch.output = output;
        Ok(())
    }
}
