//! Rules for character references.

use std::ops::Range;

use bukva::charref::{Context, ParseError, Reference, references};

use super::document::{Document, Sink};
use super::template::is_in_expression;
use crate::Rule;
use crate::edit::Edit;
use crate::finding::start_of;
use crate::kind::Kind;

/// Checks the text or the attribute value that is `within` the document.
pub(super) fn check(within: Range<usize>, context: Context, document: &Document, sink: &mut Sink) {
    let source = &document.masked[within.clone()];
    let mut is_query = None;
    for reference in references(source, context) {
        let span = within.start + reference.span.start..within.start + reference.span.end;
        for error in reference.errors() {
            // Server code may well complete it, as in `&#<?= $number ?>;`.
            if document.outline.code.touches(&(span.start..span.end + 1)) {
                break;
            }
            if !document.text[..span.end].ends_with(';')
                && is_in_expression(&document.masked[..span.start])
            {
                break;
            }
            // In a query or in code it was most likely never meant as a reference, so a person
            // should look.
            let is_query = *is_query.get_or_insert_with(|| {
                context == Context::Attribute && source.contains(['?', '(', '='])
            });
            report(&reference, error, span.clone(), is_query, document, sink);
        }
    }
}

fn report(
    reference: &Reference,
    error: ParseError,
    span: Range<usize>,
    is_query: bool,
    document: &Document,
    sink: &mut Sink,
) {
    const LONGEST_QUOTE: usize = 40;
    let written = start_of(&document.text[span.clone()], LONGEST_QUOTE);
    let (value, is_xml) =
        (reference.value().unwrap_or_default(), document.origin.kind == Kind::Xml);
    let character = value.chars().next().unwrap_or_default();
    let (rule, message, fix) = match error {
        // XML's entities are whatever its DTD says, and it has a use for an escaped carriage return.
        ParseError::UnknownName if is_xml => return,
        ParseError::MissingSemicolon
            if is_xml && !document.text[span.end..].starts_with([' ', '<']) =>
        {
            return;
        }
        ParseError::Control if is_xml && character == '\r' => return,
        ParseError::MissingSemicolon => {
            let is_name = document.text[span.end..].starts_with(['_', '(', '=']);
            let fix = (!is_query && !is_xml && !is_name).then(|| Edit::insert(span.end, ";"));
            (
                Rule::MissingSemicolon,
                format!("`{written}` has no semicolon; browsers read it as `{value}`"),
                fix,
            )
        }
        ParseError::UnknownName | ParseError::NoDigits => (
            Rule::UnknownReference,
            format!("`{written}` names no character; visitors see it as typed"),
            None,
        ),
        ParseError::Null | ParseError::OutsideUnicodeRange | ParseError::Surrogate => (
            Rule::InvalidReference,
            format!("`{written}` names no character; visitors see `{value}`"),
            None,
        ),
        ParseError::Control if !is_xml && !character.is_control() => {
            let digits =
                span.start..span.end - usize::from(document.text[..span.end].ends_with(';'));
            let fix = Edit::replace(digits, format!("&#{}", u32::from(character)));
            (
                Rule::ControlReference,
                format!(
                    "`{written}` names a control; browsers take it for windows-1252's `{value}`"
                ),
                Some(fix),
            )
        }
        ParseError::Control | ParseError::Noncharacter => {
            (Rule::ControlReference, format!("`{written}` names a control or a noncharacter"), None)
        }
    };
    sink.add_with_fix(rule, span, message, fix);
}
