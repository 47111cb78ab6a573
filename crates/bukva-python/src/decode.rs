//! From bytes to verdicts and text, in one call.

use bukva::code_points::CodePoints;
use bukva::{Encoding, MediaType, Sniffer, Status};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::data::Data;
use crate::document::Document;
use crate::options::{Encodings, Errors, Header, Options, exception};
use crate::raw::to_str;
use crate::repair::repair_str;
use crate::strict::Fault;
use crate::verdict::{Verdict, rounded};

/// Decodes a page from any buffer of bytes.
///
/// content_type: the Content-Type header's value; several are joined by commas.
/// url: the page's address, whose top-level domain is a hint for a guess.
/// locale: the reader's locale, such as "ro" or "zh_TW". It is a hint too.
/// encoding: overrides every declaration. LookupError if there is no such encoding.
/// encodings: the only legacy encodings to guess.
/// errors: with "strict", malformed bytes, binary data and a doubtful guess raise
///     UnicodeDecodeError. With "replace", malformed bytes become U+FFFD.
/// browser: do exactly what browsers do, and never doubt a declaration.
/// repair: also undo mojibake that was saved into the page.
///
/// Markup in UTF-7, UTF-32 and the like raises ProhibitedEncodingError, unless `encoding` names it.
#[pyfunction]
#[pyo3(
    signature = (
        data, /, *, content_type=None, url=None, locale=None, encoding=None, encodings=None,
        errors=Errors::Replace, browser=false, repair=false
    ),
    text_signature = "(data, /, *, content_type=None, url=None, locale=None, encoding=None, \
        encodings=None, errors='replace', browser=False, repair=False)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn decode<'py>(
    py: Python<'py>,
    data: Data,
    content_type: Option<Header>,
    url: Option<&Bound<PyString>>,
    locale: Option<&str>,
    encoding: Option<&str>,
    encodings: Option<Encodings>,
    errors: Errors,
    browser: bool,
    repair: bool,
) -> PyResult<Bound<'py, Document>> {
    let sniffer = Options { content_type, url, locale, encoding, encodings, browser }.sniffer()?;
    let (text, verdict) = read(py, &data, &sniffer, errors)?;
    let decoded = to_str(py, &text)?;
    drop(text);
    let is_html = sniffer.document_kind().is_markup();
    let text = if repair { repair_str(&decoded, is_html)?.0 } else { decoded };
    Document::create(text, verdict, data, sniffer)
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
    let sniffer = Options { content_type, url, ..Options::default() }.sniffer()?;
    let (text, verdict) = match read(py, &data, &sniffer, Errors::Replace)? {
        (_, verdict) if verdict.is_binary() => return Ok(None),
        (text, verdict) => (to_str(py, &text)?, verdict),
    };
    Document::create(text, verdict, data, sniffer).map(Some)
}

#[inline(always)]
pub(crate) fn read<'a>(
    py: Python,
    data: &'a Data,
    sniffer: &Sniffer,
    errors: Errors,
) -> PyResult<(CodePoints<'a>, bukva::Verdict)> {
    let (text, verdict) =
        data.read(py, |bytes| sniffer.decode_to_code_points(bytes)).map_err(exception)?;
    if errors == Errors::Strict
        && let Some(fault) = Fault::of(&verdict)
    {
        return Err(fault.error(data.bytes(py), &verdict, sniffer));
    }
    Ok((text, verdict))
}

/// The verdict that `decode` gives, without the text.
///
/// A prohibited encoding is no error here, unless `errors` is "strict": that raises as in `decode`.
#[pyfunction]
#[pyo3(
    signature = (
        data, /, *, content_type=None, url=None, locale=None, encoding=None, encodings=None,
        errors=Errors::Replace, browser=false
    ),
    text_signature = "(data, /, *, content_type=None, url=None, locale=None, encoding=None, \
        encodings=None, errors='replace', browser=False)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn sniff(
    py: Python,
    data: Data,
    content_type: Option<Header>,
    url: Option<&Bound<PyString>>,
    locale: Option<&str>,
    encoding: Option<&str>,
    encodings: Option<Encodings>,
    errors: Errors,
    browser: bool,
) -> PyResult<Verdict> {
    let sniffer = Options { content_type, url, locale, encoding, encodings, browser }.sniffer()?;
    Ok(match errors {
        Errors::Replace => data.read(py, |bytes| sniffer.sniff(bytes)).into(),
        Errors::Strict => read(py, &data, &sniffer, errors)?.1.into(),
    })
}

/// The name, confidence and language of each encoding that the bytes may be in.
#[pyfunction]
#[pyo3(signature = (data, /, *, content_type=None, url=None, locale=None, encodings=None))]
pub(crate) fn detect(
    py: Python,
    data: Data,
    content_type: Option<Header>,
    url: Option<&Bound<PyString>>,
    locale: Option<&str>,
    encodings: Option<Encodings>,
) -> PyResult<Vec<(&'static str, f64, Option<&'static str>)>> {
    let sniffer =
        Options { content_type, url, locale, encodings, ..Options::default() }.sniffer()?;
    let candidates = data.read(py, |bytes| sniffer.candidates(bytes));
    Ok(candidates
        .iter()
        .map(|guess| (guess.encoding.name(), rounded(guess.confidence), guess.language))
        .collect())
}

/// The contents of any buffer, with the TypeError of `decode` for anything else.
#[pyfunction]
pub(crate) fn to_bytes(py: Python, data: Data) -> Bound<PyBytes> {
    data.to_bytes(py)
}

/// The bytes of `text`, or None if the encoding lacks one of its characters.
#[pyfunction]
pub(crate) fn encode(text: &Bound<PyString>, encoding: &str) -> PyResult<Option<Vec<u8>>> {
    let encoding: Encoding = encoding.parse().map_err(exception)?;
    Ok(text.to_str().ok().and_then(|text| Some(encoding.encode(text).ok()?.into_owned())))
}

/// The name of the encoding that a label means, or None.
#[pyfunction]
pub(crate) fn encoding_name(label: &str) -> Option<&'static str> {
    label.parse().ok().map(Encoding::name)
}

/// Each decodable encoding's name, its labels, and whether it is prohibited in markup.
#[pyfunction]
pub(crate) fn encodings() -> Vec<(&'static str, Vec<&'static str>, bool)> {
    let describe = |one: Encoding| (one.name(), one.labels().to_vec(), one.is_prohibited());
    Encoding::all().filter(|one| one.status() != Status::Unsupported).map(describe).collect()
}
