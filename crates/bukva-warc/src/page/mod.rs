//! From a record's bytes to its page.

mod body;
mod class;
mod escape;
mod json;
mod response;

use std::borrow::Cow;

use bukva::{Encoding, Error, Sniffer, Verdict};
use class::Class;
pub(crate) use class::looks_like_text;
use response::Response;

use crate::frame::{Content, Frame};
use crate::header::{self, Repeats, is_response_start, starts_ignoring_case};
use crate::{Damage, Options, Record, Skip};

type Decoded<Text> = Result<(Text, Verdict), Error>;

/// A decoded page. It may borrow what needed no decoding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page<'a, Text = Cow<'a, str>> {
    /// The WARC-Target-URI, without the angle brackets that some crawlers put around it.
    pub url: Option<Cow<'a, str>>,
    /// The WARC-Date, as written.
    pub date: Option<Cow<'a, str>>,
    /// The WARC-Record-ID, as written.
    pub record_id: Option<Cow<'a, str>>,
    /// The HTTP status. A resource record has none.
    pub status: Option<u16>,
    /// The Content-Type that the page was served with.
    pub content_type: Option<Cow<'a, str>>,
    /// Which encoding it was read in, and why.
    pub verdict: Verdict,
    /// Whether this may be only part of the text: the crawler stopped, or the record is damaged.
    pub cut: bool,
    /// The text.
    pub text: Text,
}

impl Page<'_> {
    pub(crate) fn into_owned(self) -> Page<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        Page {
            url: self.url.map(own),
            date: self.date.map(own),
            record_id: self.record_id.map(own),
            content_type: self.content_type.map(own),
            text: own(self.text),
            ..self
        }
    }
}

/// Decodes a page's bytes to UTF-8.
pub(crate) fn to_utf8<'a>(sniffer: &Sniffer, bytes: &'a [u8]) -> Decoded<Cow<'a, str>> {
    sniffer.decode(bytes).map(|document| (document.text, document.verdict))
}

/// Reads a record. A body that had a coding is left in `unpacked`, for the text to borrow.
pub(crate) fn read<'a, Text>(
    frame: Frame<&'a [u8]>,
    options: &Options,
    unpacked: &'a mut Vec<u8>,
    decode: impl FnOnce(&Sniffer, &'a [u8]) -> Decoded<Text>,
) -> Record<'a, Text> {
    let Frame { offset, content, mut damage } = frame;
    let page = content.and_then(|it| read_page(it, options, &mut damage, unpacked, decode));
    if matches!(page, Err(Skip::Damaged)) {
        damage.get_or_insert(Damage::Response);
    }
    Record { offset, page, damage }
}

fn read_page<'a, Text>(
    content: Content<&'a [u8]>,
    options: &Options,
    damage: &mut Option<Damage>,
    unpacked: &'a mut Vec<u8>,
    decode: impl FnOnce(&Sniffer, &'a [u8]) -> Decoded<Text>,
) -> Result<Page<'a, Text>, Skip> {
    const FIELDS: [&str; 8] = [
        "warc-type",
        "warc-target-uri",
        "warc-date",
        "warc-record-id",
        "content-type",
        "warc-identified-payload-type",
        "warc-truncated",
        "warc-segment-number",
    ];
    let (header, block) = content.bytes.split_at(content.header_size);
    let [record_type, url, date, record_id, block_type, identified_type, truncated, segment] =
        header::values(header, FIELDS, Repeats::Last);
    let response = response(record_type.as_deref().unwrap_or_default(), block_type, block)?;

    // A crawler's own finding stands in for a missing type, and the bytes for both.
    let types = [&response.content_type, &identified_type];
    let class = types.into_iter().flatten().find_map(|it| Class::of_type(it));
    class.map_or(Ok(()), |class| class.admit(options))?;
    if content.oversized {
        return Err(Skip::PageTooLarge);
    }
    let body = body::unpack(response.body, response.codings(), options.max_page_size)?;
    if class.is_none() {
        Class::of_bytes(&body.bytes).admit(options)?;
    }
    // A crawler that stops on purpose, or goes on in another record, says so, and this one is sound.
    let is_meant_to_stop = truncated.is_some() || segment.is_some();
    if body.cut && !is_meant_to_stop {
        damage.get_or_insert(Damage::Response);
    }

    let url = url.map(|url| without_brackets(text(url)));
    let mut sniffer = Sniffer::new().policy(options.policy);
    if let Some(content_type) = &response.content_type {
        sniffer = sniffer.content_type(content_type);
    }
    if let Some(url) = &url {
        sniffer = sniffer.url(url);
    }
    let bytes = match body.bytes {
        Cow::Borrowed(bytes) => bytes,
        Cow::Owned(bytes) => {
            *unpacked = bytes;
            unpacked
        }
    };
    let (page_text, verdict) = decode(&sniffer, bytes).map_err(|_| Skip::ProhibitedEncoding)?;
    if verdict.is_binary() {
        return Err(Skip::NotText);
    }
    Ok(Page {
        url,
        date: date.map(text),
        record_id: record_id.map(text),
        status: response.status,
        cut: damage.is_some() || is_meant_to_stop || response.is_partial(),
        content_type: response.content_type.map(text),
        verdict,
        text: page_text,
    })
}

/// The content of a record of this type.
fn response<'a>(
    record_type: &[u8],
    block_type: Option<Cow<'a, [u8]>>,
    block: &'a [u8],
) -> Result<Response<'a>, Skip> {
    let is = |name: &str| record_type.eq_ignore_ascii_case(name.as_bytes());
    if is("response") && is_response_start(block) {
        Response::parse(block.trim_ascii_start())
    } else if is("response") || is("resource") || is("conversion") {
        // HTTP/0.9 has no head, and its record's type is not that of its content.
        let content_type = block_type.filter(|it| !starts_ignoring_case(it, "application/http"));
        Ok(Response::headless(content_type, block))
    } else {
        Err(if is("revisit") { Skip::Revisit } else { Skip::NotAResponse })
    }
}

fn without_brackets(url: Cow<str>) -> Cow<str> {
    let inner = url.strip_prefix('<').and_then(|url| url.strip_suffix('>'));
    inner.map(str::to_owned).map_or(url, Cow::Owned)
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
