//! Finds references and their parse errors. Everything that reads references goes through here.

use std::ops::Range;

use super::{Context, named, numeric};
use crate::simd::Snippet;

/// A character reference, or an attempt at one that the standard calls a parse error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Its bytes in the source, from the `&` to the `;` if it has one.
    pub span: Range<usize>,
    value: Option<Snippet>,
    errors: [Option<ParseError>; 2],
}

impl Reference {
    /// The one or two characters that it stands for, or `None` if it stays as typed.
    pub fn value(&self) -> Option<&str> {
        self.value.as_ref().map(Snippet::as_str)
    }

    /// What is wrong with it, in the order in which a parser reports it.
    pub fn errors(&self) -> impl Iterator<Item = ParseError> + use<> {
        self.errors.into_iter().flatten()
    }
}

/// The HTML Standard's parse errors for references. A parser recovers from all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParseError {
    /// `&copy 2027` or `&#169 2027`.
    MissingSemicolon,
    /// `&bukva;`.
    UnknownName,
    /// `&#;` or `&#xZ`.
    NoDigits,
    /// `&#0;`.
    Null,
    /// A number above 0x10FFFF.
    OutsideUnicodeRange,
    /// Half of a UTF-16 pair, such as `&#xD83D;`.
    Surrogate,
    /// A code point that Unicode reserves for internal use, such as `&#xFFFE;`.
    Noncharacter,
    /// A carriage return, or a control that is not white space, such as `&#151;`.
    Control,
}

impl ParseError {
    /// The error's name in the standard.
    pub fn code(self) -> &'static str {
        match self {
            Self::MissingSemicolon => "missing-semicolon-after-character-reference",
            Self::UnknownName => "unknown-named-character-reference",
            Self::NoDigits => "absence-of-digits-in-numeric-character-reference",
            Self::Null => "null-character-reference",
            Self::OutsideUnicodeRange => "character-reference-outside-unicode-range",
            Self::Surrogate => "surrogate-character-reference",
            Self::Noncharacter => "noncharacter-character-reference",
            Self::Control => "control-character-reference",
        }
    }
}

/// The references in `source`, which is text or bytes in any ASCII-compatible encoding.
///
/// An `&` that is plain text and no error, as in `R & D`, is passed over.
///
/// ```
/// use bukva::charref::{Context, ParseError, references};
///
/// let reference = references("I'm &notit;", Context::Text).next().unwrap();
/// assert_eq!(reference.span, 4..8);
/// assert_eq!(reference.value(), Some("¬"));
/// assert!(reference.errors().eq([ParseError::MissingSemicolon]));
/// ```
pub fn references<S: AsRef<[u8]> + ?Sized>(
    source: &S,
    context: Context,
) -> impl Iterator<Item = Reference> {
    let source = source.as_ref();
    memchr::memchr_iter(b'&', source).filter_map(move |start| reference_at(source, start, context))
}

/// Reads what follows the `&` at `start`. Inlined, so that a caller pays only for the fields it uses.
#[inline(always)]
pub(super) fn reference_at(source: &[u8], start: usize, context: Context) -> Option<Reference> {
    match source.get(start + 1)? {
        b'#' => return Some(numeric_at(source, start)),
        // Every letter and digit comes later, so this is `R & D` or `&&`.
        ..b'0' => return None,
        _ => {}
    }
    match named::short_match(source, start + 1) {
        Some((end, value)) => {
            Some(Reference { span: start..end, value: Some(value), errors: [None; 2] })
        }
        None => unusual_name_at(source, start, context),
    }
}

/// What `unescape` needs of a reference: its end and value.
#[inline(always)]
pub(super) fn replacement_at(
    source: &[u8],
    start: usize,
    context: Context,
) -> Option<(usize, Snippet)> {
    let reference = reference_at(source, start, context)?;
    Some((reference.span.end, reference.value?))
}

#[inline(always)]
fn numeric_at(source: &[u8], start: usize) -> Reference {
    let Some((end, number)) = numeric::number(source, start + 2) else {
        return literal(start..numeric::radix(source, start + 2).1, ParseError::NoDigits);
    };
    let closed = source.get(end) == Some(&b';');
    Reference {
        span: start..end + usize::from(closed),
        value: Some(Snippet::from_char(numeric::character(number))),
        errors: [(!closed).then_some(ParseError::MissingSemicolon), numeric::error(number)],
    }
}

/// A name that is long, lacks its semicolon or is unknown.
#[inline(never)]
fn unusual_name_at(source: &[u8], start: usize, context: Context) -> Option<Reference> {
    let Some((end, value)) = named::longest_match(source, start + 1) else {
        let letters =
            source[start + 1..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let end = start + 1 + letters;
        let closed = letters > 0 && source.get(end) == Some(&b';');
        return closed.then(|| literal(start..end + 1, ParseError::UnknownName));
    };
    let closed = source[end - 1] == b';';
    let runs_on = source.get(end).is_some_and(|&next| next == b'=' || next.is_ascii_alphanumeric());
    if !closed && runs_on && context == Context::Attribute {
        return None;
    }
    let errors = [(!closed).then_some(ParseError::MissingSemicolon), None];
    Some(Reference { span: start..end, value: Some(value), errors })
}

fn literal(span: Range<usize>, error: ParseError) -> Reference {
    Reference { span, value: None, errors: [Some(error), None] }
}
