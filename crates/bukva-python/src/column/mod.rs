//! The functions behind `bukva.columns`.

mod cells;
mod parallel;

use std::sync::Arc;

use arrow_array::builder::GenericStringBuilder;
use arrow_array::{ArrayRef, OffsetSizeTrait};
use arrow_schema::DataType;
use bukva::code_points::CodePoints;
use bukva::column::{ColumnDecoder, repair_cells};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrow::Exported;
use crate::options::{Encodings, Options, exception};
use crate::raw::to_str;
use crate::repair::repair_str;
use cells::{Batch, Column, Content, Source};

/// The text of each cell of bytes: a list for a list, and otherwise an Arrow array.
#[pyfunction]
#[pyo3(signature = (column, /, *, encoding=None, locale=None, encodings=None))]
pub(crate) fn decode_column<'py>(
    column: &Bound<'py, PyAny>,
    encoding: Option<&str>,
    locale: Option<&str>,
    encodings: Option<Encodings>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = column.py();
    let sniffer = Options { encoding, locale, encodings, ..Options::default() }.sniffer()?;
    let Column { source, batches } = Column::read(column, Content::Bytes)?;
    let cells = batches.iter().flat_map(Batch::cells).flatten();
    let decoder = py.detach(|| ColumnDecoder::new(&sniffer, cells));
    let texts = parallel::map(py, &batches, |batch| {
        batch.map(|cell, text| decoder.decode(cell, text).map_err(exception))
    })?;
    drop(batches);
    let cells = texts.iter().flat_map(Batch::<String>::texts);
    match source {
        Source::Arrow(data_type) => export(py, &data_type, cells),
        Source::List(objects) => {
            let convert = |(object, cell): (Bound<'py, PyAny>, Option<&str>)| match cell {
                Some(text) => Ok(to_str(py, &CodePoints::new(text))?.into_any()),
                None => Ok(object),
            };
            let list: PyResult<Vec<_>> = objects.into_iter().zip(cells).map(convert).collect();
            Ok(PyList::new(py, list?)?.into_any())
        }
    }
}

/// Each cell of text with its mojibake undone: a list for a list, and otherwise an Arrow array.
#[pyfunction]
pub(crate) fn repair_column<'py>(column: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = column.py();
    let Column { source, batches } = Column::read(column, Content::Text)?;
    let repairs = parallel::map(py, &batches, |batch| {
        let batch = batch.as_text().ok_or_else(|| {
            PyValueError::new_err("the column is not UTF-8; cast it to binary and decode it")
        })?;
        let changes = repair_cells(batch.texts().map(Option::unwrap_or_default));
        Ok((batch, changes))
    })?;
    // Each cell, and whether it was changed.
    let cells = repairs.iter().flat_map(|(batch, changes)| {
        let mut changes = changes.iter().peekable();
        batch.texts().enumerate().map(move |(index, cell)| {
            let change = changes.next_if(|change| change.index == index);
            change.map_or((cell, false), |change| (Some(&*change.text), true))
        })
    });
    match source {
        Source::Arrow(data_type) => export(py, &data_type, cells.map(|(cell, _)| cell)),
        Source::List(mut objects) => {
            for (object, cell) in objects.iter_mut().zip(cells) {
                *object = match (cell, object.cast()) {
                    ((Some(text), true), _) => to_str(py, &CodePoints::new(text))?.into_any(),
                    // A `str` with a lone surrogate was left out.
                    ((None, _), Ok(text)) => repair_str(text, false)?.0.into_any(),
                    _ => continue,
                };
            }
            Ok(PyList::new(py, objects)?.into_any())
        }
    }
}

/// An array of `string` for input with 32-bit offsets, if the text fits; else of `large_string`.
fn export<'py, 'a>(
    py: Python<'py>,
    input: &DataType,
    cells: impl Iterator<Item = Option<&'a str>> + Clone + Send,
) -> PyResult<Bound<'py, PyAny>> {
    fn build<'a, Offset: OffsetSizeTrait>(
        cells: impl Iterator<Item = Option<&'a str>>,
        (count, size): (usize, usize),
    ) -> ArrayRef {
        let mut builder = GenericStringBuilder::<Offset>::with_capacity(count, size);
        cells.for_each(|cell| builder.append_option(cell));
        Arc::new(builder.finish())
    }
    let array = py.detach(|| {
        let lengths = cells.clone().map(|cell| cell.map_or(0, str::len));
        let sizes = lengths.fold((0, 0), |(count, size), length| (count + 1, size + length));
        if matches!(input, DataType::Binary | DataType::Utf8) && i32::try_from(sizes.1).is_ok() {
            build::<i32>(cells, sizes)
        } else {
            build::<i64>(cells, sizes)
        }
    });
    Ok(Bound::new(py, Exported::new(array))?.into_any())
}
