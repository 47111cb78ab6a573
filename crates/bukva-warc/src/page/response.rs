//! The HTTP response in a record's block.

use std::borrow::Cow;

use crate::header::{self, MAX_HEADER_SIZE, Repeats, is_response_start};
use crate::{Skip, coding};

const PARTIAL_CONTENT: u16 = 206;

/// How much longer a short body can be when packed than when not.
const CODING_OVERHEAD: u64 = 1024;

type Value<'a> = Option<Cow<'a, [u8]>>;

#[derive(Default)]
pub(super) struct Response<'a> {
    pub(super) status: Option<u16>,
    pub(super) content_type: Value<'a>,
    content_length: Value<'a>,
    content_range: Value<'a>,
    /// Common Crawl unpacks bodies, and keeps the Content-Length and Content-Encoding under other names.
    served_length: Value<'a>,
    served_coding: Value<'a>,
    pub(super) head: &'a [u8],
    /// The content codings and the transfer codings.
    codings: [Value<'a>; 2],
    pub(super) body: &'a [u8],
}

impl<'a> Response<'a> {
    /// Content that was stored on its own.
    pub(super) fn headless(content_type: Value<'a>, body: &'a [u8]) -> Self {
        Self { content_type, body, ..Self::default() }
    }

    /// Reads the final response, which may follow a `100 Continue` or `103 Early Hints`.
    pub(super) fn parse(block: &'a [u8]) -> Result<Self, Skip> {
        let window = &block[..block.len().min(MAX_HEADER_SIZE)];
        let mut start = 0;
        loop {
            let Some(size) = header::size(&window[start..]) else {
                let too_large = window.len() == MAX_HEADER_SIZE;
                return Err(if too_large { Skip::HeaderTooLarge } else { Skip::Damaged });
            };
            let (head, body) = block[start..].split_at(size);
            let status = status(head);
            if !matches!(status, Some(100..200)) || !is_response_start(body) {
                return Ok(Self::with_head(status, head, body));
            }
            start += size;
        }
    }

    fn with_head(status: Option<u16>, head: &'a [u8], body: &'a [u8]) -> Self {
        const FIELDS: [&str; 7] = [
            "content-type",
            "content-length",
            "content-range",
            "x-crawler-content-length",
            "x-crawler-content-encoding",
            "content-encoding",
            "transfer-encoding",
        ];
        let [
            content_type,
            content_length,
            content_range,
            served_length,
            served_coding,
            codings @ ..,
        ] = header::values(head, FIELDS, Repeats::Join);
        Self {
            status,
            content_type,
            content_length,
            content_range,
            served_length,
            served_coding,
            head,
            codings,
            body,
        }
    }

    /// The codings, in the order that the server applied them.
    pub(super) fn codings(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.codings.iter().flatten().flat_map(|list| coding::names(list))
    }

    /// Whether the head tells of more content than the body has.
    pub(super) fn is_partial(&self) -> bool {
        let is_short = |length: &Value, margin: u64| {
            let length = length.as_deref().and_then(|list| header::list(list).next_back());
            let length = length.and_then(header::number).unwrap_or(0);
            // An empty body answers a HEAD request.
            (1..length.saturating_sub(margin)).contains(&(self.body.len() as u64))
        };
        // A coded body may have been unpacked since.
        is_short(&self.content_length, 0) && self.codings().next().is_none()
            || is_short(
                &self.served_length,
                if self.served_coding.is_some() { CODING_OVERHEAD } else { 0 },
            )
            || self.status == Some(PARTIAL_CONTENT) && self.covers_all() != Some(true)
    }

    /// Whether the Content-Range is of the whole, as `bytes 0-99/100` is.
    fn covers_all(&self) -> Option<bool> {
        let range = str::from_utf8(self.content_range.as_deref()?).ok()?;
        let (last, length) = range.split_once(" 0-")?.1.split_once('/')?;
        Some(last.parse::<u64>().ok()?.checked_add(1)? == length.parse::<u64>().ok()?)
    }
}

fn status(head: &[u8]) -> Option<u16> {
    let code = head.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).nth(1)?;
    header::number(code)?.try_into().ok()
}
