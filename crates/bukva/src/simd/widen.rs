//! UTF-8 to arrays of code points, the form in which Python and other languages keep strings; and to
//! UTF-16, which differs only in its surrogates.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::batch::{Copied, Source, convert};
use super::lanes::{WIDEST, is_continuation, is_high, load_from, load_padded, squeeze, store_to};
use super::writer::Cursor;
use super::{ByteOrder, dispatch, prefer_huge_pages};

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

/// Initialises every element of `units` with the code points of `text`, which [`measure`](super::measure) must have
/// found to fit a `U`; wider ones give unspecified values.
///
/// # Panics
/// If `text` does not have exactly as many characters as `units` has elements.
pub(crate) fn widen<U: Unit>(text: &str, units: &mut [MaybeUninit<U>]) {
    let written = dispatch!(simd => vector::<_, _, false>(simd, text, ByteOrder::Little, units), else plain(text, units));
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

/// Appends the UTF-16 of `text`.
pub(crate) fn encode_utf16(text: &str, order: ByteOrder, bytes: &mut Vec<u8>) {
    // With a vector's worth to spare, only the last vector of the text takes the slow way.
    bytes.reserve(2 * (text.len() + WIDEST));
    prefer_huge_pages(bytes.spare_capacity_mut());
    // SAFETY: two bytes that may be uninitialised are a `[u8; 2]` that may be.
    let (_, units, _) = unsafe { bytes.spare_capacity_mut().align_to_mut() };
    let written = dispatch!(
        // Each order gets a loop of its own.
        simd => match order {
            ByteOrder::Little => vector::<_, Pair, true>(simd, text, ByteOrder::Little, units),
            ByteOrder::Big => vector::<_, Pair, true>(simd, text, ByteOrder::Big, units),
        },
        else plain_utf16(text, order, units)
    );
    // SAFETY: both versions return how many units they have written.
    unsafe { bytes.set_len(bytes.len() + 2 * written) };
}

/// A unit of UTF-16, at any alignment.
type Pair = [u8; 2];

fn plain_utf16(text: &str, order: ByteOrder, units: &mut [MaybeUninit<Pair>]) -> usize {
    let mut written = 0;
    for unit in text.encode_utf16() {
        units[written].write(order.write(unit));
        written += 1;
    }
    written
}

/// How many bytes a character can have after its first.
pub(super) const LOOK_AHEAD: usize = 3;

/// Bytes whose ASCII is widened to units of type `U`.
#[derive(Clone, Copy)]
pub(super) struct Widened<'a, S, U> {
    bytes: Copied<'a, S>,
    order: ByteOrder,
    unit: PhantomData<U>,
}

impl<'a, S, U> Widened<'a, S, U> {
    #[inline(always)]
    pub fn new(simd: S, bytes: &'a [u8], order: ByteOrder) -> Self {
        Self { bytes: Copied(simd, bytes), order, unit: PhantomData }
    }
}

impl<S: Simd, U: Copy> Source<S> for Widened<'_, S, U> {
    const BYTES_OUT: usize = size_of::<U>();

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.bytes.1
    }

    #[inline(always)]
    unsafe fn is_ascii(self, from: *const u8, count: usize) -> bool {
        // SAFETY: these are the same bytes.
        unsafe { self.bytes.is_ascii(from, count) }
    }

    #[inline(always)]
    unsafe fn put_ascii(self, from: *const u8, to: *mut u8) {
        let shift = if self.order == ByteOrder::Big { 8 } else { 0 };
        // SAFETY: the caller vouches for both.
        unsafe {
            let block = load_from(self.bytes.0, from);
            let (front, back) = block.widen();
            let ((a, b), (c, d)) = (front.widen(), back.widen());
            let vectors = match size_of::<U>() {
                1 => [block; 4],
                2 => [(front << shift).to_bytes(), (back << shift).to_bytes(), block, block],
                _ => [a.to_bytes(), b.to_bytes(), c.to_bytes(), d.to_bytes()],
            };
            for (index, &vector) in vectors[..size_of::<U>()].iter().enumerate() {
                store_to::<S>(to.add(index * S::u8s::LEN), vector);
            }
        }
    }
}

/// Writes a unit for each character, or `UTF16` with its surrogates, and returns how many units.
#[inline(always)]
fn vector<S: Simd, U: Copy, const UTF16: bool>(
    simd: S,
    text: &str,
    order: ByteOrder,
    units: &mut [MaybeUninit<U>],
) -> usize {
    let (width, bytes, capacity) = (S::u8s::LEN, text.as_bytes(), units.len());
    let mut cursor = Cursor::new(units);
    let mut read = 0;
    // SAFETY: the source is cut so that there is a unit for each of its bytes, and one more for a
    // surrogate pair at its end, and so that the text goes on for `LOOK_AHEAD` past it.
    unsafe {
        loop {
            let room = cursor.room() / size_of::<U>();
            let end = bytes
                .len()
                .saturating_sub(LOOK_AHEAD)
                .min(read + room.saturating_sub(UTF16.into()));
            let source = Widened::<S, U>::new(simd, &bytes[..end], order);
            if end < read + width {
                break;
            }
            read = convert(
                source,
                read,
                &mut cursor,
                #[inline(always)]
                |at, cursor| {
                    let from = bytes.as_ptr().add(at);
                    let block = load_from(simd, from);
                    let after = [
                        load_from(simd, from.add(1)),
                        load_from(simd, from.add(2)),
                        load_from(simd, from.add(3)),
                    ];
                    put::<S, U, UTF16>(text, at, block, after, order, cursor);
                },
            );
        }
    }
    let mut written = capacity - cursor.room() / size_of::<U>();
    // Near the end there is no room to read or write a whole vector.
    while read < bytes.len() {
        let rest = &bytes[read..];
        let after = [
            load_padded(simd, rest.get(1..).unwrap_or_default()),
            load_padded(simd, rest.get(2..).unwrap_or_default()),
            load_padded(simd, rest.get(3..).unwrap_or_default()),
        ];
        let mut room = [MaybeUninit::uninit(); WIDEST + 1];
        let mut cursor = Cursor::new(&mut room);
        // SAFETY: the room is that large.
        unsafe {
            put::<S, U, UTF16>(text, read, load_padded(simd, rest), after, order, &mut cursor)
        };
        let count = WIDEST + 1 - cursor.room() / size_of::<U>() - width.saturating_sub(rest.len());
        units[written..written + count].copy_from_slice(&room[..count]);
        written += count;
        read += width;
    }
    written
}

/// Writes the characters that start in `block`, which is `text` from `at` and then zeros.
///
/// # Safety
/// `cursor` must have room for a unit for each lane, and in UTF-16 one more.
#[inline(always)]
unsafe fn put<S: Simd, U: Copy, const UTF16: bool>(
    text: &str,
    at: usize,
    block: S::u8s,
    after: [S::u8s; 3],
    order: ByteOrder,
    cursor: &mut Cursor,
) {
    let (width, zero) = (S::u8s::LEN, S::u8s::splat(block.token(), 0));
    let (high, starts) = (is_high::<S>(block), !is_continuation::<S>(block));
    let [low, middle, top] = code_points::<S, U>(block, after);
    let (low, middle) = (high.select(low, block), high.select(middle, zero));
    // SAFETY: each lane gives a unit at most. A surrogate pair takes two lanes or more, unless it
    // starts in the last.
    unsafe {
        if UTF16 && block.simd_ge(0xF0).any_true() {
            std::hint::cold_path();
            let part = &text[text.ceil_char_boundary(at)..text.ceil_char_boundary(at + width)];
            let padding = std::iter::repeat_n(0, (at + width).saturating_sub(text.len()));
            for unit in part.encode_utf16().chain(padding) {
                cursor.put(&order.write(unit), 2);
            }
        } else if size_of::<U>() == 1 {
            cursor.put_bytes::<S>(low, starts);
        } else if size_of::<U>() == 2 {
            let is_big = UTF16 && order == ByteOrder::Big;
            let (first, second) = if is_big { (middle, low) } else { (low, middle) };
            cursor.put_units::<S>(first, second, starts);
        } else {
            let planes = [
                squeeze::<S>(low, starts),
                squeeze::<S>(middle, starts),
                squeeze::<S>(top, starts),
            ];
            store::<S, U>(planes, std::slice::from_raw_parts_mut(cursor.get().cast(), width));
            let count = starts.to_bitmask().count_ones() as usize;
            cursor.move_to(cursor.get().add(count * size_of::<U>()));
        }
    }
}

/// The low, middle and high bytes of the code point that starts in each lane of `block`, if one does
/// and it is above ASCII and fits a `U`. `after` holds the bytes that follow.
#[inline(always)]
pub(super) fn code_points<S: Simd, U>(block: S::u8s, after: [S::u8s; 3]) -> [S::u8s; 3] {
    let zero = S::u8s::splat(block.token(), 0);
    let (three, four) = (block.simd_ge(0xE0), block.simd_ge(0xF0));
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
    let low = (second_last << 6) | (last & 0x3F);
    let middle = (third_last << 4) | ((second_last >> 2) & 0x0F);
    let high = four.select(((block << 2) & 0x1C) | ((third_last >> 4) & 0x03), zero);
    [low, middle, high]
}

/// Joins the planes into one unit a lane, and fills `room` with them.
#[inline(always)]
pub(super) fn store<S: Simd, U: Copy>(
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
    use crate::decode::tests::{check, uneven};
    use crate::simd::{Measure, Width, at_every_level, measure};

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
    fn gives_the_code_points_at_every_density() {
        for others in ["\u{80}é", "éя字", "é字😀"] {
            check(uneven('x', others.chars().collect()), |characters| {
                let text = String::from_iter(&characters);
                let expected: Vec<u32> = characters.into_iter().map(u32::from).collect();
                at_every_level(|level| {
                    let Measure { characters, width } = measure(&text);
                    let found = match width {
                        Width::Ascii | Width::Latin1 => widened::<u8>(&text, characters),
                        Width::Ucs2 => widened::<u16>(&text, characters),
                        Width::Ucs4 => widened::<u32>(&text, characters),
                    };
                    assert!(found == expected, "{level}");
                });
            });
        }
    }

    #[test]
    #[should_panic = "one unit for each character"]
    fn refuses_to_leave_a_unit_uninitialised() {
        widened::<u16>("буква", 6);
    }
}
