//! HTTP's content codings, for stored responses and for live ones.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use sirocco::{Format, inflate};

use crate::header::list;
use crate::unpack::{GZIP_MAGIC, ZSTD_MAGIC};

/// The Accept-Encoding of a client that uses [`decode`].
pub const ACCEPTED: &str = "gzip, deflate, br, zstd";

/// Each coding can cost a page's worth of work, and no server stacks more.
pub(crate) const MAX_CODINGS: usize = 4;

/// Each member costs a buffer, however little it holds. A body with more is cut there.
const MAX_GZIP_MEMBERS: usize = 1 << 14;

/// The first byte of a brotli stream with a window of up to 1 GiB, which HTTP does not allow.
const BROTLI_LARGE_WINDOW: u8 = 0x11;

/// How much of a live body is looked at before its coding is believed.
const START_SIZE: u64 = 512;

/// Undoes the codings of a body as it is read. `codings` is the value of Content-Encoding and then
/// that of Transfer-Encoding, joined by a comma. The HTTP client must have undone `chunked`.
///
/// A name that is no coding, such as `none` or `utf-8`, is passed over if the body is text. A body
/// that is cut or corrupt gives an error when the reader comes to that place.
///
/// ```
/// let deflated: &[u8] = b"\x01\x02\x00\xfd\xffhi";
/// let body = bukva_warc::coding::decode(b"Deflate", deflated)?;
/// assert_eq!(std::io::read_to_string(body)?, "hi");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn decode<'a>(codings: &[u8], body: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut body: Box<dyn Read> = Box::new(body);
    let names = names(codings).filter(|name| !name.eq_ignore_ascii_case(b"chunked"));
    for (count, name) in names.rev().enumerate() {
        if count == MAX_CODINGS {
            return Err(io::Error::other(format!("more than {MAX_CODINGS} content codings")));
        }
        let mut start = Vec::new();
        body.by_ref().take(START_SIZE).read_to_end(&mut start)?;
        let coding = Coding::of(name, &start).map_err(|Unknown| {
            io::Error::other(format!("unknown content coding {}", name.escape_ascii()))
        })?;
        let whole = Cursor::new(start).chain(body);
        body = match coding {
            Some(coding) => coding.reader(BufReader::with_capacity(64 << 10, whole))?,
            None => Box::new(whole),
        };
    }
    Ok(body)
}

/// The names in a header's list that stand for some change.
pub(crate) fn names(codings: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    list(codings).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(b"identity"))
}

#[derive(Clone, Copy)]
pub(crate) enum Coding {
    Gzip,
    Deflate(Format),
    Brotli,
    Zstd,
}

/// A body is not text, and its coding is none that we know.
pub(crate) struct Unknown;

impl Coding {
    /// The coding of this name, or `None` if a body with this start is not in it after all.
    pub(crate) fn of(name: &[u8], start: &[u8]) -> Result<Option<Self>, Unknown> {
        Ok(match &name.to_ascii_lowercase()[..] {
            _ if start.is_empty() => None,
            b"gzip" | b"x-gzip" => start.starts_with(GZIP_MAGIC).then_some(Self::Gzip),
            b"zstd" => start.starts_with(ZSTD_MAGIC).then_some(Self::Zstd),
            b"deflate" => Some(Self::Deflate(deflate_format(start))),
            b"br" if start[0] != BROTLI_LARGE_WINDOW => Some(Self::Brotli),
            _ if is_unpacked(start) => None,
            _ => return Err(Unknown),
        })
    }

    /// Whether [`Self::of`] has seen proof of the coding.
    pub(crate) fn has_magic(self) -> bool {
        matches!(self, Self::Gzip | Self::Zstd)
    }

    /// A reader that fails with `UnexpectedEof` if `input` is cut.
    pub(crate) fn reader<'a>(self, input: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => {
                let member = Some(inflate::Reader::new(Format::Gzip, input));
                Box::new(GzipMembers { member, count: 1 })
            }
            Self::Deflate(format) => Box::new(inflate::Reader::new(format, input)),
            Self::Brotli => {
                Box::new(brotli_decompressor::Decompressor::new(input.chain(Exhausted), 16 << 10))
            }
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(input)?),
        })
    }
}

/// Whether a body is text, whatever its coding is called. Packed data may hold text as it is, but
/// only after a header, which has control bytes.
pub(crate) fn is_unpacked(body: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    matches!(body, [0xfe, 0xff, ..] | [0xff, 0xfe, ..])
        || !body.iter().take(4).any(is_control) && !bukva::is_binary(body)
}

/// HTTP's `deflate` means zlib, but some servers leave out its header.
fn deflate_format(start: &[u8]) -> Format {
    match *start {
        [method, flags, ..]
            if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 =>
        {
            Format::Zlib
        }
        _ => Format::Deflate,
    }
}

/// Reads every member, and ignores what follows them as browsers do.
struct GzipMembers<R> {
    member: Option<inflate::Reader<R>>,
    count: usize,
}

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            // The buffer may end inside the magic.
            let next = member.get_mut().fill_buf()?;
            if next.is_empty() || !GZIP_MAGIC.starts_with(&next[..next.len().min(3)]) {
                break;
            } else if self.count == MAX_GZIP_MEMBERS {
                let message = format!("more than {MAX_GZIP_MEMBERS} gzip members");
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
            }
            self.count += 1;
            let input = self.member.take().map(inflate::Reader::into_inner);
            self.member = input.map(|input| inflate::Reader::new(Format::Gzip, input));
        }
        Ok(0)
    }
}

/// Brotli's decoder reports a cut stream and a corrupt one alike, but passes on its input's errors.
struct Exhausted;

impl Read for Exhausted {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}
