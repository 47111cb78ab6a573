//! UTF-16 to UTF-8. The units' high and low bytes go in separate vectors, so that each step
//! handles twice as many as it would in 16-bit lanes.

use fearless_simd::prelude::*;

use super::dispatch;
use super::lanes::{high_bits, load_padded};
use super::writer::Writer;

/// Which byte of a unit comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    pub fn read(self, unit: [u8; 2]) -> u16 {
        match self {
            Self::Little => u16::from_le_bytes(unit),
            Self::Big => u16::from_be_bytes(unit),
        }
    }

    /// The high and the low bytes of a vector's worth of `units`, with zeros where they run out.
    #[inline(always)]
    pub(super) fn split<S: Simd>(self, simd: S, units: &[[u8; 2]]) -> (S::u8s, S::u8s) {
        let bytes = units.as_flattened();
        let back = load_padded(simd, bytes.get(S::u8s::LEN..).unwrap_or_default());
        let (even, odd) = load_padded(simd, bytes).deinterleave(back);
        if self == Self::Big { (even, odd) } else { (odd, even) }
    }
}

/// Appends the text of `units`, and returns how many were unpaired surrogates.
pub(crate) fn decode_utf16(units: &[[u8; 2]], order: ByteOrder, text: &mut String) -> usize {
    dispatch!(simd => vector(simd, units, order, text), else plain(units, order, text))
}

fn plain(units: &[[u8; 2]], order: ByteOrder, text: &mut String) -> usize {
    let mut malformed = 0;
    let characters = char::decode_utf16(units.iter().map(|&unit| order.read(unit)));
    text.extend(characters.map(|character| {
        malformed += usize::from(character.is_err());
        character.unwrap_or(char::REPLACEMENT_CHARACTER)
    }));
    malformed
}

#[inline(always)]
fn vector<S: Simd>(simd: S, mut units: &[[u8; 2]], order: ByteOrder, text: &mut String) -> usize {
    let width = S::u8s::LEN;
    let mut writer = Writer::new(text, units.len());
    let mut malformed = 0;
    while !units.is_empty() {
        let (mut high, mut low) = order.split(simd, units);
        let mut length = units.len().min(width);
        // SAFETY: each unit gives three bytes at most, and each lane past `length` is zero, which
        // gives one byte that is taken back. Surrogates are written only in pairs.
        unsafe {
            if high_bits::<S>(low | high.saturating_add(0x7F)) == 0 {
                writer.put(low.as_slice(), width);
            } else if !high.simd_ge(0x08).any_true() {
                let [first, second, _] = planes::<S>(high, low);
                writer.put_pairs::<S>(first, second);
            } else {
                let [mut first, mut second, mut third] = planes::<S>(high, low);
                if (high & 0xF8).simd_eq(0xD8).any_true() {
                    if units.len() > width && order.read(units[width - 1]) & 0xFC00 == 0xD800 {
                        // Its partner is in the next vector.
                        let last = S::mask8s::from_bitmask(simd, 1 << (width - 1));
                        let zero = S::u8s::splat(simd, 0);
                        (high, low) = (last.select(zero, high), last.select(zero, low));
                        length -= 1;
                    }
                    let unpaired;
                    ([first, second, third], unpaired) = planes_with_surrogates::<S>(high, low);
                    malformed += unpaired;
                }
                writer.put_triples::<S>(first, second, third);
            }
            writer.take_back(width - length);
        }
        units = &units[length..];
    }
    // SAFETY: whole characters were written.
    unsafe { writer.finish() };
    malformed
}

/// The first, second and third byte of each unit's UTF-8, or zero.
#[inline(always)]
fn planes<S: Simd>(high: S::u8s, low: S::u8s) -> [S::u8s; 3] {
    let zero = S::u8s::splat(high.token(), 0);
    let (one, three) = (((low & 0x80) | high).simd_eq(0), high.simd_ge(0x08));
    let middle = ((high << 2) & 0x3C) | (low >> 6) | 0x80;
    let last = (low & 0x3F) | 0x80;
    [
        three.select((high >> 4) | 0xE0, one.select(low, middle | 0x40)),
        three.select(middle, one.select(zero, last)),
        three.select(last, zero),
    ]
}

/// As [`planes`], where each half of a surrogate pair gives two bytes. The other surrogates become
/// U+FFFD, and are counted.
#[inline(always)]
fn planes_with_surrogates<S: Simd>(high: S::u8s, low: S::u8s) -> ([S::u8s; 3], usize) {
    let simd = high.token();
    let kind = high & 0xFC;
    let leading = kind.simd_eq(0xD8) & kind.shift_elements_left::<1>(0).simd_eq(0xDC);
    let trailing = kind.simd_eq(0xDC) & kind.shift_elements_right::<1>(0).simd_eq(0xD8);
    let paired = leading | trailing;
    let unpaired = (high & 0xF8).simd_eq(0xD8) & !paired;
    let [first, second, third] = planes::<S>(
        unpaired.select(S::u8s::splat(simd, 0xFF), high),
        unpaired.select(S::u8s::splat(simd, 0xFD), low),
    );
    // The four bits that number the plane, less one, in a leading surrogate.
    let upper = ((high << 2) & 0x0C) | (low >> 6);
    let plane = upper + 1;
    let lead = [(plane >> 2) | 0xF0, ((plane << 4) & 0x30) | ((low >> 2) & 0x0F) | 0x80];
    let trail = [((low.shift_elements_right::<1>(0) << 4) & 0x30) | upper | 0x80, third];
    let planes = [
        leading.select(lead[0], trailing.select(trail[0], first)),
        leading.select(lead[1], trailing.select(trail[1], second)),
        paired.select(S::u8s::splat(simd, 0), third),
    ];
    (planes, unpaired.to_bitmask().count_ones() as usize)
}
