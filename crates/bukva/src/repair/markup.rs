//! Masks a page's markup, so that the mender sees only what a reader would.
//!
//! The view has the page's length. Markup becomes control characters, which no step may span: line
//! feeds where the reader sees a new block, and otherwise one of the four below.

use std::ops::Range;

use crate::charref::{Context, references};
use crate::html::resume::{SENTINEL, certain_length};
use crate::html::{CDATA, Tag, Token, Tokenizer};

/// Stands for markup inside a line.
pub(super) const FILLER: char = '\u{1}';
/// Stands for markup that sets text off as an example, such as `<code>` or `&quot;`.
pub(super) const CITATION: char = '\u{2}';
/// Each byte of a reference to a character outside ASCII, and of one to such a quotation mark.
pub(super) const REFERENCE: char = '\u{3}';
pub(super) const QUOTE_REFERENCE: char = '\u{4}';

pub(super) fn is_reference_mask(byte: u8) -> bool {
    matches!(char::from(byte), REFERENCE | QUOTE_REFERENCE)
}

const FILLERS: &str = match str::from_utf8(&[FILLER as u8; 128]) {
    Ok(fillers) => fillers,
    Err(_) => unreachable!(),
};
/// A longer tag is masked whole, and a longer reference not at all, so that a stream need not hold
/// them. Only a `data:` URL makes a tag so long, and only leading zeros a reference.
const LONGEST_TAG: usize = 1 << 20;
const LONGEST_REFERENCE: usize = 48;

const CITING: [&str; 6] = ["code", "kbd", "q", "samp", "tt", "var"];
const INLINE: [&str; 14] = [
    "a", "b", "i", "u", "s", "em", "span", "strong", "font", "small", "abbr", "mark", "sub", "sup",
];
const READABLE: [&str; 6] = ["alt", "title", "placeholder", "label", "aria-label", "summary"];

/// How much of the input is at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Start,
    Whole,
}

/// The view of a page, which may arrive in pieces.
#[derive(Debug, Default)]
pub(super) struct View {
    pub text: String,
    /// Markup that puts the tokenizer back where `text` ends.
    reopening: String,
    /// Whether the last tag opened a script or a style. In SVG the tokenizer gives those as text.
    is_in_code: bool,
}

impl View {
    /// Extends the view over as much of `page` as is certain.
    pub fn extend(&mut self, page: &str, extent: Extent) {
        let (base, rest) = (self.text.len(), &page[self.text.len()..]);
        let source = match extent {
            Extent::Whole if self.reopening.is_empty() => rest,
            Extent::Whole => &[&self.reopening, rest].concat(),
            Extent::Start => {
                &[&self.reopening, &rest[..certain_length(rest, LONGEST_REFERENCE)], SENTINEL]
                    .concat()
            }
        };
        let (old, mut tokenizer) = (self.reopening.len(), Tokenizer::html(source.as_bytes()));
        let last = self.mask(source, &mut tokenizer);
        if let (Extent::Start, Some(last)) = (extent, last) {
            let span = last.span();
            let is_short = span.start >= old && span.len() <= LONGEST_TAG;
            // A tag is masked by its name and attributes, so it waits for its end.
            let end;
            (end, self.reopening) = if tokenizer.is_unfinished_tag(&last) && is_short {
                (span.start, tokenizer.reopen_elements())
            } else {
                (source.len() - SENTINEL.len(), tokenizer.reopen(&last))
            };
            self.text.truncate(base + end);
        }
        self.text.drain(base..base + old);
    }

    /// Appends the view of `source`, which starts with the reopening. Returns its last token.
    fn mask<'a>(&mut self, source: &'a str, tokenizer: &mut Tokenizer<'a>) -> Option<Token<'a>> {
        self.text.reserve(source.len());
        let mut masker = Masker { page: source, base: self.text.len(), view: &mut self.text };
        let last = tokenizer
            .inspect(|token| match token {
                Token::Text(_) | Token::CData(_) if self.is_in_code => {}
                Token::Text(span) | Token::CData(span) => masker.text(span.clone()),
                // To an HTML parser this is a comment, but feeds keep their text in it.
                Token::Comment(span) if source[span.clone()].starts_with(CDATA) => {
                    masker.text(span.start + CDATA.len()..span.end);
                }
                Token::StartTag(tag) | Token::EndTag(tag)
                    if tag.span().end > self.reopening.len() =>
                {
                    self.is_in_code =
                        matches!(token, Token::StartTag(_)) && tag.is_any(&["script", "style"]);
                    if tag.span().start >= self.reopening.len() && tag.span().len() <= LONGEST_TAG {
                        masker.tag(tag);
                    }
                }
                _ => {}
            })
            .last();
        masker.fill_to(source.len(), FILLER);
        last
    }
}

struct Masker<'a> {
    page: &'a str,
    view: &'a mut String,
    /// Where the page starts in the view.
    base: usize,
}

impl Masker<'_> {
    fn text(&mut self, span: Range<usize>) {
        let text = &self.page[span.clone()];
        self.fill_to(span.start, FILLER);
        let mut copied = 0;
        for reference in
            references(text, Context::Text).filter(|found| found.span.len() <= LONGEST_REFERENCE)
        {
            let value = reference.value().unwrap_or_default();
            let is_quote = value.starts_with(super::quotation::is_quote);
            self.view.push_str(&text[copied..reference.span.start]);
            if value.is_ascii() || value.chars().count() > 1 {
                self.fill_to(
                    span.start + reference.span.end,
                    if is_quote { CITATION } else { FILLER },
                );
            } else {
                let mask = if is_quote { QUOTE_REFERENCE } else { REFERENCE };
                self.view.extend(reference.span.clone().map(|_| mask));
            }
            copied = reference.span.end;
        }
        self.view.push_str(&text[copied..]);
    }

    fn tag(&mut self, tag: &Tag<'_>) {
        let span = tag.span();
        self.fill_to(span.start, FILLER);
        let is_inline = tag.is_any(&INLINE);
        self.view.push(if is_inline {
            FILLER
        } else if tag.is_any(&CITING) {
            CITATION
        } else {
            '\n'
        });
        if !self.page[span.clone()].is_ascii() || self.page[span].contains('&') {
            for attribute in tag.attributes().filter(|attribute| is_readable(tag, attribute.name)) {
                self.text(attribute.value_span);
            }
        }
    }

    /// Masks the page up to `end`, with `first` and then fillers.
    fn fill_to(&mut self, end: usize, first: char) {
        let end = self.base + end;
        if self.view.len() < end {
            self.view.push(first);
        }
        while self.view.len() < end {
            self.view.push_str(&FILLERS[..FILLERS.len().min(end - self.view.len())]);
        }
    }
}

/// Whether the attribute is shown to people, so that no program depends on its bytes.
fn is_readable(tag: &Tag<'_>, name: &[u8]) -> bool {
    let is = |name: &[u8], wanted: &str| name.eq_ignore_ascii_case(wanted.as_bytes());
    let describes_page = || {
        let subject = tag.attribute("name").or_else(|| tag.attribute("property"));
        let subject = subject.and_then(|subject| subject.value.rsplit(|&byte| byte == b':').next());
        let subjects = ["description", "keywords", "author", "title", "site_name"];
        subject.is_some_and(|subject| subjects.iter().any(|wanted| is(subject, wanted)))
    };
    READABLE.iter().any(|wanted| is(name, wanted))
        || tag.is("meta") && is(name, "content") && describes_page()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::html::resume::tests::{seeded, tangle};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_view_is_the_same_however_the_page_arrives(page in tangle(), size in 1..20_usize) {
            let (mut whole, mut pieces) = (View::default(), View::default());
            whole.extend(&page, Extent::Whole);
            for (arrived, _) in page.char_indices().step_by(size) {
                pieces.extend(&page[..arrived], Extent::Start);
            }
            pieces.extend(&page, Extent::Whole);
            prop_assert_eq!(pieces.text, whole.text);
        }
    }
}
