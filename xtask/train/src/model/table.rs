//! Lays the rows of weights out: those of ASCII under an array, the rest under a perfect hash.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::counts::{END, Gram, OPEN_END, OPEN_START, START};
use super::rows::Rows;
use bukva::training::schema::ngram::{
    ASCII_LANES, ASCII_NGRAMS, Key, LANES, OFFSET_BITS, PADDING, ascii_index,
};

const KEYS_PER_BUCKET: usize = 4;

/// The index of the n-grams in ASCII, and their rows.
pub fn ascii(weights: &Rows) -> Result<(Vec<u8>, Vec<u8>)> {
    let symbols = ['\0', START, OPEN_START, END, OPEN_END].into_iter().chain('a'..='z');
    let mut index = vec![0; ASCII_NGRAMS];
    let mut rows = vec![0; ASCII_LANES];
    let mut numbers = BTreeMap::from([([0; ASCII_LANES], 0)]);
    for first in symbols.clone() {
        for second in symbols.clone() {
            for third in symbols.clone() {
                let suffixes = BTreeSet::from([
                    [first, second, third],
                    ['\0', second, third],
                    ['\0', '\0', third],
                ]);
                let mut row = [0i8; ASCII_LANES];
                for (&lane, &weight) in
                    suffixes.iter().filter_map(|&suffix| weights.get(&Gram(suffix))).flatten()
                {
                    let sum = row.get_mut(lane).context("a late language has ASCII letters")?;
                    *sum = sum.saturating_add(weight);
                }
                let next = u16::try_from(numbers.len())?;
                index[ascii_index([first, second, third].map(u32::from))] =
                    *numbers.entry(row).or_insert_with(|| {
                        rows.extend(row.map(i8::cast_unsigned));
                        next
                    });
            }
        }
    }
    rows.extend([0; LANES]);
    Ok((index.into_iter().flat_map(u16::to_le_bytes).collect(), rows))
}

pub struct Hashed {
    pub pilots: Vec<u8>,
    pub slots: Vec<u8>,
    pub rows: Vec<u8>,
}

/// The table of the other n-grams.
pub fn hashed(weights: &Rows) -> Result<Hashed> {
    let weights: Vec<_> =
        weights.iter().filter(|(gram, _)| !gram.0.iter().all(char::is_ascii)).collect();
    let mut rows = vec![0; PADDING];
    let mut offsets = BTreeMap::new();
    let mut buckets = vec![Vec::new(); weights.len() / KEYS_PER_BUCKET];
    for (gram, lanes) in &weights {
        let offset = *offsets.entry(serialise(lanes)).or_insert_with_key(|row| {
            rows.extend_from_slice(row);
            rows.len() - row.len()
        });
        let key = Key::new(gram.0.map(u32::from));
        let bucket = key.bucket(buckets.len());
        buckets[bucket].push((key, key.fingerprint() << OFFSET_BITS | offset as u32));
    }
    ensure!(rows.len() < 1 << OFFSET_BITS, "{} bytes of rows are too many to address", rows.len());
    rows.extend([0; PADDING]);

    // The fullest buckets choose first, while most slots are free.
    let mut order: Vec<usize> = (0..buckets.len()).collect();
    order.sort_by_key(|&bucket| Reverse(buckets[bucket].len()));
    let mut pilots = vec![0; buckets.len()];
    let mut slots = vec![0; weights.len() + weights.len() / 50];
    for bucket in order {
        pilots[bucket] = place(&buckets[bucket], &mut slots).context("no pilot fits a bucket")?;
    }
    Ok(Hashed {
        pilots: pilots.into_iter().flat_map(u16::to_le_bytes).collect(),
        slots: slots.into_iter().flat_map(u32::to_le_bytes).collect(),
        rows,
    })
}

fn serialise(lanes: &BTreeMap<usize, i8>) -> Vec<u8> {
    let first = lanes.keys().next().map_or(0, |&lane| lane);
    let end = lanes.keys().next_back().map_or(0, |&lane| lane + 1);
    let weights = (first..end).map(|lane| lanes.get(&lane).map_or(0, |&weight| weight as u8));
    [first as u8, (end - first) as u8].into_iter().chain(weights).collect()
}

/// Finds a pilot that sends each of `entries` to a free slot of its own, and fills those slots.
fn place(entries: &[(Key, u32)], slots: &mut [u32]) -> Option<u16> {
    let length = slots.len();
    let pilot = (0..=u16::MAX).find(|&pilot| {
        entries.iter().enumerate().all(|(index, (key, _))| {
            let slot = key.slot(pilot, length);
            slots[slot] == 0
                && entries[..index].iter().all(|(other, _)| other.slot(pilot, length) != slot)
        })
    })?;
    for &(key, value) in entries {
        slots[key.slot(pilot, length)] = value;
    }
    Some(pilot)
}
