//! Bytes from Python that cannot change while we read them.
//!
//! The library reads its input more than once, and trusts what it saw the first time. Any buffer but
//! `bytes` can be written meanwhile, even through a read-only view and with the interpreter locked.

use std::ops::Range;

use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyMemoryView, PyString};

use crate::detach_if_large;

/// The contents of a buffer: borrowed from `bytes` or a view of `bytes`, and otherwise copied.
pub(crate) struct Data {
    owner: Py<PyBytes>,
    range: Range<usize>,
}

impl FromPyObject<'_, '_> for Data {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(bytes.to_owned().into());
        }
        let py = object.py();
        let view = PyMemoryView::from(&object).map_err(|error| {
            if error.is_instance_of::<PyTypeError>(py) { not_bytes(&object) } else { error }
        })?;
        if let Ok(owner) = view.getattr(intern!(py, "obj"))?.cast_into::<PyBytes>()
            && let Some(range) = range_in(owner.as_bytes(), &PyUntypedBuffer::get(&view)?)
        {
            return Ok(Self { owner: owner.unbind(), range });
        }
        Ok(view.call_method0(intern!(py, "tobytes"))?.cast_into::<PyBytes>()?.into())
    }
}

impl From<Bound<'_, PyBytes>> for Data {
    fn from(bytes: Bound<PyBytes>) -> Self {
        Self { range: 0..bytes.as_bytes().len(), owner: bytes.unbind() }
    }
}

impl Data {
    pub(crate) fn bytes<'a>(&'a self, py: Python) -> &'a [u8] {
        &self.owner.as_bytes(py)[self.range.clone()]
    }

    pub(crate) fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let (owner, bytes) = (self.owner.bind(py), self.bytes(py));
        if bytes.len() == owner.as_bytes().len() { owner.clone() } else { PyBytes::new(py, bytes) }
    }

    /// Runs `work` on the bytes. If they are many, other threads run meanwhile.
    pub(crate) fn read<'a, T: Ungil>(
        &'a self,
        py: Python,
        work: impl Send + FnOnce(&'a [u8]) -> T,
    ) -> T {
        let bytes = self.bytes(py);
        detach_if_large(py, bytes.len(), || work(bytes))
    }
}

/// The part of `bytes` that `view` shows, if it shows one unbroken part.
fn range_in(bytes: &[u8], view: &PyUntypedBuffer) -> Option<Range<usize>> {
    let start = view.buf_ptr().addr().checked_sub(bytes.as_ptr().addr())?;
    let end = start.checked_add(view.len_bytes())?;
    (view.is_c_contiguous() && end <= bytes.len()).then_some(start..end)
}

/// Whether this is how Python or pandas writes a missing value.
pub(crate) fn is_null(object: &Bound<PyAny>) -> bool {
    object.is_none()
        || object.cast::<PyFloat>().is_ok_and(|float| float.value().is_nan())
        || object.get_type().name().is_ok_and(|name| name == "NAType")
}

fn not_bytes(object: &Bound<PyAny>) -> PyErr {
    let advice = if object.is_instance_of::<PyString>() {
        "a str is decoded already. Read the source as bytes, or mend garbled text with bukva.repair"
    } else if is_null(object) {
        "skip missing values, or pass the whole column to bukva.columns.decode, which keeps them"
    } else {
        "pass bytes or another buffer, such as the result of read() on a file opened with 'rb'"
    };
    wrong_type("bytes", object, advice)
}

/// A TypeError that names what was passed, and says what to pass.
pub(crate) fn wrong_type(expected: &str, object: &Bound<PyAny>, advice: &str) -> PyErr {
    let found = if is_null(object) { object.repr() } else { object.get_type().name() };
    match found {
        Ok(found) => PyTypeError::new_err(format!("expected {expected}, not {found}: {advice}")),
        Err(error) => error,
    }
}
