//! Arrow arrays in and out, through
//! <https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html>.

use std::ffi::{CStr, c_int};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi, to_ffi};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, make_array, new_empty_array};
use arrow_schema::{ArrowError, DataType};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

type Capsule<'py> = Bound<'py, PyCapsule>;

/// An array that any Arrow library can take. One of structs is a record batch.
#[pyclass(frozen, name = "ArrowArray", module = "bukva._bukva")]
pub(crate) struct Exported(ArrayRef);

impl Exported {
    pub(crate) fn new(array: ArrayRef) -> Self {
        Self(array)
    }
}

#[pymethods]
impl Exported {
    /// The array in its own type, as the interface allows whatever type is requested.
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<PyAny>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        let _ = requested_schema;
        let (array, schema) = to_ffi(&self.0.to_data()).map_err(exception)?;
        Ok((
            PyCapsule::new_with_value(py, schema, c"arrow_schema")?,
            PyCapsule::new_with_value(py, array, c"arrow_array")?,
        ))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

/// The chunks of a column, one at least; or `None` if the object has no Arrow interface.
///
/// Their buffers are the exporter's, and their contents are not validated.
pub(crate) fn import(column: &Bound<PyAny>) -> PyResult<Option<Vec<ArrayRef>>> {
    let py = column.py();
    if let Some(export) = column.getattr_opt(intern!(py, "__arrow_c_array__"))? {
        let (schema, array): (Capsule, Capsule) = export.call0()?.extract()?;
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast();
        let array = array.pointer_checked(Some(c"arrow_array"))?.cast();
        // SAFETY: capsules of these names hold these structures, and a consumer may move from them.
        let (schema, array) = unsafe {
            (FFI_ArrowSchema::from_raw(schema.as_ptr()), FFI_ArrowArray::from_raw(array.as_ptr()))
        };
        // SAFETY: the two came from one export.
        return Ok(Some(vec![unsafe { to_array(array, &schema) }?]));
    }
    let Some(export) = column.getattr_opt(intern!(py, "__arrow_c_stream__"))? else {
        return Ok(None);
    };
    let capsule: Capsule = export.call0()?.extract()?;
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast();
    // SAFETY: a capsule of this name holds this structure, and a consumer may move from it.
    read_stream(unsafe { FFI_ArrowArrayStream::from_raw(stream.as_ptr()) }).map(Some)
}

/// The Arrow crate's own reader takes only streams of record batches.
fn read_stream(mut stream: FFI_ArrowArrayStream) -> PyResult<Vec<ArrayRef>> {
    let (Some(get_schema), Some(get_next), Some(_)) =
        (stream.get_schema(), stream.get_next(), stream.release())
    else {
        return Err(consumed());
    };
    let (mut schema, mut chunks) = (FFI_ArrowSchema::empty(), Vec::new());
    // SAFETY: the stream is not released, and the callback is its own.
    let status = unsafe { get_schema(&mut stream, &mut schema) };
    check(status, &mut stream)?;
    loop {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: as above, and no call has failed.
        let status = unsafe { get_next(&mut stream, &mut array) };
        check(status, &mut stream)?;
        if array.is_released() {
            break;
        }
        // SAFETY: each array of a stream has the stream's schema.
        chunks.push(unsafe { to_array(array, &schema) }?);
    }
    if chunks.is_empty() {
        chunks.push(new_empty_array(&DataType::try_from(&schema).map_err(exception)?));
    }
    Ok(chunks)
}

fn check(status: c_int, stream: &mut FFI_ArrowArrayStream) -> PyResult<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: after a failure the callback gives null, or a C string that lives until the next call.
    let message = stream.get_last_error().and_then(|last_error| unsafe {
        let message = last_error(stream);
        (!message.is_null()).then(|| CStr::from_ptr(message).to_string_lossy().into_owned())
    });
    let message = message.unwrap_or_else(|| format!("error {status}"));
    Err(PyValueError::new_err(format!("the Arrow stream failed: {message}")))
}

/// # Safety
/// Unless one is released, the two must follow the C data interface and describe the same array.
unsafe fn to_array(array: FFI_ArrowArray, schema: &FFI_ArrowSchema) -> PyResult<ArrayRef> {
    if array.is_released() || schema.release().is_none() {
        return Err(consumed());
    }
    // SAFETY: neither is released, so this function's contract covers the call.
    unsafe { from_ffi(array, schema) }.map(make_array).map_err(exception)
}

fn consumed() -> PyErr {
    PyValueError::new_err("the Arrow capsule has been read already")
}

fn exception(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
