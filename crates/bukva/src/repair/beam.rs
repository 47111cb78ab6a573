//! Prices a sample under each misreading, and gives up on those that fall behind the best so far.
//!
//! The single-byte writers all take a byte at a time, so they are priced side by side, a lane each.

use std::sync::LazyLock;

use super::charset::{Charset, Hypothesis};
use super::network::Weights;
use super::pairs::{PairKernels, PairTable};
use super::undo::{Cell, Read, read};
use crate::simd::{PAIRS, unit, with_kernels};

/// How many bits behind the best a reading may end.
const REACH: i16 = 28;
/// How many bits behind the best so far a reading may fall on its way through the sample.
const WIDTH: i16 = 30;
/// For a byte that the writer cannot have written, and for a reader that lacks part of the line.
const MISFIT: i16 = 8;
/// The cost of a reading that is given up. No sample is long enough for it to overflow.
const DROPPED: i16 = i16::MAX / 2;

const SINGLE_BYTE: usize = Charset::SINGLE_BYTE_READERS;
const LANES: usize = SINGLE_BYTE.next_power_of_two();

/// What each byte means in each single-byte writer, or zero.
static MEANINGS: LazyLock<Vec<[u16; LANES]>> = LazyLock::new(|| {
    let mut meanings = vec![[0; LANES]; 256];
    for writer in (0..SINGLE_BYTE).map(Charset) {
        for (byte, row) in (0..=u8::MAX).zip(&mut meanings) {
            let cells = [Cell { byte, source: ' ', start: None }];
            if let Read::Character(found, _) = read(writer, writer.encoding().byte_table(), &cells)
            {
                row[writer.0] = unit(found);
            }
        }
    }
    meanings
});

pub(super) struct Beam<'a> {
    weights: &'a Weights,
    /// What a reading must cost less than, if its writer is UTF-8 and if not.
    limit: i16,
    legacy_limit: i16,
    priced: Vec<(i16, Hypothesis)>,
    best: i16,
    /// The best reading's cost before each character of the sample.
    leader: Vec<i16>,
    /// The same for the readings in hand, lane by lane.
    trails: Vec<i16>,
}

impl<'a> Beam<'a> {
    pub fn new(weights: &'a Weights, characters: usize, limit: i32, legacy_limit: i32) -> Self {
        let (limit, legacy_limit) = (limit as i16, legacy_limit as i16);
        let (leader, trails) = (vec![limit; characters + 1], vec![0; (characters + 1) * LANES]);
        Self { weights, limit, legacy_limit, priced: Vec::new(), best: limit, leader, trails }
    }

    /// The readings that are near the best, with their costs, in the order that they were tried.
    pub fn near_the_best(mut self) -> Vec<(i16, Hypothesis)> {
        self.priced.retain(|&(cost, _)| cost < self.best + REACH);
        self.priced
    }

    /// Reads the `cells` of `reader` in every writer. `has_all` says that it has all of the line.
    pub fn try_writers(&mut self, reader: Charset, cells: &[Cell], has_all: bool) {
        let weights = self.weights;
        let misfit = if has_all { 0 } else { MISFIT };
        let start = |writer| weights.rarity(Hypothesis { writer, reader }) as i16 + misfit;
        self.try_writer(
            Hypothesis { writer: Charset::UTF_8, reader },
            cells,
            start(Charset::UTF_8),
        );

        let meanings = &*MEANINGS;
        let mut untried = 0..SINGLE_BYTE;
        // A new leader changes what the writers after it must keep up with.
        while !untried.is_empty() {
            let mut starts = [DROPPED; LANES];
            untried.clone().for_each(|lane| starts[lane] = start(Charset(lane)));
            let costs = with_kernels!(kernels => self.price(
                cells,
                starts,
                self.legacy_limit,
                #[inline(always)]
                |cells| (meanings[usize::from(cells[0].byte)], 1, cells[0].byte != 0),
                #[inline(always)]
                |firsts, seconds| pair_costs(kernels, weights.pairs, firsts, seconds),
            ));
            untried
                .any(|lane| self.add(Hypothesis { writer: Charset(lane), reader }, &costs, lane));
        }
        for writer in (SINGLE_BYTE..Charset::UTF_8.0).map(Charset) {
            self.try_writer(Hypothesis { writer, reader }, cells, start(writer));
        }
    }

    fn try_writer(&mut self, hypothesis: Hypothesis, cells: &[Cell], start: i16) {
        let (writer, table) = (hypothesis.writer, hypothesis.writer.encoding().byte_table());
        let limit = if writer == Charset::UTF_8 { self.limit } else { self.legacy_limit };
        let pairs = self.weights.pairs;
        let read = |cells: &[Cell]| match read(writer, table, cells) {
            Read::Character(character, length) => ([unit(character)], length, false),
            Read::Gap(_) => ([0], 1, false),
            Read::Invalid => ([0], 1, cells[0].byte != 0),
        };
        let cost =
            |&[first]: &[u16; 1], &[second]: &[u16; 1]| [pairs.get(first, second).cost() as i16];
        let costs = self.price(cells, [start], limit, read, cost);
        self.add(hypothesis, &costs, 0);
    }

    /// Keeps the reading in `lane` unless it was dropped, and returns whether it is the new leader.
    fn add<const N: usize>(
        &mut self,
        hypothesis: Hypothesis,
        costs: &[i16; N],
        lane: usize,
    ) -> bool {
        let cost = costs[lane];
        if cost < DROPPED {
            self.priced.push((cost, hypothesis));
        }
        let leads = cost < self.best;
        if leads {
            self.best = cost;
            for (leader, trails) in
                self.leader.iter_mut().zip(self.trails.as_chunks::<N>().0).skip(1)
            {
                *leader = trails[lane];
            }
        }
        leads
    }

    /// Adds the cost of `cells` to each lane of `costs`. A reading is dropped if it reaches `limit`,
    /// falls behind the leader, or changes nothing.
    ///
    /// `read` gives each lane's next character, or zero to keep the sample's; how many cells that
    /// takes; and whether a zero is a misfit.
    #[inline(always)]
    fn price<const N: usize>(
        &mut self,
        mut cells: &[Cell],
        mut costs: [i16; N],
        limit: i16,
        read: impl Fn(&[Cell]) -> ([u16; N], usize, bool),
        pair_costs: impl Fn(&[u16; N], &[u16; N]) -> [i16; N],
    ) -> [i16; N] {
        let limit = limit.min(self.best + REACH);
        let trails = self.trails.as_chunks_mut::<N>().0;
        let (mut last, mut changes, mut at) = ([u16::from(b' '); N], [0; N], 0);
        while let [cell, _, ..] = cells
            && costs.iter().fold(DROPPED, |least, &cost| least.min(cost)) < limit
        {
            let (mut next, length, is_misfit) = read(cells);
            let source = unit(cell.source);
            let misfit = if is_misfit { MISFIT } else { 0 };
            for lane in 0..N {
                costs[lane] += if next[lane] == 0 { misfit } else { 0 };
                next[lane] = if next[lane] == 0 { source } else { next[lane] };
                changes[lane] |= next[lane] ^ source;
            }
            let found = pair_costs(&last, &next);
            for lane in 0..N {
                costs[lane] += found[lane];
            }
            (last, cells) = (next, &cells[length..]);
            while at < cells[0].start.unwrap_or(0) {
                at += 1;
                trails[at] = costs;
            }
            let most = self.leader[at] + WIDTH;
            for cost in &mut costs {
                *cost = if *cost > most { DROPPED } else { *cost };
            }
        }
        for lane in 0..N {
            let stands = (changes[lane] != 0) & (costs[lane] < limit);
            costs[lane] = if stands { costs[lane] } else { DROPPED };
        }
        costs
    }
}

#[inline(always)]
fn pair_costs(
    kernels: impl PairKernels,
    pairs: PairTable,
    firsts: &[u16; LANES],
    seconds: &[u16; LANES],
) -> [i16; LANES] {
    let mut costs = [0; LANES];
    for part in 0..LANES / PAIRS {
        let found =
            kernels.look_up(pairs, &firsts.as_chunks().0[part], &seconds.as_chunks().0[part]);
        costs.as_chunks_mut().0[part] = kernels.costs(found);
    }
    costs
}
