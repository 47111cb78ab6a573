//! Some of a text's characters as arrays of 16-bit units, for loops that would otherwise mispredict
//! each character's length and each word's end.

use std::mem::MaybeUninit;
use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::lanes::{WIDEST, is_continuation, is_high, load, load_padded};
use super::widen::code_points;
use super::writer::Cursor;
use super::{Plain, Vector, ascii_prefix, with_kernels};

/// A batch ends once it has this many characters, and so it has fewer than `BATCH`.
const ENOUGH: usize = 64;
const BATCH: usize = ENOUGH + WIDEST;
type Room = [u16; BATCH];
/// How many pairs [`Units::pairs`] gives at once.
pub(crate) const PAIRS: usize = 16;

/// Which characters are wanted. A NUL counts as the text's last character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    All,
    NonAscii,
    /// Those outside ASCII, and the ones beside them.
    Neighbours,
}

/// A batch of characters.
pub(crate) struct Units {
    /// The unit before the batch, or NUL; then the batch; then anything.
    units: [u16; 1 + BATCH + PAIRS],
    count: usize,
}

impl Units {
    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.units[1..=self.count]
    }

    /// The units before those of the batch, the units themselves, and how many of them count.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (&[u16; PAIRS], &[u16; PAIRS], usize)> {
        let (firsts, seconds) = (self.units.as_chunks().0, self.units[1..].as_chunks().0);
        let starts = (0..self.count).step_by(PAIRS);
        starts.map(|at| (&firsts[at / PAIRS], &seconds[at / PAIRS], PAIRS.min(self.count - at)))
    }
}

/// The code point of `character`, or 0xFFFF if that is greater.
#[inline(always)]
pub(crate) fn unit(character: char) -> u16 {
    u16::try_from(character).unwrap_or(u16::MAX)
}

/// Gives `visit` each batch of the `wanted` characters, until it breaks.
#[inline(always)]
pub(crate) fn for_each_batch(
    kernels: impl Unpack,
    text: &str,
    wanted: Wanted,
    mut visit: impl FnMut(&Units) -> ControlFlow<()>,
) {
    let (mut batch, mut start) = (Units { units: [0; _], count: 0 }, 0);
    while start <= text.len() {
        batch.units[0] = batch.units[batch.count];
        let room = batch.units[1..].first_chunk_mut().expect("it holds a batch");
        (batch.count, start) = kernels.unpack(text, start, wanted, room);
        if visit(&batch).is_break() {
            return;
        }
    }
}

/// How many of the characters outside ASCII pass `test`.
#[inline]
pub(crate) fn count_units(text: &str, test: impl Fn(u16) -> bool) -> usize {
    let mut count = 0;
    let visit = |batch: &Units| {
        count += batch.as_slice().iter().filter(|&&unit| test(unit)).count();
        ControlFlow::Continue(())
    };
    with_kernels!(kernels => for_each_batch(kernels, text, Wanted::NonAscii, visit));
    count
}

/// Turns UTF-8 into units, at one level.
pub(crate) trait Unpack: Copy {
    /// Writes a batch of the `wanted` characters from `start` on. Returns how many they are, and
    /// where the next batch starts.
    fn unpack(self, text: &str, start: usize, wanted: Wanted, room: &mut Room) -> (usize, usize);
}

impl Unpack for Plain {
    fn unpack(self, text: &str, mut at: usize, wanted: Wanted, room: &mut Room) -> (usize, usize) {
        let mut follows_high = !text[..at].chars().next_back().unwrap_or('\0').is_ascii();
        let mut count = 0;
        while count < ENOUGH && at <= text.len() {
            let character = text[at..].chars().next().unwrap_or('\0');
            let is_high = !character.is_ascii();
            let skipped = match wanted {
                _ if is_high => 0,
                Wanted::All => 0,
                Wanted::Neighbours if follows_high => 0,
                _ => {
                    let ascii = ascii_prefix(&text.as_bytes()[at..]);
                    let is_last = at + ascii == text.len();
                    ascii + usize::from(is_last)
                        - usize::from(!is_last && wanted == Wanted::Neighbours)
                }
            };
            room[count] = unit(character);
            count += usize::from(skipped == 0);
            at += if skipped == 0 { character.len_utf8() } else { skipped };
            follows_high = is_high;
        }
        (count, at)
    }
}

impl<S: Simd> Unpack for Vector<S> {
    #[inline(always)]
    fn unpack(self, text: &str, mut at: usize, wanted: Wanted, room: &mut Room) -> (usize, usize) {
        let (simd, width, bytes) = (self.0, S::u8s::LEN, text.as_bytes());
        // SAFETY: only initialised units are written.
        let room = unsafe { &mut *(&raw mut room[..] as *mut [MaybeUninit<u16>]) };
        let mut cursor = Cursor::new(room);
        let count = |cursor: &Cursor| BATCH - cursor.room() / size_of::<u16>();
        while count(&cursor) < ENOUGH && at <= bytes.len() {
            let last = bytes.get(at.wrapping_sub(1)).copied().unwrap_or(0);
            let [block, second, third] = match bytes[at..].get(..width + 2) {
                Some(whole) => {
                    [load(simd, whole), load(simd, &whole[1..]), load(simd, &whole[2..])]
                }
                None => {
                    let block = load_padded(simd, &bytes[at..]);
                    let next = bytes.get(at + width).copied().unwrap_or(0);
                    let second = block.shift_elements_left::<1>(next);
                    [block, second, second.shift_elements_left::<1>(0)]
                }
            };
            let (high, starts) = (is_high::<S>(block), !is_continuation::<S>(block));
            let keep = match wanted {
                Wanted::All => starts,
                Wanted::NonAscii => starts & high,
                Wanted::Neighbours => {
                    starts & is_high::<S>(block.shift_elements_right::<1>(last) | block | second)
                }
            };
            at += width;
            if wanted != Wanted::All && !keep.any_true() {
                continue;
            }
            let [low, middle, _] = code_points::<S, u16>(block, [second, third, third]);
            let astral = block.simd_ge(0xF0).to_vector().cast_unsigned();
            let (low, middle) =
                (high.select(low, block), middle & high.to_vector().cast_unsigned());
            // SAFETY: the room has a unit for each lane, after `ENOUGH`. Every vector level is
            // little-endian.
            unsafe { cursor.put_units::<S>(low | astral, middle | astral, keep) };
        }
        let padding = if wanted == Wanted::All { at.saturating_sub(bytes.len() + 1) } else { 0 };
        (count(&cursor) - padding, at)
    }
}

#[test]
fn every_level_gives_the_wanted_characters_in_pairs() {
    let fillers = ["a", "ж"].into_iter();
    for (filler, count) in fillers.flat_map(|filler| (0..140).map(move |count| (filler, count))) {
        for end in ["", "é", "aж字😀😀é b", &format!("字{}ж.", "a".repeat(600))] {
            let text = filler.repeat(count) + end;
            let padded: Vec<u16> = format!("\0{text}\0\0").chars().map(unit).collect();
            for wanted in [Wanted::All, Wanted::NonAscii, Wanted::Neighbours] {
                let is_wanted = |three: &&[u16]| match wanted {
                    Wanted::All => true,
                    Wanted::NonAscii => three[1] >= 0x80,
                    Wanted::Neighbours => three.iter().any(|&unit| unit >= 0x80),
                };
                let units = padded.windows(3).filter(is_wanted).map(|three| three[1]);
                let expected: Vec<_> = [0].into_iter().chain(units.clone()).zip(units).collect();
                super::at_every_level(|level| {
                    let mut pairs = Vec::new();
                    let visit = |batch: &Units| {
                        let start = pairs.len();
                        for (firsts, seconds, count) in batch.pairs() {
                            pairs.extend((0..count).map(|lane| (firsts[lane], seconds[lane])));
                        }
                        assert!(pairs[start..].iter().map(|pair| &pair.1).eq(batch.as_slice()));
                        ControlFlow::Continue(())
                    };
                    with_kernels!(kernels => for_each_batch(kernels, &text, wanted, visit));
                    assert_eq!(pairs, expected, "{level} {wanted:?} {text}");
                });
            }
        }
    }
}
