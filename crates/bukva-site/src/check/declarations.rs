//! Rules for how declarations are written, whether or not they are true.

use std::ops::Range;

use bukva::charref::{Context, unescape};
use bukva::{Encoding, Source};

use super::document::{Document, Sink};
use super::labels;
use crate::code::placeholder_at;
use crate::edit::Edit;
use crate::kind::Kind;
use crate::outline::{Declaration, Form, Outline, Role};
use crate::search::contains_ignoring_case;
use crate::{Rule, link};

/// A declaration must end within this many bytes.
const WINDOW: usize = 1024;

pub(super) fn check(document: &Document, sink: &mut Sink) {
    let Document { outline, text, .. } = document;
    let written: Vec<_> = outline
        .declarations
        .iter()
        .filter(|declaration| !outline.is_computed(declaration, text))
        .collect();
    for declaration in &written {
        let label = unescape(&text[declaration.label.clone()], Context::Attribute);
        labels::check(&label, "the label", Some(declaration.label.clone()), document, sink);
        check_form(declaration, document, sink);
    }
    // A template may well choose between several.
    if outline.code.blocks.is_empty() {
        check_metas(&written, document, sink);
        check_agreement(&written, document, sink);
    }
    check_visibility(document, sink);
    check_attributes(document, sink);
}

fn check_form(declaration: &Declaration, document: &Document, sink: &mut Sink) {
    let (span, is_xml) = (declaration.span.clone(), document.origin.kind == Kind::Xml);
    let is_utf8 = declaration.encoding(document.text) == Some(Encoding::UTF_8);
    match declaration.form {
        Form::FailedMeta => sink.add(
            Rule::IgnoredDeclaration,
            span,
            "browsers ignore this meta: it has neither `charset` nor `http-equiv=\"content-type\"`",
        ),
        Form::FailedCss => sink.add(
            Rule::IgnoredDeclaration,
            span,
            "browsers ignore `@charset` unless the file starts with exactly `@charset \"label\";`",
        ),
        Form::Xml if span.start > 0 && document.outline.code.blocks.is_empty() => {
            sink.add(
                Rule::IgnoredDeclaration,
                span,
                "an XML declaration counts only at the very start of the file",
            );
        }
        Form::Meta if is_xml && is_utf8 => {}
        Form::Meta | Form::Pragma if is_xml => sink.add(
            Rule::IgnoredDeclaration,
            span,
            "a meta declares nothing in a document that is read as XML",
        ),
        Form::Meta | Form::Pragma => match declaration.flaw {
            Some(flaw) => {
                sink.add(Rule::MalformedDeclaration, span, format_args!("this meta {flaw}"))
            }
            None if declaration.form == Form::Pragma && !document.outline.is_xhtml => {
                sink.add(Rule::LongDeclaration, span, "the short form of this meta would do");
            }
            None => {}
        },
        _ => {}
    }
}

fn check_metas(written: &[&Declaration], document: &Document, sink: &mut Sink) {
    let mut metas = written
        .iter()
        .filter(|declaration| declaration.is_meta() && document.origin.kind != Kind::Xml);
    let Some(first) = metas.next() else { return };
    let is_heeded =
        |source| document.claims.iter().any(|claim| claim.source == source && claim.valid);
    let declared = first.encoding(document.text);
    for later in metas {
        let is_redundant = is_heeded(Source::Meta)
            && !first.is_misplaced
            && later.encoding(document.text) == declared;
        let fix = is_redundant.then(|| Edit::replace(later.span.clone(), ""));
        sink.add_with_fix(
            Rule::DuplicateDeclaration,
            later.span.clone(),
            "an earlier meta already declares the encoding",
            fix,
        );
    }
    if !document.is_whole_page() {
        return;
    }
    let effect = if is_heeded(Source::Meta) { "" } else { "; browsers ignore it" };
    let before = &document.text[..first.span.end];
    let bom = document.reading.spans.first().map_or(0, |span| span.range.start);
    let end =
        bom + document.reading.encoding.encode(before).map_or(before.len(), |bytes| bytes.len());
    if first.is_misplaced {
        sink.add(
            Rule::MisplacedDeclaration,
            first.span.clone(),
            format_args!("this meta is not directly in the head{effect}"),
        );
    }
    if end > WINDOW {
        sink.add(
            Rule::LateDeclaration,
            first.span.clone(),
            format_args!("this meta ends at byte {end}, past the first {WINDOW}{effect}"),
        );
    }
}

fn check_agreement(written: &[&Declaration], document: &Document, sink: &mut Sink) {
    let outside = document
        .claims
        .iter()
        .filter(|claim| claim.valid && matches!(claim.source, Source::Bom | Source::Header));
    let outside = outside.filter_map(|claim| {
        Some((
            claim.encoding?,
            if claim.source == Source::Bom { "byte order mark" } else { "header" },
            0..0,
        ))
    });
    let inside = written
        .iter()
        .filter(|declaration| !matches!(declaration.form, Form::FailedMeta | Form::FailedCss));
    let inside = inside.filter_map(|declaration| {
        Some((declaration.encoding(document.text)?, "declaration", declaration.label.clone()))
    });
    let mut all = outside.chain(inside);
    let Some((first, teller, _)) = all.next() else { return };
    for (encoding, other, span) in
        all.filter(|later| later.0 != first && !(later.0.is_utf16() && first.is_utf16()))
    {
        sink.add(
            Rule::ConflictingDeclarations,
            span,
            format_args!("this {other} says {encoding}, and an earlier {teller} says {first}"),
        );
    }
}

fn check_visibility(document: &Document, sink: &mut Sink) {
    let Document { outline, text, origin, .. } = document;
    if document.bytes.starts_with("\u{feff}".as_bytes()) {
        sink.add(Rule::Bom, 0..0, "the file starts with a byte order mark");
    }
    let source = document.told().map(|claim| claim.source);
    let is_page = document.is_whole_page();
    if outline.declarations.is_empty() && (origin.kind == Kind::Xml || is_page && source.is_some())
    {
        sink.add(
            Rule::InvisibleDeclaration,
            0..0,
            "nothing in the file's text declares its encoding",
        );
    }
    if is_page && text.starts_with("<?xml") {
        let span = 0..text.find('>').map_or(0, |end| end + 1);
        if source == Some(Source::Xml) {
            sink.add(
                Rule::XmlDeclarationInHtml,
                span,
                "only the XML declaration names the encoding, and HTML does not count it",
            );
        } else if !outline.is_xhtml {
            sink.add(
                Rule::XmlDeclarationInHtml,
                span,
                "this page is HTML, which has no XML declaration",
            );
        }
    }
}

fn check_attributes(document: &Document, sink: &mut Sink) {
    let Document { outline, text, .. } = document;
    let is_utf8 = |span: &Range<usize>| {
        text[span.clone()].eq_ignore_ascii_case("utf-8")
            || outline.code.touches(span)
            || placeholder_at(text, span.start).is_some()
    };
    let is_elsewhere = |url: &Range<usize>| link::is_absolute(text[url.clone()].trim_ascii());
    for link in &outline.links {
        let Some(label) = link.charset.clone() else { continue };
        let is_tolerated = link.role == Role::Asset
            && !link.is_style_sheet
            && !link.url.is_empty()
            && is_utf8(&label)
            || link.role == Role::Asset && is_elsewhere(&link.url)
            || outline.code.touches(&label);
        if !is_tolerated {
            sink.add(Rule::CharsetAttribute, label, "`charset` is obsolete on this element");
        }
    }
    for label in outline
        .forms
        .iter()
        .filter(|form| !form.action.as_ref().is_some_and(is_elsewhere))
        .filter_map(|form| form.accept_charset.clone())
        .filter(|label| !is_utf8(label))
    {
        sink.add(Rule::FormEncoding, label, "this form does not submit in UTF-8");
    }
    for span in outline
        .inline_documents
        .iter()
        .filter(|span| contains_ignoring_case(&text[(*span).clone()], "charset"))
    {
        let inner = unescape(&text[span.clone()], Context::Attribute);
        if Outline::read(&inner, Kind::Html).declarations.iter().any(Declaration::is_meta) {
            sink.add(
                Rule::IgnoredDeclaration,
                span.clone(),
                "a `srcdoc` document is text already, and may not declare an encoding",
            );
        }
    }
}
