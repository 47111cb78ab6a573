//! The lines and words of Apache's settings, at their offsets in the file.

use std::ops::Range;

/// The ASCII of a settings file, which is all that directives are made of, at the same offsets.
pub(crate) fn ascii_view(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if byte.is_ascii() { byte as char } else { '?' }).collect()
}

/// The lines of a settings file, without their ends, their indentation or a byte order mark. One
/// that ends in a backslash takes in the next.
pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let is_end = |&at: &usize| !matches!(bytes[..=at], [.., b'\\', _] | [.., b'\\', b'\r', b'\n']);
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_end).chain([bytes.len()]).map(move |end| {
        let line = bytes[start..end].trim_ascii_start();
        start = end + 1;
        end - line.len()..end
    })
}

/// The words of `line`, without their quotes. A quoted word may have spaces.
pub(super) fn words(text: &str, line: Range<usize>) -> Vec<Range<usize>> {
    let is_gap = |next: char| next.is_ascii_whitespace() || next == '\\';
    let (mut words, mut rest) = (Vec::new(), &text[line.clone()]);
    loop {
        rest = rest.trim_start_matches(is_gap);
        let Some(first) = rest.chars().next() else { return words };
        let is_quoted = matches!(first, '"' | '\'');
        rest = &rest[usize::from(is_quoted)..];
        let length = if is_quoted { rest.find(first) } else { rest.find(is_gap) };
        let (start, length) = (line.end - rest.len(), length.unwrap_or(rest.len()));
        words.push(start..start + length);
        rest = rest.get(length + 1..).unwrap_or_default();
    }
}
