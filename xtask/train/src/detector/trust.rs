//! Fits the odds at which a declaration is overruled.
//!
//! Changing text that was right is the worst mistake, so the share of true declarations that may
//! fall is fixed first. Within that, as many false ones as possible fall.

use bukva::Encoding;
use bukva::training::schema::BIT;
use bukva::training::schema::legacy::Legacy;
use bukva::training::{Weights, trial};
use rayon::prelude::*;

use super::cases::{Case, Generator, Shape};

const TRUE_CASES: usize = 200_000;
const CHARTS: usize = 3_000;
const FALSE_CASES: usize = 6_000;
/// One true declaration in this many may fall, on texts of a line or less.
const ONE_IN: usize = 15_000;
/// The same where two sources agree.
const ONE_IN_WITH_AGREEMENT: usize = 60_000;
/// The same for charts, many of which are also a chart or a word in another encoding.
const ONE_IN_CHARTS: usize = 16;
const MOST_TRUST: i16 = 60 * BIT;

/// Whether the weight of this name is fitted here.
pub fn fits(name: &str) -> bool {
    name.starts_with("trust") || name.starts_with("challenger")
}

pub fn fit(weights: &mut Weights, generator: &mut Generator) {
    let is_text = |shape: Shape| shape != Shape::Noise;
    let true_ones = generator.draw(TRUE_CASES, |shape| is_text(shape) && !shape.is_whole_file());
    let charts = generator.charts(CHARTS);
    let mut false_ones = generator.draw(FALSE_CASES, is_text);
    false_ones.retain(|case| !case.is_read_by(Legacy::Windows1252));
    let at_risk = |cases| {
        let is_default = |case: &&Case| case.encoding == Legacy::Windows1252;
        let (default, others) = <[Case]>::iter(cases).partition(is_default);
        [default, others].map(|cases| AtRisk::among(cases, weights))
    };
    let ([default, others], [default_charts, other_charts]) =
        (at_risk(&true_ones), at_risk(&charts));

    let grid = [0, 6, 12].into_iter().flat_map(|in_all| [-4, 0, 4, 8].map(|each| (in_all, each)));
    let allowances = grid.map(|(in_all, each)| {
        let mut tried =
            Weights { challenger_allowance: in_all * BIT, challenger_word: each * BIT, ..*weights };
        tried.trust_in_default = default
            .least_trust(&tried, ONE_IN)
            .max(default_charts.least_trust(&tried, ONE_IN_CHARTS));
        tried.trust =
            others.least_trust(&tried, ONE_IN).max(other_charts.least_trust(&tried, ONE_IN_CHARTS));
        let more = default.least_trust(&tried, ONE_IN_WITH_AGREEMENT) - tried.trust_in_default;
        tried.trust_in_agreement = more.max(4 * BIT);
        let is_mended = |case: &&Case| {
            let better = trial::challenge(&case.bytes, Encoding::WINDOWS_1252, &tried);
            better.and_then(Legacy::of).is_some_and(|better| case.is_read_by(better))
        };
        (false_ones.par_iter().filter(is_mended).count(), tried)
    });
    if let Some((mended, best)) = allowances.max_by_key(|&(mended, _)| mended) {
        eprintln!("{mended} of {} false declarations fall", false_ones.len());
        *weights = best;
    }
}

/// The true declarations that would fall with no head start.
struct AtRisk<'a> {
    cases: Vec<&'a Case>,
    /// How many cases they were among.
    of: usize,
}

impl<'a> AtRisk<'a> {
    fn among(cases: Vec<&'a Case>, weights: &Weights) -> Self {
        let weights =
            Weights { challenger_allowance: MOST_TRUST, challenger_word: MOST_TRUST, ..*weights };
        let of = cases.len();
        Self { cases: cases.into_par_iter().filter(|case| falls(case, &weights, 0)).collect(), of }
    }

    /// The least head start at which no more than one case in `one_in` falls.
    fn least_trust(&self, weights: &Weights, one_in: usize) -> i16 {
        let is_too_little = |&trust: &i16| {
            let fallen = self.cases.par_iter().filter(|case| falls(case, weights, trust)).count();
            fallen > self.of / one_in
        };
        Vec::from_iter(0..MOST_TRUST).partition_point(is_too_little) as i16
    }
}

fn falls(case: &Case, weights: &Weights, trust: i16) -> bool {
    let weights = Weights { trust, trust_in_default: trust, ..*weights };
    let better = trial::challenge(&case.bytes, case.encoding.encoding(), &weights);
    better.and_then(Legacy::of).is_some_and(|better| !case.is_read_by(better))
}
