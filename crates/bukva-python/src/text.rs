//! Character references. Lone surrogates, which Rust's strings cannot hold, pass through.

use std::borrow::Cow;

use bukva::Encoding;
use bukva::charref::{self, Context, Escaper};
use bukva::code_points::CodePoints;
use encoding_rs::mem::decode_latin1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::types::string::PyStringData;

use crate::detach_if_large;
use crate::raw::{self, Edit};

pub(crate) type Text<'py> = Bound<'py, PyString>;

fn context(attribute: bool) -> Context {
    if attribute { Context::Attribute } else { Context::Text }
}

/// Replaces character references with what a browser shows. Unknown names stay as typed.
///
/// attribute: the text is an attribute's value, where `?a=1&copy=2` stays as it is.
#[pyfunction]
#[pyo3(signature = (text, /, *, attribute=false))]
pub(crate) fn unescape<'py>(text: &Text<'py>, attribute: bool) -> PyResult<Text<'py>> {
    let (characters, context) = (raw::characters(text)?, context(attribute));
    if matches!(characters, PyStringData::Ucs1(bytes) if bytes.is_ascii()) {
        return map(text, &mut |text| Ok(charref::unescape(text, context)));
    }
    let bytes = characters.as_bytes();
    let edits = detach_if_large(text.py(), bytes.len(), || match characters {
        PyStringData::Ucs1(units) => edits(units, 0, context).collect(),
        PyStringData::Ucs2(units) => wide_edits(units, bytes, context),
        PyStringData::Ucs4(units) => wide_edits(units, bytes, context),
    });
    if edits.is_empty() { Ok(text.clone()) } else { raw::edit(text, &edits) }
}

/// The references in `bytes`, which stand for the characters from `offset` on.
fn edits(bytes: &[u8], offset: usize, context: Context) -> impl Iterator<Item = Edit> {
    charref::references(bytes, context).filter_map(move |reference| {
        let mut value = reference.value()?.chars();
        let span = offset + reference.span.start..offset + reference.span.end;
        Some(Edit { span, first: value.next()?, second: value.next() })
    })
}

/// References are ASCII, so the stretch after an ampersand is narrowed to a byte a character.
fn wide_edits<U>(units: &[U], memory: &[u8], context: Context) -> Vec<Edit>
where
    U: Copy + Ord + From<u8> + Into<u32>,
{
    const STRETCH: usize = 96;
    let narrow = |&unit: &U| unit.min(U::from(0xff)).into() as u8;
    let goes_on = |byte: u8| byte.is_ascii_alphanumeric() || b"#;=".contains(&byte);
    let (mut found, mut bytes, mut end) = (Vec::new(), Vec::new(), 0);
    // Half of a wider character may look like an ampersand, which only wastes a stretch.
    while let Some(at) = memchr::memchr(b'&', &memory[end * size_of::<U>()..]) {
        let start = end + at / size_of::<U>();
        end = units.len().min(start + STRETCH);
        end += units[end..].iter().map(narrow).take_while(|&byte| goes_on(byte)).count();
        bytes.clear();
        bytes.extend(units[start..end].iter().map(narrow));
        edits(&bytes, start, context).for_each(|edit| found.push(edit));
    }
    found
}

/// Makes text safe to put in an HTML element.
///
/// attribute: make it safe in a quoted attribute value too.
/// ascii: write all but ASCII as references. ValueError if HTML has none for a character.
#[pyfunction]
#[pyo3(signature = (text, /, *, attribute=false, ascii=false))]
pub(crate) fn escape<'py>(text: &Text<'py>, attribute: bool, ascii: bool) -> PyResult<Text<'py>> {
    let context = context(attribute);
    if !ascii {
        return map(text, &mut |text| Ok(charref::escape(text, context)));
    }
    // No reference stands for a surrogate, and the UnicodeEncodeError is a ValueError that says so.
    text.to_str()?;
    let escaper = Escaper::new(context).ascii();
    map(text, &mut |text| {
        escaper.escape(text).map_err(|error| PyValueError::new_err(error.to_string()))
    })
}

/// A change to text, which borrows if there is nothing to change.
type Change<'a> = &'a mut (dyn FnMut(&str) -> PyResult<Cow<str>> + Send);

/// Changes the text, or each stretch between its surrogates.
fn map<'py>(text: &Text<'py>, change: Change) -> PyResult<Text<'py>> {
    let py = text.py();
    let Some(utf8) = utf8(text)? else {
        let parts = py.import("re")?.call_method1("split", (r"([\ud800-\udfff]+)", text))?;
        let mut parts: Vec<Text> = parts.extract()?;
        for part in parts.iter_mut().step_by(2) {
            *part = map(part, change)?;
        }
        return Ok(PyString::new(py, "").call_method1("join", (parts,))?.cast_into()?);
    };
    let changed = detach_if_large(py, utf8.len(), || match change(&utf8)? {
        Cow::Borrowed(_) => PyResult::Ok(None),
        Cow::Owned(changed) => Ok(Some(CodePoints::new(changed))),
    })?;
    changed.map_or_else(|| Ok(text.clone()), |changed| raw::to_str(py, &changed))
}

/// The text in UTF-8, unless it has a surrogate.
pub(crate) fn utf8<'a>(text: &'a Text) -> PyResult<Option<Cow<'a, str>>> {
    let characters = raw::characters(text)?;
    if matches!(characters, PyStringData::Ucs1(units) if units.is_ascii()) {
        return Ok(Some(text.to_str()?.into()));
    }
    let bytes = characters.as_bytes();
    let decode = |encoding: Encoding| encoding.decode(bytes).into_owned().into();
    // CPython converts several times slower, and keeps its copy for as long as the `str` lives.
    Ok(detach_if_large(text.py(), bytes.len(), || match characters {
        PyStringData::Ucs1(units) => Some(decode_latin1(units)),
        PyStringData::Ucs2(units) => lacks_surrogates(units).then(|| decode(Encoding::UTF_16LE)),
        PyStringData::Ucs4(units) => lacks_surrogates(units).then(|| decode(Encoding::UTF_32LE)),
    }))
}

fn lacks_surrogates<U: Copy + Into<u32>>(units: &[U]) -> bool {
    // With no early exit, the compiler tests many units at once.
    !units.iter().fold(false, |any, &unit| any | (unit.into() & !0x7ff == 0xd800))
}
