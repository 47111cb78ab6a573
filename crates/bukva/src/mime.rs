//! Content-Type, as <https://fetch.spec.whatwg.org/#content-type-header> reads it.

use std::borrow::Cow;

use crate::Kind;

/// The parts of a Content-Type that matter for decoding.
///
/// ```
/// use bukva::{Kind, MediaType};
///
/// let media_type = MediaType::parse(b"Text/HTML; charset=\"koi8-r\", text/html").unwrap();
/// assert!(media_type.is("text/html"));
/// assert_eq!(media_type.kind(), Some(Kind::Html));
/// assert_eq!(media_type.charset(), Some(&b"koi8-r"[..]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MediaType<'a> {
    essence: &'a [u8],
    charset: Option<Cow<'a, [u8]>>,
}

impl<'a> MediaType<'a> {
    /// Reads a header's value, or the values of several headers joined by commas.
    pub fn parse(header: &'a [u8]) -> Option<Self> {
        if let Some(label) =
            header.strip_prefix(b"text/html; charset=").filter(|label| is_token(label))
        {
            // Most headers are spelt so, and parsing one takes longer than decoding a short page.
            return Some(Self { essence: b"text/html", charset: Some(label.into()) });
        }
        let pieces =
            split_list(header).filter_map(Self::parse_one).filter(|piece| !piece.is("*/*"));
        // Fetch carries the first charset of a run of one type forward; browsers carry the latest.
        pieces.reduce(|earlier, later| match later.charset {
            None if later.essence.eq_ignore_ascii_case(earlier.essence) => earlier,
            _ => later,
        })
    }

    /// <https://mimesniff.spec.whatwg.org/#parse-a-mime-type>
    fn parse_one(piece: &'a [u8]) -> Option<Self> {
        let (essence, mut rest) = split_before(trim_start(trim_end(piece)), |byte| byte == b';');
        let essence = trim_end(essence);
        let (group, subtype) = split_before(essence, |byte| byte == b'/');
        if !is_token(group) || !is_token(subtype.get(1..)?) {
            return None;
        }
        let mut charset = None;
        while charset.is_none() && !rest.is_empty() {
            let name;
            (name, rest) = split_before(trim_start(&rest[1..]), |byte| matches!(byte, b';' | b'='));
            let Some(after_sign) = rest.strip_prefix(b"=") else { continue };
            let quoted = quoted_length(after_sign);
            let plain;
            (plain, rest) = split_before(&after_sign[quoted..], |byte| byte == b';');
            if name.eq_ignore_ascii_case(b"charset") {
                let value = match quoted {
                    0 => Some(trim_end(plain)).filter(|label| !label.is_empty()).map(Cow::Borrowed),
                    _ => Some(Cow::Owned(unquote(&after_sign[1..quoted]))),
                };
                charset = value.filter(|label| {
                    label.iter().all(|&byte| byte == b'\t' || !byte.is_ascii_control())
                });
            }
        }
        Some(Self { essence, charset })
    }

    /// Whether the type and subtype are `essence`, in any letter case.
    pub fn is(&self, essence: &str) -> bool {
        self.essence.eq_ignore_ascii_case(essence.as_bytes())
    }

    /// The type and subtype, in lower case.
    pub fn essence(&self) -> String {
        String::from_utf8_lossy(self.essence).to_ascii_lowercase()
    }

    /// The `charset` parameter as it was written, less its quotes.
    pub fn charset(&self) -> Option<&[u8]> {
        self.charset.as_deref()
    }

    /// The kind of text that this type names, or `None` if it names no text.
    pub fn kind(&self) -> Option<Kind> {
        Kind::of_essence(self.essence)
    }
}

/// The pieces between commas that are outside quotes.
fn split_list(header: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(header);
    std::iter::from_fn(move || {
        let list = rest?;
        let mut end = 0;
        while list.get(end).is_some_and(|&byte| byte != b',') {
            end += quoted_length(&list[end..]).max(1);
        }
        rest = list.get(end + 1..);
        Some(&list[..end])
    })
}

/// The length of the quoted string that `bytes` starts with, if any. An unclosed one takes all.
fn quoted_length(bytes: &[u8]) -> usize {
    if bytes.first() != Some(&b'"') {
        return 0;
    }
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' {
            break;
        }
    }
    at.min(bytes.len())
}

fn unquote(after_quote: &[u8]) -> Vec<u8> {
    let mut bytes = after_quote.iter().copied();
    std::iter::from_fn(|| match bytes.next()? {
        b'"' => None,
        b'\\' => bytes.next().or(Some(b'\\')),
        byte => Some(byte),
    })
    .collect()
}

fn split_before(bytes: &[u8], is_end: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().position(|&byte| is_end(byte)).unwrap_or(bytes.len()))
}

fn is_token(bytes: &[u8]) -> bool {
    let is_allowed = |byte: &u8| {
        matches!(byte, b'!' | b'#'..=b'\'' | b'*' | b'+' | b'-' | b'.' | b'^'..=b'`' | b'|' | b'~')
            || byte.is_ascii_alphanumeric()
    };
    !bytes.is_empty() && bytes.iter().all(is_allowed)
}

/// HTTP's white space, which unlike HTML's has no form feed.
fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\n' | b'\r' | b' ')
}

fn trim_start(bytes: &[u8]) -> &[u8] {
    split_before(bytes, |byte| !is_space(byte)).1
}

fn trim_end(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}
