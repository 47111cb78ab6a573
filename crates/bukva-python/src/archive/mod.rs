//! The reader behind `bukva.warc.pages`.

mod columns;
mod file;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use bukva::code_points::CodePoints;
use bukva::{Note, Sniffer};
use bukva_warc::{Headers, Options, Page, ParallelArchive, Record, Summary};
use columns::Columns;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::arrow::Exported;
use crate::options::policy;
use crate::raw::to_str;

const BATCH_RECORDS: usize = 8192;

/// Yields the parts of each page, or the message for a problem, or both.
#[pyclass(module = "bukva._bukva")]
pub(crate) struct Archive {
    /// The mutex only makes the class `Sync`.
    records: Mutex<Records>,
    repair: bool,
    summary: Summary,
}

enum Records {
    Serial(Box<bukva_warc::Archive<Box<dyn Read + Send>>>),
    Parallel(ParallelArchive),
    /// The file is closed. An error waits here while the pages before it are given out.
    Ended(Option<io::Error>),
}

type Item<'py> = (Option<Bound<'py, PyTuple>>, Option<String>);

/// The keywords of `pages` that choose what is read.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    all_text: bool,
    wet: bool,
    status: Option<Vec<u16>>,
    max_page_size: Option<usize>,
    browser: bool,
    repair: bool,
}

#[pymethods]
impl Archive {
    #[new]
    fn new(source: &Bound<PyAny>, settings: Settings, threads: NonZeroUsize) -> PyResult<Self> {
        let Settings { all_text, wet, status, max_page_size, browser, repair } = settings;
        let options = Options {
            all_text,
            wet,
            status: status.map(FromIterator::from_iter),
            max_page_size: max_page_size.unwrap_or(Options::default().max_page_size),
            policy: policy(browser),
            repair,
        };
        let input = file::open(source)?;
        let records = source.py().detach(|| match threads.get() {
            1 => bukva_warc::Archive::new(input, options).map(Box::new).map(Records::Serial),
            _ => ParallelArchive::new(input, options, threads).map(Records::Parallel),
        })?;
        Ok(Self { records: Mutex::new(records), repair, summary: Summary::default() })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Item<'py>>> {
        let records = self.records.get_mut().unwrap_or_else(PoisonError::into_inner);
        loop {
            let item = match records {
                // Decoding straight to Python's form of text saves a pass.
                Records::Serial(archive) if !self.repair => py
                    .detach(|| archive.next_with(Sniffer::decode_to_code_points))?
                    .map(|record| item(py, record, &mut self.summary, |text| to_str(py, text))),
                _ => py.detach(|| records.next()).transpose()?.map(|record| {
                    item(py, record, &mut self.summary, |text| {
                        to_str(py, &CodePoints::new(std::mem::take(text)))
                    })
                }),
            };
            match item.transpose()? {
                Some((None, None)) => py.check_signals()?,
                Some(item) => return Ok(Some(item)),
                None => break,
            }
        }
        *records = Records::Ended(None);
        Ok(None)
    }

    /// The next pages as an Arrow record batch, and the problems met on the way. `None` at the end.
    fn next_batch(&mut self, py: Python) -> PyResult<Option<(Exported, Vec<String>)>> {
        let records = self.records.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Records::Ended(error) = records {
            return error.take().map_or(Ok(None), |error| Err(error.into()));
        }
        let (mut columns, mut problems) = (Columns::default(), Vec::new());
        py.detach(|| {
            // The bound on records keeps Ctrl-C prompt where few of them are pages.
            for _ in 0..BATCH_RECORDS {
                let record = match records.next() {
                    Some(Ok(record)) => record,
                    end => {
                        *records = Records::Ended(end.and_then(Result::err));
                        break;
                    }
                };
                self.summary.add(&record);
                problems.extend(record.problem().map(|problem| problem.to_string()));
                if let Ok(page) = &record.page {
                    columns.push(page)?;
                }
                if columns.is_full() {
                    break;
                }
            }
            PyResult::Ok(())
        })?;
        Ok(Some((columns.finish(), problems)))
    }

    /// A batch with no rows, for its schema.
    #[staticmethod]
    fn empty_batch() -> Exported {
        Columns::default().finish()
    }

    fn summary(&self) -> (u64, u64, u64, u64, BTreeMap<&'static str, u64>) {
        let Summary { records, pages, cut, damaged, .. } = self.summary;
        let skipped = self.summary.skipped.iter().map(|(skip, &count)| (skip.name(), count));
        (records, pages, cut, damaged, skipped.collect())
    }

    /// The names and values in a header as it is stored.
    #[staticmethod]
    fn fields(header: &[u8]) -> Vec<(String, String)> {
        let own = |(name, value): (Cow<str>, Cow<str>)| (name.into_owned(), value.into_owned());
        Headers::new(header).iter().map(own).collect()
    }
}

impl Iterator for Records {
    type Item = io::Result<Record<'static>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Serial(archive) => archive.next(),
            Self::Parallel(archive) => archive.next(),
            Self::Ended(error) => error.take().map(Err),
        }
    }
}

/// Counts a record, and gives its page as the tuple's fields and the rest.
fn item<'py, Text>(
    py: Python<'py>,
    record: Record<Text>,
    summary: &mut Summary,
    to_python: impl FnOnce(&mut Text) -> PyResult<Bound<'py, PyString>>,
) -> PyResult<Item<'py>> {
    summary.add(&record);
    let problem = record.problem().map(|problem| problem.to_string());
    let Ok(mut page) = record.page else { return Ok((None, problem)) };
    let (text, confidence) = (to_python(&mut page.text)?, page.confidence());
    let Page { url, date, record_id, status, content_type, verdict, cut, offset, .. } = page;
    let (encoding, source) = (verdict.encoding.name(), verdict.source.name());
    let fields = (
        url,
        date,
        record_id,
        status,
        content_type,
        encoding,
        source,
        cut,
        text,
        offset,
        confidence,
    );
    let notes: Vec<_> = verdict.notes.iter().map(Note::to_string).collect();
    let details = (notes, page.warc_headers.as_bytes(), page.http_headers.as_bytes());
    Ok((Some((fields, details).into_pyobject(py)?), problem))
}
