//! The tokens of server code.
//!
//! Following a charset takes names, strings and brackets, and no grammar. The PHP parsers for Rust
//! take any bytes, but not old PHP: mago-syntax 1.59 counts `$text{0}` as an error, tree-sitter-php
//! 0.26 has no rule for it, and pprs 0.1 starts at PHP 7. Each would also serve one language of four.

use std::ops::Range;

use memchr::memmem;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    Php,
    /// Also C# and JavaScript.
    Java,
    VisualBasic,
    /// Perl, Python, Ruby and the shell.
    Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// A keyword, a number, or the name of a constant, function or member.
    Word,
    /// A name after `$`, which is not part of the token.
    Variable,
    /// The content of a string, without its quotes.
    String,
    /// `->`, `::`, or a dot that picks a member.
    Member,
    /// What joins two strings.
    Join,
    /// `=`, or `=>` in an array.
    Assign,
    Compare,
    Open,
    Close,
    Comma,
    /// The end of a statement, or a brace.
    End,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub class: Class,
    start: u32,
    end: u32,
}

impl Token {
    /// Texts are far below 4 GiB, as files are limited in size.
    pub fn new(class: Class, span: Range<usize>) -> Self {
        Self { class, start: span.start as u32, end: span.end as u32 }
    }

    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Appends the tokens from `at` on. PHP stops after `?>`, and the result is that offset; all else
/// runs to the end of `bytes`.
pub(super) fn lex(
    bytes: &[u8],
    mut at: usize,
    language: Language,
    tokens: &mut Vec<Token>,
) -> Option<usize> {
    use Language::{Java, Php, Script, VisualBasic};
    loop {
        let (class, length) = match (bytes.get(at..)?, language) {
            ([], _) => return None,
            ([b'?', b'>', ..], Php) => return Some(at + 2),
            ([b'\n' | b'\r' | b':', ..], VisualBasic) => (Class::End, 1),
            ([..=b' ', ..], _) => {
                at += 1;
                continue;
            }
            ([b'/', b'*', ..], Php | Java) => {
                at += 4 + memmem::find(&bytes[at + 2..], b"*/")?;
                continue;
            }
            ([b'/', b'/', ..], Php | Java)
            | ([b'#', ..], Php | Script)
            | ([b'\'', ..], VisualBasic) => {
                at = comment_end(bytes, at, language);
                continue;
            }
            ([quote @ (b'"' | b'\''), ..], _) => {
                let end = string_end_in(language, bytes, at + 1, *quote)?;
                tokens.push(Token::new(Class::String, at + 1..end));
                at = end + 1;
                continue;
            }
            ([b'<', b'<', b'<', ..], Php) | ([b'<', b'<', ..], Script) => {
                let name = at + if language == Php { 3 } else { 2 };
                let body = heredoc(bytes, name);
                at = body.as_ref().map_or(name, |body| body.end);
                tokens.extend(body.map(|body| Token::new(Class::String, body)));
                continue;
            }
            ([b'$', next, ..], Php | Script) if is_in_name(*next) => {
                at += 1;
                (Class::Variable, name_length(&bytes[at..]))
            }
            (rest @ [first, ..], _) if is_in_name(*first) => (Class::Word, name_length(rest)),
            ([b'-', b'>', ..] | [b':', b':', ..], Php | Script) => (Class::Member, 2),
            ([b'=' | b'!', b'=', b'=', ..], _) => (Class::Compare, 3),
            ([b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'<', b'>', ..], _) => (Class::Compare, 2),
            ([b'=', b'>', ..], _) => (Class::Assign, 2),
            ([b'=', ..], _) => (Class::Assign, 1),
            ([b'.' | b'+', b'=', ..], _) => (Class::Other, 2),
            ([b'.', ..], Php | Script) | ([b'+', ..], Java) | ([b'&' | b'+', ..], VisualBasic) => {
                (Class::Join, 1)
            }
            ([b'.', ..], _) => (Class::Member, 1),
            ([b'(' | b'[', ..], _) => (Class::Open, 1),
            ([b')' | b']', ..], _) => (Class::Close, 1),
            ([b',', ..], _) => (Class::Comma, 1),
            ([b';' | b'{' | b'}', ..], _) => (Class::End, 1),
            _ => (Class::Other, 1),
        };
        tokens.push(Token::new(class, at..at + length));
        at += length;
    }
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn name_length(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| is_in_name(byte)).count()
}

/// A comment ends with its line, or with the block of PHP that it is in.
fn comment_end(bytes: &[u8], start: usize, language: Language) -> usize {
    let marks = memchr::memchr3_iter(b'\n', b'\r', b'?', &bytes[start..]);
    let is_end = |&at: &usize| {
        bytes[at] != b'?' || language == Language::Php && bytes[at..].starts_with(b"?>")
    };
    marks.map(|found| start + found).find(is_end).unwrap_or(bytes.len())
}

fn string_end_in(language: Language, bytes: &[u8], mut at: usize, quote: u8) -> Option<usize> {
    if language != Language::VisualBasic {
        return string_end(bytes, at, quote);
    }
    // Visual Basic doubles a quote to escape it.
    loop {
        at += memchr::memchr3(quote, b'\n', b'\r', &bytes[at..])?;
        if !bytes[at..].starts_with(b"\"\"") {
            return Some(at);
        }
        at += 2;
    }
}

/// The offset of the `quote` that closes a string in a language with backslash escapes.
pub(crate) fn string_end(bytes: &[u8], mut at: usize, quote: u8) -> Option<usize> {
    loop {
        at += memchr::memchr2(quote, b'\\', bytes.get(at..)?)?;
        if bytes[at] == quote {
            return Some(at);
        }
        at += 2;
    }
}

/// The body of the heredoc whose name starts at `at`. One that is never closed takes the rest.
fn heredoc(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let start = at + bytes[at..].iter().take_while(|byte| b" '\"".contains(byte)).count();
    let name = &bytes[start..][..name_length(&bytes[start..])];
    name.first().filter(|first| !first.is_ascii_digit())?;
    let body = start + name.len();
    let closes = |&line_end: &usize| {
        let line = &bytes[line_end + 1..];
        let indent = line.iter().take_while(|byte| b" \t".contains(byte)).count();
        line[indent..].strip_prefix(name).is_some_and(|rest| name_length(rest) == 0)
    };
    let mut line_ends =
        memchr::memchr2_iter(b'\n', b'\r', &bytes[body..]).map(|found| body + found);
    Some(body..line_ends.find(closes).unwrap_or(bytes.len()))
}
