//! Fits the network by gradient descent, with the Adam method.
//!
//! The loss is the log of the chance that it gives to the right choice, among a line's candidates
//! and leaving the line alone. So its chances are calibrated, for lines in these proportions.

use std::array::from_fn;

use bukva::training::repair::{Features, HIDDEN};

use crate::random::Random;

const EPOCHS: usize = 14;
const BATCH: usize = 256;
const LEARNING_RATE: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.02;

/// The rows after the inputs' hold the output weights, and the bias.
const OUTPUTS: usize = Features::COUNT;
const BIAS: usize = OUTPUTS + 1;
type Rows = [[f32; HIDDEN]; BIAS + 1];

/// A choice to learn from.
pub struct Example {
    /// Each candidate, and whether it is right. If none is, the line should be left.
    pub candidates: Vec<(Features, bool)>,
    pub weight: f32,
}

pub struct Network(Rows);

impl Network {
    pub fn fit(examples: &[&Example]) -> Self {
        let mut random = Random::seeded("repair's network");
        let scales = scales(examples);
        let mut network =
            Self(from_fn(|row| from_fn(|_| (random.fraction() as f32 - 0.5) * 0.4 * scales[row])));
        let (mut mean, mut square): (Rows, Rows) = ([[0.0; _]; _], [[0.0; _]; _]);
        // Each example, and whether it had nothing to teach when it was last seen.
        let mut order: Vec<(&Example, bool)> =
            examples.iter().map(|&example| (example, false)).collect();
        let (steps, mut step) = (EPOCHS * order.len().div_ceil(BATCH), 0);
        for epoch in 0..EPOCHS {
            order.sort_by_cached_key(|_| random.next());
            for batch in order.chunks_mut(BATCH) {
                let mut gradient = [[0.0; _]; _];
                for (example, is_learnt) in batch {
                    if !*is_learnt || epoch % 3 == 1 {
                        *is_learnt = !network.add_gradient(example, &mut gradient);
                    }
                }
                step += 1;
                let warmth = (step as f32 / 500.0).min(1.0);
                let rate = LEARNING_RATE * warmth * (1.0 - step as f32 / steps as f32);
                for row in 0..=BIAS {
                    for unit in 0..HIDDEN {
                        let (mean, square) = (&mut mean[row][unit], &mut square[row][unit]);
                        // The small terms keep idle weights clear of subnormal numbers, which are slow.
                        let slope = gradient[row][unit] + 1e-12;
                        *mean += 0.05 * (slope - *mean);
                        *square += 0.002 * (slope * slope + 1e-12 - *square);
                        let weight = &mut network.0[row][unit];
                        *weight -=
                            rate * (scales[row] * *mean / square.sqrt() + WEIGHT_DECAY * *weight);
                    }
                }
            }
        }
        // Four decimals are plenty, and are what the file has.
        Self(network.0.map(|row| row.map(|weight| (weight * 1e4).round() / 1e4)))
    }

    pub fn inputs(&self) -> &[[f32; HIDDEN]] {
        &self.0[..OUTPUTS]
    }

    pub fn outputs(&self) -> [f32; HIDDEN] {
        self.0[OUTPUTS]
    }

    pub fn bias(&self) -> f32 {
        self.0[BIAS][0]
    }

    pub fn score(&self, features: &Features) -> f32 {
        self.forward(features).0
    }

    /// The score, and the hidden units.
    fn forward(&self, features: &Features) -> (f32, [f32; HIDDEN]) {
        let mut sums = [0.0f32; HIDDEN];
        for (value, weights) in features.0.iter().zip(&self.0) {
            add_scaled(&mut sums, *value, weights);
        }
        let mut hidden = sums;
        hidden.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        (
            self.bias()
                + hidden
                    .iter()
                    .zip(self.outputs())
                    .map(|(unit, weight)| unit * weight)
                    .sum::<f32>(),
            hidden,
        )
    }

    /// Returns whether there is any to speak of.
    fn add_gradient(&self, Example { candidates, weight }: &Example, gradient: &mut Rows) -> bool {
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
            let back: [f32; HIDDEN] =
                from_fn(
                    |unit| if hidden[unit] > 0.0 { slope * self.0[OUTPUTS][unit] } else { 0.0 },
                );
            for (value, row) in features.0.iter().zip(gradient.iter_mut()) {
                add_scaled(row, *value, &back);
            }
            add_scaled(&mut gradient[OUTPUTS], slope, hidden);
            gradient[BIAS][0] += slope;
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
fn scales(examples: &[&Example]) -> [f32; BIAS + 1] {
    let (mut squares, mut count) = ([0.0f64; BIAS + 1], 0.0);
    for (features, _) in examples.iter().flat_map(|example| &example.candidates) {
        squares
            .iter_mut()
            .zip(features.0)
            .for_each(|(sum, value)| *sum += f64::from(value * value));
        count += 1.0;
    }
    squares.map(|sum| 1.0 / (sum / count).sqrt().max(1.0) as f32)
}
