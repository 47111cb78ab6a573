//! Undoes a response's transfer and content codings.
//!
//! Many crawlers store the body unpacked and leave the headers as they were, so a coding is undone
//! only if the bytes are really in it.

use std::borrow::Cow;
use std::io::{self, Read};

use memchr::memchr;

use crate::Skip;
use crate::coding::{Coding, MAX_CODINGS, Unknown, is_unpacked};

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
        if let Some(inner) = undo(coding, &body.bytes, limit)? {
            body = Body { bytes: inner.bytes, cut: inner.cut || body.cut };
        }
    }
    if body.bytes.len() > limit { Err(Skip::PageTooLarge) } else { Ok(body) }
}

/// Returns `None` if `bytes` are not in this coding after all.
fn undo(name: &[u8], bytes: &[u8], limit: usize) -> Result<Option<Body<'static>>, Skip> {
    if name.eq_ignore_ascii_case(b"chunked") {
        return Ok(unchunk(bytes));
    }
    let Some(coding) = Coding::of(name, bytes).map_err(|Unknown| Skip::UnknownCoding)? else {
        return Ok(None);
    };
    let (mut output, room) = (Vec::new(), limit.saturating_add(1) as u64);
    let result = coding.reader(bytes).and_then(|reader| reader.take(room).read_to_end(&mut output));
    // Deflate and brotli have no magic, and text can pass for the start of either. A brotli stream
    // of nothing is one byte, which may be a semicolon.
    let failed = result.is_err() || output.is_empty() && bytes.len() > 1;
    match result {
        _ if failed && !coding.has_magic() && is_unpacked(bytes) => Ok(None),
        _ if output.len() > limit => Err(Skip::PageTooLarge),
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(Skip::Damaged),
        _ => Ok(Some(Body { bytes: output.into(), cut: result.is_err() })),
    }
}

/// Returns `None` for a body that the crawler has joined already, and that may start with a number.
fn unchunk(body: &[u8]) -> Option<Body<'static>> {
    let (first_size, rest) = chunk_size(body)?;
    let is_line_end = |after: &[u8]| matches!(after, [] | [b'\r' | b'\n', ..]);
    if !rest.get(first_size..).is_none_or(is_line_end) && first_size > 0 {
        return None;
    }
    // Servers that end the line with a bare LF are rarer than texts that start with a number.
    let is_standard = body[..body.len() - rest.len()].ends_with(b"\r\n");
    let (mut bytes, mut output) = (body, Vec::with_capacity(body.len()));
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
            let is_last = is_trailer(rest) || is_standard && (first_size > 0 || rest.is_empty());
            return is_last.then(|| Body { bytes: output.into(), cut: false });
        }
        let (chunk, rest) = rest.split_at(size.min(rest.len()));
        output.extend_from_slice(chunk);
        bytes = rest.strip_prefix(b"\r").unwrap_or(rest);
        bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
    };
    (is_standard || !cut).then(|| Body { bytes: output.into(), cut })
}

/// Whether `bytes` are what follows the last chunk: any fields, and an empty line.
fn is_trailer(bytes: &[u8]) -> bool {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.next_back().is_some_and(<[u8]>::is_empty)
        && lines.all(|line| line.is_empty() || line.contains(&b':'))
}

/// The size on the line that starts `bytes`, and what follows the line.
fn chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (line, rest) = bytes.split_at(memchr(b'\n', bytes)? + 1);
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    Some((usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, rest))
}
