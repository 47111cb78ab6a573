//! A page, and how it is made from a record's bytes.

mod body;
mod class;
mod escape;
mod headers;
mod json;
mod read;
mod response;

use std::borrow::Cow;

use bukva::{Encoding, Verdict};
pub use headers::Headers;
pub(crate) use read::{read, read_text};

/// A decoded page. It may borrow what needed no decoding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page<'a, Text = Cow<'a, str>> {
    /// The WARC-Target-URI, without the angle brackets that some crawlers put around it.
    pub url: Option<Cow<'a, str>>,
    /// The WARC-Date, as written. An ARC date is put in the same form.
    pub date: Option<Cow<'a, str>>,
    /// The WARC-Record-ID, as written. ARC has none.
    pub record_id: Option<Cow<'a, str>>,
    /// The HTTP status. A resource record has none.
    pub status: Option<u16>,
    /// The Content-Type that the page was served with.
    pub content_type: Option<Cow<'a, str>>,
    /// Which encoding it was read in, and why.
    pub verdict: Verdict,
    /// Whether this may be only part of the text: the crawler stopped, or the record is damaged.
    pub cut: bool,
    /// Where in the file to start reading, to find this record again: [`Offset::file`](crate::Offset).
    pub offset: u64,
    /// The record's header.
    pub warc_headers: Headers<'a>,
    /// The response's header. It is empty if `status` is `None`.
    pub http_headers: Headers<'a>,
    /// The text.
    pub text: Text,
}

impl<Text> Page<'_, Text> {
    /// The verdict's confidence to four decimal places, so that it prints as 0.99.
    pub fn confidence(&self) -> f64 {
        (f64::from(self.verdict.confidence) * 1e4).round() / 1e4
    }
}

impl Page<'_> {
    pub(crate) fn into_owned(self) -> Page<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        Page {
            url: self.url.map(own),
            date: self.date.map(own),
            record_id: self.record_id.map(own),
            content_type: self.content_type.map(own),
            warc_headers: self.warc_headers.into_owned(),
            http_headers: self.http_headers.into_owned(),
            text: own(self.text),
            ..self
        }
    }
}

/// A field's value. WARC says UTF-8, but crawlers copy addresses and headers as they come.
fn text(value: Cow<[u8]>) -> Cow<str> {
    let read = |bytes| match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => Encoding::WINDOWS_1252.decode(bytes),
    };
    match value {
        Cow::Borrowed(bytes) => read(bytes),
        Cow::Owned(bytes) => text(bytes[..].into()).into_owned().into(),
    }
}
