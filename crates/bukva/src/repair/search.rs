//! Finds the misreading that best explains an odd line.

use std::ops::Range;

use super::charset::Reader;
use super::cost::bits;
use super::screen::{self, Look};
use super::shortlist::Shortlist;
use super::undo::Hypothesis;
use super::weigh::{Plan, Scales};
use super::whole::undo_whole;
use super::words::{Words, non_ascii_words};
use super::{shape, steps};
use crate::Encoding;

/// Between these, text was often recoded several times over: each gateway "fixed" it again.
/// Undoing one such misreading gives nothing more readable, so the search must look further.
const RECODINGS: [Hypothesis; 4] = [
    Hypothesis { written_in: Encoding::KOI8_R, reader: Reader::WINDOWS_1251 },
    Hypothesis { written_in: Encoding::WINDOWS_1251, reader: Reader::KOI8_R },
    Hypothesis { written_in: Encoding::IBM866, reader: Reader::WINDOWS_1251 },
    Hypothesis { written_in: Encoding::WINDOWS_1251, reader: Reader::IBM866 },
];

/// What each such blind step must earn.
const BLIND_STEP: i32 = bits(25);
/// How odd a line must remain after the best single step for blind ones to be tried.
const UNEXPLAINED: i32 = bits(30);
const PER_BYTE: i32 = bits(1) / 2;
/// How odd its words must be for a line to be searched: among themselves, and in their context.
const ODD_ALONE: i32 = bits(4);
const ODD_IN_CONTEXT: i32 = bits(10);
/// Suspects of more than this many bytes, and an eighth of the line, are no false alarm.
const MOST_SUSPECT: usize = 200;
/// Nor are suspects this odd, if they are much of the line: it may need blind steps.
const ALARMING: i32 = bits(40);
/// What a hypothesis must save on the suspects.
const PROMISING: i32 = bits(5);
/// A legacy hypothesis that would spoil the line's sound words can only mend a span among them,
/// and that takes more proof. This much more is asked for each such character, up to a limit.
const PER_SPOILED: i32 = bits(1) / 4;
const MOST_FOR_SPOILED: i32 = bits(25);

#[derive(Default)]
pub(super) struct Search {
    words: Words,
    shortlist: Shortlist,
    scales: Scales,
}

impl Search {
    /// What to do to `line`, in order; nothing if it is better left.
    pub(super) fn plans(
        &mut self,
        line: &str,
        look: Look,
        expected: Option<Hypothesis>,
    ) -> Vec<Plan> {
        if look > Look::Ambiguous && expected.is_none() && self.is_false_alarm(line) {
            return Vec::new();
        }
        let excess = self.words.read(line, non_ascii_words(line));
        if excess < ODD_ALONE && expected.is_none() {
            return Vec::new();
        }
        let plan = self.single_step(line, expected);
        let explained = plan.as_ref().map_or(0, |plan| plan.gain);
        let is_unexplained = excess - explained > UNEXPLAINED + PER_BYTE * line.len() as i32;
        let odd = self.words.words.iter().filter(|word| word.excess > ODD_IN_CONTEXT).count();
        let is_pervasive = 3 * odd >= self.words.words.len();
        if is_unexplained && is_pervasive && plan.as_ref().is_none_or(|it| !it.hypothesis.is_utf8())
        {
            let cost = self.words.total.best().1;
            let chains = RECODINGS.iter().flat_map(|&it| [(it, 1), (it, 2)]);
            let chains = chains
                .filter_map(|(recoding, times)| self.blind_steps(line, cost, recoding, times));
            if let Some((_, plans)) = chains.filter(|it| it.0 > explained).max_by_key(|it| it.0) {
                return plans;
            }
        }
        plan.into_iter().collect()
    }

    /// Most odd lines have just a name or a rare word. If a look at those words alone finds no
    /// better reading, the rest of the line need not be priced.
    fn is_false_alarm(&mut self, line: &str) -> bool {
        let suspects = screen::suspects(line);
        let length: usize = suspects.iter().map(Range::len).sum();
        if length > MOST_SUSPECT.max(line.len() / 8) {
            return false;
        }
        let excess = self.words.read(line, suspects.into_iter());
        if excess < ODD_ALONE {
            return true;
        }
        if excess > ALARMING && 3 * length >= line.len() {
            return false;
        }
        let suspects = &self.words.words;
        self.shortlist.draw_up(line, suspects);
        !self.shortlist.hypotheses.iter().any(|&hypothesis| {
            let changed = |text: &str| {
                text.chars().filter(|&it| !it.is_ascii() && !hypothesis.keeps(it)).count() as i32
            };
            let spoiled = || {
                changed(line)
                    - suspects.iter().map(|it| changed(&line[it.span.clone()])).sum::<i32>()
            };
            let margin = self.scales.promise(line, suspects, hypothesis) - PROMISING;
            margin > 0
                && (hypothesis.is_utf8()
                    || margin > (PER_SPOILED * spoiled()).min(MOST_FOR_SPOILED))
        })
    }

    /// For the line whose words have been read.
    fn single_step(&mut self, line: &str, expected: Option<Hypothesis>) -> Option<Plan> {
        self.shortlist.hypotheses.clear();
        if self.words.read_context(line) >= ODD_IN_CONTEXT {
            self.shortlist.draw_up(line, &self.words.words);
        }
        let others = self.shortlist.hypotheses.iter().copied().filter(|&it| Some(it) != expected);
        let plans = expected.into_iter().chain(others).filter_map(|hypothesis| {
            self.scales.weigh(line, &self.words, hypothesis, Some(hypothesis) == expected)
        });
        plans.reduce(|best, plan| if plan.gain > best.gain { plan } else { best })
    }

    /// Undoes a recoding some `times` on trust, and then the best single step, with the gain in all.
    fn blind_steps(
        &mut self,
        line: &str,
        cost: i32,
        hypothesis: Hypothesis,
        times: i32,
    ) -> Option<(i32, Vec<Plan>)> {
        let (mut text, mut plans) = (line.to_owned(), Vec::new());
        for _ in 0..times {
            let plan = undo_whole(&text, hypothesis)?;
            text = steps::apply(&text, &plan, &mut Vec::new());
            plans.push(plan);
        }
        // The screen is far cheaper than the search, and turns nearly every chain away.
        let mut endings = RECODINGS.iter().filter_map(|&last| undo_whole(&text, last));
        endings.find(|plan| plan.look() == Look::Good)?;
        self.words.read(&text, non_ascii_words(&text));
        let last = self.single_step(&text, None).filter(|it| it.is_whole)?;
        let gain = cost - self.words.total.best().1 + last.gain - BLIND_STEP * times;
        let mended = steps::apply(&text, &last, &mut Vec::new());
        plans.push(last);
        let is_prose = screen::look(&mended) == Look::Good && shape::repetition(&[line]) < 25;
        is_prose.then_some((gain, plans))
    }
}
