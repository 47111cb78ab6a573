//! The walk through the text that people read, for the rules that must know tags from text.

use std::ops::Range;

use bukva::Source;
use bukva::charref::Context;
use bukva::html::{Tag, Token};
use unicode_normalization::is_nfc;

use super::direction::Direction;
use super::document::{Document, Sink};
use super::{mojibake, references};
use crate::Rule;
use crate::reading::is_firm;

/// Elements that quote what a computer reads or prints, garbled or not.
const QUOTING: [&str; 4] = ["code", "samp", "kbd", "tt"];

pub(super) fn check(document: &Document, sink: &mut Sink) {
    let quoted = match document.origin {
        origin if origin.kind.is_markup() => check_markup(document, sink),
        origin if origin.name.to_ascii_lowercase().ends_with(".md") => {
            between_backticks(document.text)
        }
        _ => Vec::new(),
    };
    // After a poor guess, any garbling may be our own.
    if document.verdict.source != Source::Detected || is_firm(document.verdict) {
        mojibake::check(document, &quoted, sink);
    }
}

/// Markdown's code spans and fenced blocks.
fn between_backticks(text: &str) -> Vec<Range<usize>> {
    let backticks: Vec<_> = memchr::memchr_iter(b'`', text.as_bytes()).collect();
    backticks.chunks_exact(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Returns where the text is that is quoted as code.
fn check_markup(document: &Document, sink: &mut Sink) -> Vec<Range<usize>> {
    let text = document.masked;
    let checks_nfc = (sink.wants)(Rule::NotNormalized);
    let mut direction = Direction::new(text);
    let (mut quoted, mut quote_depth, mut in_code) = (Vec::new(), 0usize, false);
    for token in document.origin.kind.tokenize(text) {
        match token {
            Token::StartTag(tag) => {
                in_code = tag.is_any(&["script", "style"]) && !tag.is_self_closing();
                quote_depth += usize::from(tag.is_any(&QUOTING));
                direction.pass_tag(&tag, sink);
                if checks_nfc || text[tag.span()].contains('&') {
                    check_attributes(&tag, checks_nfc, document, sink);
                }
            }
            Token::EndTag(tag) => {
                in_code = false;
                quote_depth = quote_depth.saturating_sub(tag.is_any(&QUOTING).into());
                direction.pass_tag(&tag, sink);
            }
            Token::Text(span) if !in_code => {
                references::check(span.clone(), Context::Text, document, sink);
                direction.pass_text(span.clone(), sink);
                if checks_nfc {
                    check_normalization(span.clone(), text, sink);
                }
                quoted.extend((quote_depth > 0).then_some(span));
            }
            _ => {}
        }
    }
    direction.finish(document, sink);
    quoted
}

fn check_attributes(tag: &Tag, checks_nfc: bool, document: &Document, sink: &mut Sink) {
    for attribute in tag.attributes() {
        references::check(attribute.value_span.clone(), Context::Attribute, document, sink);
        if checks_nfc && (attribute.is("class") || attribute.is("id")) {
            check_normalization(attribute.value_span, document.masked, sink);
        }
    }
}

fn check_normalization(span: Range<usize>, text: &str, sink: &mut Sink) {
    if !is_nfc(&text[span.clone()]) {
        let word = text[span.clone()].split(' ').find(|word| !is_nfc(word)).unwrap_or_default();
        let start = span.start + text[span].find(word).unwrap_or(0);
        sink.add(
            Rule::NotNormalized,
            start..start + word.len(),
            "this text is not in Normalization Form C",
        );
    }
}
