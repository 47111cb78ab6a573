//! What a document says about its own encoding: metas, XML declarations and `@charset`.
//!
//! Nothing here judges whether that is true. The bytes must be in an ASCII-compatible encoding.
//!
//! ```
//! use bukva::{Encoding, Kind, declaration};
//!
//! let page = "<meta charset='KOI8-R'><p>буква";
//! let found = declaration::find(page.as_bytes(), Kind::Html);
//! assert_eq!(&page[found[0].label.clone()], "KOI8-R");
//! assert_eq!(found[0].claim.encoding, Some(Encoding::KOI8_R));
//! assert_eq!(declaration::declare_utf8(page, Kind::Html), "<meta charset='utf-8'><p>буква");
//! ```

mod claim;
mod meta;
mod order;
mod prolog;
mod rewrite;
mod scan;
mod tags;
mod words;

use std::ops::Range;

pub use claim::{Claim, Source};
pub use order::obeyed;
pub(crate) use order::{Sources, read_header};
pub(crate) use prolog::{bom, utf16_xml_prefix};
pub use rewrite::{declare_utf8, relabel_as_utf8};
pub(crate) use scan::Metas;

use crate::html::{Token, Tokenizer};
use crate::{Kind, simd};

/// A declaration as it is written, whether or not a browser obeys it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// How it is spelt.
    pub form: Form,
    /// The whole tag or rule.
    pub span: Range<usize>,
    /// The label, without its quotes.
    pub label: Range<usize>,
    /// What it says. [`Claim::valid`] judges the spelling here, and not the place in the document.
    pub claim: Claim,
}

/// The ways to declare an encoding inside a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// `<meta charset>`.
    Meta,
    /// `<meta http-equiv="content-type" content>`.
    Pragma,
    /// A meta that was plainly meant to be one of those.
    FailedMeta,
    /// `<?xml encoding?>`.
    Xml,
    /// An XML declaration that is misspelt, or is not at the very start.
    FailedXml,
    /// `@charset`.
    Css,
    /// An `@charset` that is not at the very start, or not byte for byte what CSS requires.
    FailedCss,
}

/// Every declaration in a document of this kind, in order.
pub fn find(bytes: &[u8], kind: Kind) -> Vec<Declaration> {
    let tokens = match kind {
        Kind::Html => Tokenizer::html(bytes),
        Kind::Xml => Tokenizer::xml(bytes),
        Kind::Css => return Vec::from_iter(Declaration::css(bytes)),
        Kind::Script | Kind::Text | Kind::Utf8Text => return Vec::new(),
    };
    let end = end_of_metas(bytes);
    let tokens = tokens.take_while(|token| token.span().start < end);
    let metas = tokens.filter_map(|token| match token {
        Token::StartTag(tag) if tag.is("meta") => Declaration::meta(&tag, bytes),
        _ => None,
    });
    Declaration::xml(bytes).into_iter().chain(metas).collect()
}

/// The offset after the last `<meta`, or zero. It saves tokenizing the body of most pages.
fn end_of_metas(bytes: &[u8]) -> usize {
    let (mut done, mut end) = (0, 0);
    while let Some(at) = simd::find_word("meta", &bytes[done..]) {
        let is_tag = bytes[..done + at].ends_with(b"<");
        done += at + "meta".len();
        end = if is_tag { done } else { end };
    }
    end
}

impl Declaration {
    /// `label` is a part of `bytes`.
    fn new(form: Form, bytes: &[u8], span: Range<usize>, label: &[u8]) -> Self {
        let source =
            if matches!(form, Form::Xml | Form::FailedXml) { Source::Xml } else { Source::Meta };
        let mut claim = Claim::new(source, label, Some(span.start));
        claim.valid &= !matches!(form, Form::FailedMeta | Form::FailedXml | Form::FailedCss);
        let start = label.as_ptr().addr() - bytes.as_ptr().addr();
        Self { form, span, label: start..start + label.len(), claim }
    }
}

#[test]
fn a_meta_is_found_in_any_case_and_place() {
    let page = "<meta charset=gbk><p>metal<!--<meta charset=big5>--><p><META charset=koi8-r>a meta";
    let labels = find(page.as_bytes(), Kind::Html).into_iter().map(|found| &page[found.label]);
    assert_eq!(Vec::from_iter(labels), ["gbk", "koi8-r"]);
}
