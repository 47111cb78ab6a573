//! An HTML and XML tokenizer that says where things are.
//!
//! It reads bytes in any ASCII-compatible encoding and gives byte ranges, so a caller can change
//! one thing and keep every other byte. It copies nothing, expands no references, and takes linear
//! time. Token boundaries are those of the [HTML Standard], with scripting off.
//!
//! ```
//! use bukva::html::{Token, Tokenizer};
//!
//! let page = "<a href=/news>News</a><script>'<a href=no>'</script>";
//! let links: Vec<_> = Tokenizer::html(page.as_bytes())
//!     .filter_map(|token| match token {
//!         Token::StartTag(tag) if tag.is("a") => tag.attribute("href"),
//!         _ => None,
//!     })
//!     .map(|href| &page[href.value_span])
//!     .collect();
//! assert_eq!(links, ["/news"]);
//! ```
//!
//! [HTML Standard]: https://html.spec.whatwg.org/multipage/parsing.html#tokenization

mod content;
pub(crate) mod resume;
mod tag;
mod tokenizer;

use std::ops::Range;

pub(crate) use content::{comment_end, raw_text_end, script_end};
pub use tag::{Attribute, Attributes, Tag};
pub use tokenizer::Tokenizer;

pub(crate) const CDATA: &str = "<![CDATA[";

/// A piece of a document. Every range is of bytes in the whole input.
#[derive(Clone, Debug)]
pub enum Token<'a> {
    /// Text in which character references count, as they also do in `title` and `textarea`.
    Text(Range<usize>),
    /// The content of the `script`, `style` or like element that the previous token opened.
    RawText(Range<usize>),
    /// The content of a CDATA section, without its delimiters.
    CData(Range<usize>),
    /// A start tag.
    StartTag(Tag<'a>),
    /// An end tag.
    EndTag(Tag<'a>),
    /// A comment with its delimiters, or broken markup that a parser drops or treats as one.
    Comment(Range<usize>),
    /// A document type declaration.
    Doctype(Range<usize>),
    /// Something that starts with `<?`, such as an XML declaration.
    Instruction(Range<usize>),
}

impl Token<'_> {
    /// Where the token is.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        match self {
            Self::StartTag(tag) | Self::EndTag(tag) => tag.span(),
            Self::Text(span)
            | Self::RawText(span)
            | Self::CData(span)
            | Self::Comment(span)
            | Self::Doctype(span)
            | Self::Instruction(span) => span.clone(),
        }
    }
}

/// Whether `byte` ends a tag's or an attribute's name.
#[inline]
fn ends_name(byte: u8) -> bool {
    // One comparison settles every letter.
    byte <= b'>' && (byte.is_ascii_whitespace() || byte == b'/' || byte == b'>')
}

/// The first offset from `start` on whose byte satisfies `stop`, or the input's length.
#[inline]
fn scan(input: &[u8], start: usize, stop: impl Fn(u8) -> bool) -> usize {
    input[start..].iter().position(|&byte| stop(byte)).map_or(input.len(), |found| start + found)
}

/// The first offset of `needle` from `start` on.
#[inline(always)]
fn find(input: &[u8], start: usize, needle: u8) -> Option<usize> {
    crate::simd::find_nearby(needle, input.get(start..)?).map(|found| start + found)
}
