//! An archive's bytes, from a path or from a Python file.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;

pub(super) fn open(source: &Bound<PyAny>) -> PyResult<Box<dyn Read + Send>> {
    if !source.is_instance_of::<PyString>() {
        return Ok(Box::new(PythonFile(source.clone().unbind())));
    }
    let named = |error: io::Error| {
        PyOSError::new_err((error.raw_os_error(), error.to_string(), source.clone().unbind()))
    };
    Ok(Box::new(File::open(source.extract::<PathBuf>()?).map_err(named)?))
}

/// Any object with a `read` method. Its exceptions pass through `io::Error` unchanged.
struct PythonFile(Py<PyAny>);

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A thread that reads ahead may outlive the interpreter.
        let count = Python::try_attach(|py| {
            let data = self.0.bind(py).call_method1(intern!(py, "read"), (buffer.len(),))?;
            let Ok(bytes) = data.extract::<PyBackedBytes>() else {
                let name = data.get_type().name()?;
                return Err(PyTypeError::new_err(format!(
                    "expected bytes, not {name}: open the archive with 'rb'"
                )));
            };
            let too_long = || PyValueError::new_err("read() returned more than was asked for");
            buffer.get_mut(..bytes.len()).ok_or_else(too_long)?.copy_from_slice(&bytes);
            Ok(bytes.len())
        });
        Ok(count.ok_or_else(|| io::Error::other("Python is shutting down"))??)
    }
}
