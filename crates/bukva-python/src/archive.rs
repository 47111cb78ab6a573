//! The reader behind `bukva.warc.pages`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Mutex;

use bukva::Sniffer;
use bukva::code_points::CodePoints;
use bukva_warc::{Options, Page, Summary};
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyString, PyTuple};

use crate::options::policy;
use crate::raw::to_str;

/// Yields the fields of each page, or the message for a problem, or both.
#[pyclass(module = "bukva._bukva")]
pub(crate) struct Archive {
    /// `None` once the file is closed. The mutex only makes the class `Sync`.
    records: Option<Mutex<bukva_warc::Archive<Box<dyn Read + Send>>>>,
    summary: Summary,
}

type Item<'py> = (Option<Bound<'py, PyTuple>>, Option<String>);

#[pymethods]
impl Archive {
    #[new]
    fn new(
        source: &Bound<PyAny>,
        all_text: bool,
        max_page_size: Option<usize>,
        browser: bool,
    ) -> PyResult<Self> {
        let input: Box<dyn Read + Send> = if source.is_instance_of::<PyString>() {
            let named = |error: io::Error| {
                PyOSError::new_err((
                    error.raw_os_error(),
                    error.to_string(),
                    source.clone().unbind(),
                ))
            };
            Box::new(File::open(source.extract::<PathBuf>()?).map_err(named)?)
        } else {
            Box::new(PythonFile(source.clone().unbind()))
        };
        let max_page_size = max_page_size.unwrap_or(Options::default().max_page_size);
        let options =
            Options { all_text, max_page_size, policy: policy(browser), ..Options::default() };
        let records = source.py().detach(|| bukva_warc::Archive::new(input, options))?;
        Ok(Self { records: Some(Mutex::new(records)), summary: Summary::default() })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Item<'py>>> {
        while let Some(records) = self.records.as_mut().and_then(|it| it.get_mut().ok())
            && let Some(record) = py.detach(|| records.next_with(Sniffer::decode_to_code_points))?
        {
            self.summary.add(&record);
            let problem = record.problem().map(|problem| problem.to_string());
            let page = record.page.ok().map(|page| fields(py, page)).transpose()?;
            if page.is_some() || problem.is_some() {
                return Ok(Some((page, problem)));
            }
            py.check_signals()?;
        }
        self.records = None;
        Ok(None)
    }

    fn summary(&self) -> (u64, u64, u64, u64, BTreeMap<&'static str, u64>) {
        let Summary { records, pages, cut, damaged, .. } = self.summary;
        let skipped = self.summary.skipped.iter().map(|(skip, &count)| (skip.name(), count));
        (records, pages, cut, damaged, skipped.collect())
    }
}

fn fields<'py>(py: Python<'py>, page: Page<CodePoints>) -> PyResult<Bound<'py, PyTuple>> {
    let Page { url, date, record_id, status, content_type, verdict, cut, text, .. } = page;
    let (encoding, source) = (verdict.encoding.name(), verdict.source.name());
    let text = to_str(py, &text)?;
    (url, date, record_id, status, content_type, encoding, source, cut, text).into_pyobject(py)
}

/// Any object with a `read` method. Its exceptions pass through `io::Error` unchanged.
struct PythonFile(Py<PyAny>);

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let data = self.0.bind(py).call_method1(intern!(py, "read"), (buffer.len(),))?;
            let Ok(bytes) = data.extract::<PyBackedBytes>() else {
                let name = data.get_type().name()?;
                return Err(PyTypeError::new_err(format!(
                    "expected bytes, not {name}: open the archive with 'rb'"
                ))
                .into());
            };
            let too_long = || PyValueError::new_err("read() returned more than was asked for");
            buffer.get_mut(..bytes.len()).ok_or_else(too_long)?.copy_from_slice(&bytes);
            Ok(bytes.len())
        })
    }
}
