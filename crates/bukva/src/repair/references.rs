//! Mends damage that is written as character references, such as `caf&Atilde;&copy;`.
//!
//! What was references becomes references, so that a page in ASCII stays right whatever encoding
//! it declares.

use std::ops::Range;

use super::line::Mender;
use super::markup::is_reference_mask;
use super::{Step, steps};
use crate::charref::{Context, Escaper, Style, references};

/// Whether `view` has a masked reference to a character outside ASCII.
pub(super) fn has_any(view: &str) -> bool {
    super::words::find_byte(view.as_bytes(), is_reference_mask).is_some()
}

/// Mends the references in a line of a page, of which `view` is the view. `steps` are those taken
/// in it so far, and `mended` the view after them. Returns the line as it is after all of them.
pub(super) fn mend(
    source: &str,
    view: &str,
    mended: &str,
    steps: &mut Vec<Step>,
) -> Option<String> {
    let found = find(source, view, steps);
    let touches = |pair: &[Found]| pair[0].span.end == pair[1].span.start;
    let touches_text = |Found { span, .. }: &Found| {
        mended[..span.start].ends_with(|before: char| !before.is_ascii())
            || mended[span.end..].starts_with(|after: char| !after.is_ascii())
    };
    // Alone, a reference is an accent or a sign that somebody meant.
    if !found.windows(2).any(touches)
        && !found.iter().any(|found| found.is_pair || touches_text(found))
    {
        return None;
    }

    // The line with characters for references, and where each of those ends in both.
    let (mut expanded, mut ends) = (String::new(), vec![(0, 0)]);
    for Found { span, character, .. } in &found {
        expanded.push_str(&mended[ends[ends.len() - 1].1..span.start]);
        expanded.push(*character);
        ends.push((expanded.len(), span.end));
    }
    expanded.push_str(&mended[ends[ends.len() - 1].1..]);
    let in_line = |at: usize| {
        let (expanded_end, end) = ends[ends.partition_point(|end| end.0 <= at) - 1];
        end + at - expanded_end
    };

    // The line's other text has been judged already, so it is no evidence for itself.
    let mut mender = Mender::default();
    let (text, taken) = mender.mend(&expanded);
    let (mut changes, mut mends_references) = (Vec::<(Step, String)>::new(), false);
    for step in taken {
        let (span, new) =
            (in_line(step.span.start)..in_line(step.span.end), &text[step.mended.clone()]);
        let had_references = has_any(&mended[span.clone()]);
        mends_references |= had_references;
        changes
            .push((Step { span, ..step }, if had_references { escape(new) } else { new.into() }));
    }
    // If the references are good, the first judgement of that text stands.
    if !mends_references {
        changes.clear();
    }
    for Found { span, character, .. } in found.iter().filter(|found| found.is_pair) {
        if !changes.iter().any(|(step, _)| step.span.contains(&span.start)) {
            let step = Step { span: span.clone(), confidence: 1.0, ..Step::EMPTY };
            changes.push((step, escape(&character.to_string())));
        }
    }
    changes.sort_by_key(|(step, _)| step.span.start);
    (!changes.is_empty()).then(|| steps::replace(mended, changes, steps))
}

/// A reference to a character outside ASCII.
struct Found {
    /// Where it is after the steps so far.
    span: Range<usize>,
    character: char,
    /// Whether it is two references, to the halves of a surrogate pair.
    is_pair: bool,
}

fn find(source: &str, view: &str, steps: &[Step]) -> Vec<Found> {
    let (mut found, mut high) = (Vec::<Found>::new(), None);
    for reference in references(source, Context::Text) {
        let Range { start, end } = reference.span;
        let mask = view.as_bytes().get(start..end).unwrap_or_default();
        let Some(mut character) = reference.value().and_then(|value| value.chars().next()) else {
            continue;
        };
        if mask.is_empty() || !mask.iter().copied().all(is_reference_mask) {
            continue;
        }
        let earlier = steps[..steps.partition_point(|step| step.span.end <= start)].last();
        let moved = |at: usize| earlier.map_or(at, |step| at - step.span.end + step.mended.end);
        let (mut span, unit) = (moved(start)..moved(end), code_unit(&source[start..end]));
        let pair =
            high.zip(unit).filter(|_| found.last().is_some_and(|last| last.span.end == span.start));
        let joined = pair.and_then(|(high, low)| char::decode_utf16([high, low]).next()?.ok());
        high = unit.filter(|unit| (0xD800..0xDC00).contains(unit));
        if let Some(joined) = joined {
            (span.start, character) =
                (found.pop().map_or(span.start, |first| first.span.start), joined);
        }
        found.push(Found { span, character, is_pair: joined.is_some() });
    }
    // Half a pair has no character, and stays masked.
    found.retain(|found| found.character != char::REPLACEMENT_CHARACTER);
    found
}

/// The number in a numeric reference.
fn code_unit(reference: &str) -> Option<u16> {
    let digits = reference.strip_prefix("&#")?.trim_end_matches(';');
    match digits.strip_prefix(['x', 'X']) {
        Some(hex) => u16::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

/// `text` with references for all but ASCII, where HTML has one.
fn escape(text: &str) -> String {
    let escaper = Escaper::new(Context::Text).ascii().style(Style::Named);
    let escape = |character: &str| match escaper.escape(character) {
        Ok(reference) if !character.is_ascii() => reference.into_owned(),
        _ => character.to_owned(),
    };
    text.split("").map(escape).collect()
}
