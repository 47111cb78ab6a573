//! UTF-8 to arrays of code points, the form in which Python and other languages keep strings.

use std::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::dispatch;
use super::lanes::{
    WIDEST, high_bits, is_continuation, is_high, is_wide, load, load_padded, prefetch, squeeze,
};

/// The narrowest array element that holds every character of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// Below U+0080.
    Ascii,
    /// Below U+0100: a `u8`.
    Latin1,
    /// Below U+10000: a `u16`.
    Ucs2,
    /// Anything: a `u32`.
    Ucs4,
}

/// The size of a text as an array of code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// How many characters it has.
    pub characters: usize,
    /// How wide each must be.
    pub width: Width,
}

/// Counts the characters of `text`, and finds how wide they are.
pub(crate) fn measure(text: &str) -> Measure {
    let (characters, highest_byte) = dispatch!(
        simd => measure_vector(simd, text.as_bytes()),
        else (text.chars().count(), text.bytes().max().unwrap_or(0))
    );
    let width = match highest_byte {
        ..0x80 => Width::Ascii,
        0x80..0xC4 => Width::Latin1,
        0xC4..0xF0 => Width::Ucs2,
        0xF0.. => Width::Ucs4,
    };
    Measure { characters, width }
}

#[inline(always)]
fn measure_vector<S: Simd>(simd: S, bytes: &[u8]) -> (usize, u8) {
    let blocks = bytes.chunks_exact(S::u8s::LEN);
    let mut highest = load_padded(simd, blocks.remainder());
    let mut continuations = is_continuation::<S>(highest).to_bitmask().count_ones() as usize;
    for block in blocks {
        prefetch(block, 1024);
        let block = load(simd, block);
        highest = highest.max(block);
        continuations += is_continuation::<S>(block).to_bitmask().count_ones() as usize;
    }
    (bytes.len() - continuations, highest.reduce_max())
}

/// An element of an array of code points: `u8`, `u16` or `u32`.
pub trait Unit: sealed::Unit {}

mod sealed {
    /// An integer, for which any bytes are a value.
    pub trait Unit: Copy + From<u8> {
        fn truncate(code_point: u32) -> Self;
    }
}

macro_rules! units {
    ($($unit:ty),*) => {$(
        impl Unit for $unit {}
        impl sealed::Unit for $unit {
            fn truncate(code_point: u32) -> Self { code_point as Self
            }
        }
    )*};
}
units!(u8, u16, u32);

/// Initialises every element of `units` with the code points of `text`, which [`measure`] must have
/// found to fit a `U`; wider ones give unspecified values.
///
/// # Panics
/// If `text` does not have exactly as many characters as `units` has elements.
pub(crate) fn widen<U: Unit>(text: &str, units: &mut [MaybeUninit<U>]) {
    let written = dispatch!(simd => vector(simd, text.as_bytes(), units), else plain(text, units));
    assert_eq!(written, units.len(), "one unit for each character");
}

fn plain<U: Unit>(text: &str, units: &mut [MaybeUninit<U>]) -> usize {
    let mut written = 0;
    for character in text.chars() {
        units[written].write(U::truncate(character.into()));
        written += 1;
    }
    written
}

#[inline(always)]
fn vector<S: Simd, U: Unit>(simd: S, bytes: &[u8], units: &mut [MaybeUninit<U>]) -> usize {
    let width = S::u8s::LEN;
    let (mut at, mut written) = (0, 0);
    while let Some(window) = bytes.get(at..at + width + 3)
        && let Some(room) = units.get_mut(written..written + width)
    {
        let block = load(simd, window);
        // With wide vectors the work costs less than mispredicting this branch.
        if !is_wide::<S>() && high_bits::<S>(block) == 0 {
            let zero = S::u8s::splat(simd, 0);
            store::<S, U>([block, zero, zero], room);
            written += width;
        } else {
            let after =
                [load(simd, &window[1..]), load(simd, &window[2..]), load(simd, &window[3..])];
            let (planes, count) = code_points::<S, U>(block, after);
            store::<S, U>(planes, room);
            written += count;
        }
        at += width;
    }
    // Near the end there is no room to read or write a whole vector.
    while at < bytes.len() {
        let rest = &bytes[at..];
        let after = [
            load_padded(simd, rest.get(1..).unwrap_or_default()),
            load_padded(simd, rest.get(2..).unwrap_or_default()),
            load_padded(simd, rest.get(3..).unwrap_or_default()),
        ];
        let (planes, count) = code_points::<S, U>(load_padded(simd, rest), after);
        let count = count - width.saturating_sub(rest.len());
        let mut room = [MaybeUninit::uninit(); WIDEST];
        store::<S, U>(planes, &mut room[..width]);
        units[written..written + count].copy_from_slice(&room[..count]);
        written += count;
        at += width;
    }
    written
}

/// The low, middle and high bytes of the code points that start in `block`, and their number.
#[inline(always)]
fn code_points<S: Simd, U>(block: S::u8s, after: [S::u8s; 3]) -> ([S::u8s; 3], usize) {
    let zero = S::u8s::splat(block.token(), 0);
    let (two, three, four) = (is_high::<S>(block), block.simd_ge(0xE0), block.simd_ge(0xF0));
    // Each character's last three bytes, whatever its length.
    let (mut last, mut second_last, mut third_last) = (after[0], block, zero);
    if size_of::<U>() >= 2 {
        last = three.select(after[1], last);
        second_last = three.select(after[0], second_last);
        third_last = three.select(block, third_last);
    }
    if size_of::<U>() == 4 {
        last = four.select(after[2], last);
        second_last = four.select(after[1], second_last);
        third_last = four.select(after[0], third_last);
    }
    let low = two.select((second_last << 6) | (last & 0x3F), block);
    let middle = two.select((third_last << 4) | ((second_last >> 2) & 0x0F), zero);
    let high = four.select(((block << 2) & 0x1C) | ((third_last >> 4) & 0x03), zero);
    let starts = !is_continuation::<S>(block);
    let planes =
        [squeeze::<S>(low, starts), squeeze::<S>(middle, starts), squeeze::<S>(high, starts)];
    (planes, starts.to_bitmask().count_ones() as usize)
}

/// Joins the planes into one unit a lane, and fills `room` with them.
#[inline(always)]
pub(super) fn store<S: Simd, U: Unit>(
    [low, middle, high]: [S::u8s; 3],
    room: &mut [MaybeUninit<U>],
) {
    let halves = low.interleave(middle);
    let upper = high.interleave(S::u8s::splat(low.token(), 0));
    let (a, b) = halves.0.bitcast::<S::u16s>().interleave(upper.0.bitcast::<S::u16s>());
    let (c, d) = halves.1.bitcast::<S::u16s>().interleave(upper.1.bitcast::<S::u16s>());
    let vectors = match size_of::<U>() {
        1 => [low; 4],
        2 => [halves.0, halves.1, low, low],
        _ => [a.to_bytes(), b.to_bytes(), c.to_bytes(), d.to_bytes()],
    };
    let room = room[..S::u8s::LEN].as_mut_ptr().cast::<u8>();
    for (index, vector) in vectors[..size_of::<U>()].iter().enumerate() {
        let bytes = vector.as_slice();
        // SAFETY: a unit for each lane is as large as one vector for each byte of a unit, and any
        // bytes are a unit. Every vector level is little-endian.
        unsafe {
            room.add(index * bytes.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    fn widened<U: Unit + Into<u32>>(text: &str, characters: usize) -> Vec<u32> {
        let mut units = vec![MaybeUninit::new(U::from(b'?')); characters];
        widen(text, &mut units);
        // SAFETY: they were initialised from the start.
        units.into_iter().map(|unit| unsafe { unit.assume_init() }.into()).collect()
    }

    #[test]
    fn gives_the_code_points_at_every_width_and_place() {
        let samples = [
            ("\0a\x7f", Width::Ascii),
            ("\u{80}é\u{ff}", Width::Latin1),
            ("\u{100}", Width::Ucs2),
            ("é\u{7ff}\u{800}字\u{ffff}", Width::Ucs2),
            ("\u{10000}я😀字\u{10ffff}", Width::Ucs4),
        ];
        at_every_level(|level| {
            for (sample, width) in samples {
                for (padding, repeats) in (0..140).flat_map(|padding| [(padding, 1), (padding, 40)])
                {
                    let text = "x".repeat(padding) + &sample.repeat(repeats);
                    let expected: Vec<u32> = text.chars().map(u32::from).collect();
                    let characters = expected.len();
                    assert_eq!(measure(&text), Measure { characters, width }, "{level}");
                    assert_eq!(widened::<u32>(&text, characters), expected, "{level}");
                    if width != Width::Ucs4 {
                        assert_eq!(widened::<u16>(&text, characters), expected, "{level}");
                    }
                    if matches!(width, Width::Ascii | Width::Latin1) {
                        assert_eq!(widened::<u8>(&text, characters), expected, "{level}");
                    }
                }
            }
        });
    }

    #[test]
    #[should_panic = "one unit for each character"]
    fn refuses_to_leave_a_unit_uninitialised() {
        widened::<u16>("буква", 6);
    }
}
