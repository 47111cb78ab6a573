//! Finds a line's words.

use std::ops::Range;

use crate::simd::ascii_prefix;

/// `text` in the place of `span`, with the character on either side of it.
pub(super) fn in_place<'a>(
    line: &str,
    span: &Range<usize>,
    text: &'a str,
) -> impl Iterator<Item = char> + use<'a> {
    let plain = |next: Option<char>| next.filter(|next| !next.is_ascii_control()).unwrap_or(' ');
    let (before, after) = (line[..span.start].chars().next_back(), line[span.end..].chars().next());
    [plain(before)].into_iter().chain(text.chars()).chain([plain(after)])
}

/// Whether `byte` ends a word. No supported encoding uses one of these inside a character.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    // With no branch, so that a search tests many bytes at once.
    let within = |low: u8, high: u8| byte.wrapping_sub(low) <= high - low;
    within(0, b' ')
        | within(b'(', b')')
        | within(b':', b'>')
        | (byte == b'"')
        | (byte == b',')
        | (byte == b'/')
}

/// `span`, widened to the separators on either side of it.
fn whole_words(line: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = (&line.as_bytes()[..span.start], &line.as_bytes()[span.end..]);
    let in_word = |byte: &&u8| !is_separator(**byte);
    span.start - before.iter().rev().take_while(in_word).count()
        ..span.end + after.iter().take_while(in_word).count()
}

/// The words of `line` that are not all ASCII.
pub(super) fn non_ascii_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let inside = end + first_non_ascii(&line[end..])?;
        let word = whole_words(line, inside..inside);
        end = word.end;
        Some(word)
    })
}

/// The same words, with those that no control character parts joined into one span.
pub(super) fn non_ascii_runs(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first = end + first_non_ascii(&line[end..])?;
        let run = &line.as_bytes()[first..];
        let run = &run[..find_byte(run, |byte| byte < b' ').unwrap_or(run.len())];
        let ascii_end =
            16 * run.as_rchunks::<16>().1.iter().rev().take_while(|block| block.is_ascii()).count();
        let last =
            first + run[..run.len() - ascii_end].iter().rposition(|byte| !byte.is_ascii())?;
        let run = whole_words(line, first..last + 1);
        end = run.end;
        Some(run)
    })
}

pub(super) fn first_non_ascii(text: &str) -> Option<usize> {
    Some(ascii_prefix(text.as_bytes())).filter(|&at| at < text.len())
}

/// The offset of the first byte that passes `test`.
#[inline(always)]
pub(super) fn find_byte(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    // Without an early exit inside a block, compilers test all of it at once.
    let is_clear =
        |block: &&[u8; 16]| block.iter().fold(0, |any, &byte| any | u8::from(test(byte))) == 0;
    let clear = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(clear + bytes[clear..].iter().position(|&byte| test(byte))?)
}
