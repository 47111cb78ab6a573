//! Fits the network by gradient descent, with the Adam method.
//!
//! The loss is the log of the chance that it gives to the right choice, among a line's candidates
//! and leaving the line alone. So its chances are calibrated, for lines in these proportions.

use std::array::from_fn;

use bukva::training::repair::{HIDDEN, Network};

use crate::random::Random;

const BATCH: usize = 256;
const LEARNING_RATE: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.02;

/// A choice to learn from.
#[derive(Clone)]
pub struct Example<'a> {
    /// Each candidate's features, and whether it is right. If none is, the line should be left.
    pub candidates: Vec<(&'a [f32], bool)>,
    pub weight: f32,
}

/// A row of weights for each input, then the output weights, and last the bias.
struct Rows(Vec<[f32; HIDDEN]>);

/// Fits a network that has an input for each of the `names`.
pub fn fit(
    seed: &str,
    names: impl Iterator<Item = String>,
    examples: &[Example],
    epochs: usize,
) -> Network {
    let names: Vec<&str> = names.map(|name| &*name.leak()).collect();
    let mut random = Random::seeded(seed);
    let scales = scales(names.len(), examples);
    let start = |scale: &f32| from_fn(|_| (random.fraction() as f32 - 0.5) * 0.4 * scale);
    let mut rows = Rows(scales.iter().map(start).collect());
    let zeros = || vec![[0.0; HIDDEN]; scales.len()];
    let (mut mean, mut square) = (zeros(), zeros());
    // Each example, and whether it had nothing to teach when it was last seen.
    let mut order: Vec<(&Example, bool)> = examples.iter().map(|each| (each, false)).collect();
    let (steps, mut step) = (epochs * order.len().div_ceil(BATCH), 0);
    for epoch in 0..epochs {
        order.sort_by_cached_key(|_| random.next());
        for batch in order.chunks_mut(BATCH) {
            let mut gradient = zeros();
            for (example, is_learnt) in batch {
                if !*is_learnt || epoch % 3 == 1 {
                    *is_learnt = !rows.add_gradient(example, &mut gradient);
                }
            }
            step += 1;
            let warmth = (step as f32 / 500.0).min(1.0);
            let rate = LEARNING_RATE * warmth * (1.0 - step as f32 / steps as f32);
            for (row, scale) in scales.iter().enumerate() {
                for unit in 0..HIDDEN {
                    let (mean, square) = (&mut mean[row][unit], &mut square[row][unit]);
                    // The small terms keep idle weights clear of subnormal numbers, which are slow.
                    let slope = gradient[row][unit] + 1e-12;
                    *mean += 0.05 * (slope - *mean);
                    *square += 0.002 * (slope * slope + 1e-12 - *square);
                    let weight = &mut rows.0[row][unit];
                    *weight -= rate * (scale * *mean / square.sqrt() + WEIGHT_DECAY * *weight);
                }
            }
        }
    }
    // Four decimals are plenty, and are what the file has.
    rows.0.as_flattened_mut().iter_mut().for_each(|weight| *weight = (*weight * 1e4).round() / 1e4);
    let (outputs, bias) = rows.outputs_and_bias();
    Network { inputs: names.into_iter().zip(rows.0).collect::<Vec<_>>().leak(), outputs, bias }
}

impl Rows {
    fn inputs(&self) -> usize {
        self.0.len() - 2
    }

    fn outputs_and_bias(&self) -> ([f32; HIDDEN], f32) {
        (self.0[self.inputs()], self.0[self.inputs() + 1][0])
    }

    /// The score, and the hidden units.
    fn forward(&self, features: &[f32]) -> (f32, [f32; HIDDEN]) {
        let mut hidden = [0.0f32; HIDDEN];
        for (value, weights) in features.iter().zip(&self.0[..self.inputs()]) {
            add_scaled(&mut hidden, *value, weights);
        }
        hidden.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        let (outputs, bias) = self.outputs_and_bias();
        (bias + hidden.iter().zip(outputs).map(|(unit, weight)| unit * weight).sum::<f32>(), hidden)
    }

    /// Returns whether there is any to speak of.
    fn add_gradient(&self, example: &Example, gradient: &mut [[f32; HIDDEN]]) -> bool {
        let (Example { candidates, weight }, inputs) = (example, self.inputs());
        let mut has_slope = false;
        let passes: Vec<_> =
            candidates.iter().map(|(features, _)| self.forward(features)).collect();
        let top = passes.iter().fold(0.0f32, |top, pass| top.max(pass.0));
        let odds = |score: f32| libm::expf((score - top).max(-60.0));
        let all = odds(0.0) + passes.iter().map(|pass| odds(pass.0)).sum::<f32>();
        let scored = || candidates.iter().zip(&passes);
        let right: f32 =
            scored().filter(|(candidate, _)| candidate.1).map(|(_, pass)| odds(pass.0)).sum();
        for ((features, is_right), (score, hidden)) in scored() {
            let slope =
                weight * odds(*score) * (1.0 / all - if *is_right { 1.0 / right } else { 0.0 });
            if slope.abs() < 1e-4 {
                continue;
            }
            has_slope = true;
            let outputs = &self.0[inputs];
            let back = from_fn(|unit| if hidden[unit] > 0.0 { slope * outputs[unit] } else { 0.0 });
            for (value, row) in features.iter().zip(&mut gradient[..inputs]) {
                add_scaled(row, *value, &back);
            }
            add_scaled(&mut gradient[inputs], slope, hidden);
            gradient[inputs + 1][0] += slope;
        }
        has_slope
    }
}

#[allow(clippy::needless_range_loop, reason = "it is vectorised in every kind of build")]
#[inline(always)]
fn add_scaled(sums: &mut [f32; HIDDEN], factor: f32, terms: &[f32; HIDDEN]) {
    for unit in 0..HIDDEN {
        sums[unit] += factor * terms[unit];
    }
}

/// How large a step in each row should be: smaller where the feature's values are large.
fn scales(inputs: usize, examples: &[Example]) -> Vec<f32> {
    let (mut squares, mut count) = (vec![0.0f64; inputs + 2], 0.0);
    for (features, _) in examples.iter().flat_map(|example| &example.candidates) {
        for (sum, value) in squares[..inputs].iter_mut().zip(*features) {
            *sum += f64::from(value * value);
        }
        count += 1.0;
    }
    squares.iter().map(|sum| 1.0 / (sum / count).sqrt().max(1.0) as f32).collect()
}
