//! What became of a record.

use std::borrow::Cow;
use std::fmt;

use crate::Page;

/// One record, or one unreadable stretch of an archive.
#[derive(Clone, Debug)]
pub struct Record<'a, Text = Cow<'a, str>> {
    /// Where it starts.
    pub offset: Offset,
    /// Its page, or why it gives none.
    pub page: Result<Page<'a, Text>, Skip>,
    /// What is wrong with it. A damaged record may still give a page, which is then marked as cut.
    pub damage: Option<Damage>,
}

impl Record<'_> {
    pub(crate) fn into_owned(self) -> Record<'static> {
        Record { page: self.page.map(Page::into_owned), ..self }
    }
}

impl<Text> Record<'_, Text> {
    /// What the user should be told, if the record is damaged or a page was lost.
    pub fn problem(&self) -> Option<Problem> {
        let skip = self.page.as_ref().err().copied();
        let problem = Problem { offset: self.offset, damage: self.damage, skip };
        (self.damage.is_some() || skip.is_some_and(Skip::loses_page)).then_some(problem)
    }
}

/// A place in an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset {
    /// The offset in the file: in a compressed one, that of a gzip member, a zstd or LZ4 frame,
    /// or a deflated ZIP entry.
    pub file: u64,
    /// How far into that member's unpacked bytes. Zero if each record has a member of its own.
    pub unpacked: u64,
}

impl fmt::Display for Offset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unpacked {
            0 => write!(formatter, "offset {}", self.file),
            unpacked => write!(formatter, "offset {} + {unpacked} unpacked", self.file),
        }
    }
}

/// Why a record gives no page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skip {
    /// It is a request, metadata, a DNS lookup, a continuation or some other record that starts no
    /// content.
    NotAResponse,
    /// It only points to an earlier capture.
    Revisit,
    /// Its status is not among [`Options::status`](crate::Options).
    OtherStatus,
    /// It holds text of another type, which [`Options::all_text`](crate::Options) would read.
    NotHtml,
    /// It holds an image or other binary data.
    NotText,
    /// Its WARC or HTTP header is over 1 MiB.
    HeaderTooLarge,
    /// Its page is over [`Options::max_page_size`](crate::Options).
    PageTooLarge,
    /// Its Content-Encoding is none of gzip, deflate, brotli and zstd, or lists over four codings.
    UnknownCoding,
    /// Its text is in an encoding that the web prohibits.
    ProhibitedEncoding,
    /// Too little of it can be trusted.
    Damaged,
}

impl Skip {
    /// The reason in a few words.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotAResponse => "not a response",
            Self::Revisit => "revisit",
            Self::OtherStatus => "other status",
            Self::NotHtml => "not HTML",
            Self::NotText => "not text",
            Self::HeaderTooLarge => "header over 1 MiB",
            Self::PageTooLarge => "page over the size limit",
            Self::UnknownCoding => "unknown content coding",
            Self::ProhibitedEncoding => "prohibited encoding",
            Self::Damaged => "damaged",
        }
    }

    fn loses_page(self) -> bool {
        !matches!(
            self,
            Self::NotAResponse | Self::Revisit | Self::OtherStatus | Self::NotHtml | Self::NotText
        )
    }
}

/// What is wrong with a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Damage {
    /// The file, or the record's compressed member, ends inside it.
    Cut,
    /// Its compressed member does not unpack, or fails its checksum.
    Corrupt,
    /// It does not end where its Content-Length says.
    WrongLength,
    /// It has other records inside it, and does not match its digest.
    WrongDigest,
    /// Something else stands where a record should start.
    NotARecord,
    /// The record is whole, but the response in it is cut or does not unpack.
    Response,
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cut => "the record is cut short",
            Self::Corrupt => "the compressed data is corrupt",
            Self::WrongLength => "the record does not end where its Content-Length says",
            Self::WrongDigest => "the record runs into others, and does not match its digest",
            Self::NotARecord => "no WARC or ARC record starts here",
            Self::Response => "the HTTP response is cut short or corrupt",
        })
    }
}

/// A damaged record or a lost page, which displays as a one-line message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Where the record starts.
    pub offset: Offset,
    /// What is wrong with the record, if anything is.
    pub damage: Option<Damage>,
    /// Why it gives no page, if it gives none.
    pub skip: Option<Skip>,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.offset)?;
        if let Some(damage) = self.damage {
            write!(formatter, ": {damage}")?;
        }
        match self.skip {
            None => formatter.write_str("; its page is marked as cut"),
            Some(Skip::Damaged) => formatter.write_str("; skipped"),
            Some(skip) => write!(formatter, ": skipped ({})", skip.name()),
        }
    }
}
