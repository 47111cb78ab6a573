//! Mends one line, a misreading at a time, until nothing more is gained.

use super::charset::Hypothesis;
use super::features::Line;
use super::network::{Weights, confidence};
use super::pairs::Suspicion;
use super::spelling::{is_forbidden, may_have_forbidden};
use super::undo::Candidate;
use super::weights::FITTED;
use super::{Step, candidates, quotation, steps, triage};

/// Enough for a chain of three and other damage beside it. It bounds the time that a line takes.
const MOST_ROUNDS: usize = 8;
/// After this many lines that stay as they are, earlier damage is no longer expected.
const PATIENCE: u8 = 4;

/// Mends lines in turn. Each is evidence for the next.
#[derive(Debug)]
pub(super) struct Mender {
    weights: &'static Weights,
    /// The misreadings of the last line that was garbled as a whole.
    previous: Vec<Hypothesis>,
    lines_since: u8,
    /// The line as mended so far, how it came to be so, and which misreadings covered all of it.
    text: String,
    steps: Vec<Step>,
    chain: Vec<Hypothesis>,
}

impl Default for Mender {
    fn default() -> Self {
        Self::new(&FITTED)
    }
}

impl Mender {
    pub(super) fn new(weights: &'static Weights) -> Self {
        let (previous, chain) = Default::default();
        Self { weights, previous, lines_since: 0, text: String::new(), steps: Vec::new(), chain }
    }

    /// The steps for `line`, and the text that their `mended` spans lie in.
    pub(super) fn mend(&mut self, line: &str) -> (&str, Vec<Step>) {
        let suspicion = self.weights.pairs.screen(line);
        let is_expected = !self.previous.is_empty() && !line.is_ascii();
        if suspicion.peak >= self.weights.least_suspicion || is_expected {
            if !self.try_repair(line, suspicion) && !self.previous.is_empty() {
                // The lines before led nowhere, and a second repair would not have them.
                self.previous.clear();
                self.try_repair(line, suspicion);
            }
            self.remember_chain();
        }
        (&self.text, std::mem::take(&mut self.steps))
    }

    /// Returns whether the result stands. If not, the line is as it was.
    fn try_repair(&mut self, line: &str, suspicion: Suspicion) -> bool {
        self.chain.clear();
        let stands = self.run_rounds(line, suspicion) && !self.yields_forbidden(line);
        if !stands {
            self.steps.clear();
            self.chain.clear();
        }
        stands
    }

    /// Returns whether the line came to rest. If not, the repair is dropped, so that repairing twice
    /// changes nothing more.
    fn run_rounds(&mut self, original: &str, mut suspicion: Suspicion) -> bool {
        for _ in 0..=MOST_ROUNDS {
            let rest_of_chain = self.previous.strip_prefix(&*self.chain).unwrap_or_default();
            let may_go_on =
                |&previous: &Hypothesis| self.weights.may_go_on(previous, suspicion.peak);
            let previous = rest_of_chain.first().copied().filter(may_go_on);
            let text = if self.steps.is_empty() { original } else { &self.text };
            let Some(choice) = choose(Line { text, suspicion, previous, weights: self.weights })
            else {
                return true;
            };
            if choice.candidate.is_whole {
                self.chain.extend(&choice.candidate.chain);
            }
            self.text = steps::apply(text, choice.candidate, choice.confidence, &mut self.steps);
            suspicion = choice.suspicion.unwrap_or_else(|| self.weights.pairs.screen(&self.text));
        }
        false
    }

    /// A control can be a stage in a chain, so only the final text is tested.
    fn yields_forbidden(&self, line: &str) -> bool {
        self.steps.iter().any(|step| {
            let (old, new) = (&line[step.span.clone()], &self.text[step.mended.clone()]);
            let is_new = |forbidden| step.lost == 0 || !old.contains(forbidden);
            may_have_forbidden(new) && new.matches(is_forbidden).any(is_new)
        })
    }

    fn remember_chain(&mut self) {
        self.lines_since = if self.chain.is_empty() { self.lines_since + 1 } else { 0 };
        if !self.chain.is_empty() || self.lines_since == PATIENCE {
            std::mem::swap(&mut self.previous, &mut self.chain);
            self.lines_since = 0;
        }
    }
}

/// A candidate that is likelier than the line as it stands.
struct Choice {
    candidate: Candidate,
    confidence: f32,
    /// The suspicion of the result, if that is known already.
    suspicion: Option<Suspicion>,
}

/// A line rests only if it would rest alone too. That is how a second repair sees it, once the
/// lines before it are mended.
#[inline]
fn choose(line: Line) -> Option<Choice> {
    let once = |line| quick_choice(line).or_else(|| full_choice(line));
    let is_suspicious = line.suspicion.peak >= line.weights.least_suspicion;
    let in_context = line.previous.and_then(|_| once(line));
    in_context.or_else(|| is_suspicious.then(|| once(Line { previous: None, ..line }))?)
}

/// Skips the search and the language model, where the score is beyond doubt without them.
fn quick_choice(line: Line) -> Option<Choice> {
    let may_have_examples = quotation::may_have_examples(line.text);
    let mut candidate = candidates::obvious(line.text, line.previous, may_have_examples)?;
    let (features, suspicion) = line.quick_features(&candidate);
    let (score, edits) = (line.weights.quick.score(&features.0), candidate.edits.len());
    if score < line.weights.sure_score {
        return None;
    }
    if may_have_examples {
        spare_examples(line, &mut candidate);
    }
    // The edits were screened apart, and in the line their suspicion adds up.
    let suspicion = (candidate.is_whole && edits == 1).then_some(suspicion);
    let confidence = confidence(score, &[score]);
    (candidate.edits.len() == edits).then_some(Choice { candidate, confidence, suspicion })
}

fn full_choice(line: Line) -> Option<Choice> {
    let Line { text, weights, .. } = line;
    let mut stretches = weights.pairs.stretches(text, weights.least_suspicion);
    if !stretches.is_empty() && !triage::is_worth_a_search(line, &stretches) {
        stretches.clear();
    }
    let candidates = candidates::search(line, &stretches);
    let features = line.features(&candidates);
    let scores: Vec<f32> = features.iter().map(|each| weights.score(each)).collect();
    let scored = scores.iter().copied().zip(candidates).filter(|&(score, _)| score > 0.0);
    let (best, mut candidate) = scored.max_by(|left, right| left.0.total_cmp(&right.0))?;
    spare_examples(line, &mut candidate);
    let changes = candidate.edits.iter().any(|edit| edit.text != line.text[edit.span.clone()]);
    changes.then(|| Choice { candidate, confidence: confidence(best, &scores), suspicion: None })
}

fn spare_examples(line: Line, candidate: &mut Candidate) {
    // In garbled text, quotes and talk of encodings are no sign of an example.
    if !(candidate.is_whole && Some(candidate.chain[0]) == line.previous) {
        quotation::spare_examples(line.text, candidate);
    }
}
