//! The search for a declaring `<meta>`, as Chromium and Firefox make it.
//!
//! They do not run the HTML Standard's prescan. They tokenize, and take a meta that starts in the
//! first 1024 bytes or anywhere in the head.

use std::borrow::Cow;

use super::tags::Cursor;
use super::{Claim, Source, after_keyword, is, strip_name};
use crate::Encoding;
use crate::charref::{self, Context};
use crate::html::Tag;
use crate::simd::find_word;

/// A meta that starts before this offset counts wherever it stands.
const EARLY: usize = 1024;

/// What the scan saw.
#[derive(Default)]
pub(crate) struct Metas<'a> {
    /// The encoding and label of the meta that a browser obeys, and its offset.
    declared: Option<((Encoding, &'static str), usize)>,
    /// The best of the metas that a browser ignores.
    ignored: Option<Claim>,
    /// The first `html` tag, and the first Content-Language pragma's value, before that meta.
    html: Option<Tag<'a>>,
    content_language: Option<&'a [u8]>,
}

impl<'a> Metas<'a> {
    /// The claim that a browser obeys, or else the best of those that it ignores.
    #[inline]
    pub fn claim(&self) -> Option<Claim> {
        let declared =
            self.declared.map(|(known, offset)| Claim::known(Source::Meta, known, Some(offset)));
        let claim = declared.or_else(|| self.ignored.clone())?;
        Some(match claim.encoding {
            Some(Encoding::X_USER_DEFINED) => {
                Claim { encoding: Some(Encoding::WINDOWS_1252), ..claim }
            }
            _ => claim,
        })
    }

    /// The page's language tag.
    pub fn lang(&self) -> Option<String> {
        const LONGEST: usize = 32;
        let attributes = self.html.iter().flat_map(Tag::attributes);
        let stated = attributes.filter(|it| it.is("lang") || it.is("xml:lang")).last();
        let lang = stated.map(|it| it.value).or(self.content_language)?;
        Some(String::from_utf8_lossy(&lang[..lang.len().min(LONGEST)]).into_owned())
    }

    /// Reads up to the first meta that a browser obeys.
    pub fn scan(&mut self, bytes: &'a [u8]) {
        let mut cursor = Cursor::new(bytes);
        let mut place = Place { in_head: true, in_noscript: false };
        while self.declared.is_none()
            && (place.in_head || cursor.offset() < EARLY)
            && let Some((tag, is_end)) = cursor.next_tag()
        {
            let (element, was_in_head) = (Element::named(tag.name()), place.in_head);
            let span = tag.span();
            place.pass(element, is_end);
            if was_in_head && !place.in_head && !may_have_early_meta(bytes, span.start) {
                break;
            }
            match element {
                _ if is_end => {}
                Element::Meta => {
                    let counts = span.start < EARLY || (place.in_head && !place.in_noscript);
                    self.weigh(&tag, &bytes[span], counts);
                }
                Element::Html if self.html.is_none() => self.html = Some(tag),
                Element::Script => cursor.skip_script(),
                Element::RawTextInHead | Element::RawText => cursor.skip_raw_text(tag.name()),
                Element::Plaintext => break,
                _ => {}
            }
        }
    }

    /// Takes what a meta says. It `counts` if it stands where browsers look.
    #[inline(always)]
    fn weigh(&mut self, tag: &Tag<'a>, source: &[u8], counts: bool) {
        let offset = tag.span().start;
        self.declared = usual_declaration(source).filter(|_| counts).map(|known| (known, offset));
        let mentions = |word| find_word(word, source).is_some();
        if self.declared.is_none() && (mentions("charset") || mentions("equiv")) {
            self.weigh_attributes(Meta::of(tag), source, offset, counts);
        }
    }

    fn weigh_attributes(&mut self, meta: Meta<'a>, source: &[u8], offset: usize, counts: bool) {
        self.content_language = self.content_language.or(meta.language());
        if counts && let Some(known) = meta.label().as_deref().and_then(Encoding::find_label) {
            self.declared = Some((known, offset));
        } else if self.ignored.as_ref().is_none_or(|it| it.encoding.is_none()) {
            self.ignored = meta.ignored_claim(source, offset).or(self.ignored.take());
        }
    }
}

/// The encoding and label of a meta in either of the two spellings that most pages have.
#[inline(always)]
fn usual_declaration(tag: &[u8]) -> Option<(Encoding, &'static str)> {
    const PRAGMA: &str = r#"<meta http-equiv="content-type" content="text/html; charset="#;
    let rest = strip_name(tag, r#"<meta charset=""#).or_else(|| strip_name(tag, PRAGMA))?;
    match rest {
        [label @ .., b'"', b'>']
        | [label @ .., b'"', b'/', b'>']
        | [label @ .., b'"', b' ', b'/', b'>'] => Encoding::find_label(label),
        _ => None,
    }
}

/// Saves tokenizing the start of most bodies.
fn may_have_early_meta(bytes: &[u8], from: usize) -> bool {
    let early = bytes.get(from..bytes.len().min(EARLY + "meta".len())).unwrap_or_default();
    find_word("meta", early).is_some()
}

/// The little that the scan knows of the tree.
struct Place {
    in_head: bool,
    in_noscript: bool,
}

impl Place {
    fn pass(&mut self, element: Element, is_end: bool) {
        match (element, is_end) {
            (Element::Noscript, _) => self.in_noscript = !is_end,
            _ if self.in_noscript => {}
            (Element::Html | Element::Head, true) | (Element::BodyOrBr, _) => self.in_head = false,
            (Element::RawText | Element::Plaintext | Element::Other, false) => self.in_head = false,
            _ => {}
        }
    }
}

/// The elements that the scan tells apart.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    Meta,
    Html,
    Head,
    Script,
    Noscript,
    RawTextInHead,
    OtherInHead,
    /// These end the head even as end tags.
    BodyOrBr,
    RawText,
    Plaintext,
    Other,
}

impl Element {
    #[inline(always)]
    fn named(name: &[u8]) -> Self {
        match name {
            _ if is(name, "meta") => Self::Meta,
            _ if is(name, "html") => Self::Html,
            _ if is(name, "head") => Self::Head,
            _ if is(name, "script") => Self::Script,
            _ if is(name, "noscript") => Self::Noscript,
            _ if is(name, "title") || is(name, "style") || is(name, "noframes") => {
                Self::RawTextInHead
            }
            _ if is(name, "link") || is(name, "base") || is(name, "object") => Self::OtherInHead,
            _ if is(name, "basefont") || is(name, "bgsound") => Self::OtherInHead,
            _ if is(name, "body") || is(name, "br") => Self::BodyOrBr,
            _ if is(name, "textarea") || is(name, "xmp") => Self::RawText,
            _ if is(name, "iframe") || is(name, "noembed") => Self::RawText,
            _ if is(name, "plaintext") => Self::Plaintext,
            _ => Self::Other,
        }
    }
}

/// The first of each attribute that can declare.
#[derive(Default)]
struct Meta<'a> {
    charset: Option<&'a [u8]>,
    http_equiv: Option<&'a [u8]>,
    content: Option<&'a [u8]>,
    /// The `name` or `property` of a meta that describes the page, and so may speak of charsets.
    subject: Option<&'a [u8]>,
}

impl<'a> Meta<'a> {
    fn of(tag: &Tag<'a>) -> Self {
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

    fn language(&self) -> Option<&'a [u8]> {
        self.content.filter(|_| self.http_equiv.is_some_and(|it| is(it, "content-language")))
    }

    fn label(&self) -> Option<Cow<'a, [u8]>> {
        let is_pragma = |value| is(value, "content-type") || is(&unescape(value), "content-type");
        match (self.charset, self.http_equiv, self.content) {
            (Some(label), ..) => Some(unescape(label)),
            (None, Some(pragma), Some(content)) if is_pragma(pragma) => match unescape(content) {
                Cow::Borrowed(content) => content_label(content).map(Cow::Borrowed),
                Cow::Owned(content) => content_label(&content).map(|it| it.to_vec().into()),
            },
            _ => None,
        }
    }

    /// What a meta that browsers ignore, and whose source text is `tag`, was meant to claim.
    fn ignored_claim(&self, tag: &[u8], offset: usize) -> Option<Claim> {
        let claim = match self.label().map(|label| Claim::new(Source::Meta, &label, Some(offset))) {
            Some(claim) if claim.encoding.is_some() => claim,
            unknown
                if self.subject.is_some_and(|it| !is(it, "content-type") && !is(it, "charset")) =>
            {
                unknown?
            }
            unknown => Claim::near_miss(Source::Meta, tag, "charset", Some(offset)).or(unknown)?,
        };
        Some(Claim { valid: false, ..claim })
    }
}

/// <https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element>
fn content_label(mut content: &[u8]) -> Option<&[u8]> {
    let value = loop {
        content = after_keyword(content, "charset")?.trim_ascii_start();
        if let Some(value) = content.strip_prefix(b"=") {
            break value.trim_ascii_start();
        }
    };
    match value {
        [quote @ (b'"' | b'\''), rest @ ..] => Some(&rest[..memchr::memchr(*quote, rest)?]),
        _ => value.split(|&byte| byte.is_ascii_whitespace() || byte == b';').next(),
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
