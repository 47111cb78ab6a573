//! The outline of HTML and XML.

use std::ops::Range;

use bukva::html::{Tag, Token, Tokenizer};

use super::{Declaration, HtmlForm, Link, Outline, Role, Url};
use crate::kind::Kind;
use crate::link;
use crate::search::{contains_ignoring_case, find_ignoring_case};

#[rustfmt::skip]
const HEAD_ELEMENTS: [&str; 13] = [
    "html", "head", "base", "basefont", "bgsound", "link", "meta", "noframes", "noscript", "object",
    "script", "style", "title",
];

#[rustfmt::skip]
const URL_ATTRIBUTES: [&str; 12] = [
    "href", "src", "action", "formaction", "data", "poster", "background", "cite", "longdesc",
    "lowsrc", "manifest", "xlink:href",
];

/// The little that we know of the tree.
#[derive(Default)]
struct TreePosition {
    past_head: bool,
    in_noscript: bool,
    in_style: bool,
}

impl Outline {
    /// Reads `text`, whose server code is masked.
    pub(super) fn read_markup(&mut self, text: &str, kind: Kind) {
        let mut place = TreePosition::default();
        // Few tags have a query, so one search serves all those up to the next `?`.
        let find_mark = |from: usize| {
            memchr::memchr(b'?', &text.as_bytes()[from..]).map_or(text.len(), |found| from + found)
        };
        let mut next_mark = 0;
        for token in kind.tokenize(text) {
            match token {
                Token::StartTag(tag) => {
                    self.read_structure(&tag, text, &mut place);
                    self.read_link(&tag);
                    if next_mark <= tag.span().start {
                        next_mark = find_mark(tag.span().start);
                    }
                    if next_mark < tag.span().end {
                        self.read_urls(&tag, text);
                    }
                }
                Token::EndTag(tag) => {
                    place.in_style = false;
                    place.in_noscript &= !tag.is("noscript");
                    place.past_head = place.past_head || tag.is_any(&["head", "body", "html"]);
                }
                Token::Text(span) | Token::RawText(span) | Token::CData(span) if place.in_style => {
                    self.read_css(text, span, false);
                }
                Token::RawText(span) => self.scripts.push(span),
                Token::Doctype(span) if self.meta_slots.is_empty() => {
                    self.opens_page = true;
                    self.meta_slots.push(span.end);
                }
                Token::Comment(span) => self.read_server_side_include(text, span),
                _ => {}
            }
        }
    }

    fn read_structure(&mut self, tag: &Tag, text: &str, place: &mut TreePosition) {
        let span = tag.span();
        if self.meta_slots.is_empty() {
            // The page's own text may come before its first tag, and push a meta out of reach.
            let has_text =
                !text[..span.start].trim_start_matches(['_', ' ', '\t', '\r', '\n']).is_empty();
            self.meta_slots.extend((has_text && self.code.blocks.is_empty()).then_some(0));
            self.meta_slots.push(span.start);
        }
        place.in_style = tag.is("style");
        place.in_noscript |= tag.is("noscript");
        place.past_head = place.past_head || !place.in_noscript && !tag.is_any(&HEAD_ELEMENTS);
        if tag.is_any(&["html", "head"]) && !place.past_head {
            self.opens_page = true;
            self.is_xhtml |= tag
                .attribute("xmlns")
                .is_some_and(|namespace| namespace.value.ends_with(b"/xhtml"));
            // Each slot may cost a trial of the whole file, and a real page has at most these.
            const MOST_SLOTS: usize = 4;
            self.meta_slots.extend((self.meta_slots.len() < MOST_SLOTS).then_some(span.end));
        } else if tag.is("meta") {
            let is_misplaced = place.past_head || place.in_noscript;
            let meta = Declaration::meta(tag, text);
            self.declarations.extend(meta.map(|meta| Declaration { is_misplaced, ..meta }));
        } else if tag.is("form") {
            let accept_charset = tag.attribute("accept-charset").map(|labels| labels.value_span);
            let action = tag.attribute("action").map(|action| action.value_span);
            self.forms.push(HtmlForm {
                opening: span.start..attribute_slot(tag),
                action,
                accept_charset,
            });
        } else if tag.is("base") && self.base.is_none() {
            self.base = tag.attribute("href").map(|href| href.value_span);
        } else if tag.is("iframe") {
            self.inline_documents.extend(tag.attribute("srcdoc").map(|srcdoc| srcdoc.value_span));
        } else {
            // An inline SVG picture has a title too.
            self.has_page_part |=
                tag.is_any(&["body", "frameset", "html"]) || tag.is("title") && !place.past_head;
        }
    }

    fn read_link(&mut self, tag: &Tag) {
        let has = |name, word| {
            tag.attribute(name)
                .is_some_and(|attribute| contains_ignoring_case(attribute.value, word))
        };
        let (role, url_name) = if tag.is_any(&["a", "area"]) {
            (Role::Page, "href")
        } else if tag.is("link") {
            (if has("rel", "stylesheet") { Role::Asset } else { Role::Page }, "href")
        } else if tag.is("script") {
            (if has("type", "module") { Role::Page } else { Role::Asset }, "src")
        } else if tag.is_any(&["frame", "iframe"]) {
            (Role::Frame, "src")
        } else {
            return;
        };
        let (mut url, mut charset, mut has_integrity) = (None, None, false);
        for attribute in tag.attributes() {
            if attribute.is(url_name) {
                url.get_or_insert(attribute.value_span);
            } else if attribute.is("charset") {
                charset.get_or_insert(attribute.value_span);
            } else if attribute.is("integrity") {
                has_integrity = !tag.is("a");
            }
        }
        let slot = attribute_slot(tag);
        if role == Role::Page && charset.is_none() && !has_integrity {
            self.plain_links.extend(url);
        } else if url.is_some() || charset.is_some() {
            let url = url.unwrap_or(slot..slot);
            let is_style_sheet = role == Role::Asset && tag.is("link");
            self.links.push(Link {
                role,
                is_style_sheet,
                has_integrity,
                url,
                pattern: None,
                charset,
                slot,
            });
        }
    }

    fn read_urls(&mut self, tag: &Tag, text: &str) {
        let pragma = tag.attribute("http-equiv");
        let is_refresh = pragma.is_some_and(|pragma| pragma.value.eq_ignore_ascii_case(b"refresh"));
        for attribute in tag.attributes().filter(|attribute| attribute.value.contains(&b'?')) {
            let span = attribute.value_span.clone();
            let mut add = |span| self.urls.push(Url { span, in_attribute: true, in_css: false });
            let is_handler =
                attribute.name.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(b"on"));
            if is_handler
                || link::scheme(&text[span.clone()])
                    .is_some_and(|scheme| scheme.eq_ignore_ascii_case("javascript"))
            {
                self.scripts.push(span);
            } else if URL_ATTRIBUTES.iter().any(|name| attribute.is(name)) {
                add(span);
            } else if attribute.is("srcset") || attribute.is("ping") {
                let mut start = span.start;
                for word in attribute.value.split(u8::is_ascii_whitespace) {
                    add(start..start + word.len());
                    start += word.len() + 1;
                }
            } else if is_refresh && attribute.is("content") {
                let delay =
                    attribute.value.iter().take_while(|byte| b"0123456789.;, ".contains(byte));
                let named =
                    find_ignoring_case(attribute.value, "url=").next().map(|at| at + "url=".len());
                add(span.start + named.unwrap_or(delay.count())..span.end);
            } else if attribute.is("style") {
                self.read_css(text, span, true);
            }
        }
    }

    /// `<!--#include virtual="url" -->` has the shape of a tag, once its opening is put aside.
    fn read_server_side_include(&mut self, text: &str, span: Range<usize>) {
        let Some(command) = text[span.clone()]
            .strip_prefix("<!--")
            .and_then(|comment| comment.trim_ascii_start().strip_prefix('#'))
        else {
            return;
        };
        let (start, as_tag) = (span.end - command.len() - 1, format!("<{command}"));
        if let Some(Token::StartTag(tag)) = Tokenizer::html(as_tag.as_bytes()).next()
            && tag.is("include")
            && let Some(url) = tag.attribute("virtual").or_else(|| tag.attribute("file"))
        {
            let url = start + url.value_span.start..start + url.value_span.end;
            self.links.push(Link::bare(Role::Include, url));
        }
    }
}

/// Where an attribute can be added: just after the name.
fn attribute_slot(tag: &Tag) -> usize {
    tag.span().start + 1 + tag.name().len()
}
