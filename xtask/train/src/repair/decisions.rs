//! Fits repair's networks and their thresholds. The search learns from the right answers, and
//! the two that save time learn from the search.

use bukva::training::repair::{Features, Network, Symptoms, Weights, propose, symptom_names};
use bukva::{Encoding, Misreading};
use rayon::prelude::*;

use super::network::{self, Example};

/// How many missed repairs are as bad as one change to a good line.
const HARM: f32 = 50.0;
/// The same for the quick look, where a miss only costs a search.
const QUICK_HARM: f32 = 150.0;
/// How many needless searches are as bad as one repair that is wrong, or missed, for want of one.
const HASTE: f32 = 10.0;
/// The share of repairs that the screen may turn away, that triage may, and that the quick look may
/// get wrong.
const SCREENED_OUT: f64 = 0.004;
const TRIAGED_OUT: f64 = 0.002;
const QUICK_ERRORS: f64 = 0.002;
/// The share that it may change, of the rare good lines that are valid UTF-8 by chance.
const QUICK_HARMS: f64 = 0.00015;

struct Candidate {
    features: Features,
    is_right: bool,
    /// Whether it gives the same text as the obvious one.
    is_obvious: bool,
}

/// A line's candidates, with the right ones marked.
pub struct Judged {
    is_good: bool,
    /// How many lines it stands for.
    pub weight: f32,
    peak: i32,
    previous: Option<Misreading>,
    symptoms: Option<Symptoms>,
    obvious: Option<Candidate>,
    searched: Vec<Candidate>,
}

impl Judged {
    /// `right` has the texts that the line may be mended to. A good line has none.
    pub fn new(
        text: &str,
        right: &[&str],
        previous: Option<Misreading>,
        weights: &Weights,
    ) -> Option<Self> {
        let proposals = propose(text, previous, weights);
        let obvious_text = proposals.obvious.as_ref().map(|(text, _)| text.clone());
        let mark = |(text, features): (String, Features)| Candidate {
            features,
            is_right: right.contains(&&*text),
            is_obvious: Some(text) == obvious_text,
        };
        let line = Self {
            is_good: right.is_empty(),
            weight: 1.0,
            peak: proposals.peak,
            previous,
            symptoms: proposals.symptoms,
            obvious: proposals.obvious.map(mark),
            searched: proposals.searched.into_iter().map(mark).collect(),
        };
        let is_of_use =
            line.symptoms.is_some() || line.obvious.is_some() || !line.searched.is_empty();
        is_of_use.then_some(line)
    }

    /// The candidate that the search takes.
    fn choice(&self, weights: &Weights) -> Option<&Candidate> {
        let scored = self.searched.iter().map(|each| (weights.score(&each.features), each));
        let (score, best) = scored.max_by(|left, right| left.0.total_cmp(&right.0))?;
        (score > 0.0).then_some(best)
    }
}

/// A line, and the candidate that the search takes.
#[derive(Clone, Copy)]
struct Searched<'a> {
    line: &'a Judged,
    choice: Option<&'a Candidate>,
}

impl Searched<'_> {
    fn is_mended(&self) -> bool {
        self.choice.is_some_and(|choice| choice.is_right)
    }
}

/// `weights` with every network and threshold fitted to the `lines`.
pub fn fit(lines: &[Judged], mut weights: Weights) -> Weights {
    weights.search = fit_search(lines);
    let lines: Vec<Searched> =
        lines.iter().map(|line| Searched { line, choice: line.choice(&weights) }).collect();
    let least_peak = |writer: Option<Encoding>| {
        let follows = |each: &&Searched| each.line.previous.map(|last| last.written_in) == writer;
        let mended = lines.iter().filter(follows).filter(|each| each.is_mended());
        let peaks: Vec<f32> = mended.map(|each| each.line.peak as f32).collect();
        let spare = peaks.len() as f64 * SCREENED_OUT;
        nth_lowest(peaks, spare) as i32
    };
    weights.least_suspicion = least_peak(None);
    weights.least_suspicion_after_utf8 =
        least_peak(Some(Encoding::UTF_8)).min(weights.least_suspicion);
    (weights.quick, weights.sure_score) = fit_quick(&lines);
    (weights.triage, weights.least_triage_score) = fit_triage(&lines, &weights);
    weights
}

fn fit_search(lines: &[Judged]) -> &'static [Network] {
    let lines = lines.iter().filter(|line| !line.searched.is_empty());
    let examples = lines.map(|line| Example {
        candidates: line
            .searched
            .iter()
            .map(|each| (&each.features.0[..], each.is_right))
            .collect(),
        weight: if line.is_good { HARM * line.weight } else { 1.0 },
    });
    let examples: Vec<Example> = examples.collect();
    let fit = |seed| network::fit(seed, Features::names(), &examples, 14);
    ["first", "second", "third", "fourth"].into_par_iter().map(fit).collect::<Vec<_>>().leak()
}

/// Also gives the lowest score above which the quick look seldom errs where the search would not.
fn fit_quick(lines: &[Searched]) -> (Network, f32) {
    let mut looks = Vec::new();
    for searched @ Searched { line, choice } in lines {
        let Some(obvious) = &line.obvious else { continue };
        // A few good lines are garbled already, and the search changes those too.
        if line.is_good && choice.is_some() {
            continue;
        }
        let is_right = obvious.is_right || choice.is_some_and(|choice| choice.is_obvious);
        let weight = match (line.is_good, is_right) {
            // Every good line counts in full, as the worst few set the threshold.
            (true, _) => QUICK_HARM,
            (false, false) if searched.is_mended() => HASTE,
            _ => 1.0,
        };
        let candidates = vec![(&obvious.features.0[..], is_right)];
        looks.push((Example { candidates, weight }, searched));
    }
    let examples: Vec<Example> = looks.iter().map(|look| look.0.clone()).collect();
    let quick = network::fit("quick", Features::names().take(Features::QUICK), &examples, 60);

    let scores = |wanted: &dyn Fn(bool, &Searched) -> bool| -> Vec<f32> {
        let looks = looks.iter().map(|(example, searched)| (example.candidates[0], searched));
        let looks = looks.filter(|&((_, is_right), searched)| wanted(is_right, searched));
        looks.map(|((features, _), _)| quick.score(features)).collect()
    };
    let right = scores(&|is_right, _| is_right);
    let harms = scores(&|_, each| each.line.is_good && each.line.previous.is_none());
    let errors = scores(&|is_right, each| !is_right && each.is_mended());
    let worst_error = nth_highest(&errors, right.len() as f64 * QUICK_ERRORS);
    let worst_harm = nth_highest(&harms, harms.len() as f64 * QUICK_HARMS);
    let worst = worst_error.max(worst_harm).max(0.0);
    let sure_score = (worst * 10.0 + 1.0).floor() / 10.0;
    let sure = right.iter().filter(|&&score| score >= sure_score).count();
    eprintln!("the quick look is sure of {sure} of {} obvious repairs", right.len());
    (quick, sure_score)
}

/// Also gives the highest threshold that turns away few of the lines that would be mended.
fn fit_triage(lines: &[Searched], weights: &Weights) -> (Network, f32) {
    let is_sure = |each: &Candidate| weights.quick.score(&each.features.0) >= weights.sure_score;
    let mut examples = Vec::new();
    for searched @ Searched { line, .. } in lines {
        let reaches_triage =
            line.peak >= weights.least_suspicion && !line.obvious.as_ref().is_some_and(is_sure);
        if let Some(symptoms) = &line.symptoms
            && reaches_triage
            && line.previous.is_none()
            && (line.is_good || searched.is_mended())
        {
            let weight = if line.is_good { 1.0 } else { HASTE };
            examples.push(Example { candidates: vec![(symptoms, !line.is_good)], weight });
        }
    }
    let triage = network::fit("triage", symptom_names(), &examples, 40);

    let scores = |is_mended: bool| -> Vec<f32> {
        let all = examples.iter().map(|example| example.candidates[0]);
        all.filter(|each| each.1 == is_mended).map(|each| triage.score(each.0)).collect()
    };
    let mended = lines.iter().filter(|each| each.line.previous.is_none() && each.is_mended());
    let least = nth_lowest(scores(true), mended.count() as f64 * TRIAGED_OUT);
    let least = (least * 10.0).floor() / 10.0;
    let good = scores(false);
    let turned_away = good.iter().filter(|&&score| score < least).count();
    eprintln!("triage turns away {turned_away} of {} suspicious good lines", good.len());
    (triage, least)
}

fn nth_lowest(mut values: Vec<f32>, place: f64) -> f32 {
    values.sort_unstable_by(f32::total_cmp);
    values[(place as usize).min(values.len() - 1)]
}

fn nth_highest(values: &[f32], place: f64) -> f32 {
    -nth_lowest(values.iter().map(|value| -value).collect(), place)
}
