//! Makes the declarations of decoded text say UTF-8, so that it can be saved or parsed again.

use std::borrow::Cow;

use super::{Metas, find};
use crate::html::{Token, Tokenizer};
use crate::{Encoding, Kind};

/// Changes the label of each declaration in `text` to `utf-8`, and nothing else.
///
/// ```
/// use bukva::{Kind, declaration::relabel_as_utf8};
///
/// let feed = r#"<?xml version="1.0" encoding="windows-1251"?><rss/>"#;
/// assert_eq!(relabel_as_utf8(feed, Kind::Xml), r#"<?xml version="1.0" encoding="utf-8"?><rss/>"#);
/// ```
pub fn relabel_as_utf8(text: &str, kind: Kind) -> Cow<'_, str> {
    let (mut relabelled, mut done) = (String::new(), 0);
    for declaration in find(text.as_bytes(), kind) {
        let label = declaration.label;
        // An attribute with no value has no place for one.
        if !label.is_empty() && !text[label.clone()].eq_ignore_ascii_case("utf-8") {
            relabelled.push_str(&text[done..label.start]);
            relabelled.push_str("utf-8");
            done = label.end;
        }
    }
    if done == 0 { text.into() } else { (relabelled + &text[done..]).into() }
}

/// Like [`relabel_as_utf8`], and adds a meta to HTML that needs one for a parser to read it as UTF-8.
///
/// ```
/// use bukva::{Kind, declaration::declare_utf8};
///
/// assert_eq!(declare_utf8("<head><title>é", Kind::Html), r#"<head><meta charset="utf-8"><title>é"#);
/// ```
pub fn declare_utf8(text: &str, kind: Kind) -> Cow<'_, str> {
    let mut text = relabel_as_utf8(text, kind);
    // `Kind::Html` also stands for an unknown kind, so the content must agree.
    let is_html = kind == Kind::Html && Kind::of_content(text.as_bytes()) == Some(Kind::Html);
    if is_html && !text.is_ascii() && !has_utf8_meta(text.as_bytes()) {
        // XHTML has to stay well-formed.
        let is_xhtml = text.starts_with("<?xml") || has_namespace(text.as_bytes());
        let meta =
            if is_xhtml { r#"<meta charset="utf-8"/>"# } else { r#"<meta charset="utf-8">"# };
        let place = start_of_head(&text);
        text.to_mut().insert_str(place, meta);
    }
    text
}

fn has_utf8_meta(page: &[u8]) -> bool {
    let mut metas = Metas::default();
    metas.scan(page);
    metas.claim().is_some_and(|claim| claim.accepted() == Some(Encoding::UTF_8))
}

fn has_namespace(page: &[u8]) -> bool {
    let root = Tokenizer::html(page).find(|token| matches!(token, Token::StartTag(_)));
    matches!(root, Some(Token::StartTag(tag)) if tag.attribute("xmlns").is_some())
}

/// The offset after the doctype and the `html` and `head` tags, as far as the page has them.
fn start_of_head(page: &str) -> usize {
    let mut place = page.len() - page.trim_start_matches('\u{feff}').len();
    for token in Tokenizer::html(page.as_bytes()) {
        match token {
            Token::StartTag(tag) if tag.is("head") => return tag.span().end,
            Token::StartTag(tag) if tag.is("html") => place = tag.span().end,
            Token::Doctype(span) | Token::Instruction(span) => place = span.end,
            Token::Comment(span) if page[span.clone()].starts_with("<?") => place = span.end,
            Token::Comment(_) => {}
            Token::Text(span)
                if page[span.clone()].trim_start_matches('\u{feff}').trim_ascii().is_empty() => {}
            _ => break,
        }
    }
    place
}
