//! What one `<meta>` declares.

use std::borrow::Cow;

use super::words::{after_keyword, is, meant_label};
use super::{Claim, Declaration, Form, Source};
use crate::charref::{self, Context};
use crate::html::Tag;

impl Declaration {
    /// What a `meta` tag declares, or was plainly meant to. `tag` must have been read from `bytes`.
    pub fn meta(tag: &Tag, bytes: &[u8]) -> Option<Self> {
        Meta::of(tag).declaration(tag, bytes)
    }
}

/// A label's form, its text as it is written, and its text with the references expanded.
type Label<'a> = (Form, &'a [u8], Cow<'a, [u8]>);

/// The first of each attribute that can declare.
#[derive(Default)]
pub(super) struct Meta<'a> {
    charset: Option<&'a [u8]>,
    http_equiv: Option<&'a [u8]>,
    content: Option<&'a [u8]>,
    /// The `name` or `property` of a meta that describes the page, and so may speak of charsets.
    subject: Option<&'a [u8]>,
}

impl<'a> Meta<'a> {
    pub fn of(tag: &Tag<'a>) -> Self {
        let mut meta = Self::default();
        for attribute in tag.attributes() {
            let slot = match attribute.name {
                name if is(name, "charset") => &mut meta.charset,
                name if is(name, "http-equiv") => &mut meta.http_equiv,
                name if is(name, "content") => &mut meta.content,
                name if is(name, "name") || is(name, "property") => &mut meta.subject,
                _ => continue,
            };
            slot.get_or_insert(attribute.value);
        }
        meta
    }

    pub fn language(&self) -> Option<&'a [u8]> {
        if is(self.http_equiv?, "content-language") { self.content } else { None }
    }

    pub fn declaration(&self, tag: &Tag, bytes: &[u8]) -> Option<Declaration> {
        let written = self.label().map(|(form, written, label)| Declaration {
            claim: Claim::new(Source::Meta, &label, Some(tag.span().start)),
            ..Declaration::new(form, bytes, tag.span(), written)
        });
        let is_description = self
            .subject
            .is_some_and(|subject| !is(subject, "content-type") && !is(subject, "charset"));
        if is_description || written.as_ref().is_some_and(|found| found.claim.encoding.is_some()) {
            return written;
        }
        let meant = meant_label(&bytes[tag.span()], "charset").or_else(|| self.label_as_content());
        meant.map(|label| Declaration::new(Form::FailedMeta, bytes, tag.span(), label)).or(written)
    }

    /// The label that a browser finds.
    fn label(&self) -> Option<Label<'a>> {
        let is_pragma = |value| is(value, "content-type") || is(&unescape(value), "content-type");
        match (self.charset, self.http_equiv, self.content) {
            (Some(label), ..) => Some((Form::Meta, label, unescape(label))),
            (None, Some(pragma), Some(content)) if is_pragma(pragma) => match unescape(content) {
                Cow::Borrowed(_) => {
                    content_label(content).map(|label| (Form::Pragma, label, label.into()))
                }
                Cow::Owned(expanded) => {
                    let label = content_label(&expanded)?.to_vec();
                    Some((Form::Pragma, after_equals(content).unwrap_or(content), label.into()))
                }
            },
            _ => None,
        }
    }

    /// The label of `<meta name="charset" content="koi8-r">`.
    fn label_as_content(&self) -> Option<&'a [u8]> {
        let is_named =
            [self.subject, self.http_equiv].into_iter().flatten().any(|name| is(name, "charset"));
        self.content.filter(|label| is_named && crate::Encoding::meant_by(label).is_some())
    }
}

/// <https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element>
fn content_label(content: &[u8]) -> Option<&[u8]> {
    match after_equals(content)? {
        [quote @ (b'"' | b'\''), rest @ ..] => Some(&rest[..memchr::memchr(*quote, rest)?]),
        value => value.split(|&byte| byte.is_ascii_whitespace() || byte == b';').next(),
    }
}

/// All that follows `charset=`.
fn after_equals(mut content: &[u8]) -> Option<&[u8]> {
    loop {
        content = after_keyword(content, "charset")?.trim_ascii_start();
        if let Some(value) = content.strip_prefix(b"=") {
            return Some(value.trim_ascii_start());
        }
    }
}

fn unescape(value: &[u8]) -> Cow<'_, [u8]> {
    if !value.contains(&b'&') {
        return value.into();
    }
    charref::unescape(&String::from_utf8_lossy(value), Context::Attribute)
        .into_owned()
        .into_bytes()
        .into()
}
