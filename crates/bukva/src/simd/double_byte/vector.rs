//! The two vector loops: one that reads anything, and a faster one for the common case.

use std::mem::MaybeUninit;
use std::ops::RangeInclusive;

use fearless_simd::prelude::*;

use super::{Meaning, PairTable, Progress};
use crate::simd::batch::{Batch, Copied};
use crate::simd::lanes::{WIDEST, high_bits, load, load_from};
use crate::simd::places::{LONGEST_BATCH, Places};
use crate::simd::writer::Writer;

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
                let rest = &bytes[progress.read..];
                let (read, goes_on) = common_pairs(simd, table, rest, batch, &mut writer);
                progress.read += read;
                if !goes_on {
                    break;
                }
                (batch, careful_span) = (batch.saturating_mul(8), WIDEST);
            }
        }
        writer.finish();
    }
    progress
}

/// Reads a batch within the first `most` bytes, or up to a character that is not a common pair.
/// Returns how many bytes it read, and whether that was a whole batch.
///
/// It lays the ASCII out with a hole of three bytes for each pair, and then fills the holes. So no
/// branch depends on where the pairs are.
///
/// # Safety
/// The budget of `writer` must cover three bytes for each of `bytes`.
#[inline(always)]
unsafe fn common_pairs<S: Simd>(
    simd: S,
    table: &PairTable,
    bytes: &[u8],
    most: usize,
    writer: &mut Writer,
) -> (usize, bool) {
    let width = S::u8s::LEN;
    let memo = table.memo;
    // The last byte is left, as it may be a lead without a trail.
    let source = Copied(simd, &bytes[..most.min(bytes.len().saturating_sub(1))]);
    let mut room = [MaybeUninit::uninit(); _];
    let mut places = Places::new(&mut room);
    // SAFETY: no two leads are neighbours, and each has a byte after it. Each two bytes give three,
    // so the hole of a pair is as far past its place as there are pairs before it.
    unsafe {
        let Some(batch) = Batch::next(source, 0, writer) else { return (0, false) };
        let (first, start) = (bytes.as_ptr().add(batch.start), writer.get());
        // Where the last vector's last character ends.
        let mut end = 0;
        batch.put(
            writer,
            #[inline(always)]
            |at, cursor| {
                let (at, block) = (at - batch.start, load_from(simd, bytes.as_ptr().add(at)));
                // A byte that cannot lead is not common either, so the batch will end there.
                let is_taken = at.wrapping_sub(end) >> (usize::BITS - 1);
                let leads = leads(high_bits::<S>(block), is_taken as u64);
                places.add(simd, at, leads);
                cursor.put_spread::<S>(block, leads);
                end = at + width + (leads >> (width - 1)) as usize;
            },
        );
        let whole = end.max(batch.end - batch.start);
        let (mut read, places) = (whole, places.as_slice());
        let mut filled = 0;
        let mut fill = |&place: &u16| {
            let place = usize::from(place);
            let pair = first.add(place).cast::<[u8; 2]>().read();
            let mut meaning = memo.get(pair);
            if !meaning.is_common() {
                std::hint::cold_path();
                meaning = table.meaning(pair);
                if !meaning.is_common() {
                    read = place;
                    return false;
                }
            }
            start.add(place + filled).copy_from_nonoverlapping(meaning.utf8().as_ptr(), 3);
            filled += 1;
            true
        };
        // The compiler does not unroll a loop that has an early exit.
        let (fours, rest) = places.as_chunks();
        if fours.iter().all(|[a, b, c, d]| fill(a) && fill(b) && fill(c) && fill(d)) {
            rest.iter().all(fill);
        }
        writer.move_to(start.add(read + filled));
        (batch.start + read, read == whole)
    }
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
        let maybe = within::<S>(block, &ranges[0]) | within::<S>(block, &ranges[1]);
        let mut starts = high_bits::<S>(block) & !(leads(maybe.to_bitmask(), taken) << 1 | taken);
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

/// A bit for each lead byte in a vector, given those that `maybe` are. `taken` is 1 if its first byte
/// ends the character before.
#[inline(always)]
fn leads(maybe: u64, taken: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    // A run of possible leads starts with a real one, and then every other one is real. Adding a
    // run's first bit clears the run, which sorts the runs by where they start.
    let from_odd = maybe.wrapping_add(maybe & !(maybe << 1) & EVEN);
    // `taken` comes in last, as the next vector waits for it. It shifts the first run's leads by one.
    let first_run = maybe & !maybe.wrapping_add(1);
    (maybe & (from_odd ^ EVEN)) ^ (first_run & taken.wrapping_neg())
}

#[inline(always)]
fn within<S: Simd>(block: S::u8s, range: &RangeInclusive<u8>) -> S::mask8s {
    (block - *range.start()).simd_le(range.end() - range.start())
}
