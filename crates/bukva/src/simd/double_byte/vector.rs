//! The two vector loops: one that reads anything, and a faster one for the common case.

use std::mem::MaybeUninit;
use std::ops::RangeInclusive;

use fearless_simd::prelude::*;

use super::{Meaning, PairTable, Progress};
use crate::simd::lanes::{WIDEST, high_bits, is_wide, load, squeeze};
use crate::simd::writer::Writer;

/// The most bytes that the loop for common pairs takes at once.
const LONGEST_BATCH: usize = 4096;

/// Below this, the loop for common pairs does not repay its start.
const SHORTEST_BATCH: usize = 512;

#[inline(always)]
pub(super) fn decode<S: Simd>(
    simd: S,
    table: &PairTable,
    bytes: &[u8],
    text: &mut String,
) -> Progress {
    let mut writer = Writer::new(text, bytes.len());
    let mut progress = Progress::default();
    let mut careful_span = WIDEST;
    // SAFETY: both loops write whole characters, three bytes at most for each that they read.
    unsafe {
        loop {
            let rest = &bytes[progress.read..];
            let span = if rest.len() < SHORTEST_BATCH { rest.len() } else { careful_span };
            let step = any_pairs(simd, table, rest, span, &mut writer);
            progress.read += step.read;
            progress.malformed += step.malformed;
            if step.read < span || step.read == rest.len() {
                break;
            }
            // What a batch has laid out past an uncommon pair is wasted, so batches start small,
            // and text that has many such pairs stays longer in the other loop.
            let mut batch = SHORTEST_BATCH;
            careful_span = LONGEST_BATCH.min(2 * careful_span);
            loop {
                let read = common_pairs(simd, table, &bytes[progress.read..], batch, &mut writer);
                progress.read += read;
                if read < batch {
                    break;
                }
                (batch, careful_span) = (LONGEST_BATCH.min(2 * batch), WIDEST);
            }
        }
        writer.finish();
    }
    progress
}

/// Reads about `batch` bytes, or up to a character that is not a common pair, and returns how many.
///
/// It lays the ASCII out with a hole of three bytes for each pair, and then fills the holes. So no
/// branch depends on where the pairs are.
///
/// # Safety
/// `batch` must be [`LONGEST_BATCH`] at most, and the budget of `writer` must cover three bytes for
/// each of `bytes`.
#[inline(always)]
unsafe fn common_pairs<S: Simd>(
    simd: S,
    table: &PairTable,
    bytes: &[u8],
    batch: usize,
    writer: &mut Writer,
) -> usize {
    let width = S::u8s::LEN;
    let (memo, ranges) = (table.memo, table.leads.clone());
    let mut places = [MaybeUninit::<u16>::uninit(); (LONGEST_BATCH + WIDEST) / 2];
    let (mut read, mut count, mut taken) = (0, 0, 0);
    let start = writer.cursor();
    // The last byte is left, as it may be a lead without a trail.
    let batch = &bytes[..batch.min(bytes.len().saturating_sub(1))];
    'groups: for group in batch.chunks_exact(if const { is_wide::<S>() } { 256 } else { 64 }) {
        // SAFETY: one byte for each byte.
        if unsafe { writer.put_if_ascii(simd, group) } {
            (read, taken) = (read + group.len(), 0);
            continue;
        }
        for block in group.chunks_exact(width) {
            let block = load(simd, block);
            let leads = leads::<S>(&ranges, block, taken);
            if high_bits::<S>(block) & !(leads | leads << 1 | taken) != 0 {
                break 'groups;
            }
            // SAFETY: no two leads are neighbours, so there is a place for each, and a vector's
            // worth to spare. Each two bytes give three.
            unsafe {
                list_places(simd, leads, read as u16, places.as_mut_ptr().add(count).cast());
                writer.put_spread::<S>(block, leads);
            }
            count += leads.count_ones() as usize;
            taken = leads >> (width - 1);
            read += width;
        }
    }
    read += taken as usize;
    // SAFETY: the first `count` places were written, and each is a lead with a byte after it. The
    // hole of a pair is as far past its place as there are pairs before it.
    unsafe {
        let mut filled = 0;
        for &place in places[..count].assume_init_ref() {
            let place = usize::from(place);
            let pair = bytes.as_ptr().add(place).cast::<[u8; 2]>().read();
            let mut meaning = memo.get(pair);
            if !meaning.is_common() {
                meaning = table.meaning(pair);
                if !meaning.is_common() {
                    read = place;
                    break;
                }
            }
            start.add(place + filled).copy_from_nonoverlapping(meaning.utf8().as_ptr(), 3);
            filled += 1;
        }
        writer.move_to(start.add(read + filled));
    }
    read
}

/// Reads at least `span` bytes, or up to a rare sequence or a last byte that is not ASCII.
///
/// For each character above ASCII it copies the ASCII before it, then writes it.
///
/// # Safety
/// The budget of `writer` must cover three bytes for each of `bytes`.
#[inline(always)]
unsafe fn any_pairs<S: Simd>(
    simd: S,
    table: &PairTable,
    bytes: &[u8],
    span: usize,
    writer: &mut Writer,
) -> Progress {
    let width = S::u8s::LEN;
    let (memo, ranges) = (table.memo, table.leads.clone());
    let mut malformed = 0;
    let mut padded = [0; 2 * WIDEST + 1];
    // The block's start, and how far into it the text has been written.
    let (mut at, mut done) = (0, 0);
    'blocks: while at < span.min(bytes.len()) {
        let (window, length) = match bytes.get(at..=at + 2 * width) {
            Some(window) => (window, width),
            None => {
                let rest = &bytes[at..];
                padded[..rest.len()].copy_from_slice(rest);
                // The last byte has no neighbour to be looked up with.
                let known = rest.len() - usize::from(!rest[rest.len() - 1].is_ascii());
                (&padded[..=2 * width], known.min(width))
            }
        };
        let (block, taken) = (load(simd, window), done as u64);
        let mut starts = high_bits::<S>(block) & !(leads::<S>(&ranges, block, taken) << 1 | taken);
        if length < width {
            starts &= (1 << length) - 1;
        }
        // SAFETY: the bytes between starts are ASCII and are kept once; each start reads a byte or
        // more and writes a whole character of three bytes at most. A start is below `width`, so
        // `done` is at most one above that, and the window holds a vector from there.
        unsafe {
            while starts != 0 {
                let start = starts.trailing_zeros() as usize;
                starts &= starts - 1;
                writer.put(window.get_unchecked(done..done + width), start - done);
                let pair = window.as_ptr().add(start).cast::<[u8; 2]>().read();
                let meaning = memo.get(pair);
                if meaning.is_common() {
                    writer.put(&meaning.utf8(), 3);
                    done = start + 2;
                    continue;
                }
                let meaning = table.meaning(pair);
                if meaning == Meaning::RARE {
                    done = start;
                    break 'blocks;
                }
                malformed += meaning.put(writer);
                done = start + meaning.bytes_in();
            }
            writer.put(window.get_unchecked(done..done + width), length.saturating_sub(done));
        }
        done = done.max(length);
        if length < width {
            break;
        }
        at += width;
        done -= width;
    }
    Progress { read: at + done, malformed }
}

/// A bit for each lead byte in `block`. `taken` is 1 if its first byte ends the character before.
#[inline(always)]
fn leads<S: Simd>(ranges: &[RangeInclusive<u8>; 2], block: S::u8s, taken: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let in_range = within::<S>(block, &ranges[0]) | within::<S>(block, &ranges[1]);
    let maybe = in_range.to_bitmask() & !taken;
    // A run of possible leads starts with a real one, and then every other one is real. Adding a
    // run's first bit clears the run, which sorts the runs by where they start.
    let from_odd = maybe.wrapping_add(maybe & !(maybe << 1) & EVEN);
    maybe & (from_odd ^ EVEN)
}

#[inline(always)]
fn within<S: Simd>(block: S::u8s, range: &RangeInclusive<u8>) -> S::mask8s {
    (block - *range.start()).simd_le(range.end() - range.start())
}

/// Writes `first` plus the number of each bit in `leads`.
///
/// # Safety
/// No two bits of `leads` may be neighbours, and `places` must be valid for writing half as many
/// items as a vector has bytes.
#[inline(always)]
unsafe fn list_places<S: Simd>(simd: S, leads: u64, first: u16, mut places: *mut u16) {
    if const { is_wide::<S>() } {
        let lanes = S::u8s::from_fn(simd, |lane| lane as u8);
        let found = squeeze::<S>(lanes, S::mask8s::from_bitmask(simd, leads)).widen().0 + first;
        // SAFETY: `places` has room for half a vector's items, and `found` holds that many.
        return unsafe { places.copy_from_nonoverlapping(found.as_slice().as_ptr(), WIDEST / 2) };
    }
    for eighth in 0..S::u8s::LEN as u16 / 8 {
        let bits = (leads >> (8 * eighth)) as u8;
        let found = BIT_NUMBERS[usize::from(bits)] + u64::from(first + 8 * eighth) * EACH_OF_FOUR;
        // SAFETY: eight bits hold four leads at most, so these four items are within the room of
        // `places`. Every vector level is little-endian.
        unsafe {
            places.cast::<u64>().write_unaligned(found);
            places = places.add(bits.count_ones() as usize);
        }
    }
}

const EACH_OF_FOUR: u64 = 0x0001_0001_0001_0001;

/// The numbers of each byte's lowest four set bits, sixteen bits apart.
static BIT_NUMBERS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte: usize = 1;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 16 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};
