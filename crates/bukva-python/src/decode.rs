//! From bytes to verdicts and text.

use std::borrow::Cow;

use bukva::code_points::CodePoints;
use bukva::{Error, MediaType, Policy, Sniffer, Stream};
use pyo3::exceptions::{PyLookupError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::data::Data;
use crate::raw::to_str;
use crate::results::{Document, Verdict, rounded};

pyo3::create_exception!(
    bukva,
    ProhibitedEncodingError,
    PyValueError,
    "The bytes are in an encoding that can hide markup, such as UTF-7, and it was not asked for."
);

fn exception(error: Error) -> PyErr {
    match error {
        Error::Prohibited(encoding) => {
            let can_decode = encoding.status() == bukva::Status::Prohibited;
            let option =
                if can_decode { format!(" (encoding='{encoding}')") } else { String::new() };
            ProhibitedEncodingError::new_err(format!("{error}{option}"))
        }
        _ => PyLookupError::new_err(error.to_string()),
    }
}

/// A header's value, as `str` or `bytes`.
pub(crate) struct Header<'a>(Cow<'a, [u8]>);

impl<'a> FromPyObject<'a, '_> for Header<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyBytes>() {
            return Ok(Self(object.extract::<&[u8]>()?.into()));
        }
        Ok(Self(match object.extract::<&str>() {
            Ok(value) => value.as_bytes().into(),
            // Some clients keep a header's odd bytes as lone surrogates.
            Err(_) => object.cast::<PyString>()?.to_string_lossy().into_owned().into_bytes().into(),
        }))
    }
}

pub(crate) fn policy(browser: bool) -> Policy {
    if browser { Policy::Browser } else { Policy::Recover }
}

#[inline(always)]
fn sniffer(
    content_type: Option<&Header>,
    url: Option<&Bound<PyString>>,
    encoding: Option<&str>,
    browser: bool,
) -> PyResult<Sniffer> {
    let mut sniffer = Sniffer::new().policy(policy(browser));
    if let Some(Header(value)) = content_type {
        sniffer = sniffer.content_type(value);
    }
    if let Some(url) = url {
        sniffer = sniffer.url(&url.to_string_lossy());
    }
    if let Some(name) = encoding {
        sniffer = sniffer.encoding(name.parse().map_err(exception)?);
    }
    Ok(sniffer)
}

/// Decodes a page from any buffer of bytes.
///
/// content_type: the Content-Type header's value; several are joined by commas.
/// url: the page's address, whose top-level domain is a hint for a guess.
/// encoding: overrides every declaration. LookupError if there is no such encoding.
/// browser: do exactly what browsers do, and never doubt a declaration.
/// repair: also undo mojibake that was saved into the page.
///
/// Malformed bytes become U+FFFD. Bytes in UTF-7, UTF-32 and the like raise
/// ProhibitedEncodingError, unless `encoding` names them.
#[pyfunction]
#[pyo3(signature = (data, /, *, content_type=None, url=None, encoding=None, browser=false, repair=false))]
pub(crate) fn decode<'py>(
    py: Python<'py>,
    data: Data,
    content_type: Option<Header>,
    url: Option<&Bound<PyString>>,
    encoding: Option<&str>,
    browser: bool,
    repair: bool,
) -> PyResult<Bound<'py, Document>> {
    let sniffer = sniffer(content_type.as_ref(), url, encoding, browser)?;
    let (text, verdict) = read(py, &data, &sniffer, repair)?;
    Document::create(to_str(py, &text)?, verdict)
}

/// Decodes an HTTP response's body, or returns None if its type or its bytes are not text.
#[pyfunction]
pub(crate) fn decode_response<'py>(
    py: Python<'py>,
    data: Data,
    content_type: Option<Header>,
    url: Option<&Bound<PyString>>,
) -> PyResult<Option<Bound<'py, Document>>> {
    let media_type = content_type.as_ref().and_then(|Header(value)| MediaType::parse(value));
    if media_type.is_some_and(|media_type| media_type.kind().is_none()) {
        return Ok(None);
    }
    let (text, verdict) =
        read(py, &data, &sniffer(content_type.as_ref(), url, None, false)?, false)?;
    (!verdict.is_binary()).then(|| Document::create(to_str(py, &text)?, verdict)).transpose()
}

#[inline(always)]
fn read<'a>(
    py: Python,
    data: &'a Data,
    sniffer: &Sniffer,
    repair: bool,
) -> PyResult<(CodePoints<'a>, bukva::Verdict)> {
    let result = data.read(py, |bytes| {
        if !repair {
            return sniffer.decode_to_code_points(bytes);
        }
        let bukva::Document { mut text, verdict } = sniffer.decode(bytes)?;
        let is_markup = sniffer.document_kind().is_markup();
        let mend = if is_markup { bukva::repair_html } else { bukva::repair };
        if let Cow::Owned(repaired) = mend(&text).text {
            text = repaired.into();
        }
        Ok((CodePoints::new(text), verdict))
    });
    result.map_err(exception)
}

/// The verdict that `decode` gives, without the text. A prohibited encoding is no error here.
#[pyfunction]
#[pyo3(signature = (data, /, *, content_type=None, url=None, encoding=None, browser=false))]
pub(crate) fn sniff(
    py: Python,
    data: Data,
    content_type: Option<Header>,
    url: Option<&Bound<PyString>>,
    encoding: Option<&str>,
    browser: bool,
) -> PyResult<Verdict> {
    let sniffer = sniffer(content_type.as_ref(), url, encoding, browser)?;
    Ok(data.read(py, |bytes| sniffer.sniff(bytes)).into())
}

/// The name, confidence and language of each encoding that the bytes may be in.
#[pyfunction]
pub(crate) fn detect(
    py: Python,
    data: Data,
    url: Option<&Bound<PyString>>,
) -> PyResult<Vec<(&'static str, f64, Option<&'static str>)>> {
    let sniffer = sniffer(None, url, None, false)?;
    let candidates = data.read(py, |bytes| sniffer.candidates(bytes));
    Ok(candidates
        .iter()
        .map(|it| (it.encoding.name(), rounded(it.confidence), it.language))
        .collect())
}

/// Decodes a page that comes in pieces, into the text that `decode` gives for the whole.
///
/// It takes the options of `decode`. It holds text back while a declaration may still come or the
/// evidence is incomplete, which is for 4 MiB at most.
#[pyclass(module = "bukva")]
pub(crate) struct Decoder {
    stream: Option<Stream>,
    verdict: Option<bukva::Verdict>,
}

#[pymethods]
impl Decoder {
    #[new]
    #[pyo3(signature = (*, content_type=None, url=None, encoding=None, browser=false))]
    fn new(
        content_type: Option<Header>,
        url: Option<&Bound<PyString>>,
        encoding: Option<&str>,
        browser: bool,
    ) -> PyResult<Self> {
        let stream = sniffer(content_type.as_ref(), url, encoding, browser)?.stream();
        Ok(Self { stream: Some(stream), verdict: None })
    }

    /// Takes the next bytes, and returns the text that is ready. The last call must be `final`.
    #[pyo3(signature = (data, /, r#final=false))]
    fn decode<'py>(
        &mut self,
        py: Python<'py>,
        data: Data,
        r#final: bool,
    ) -> PyResult<Bound<'py, PyString>> {
        let Self { stream, verdict } = self;
        let open =
            stream.as_mut().ok_or_else(|| PyValueError::new_err("the decoder is finished"))?;
        let mut text = String::new();
        data.read(py, |bytes| open.push(bytes, &mut text)).map_err(exception)?;
        if let Some(stream) = stream.take_if(|_| r#final) {
            *verdict = Some(stream.finish(&mut text).map_err(exception)?);
        }
        to_str(py, &CodePoints::new(text))
    }

    /// The verdict so far, or None while the encoding is open. Later bytes may add notes.
    #[getter]
    fn verdict(&self) -> Option<Verdict> {
        let verdict = self.stream.as_ref().map_or(self.verdict.as_ref(), Stream::verdict);
        verdict.cloned().map(Verdict::from)
    }
}
