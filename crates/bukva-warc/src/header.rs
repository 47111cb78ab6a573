//! The `Name: value` lines that start both a WARC record and an HTTP response.

use std::borrow::Cow;
use std::ops::BitOr;

use memchr::{memchr, memchr_iter, memmem};

/// The longest WARC or HTTP header that is read.
pub(crate) const MAX_HEADER_SIZE: usize = 1 << 20;

pub(crate) const RECORD_MAGIC: &[u8] = b"WARC/";

/// How many bytes [`is_record_start`] needs.
pub(crate) const RECORD_START_SIZE: usize = 32;

/// Whether `bytes` start with a version line and then one of the standard's fields. This is how a
/// record is recognised where none is expected.
pub(crate) fn is_record_start(bytes: &[u8]) -> bool {
    let bytes = &bytes[..bytes.len().min(RECORD_START_SIZE)];
    let Some(end) = memchr(b'\n', bytes) else { return false };
    let (line, field) = (bytes[..end].trim_ascii_end(), &bytes[end + 1..]);
    ends_with_version(line) == Some(0)
        && (starts_ignoring_case(field, "warc-") || starts_ignoring_case(field, "content-"))
}

/// Where each record in `bytes` starts.
pub(crate) fn record_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(bytes, RECORD_MAGIC).filter(|&at| is_record_start(&bytes[at..]))
}

/// Where the `WARC/1.0` that ends `line` starts. ClueWeb09 and other crawls have draft versions.
pub(crate) fn ends_with_version(line: &[u8]) -> Option<usize> {
    let versions = [&b"1.0"[..], b"1.1", b"0.17", b"0.18"];
    let rest = versions.iter().find_map(|version| line.strip_suffix(*version))?;
    Some(rest.strip_suffix(RECORD_MAGIC)?.len())
}

/// Whether `bytes` start with an HTTP status line. Browsers also accept the likes of `HTTPX/1.1`.
pub(crate) fn is_response_start(bytes: &[u8]) -> bool {
    let line = bytes.trim_ascii_start();
    starts_ignoring_case(line, "http")
        && matches!(line[4..], [b'/', ..] | [_, b'/', b'0'..=b'9', ..])
}

pub(crate) fn starts_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// The length of the header that starts `bytes`, with the empty line that ends it.
pub(crate) fn size(bytes: &[u8]) -> Option<usize> {
    memchr_iter(b'\n', bytes).find_map(|at| match bytes[at + 1..] {
        [b'\n', ..] => Some(at + 2),
        [b'\r', b'\n', ..] => Some(at + 3),
        [b'\r', b'\r', b'\n', ..] => Some(at + 4),
        _ => None,
    })
}

/// What a field that comes more than once stands for.
#[derive(Clone, Copy)]
pub(crate) enum Repeats {
    /// WARC allows no repeats, so the last counts.
    Last,
    /// HTTP makes a list of them.
    Join,
}

/// The value of each named field of a header, which starts with a version or status line.
#[inline(always)]
pub(crate) fn values<'a, const N: usize>(
    header: &'a [u8],
    names: [&str; N],
    repeats: Repeats,
) -> [Option<Cow<'a, [u8]>>; N] {
    let mut values = [const { None::<Cow<[u8]>> }; N];
    let mut rest = after_first_line(header);
    while let Some((line, is_folded)) = take_line(&mut rest) {
        let named = |(index, name)| Some((index, value_of(line, name)?));
        let Some((index, value)) = names.into_iter().enumerate().find_map(named) else { continue };
        let value = if is_folded { unfolded(value).into() } else { Cow::Borrowed(value) };
        match (&mut values[index], repeats) {
            (Some(list), Repeats::Join) => list.to_mut().extend(b", ".iter().chain(&*value)),
            (slot, _) => *slot = Some(value),
        }
    }
    values
}

/// The name and value of every field of a header.
pub(crate) fn fields(header: &[u8]) -> impl Iterator<Item = (&[u8], Cow<'_, [u8]>)> {
    let mut rest = after_first_line(header);
    std::iter::from_fn(move || take_line(&mut rest)).filter_map(|(line, is_folded)| {
        let (name, value) = line.split_at(memchr(b':', line)?);
        let value = value[1..].trim_ascii();
        Some((name.trim_ascii_end(), if is_folded { unfolded(value).into() } else { value.into() }))
    })
}

#[inline(always)]
fn after_first_line(header: &[u8]) -> &[u8] {
    &header[memchr(b'\n', header).map_or(0, |end| end + 1)..]
}

/// The value on `line`, if it is the field called `name`, which is in lower case.
#[inline(always)]
fn value_of<'a>(line: &'a [u8], name: &str) -> Option<&'a [u8]> {
    // Most lines fail this first test, which needs no search.
    let (start, rest @ [b':' | b' ' | b'\t', ..]) = line.split_at_checked(name.len())? else {
        return None;
    };
    let differs = |(byte, wanted): (&u8, u8)| u8::from(byte.to_ascii_lowercase() != wanted);
    if start.iter().zip(name.bytes()).map(differs).fold(0, BitOr::bitor) != 0 {
        return None;
    }
    Some(rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii())
}

/// Takes a line with the indented lines that continue it, and says whether there are any.
#[inline(always)]
fn take_line<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8], bool)> {
    let first = memchr(b'\n', rest)? + 1;
    let mut end = first;
    while let Some(b' ' | b'\t') = rest.get(end) {
        end += memchr(b'\n', &rest[end..])? + 1;
    }
    Some((rest.split_off(..end)?.trim_ascii_start(), end > first))
}

fn unfolded(value: &[u8]) -> Vec<u8> {
    value.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect::<Vec<_>>().join(&b' ')
}

/// A decimal number. One that overflows is still a length that nothing has.
pub(crate) fn number(digits: &[u8]) -> Option<u64> {
    let append = |number: u64, &digit: &u8| {
        Some(number.saturating_mul(10).saturating_add(char::from(digit).to_digit(10)?.into()))
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

/// The members of a comma-separated value.
pub(crate) fn list(value: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    value.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}
