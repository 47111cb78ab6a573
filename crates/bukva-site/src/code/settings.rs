//! Charsets in files of settings: `.user.ini`, `web.config`, `web.xml`, and other servers' own.

use std::ops::Range;

use bukva::html::{Tag, Token, Tokenizer};

use super::calls::php_setting;
use super::facts::{Facts, Label, Name, Use, Value};
use super::strings::labels_after_keywords;
use crate::htaccess::{ascii_view, lines};
use crate::kind::Kind;
use crate::search::contains_ignoring_case;

pub(super) fn read(text: &str, kind: Kind, facts: &mut Facts) {
    match kind {
        Kind::PhpSettings | Kind::Settings => read_lines(text, kind, facts),
        Kind::XmlSettings => read_xml(text, facts),
        _ => {}
    }
}

fn set(facts: &mut Facts, used_for: Use, label: Label) {
    facts.set(used_for, label.span.clone(), vec![Value::Label(label)]);
}

fn read_lines(text: &str, kind: Kind, facts: &mut Facts) {
    let text = &ascii_view(text.as_bytes());
    for line in lines(text.as_bytes()).filter(|line| !text[line.clone()].starts_with([';', '#'])) {
        let entry = text[line.clone()].split_once('=').filter(|(key, _)| !key.trim().contains(' '));
        let Some((key, value)) = entry else {
            // nginx's `charset koi8-r;`, or Apache's `AddDefaultCharset`.
            labels_after_keywords(text, line).for_each(|(_, label)| set(facts, Use::Server, label));
            continue;
        };
        let start = line.end - value.len();
        let value = start..start + value.find(';').unwrap_or(value.len());
        let (key, Some(label)) = (key.trim(), label_in(text, value)) else { continue };
        match php_setting(key) {
            Some(used_for) if kind == Kind::PhpSettings => set(facts, used_for, label),
            _ => {
                let name = Name::shared(key.rsplit('.').next().unwrap_or(key));
                facts.assignments.push((name, Value::Label(label)));
            }
        }
    }
}

/// The label that fills `span`, but for spaces and quotes.
fn label_in(text: &str, span: Range<usize>) -> Option<Label> {
    let is_padding = |edge: char| edge.is_ascii_whitespace() || "\"'".contains(edge);
    let rest = text[span.clone()].trim_start_matches(is_padding);
    let start = span.end - rest.len();
    Label::at(text, start..start + rest.trim_end_matches(is_padding).len())
}

fn read_xml(text: &str, facts: &mut Facts) {
    let (mut element, mut parameter) = (Vec::new(), "");
    for token in Tokenizer::xml(text.as_bytes()) {
        match token {
            Token::StartTag(tag) => {
                element = tag.name().to_ascii_lowercase();
                read_attributes(&tag, text, facts);
            }
            Token::EndTag(_) => element.clear(),
            Token::Text(span) if element == b"param-name" => parameter = &text[span],
            Token::Text(span) => {
                let used_for = match &element[..] {
                    b"page-encoding" | b"response-character-encoding" => Use::Header,
                    b"request-character-encoding" => Use::Request,
                    b"param-value" if is_charset_key(parameter.as_bytes()) => Use::Request,
                    _ => continue,
                };
                label_in(text, span).into_iter().for_each(|label| set(facts, used_for, label));
            }
            _ => {}
        }
    }
}

fn is_charset_key(key: &[u8]) -> bool {
    contains_ignoring_case(key, "encod") || contains_ignoring_case(key, "charset")
}

fn read_attributes(tag: &Tag, text: &str, facts: &mut Facts) {
    let key = tag.attribute("name").or_else(|| tag.attribute("key"));
    for attribute in tag.attributes() {
        let is_charset = tag.is("globalization") && is_charset_key(attribute.name)
            || attribute.is("codePage")
            || attribute.is("value") && key.as_ref().is_some_and(|key| is_charset_key(key.value));
        let span = attribute.value_span.clone();
        let label = if is_charset {
            label_in(text, span)
        } else if attribute.value.starts_with(b"text/") {
            labels_after_keywords(text, span).next().map(|(_, label)| label)
        } else {
            None
        };
        let used_for = if attribute.is("value") && is_charset { Use::Request } else { Use::Header };
        label.into_iter().for_each(|label| set(facts, used_for, label));
    }
}
