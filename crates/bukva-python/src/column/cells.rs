//! Copies the cells of a list or an Arrow column into batches, which threads can share.
//!
//! Arrow's buffers are copied because Python can make them of memory that changes, and of offsets
//! that were never validated.

use arrow_array::cast::AsArray;
use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{Array, GenericByteArray, GenericByteViewArray};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::string::PyStringData;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyMemoryView, PyString};

use crate::data::{Data, is_null, wrong_type};
use crate::{arrow, raw};

/// A batch ends at whichever comes first. Neither depends on the machine or on Arrow's chunks, so
/// the results do not.
const BATCH_CELLS: usize = 4096;
const BATCH_BYTES: usize = 256 << 10;

/// What the cells must hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Bytes,
    Text,
}

impl Content {
    /// What was expected, and what to do with the other kind.
    fn explain(self) -> (&'static str, &'static str) {
        match self {
            Self::Bytes => ("bytes in each cell", "for garbled text, use bukva.columns.repair"),
            Self::Text => ("str in each cell", "for bytes, use bukva.columns.decode"),
        }
    }
}

pub(super) enum Source<'py> {
    List(Vec<Bound<'py, PyAny>>),
    Arrow(DataType),
}

pub(super) struct Column<'py> {
    pub(super) source: Source<'py>,
    pub(super) batches: Vec<Batch<Vec<u8>>>,
}

/// Some cells, one after another.
#[derive(Default)]
pub(super) struct Batch<Contents> {
    contents: Contents,
    /// Where each cell ends, or `None` for a null.
    ends: Vec<Option<usize>>,
}

impl<Contents> Batch<Contents> {
    fn ranges(&self) -> impl Iterator<Item = Option<std::ops::Range<usize>>> + Clone {
        let mut start = 0;
        self.ends.iter().map(move |end| end.map(|end| std::mem::replace(&mut start, end)..end))
    }
}

impl<Contents: AsRef<str>> Batch<Contents> {
    pub(super) fn texts(&self) -> impl Iterator<Item = Option<&str>> + Clone {
        let contents = self.contents.as_ref();
        self.ranges().map(move |range| range.map(|range| &contents[range]))
    }
}

impl Batch<Vec<u8>> {
    pub(super) fn cells(&self) -> impl Iterator<Item = Option<&[u8]>> {
        self.ranges().map(|range| range.map(|range| &self.contents[range]))
    }

    /// The same cells, if each is UTF-8.
    pub(super) fn as_text(&self) -> Option<Batch<&str>> {
        let contents = simdutf8::basic::from_utf8(&self.contents).ok()?;
        let is_whole = self.ends.iter().flatten().all(|&end| contents.is_char_boundary(end));
        is_whole.then(|| Batch { contents, ends: self.ends.clone() })
    }

    /// The text that `write` appends for each cell but the nulls.
    pub(super) fn map(
        &self,
        write: impl Fn(&[u8], &mut String) -> PyResult<()>,
    ) -> PyResult<Batch<String>> {
        let mut contents = String::with_capacity(2 * self.contents.len());
        let mut ends = Vec::with_capacity(self.ends.len());
        for cell in self.cells() {
            let end = cell.map(|cell| write(cell, &mut contents).map(|()| contents.len()));
            ends.push(end.transpose()?);
        }
        Ok(Batch { contents, ends })
    }
}

#[derive(Default)]
struct Batches {
    full: Vec<Batch<Vec<u8>>>,
    last: Batch<Vec<u8>>,
}

impl Batches {
    #[inline]
    fn push(&mut self, cell: Option<&[u8]>) {
        let Batch { contents, ends } = &mut self.last;
        contents.extend_from_slice(cell.unwrap_or_default());
        ends.push(cell.and(Some(contents.len())));
        if ends.len() >= BATCH_CELLS || contents.len() >= BATCH_BYTES {
            let contents = Vec::with_capacity(contents.len().min(BATCH_BYTES) * 9 / 8);
            let next = Batch { contents, ends: Vec::with_capacity(ends.len()) };
            self.full.push(std::mem::replace(&mut self.last, next));
        }
    }

    fn finish(mut self) -> Vec<Batch<Vec<u8>>> {
        self.full.push(self.last);
        self.full
    }
}

impl<'py> Column<'py> {
    pub(super) fn read(column: &Bound<'py, PyAny>, content: Content) -> PyResult<Self> {
        let mut batches = Batches::default();
        let source = if let Some(chunks) = arrow::import(column)? {
            column.py().detach(|| {
                chunks.iter().try_for_each(|chunk| read_array(chunk, content, &mut batches))
            })?;
            Source::Arrow(chunks[0].data_type().clone())
        } else {
            let objects = objects(column)?;
            read_objects(&objects, content, &mut batches)?;
            Source::List(objects)
        };
        Ok(Self { source, batches: batches.finish() })
    }
}

fn objects<'py>(column: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let is_one_value = column.is_instance_of::<PyString>()
        || column.is_instance_of::<PyBytes>()
        || column.is_instance_of::<PyByteArray>()
        || column.is_instance_of::<PyMemoryView>()
        || column.is_instance_of::<PyDict>();
    match column.try_iter() {
        Ok(objects) if !is_one_value => objects.collect(),
        _ => Err(wrong_type("a column", column, "pass a list, a Series or an Arrow array")),
    }
}

fn read_objects(objects: &[Bound<PyAny>], content: Content, batches: &mut Batches) -> PyResult<()> {
    let mut buffer = String::new();
    for object in objects {
        if content == Content::Bytes
            && let Ok(bytes) = object.cast::<PyBytes>()
        {
            batches.push(Some(bytes.as_bytes()));
        } else if content == Content::Text
            && let Ok(text) = object.cast::<PyString>()
        {
            batches.push(utf8(raw::characters(text)?, &mut buffer));
        } else if is_null(object) {
            batches.push(None);
        } else if content == Content::Bytes
            && let Ok(data) = object.extract::<Data>()
        {
            batches.push(Some(data.bytes(object.py())));
        } else {
            let (expected, advice) = content.explain();
            return Err(wrong_type(expected, object, advice));
        }
    }
    Ok(())
}

/// The characters in UTF-8, unless one is a surrogate. CPython would keep its copy in each `str`.
fn utf8<'a>(characters: PyStringData<'a>, buffer: &'a mut String) -> Option<&'a [u8]> {
    fn write<Unit: Copy + Into<u32>>(units: &[Unit], buffer: &mut String) -> Option<()> {
        buffer.clear();
        for &unit in units {
            buffer.push(char::from_u32(unit.into())?);
        }
        Some(())
    }
    match characters {
        PyStringData::Ucs1(units) if units.is_ascii() => return Some(units),
        PyStringData::Ucs1(units) => write(units, buffer)?,
        PyStringData::Ucs2(units) => write(units, buffer)?,
        PyStringData::Ucs4(units) => write(units, buffer)?,
    }
    Some(buffer.as_bytes())
}

fn read_array(array: &dyn Array, content: Content, batches: &mut Batches) -> PyResult<()> {
    let dictionary = array.as_any_dictionary_opt();
    let values = dictionary.map_or(array, |dictionary| dictionary.values());
    if values.is_empty() || values.data_type().is_null() {
        (0..array.len()).for_each(|_| batches.push(None));
        return Ok(());
    }
    let keys = dictionary.map(|dictionary| dictionary.normalized_keys());
    let reader = ArrayReader { array, values, keys: keys.as_deref(), batches };
    match (content, values.data_type()) {
        (Content::Bytes, DataType::Binary) => reader.read(at_offsets(values.as_binary::<i32>())),
        (Content::Bytes, DataType::LargeBinary) => {
            reader.read(at_offsets(values.as_binary::<i64>()))
        }
        (Content::Bytes, DataType::BinaryView) => reader.read(at_views(values.as_binary_view())),
        (Content::Bytes, DataType::FixedSizeBinary(_)) => {
            let values = values.as_fixed_size_binary();
            reader.read(|index| Some(values.value(index)))
        }
        (Content::Text, DataType::Utf8) => reader.read(at_offsets(values.as_string::<i32>())),
        (Content::Text, DataType::LargeUtf8) => reader.read(at_offsets(values.as_string::<i64>())),
        (Content::Text, DataType::Utf8View) => reader.read(at_views(values.as_string_view())),
        (_, DataType::Struct(_)) => {
            Err(PyTypeError::new_err("expected a column, not a table: pass one of its columns"))
        }
        (_, other) => {
            let (expected, advice) = content.explain();
            Err(PyTypeError::new_err(format!("expected {expected}, not {other}: {advice}")))
        }
    }
}

struct ArrayReader<'a> {
    array: &'a dyn Array,
    /// The array itself, or its dictionary and the index of each cell in that.
    values: &'a dyn Array,
    keys: Option<&'a [usize]>,
    batches: &'a mut Batches,
}

impl<'a> ArrayReader<'a> {
    /// `value` gives `None` for one that lies outside its buffer.
    fn read(self, value: impl Fn(usize) -> Option<&'a [u8]>) -> PyResult<()> {
        let (nulls, null_values) = (self.array.nulls(), self.values.nulls());
        for row in 0..self.array.len() {
            let index = self.keys.map_or(row, |keys| keys[row]);
            let is_null = nulls.is_some_and(|nulls| nulls.is_null(row))
                || null_values.is_some_and(|nulls| nulls.is_null(index));
            let damaged = || PyValueError::new_err("a cell lies outside the Arrow array's buffers");
            self.batches.push(if is_null { None } else { Some(value(index).ok_or_else(damaged)?) });
        }
        Ok(())
    }
}

fn at_offsets<'a, T: ByteArrayType>(
    array: &'a GenericByteArray<T>,
) -> impl Fn(usize) -> Option<&'a [u8]> {
    let (offsets, bytes) = (array.value_offsets(), array.value_data());
    move |index| bytes.get(offsets[index].to_usize()?..offsets[index + 1].to_usize()?)
}

/// A view is a length and up to 12 bytes; or a length, 4 bytes, a buffer's index and an offset.
fn at_views<'a, T: ByteViewType>(
    array: &'a GenericByteViewArray<T>,
) -> impl Fn(usize) -> Option<&'a [u8]> {
    let (views, _) = array.views().inner().as_slice().as_chunks::<16>();
    move |index| {
        let (fields, _) = views[index].as_chunks();
        let [length, buffer, offset] = [0, 2, 3].map(|at| u32::from_ne_bytes(fields[at]) as usize);
        let in_buffer = || array.data_buffers().get(buffer)?.get(offset..)?.get(..length);
        views[index][4..].get(..length).or_else(in_buffer)
    }
}
