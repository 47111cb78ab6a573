//! Records that were written or copied in Windows' text mode, which puts a CR before every LF.
//!
//! Their lines end in CR CR LF, and their lengths do not count the added bytes.

use std::io::{self, Read};

use super::Format;
use super::search::{Accept, Found, find_record};
use crate::unpack::Stream;

/// What the end of a header or a block has become.
pub(super) const SEPARATOR: &[u8] = b"\r\r\n\r\r\n";

/// Consumes the record that starts the stream, and gives it with its block as that once was, if
/// this has the `length` that the header states.
pub(super) fn take(
    stream: &mut Stream<impl Read>,
    header_size: usize,
    length: usize,
) -> io::Result<Option<Vec<u8>>> {
    let latest_end = header_size + 2 * length + SEPARATOR.len() + 1;
    let end = match find_record(stream, header_size, latest_end, Accept::Any(Format::Warc))? {
        Found::Record(end) => end,
        Found::Stop(end) if stream.is_whole() => end,
        _ => return Ok(None),
    };
    let (header, block) = stream.bytes()[..end].split_at(header_size);
    let mut record = header.to_vec();
    for line in block.split_inclusive(|&byte| byte == b'\n') {
        match line {
            [text @ .., b'\r', b'\n'] => record.extend(text.iter().chain(b"\n")),
            [.., b'\n'] => return Ok(None),
            _ => record.extend(line),
        }
    }
    if !matches!(record.get(header_size + length..), Some(b"" | b"\r\n\r\n")) {
        return Ok(None);
    }
    record.truncate(header_size + length);
    stream.consume(end);
    Ok(Some(record))
}
