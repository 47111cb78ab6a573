//! Undoes mojibake in a `str`.

use std::ops::Range;

use bukva::code_points::CodePoints;
use bukva::{Repairer, Step};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::data::{is_null, wrong_type};
use crate::detach_if_large;
use crate::raw::to_str;
use crate::text::{Text, utf8};
use crate::verdict::rounded;

/// Longer text is repaired in pieces of this many bytes, between which Ctrl-C is heard.
const PIECE: usize = 256 << 10;

/// Undoes mojibake, and leaves good text alone.
///
/// html: the text is a page, whose links, names, scripts and styles must stay as they are.
///
/// >>> bukva.repair("Le cafÃ© est fermÃ©").text
/// 'Le café est fermé'
#[pyfunction]
#[pyo3(signature = (text, /, *, html=false))]
pub(crate) fn repair(text: &Bound<PyAny>, html: bool) -> PyResult<Repair> {
    let (text, steps) = repair_str(text.cast().map_err(|_| not_text(text))?, html)?;
    Ok(Repair { text: text.unbind(), steps: Steps::Taken(steps) })
}

fn not_text(object: &Bound<PyAny>) -> PyErr {
    let advice = if is_null(object) {
        "skip missing values, or pass the whole column to bukva.columns.repair, which keeps them"
    } else {
        "for bytes, use bukva.decode(data, repair=True)"
    };
    wrong_type("str", object, advice)
}

/// The repaired text, and steps whose spans count characters.
pub(crate) fn repair_str<'py>(text: &Text<'py>, html: bool) -> PyResult<(Text<'py>, Vec<Step>)> {
    let py = text.py();
    let Some(old) = utf8(text)? else { return repair_around_surrogates(text, html) };
    let (new, mut steps) = if old.len() > PIECE {
        repair_in_pieces(py, &old, html)?
    } else {
        let mend = if html { bukva::repair_html } else { bukva::repair };
        let repair = detach_if_large(py, old.len(), || mend(&old));
        let is_changed = !repair.steps.is_empty();
        (if is_changed { repair.text.into_owned() } else { String::new() }, repair.steps)
    };
    if steps.is_empty() {
        return Ok((text.clone(), steps));
    }
    count_characters(&old, steps.iter_mut().map(|step| &mut step.span));
    count_characters(&new, steps.iter_mut().map(|step| &mut step.mended));
    Ok((to_str(py, &CodePoints::new(new))?, steps))
}

fn repair_in_pieces(py: Python, mut rest: &str, html: bool) -> PyResult<(String, Vec<Step>)> {
    let mut repairer = if html { Repairer::html() } else { Repairer::text() };
    let (mut text, mut steps) = (String::with_capacity(rest.len()), Vec::new());
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE));
        steps.extend(py.detach(|| repairer.push(piece, &mut text)));
        py.check_signals()?;
    }
    steps.extend(repairer.finish(&mut text));
    Ok((text, steps))
}

/// Rust's strings cannot hold lone surrogates, so a control that repair leaves alone stands in.
fn repair_around_surrogates<'py>(text: &Text<'py>, html: bool) -> PyResult<(Text<'py>, Vec<Step>)> {
    const STAND_IN: &str = "\x01";
    let py = text.py();
    let pattern = py.import("re")?.call_method1("compile", (r"[\x01\ud800-\udfff]",))?;
    let originals: Vec<Text> = pattern.call_method1("findall", (text,))?.extract()?;
    let masked = pattern.call_method1("sub", (STAND_IN, text))?.cast_into()?;
    let (repaired, steps) = repair_str(&masked, html)?;
    let between: Vec<Text> = repaired.call_method1("split", (STAND_IN,))?.extract()?;
    if steps.is_empty() || between.len() != originals.len() + 1 {
        return Ok((text.clone(), Vec::new()));
    }
    let mut parts = vec![&between[0]];
    for (original, after) in originals.iter().zip(&between[1..]) {
        parts.extend([original, after]);
    }
    Ok((PyString::new(py, "").call_method1("join", (parts,))?.cast_into()?, steps))
}

/// Turns offsets of bytes in `text`, which are in order, into offsets of characters.
fn count_characters<'a>(text: &str, spans: impl Iterator<Item = &'a mut Range<usize>>) {
    let (mut bytes, mut characters) = (0, 0);
    for offset in spans.flat_map(|span| [&mut span.start, &mut span.end]) {
        characters += text[bytes..*offset].chars().count();
        bytes = std::mem::replace(offset, characters);
    }
}

/// Repaired text, and what was done to it.
#[pyclass(frozen, module = "bukva")]
pub(crate) struct Repair {
    /// The text. It is the same object if nothing was garbled.
    #[pyo3(get)]
    text: Py<PyString>,
    steps: Steps,
}

/// Steps become Python's objects only when asked for.
enum Steps {
    Taken(Vec<Step>),
    Unpickled(Vec<Py<PyString>>),
}

#[pymethods]
impl Repair {
    #[new]
    fn new(text: Py<PyString>, steps: Vec<Py<PyString>>) -> Self {
        Self { text, steps: Steps::Unpickled(steps) }
    }

    /// A `Step` for each span that was mended, such as "UTF-8 read as windows-1252".
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let steps = match &self.steps {
            Steps::Taken(steps) => steps,
            Steps::Unpickled(steps) => {
                return Ok(steps.iter().map(|step| step.bind(py).clone().into_any()).collect());
            }
        };
        let class = py.import("bukva._results")?.getattr("Step")?;
        let convert = |step: &Step| {
            let details = PyDict::new(py);
            details.set_item("span", (step.span.start, step.span.end))?;
            details.set_item("mended", (step.mended.start, step.mended.end))?;
            details.set_item("confidence", rounded(step.confidence))?;
            details.set_item("restored", step.restored)?;
            details.set_item("lost", step.lost)?;
            class.call((step.to_string(),), Some(&details))
        };
        steps.iter().map(convert).collect()
    }

    fn __getnewargs__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Text<'py>, Vec<Bound<'py, PyAny>>)> {
        Ok((self.text.bind(py).clone(), self.steps(py)?))
    }

    fn __eq__(&self, other: &Self, py: Python) -> PyResult<bool> {
        self.__getnewargs__(py)?.into_pyobject(py)?.eq(other.__getnewargs__(py)?)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let steps = self.steps(py)?.into_pyobject(py)?;
        Ok(format!("Repair(text={}, steps={})", self.text.bind(py).repr()?, steps.repr()?))
    }
}
