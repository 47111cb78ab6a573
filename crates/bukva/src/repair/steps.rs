//! Applies plans to a line, and keeps account of them as steps.

use std::mem;

use super::weigh::{Change, Plan};
use super::{Misreading, Step};

/// Makes the plan's changes to `line`, and merges them into the `steps` that led to `line`.
pub(super) fn apply(line: &str, plan: &Plan, steps: &mut Vec<Step>) -> String {
    let mut text = String::with_capacity(line.len());
    let mut new: Vec<Step> = Vec::new();
    let mut copied = 0;
    // Obvious damage is mended without being weighed, and has no gain.
    let odds = if plan.gain == 0 { 1000.0 } else { (plan.gain as f32 / 4.0).exp2().min(1000.0) };
    let confidence = odds / (1.0 + odds);
    for Change { span, text: replacement, lost } in &plan.changes {
        let gap = &line[copied..span.start];
        text.push_str(gap);
        let start = text.len();
        text.push_str(replacement);
        copied = span.end;
        let joins = !gap.contains(|it: char| it < ' ' || !(plan.is_whole || it.is_ascii()));
        match new.last_mut() {
            Some(last) if joins => {
                (last.span.end, last.mended.end, last.lost) =
                    (span.end, text.len(), last.lost + lost)
            }
            _ => {
                let chain = vec![plan.hypothesis.misreading()];
                new.push(Step {
                    span: span.clone(),
                    mended: start..text.len(),
                    chain,
                    lost: *lost,
                    restored: 0,
                    confidence,
                });
            }
        }
    }
    text.push_str(&line[copied..]);
    *steps = if steps.is_empty() { new } else { compose(mem::take(steps), new) };
    text
}

/// The steps from a first text to a third, given those to and from a second. Steps that overlap in
/// the second text become one.
fn compose(earlier: Vec<Step>, later: Vec<Step>) -> Vec<Step> {
    let (mut earlier, mut later) = (earlier.into_iter().peekable(), later.into_iter().peekable());
    // How far places in the first and third texts lie from those in the second, so far.
    let (mut back, mut forth) = (0isize, 0isize);
    let mut steps = Vec::new();
    while let Some(start) =
        [earlier.peek().map(|it| it.mended.start), later.peek().map(|it| it.span.start)]
            .into_iter()
            .flatten()
            .min()
    {
        let starts = [back, forth].map(|shift| start.strict_add_signed(shift));
        let (mut chain, mut added, mut lost) = (Vec::<Misreading>::new(), Vec::new(), [0, 0]);
        let (mut end, mut confidence) = (start + 1, 1.0f32);
        loop {
            if let Some(step) = earlier.next_if(|it| it.mended.start < end) {
                end = end.max(step.mended.end);
                back = step.span.end as isize - step.mended.end as isize;
                lost[0] += step.lost;
                confidence = confidence.min(step.confidence);
                chain = std::cmp::max_by_key(step.chain, chain, Vec::len);
            } else if let Some(step) = later.next_if(|it| it.span.start < end) {
                end = end.max(step.span.end);
                forth = step.mended.end as isize - step.span.end as isize;
                lost[1] += step.lost;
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
            restored: 0,
            confidence,
        });
    }
    steps
}
