//! Mends one line, a misreading at a time, until nothing more is gained.

use std::mem;

use super::screen::{self, Look};
use super::search::Search;
use super::undo::Hypothesis;
use super::weigh::Plan;
use super::{Step, quotation, shortcut, steps};

/// Enough for a chain of three and other damage beside it. It bounds the time that a line takes.
const MOST_ROUNDS: usize = 8;
/// How many lines in a row may stay as they are before earlier damage is no longer expected.
const PATIENCE: u8 = 3;

#[derive(Default)]
pub(super) struct Mender {
    /// Made when the first odd line comes, since most texts have none.
    search: Option<Box<Search>>,
    /// The misreadings of the last line that was garbled as a whole, which the next may share.
    habit: Vec<Hypothesis>,
    patience: u8,
    /// The line as mended so far, how it came to be so, and which misreadings covered all of it.
    text: String,
    steps: Vec<Step>,
    chain: Vec<Hypothesis>,
}

impl Mender {
    /// The steps for `line`, and the text that their `mended` spans lie in.
    pub(super) fn mend(&mut self, line: &str) -> (&str, impl Iterator<Item = Step>) {
        let look = screen::look(line);
        if look > Look::Good || !self.habit.is_empty() && !line.is_ascii() {
            self.run_rounds(line, look);
            self.update_habit();
        }
        (&self.text, self.steps.drain(..))
    }

    fn run_rounds(&mut self, line: &str, mut look: Look) {
        let mut text = mem::take(&mut self.text);
        self.chain.clear();
        for round in 0.. {
            if round > MOST_ROUNDS {
                // Half a repair would be changed again by the next, and is likely of noise.
                self.steps.clear();
                self.chain.clear();
                break;
            }
            let expected =
                self.habit.strip_prefix(&*self.chain).and_then(|rest| rest.first().copied());
            if look == Look::Good && expected.is_none() {
                break;
            }
            let current = if self.steps.is_empty() { line } else { &text };
            if let Some((plan, next_look)) = shortcut::plan(current, look, expected) {
                (text, look) = (self.apply(current, &plan), next_look);
                continue;
            }
            let mut plans = self.search.get_or_insert_default().plans(current, look, expected);
            if let [plan] = &mut plans[..]
                && !(plan.is_whole && Some(plan.hypothesis) == expected)
            {
                quotation::spare_examples(current, plan);
            }
            if plans.iter().all(|plan| plan.changes.is_empty()) {
                break;
            }
            for plan in plans {
                text = self.apply(if self.steps.is_empty() { line } else { &text }, &plan);
            }
            look = screen::look(&text);
        }
        self.text = text;
    }

    fn apply(&mut self, text: &str, plan: &Plan) -> String {
        self.chain.extend(plan.is_whole.then_some(plan.hypothesis));
        steps::apply(text, plan, &mut self.steps)
    }

    fn update_habit(&mut self) {
        if !self.chain.is_empty() {
            mem::swap(&mut self.habit, &mut self.chain);
            self.patience = PATIENCE;
        } else if self.patience == 0 {
            self.habit.clear();
        } else {
            self.patience -= 1;
        }
    }
}
