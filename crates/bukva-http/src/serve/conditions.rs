//! Conditional and range requests for a file. Section numbers are those of RFC 9110.

use std::ops::Range;
use std::time::{SystemTime, UNIX_EPOCH};

use http::header::{
    ETAG, IF_MATCH, IF_MODIFIED_SINCE, IF_NONE_MATCH, IF_RANGE, IF_UNMODIFIED_SINCE, LAST_MODIFIED,
    RANGE,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request};
use httpdate::HttpDate;

use super::file::Version;
use crate::layer::headers::list;

/// What a request comes to.
pub(super) enum Selection {
    Whole,
    Part(Range<u64>),
    NotModified,
    PreconditionFailed,
    Unsatisfiable,
}

/// What a client can tell a file's version by.
pub(super) struct Validators {
    tag: String,
    modified: HttpDate,
    length: u64,
}

impl Validators {
    pub fn of(version: Version) -> Self {
        // Unpacked backups have dates before 1970, which httpdate refuses, and in the future, which
        // Last-Modified must not be (8.8.2.1).
        let modified = version.modified.min(SystemTime::now()).max(UNIX_EPOCH).into();
        let age =
            version.modified.duration_since(UNIX_EPOCH).unwrap_or_else(|early| early.duration());
        let tag = format!("\"{:x}-{:x}\"", age.as_nanos(), version.length);
        Self { tag, modified, length: version.length }
    }

    pub fn write(self, headers: &mut HeaderMap) {
        for (name, value) in [(ETAG, self.tag), (LAST_MODIFIED, self.modified.to_string())] {
            headers.insert(name, HeaderValue::try_from(value).expect("tags and dates are ASCII"));
        }
    }

    /// Evaluates the conditions of a GET or a HEAD, in the order of 13.2.2.
    pub fn select(&self, request: &Request<()>) -> Selection {
        let headers = request.headers();
        let is_expected = if headers.contains_key(IF_MATCH) {
            list(headers, IF_MATCH).any(|tag| self.matches(tag))
        } else {
            date(headers, IF_UNMODIFIED_SINCE).is_none_or(|since| self.modified <= since)
        };
        if !is_expected {
            return Selection::PreconditionFailed;
        }
        let is_cached = if headers.contains_key(IF_NONE_MATCH) {
            let mut tags = list(headers, IF_NONE_MATCH);
            tags.any(|tag| self.matches(tag.strip_prefix(b"W/").unwrap_or(tag)))
        } else {
            date(headers, IF_MODIFIED_SINCE).is_some_and(|since| self.modified <= since)
        };
        if is_cached {
            return Selection::NotModified;
        }
        let is_current = headers.get(IF_RANGE).is_none_or(|validator| {
            *validator == self.tag || date(headers, IF_RANGE) == Some(self.modified)
        });
        let range = headers.get(RANGE).filter(|_| is_current && request.method() == Method::GET);
        match range.and_then(|range| byte_range(range.to_str().ok()?, self.length)) {
            None => Selection::Whole,
            Some(range) if range.is_empty() => Selection::Unsatisfiable,
            Some(range) => Selection::Part(range),
        }
    }

    fn matches(&self, tag: &[u8]) -> bool {
        tag == b"*" || tag == self.tag.as_bytes()
    }
}

fn date(headers: &HeaderMap, name: HeaderName) -> Option<HttpDate> {
    headers.get(name)?.to_str().ok()?.parse().ok()
}

/// The part of `length` bytes that a Range header asks for (14.1.2), or `None` to ignore the header
/// (14.2): for another unit, bad syntax, several ranges or an empty file.
fn byte_range(header: &str, length: u64) -> Option<Range<u64>> {
    let (unit, range) = header.split_once('=')?;
    if !unit.eq_ignore_ascii_case("bytes") || length == 0 {
        return None;
    }
    match range.trim().split_once('-')? {
        ("", count) => Some(length.saturating_sub(number(count)?)..length),
        (first, "") => Some(number(first)?..length),
        (first, last) => {
            let (first, last) = (number(first)?, number(last)?);
            (first <= last).then(|| first..last.min(length - 1) + 1)
        }
    }
}

/// A number that overflows is still past the end of any file.
fn number(digits: &str) -> Option<u64> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}
