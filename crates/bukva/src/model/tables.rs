//! Look-ups in the trained tables, which need no loading.

use super::schema::character::{BLOCK, LIMIT, Record};
use super::schema::legacy::{
    CLASSES_AFTER, CLASSES_BEFORE, COUNT, Legacy, PairRow, class_after, class_before,
};
use super::schema::ngram::{ASCII_LANES, Key, LANES, OFFSET_BITS, ascii_index};
use super::schema::transition::CLASSES;
use crate::simd::{Kernels, Lanes};

/// Declares a table of entries of `$size` bytes each.
macro_rules! table {
    ($name:ident, $size:expr, $file:literal) => {
        static $name: &[[u8; $size]] =
            include_bytes!(concat!("data/", $file, ".bin")).as_chunks().0;
    };
}

table!(BLOCKS, 2, "character-blocks");
table!(RECORDS, 4, "character-records");
table!(TRANSITIONS, CLASSES, "transitions");
table!(ASCII_INDEX, 2, "ascii-index");
table!(ASCII_ROWS, 1, "ascii-rows");
table!(PILOTS, 2, "ngram-pilots");
table!(SLOTS, 4, "ngram-slots");
table!(ROWS, 1, "ngram-rows");
table!(PAIRS_BEFORE, size_of::<PairRow>(), "pairs-before");
table!(PAIRS_AFTER, size_of::<PairRow>(), "pairs-after");
table!(BYTE_CHARACTERS, 2, "byte-characters");
table!(BYTE_DIFFERENCES, 16, "byte-differences");

#[inline(always)]
pub(crate) fn record(character: char) -> Record {
    let code_point = match character as usize {
        known @ ..LIMIT => known,
        // Tags and variation selectors are unseen parts of a flag or an ideograph.
        0xe_0000..0xe_01f0 => 0xfe0f,
        _ => 0xe000,
    };
    let block = usize::from(u16::from_le_bytes(BLOCKS[code_point / BLOCK]));
    Record(u32::from_le_bytes(RECORDS[block * BLOCK + code_point % BLOCK]))
}

/// What a character of `class` costs in the place that `row` stands for, beyond its own bits.
#[inline(always)]
pub(super) fn transition_cost(row: usize, class: u8) -> i16 {
    TRANSITIONS[row][usize::from(class)].cast_signed().into()
}

/// Adds the weights of an n-gram in ASCII and of its suffixes to `costs`.
#[inline(always)]
pub(super) fn add_ascii_weights(kernels: impl Kernels, costs: &mut Lanes, ngram: [u32; 3]) {
    let row = usize::from(u16::from_le_bytes(ASCII_INDEX[ascii_index(ngram)]));
    if let Some(weights) = ASCII_ROWS.as_flattened()[row * ASCII_LANES..].first_chunk() {
        *costs = kernels.add_range(*costs, weights, 0, ASCII_LANES as u8);
    }
}

/// Adds the weights of any other n-gram, if it has any, to `costs`.
#[inline(always)]
pub(super) fn add_weights(kernels: impl Kernels, costs: &mut Lanes, ngram: [u32; 3]) {
    let key = Key::new(ngram);
    let pilot = u16::from_le_bytes(PILOTS[key.bucket(PILOTS.len())]);
    let slot = u32::from_le_bytes(SLOTS[key.slot(pilot, SLOTS.len())]);
    let is_listed = slot >> OFFSET_BITS == key.fingerprint();
    // Half of all look-ups miss, so a branch would be costly. A miss adds the empty row.
    let offset = std::hint::select_unpredictable(is_listed, slot as usize % (1 << OFFSET_BITS), 0);
    let rows = ROWS.as_flattened();
    let (first, length) = (rows[offset], rows[offset + 1]);
    if let Some(weights) = rows[offset + 2 - usize::from(first)..].first_chunk::<LANES>() {
        *costs = kernels.add_range(*costs, weights, first, length);
    }
}

/// What the non-ASCII `byte` costs after `before`, and what `after` costs after it.
#[inline(always)]
pub(crate) fn pair_rows(before: u8, byte: u8, after: u8) -> [&'static PairRow; 2] {
    // Working the classes out takes branches that cannot be predicted.
    const NEIGHBOURS: [[u8; 2]; 256] = {
        let mut classes = [[0; 2]; 256];
        let mut byte = 0;
        while byte < 256 {
            classes[byte] = [class_before(byte as u8) as u8, class_after(byte as u8) as u8];
            byte += 1;
        }
        classes
    };
    let index = usize::from(byte & 0x7f);
    [
        &PAIRS_BEFORE[index * CLASSES_BEFORE + usize::from(NEIGHBOURS[usize::from(before)][0])],
        &PAIRS_AFTER[index * CLASSES_AFTER + usize::from(NEIGHBOURS[usize::from(after)][1])],
    ]
}

/// What `byte` means on its own.
#[inline(always)]
pub(crate) fn character(encoding: Legacy, byte: u8) -> char {
    let high =
        u16::from_le_bytes(BYTE_CHARACTERS[encoding as usize * 128 + usize::from(byte & 0x7f)]);
    let unit = std::hint::select_unpredictable(byte.is_ascii(), u16::from(byte), high);
    char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The bits of the set of bytes that two encodings may read differently.
#[inline(always)]
pub(crate) fn differences(left: Legacy, right: Legacy) -> u128 {
    u128::from_le_bytes(BYTE_DIFFERENCES[left as usize * COUNT + right as usize])
}
