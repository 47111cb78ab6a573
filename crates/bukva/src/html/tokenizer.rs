//! The loop that cuts a document into tokens.

use memchr::memmem;

use super::content::{Content, Nesting, raw_text_end, script_end};
use super::{CDATA, Tag, Token, find};

/// An iterator over a document's [`Token`]s.
#[derive(Clone, Debug)]
pub struct Tokenizer<'a> {
    pub(super) input: &'a [u8],
    at: usize,
    is_xml: bool,
    pub(super) content: Content,
    pub(super) nesting: Nesting,
}

impl<'a> Tokenizer<'a> {
    /// Reads `input` as an HTML parser does.
    pub fn html(input: &'a [u8]) -> Self {
        Self { input, at: 0, is_xml: false, content: Content::Markup, nesting: Nesting::default() }
    }

    /// Reads `input` as XML, where no element holds raw text. It need not be well-formed.
    pub fn xml(input: &'a [u8]) -> Self {
        Self { is_xml: true, ..Self::html(input) }
    }

    #[inline]
    fn starts_markup(&self, at: usize) -> bool {
        match self.input[at..] {
            [b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..] => true,
            [b'<', next, ..] => self.starts_name(next),
            _ => false,
        }
    }

    fn starts_name(&self, byte: u8) -> bool {
        byte.is_ascii_alphabetic() || self.is_xml && matches!(byte, b'_' | b':' | 0x80..)
    }

    #[inline]
    fn text(&mut self) -> Token<'a> {
        let start = self.at;
        loop {
            self.at = find(self.input, self.at + 1, b'<').unwrap_or(self.input.len());
            if self.at == self.input.len() || self.starts_markup(self.at) {
                return Token::Text(start..self.at);
            }
        }
    }

    /// The text of the element just opened, if it has special content and is not empty.
    fn element_text(&mut self) -> Option<Token<'a>> {
        let (start, content) = (self.at, self.content);
        self.at = match content {
            Content::Markup => start,
            Content::RcData(name) | Content::RawText(name) => {
                raw_text_end(self.input, start, name.as_bytes())
            }
            Content::Script => script_end(self.input, start),
            Content::Plaintext => self.input.len(),
        };
        if self.at < self.input.len() {
            self.content = Content::Markup;
        }
        let token = if let Content::RcData(_) = content { Token::Text } else { Token::RawText };
        (self.at > start).then(|| token(start..self.at))
    }

    #[inline]
    fn markup(&mut self) -> Token<'a> {
        let start = self.at;
        let token = match self.input[start + 1..] {
            [b'!', ..] => return self.declaration(),
            [b'?', ..] => {
                Token::Instruction(start..self.past(start, if self.is_xml { "?>" } else { ">" }))
            }
            [b'/', next, ..] if !self.starts_name(next) => {
                Token::Comment(start..self.past(start, ">"))
            }
            [b'/', ..] => self.tag(start + 2, Token::EndTag),
            _ => self.tag(start + 1, Token::StartTag),
        };
        match &token {
            Token::StartTag(tag) if !self.is_xml => self.content = self.nesting.open(tag),
            Token::EndTag(tag) => self.nesting.close(tag),
            _ => {}
        }
        self.at = token.span().end;
        token
    }

    #[inline]
    fn tag(&self, name_start: usize, token: impl Fn(Tag<'a>) -> Token<'a>) -> Token<'a> {
        Tag::read(self.input, self.at, name_start)
            .map_or(Token::Comment(self.at..self.input.len()), token)
    }

    /// Reads what starts with `<!`.
    fn declaration(&mut self) -> Token<'a> {
        const DOCTYPE: &[u8] = b"<!doctype";
        let (start, rest) = (self.at, &self.input[self.at..]);
        if rest.starts_with(CDATA.as_bytes()) && (self.is_xml || self.nesting.is_foreign()) {
            let content = &rest[CDATA.len()..];
            let length = memmem::find(content, b"]]>").unwrap_or(content.len());
            let content = start + CDATA.len()..start + CDATA.len() + length;
            self.at = self.input.len().min(content.end + "]]>".len());
            Token::CData(content)
        } else if rest.starts_with(b"<!--") {
            self.at = super::comment_end(self.input, self.at);
            Token::Comment(start..self.at)
        } else if rest.get(..DOCTYPE.len()).is_some_and(|start| start.eq_ignore_ascii_case(DOCTYPE))
        {
            self.at = if self.is_xml { self.xml_doctype_end() } else { self.past(start, ">") };
            Token::Doctype(start..self.at)
        } else {
            self.at = self.past(start, ">");
            Token::Comment(start..self.at)
        }
    }

    /// In XML a `>` may stand in quotes, in a comment, or in the internal subset's brackets.
    fn xml_doctype_end(&self) -> usize {
        let (mut at, mut in_subset) = (self.at, false);
        while let Some(&byte) = self.input.get(at) {
            at += 1;
            match byte {
                b'"' => at = self.past(at, "\""),
                b'\'' => at = self.past(at, "'"),
                b'<' if self.input[at..].starts_with(b"!--") => at = self.past(at, "-->"),
                b'[' | b']' => in_subset = byte == b'[',
                b'>' if !in_subset => break,
                _ => {}
            }
        }
        at
    }

    /// The offset just after the next `delimiter`, or the input's length.
    fn past(&self, start: usize, delimiter: &str) -> usize {
        memmem::find(&self.input[start..], delimiter.as_bytes())
            .map_or(self.input.len(), |found| start + found + delimiter.len())
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        if self.content != Content::Markup
            && let Some(text) = self.element_text()
        {
            return Some(text);
        }
        if self.at == self.input.len() {
            return None;
        }
        Some(if self.starts_markup(self.at) { self.markup() } else { self.text() })
    }
}
