//! What `sniff` returns, and the base of what `decode` does.

use std::borrow::Cow;

use bukva::Note;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyString, PyTuple, PyType};

use crate::document::Document;
use crate::strict::is_mixed;

/// Which encoding a page is in, and how we know.
#[pyclass(frozen, subclass, module = "bukva")]
pub(crate) struct Verdict {
    /// The name in the Encoding Standard, such as "windows-1251". For Python's name, see `codec`.
    #[pyo3(get)]
    pub(crate) encoding: Cow<'static, str>,
    /// "bom", "override", "header", "meta", "xml", "detected" or "default".
    #[pyo3(get)]
    source: Cow<'static, str>,
    /// From 0 to 1. A declaration that stands has 1, and binary data 0.
    #[pyo3(get)]
    confidence: f64,
    notes: Notes,
    /// The prohibited encoding that the bytes are in, if `decode` would refuse them.
    #[pyo3(get)]
    prohibited: Option<String>,
    /// Whether the bytes are an image, an archive or the like, and not text.
    #[pyo3(get)]
    is_binary: bool,
    is_mixed: bool,
}

/// Putting a note into words takes longer than decoding a short page, so that waits until asked.
enum Notes {
    Found(Vec<Note>),
    Unpickled(Vec<String>),
}

impl From<bukva::Verdict> for Verdict {
    fn from(verdict: bukva::Verdict) -> Self {
        Self {
            encoding: verdict.encoding.name().into(),
            source: verdict.source.name().into(),
            confidence: rounded(verdict.confidence),
            prohibited: verdict.prohibited.map(|encoding| encoding.name().to_owned()),
            is_binary: verdict.is_binary(),
            is_mixed: is_mixed(&verdict),
            notes: Notes::Found(verdict.notes),
        }
    }
}

/// A confidence that prints as 0.99, not as 0.9900000095367432.
pub(crate) fn rounded(confidence: f32) -> f64 {
    f64::from((confidence * 1e4 + 0.5) as u32) / 1e4
}

#[pymethods]
impl Verdict {
    #[new]
    #[pyo3(signature = (encoding, source, confidence, notes, prohibited, flags=(false, false)))]
    pub(crate) fn new(
        encoding: String,
        source: String,
        confidence: f64,
        notes: Vec<String>,
        prohibited: Option<String>,
        flags: (bool, bool),
    ) -> Self {
        let (encoding, source, notes) = (encoding.into(), source.into(), Notes::Unpickled(notes));
        let (is_binary, is_mixed) = flags;
        Self { encoding, source, confidence, notes, prohibited, is_binary, is_mixed }
    }

    /// Each way in which the result departs from a browser's, and why.
    #[getter]
    fn notes(&self) -> Vec<String> {
        match &self.notes {
            Notes::Found(notes) => notes.iter().map(Note::to_string).collect(),
            Notes::Unpickled(notes) => notes.clone(),
        }
    }

    /// The nearest codec that Python knows, or None for binary data and refused encodings.
    #[getter]
    fn codec<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        if self.has_no_codec() {
            return Ok(None);
        }
        let arguments = (&self.encoding, self.source == "bom", self.is_mixed);
        py.import("bukva._names")?.call_method1("nearest_codec", arguments).map(Some)
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        let (py, mut arguments) = (this.py(), values(this)?);
        arguments.push((this.get().is_binary, this.get().is_mixed).into_pyobject(py)?.into_any());
        if let Ok(document) = this.cast::<Document>() {
            arguments.push(Document::details(document)?.into_pyobject(py)?.into_any());
        }
        Ok((this.get_type(), PyTuple::new(py, arguments)?))
    }

    fn __eq__(this: &Bound<Self>, other: &Bound<Self>) -> PyResult<bool> {
        PyTuple::new(this.py(), values(this)?)?.eq(PyTuple::new(this.py(), values(other)?)?)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        const LONGEST_TEXT: usize = 60;
        let mut parts = Vec::new();
        for (&name, value) in fields(this).iter().zip(values(this)?) {
            if name == "text" && value.len()? > LONGEST_TEXT {
                let start = value.get_item(PySlice::new(this.py(), 0, LONGEST_TEXT as isize, 1))?;
                parts.push(format!("text={}...", start.repr()?));
            } else {
                parts.push(format!("{name}={}", value.repr()?));
            }
        }
        let class: Bound<PyString> = this.get_type().name()?;
        Ok(format!("{class}({})", parts.join(", ")))
    }
}

impl Verdict {
    pub(crate) fn has_no_codec(&self) -> bool {
        self.is_binary || self.prohibited.is_some()
    }
}

/// The attributes that print and compare, in the order of the constructor.
fn fields(verdict: &Bound<Verdict>) -> &'static [&'static str] {
    if verdict.is_instance_of::<Document>() {
        &["text", "encoding", "source", "confidence", "notes"]
    } else {
        &["encoding", "source", "confidence", "notes", "prohibited"]
    }
}

fn values<'py>(verdict: &Bound<'py, Verdict>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    fields(verdict).iter().map(|name| verdict.getattr(name)).collect()
}
