//! The options that the decoding functions share, and the library's errors as Python's.

use std::borrow::Cow;

use bukva::{Encoding, Error, Policy, Sniffer};
use pyo3::exceptions::{PyLookupError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::data::wrong_type;

pyo3::create_exception!(
    bukva,
    ProhibitedEncodingError,
    PyValueError,
    "The bytes are in an encoding that can hide markup, such as UTF-7, and it was not asked for.\n\n\
     Its `encoding` is that encoding's name."
);

pub(crate) fn exception(error: Error) -> PyErr {
    let Error::Prohibited(encoding) = error else {
        return PyLookupError::new_err(error.to_string());
    };
    let advice = match encoding.status() {
        bukva::Status::Unsupported => String::new(),
        _ => format!(" (encoding='{encoding}')"),
    };
    let exception = ProhibitedEncodingError::new_err(format!("{error}{advice}"));
    let named = Python::attach(|py| exception.value(py).setattr("encoding", encoding.name()));
    named.err().unwrap_or(exception)
}

/// A header's value, as `str` or `bytes`.
pub(crate) struct Header<'a>(pub(crate) Cow<'a, [u8]>);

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

/// The names of some encodings, in any iterable.
pub(crate) struct Encodings(Vec<Encoding>);

impl FromPyObject<'_, '_> for Encodings {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            return Err(wrong_type("a list of names", &object, "to name one, use `encoding`"));
        }
        let mut encodings = Vec::new();
        for name in object.try_iter()? {
            encodings.push(name?.extract::<&str>()?.parse().map_err(exception)?);
        }
        if encodings.is_empty() {
            return Err(PyValueError::new_err("encodings is empty; pass None to allow them all"));
        }
        Ok(Self(encodings))
    }
}

/// What to do about malformed bytes, binary data and a doubtful guess.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errors {
    Replace,
    Strict,
}

impl FromPyObject<'_, '_> for Errors {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        match object.extract::<&str>()? {
            "replace" => Ok(Self::Replace),
            "strict" => Ok(Self::Strict),
            other => Err(PyValueError::new_err(format!(
                "errors must be 'replace' or 'strict', not {other:?}"
            ))),
        }
    }
}

pub(crate) fn policy(browser: bool) -> Policy {
    if browser { Policy::Browser } else { Policy::Recover }
}

/// What the caller knows besides the bytes.
#[derive(Default)]
pub(crate) struct Options<'a, 'py> {
    pub(crate) content_type: Option<Header<'a>>,
    pub(crate) url: Option<&'a Bound<'py, PyString>>,
    pub(crate) locale: Option<&'a str>,
    pub(crate) encoding: Option<&'a str>,
    pub(crate) encodings: Option<Encodings>,
    pub(crate) browser: bool,
}

impl Options<'_, '_> {
    #[inline(always)]
    pub(crate) fn sniffer(self) -> PyResult<Sniffer> {
        let mut sniffer = Sniffer::new().policy(policy(self.browser));
        if let Some(Header(value)) = self.content_type {
            sniffer = sniffer.content_type(value);
        }
        if let Some(url) = self.url {
            sniffer = sniffer.url(&url.to_string_lossy());
        }
        if let Some(locale) = self.locale {
            sniffer = sniffer.locale(locale);
        }
        if let Some(name) = self.encoding {
            sniffer = sniffer.encoding(name.parse().map_err(exception)?);
        }
        if let Some(Encodings(encodings)) = self.encodings {
            sniffer = sniffer.encodings(encodings);
        }
        Ok(sniffer)
    }
}
