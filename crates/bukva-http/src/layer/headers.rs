//! Reading and rewriting headers. Section numbers are those of RFC 9110.

use bukva::{Encoding, MediaType};
use http::header::{
    ACCEPT_RANGES, CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH,
    CONTENT_TYPE, ETAG,
};
use http::{HeaderMap, HeaderName, HeaderValue};

/// The Content-Type of a response that the layer may work on.
pub(super) struct TextType {
    /// The values of all such headers, joined.
    pub value: Vec<u8>,
    essence: String,
    /// Whether the application named a charset, even one that means nothing.
    pub has_charset: bool,
}

impl TextType {
    /// `None` for what is not text, cannot be read, or must not be changed.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        let values: Vec<_> =
            headers.get_all(CONTENT_TYPE).iter().map(HeaderValue::as_bytes).collect();
        let value = values.join(&b", "[..]);
        let media_type = MediaType::parse(&value).filter(|parsed| parsed.kind().is_some())?;
        let (essence, has_charset) = (media_type.essence(), media_type.charset().is_some());
        // These are UTF-8 whatever a header says, and an event must never wait.
        let is_fixed = essence == "text/event-stream" || essence.contains("json");
        let is_coded =
            list(headers, CONTENT_ENCODING).any(|coding| !coding.eq_ignore_ascii_case(b"identity"));
        let is_readable = !is_fixed && !is_coded && !forbids_transforming(headers);
        is_readable.then_some(Self { value, essence, has_charset })
    }

    /// Whether a browser reads this in its page's encoding, for want of a charset.
    pub fn inherits(&self) -> bool {
        self.essence == "text/css" || self.essence.ends_with("script")
    }

    /// Whether a browser already takes `encoding` from this header.
    pub fn names(&self, encoding: Encoding) -> bool {
        names(&self.value, encoding)
    }

    /// Sets the charset, keeping any other parameters where that can safely be done.
    pub fn label(&self, headers: &mut HeaderMap, encoding: Encoding) {
        let charset = format!("; charset={}", encoding.name().to_ascii_lowercase());
        let is_kept = |part: &&[u8]| {
            let name = part.trim_ascii_start().to_ascii_lowercase();
            !name.is_empty() && !name.starts_with(b"charset")
        };
        let kept: Vec<_> = self.value.split(|&byte| byte == b';').filter(is_kept).collect();
        let mut value = [&kept.join(&b';'), charset.as_bytes()].concat();
        if value.contains(&b',') || !names(&value, encoding) {
            value = [self.essence.as_bytes(), charset.as_bytes()].concat();
        }
        headers.extend(HeaderValue::from_bytes(&value).map(|value| (Some(CONTENT_TYPE), value)));
    }
}

fn names(content_type: &[u8], encoding: Encoding) -> bool {
    let named =
        || Encoding::for_label(str::from_utf8(MediaType::parse(content_type)?.charset()?).ok()?);
    named() == Some(encoding)
}

/// The members of a comma-separated header.
pub(crate) fn list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &[u8]> {
    let values = headers.get_all(name).into_iter();
    let members = values.flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    members.map(<[u8]>::trim_ascii).filter(|member| !member.is_empty())
}

/// `Cache-Control: no-transform` (7.7).
pub(super) fn forbids_transforming(headers: &HeaderMap) -> bool {
    list(headers, CACHE_CONTROL).any(|directive| directive.eq_ignore_ascii_case(b"no-transform"))
}

/// A file that is saved must keep its bytes, as it keeps no header. Any disposition but `inline`
/// saves it (RFC 6266, 4.2).
pub(super) fn is_download(headers: &HeaderMap) -> bool {
    let value = headers.get(CONTENT_DISPOSITION).map_or(&[][..], HeaderValue::as_bytes);
    let disposition = value.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii();
    let is_missing = disposition.is_empty() || disposition.contains(&b'=');
    !is_missing && !disposition.eq_ignore_ascii_case(b"inline")
}

pub(super) fn is_multipart_range(headers: &HeaderMap) -> bool {
    let media_type = headers.get(CONTENT_TYPE).and_then(|value| MediaType::parse(value.as_bytes()));
    media_type.is_some_and(|media_type| media_type.is("multipart/byteranges"))
}

pub(super) fn content_length(headers: &HeaderMap) -> Option<u64> {
    headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

/// A cache copies the headers of a 304 over those that the layer rewrote (RFC 9111, 3.2).
pub(super) fn describe_not_modified(headers: &mut HeaderMap, is_transcoded: bool) {
    if TextType::of(headers).is_some() {
        headers.remove(CONTENT_TYPE);
    }
    if is_transcoded {
        describe_transcoded(headers, None);
    }
}

/// Takes back all that the headers say of the old bytes.
pub(super) fn describe_transcoded(headers: &mut HeaderMap, length: Option<usize>) {
    match length {
        Some(length) => headers.insert(CONTENT_LENGTH, length.into()),
        None => headers.remove(CONTENT_LENGTH),
    };
    headers.remove(ACCEPT_RANGES);
    remove_digests(headers);
    headers.extend(weakened_tag(headers).map(|tag| (Some(ETAG), tag)));
}

/// The ETag, if it is strong, made weak. That says "the same text in other bytes" (8.8.1): it still
/// matches in If-None-Match, and never in If-Range or If-Match.
pub(super) fn weakened_tag(headers: &HeaderMap) -> Option<HeaderValue> {
    let strong = headers.get(ETAG)?.as_bytes();
    if strong.starts_with(b"W/") {
        return None;
    }
    HeaderValue::from_bytes(&[b"W/", strong].concat()).ok()
}

pub(super) fn remove_digests(headers: &mut HeaderMap) {
    for name in ["content-digest", "content-md5", "digest", "repr-digest"] {
        headers.remove(name);
    }
}
