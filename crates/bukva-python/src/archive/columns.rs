//! Pages as the columns of an Arrow record batch.

use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Float64Builder, Int32Builder, Int64Builder, StringBuilder,
};
use arrow_array::{ArrayRef, RecordBatch, StructArray};
use bukva_warc::Page;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use crate::arrow::Exported;

/// A batch ends when its pages and their headers have this many bytes.
const BATCH_SIZE: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Columns {
    url: StringBuilder,
    date: StringBuilder,
    record_id: StringBuilder,
    status: Int32Builder,
    content_type: StringBuilder,
    encoding: StringBuilder,
    source: StringBuilder,
    cut: BooleanBuilder,
    text: StringBuilder,
    offset: Int64Builder,
    confidence: Float64Builder,
    size: usize,
}

impl Columns {
    pub(super) fn push(&mut self, page: &Page) -> PyResult<()> {
        let headers = page.warc_headers.as_bytes().len() + page.http_headers.as_bytes().len();
        self.size += headers + page.text.len();
        if i32::try_from(self.size).is_err() {
            return Err(PyOverflowError::new_err("an Arrow batch cannot hold a page of 2 GiB"));
        }
        self.url.append_option(page.url.as_ref());
        self.date.append_option(page.date.as_ref());
        self.record_id.append_option(page.record_id.as_ref());
        self.status.append_option(page.status.map(i32::from));
        self.content_type.append_option(page.content_type.as_ref());
        self.encoding.append_value(page.verdict.encoding.name());
        self.source.append_value(page.verdict.source.name());
        self.cut.append_value(page.cut);
        self.text.append_value(&page.text);
        self.offset.append_value(page.offset.cast_signed());
        self.confidence.append_value(page.confidence());
        Ok(())
    }

    pub(super) fn is_full(&self) -> bool {
        self.size >= BATCH_SIZE
    }

    pub(super) fn finish(mut self) -> Exported {
        let columns: [(_, ArrayRef); 11] = [
            ("url", Arc::new(self.url.finish())),
            ("date", Arc::new(self.date.finish())),
            ("record_id", Arc::new(self.record_id.finish())),
            ("status", Arc::new(self.status.finish())),
            ("content_type", Arc::new(self.content_type.finish())),
            ("encoding", Arc::new(self.encoding.finish())),
            ("source", Arc::new(self.source.finish())),
            ("cut", Arc::new(self.cut.finish())),
            ("text", Arc::new(self.text.finish())),
            ("offset", Arc::new(self.offset.finish())),
            ("confidence", Arc::new(self.confidence.finish())),
        ];
        // Left to Arrow, a column would be nullable only in the batches where it has a null.
        let nullable = columns.map(|(name, values)| (name, values, true));
        let batch =
            RecordBatch::try_from_iter_with_nullable(nullable).expect("one row for each page");
        Exported::new(Arc::new(StructArray::from(batch)))
    }
}
