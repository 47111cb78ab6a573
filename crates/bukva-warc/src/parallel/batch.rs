//! What comes of a run of records.

use std::io::{self, Write};

use crate::frame::Frame;
use crate::{Options, Page, Problem, Record, Summary, page};

/// How many bytes, or records, make a batch where no chunk does.
pub(super) const BATCH_SIZE: usize = 256 << 10;
pub(super) const BATCH_RECORDS: usize = 1024;

/// What becomes of the records.
#[derive(Clone, Copy)]
pub(super) enum Render<'a> {
    /// Each page is written to [`Batch::output`].
    Write(&'a (dyn Fn(&Page, &mut dyn Write) -> io::Result<()> + Sync)),
    /// Each record is kept in the batch.
    Keep,
}

pub(super) type Sink<'a> = &'a mut dyn FnMut(&mut Batch) -> io::Result<()>;

/// The result of a run of records.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Their pages, as rendered. The last may go on in the next batch, but no one write is split.
    pub output: Vec<u8>,
    /// What the user should be told about them.
    pub problems: Vec<Problem>,
    /// Their counts.
    pub summary: Summary,
    pub(super) records: Vec<Record<'static>>,
    /// About how many bytes `records` hold.
    pub(super) records_size: usize,
}

impl Batch {
    /// Counts a record whose page has been written, or else keeps it.
    pub(super) fn add(&mut self, record: Record, render: Render) {
        self.summary.add(&record);
        self.problems.extend(record.problem());
        if matches!(render, Render::Keep) {
            self.records_size += size_of::<Record>();
            if let Ok(Page { text, warc_headers, http_headers, .. }) = &record.page {
                self.records_size +=
                    text.len() + warc_headers.as_bytes().len() + http_headers.as_bytes().len();
            }
            self.records.push(record.into_owned());
        }
    }

    pub(super) fn size(&self) -> usize {
        self.output.len() + self.records_size
    }
}

/// A batch that goes to the sink whenever it is full, so that no large page is held twice.
pub(super) struct BatchWriter<'a> {
    batch: Batch,
    sink: Sink<'a>,
}

impl<'a> BatchWriter<'a> {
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
        let record = page::read_text(frame, options, &mut unpacked);
        if let (Ok(page), Render::Write(write)) = (&record.page, render) {
            write(page, self)?;
        }
        self.batch.add(record, render);
        // Between pages is the better place to end a batch, so it is taken early.
        let records = self.batch.summary.records as usize;
        if self.batch.size() >= BATCH_SIZE / 2 || records >= BATCH_RECORDS {
            self.flush()?;
        }
        Ok(())
    }
}

impl Write for BatchWriter<'_> {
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
        (self.sink)(&mut self.batch)?;
        let mut output = std::mem::take(&mut self.batch).output;
        output.clear();
        self.batch.output = output;
        Ok(())
    }
}
