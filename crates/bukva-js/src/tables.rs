//! Restores the library's largest tables when the module starts.
//!
//! They are laid out for look-ups, and so compress badly. `scripts/tables.ts` writes each over with
//! a packing that gzip does better on, which takes a quarter off the download. It also adds a custom
//! section for each: four numbers of 32 bits, and what of the packing did not fit in the table's place.

use wasm_bindgen::prelude::*;

/// How many bytes a row of the tables of pairs has.
const PAIR_ROW: usize = 32;

/// Restores the table that a custom section describes.
///
/// # Safety
/// It must be given each section once, before any other function is called.
#[allow(unsafe_code)]
#[wasm_bindgen]
pub unsafe fn unpack(section: &[u8]) {
    let (header, overflow) = section.split_at(16);
    let [address, length, packing, parameter] =
        std::array::from_fn(|index| u32::from_le_bytes(header.as_chunks().0[index]) as usize);
    let start = std::ptr::with_exposed_provenance_mut(address);
    // SAFETY: the range is in the module's data, none of which is read-only in WebAssembly. Nothing
    // has read it yet, and this gives it the contents that the compiler gave it.
    let table = unsafe { std::slice::from_raw_parts_mut(start, length) };
    let packed = [table, overflow].concat();
    [columns, lines, differences, slots, rows, text][packing](&packed, table, parameter);
}

/// The columns of rows that are `width` bytes long.
fn columns(packed: &[u8], table: &mut [u8], width: usize) {
    for (index, column) in packed.chunks_exact(table.len() / width).enumerate() {
        for (row, &byte) in table.chunks_exact_mut(width).zip(column) {
            row[index] = byte;
        }
    }
}

/// Blocks of `height` rows, each with half a byte for each encoding. A line is one encoding's part
/// of a block. Packed, the lines are sorted, as many are alike. Their numbers come before them.
fn lines(packed: &[u8], table: &mut [u8], height: usize) {
    let (numbers, lines) = Numbers::split_off(packed, 2 * table.len() / height);
    let line = |index| &lines[numbers.get(index) * height.div_ceil(2)..];
    for (index, block) in table.chunks_exact_mut(height * PAIR_ROW).enumerate() {
        let (twos, last) = block.as_chunks_mut::<{ 2 * PAIR_ROW }>();
        for column in 0..PAIR_ROW {
            let [low, high] = [0, 1].map(|half| line((2 * index + half) * PAIR_ROW + column));
            for (rows, (low, high)) in twos.iter_mut().zip(low.iter().zip(high)) {
                rows[column] = low & 0xf | high << 4;
                rows[PAIR_ROW + column] = low >> 4 | high & 0xf0;
            }
            if let Some(byte) = last.get_mut(column) {
                *byte = low[height / 2] | high[height / 2] << 4;
            }
        }
    }
}

/// For each row of `width` bytes the step to an earlier one's number; then their differences.
fn differences(packed: &[u8], table: &mut [u8], width: usize) {
    let (bases, differences) = sums(packed, table.len() / width);
    table.copy_from_slice(differences);
    for (index, &base) in bases.iter().enumerate().skip(1) {
        let (earlier, row) = table.split_at_mut(index * width);
        for (byte, &other) in row[..width].iter_mut().zip(&earlier[base as usize * width..]) {
            *byte = byte.wrapping_add(other);
        }
    }
}

/// Slots that each have an offset in 20 bits and a hash in 12. First come the steps between the
/// `distinct` offsets, commonest first; then each slot's place in that list; and then the hashes.
fn slots(packed: &[u8], table: &mut [u8], distinct: usize) {
    let (offsets, rest) = sums(packed, distinct);
    let (places, rest) = Numbers::split_off(rest, table.len() / 4);
    let (hashes, _) = Numbers::split_off(rest, table.len() / 4);
    for (index, slot) in table.as_chunks_mut().0.iter_mut().enumerate() {
        *slot = (offsets[places.get(index)] | (hashes.get(index) as u32) << 16).to_le_bytes();
    }
}

/// `count` rows that each have a byte, a length, and that many weights. Packed, those lie apart.
fn rows(packed: &[u8], mut table: &mut [u8], count: usize) {
    let (heads, mut weights) = Numbers::split_off(packed, count);
    for (&first, &length) in heads.low.iter().zip(heads.high) {
        let (row, own);
        (row, table) = table.split_at_mut(2 + usize::from(length));
        (own, weights) = weights.split_at(length.into());
        (row[0], row[1]) = (first, length);
        row[2..].copy_from_slice(own);
    }
}

/// UTF-8 text of `count` characters. Packed, each is a step from the one before.
fn text(packed: &[u8], mut table: &mut [u8], count: usize) {
    for code_point in sums(packed, count).0 {
        let length = char::from_u32(code_point).unwrap_or_default().encode_utf8(table).len();
        table = &mut table[length..];
    }
}

/// The running sums, in 20 bits, of `count` steps in three columns; and what follows those.
fn sums(packed: &[u8], count: usize) -> (Vec<u32>, &[u8]) {
    let (steps, rest) = Numbers::split_off(packed, count);
    let (mut sums, mut sum) = (vec![0; count], 0);
    for (index, &high) in rest[..count].iter().enumerate() {
        sum = (sum + steps.get(index) + (usize::from(high) << 16)) % (1 << 20);
        sums[index] = sum as u32;
    }
    (sums, &rest[count..])
}

/// Numbers of 16 bits, in two columns.
struct Numbers<'a> {
    low: &'a [u8],
    high: &'a [u8],
}

impl<'a> Numbers<'a> {
    fn split_off(bytes: &'a [u8], count: usize) -> (Self, &'a [u8]) {
        (Self { low: &bytes[..count], high: &bytes[count..2 * count] }, &bytes[2 * count..])
    }

    fn get(&self, index: usize) -> usize {
        usize::from(self.low[index]) | usize::from(self.high[index]) << 8
    }
}
