//! The code in a template, which a browser never sees: PHP, `<% %>`, `{{ }}` and `{% %}`.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use crate::kind::Kind;
use crate::search::find_any_ignoring_case;

/// What stands for each byte of code once it is masked. It is harmless in text, tags and URLs.
const MASK: &str = "_";

/// How long a `{{ }}` may be. Scripts have double braces too, and must not be swallowed.
const LONGEST_PLACEHOLDER: usize = 200;

/// Where a file's code is.
#[derive(Default)]
pub(crate) struct ServerCode {
    /// The blocks of code, with their delimiters, in order.
    pub blocks: Vec<Range<usize>>,
    /// The string literals in PHP blocks, in order.
    pub strings: Vec<Literal>,
}

/// A string literal in PHP.
pub(crate) struct Literal {
    /// Its content, without quotes.
    pub span: Range<usize>,
    /// Where its statement starts, not counting comments.
    pub statement: usize,
}

impl ServerCode {
    pub fn find(text: &str, kind: Kind) -> Self {
        let mut code = Self::default();
        if !kind.is_html() {
            return code;
        }
        let bytes = text.as_bytes();
        // After one opener with no end, there is no end for any later one.
        let (mut php_closes, mut percent_closes, mut done) = (true, true, 0);
        for opener in find_any_ignoring_case(bytes, ["<?", "<%", "{{", "{%"]) {
            let (start, inside) = (opener.start, opener.end);
            let end = match &bytes[opener] {
                _ if start < done => None,
                b"<?" if php_closes && opens_php(&bytes[inside..], kind) => {
                    let earlier_strings = code.strings.len();
                    let end = code.read_php(bytes, inside);
                    php_closes = end.is_some();
                    // PHP may run to the end of its file; in plain HTML that is only a quotation.
                    let end = end.or((kind == Kind::Template).then_some(bytes.len()));
                    if end.is_none() {
                        code.strings.truncate(earlier_strings);
                    }
                    end
                }
                b"<%" if percent_closes => {
                    let end = past(bytes, inside, b"%>");
                    percent_closes = end.is_some();
                    end
                }
                b"{{" => placeholder_end(bytes, inside, b"}}"),
                b"{%" => placeholder_end(bytes, inside, b"%}"),
                _ => None,
            };
            if let Some(end) = end {
                code.blocks.push(start..end);
                done = end;
            }
        }
        code
    }

    /// Notes the strings of the block whose code starts at `at`, and returns where it ends.
    fn read_php(&mut self, bytes: &[u8], mut at: usize) -> Option<usize> {
        let mut statement = at;
        loop {
            let mut literal = |span: Range<usize>| {
                self.strings.push(Literal { span: span.clone(), statement });
                span.end + 1
            };
            at = match *bytes.get(at..)? {
                [b'?', b'>', ..] => return Some(at + 2),
                [quote @ (b'"' | b'\''), ..] => literal(at + 1..string_end(bytes, at + 1, quote)?),
                [b'<', b'<', b'<', ..] => heredoc(bytes, at + 3).map_or(at + 3, literal),
                [b'/', b'*', ..] => {
                    statement = past(bytes, at + 2, b"*/")?;
                    statement
                }
                [b'/', b'/', ..] | [b'#', ..] => {
                    let ends = |it: &[u8]| matches!(it, [b'\n' | b'\r', _] | b"?>");
                    statement = at + bytes[at..].windows(2).position(ends)?;
                    statement
                }
                [b';' | b'{' | b'}', ..] => {
                    statement = at + 1;
                    statement
                }
                _ => at + 1,
            };
        }
    }

    /// The text with its code blanked out, byte for byte.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.fill(text, MASK)
    }

    /// The text without its code: the part of the output that is always there.
    pub fn strip<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.fill(text, "")
    }

    /// The text with `filler` for each byte of its code.
    pub fn fill<'a>(&self, text: &'a str, filler: &str) -> Cow<'a, str> {
        if self.blocks.is_empty() {
            return text.into();
        }
        let (mut result, mut kept) = (String::with_capacity(text.len()), 0);
        for block in &self.blocks {
            result.push_str(&text[kept..block.start]);
            result.push_str(&filler.repeat(block.len()));
            kept = block.end;
        }
        (result + &text[kept..]).into()
    }

    /// Whether any of `span` is code.
    pub fn touches(&self, span: &Range<usize>) -> bool {
        let next = self.blocks.partition_point(|block| block.end <= span.start);
        self.blocks.get(next).is_some_and(|block| block.start < span.end)
    }
}

impl Literal {
    /// The last of the statement's code before this literal.
    pub fn lead_in<'a>(&self, text: &'a str) -> &'a str {
        const REACH: usize = 120;
        let start = text.ceil_char_boundary(self.span.start.saturating_sub(REACH));
        &text[start.max(self.statement)..self.span.start]
    }
}

fn opens_php(after: &[u8], kind: Kind) -> bool {
    let starts_with = |word: &[u8]| after.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(word));
    starts_with(b"php") || after.starts_with(b"=") || kind == Kind::Template && !starts_with(b"xml")
}

fn past(bytes: &[u8], start: usize, delimiter: &[u8]) -> Option<usize> {
    memmem::find(&bytes[start..], delimiter).map(|found| start + found + delimiter.len())
}

fn placeholder_end(bytes: &[u8], start: usize, delimiter: &[u8]) -> Option<usize> {
    let end = past(&bytes[..bytes.len().min(start + LONGEST_PLACEHOLDER)], start, delimiter)?;
    (!bytes[start..end].contains(&b'<')).then_some(end)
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
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let start = at + bytes[at..].iter().take_while(|byte| b" '\"".contains(byte)).count();
    let name = &bytes[start..][..bytes[start..].iter().take_while(|it| is_name(it)).count()];
    let body = start + name.len();
    let closes = |&line_end: &usize| {
        let line = &bytes[line_end + 1..];
        let indent = line.iter().take_while(|byte| b" \t".contains(byte)).count();
        line[indent..].strip_prefix(name).is_some_and(|rest| !rest.first().is_some_and(is_name))
    };
    let mut line_ends = memchr::memchr_iter(b'\n', &bytes[body..]).map(|found| body + found);
    (!name.is_empty()).then(|| body..line_ends.find(closes).unwrap_or(bytes.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripped(text: &str, kind: Kind) -> String {
        ServerCode::find(text, kind).strip(text).into_owned()
    }

    #[test]
    fn php_ends_where_its_own_lexer_ends_it() {
        for (text, expected) in [
            ("a<?php echo '?>', \"\\\"?>\" /* ?> ' */ ?>b", "ab"),
            ("a<? // it's ?>b<?= $c", "ab"),
            ("a<?php echo <<<END\nit's ?>\nEND;\n?>b", "ab"),
            ("<?xml version='1.0'?>{{ я }}<% b %>{% c %}", "<?xml version='1.0'?>"),
        ] {
            assert_eq!(stripped(text, Kind::Template), expected);
        }
    }

    #[test]
    fn plain_html_keeps_what_only_looks_like_code() {
        let text = "<script>{{</script>}}<xmp><?php it's</xmp> 5 <% 6";
        assert_eq!(stripped(text, Kind::Html), text);
    }
}
