//! UTF-16 to UTF-8. The units' high and low bytes go in separate vectors, so that each step
//! handles twice as many as it would in 16-bit lanes.

use fearless_simd::prelude::*;

use super::batch::{Source, convert, merge};
use super::dispatch;
use super::lanes::{load_from, load_padded, store_to};
use super::writer::{Cursor, Writer};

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

    pub fn write(self, unit: u16) -> [u8; 2] {
        match self {
            Self::Little => unit.to_le_bytes(),
            Self::Big => unit.to_be_bytes(),
        }
    }

    /// The high and the low bytes of a vector's worth of `units`, with zeros where they run out.
    #[inline(always)]
    pub(super) fn split<S: Simd>(self, simd: S, units: &[[u8; 2]]) -> (S::u8s, S::u8s) {
        let bytes = units.as_flattened();
        let back = load_padded(simd, bytes.get(S::u8s::LEN..).unwrap_or_default());
        self.split_vectors::<S>(load_padded(simd, bytes), back)
    }

    #[inline(always)]
    fn split_vectors<S: Simd>(self, front: S::u8s, back: S::u8s) -> (S::u8s, S::u8s) {
        let (even, odd) = front.deinterleave(back);
        if self == Self::Big { (even, odd) } else { (odd, even) }
    }
}

/// Units whose ASCII is narrowed to bytes.
#[derive(Clone, Copy)]
struct Units<'a, S> {
    simd: S,
    units: &'a [[u8; 2]],
    order: ByteOrder,
}

impl<S: Simd> Source<S> for Units<'_, S> {
    const BYTES_IN: usize = 2;
    const WIDE_GROUP: usize = 1;

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.units.as_flattened()
    }

    #[inline(always)]
    unsafe fn is_ascii(self, from: *const u8, count: usize) -> bool {
        // SAFETY: a vector's worth of units is two vectors of bytes.
        let merged = unsafe { merge(self.simd, from, 2 * count) };
        let others = merged.bitcast::<S::u16s>() & self.order.read([0x80, 0xFF]);
        others.to_bytes().simd_eq(0).all_true()
    }

    #[inline(always)]
    unsafe fn put_ascii(self, from: *const u8, to: *mut u8) {
        let shift = if self.order == ByteOrder::Big { 8 } else { 0 };
        // SAFETY: the caller vouches for both.
        unsafe {
            let front = load_from(self.simd, from).bitcast::<S::u16s>() >> shift;
            let back = load_from(self.simd, from.add(S::u8s::LEN)).bitcast::<S::u16s>() >> shift;
            store_to::<S>(to, front.relaxed_narrow(back));
        }
    }
}

/// Appends the text of `units`, and returns how many were unpaired surrogates.
pub(crate) fn decode_utf16(units: &[[u8; 2]], order: ByteOrder, text: &mut String) -> usize {
    dispatch!(
        // Each order gets a loop of its own.
        simd => match order {
            ByteOrder::Little => vector(simd, units, ByteOrder::Little, text),
            ByteOrder::Big => vector(simd, units, ByteOrder::Big, text),
        },
        else plain(units, order, text)
    )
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
fn vector<S: Simd>(simd: S, units: &[[u8; 2]], order: ByteOrder, text: &mut String) -> usize {
    let (width, source) = (S::u8s::LEN, Units { simd, units, order });
    let mut writer = Writer::new(text, units.len());
    let mut malformed = 0;
    // SAFETY: each unit gives three bytes at most, and each lane of padding gives one byte that is
    // taken back. Surrogates are written only in pairs.
    unsafe {
        let read = convert(
            source,
            0,
            &mut writer,
            #[inline(always)]
            |at, cursor| {
                let from = units.as_ptr().add(at).cast::<u8>();
                let (front, back) = (load_from(simd, from), load_from(simd, from.add(width)));
                malformed += source.put(at, order.split_vectors::<S>(front, back), cursor);
            },
        );
        if read < units.len() {
            malformed += source.put(read, order.split(simd, &units[read..]), &mut writer);
            writer.take_back(read + width - units.len());
        }
        writer.finish();
    }
    malformed
}

impl<S: Simd> Units<'_, S> {
    /// Writes the units at `at`, given their bytes, and counts the unpaired surrogates.
    ///
    /// # Safety
    /// The budget of `cursor` must cover three bytes for each lane.
    #[inline(always)]
    unsafe fn put(self, at: usize, (high, low): (S::u8s, S::u8s), cursor: &mut Cursor) -> usize {
        if !high.simd_ge(0x08).any_true() {
            let [first, second, _] = planes::<S>(high, low);
            // SAFETY: two bytes at most for each lane.
            unsafe { cursor.put_pairs::<S>(first, second) };
            return 0;
        }
        let ([first, second, third], unpaired) = if (high & 0xF8).simd_eq(0xD8).any_true() {
            std::hint::cold_path();
            let unit = |at| self.units.get(at).map_or(0, |&unit| self.order.read(unit));
            planes_with_surrogates::<S>(high, low, unit(at.wrapping_sub(1)), unit(at + S::u8s::LEN))
        } else {
            (planes::<S>(high, low), 0)
        };
        // SAFETY: three bytes at most for each lane.
        unsafe { cursor.put_triples::<S>(first, second, third) };
        unpaired
    }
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
/// U+FFFD, and are counted. `before` and `after` are the units on either side of the vector.
#[inline(always)]
fn planes_with_surrogates<S: Simd>(
    high: S::u8s,
    low: S::u8s,
    before: u16,
    after: u16,
) -> ([S::u8s; 3], usize) {
    let ([high_before, low_before], [high_after, _]) = (before.to_be_bytes(), after.to_be_bytes());
    let simd = high.token();
    let kind = high & 0xFC;
    let leading =
        kind.simd_eq(0xD8) & kind.shift_elements_left::<1>(high_after & 0xFC).simd_eq(0xDC);
    let trailing =
        kind.simd_eq(0xDC) & kind.shift_elements_right::<1>(high_before & 0xFC).simd_eq(0xD8);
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
    let trail = [((low.shift_elements_right::<1>(low_before) << 4) & 0x30) | upper | 0x80, third];
    let planes = [
        leading.select(lead[0], trailing.select(trail[0], first)),
        leading.select(lead[1], trailing.select(trail[1], second)),
        paired.select(S::u8s::splat(simd, 0), third),
    ];
    (planes, unpaired.to_bitmask().count_ones() as usize)
}
