//! Server code, which a browser never sees: where it is in a file, and what it says of charsets.
//!
//! `lexer` cuts the code into tokens, `reader` takes [`Facts`] from them, and `flow` follows those
//! from file to file. No code is run.

mod calls;
mod expression;
mod facts;
pub(crate) mod flow;
mod hazards;
mod lexer;
mod reader;
mod settings;
mod strings;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use facts::{Facts, Hazard, Label, Setting, Use, Value, is_same_charset};
use lexer::{Class, Token, lex};
pub(crate) use lexer::{Language, string_end};
use memchr::memmem;
use reader::Reader;
pub(crate) use strings::{labels_after_keywords, placeholder_at};

use crate::kind::Kind;
use crate::search::find_any_ignoring_case;

/// What stands for each byte of code once it is masked. It is harmless in text, tags and URLs.
const MASK: &str = "_";

/// How long a `{{ }}` may be. Scripts have double braces too, and must not be swallowed.
const LONGEST_PLACEHOLDER: usize = 200;

/// Where a file's code is: PHP, `<% %>`, `{{ }}` and `{% %}`, or all of a program.
#[derive(Default)]
pub(crate) struct ServerCode {
    /// The blocks of code, with their delimiters, in order.
    pub blocks: Vec<Range<usize>>,
    /// The contents of its string literals, in order.
    pub strings: Vec<Range<usize>>,
    language: Language,
    /// Kept until the facts are taken.
    tokens: Vec<Token>,
}

impl ServerCode {
    pub fn find(text: &str, kind: Kind) -> Self {
        let mut code = Self::default();
        match kind {
            Kind::Program | Kind::Java => {
                code.language = if kind == Kind::Java { Language::Java } else { Language::Script };
                lex(text.as_bytes(), 0, code.language, &mut code.tokens);
                code.blocks.push(0..text.len());
            }
            _ if kind.is_html() => code.find_blocks(text.as_bytes(), kind),
            _ => {}
        }
        let strings = code.tokens.iter().filter(|token| token.class == Class::String);
        code.strings = strings.map(|token| token.span()).collect();
        code
    }

    fn find_blocks(&mut self, bytes: &[u8], kind: Kind) {
        // After one opener with no end, there is no end for any later one.
        let (mut php_closes, mut percent_closes, mut done) = (true, true, 0);
        for opener in find_any_ignoring_case(bytes, ["<?", "<%", "{{", "{%"]) {
            let (start, inside) = (opener.start, opener.end);
            let end = match &bytes[opener] {
                _ if start < done => None,
                b"<?" if php_closes && opens_php(&bytes[inside..], kind) => {
                    let (earlier, is_long) = (self.tokens.len(), is_php_tag(&bytes[inside..]));
                    let first = inside + if is_long { "php".len() } else { 0 };
                    let end = lex(bytes, first, Language::Php, &mut self.tokens);
                    php_closes = end.is_some();
                    // PHP may run to the end of its file; in plain HTML that is only a quotation.
                    let end = end.or((kind == Kind::Template).then_some(bytes.len()));
                    if end.is_none() {
                        self.tokens.truncate(earlier);
                    }
                    end
                }
                b"<%" if percent_closes => {
                    let end = self.read_percent_block(bytes, inside, kind);
                    percent_closes = end.is_some();
                    end
                }
                b"{{" => placeholder_end(bytes, inside, b"}}"),
                b"{%" => placeholder_end(bytes, inside, b"%}"),
                _ => None,
            };
            if let Some(end) = end {
                self.tokens.push(Token::new(Class::End, end..end));
                self.blocks.push(start..end);
                done = end;
            }
        }
    }

    /// Reads ASP or JSP from `inside` its opening, and returns where it ends.
    fn read_percent_block(&mut self, bytes: &[u8], inside: usize, kind: Kind) -> Option<usize> {
        if bytes[inside..].starts_with(b"--") {
            return past(bytes, inside, b"--%>");
        }
        let end = past(bytes, inside, b"%>")?;
        let code = &bytes[..end - "%>".len()];
        let opening = code[inside..].trim_ascii_start();
        self.language = match kind {
            Kind::Jsp | Kind::AspNet => Language::Java,
            _ => Language::VisualBasic,
        };
        // A directive has either kind of quotes, and Microsoft's encoded script is not worth reading.
        if !opening.starts_with(b"#@~^") {
            let language = if opening.starts_with(b"@") { Language::Java } else { self.language };
            lex(code, inside, language, &mut self.tokens);
        }
        Some(end)
    }

    /// What the code or the settings say. `labels` are those of the file's own declarations, which
    /// code may fill in.
    pub fn take_facts(&mut self, text: &str, kind: Kind, labels: &[Range<usize>]) -> Facts {
        let tokens = std::mem::take(&mut self.tokens);
        let mut facts = Reader::new(text, &tokens, self.language).read(labels, &self.blocks);
        settings::read(text, kind, &mut facts);
        facts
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

    /// Whether the text goes beyond ASCII anywhere but in the comments of its code.
    pub fn has_live_text(&self, text: &str) -> bool {
        let starts = [0].into_iter().chain(self.blocks.iter().map(|block| block.end));
        let ends = self.blocks.iter().map(|block| block.start).chain([text.len()]);
        let between = starts.zip(ends).map(|(start, end)| start..end);
        between.chain(self.strings.iter().cloned()).any(|span| !text[span].is_ascii())
    }
}

fn is_php_tag(after: &[u8]) -> bool {
    after.get(..3).is_some_and(|word| word.eq_ignore_ascii_case(b"php"))
}

fn opens_php(after: &[u8], kind: Kind) -> bool {
    let is_xml = after.get(..3).is_some_and(|word| word.eq_ignore_ascii_case(b"xml"));
    is_php_tag(after) || after.starts_with(b"=") || kind == Kind::Template && !is_xml
}

fn past(bytes: &[u8], start: usize, delimiter: &[u8]) -> Option<usize> {
    memmem::find(&bytes[start..], delimiter).map(|found| start + found + delimiter.len())
}

fn placeholder_end(bytes: &[u8], start: usize, delimiter: &[u8]) -> Option<usize> {
    let end = past(&bytes[..bytes.len().min(start + LONGEST_PLACEHOLDER)], start, delimiter)?;
    (!bytes[start..end].contains(&b'<')).then_some(end)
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
