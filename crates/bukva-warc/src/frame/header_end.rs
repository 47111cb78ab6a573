//! Finds the end of a record's header, which a crawler that crashed may never have written.

use std::io::{self, Read};

use memchr::memchr;

use crate::header::{self, MAX_HEADER_SIZE, Repeats, ends_with_version};
use crate::unpack::Stream;

/// How many of a header's lines may end in `/WARC/1.0`. Without a bound, the search is quadratic.
const MAX_ADDRESSES: usize = 3;

pub(super) enum HeaderEnd {
    /// After this many bytes, with the empty line.
    At(usize),
    /// The bytes stop, or another record starts, before an empty line.
    Cut,
    PastLimit,
}

/// Where the header that starts the stream ends.
pub(super) fn header_end(stream: &mut Stream<impl Read>) -> io::Result<HeaderEnd> {
    let (mut line_start, mut searched, mut addresses) = (0, 0, 0);
    while searched <= MAX_HEADER_SIZE {
        if !stream.fill(searched + 1)? {
            return Ok(HeaderEnd::Cut);
        }
        let bytes = stream.bytes();
        let Some(end) = memchr(b'\n', &bytes[searched..]) else {
            searched = bytes.len();
            continue;
        };
        searched += end + 1;
        let line = bytes[line_start..searched].trim_ascii_end();
        if line.is_empty() {
            break;
        }
        // Another record starts here, unless this is an address that ends in /WARC/1.0.
        if let Some(at) = ends_with_version(line).filter(|at| line_start + at > 0) {
            addresses += 1;
            if line_start == 0 || !line[..at].ends_with(b"/") || addresses > MAX_ADDRESSES {
                return Ok(HeaderEnd::Cut);
            }
        }
        line_start = searched;
    }
    Ok(if addresses > 0 && has_two_types(&stream.bytes()[..searched]) {
        HeaderEnd::Cut
    } else if searched > MAX_HEADER_SIZE {
        HeaderEnd::PastLimit
    } else {
        HeaderEnd::At(searched)
    })
}

/// This tells two headers that have run together from one with an odd address.
fn has_two_types(header: &[u8]) -> bool {
    let [types] = header::values(header, ["warc-type"], Repeats::Join);
    types.is_some_and(|list| list.contains(&b','))
}
