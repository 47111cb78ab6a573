//! The one-line header of a record in ARC, the Internet Archive's format before WARC.
//!
//! Version 1 has `URL IP-address date type length`. Version 2 has five more fields before the length.
//! Crawlers have left spaces in the URL and in the type, so the fields are found from the date.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter};

use crate::header;

/// The longest header line that is recognised.
pub(crate) const MAX_LINE_SIZE: usize = 32 << 10;

pub(crate) struct Line<'a> {
    /// With its line end.
    pub(crate) size: usize,
    pub(crate) url: &'a [u8],
    ip_address: &'a [u8],
    date: &'a [u8],
    pub(crate) content_type: Option<&'a [u8]>,
    pub(crate) length: &'a [u8],
}

impl<'a> Line<'a> {
    /// The header that starts `bytes`, if one does.
    pub(crate) fn parse(bytes: &'a [u8]) -> Option<Self> {
        const LONGEST_SCHEME: usize = 16;
        let scheme =
            bytes.iter().take(LONGEST_SCHEME).position(|byte| !byte.is_ascii_alphanumeric())?;
        if !bytes[0].is_ascii_alphabetic() || bytes[scheme] != b':' {
            return None;
        }
        let size = memchr(b'\n', &bytes[..bytes.len().min(MAX_LINE_SIZE)])? + 1;
        let line = bytes[..size].trim_ascii_end();
        let length = line.rsplit(|&byte| byte == b' ').next()?;
        // Some writers put -1 for a length that they did not know.
        header::number(length.strip_prefix(b"-").unwrap_or(length))?;
        let line = &line[..line.len() - length.len()];
        memchr_iter(b' ', line).find_map(|at| {
            let mut words = line[at + 1..].split(|&byte| byte == b' ');
            let (ip_address, date) = (words.next()?, words.next()?);
            let content_type = words.next().filter(|word| !word.is_empty());
            let is_date = (8..=18).contains(&date.len()) && header::number(date).is_some();
            let is_address = |byte: &u8| byte.is_ascii_hexdigit() || b".:-".contains(byte);
            let fields = Self { size, url: &line[..at], ip_address, date, content_type, length };
            (is_date && ip_address.iter().all(is_address)).then_some(fields)
        })
    }

    /// The WARC-Type that stands for this record.
    pub(crate) fn record_type(&self) -> &'static [u8] {
        if self.url.starts_with(b"filedesc:") { b"warcinfo" } else { b"response" }
    }

    /// The WARC fields that mean the same.
    pub(crate) fn as_warc(&self) -> Vec<(&'a [u8], Cow<'a, [u8]>)> {
        let mut fields = vec![
            (&b"WARC-Type"[..], self.record_type().into()),
            (b"WARC-Target-URI", self.url.into()),
            (b"WARC-IP-Address", self.ip_address.into()),
            (b"WARC-Date", self.date().into()),
            (b"Content-Length", self.length.into()),
        ];
        if let Some(content_type) = self.content_type {
            fields.push((b"WARC-Identified-Payload-Type", content_type.into()));
        }
        fields
    }

    /// The date as WARC writes it. The oldest crawls leave out the seconds.
    pub(crate) fn date(&self) -> Vec<u8> {
        let mut digits = self.date.iter().copied();
        let fill = |&byte: &u8| if byte == b'#' { digits.next().unwrap_or(b'0') } else { byte };
        b"####-##-##T##:##:##Z".iter().map(fill).collect()
    }
}

/// Where each header in `bytes` starts, if `bytes` start a line.
pub(crate) fn record_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let line_starts = [0].into_iter().chain(memchr_iter(b'\n', bytes).map(|end| end + 1));
    line_starts.filter(|&at| Line::parse(&bytes[at..]).is_some())
}
