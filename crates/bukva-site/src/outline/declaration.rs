//! Declarations as they are written, in markup or in code, whether or not a browser heeds them.

use std::ops::Range;

use bukva::charref::{Context, unescape};
use bukva::html::Tag;
use bukva::{Encoding, declaration};

/// The ways to declare an encoding inside a file: those of [`declaration::Form`], and two in code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Meta,
    Pragma,
    FailedMeta,
    Xml,
    Css,
    FailedCss,
    /// A literal Content-Type that code sends.
    Header,
    /// A meta or an XML declaration in a string that code prints.
    Printed,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub form: Form,
    /// The whole tag or rule.
    pub span: Range<usize>,
    pub label: Range<usize>,
    /// Whether a meta is outside the head, or inside `noscript`.
    pub is_misplaced: bool,
    /// How a working meta breaks the standard.
    pub flaw: Option<&'static str>,
}

impl From<declaration::Declaration> for Declaration {
    fn from(found: declaration::Declaration) -> Self {
        let form = match found.form {
            declaration::Form::Meta => Form::Meta,
            declaration::Form::Pragma => Form::Pragma,
            declaration::Form::Xml | declaration::Form::FailedXml => Form::Xml,
            declaration::Form::Css => Form::Css,
            declaration::Form::FailedCss => Form::FailedCss,
            _ => Form::FailedMeta,
        };
        Self { form, span: found.span, label: found.label, is_misplaced: false, flaw: None }
    }
}

impl Declaration {
    pub(super) fn in_code(form: Form, label: Range<usize>) -> Self {
        Self { form, span: label.clone(), label, is_misplaced: false, flaw: None }
    }

    pub(super) fn xml(text: &str) -> Option<Self> {
        declaration::Declaration::xml(text.as_bytes()).map(Self::from)
    }

    pub(super) fn css(text: &str) -> Option<Self> {
        declaration::Declaration::css(text.as_bytes()).map(Self::from)
    }

    pub(super) fn meta(tag: &Tag, text: &str) -> Option<Self> {
        let meta = Self::from(declaration::Declaration::meta(tag, text.as_bytes())?);
        Some(Self { flaw: meta.flaw_in(tag, text), ..meta })
    }

    fn flaw_in(&self, tag: &Tag, text: &str) -> Option<&'static str> {
        if text[self.label.clone()].contains('&') {
            return Some("uses character references");
        }
        match self.form {
            Form::Meta => {
                let others = ["name", "http-equiv", "itemprop", "content"];
                let is_mixed = others.iter().any(|name| tag.attribute(name).is_some());
                is_mixed.then_some("has `charset` beside other attributes")
            }
            Form::Pragma => {
                let content = tag.attribute("content")?.value_span;
                let lead_in = text.get(content.start..self.label.start)?.to_ascii_lowercase();
                let is_exact = self.label.end == content.end
                    && lead_in.strip_prefix("text/html;").map(str::trim_ascii_start)
                        == Some("charset=");
                (!is_exact)
                    .then_some("has a `content` that is not `text/html; charset=` and a label")
            }
            _ => None,
        }
    }

    pub fn is_in_code(&self) -> bool {
        matches!(self.form, Form::Header | Form::Printed)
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
