//! The Viterbi algorithm: the cheapest way to give each of some steps one of `N` encodings.

pub(super) struct Step<const N: usize> {
    /// The cost of changing encoding just before this step.
    pub switch: f32,
    /// The cost of this step in each encoding.
    pub costs: [f32; N],
}

/// The cost of the cheapest path that starts in encoding 0, and the encoding of each step on it.
pub(super) fn cheapest<const N: usize>(steps: &[Step<N>]) -> (f32, Vec<usize>) {
    let best_of = |totals: &[f32; N]| {
        (0..N).min_by(|&left, &right| totals[left].total_cmp(&totals[right])).unwrap_or(0)
    };
    let mut totals = [f32::INFINITY; N];
    totals[0] = 0.0;
    let mut origins = Vec::with_capacity(steps.len());
    for step in steps {
        let best = best_of(&totals);
        let switched = totals[best] + step.switch;
        origins.push(totals.map(|total| (switched < total).then_some(best)));
        totals = std::array::from_fn(|state| totals[state].min(switched) + step.costs[state]);
    }
    let mut state = best_of(&totals);
    let cost = totals[state];
    let mut path = vec![0; steps.len()];
    for (slot, origin) in path.iter_mut().zip(origins).rev() {
        *slot = state;
        state = origin[state].unwrap_or(state);
    }
    (cost, path)
}
