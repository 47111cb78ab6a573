//! From a record's bytes to its page.

use std::borrow::Cow;

use bukva::{Error, Kind, MediaType, Repairer, Sniffer, Verdict};

use super::class::Class;
use super::response::Response;
use super::{Headers, Page, body, text};
use crate::frame::{Content, Frame};
use crate::header::{self, Repeats, is_response_start, starts_ignoring_case};
use crate::{Damage, Options, Record, Skip, arc};

/// The schemes under which crawlers store their own lookups, logs and reports.
const CRAWLER_SCHEMES: [&str; 4] = ["dns:", "metadata:", "urn:", "whois:"];

type Decoded<Text> = Result<(Text, Verdict), Error>;
type Value<'a> = Option<Cow<'a, [u8]>>;

/// Reads a record into UTF-8.
pub(crate) fn read_text<'a>(
    frame: Frame<&'a [u8]>,
    options: &Options,
    unpacked: &'a mut Vec<u8>,
) -> Record<'a> {
    read(frame, options, unpacked, |sniffer, bytes| {
        let mut document = sniffer.decode(bytes)?;
        if options.repair && !document.text.is_ascii() {
            let mut repairer = Repairer::for_kind(sniffer.document_kind());
            let mut mended = String::with_capacity(document.text.len());
            repairer.push(&document.text, &mut mended);
            repairer.finish(&mut mended);
            document.text = mended.into();
        }
        Ok((document.text, document.verdict))
    })
}

/// Reads a record. A body that had a coding is left in `unpacked`, for the text to borrow.
pub(crate) fn read<'a, Text>(
    frame: Frame<&'a [u8]>,
    options: &Options,
    unpacked: &'a mut Vec<u8>,
    decode: impl FnOnce(&Sniffer, &'a [u8]) -> Decoded<Text>,
) -> Record<'a, Text> {
    let Frame { offset, content, mut damage } = frame;
    let page = content.and_then(|content| {
        read_page(content, offset.file, options, &mut damage, unpacked, decode)
    });
    if matches!(page, Err(Skip::Damaged)) {
        damage.get_or_insert(Damage::Response);
    }
    Record { offset, page, damage }
}

fn read_page<'a, Text>(
    content: Content<&'a [u8]>,
    offset: u64,
    options: &Options,
    damage: &mut Option<Damage>,
    unpacked: &'a mut Vec<u8>,
    decode: impl FnOnce(&Sniffer, &'a [u8]) -> Decoded<Text>,
) -> Result<Page<'a, Text>, Skip> {
    let (header, block) = content.bytes.split_at(content.header_size);
    let fields = Fields::of(header);
    let response = fields.response(block)?;
    if options.status.is_some_and(|set| !response.status.is_some_and(|code| set.contains(code))) {
        return Err(Skip::OtherStatus);
    }

    let url = fields.url.clone().map(|url| without_brackets(text(url)));
    let (content_type, class) = fields.true_type(response.content_type.as_deref());
    let is_crawlers = |url: &str| {
        CRAWLER_SCHEMES.iter().any(|scheme| starts_ignoring_case(url.as_bytes(), scheme))
    };
    if class != Some(Class::Html) && url.as_deref().is_some_and(is_crawlers) {
        return Err(Skip::NotAResponse);
    }
    let is_wet = fields.is("conversion") && class == Some(Class::OtherText);
    let all_text = options.all_text || options.wet && is_wet;
    class.map_or(Ok(()), |class| class.admit(all_text))?;
    if content.oversized {
        return Err(Skip::PageTooLarge);
    }
    let body = body::unpack(response.body, response.codings(), options.max_page_size)?;
    if class.is_none() {
        Class::of_bytes(&body.bytes).admit(all_text)?;
    }
    if body.cut && !fields.is_meant_to_stop {
        damage.get_or_insert(Damage::Response);
    }

    let mut sniffer = Sniffer::new().policy(options.policy);
    let has_charset =
        |value| MediaType::parse(value).is_some_and(|parsed| parsed.charset().is_some());
    match content_type.as_deref() {
        Some(value) if is_wet && !has_charset(value) => sniffer = sniffer.kind(Kind::Utf8Text),
        Some(value) => sniffer = sniffer.content_type(value),
        None => {}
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
        date: fields.date.map(text),
        record_id: fields.record_id.map(text),
        status: response.status,
        cut: damage.is_some() || fields.is_meant_to_stop || response.is_partial(),
        content_type: response.content_type.map(text),
        verdict,
        offset,
        warc_headers: Headers::new(header),
        http_headers: Headers::new(response.head),
        text: page_text,
    })
}

/// What a page needs from its record's header.
#[derive(Default)]
struct Fields<'a> {
    record_type: Value<'a>,
    url: Value<'a>,
    date: Value<'a>,
    record_id: Value<'a>,
    block_type: Value<'a>,
    /// What the crawler found the content to be.
    identified_type: Value<'a>,
    /// Whether the crawler stopped on purpose, or went on in another record.
    is_meant_to_stop: bool,
}

impl<'a> Fields<'a> {
    fn of(header: &'a [u8]) -> Self {
        const NAMES: [&str; 8] = [
            "warc-type",
            "warc-target-uri",
            "warc-date",
            "warc-record-id",
            "content-type",
            "warc-identified-payload-type",
            "warc-truncated",
            "warc-segment-number",
        ];
        if let Some(line) = arc::Line::parse(header) {
            return Self {
                record_type: Some(line.record_type().into()),
                url: Some(line.url.into()),
                date: Some(line.date().into()),
                identified_type: line.content_type.map(Cow::from),
                ..Self::default()
            };
        }
        let [record_type, url, date, record_id, block_type, identified_type, truncated, segment] =
            header::values(header, NAMES, Repeats::Last);
        let is_meant_to_stop = truncated.is_some() || segment.is_some();
        Self { record_type, url, date, record_id, block_type, identified_type, is_meant_to_stop }
    }

    fn is(&self, record_type: &str) -> bool {
        self.record_type
            .as_ref()
            .is_some_and(|own| own.eq_ignore_ascii_case(record_type.as_bytes()))
    }

    /// The content in this record's block.
    fn response(&self, block: &'a [u8]) -> Result<Response<'a>, Skip> {
        if self.is("response") && is_response_start(block) {
            Response::parse(block.trim_ascii_start())
        } else if self.is("response") || self.is("resource") || self.is("conversion") {
            // HTTP/0.9 has no head, and its record's type is not that of its content.
            let is_content = |value: &Cow<[u8]>| !starts_ignoring_case(value, "application/http");
            Ok(Response::headless(self.block_type.clone().filter(is_content), block))
        } else {
            Err(if self.is("revisit") { Skip::Revisit } else { Skip::NotAResponse })
        }
    }

    /// The Content-Type to decode by, and its class. The crawler's finding stands in for a served
    /// type that is missing or is no text, and for the `text/plain` that servers give to HTML.
    fn true_type<'b>(&self, served: Option<&'b [u8]>) -> (Value<'b>, Option<Class>) {
        let served_class = served.and_then(Class::of_type);
        if served_class != Some(Class::Html)
            && let Some(identified) = self.identified_type.as_deref()
            && let Some(class) = Class::of_type(identified)
            && let Some(identified) = MediaType::parse(identified)
        {
            let parsed = served.and_then(MediaType::parse);
            let is_plain = parsed.as_ref().is_some_and(|served| served.is("text/plain"));
            if served_class != Some(Class::OtherText) || is_plain && class == Class::Html {
                let mut value = identified.essence().into_bytes();
                if let Some(charset) = parsed.as_ref().and_then(MediaType::charset) {
                    value.extend(b"; charset=".iter().chain(charset));
                }
                return (Some(value.into()), Some(class));
            }
        }
        (served.map(Cow::Borrowed), served_class)
    }
}

fn without_brackets(url: Cow<str>) -> Cow<str> {
    let inner = url.strip_prefix('<').and_then(|url| url.strip_suffix('>'));
    inner.map(str::to_owned).map_or(url, Cow::Owned)
}
