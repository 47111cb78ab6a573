//! One pass over a column, which keeps enough of it to find its encodings.

/// The most cells kept of each sort. Twice as many are held at times.
const SIZE: usize = 1024;
/// Only the start of a long cell is kept.
const LONGEST_CELL: usize = 1024;

#[derive(Default)]
pub(super) struct Sample<'a> {
    /// The first cells that are not empty, whole.
    pub first: Vec<&'a [u8]>,
    /// Cells that are not UTF-8, evenly from the whole column, and each once.
    pub legacy: Vec<&'a [u8]>,
    /// The first cells that are UTF-8, and too long to be so by chance.
    pub utf8: Vec<&'a [u8]>,
    /// How many cells are not UTF-8.
    pub legacy_count: usize,
    /// How many are UTF-8 and not ASCII.
    pub utf8_count: usize,
}

impl<'a> Sample<'a> {
    pub fn take(cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut sample = Self::default();
        let mut step = 1;
        for cell in cells {
            if sample.first.len() < SIZE && (1..=LONGEST_CELL).contains(&cell.len()) {
                sample.first.push(cell);
            }
            if cell.is_ascii() {
                continue;
            } else if str::from_utf8(cell).is_ok() {
                sample.utf8_count += 1;
                if sample.utf8.len() < SIZE && !is_short(cell) {
                    sample.utf8.push(evidence(cell));
                }
                continue;
            }
            if sample.legacy_count & (step - 1) == 0 {
                sample.legacy.push(evidence(cell));
            }
            sample.legacy_count += 1;
            if sample.legacy.len() == 2 * SIZE {
                sample.legacy = sample.legacy.iter().copied().step_by(2).collect();
                step *= 2;
            }
        }
        // A value that is repeated is one piece of evidence.
        sample.legacy.sort_unstable();
        sample.legacy.dedup();
        sample
    }
}

/// Whether a cell has no more than two characters of a double-byte encoding. One such character in
/// ten is valid UTF-8 too.
pub(super) fn is_short(cell: &[u8]) -> bool {
    cell.iter().filter(|byte| !byte.is_ascii()).nth(4).is_none()
}

/// All of a short cell, or a part of a long one that starts with the word of its first odd byte.
fn evidence(cell: &[u8]) -> &[u8] {
    if cell.len() <= LONGEST_CELL {
        return cell;
    }
    let ascii = &cell[..crate::simd::ascii_prefix(cell)];
    let rest = &cell[ascii.iter().rposition(|byte| !byte.is_ascii_alphabetic()).unwrap_or(0)..];
    &rest[..rest.len().min(LONGEST_CELL)]
}
