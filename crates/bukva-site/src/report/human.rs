//! Annotated source, as rustc prints it.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{counted_message, printable};
use crate::finding::Excerpt;
use crate::{Finding, Severity};

pub(super) fn write(finding: &Finding, lists_places: bool, out: &mut dyn Write) -> io::Result<()> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(printable(&counted_message(finding)).into_owned());
    let (title, path, line) =
        (title.id(finding.rule.name()), printable(&finding.path), finding.line);
    let group = match &finding.excerpt {
        Some(Excerpt { text, place }) => {
            let snippet = Snippet::source(text).path(&*path).line_start(line);
            title.element(snippet.annotation(AnnotationKind::Primary.span(place.clone())))
        }
        None => title.element(Origin::path(&*path)),
    };
    let others = finding.places.iter().map(|place| format!("{}:{}", place.line, place.column));
    let others = Vec::from_iter(others).join(", ");
    let note =
        (lists_places && !others.is_empty()).then(|| Level::NOTE.message(format!("at {others}")));
    let group = group.elements(note).element(Level::HELP.message(printable(finding.advice())));
    let rendered = Renderer::styled().term_width(200).render(&[group]);

    // The renderer counts the column in the excerpt, which may be only a part of its line.
    let before =
        finding.excerpt.as_ref().map_or("", |excerpt| &excerpt.text[..excerpt.place.start]);
    let (counted, column) = (before.chars().count() + 1, finding.column);
    writeln!(
        out,
        "{}\n",
        rendered.replacen(&format!(":{line}:{counted}\n"), &format!(":{line}:{column}\n"), 1)
    )
}
