//! Rules that set the bytes against what browsers are told of them.

use std::ops::Range;

use bukva::charref::{Context, Reference, references};
use bukva::{Encoding, Source, Span, Verdict};

use super::document::{Document, Sink};
use crate::Rule;
use crate::edit::Edit;
use crate::finding::start_of;
use crate::kind::Kind;
use crate::outline::{Form, Role};
use crate::reading::{disguised_encoding, is_firm, telling_word};
use crate::search::first_non_ascii;

/// The longest span of another encoding that is a stray, and not a passage.
const LONGEST_STRAY: usize = 3;

/// A meta that is added before this offset ends well within the 1024 bytes that browsers scan.
const LATEST_SLOT: usize = 512;

pub(super) fn check(document: &Document, sink: &mut Sink) {
    check_told(document, sink);
    check_undeclared(document, sink);
    check_spans(document, sink);
    let Document { verdict, text, .. } = document;
    if verdict.malformed > 0 {
        let message =
            format!("bytes here mean nothing in {}; visitors see `\u{fffd}`", verdict.encoding);
        for (at, mark) in text.match_indices('\u{fffd}').take(verdict.malformed) {
            sink.add(Rule::MalformedBytes, at..at + mark.len(), &message);
        }
    }
    let is_declared = matches!(verdict.source, Source::Header | Source::Meta | Source::Xml);
    if verdict.encoding != Encoding::UTF_8
        && (is_declared && !document.origin.kind.is_plain() && !document.origin.kind.is_foreign()
            || !text.is_ascii()
            || verdict.encoding.is_utf16())
    {
        let place = label_span(document, verdict.source).or_else(|| first_non_ascii(document.text));
        sink.add(
            Rule::LegacyEncoding,
            place.unwrap_or(0..0),
            format_args!("the file is in {}, not UTF-8", verdict.encoding),
        );
    }
}

/// Where the label is that `source` gave, if that is in the file.
fn label_span(document: &Document, source: Source) -> Option<Range<usize>> {
    let mut declarations = document.outline.declarations.iter();
    let found = declarations.find(|declaration| match declaration.form {
        Form::Meta | Form::Pragma | Form::Css => {
            source == Source::Meta && declaration.encoding(document.text).is_some()
        }
        Form::Xml => source == Source::Xml,
        Form::Header => source == Source::Header,
        Form::FailedMeta | Form::FailedCss | Form::Printed => false,
    });
    found.map(|declaration| declaration.label.clone())
}

fn check_told(document: &Document, sink: &mut Sink) {
    let (told, source) = match document.told() {
        Some(claim) => (claim.encoding.unwrap_or(Encoding::UTF_8), claim.source),
        None if document.origin.kind == Kind::Xml => (Encoding::UTF_8, Source::Default),
        None => return,
    };
    let actual = disguised_encoding(document.verdict).unwrap_or(document.verdict.encoding);
    // The rule for prohibited encodings speaks for the replacement encoding.
    if told == actual || told == Encoding::REPLACEMENT {
        return;
    }
    let effect = misreading(document.bytes, told, actual);
    let Some(effect) = effect.filter(|_| refutes(document.verdict, told, document.bytes)) else {
        return;
    };
    let teller = match source {
        Source::Bom if told.is_utf16() => {
            let message =
                format!("the first two letters are taken for a {told} byte order mark; {effect}");
            return sink.add(Rule::FalseBom, 0..1, message);
        }
        Source::Bom => "the byte order mark says",
        Source::Header => document.origin.sender,
        Source::Default => "XML that declares nothing is",
        _ => "the file declares",
    };
    let place =
        label_span(document, source).or_else(|| first_non_ascii(document.text)).unwrap_or(0..0);
    sink.add(
        Rule::WrongDeclaration,
        place,
        format_args!("{teller} {told}, but the bytes are {actual}; {effect}"),
    );
}

/// Whether the case against `told` is strong enough to raise an alarm on.
pub(super) fn refutes(verdict: &Verdict, told: Encoding, bytes: &[u8]) -> bool {
    is_firm(verdict) || told.decode(bytes).contains('\u{fffd}')
}

/// What visitors see of the first word that reads differently in `told`, if any does.
pub(super) fn misreading(bytes: &[u8], told: Encoding, actual: Encoding) -> Option<String> {
    const LONGEST_SAMPLE: usize = 24;
    let sample = |encoding: Encoding, word: &[u8]| {
        let start = &word[..word.len().min(4 * LONGEST_SAMPLE)];
        start_of(&encoding.decode(start), LONGEST_SAMPLE).to_owned()
    };
    let word = telling_word(bytes, told, actual)?;
    Some(format!("visitors see `{}` for `{}`", sample(told, word), sample(actual, word)))
}

fn check_undeclared(document: &Document, sink: &mut Sink) {
    let Document { origin, outline, verdict, .. } = document;
    let is_served_text = origin.kind == Kind::Text && !origin.content_types.is_empty();
    if document.told().is_some() || !document.is_whole_page() && !is_served_text {
        return;
    }
    // A meta would also change what forms send, and how linked files are read.
    let sends_text = !outline.forms.is_empty() || has_escaped_query(document);
    let has_dependants = sends_text || outline.links.iter().any(|link| link.role != Role::Page);
    let is_free = |slot: &&usize| **slot < LATEST_SLOT && outline.declarations.is_empty();
    let slot = outline.meta_slots.last().filter(is_free);
    let fix = slot.map(|&slot| Edit::insert(slot, outline.utf8_meta()));
    match first_non_ascii(document.text) {
        None if is_served_text => {}
        None => sink.add_with_fix(
            Rule::UndeclaredAscii,
            0..0,
            "nothing declares the page's encoding",
            fix.filter(|_| !has_dependants),
        ),
        Some(place) if verdict.encoding == Encoding::UTF_8 => {
            let effect = misreading(document.bytes, Encoding::WINDOWS_1252, Encoding::UTF_8)
                .unwrap_or_default();
            let message =
                format!("nothing declares that this is UTF-8; unless the server does, {effect}");
            let is_sound = document.reading.is_utf8() && verdict.malformed == 0;
            sink.add_with_fix(
                Rule::MissingDeclaration,
                place,
                message,
                fix.filter(|_| is_sound && !sends_text),
            );
        }
        Some(place) => {
            let message = format!(
                "nothing declares that this is {}; visitors see whatever their browser guesses",
                verdict.encoding
            );
            sink.add(Rule::MissingDeclaration, place, message);
        }
    }
}

/// Whether a link or a script spells a query's letters with escapes. Browsers send those letters in
/// the page's encoding.
fn has_escaped_query(Document { outline, text, .. }: &Document) -> bool {
    let mut urls = outline.urls.iter().map(|url| &url.span).chain(&outline.scripts);
    urls.any(|span| {
        let Some((_, query)) = text[span.clone()].split_once('?') else { return false };
        let is_letter = |reference: Reference| {
            // `&reg_id` was meant as a parameter, and is broken in any encoding.
            let written = &query[reference.span.clone()];
            (written.ends_with(';') || written.starts_with("&#"))
                && reference.value().is_some_and(|letter| !letter.is_ascii())
        };
        references(query, Context::Attribute).any(is_letter)
            || ["\\u", "\\x"].iter().any(|escape| query.contains(escape))
    })
}

fn check_spans(document: &Document, sink: &mut Sink) {
    let (main, spans) = (document.reading.encoding, &document.reading.spans);
    if spans.iter().all(|span| span.encoding == main) {
        return;
    }
    // Recover gives a span for each word; a reader sees a passage.
    let (mut passages, mut start) = (Vec::<(Span, Range<usize>)>::new(), 0);
    for span in spans {
        let place = start..start + span.encoding.decode(&document.bytes[span.range.clone()]).len();
        start = place.end;
        let is_gap = |gap: &str| gap.is_ascii() && !gap.contains(['<', '\n']);
        match passages.last_mut() {
            _ if span.encoding == main => {}
            Some((last, at))
                if last.encoding == span.encoding
                    && is_gap(&document.text[at.end..place.start]) =>
            {
                (last.range.end, at.end) = (span.range.end, place.end);
            }
            _ => passages.push((span.clone(), place)),
        }
    }
    for (Span { range, encoding }, place) in passages {
        let bytes = &document.bytes[range];
        let Some(effect) = misreading(bytes, main, encoding) else { continue };
        let is_stray = main == Encoding::UTF_8
            && bytes.iter().filter(|byte| !byte.is_ascii()).count() <= LONGEST_STRAY;
        let rule = if is_stray { Rule::StrayBytes } else { Rule::MixedEncodings };
        sink.add(rule, place, format_args!("this is {encoding} in a file of {main}; {effect}"));
    }
}
