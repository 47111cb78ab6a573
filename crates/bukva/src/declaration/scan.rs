//! The search for a declaring `<meta>`, as Chromium and Firefox make it.
//!
//! They do not run the HTML Standard's prescan. They tokenize, and take a meta that starts in the
//! first 1024 bytes or anywhere in the head.

use super::meta::Meta;
use super::tags::Cursor;
use super::words::{is, strip_name};
use super::{Claim, Source};
use crate::Encoding;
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
        let stated = attributes.filter(|found| found.is("lang") || found.is("xml:lang")).last();
        let lang = stated.map(|attribute| attribute.value).or(self.content_language)?;
        Some(String::from_utf8_lossy(&lang[..lang.len().min(LONGEST)]).into_owned())
    }

    /// Reads up to the first meta that a browser obeys.
    pub fn scan(&mut self, bytes: &'a [u8]) {
        let mut cursor = Cursor::new(bytes);
        let mut position = TreePosition { in_head: true, in_noscript: false };
        while self.declared.is_none()
            && (position.in_head || cursor.offset() < EARLY)
            && let Some((tag, is_end)) = cursor.next_tag()
        {
            let (element, was_in_head) = (Element::named(tag.name()), position.in_head);
            let span = tag.span();
            position.pass(element, is_end);
            if was_in_head && !position.in_head && !may_have_early_meta(bytes, span.start) {
                break;
            }
            match element {
                _ if is_end => {}
                Element::Meta => {
                    let counts = span.start < EARLY || (position.in_head && !position.in_noscript);
                    self.read_meta(&tag, bytes, counts);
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
    fn read_meta(&mut self, tag: &Tag<'a>, bytes: &[u8], counts: bool) {
        let source = &bytes[tag.span()];
        if counts && let Some(known) = usual_declaration(source) {
            self.declared = Some((known, tag.span().start));
        } else if find_word("charset", source).is_some() || find_word("equiv", source).is_some() {
            self.read_attributes(tag, bytes, counts);
        }
    }

    fn read_attributes(&mut self, tag: &Tag<'a>, bytes: &[u8], counts: bool) {
        let meta = Meta::of(tag);
        self.content_language = self.content_language.or(meta.language());
        let Some(claim) = meta.declaration(tag, bytes).map(|found| found.claim) else { return };
        if counts && claim.valid {
            let known = Encoding::find_label(claim.label.as_bytes());
            self.declared = known.map(|known| (known, tag.span().start));
        } else if self.ignored.as_ref().is_none_or(|earlier| earlier.encoding.is_none()) {
            self.ignored = Some(Claim { valid: false, ..claim });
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
struct TreePosition {
    in_head: bool,
    in_noscript: bool,
}

impl TreePosition {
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
