//! The outline of PHP's string literals: headers, includes, and markup that it prints.

use super::{Declaration, Form, HtmlForm, Link, Outline, Role, label_after, meant_by};
use crate::search::{contains_ignoring_case, find_ignoring_case};
use crate::server_code::Literal;

impl Outline {
    pub(super) fn read_php(&mut self, text: &str) {
        for literal in &self.code.strings {
            let lead_in = literal.lead_in(text).to_ascii_lowercase();
            let words: Vec<_> =
                lead_in.split(|it: char| !it.is_alphanumeric() && !"_$>".contains(it)).collect();
            let is_include = |word: &&str| {
                matches!(
                    word.trim_end_matches("_once"),
                    "include" | "require" | "readfile" | "virtual"
                )
            };
            if words.iter().any(is_include) {
                self.links.push(Link::bare(Role::Include, literal.span.clone()));
            }
            self.declarations.extend(header(literal, text, &words));
            self.declarations.extend(printed_declarations(literal, text));
            self.forms.extend(printed_tags(literal, text, "<form ").filter_map(|tag| {
                // Without these, the string is more likely a pattern to search for.
                label_after("action", text, tag.clone())
                    .or_else(|| label_after("method", text, tag.clone()))?;
                let opening = tag.start..tag.start + "<form".len();
                Some(HtmlForm { opening, accept_charset: label_after("accept-charset", text, tag) })
            }));
        }
    }
}

/// `header("Content-Type: ...; charset=x")`, or `ini_set("default_charset", "x")`.
fn header(literal: &Literal, text: &str, words: &[&str]) -> Option<Declaration> {
    let span = literal.span.clone();
    let label = if words.contains(&"ini_set") && words.contains(&"default_charset") {
        span.clone()
    } else if words.contains(&"header")
        && contains_ignoring_case(&text[span.clone()], "content-type")
    {
        label_after("charset", text, span.clone())?
    } else {
        return None;
    };
    meant_by(&text[label.clone()]).map(|_| Declaration::new(Form::PhpHeader, span, label))
}

fn printed_declarations(literal: &Literal, text: &str) -> impl Iterator<Item = Declaration> {
    [("<meta", "charset"), ("<?xml", "encoding")].into_iter().flat_map(move |(opening, keyword)| {
        printed_tags(literal, text, opening).filter_map(move |tag| {
            let label = label_after(keyword, text, tag.clone())?;
            meant_by(&text[label.clone()]).map(|_| Declaration::new(Form::Printed, tag, label))
        })
    })
}

/// Each tag in the literal that starts with `opening`, up to the next angle bracket.
fn printed_tags(
    literal: &Literal,
    text: &str,
    opening: &str,
) -> impl Iterator<Item = std::ops::Range<usize>> {
    let (offset, content) = (literal.span.start, &text[literal.span.clone()]);
    find_ignoring_case(content.as_bytes(), opening).map(move |start| {
        let length =
            content[start + 1..].find(['<', '>']).map_or(content.len() - start, |it| it + 1);
        offset + start..offset + start + length
    })
}
