//! Makes a candidate's edits to a line, and keeps account of them as steps.

use std::mem;

use super::undo::{Candidate, Edit};
use super::{Misreading, Step};

/// Makes the candidate's edits to `line`, and merges them into the `steps` that led to `line`.
pub(super) fn apply(
    line: &str,
    candidate: Candidate,
    confidence: f32,
    steps: &mut Vec<Step>,
) -> String {
    // Words make one step, unless markup or good text stands between them.
    let separates_steps = |next: char| next < ' ' || !(candidate.is_whole || next.is_ascii());
    let mut edits = candidate.edits.into_iter().peekable();
    let changes = std::iter::from_fn(|| {
        let Edit { mut span, mut text, mut lost, mut restored } = edits.next()?;
        while let Some(next) =
            edits.next_if(|next| !line[span.end..next.span.start].contains(separates_steps))
        {
            text.extend([&line[span.end..next.span.start], &next.text]);
            (span.end, lost, restored) =
                (next.span.end, lost + next.lost, restored + next.restored);
        }
        let chain = candidate.chain.iter().map(|undone| undone.misreading()).collect();
        Some((Step { span, chain, lost, restored, confidence, mended: 0..0 }, text))
    });
    replace(line, changes, steps)
}

/// Puts each text in the place of its step's span, and merges those steps into `steps`.
pub(super) fn replace(
    line: &str,
    changes: impl IntoIterator<Item = (Step, String)>,
    steps: &mut Vec<Step>,
) -> String {
    let (mut text, mut copied) = (String::with_capacity(line.len()), 0);
    let earlier = mem::take(steps);
    for (step, new) in changes {
        text.push_str(&line[copied..step.span.start]);
        text.push_str(&new);
        copied = step.span.end;
        steps.push(Step { mended: text.len() - new.len()..text.len(), ..step });
    }
    if !earlier.is_empty() {
        *steps = compose(earlier, mem::take(steps));
    }
    text + &line[copied..]
}

/// The steps from a first text to a third, given those to and from a second. Steps that overlap in
/// the second text become one.
fn compose(earlier: Vec<Step>, later: Vec<Step>) -> Vec<Step> {
    let (mut earlier, mut later) = (earlier.into_iter().peekable(), later.into_iter().peekable());
    // How far places in the first and third texts lie from those in the second, so far.
    let (mut back, mut forth) = (0isize, 0isize);
    let mut steps = Vec::new();
    while let Some(start) =
        [earlier.peek().map(|step| step.mended.start), later.peek().map(|step| step.span.start)]
            .into_iter()
            .flatten()
            .min()
    {
        let starts = [back, forth].map(|shift| start.strict_add_signed(shift));
        let (mut chain, mut added, mut lost) = (Vec::<Misreading>::new(), Vec::new(), [0, 0]);
        let (mut end, mut confidence, mut restored) = (start + 1, 1.0f32, 0);
        loop {
            if let Some(step) = earlier.next_if(|step| step.mended.start < end) {
                end = end.max(step.mended.end);
                back = step.span.end as isize - step.mended.end as isize;
                lost[0] += step.lost;
                restored += step.restored;
                confidence = confidence.min(step.confidence);
                chain = std::cmp::max_by_key(step.chain, chain, Vec::len);
            } else if let Some(step) = later.next_if(|step| step.span.start < end) {
                end = end.max(step.span.end);
                forth = step.mended.end as isize - step.span.end as isize;
                // The later step may have restored what the earlier one left.
                lost = [lost[0] - step.restored.min(lost[0]), lost[1] + step.lost];
                restored += step.restored;
                confidence = confidence.min(step.confidence);
                added = step.chain;
            } else {
                break;
            }
        }
        chain.extend(added);
        let ends = [back, forth].map(|shift| end.strict_add_signed(shift));
        steps.push(Step {
            span: starts[0]..ends[0],
            mended: starts[1]..ends[1],
            chain,
            lost: lost[0].max(lost[1]),
            restored,
            confidence,
        });
    }
    steps
}
