//! Declarations as they are written, whether or not a browser heeds them.

use std::ops::Range;

use bukva::Encoding;
use bukva::charref::{Context, unescape};
use bukva::html::{Attribute, Tag};

use crate::search::{contains_ignoring_case, find_ignoring_case};

/// The ways to declare an encoding inside a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `<meta charset>`.
    Meta,
    /// `<meta http-equiv="content-type" content>`.
    Pragma,
    /// A meta that was meant to be one of those.
    FailedMeta,
    Xml,
    Css,
    /// An `@charset` that is not byte for byte what CSS requires.
    FailedCss,
    /// A literal Content-Type that PHP sends.
    PhpHeader,
    /// A meta or an XML declaration in a string that PHP prints.
    Printed,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub form: Form,
    /// The whole tag, rule or string.
    pub span: Range<usize>,
    pub label: Range<usize>,
    /// Whether a meta is outside the head, or inside `noscript`.
    pub is_misplaced: bool,
    /// How a working meta breaks the standard.
    pub flaw: Option<&'static str>,
}

impl Declaration {
    pub(super) fn new(form: Form, span: Range<usize>, label: Range<usize>) -> Self {
        Self { form, span, label, is_misplaced: false, flaw: None }
    }

    pub(super) fn xml(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_ascii_start().len();
        text[start..].strip_prefix("<?xml").filter(|it| !it.starts_with('-'))?;
        let span = start..text.find('>')? + 1;
        Some(Self::new(Form::Xml, span.clone(), label_after("encoding", text, span)?))
    }

    pub(super) fn css(text: &str) -> Option<Self> {
        let start = find_ignoring_case(text.as_bytes(), "@charset").next()?;
        let before = &text[..start];
        let is_rule = before.trim_ascii_end().is_empty() || before.ends_with(['\n', ';', '}', '/']);
        let label = label_at(text, start + "@charset".len()..text.len());
        let is_exact =
            &text[..label.start] == "@charset \"" && text[label.end..].starts_with("\";");
        let form = if is_exact { Form::Css } else { Form::FailedCss };
        let is_comment = before.rfind("/*") > before.rfind("*/");
        (is_rule && !is_comment && !label.is_empty())
            .then(|| Self::new(form, start..label.end, label))
    }

    pub(super) fn meta(tag: &Tag, text: &str) -> Option<Self> {
        let (pragma, content) = (tag.attribute("http-equiv"), tag.attribute("content"));
        let is = |attribute: &Option<Attribute>, value: &str| {
            attribute.as_ref().is_some_and(|it| it.value.eq_ignore_ascii_case(value.as_bytes()))
        };
        let content_label =
            content.as_ref().and_then(|it| label_after("charset", text, it.value_span.clone()));
        let declaration = match (tag.attribute("charset"), content, content_label) {
            (Some(charset), ..) => {
                let is_mixed = |it: Attribute| {
                    ["name", "http-equiv", "itemprop", "content"].iter().any(|name| it.is(name))
                };
                let flaw = tag
                    .attributes()
                    .any(is_mixed)
                    .then_some("has `charset` beside other attributes");
                Self { flaw, ..Self::new(Form::Meta, tag.span(), charset.value_span) }
            }
            (None, Some(content), Some(label)) if is(&pragma, "content-type") => {
                let lead_in = text[content.value_span.start..label.start].to_ascii_lowercase();
                let is_exact = label.end == content.value_span.end
                    && lead_in.strip_prefix("text/html;").map(str::trim_ascii_start)
                        == Some("charset=");
                let flaw = (!is_exact)
                    .then_some("has a `content` that is not `text/html; charset=` and a label");
                Self { flaw, ..Self::new(Form::Pragma, tag.span(), label) }
            }
            _ => {
                // A description may well speak of charsets.
                let name = tag.attribute("name").or_else(|| tag.attribute("property"));
                let label = label_after("charset", text, tag.span()).or_else(|| {
                    let is_named = is(&name, "charset") || is(&pragma, "charset");
                    tag.attribute("content").filter(|_| is_named).map(|it| it.value_span)
                })?;
                meant_by(&text[label.clone()])?;
                let is_meant = name.is_none_or(|it| {
                    ["charset", "content-type"]
                        .iter()
                        .any(|word| contains_ignoring_case(it.value, word))
                });
                is_meant.then(|| Self::new(Form::FailedMeta, tag.span(), label))?
            }
        };
        let has_references = text[declaration.label.clone()].contains('&');
        Some(Self {
            flaw: has_references.then_some("uses character references").or(declaration.flaw),
            ..declaration
        })
    }

    pub fn is_in_code(&self) -> bool {
        matches!(self.form, Form::PhpHeader | Form::Printed)
    }

    pub fn is_meta(&self) -> bool {
        matches!(self.form, Form::Meta | Form::Pragma)
    }

    /// The encoding that a browser takes the label for.
    pub fn encoding(&self, text: &str) -> Option<Encoding> {
        Encoding::for_label(&unescape(&text[self.label.clone()], Context::Attribute))
    }
}

/// The encoding that a label plainly means, even one that browsers do not know or we cannot decode.
pub(crate) fn meant_by(label: &str) -> Option<Encoding> {
    match label.parse() {
        Ok(encoding) | Err(bukva::Error::Prohibited(encoding)) => Some(encoding),
        Err(_) => None,
    }
}

/// The label after the first `keyword` and `=` that are `within` the text.
pub(crate) fn label_after(keyword: &str, text: &str, within: Range<usize>) -> Option<Range<usize>> {
    let bytes = &text.as_bytes()[within.clone()];
    find_ignoring_case(bytes, keyword).find_map(|at| {
        let rest = bytes[at + keyword.len()..].trim_ascii_start().strip_prefix(b"=")?;
        Some(label_at(text, within.end - rest.len()..within.end))
    })
}

/// The label that `within` starts with, after any spaces and quotes, escaped ones included.
fn label_at(text: &str, within: Range<usize>) -> Range<usize> {
    let rest = text[within.clone()].trim_start_matches([' ', '\t', '\r', '\n', '"', '\'', '\\']);
    let start = within.end - rest.len();
    let mut in_reference = false;
    let is_label = |byte: &u8| {
        let was_in_reference = in_reference;
        in_reference = (in_reference || *byte == b'&') && *byte != b';';
        byte.is_ascii_alphanumeric()
            || b"-_.:&#".contains(byte)
            || *byte == b';' && was_in_reference
    };
    start..start + rest.bytes().take_while(is_label).count()
}
