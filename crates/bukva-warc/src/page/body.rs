//! Undoes a response's transfer and content codings.
//!
//! Many crawlers store the body unpacked and leave the headers as they were, so a coding is undone
//! only where the bytes bear it out.

use std::borrow::Cow;
use std::io::{self, Read};

use memchr::memchr;
use sirocco::{Format, inflate};

use super::class::looks_like_text;
use crate::Skip;
use crate::unpack::{GZIP_MAGIC, ZSTD_MAGIC};

/// Each coding can cost a page's worth of work, and no server stacks more.
const MAX_CODINGS: usize = 4;

/// Each member costs a buffer, however little it holds. A body with more is cut there.
const MAX_GZIP_MEMBERS: usize = 1 << 14;

/// The first byte of a brotli stream with a window of up to 1 GiB, which HTTP does not allow.
const BROTLI_LARGE_WINDOW: u8 = 0x11;

pub(super) struct Body<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    /// Whether a coding ended before its last mark.
    pub(super) cut: bool,
}

/// Undoes `codings`, which are in the order that the server applied them.
pub(super) fn unpack<'a, 'b>(
    bytes: &'a [u8],
    codings: impl DoubleEndedIterator<Item = &'b [u8]>,
    limit: usize,
) -> Result<Body<'a>, Skip> {
    let mut body = Body { bytes: bytes.into(), cut: false };
    for (count, coding) in codings.rev().enumerate() {
        if count == MAX_CODINGS {
            return Err(Skip::UnknownCoding);
        }
        if let Some(inner) = undo(&coding.to_ascii_lowercase(), &body.bytes, limit)? {
            body = Body { bytes: inner.bytes, cut: inner.cut || body.cut };
        }
    }
    if body.bytes.len() > limit { Err(Skip::PageTooLarge) } else { Ok(body) }
}

/// Returns `None` if `bytes` are not in this coding after all.
fn undo(coding: &[u8], bytes: &[u8], limit: usize) -> Result<Option<Body<'static>>, Skip> {
    let mut output = Vec::new();
    let result = match coding {
        b"chunked" => return Ok(unchunk(bytes)),
        b"gzip" | b"x-gzip" if bytes.starts_with(GZIP_MAGIC) => gunzip(bytes, limit, &mut output),
        b"zstd" if bytes.starts_with(ZSTD_MAGIC) => {
            zstd::Decoder::with_buffer(bytes).and_then(|zstd| drain(zstd, limit, &mut output))
        }
        b"deflate" => drain(inflate::Reader::new(deflate_format(bytes), bytes), limit, &mut output),
        b"br" if bytes.first() != Some(&BROTLI_LARGE_WINDOW) => unbrotli(bytes, limit, &mut output),
        b"gzip" | b"x-gzip" | b"zstd" => return Ok(None),
        _ if looks_like_text(bytes) => return Ok(None),
        _ => return Err(Skip::UnknownCoding),
    };
    // Deflate and brotli have no magic, and text can pass for the start of either. A brotli stream
    // of nothing is one byte, which may be a semicolon.
    let failed = result.is_err() || output.is_empty() && bytes.len() > 1;
    match result {
        _ if failed && looks_like_text(bytes) => Ok(None),
        _ if output.len() > limit => Err(Skip::PageTooLarge),
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(Skip::Damaged),
        _ => Ok(Some(Body { bytes: output.into(), cut: result.is_err() })),
    }
}

/// Reads until `output` is just over the limit.
fn drain(reader: impl Read, limit: usize, output: &mut Vec<u8>) -> io::Result<()> {
    let room = limit.saturating_add(1) - output.len();
    reader.take(room as u64).read_to_end(output).map(drop)
}

/// Reads every member, and ignores what follows them as browsers do.
fn gunzip(mut bytes: &[u8], limit: usize, output: &mut Vec<u8>) -> io::Result<()> {
    for _ in 0..MAX_GZIP_MEMBERS {
        drain(inflate::Reader::new(Format::Gzip, &mut bytes), limit, output)?;
        if !bytes.starts_with(GZIP_MAGIC) || output.len() > limit {
            return Ok(());
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

/// HTTP's `deflate` means zlib, but some servers leave out its header.
fn deflate_format(bytes: &[u8]) -> Format {
    match *bytes {
        [method, flags, ..]
            if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 =>
        {
            Format::Zlib
        }
        _ => Format::Deflate,
    }
}

fn unbrotli(bytes: &[u8], limit: usize, output: &mut Vec<u8>) -> io::Result<()> {
    // The decoder reports a cut stream and a corrupt one alike, but passes on its input's errors.
    struct Exhausted;
    impl Read for Exhausted {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
    drain(brotli_decompressor::Decompressor::new(bytes.chain(Exhausted), 16 << 10), limit, output)
}

fn unchunk(mut bytes: &[u8]) -> Option<Body<'static>> {
    chunk_size(bytes)?;
    let mut output = Vec::with_capacity(bytes.len());
    let cut = loop {
        let Some((size, rest)) = chunk_size(bytes) else {
            // Keep whatever follows a broken chunk, unless it is the start of a size.
            let mut digits = bytes.trim_ascii_end().iter().take_while(|&&byte| byte != b';');
            if !digits.all(u8::is_ascii_hexdigit) || bytes.contains(&b'\n') {
                output.extend_from_slice(bytes);
            }
            break bytes.trim_ascii_end() != b"0";
        };
        if size == 0 {
            break false;
        }
        let (chunk, rest) = rest.split_at(size.min(rest.len()));
        output.extend_from_slice(chunk);
        bytes = rest.strip_prefix(b"\r").unwrap_or(rest);
        bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
    };
    Some(Body { bytes: output.into(), cut })
}

/// The size on the line that starts `bytes`, and what follows the line.
fn chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (line, rest) = bytes.split_at(memchr(b'\n', bytes)? + 1);
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    Some((usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, rest))
}
