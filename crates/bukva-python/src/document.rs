//! What `decode` returns.

use bukva::code_points::CodePoints;
use bukva::declaration::declare_utf8;
use bukva::{Encoding, Kind, Sniffer};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::data::Data;
use crate::detach_if_large;
use crate::options::exception;
use crate::raw::to_str;
use crate::text::utf8;
use crate::verdict::Verdict;

/// A page's text, with the verdict that gave it.
#[pyclass(frozen, extends = Verdict, module = "bukva")]
pub(crate) struct Document {
    /// The text, without its byte order mark.
    #[pyo3(get)]
    text: Py<PyString>,
    /// How many malformed sequences became U+FFFD.
    #[pyo3(get)]
    malformed: usize,
    kind: Kind,
    origin: Origin,
}

/// The codec, the language and the spans each take longer than decoding, so they wait until asked.
enum Origin {
    Decoded { data: Data, sniffer: Sniffer, encoding: Encoding },
    Unpickled { codec: Option<String>, language: Option<String>, spans: Vec<Span> },
}

/// A span's start, its end and its encoding.
type Span = (usize, usize, String);

/// What a pickle keeps in place of the bytes: the codec, the language, the spans, how many
/// sequences were malformed, and the kind.
type Details = (Option<String>, Option<String>, Vec<Span>, usize, usize);

/// The kinds of document that can declare an encoding, and one that cannot. A pickle has an index.
const KINDS: [Kind; 4] = [Kind::Html, Kind::Xml, Kind::Css, Kind::Text];

impl Document {
    #[inline(always)]
    pub(crate) fn create(
        text: Bound<PyString>,
        verdict: bukva::Verdict,
        data: Data,
        sniffer: Sniffer,
    ) -> PyResult<Bound<Self>> {
        let (py, malformed, kind) = (text.py(), verdict.malformed, sniffer.document_kind());
        let origin = Origin::Decoded { data, sniffer, encoding: verdict.encoding };
        let base = PyClassInitializer::from(Verdict::from(verdict));
        Bound::new(py, base.add_subclass(Self { text: text.unbind(), malformed, kind, origin }))
    }

    pub(crate) fn details(this: &Bound<Self>) -> PyResult<Details> {
        let (py, document) = (this.py(), this.get());
        let kind = KINDS.iter().position(|&kind| kind == document.kind).unwrap_or(KINDS.len() - 1);
        let (language, spans) = (document.language(py), document.find_spans(py)?);
        Ok((Self::codec(this)?, language, spans, document.malformed, kind))
    }

    fn find_spans(&self, py: Python) -> PyResult<Vec<Span>> {
        let spans = match &self.origin {
            Origin::Unpickled { spans, .. } => return Ok(spans.clone()),
            Origin::Decoded { data, sniffer, .. } => {
                data.read(py, |bytes| sniffer.survey(bytes)).map_err(exception)?.1
            }
        };
        let convert =
            |span: bukva::Span| (span.range.start, span.range.end, span.encoding.to_string());
        Ok(spans.into_iter().map(convert).collect())
    }
}

#[pymethods]
impl Document {
    #[new]
    #[pyo3(signature = (text, encoding, source, confidence, notes, flags=(false, false), details=None))]
    fn new(
        text: Py<PyString>,
        encoding: String,
        source: String,
        confidence: f64,
        notes: Vec<String>,
        flags: (bool, bool),
        details: Option<Details>,
    ) -> PyClassInitializer<Self> {
        let (codec, language, spans, malformed, kind) = details.unwrap_or_default();
        let kind = KINDS.get(kind).copied().unwrap_or_default();
        let origin = Origin::Unpickled { codec, language, spans };
        let verdict = Verdict::new(encoding, source, confidence, notes, None, flags);
        PyClassInitializer::from(verdict).add_subclass(Self { text, malformed, kind, origin })
    }

    /// A codec with which Python decodes the bytes as bukva did, or None for binary data.
    #[getter]
    fn codec(this: &Bound<Self>) -> PyResult<Option<String>> {
        let py = this.py();
        match &this.get().origin {
            Origin::Unpickled { codec, .. } => Ok(codec.clone()),
            Origin::Decoded { .. } if this.as_super().get().has_no_codec() => Ok(None),
            Origin::Decoded { data, sniffer, encoding } => {
                // `text` may have been repaired since.
                let decoded = data.read(py, |bytes| sniffer.decode_to_code_points(bytes));
                let text: CodePoints = decoded.map_err(exception)?.0;
                let arguments = (data.to_bytes(py), encoding.name(), to_str(py, &text)?);
                py.import("bukva._names")?.call_method1("exact_codec", arguments)?.extract()
            }
        }
    }

    /// The tag of the language that the text seems to be in, such as "ru", or None.
    #[getter]
    fn language(&self, py: Python) -> Option<String> {
        match &self.origin {
            Origin::Unpickled { language, .. } => language.clone(),
            Origin::Decoded { data, sniffer, encoding } => {
                data.read(py, |bytes| sniffer.score(bytes, *encoding)).language.map(str::to_owned)
            }
        }
    }

    /// The stretches of the bytes that are each in one encoding, in order.
    #[getter]
    fn spans<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = py.import("bukva._results")?.getattr("Span")?;
        self.find_spans(py)?.into_iter().map(|span| class.call1(span)).collect()
    }

    /// The text in UTF-8, with its declarations rewritten to say so, for parsers that take bytes.
    fn utf8<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let text = self.text.bind(py);
        // For a surrogate, CPython raises the UnicodeEncodeError that names it.
        let text = utf8(text)?.map_or_else(|| text.to_cow(), Ok)?;
        // With no Content-Type a feed is read as HTML, but it must not gain a meta.
        let kind = match Kind::of_content(text.as_bytes()) {
            Some(Kind::Xml) => Kind::Xml,
            _ => self.kind,
        };
        let declared = detach_if_large(py, text.len(), || declare_utf8(&text, kind));
        Ok(PyBytes::new(py, declared.as_bytes()))
    }
}
