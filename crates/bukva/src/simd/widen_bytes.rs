//! Single-byte text straight to an array of code points, without UTF-8 in between.

use std::mem::MaybeUninit;

use fearless_simd::prelude::*;

use super::batch::{Source, convert};
use super::lanes::{WIDEST, is_wide, load_from, load_padded};
use super::single_byte::{ByteTable, look_up};
use super::widen::{Unit, Widened, store};
use super::writer::Cursor;
use super::{ByteOrder, Width, dispatch, split_ascii};

/// Bytes of which more than ASCII may need no look-up: most of windows-1252 does not.
#[derive(Clone, Copy)]
struct Unchanged<'a, S, U> {
    simd: S,
    bytes: Widened<'a, S, U>,
    last_changed: u8,
}

impl<S: Simd, U: Unit> Source<S> for Unchanged<'_, S, U> {
    const BYTES_OUT: usize = size_of::<U>();

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.bytes.bytes()
    }

    #[inline(always)]
    unsafe fn is_ascii(self, from: *const u8, count: usize) -> bool {
        let mut least = S::i8s::splat(self.simd, i8::MAX);
        for index in 0..count {
            // SAFETY: it is one of the `count` vectors.
            least = least
                .min(unsafe { load_from(self.simd, from.add(index * S::u8s::LEN)) }.cast_signed());
        }
        !may_change::<S>(least.cast_unsigned(), self.last_changed)
    }

    #[inline(always)]
    unsafe fn put_ascii(self, from: *const u8, to: *mut u8) {
        // SAFETY: these are the same bytes.
        unsafe { self.bytes.put_ascii(from, to) }
    }
}

/// Whether a byte is from 0x80 to `last_changed`.
#[inline(always)]
fn may_change<S: Simd>(block: S::u8s, last_changed: u8) -> bool {
    !block.cast_signed().simd_gt(last_changed.cast_signed()).all_true()
}

/// These are for tables that keep ASCII, and give no other byte an ASCII character.
impl ByteTable {
    /// The narrowest array element that holds the characters of `bytes`.
    pub fn width(&self, bytes: &[u8]) -> Width {
        let rest = split_ascii(bytes).1;
        let is_wider = |&byte: &u8| self.characters()[usize::from(byte)] > '\u{ff}';
        if rest.is_empty() {
            Width::Ascii
        } else if dispatch!(simd => self.any_wider(simd, rest), else rest.iter().any(is_wider)) {
            Width::Ucs2
        } else {
            Width::Latin1
        }
    }

    #[inline(always)]
    fn any_wider<S: Simd>(&self, simd: S, bytes: &[u8]) -> bool {
        let zero = S::u8s::splat(simd, 0);
        for block in bytes.chunks(S::u8s::LEN) {
            let block = load_padded(simd, block);
            if (is_wide::<S>() || may_change::<S>(block, self.last_changed))
                && look_up::<S, true>(&self.code_points[1], block, zero).simd_eq(0).any_false()
            {
                return true;
            }
        }
        false
    }

    /// How many of `bytes` mean nothing.
    pub fn count_malformed(&self, bytes: &[u8]) -> usize {
        let is_gap =
            |&&byte: &&u8| self.characters()[usize::from(byte)] == char::REPLACEMENT_CHARACTER;
        if !self.has_gaps {
            return 0;
        }
        dispatch!(simd => self.count_gaps(simd, bytes), else bytes.iter().filter(is_gap).count())
    }

    /// U+FFFD is the only character from U+FF00 up in these tables.
    #[inline(always)]
    fn count_gaps<S: Simd>(&self, simd: S, bytes: &[u8]) -> usize {
        let (zero, mut count) = (S::u8s::splat(simd, 0), 0);
        for block in bytes.chunks(S::u8s::LEN) {
            let block = load_padded(simd, block);
            if is_wide::<S>() || may_change::<S>(block, self.last_changed) {
                let high_bytes = look_up::<S, true>(&self.code_points[1], block, zero);
                count += high_bytes.simd_eq(0xFF).to_bitmask().count_ones() as usize;
            }
        }
        count
    }

    /// Initialises each of `units` with the code point of its byte.
    pub fn widen<U: Unit>(&self, bytes: &[u8], units: &mut [MaybeUninit<U>]) {
        assert_eq!(bytes.len(), units.len(), "one unit for each byte");
        dispatch!(simd => self.widen_vector(simd, bytes, units), else self.widen_plain(bytes, units))
    }

    fn widen_plain<U: Unit>(&self, bytes: &[u8], units: &mut [MaybeUninit<U>]) {
        for (unit, &byte) in units.iter_mut().zip(bytes) {
            unit.write(U::truncate(self.characters()[usize::from(byte)].into()));
        }
    }

    #[inline(always)]
    fn widen_vector<S: Simd, U: Unit>(&self, simd: S, bytes: &[u8], units: &mut [MaybeUninit<U>]) {
        let widened = Widened::<S, U>::new(simd, bytes, ByteOrder::Little);
        let source = Unchanged { simd, bytes: widened, last_changed: self.last_changed };
        // SAFETY: there is a unit for each byte, and each vector writes its own and no others.
        let read = unsafe {
            convert(
                source,
                0,
                &mut Cursor::new(units),
                #[inline(always)]
                |at, cursor| {
                    let room = std::slice::from_raw_parts_mut(cursor.get().cast(), S::u8s::LEN);
                    store::<S, U>(
                        self.planes_of::<S>(load_from(simd, bytes.as_ptr().add(at))),
                        room,
                    );
                    cursor.move_to(cursor.get().add(size_of_val(room)));
                },
            )
        };
        let mut room = [MaybeUninit::uninit(); WIDEST];
        store::<S, U>(self.planes_of::<S>(load_padded(simd, &bytes[read..])), &mut room);
        units[read..].copy_from_slice(&room[..bytes.len() - read]);
    }

    /// The low, middle and high bytes of the code points of `block`.
    #[inline(always)]
    fn planes_of<S: Simd>(&self, block: S::u8s) -> [S::u8s; 3] {
        let zero = S::u8s::splat(block.token(), 0);
        let [low, middle] = &self.code_points;
        [look_up::<S, true>(low, block, block), look_up::<S, true>(middle, block, zero), zero]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Encoding;
    use crate::code_points::CodePoints;
    use crate::decode::tests::{check, uneven};
    use crate::simd::{at_every_level, measure};

    fn measure_bytes(encoding: Encoding, bytes: &[u8]) -> crate::simd::Measure {
        let (text, malformed) = CodePoints::decode(encoding, bytes);
        assert_eq!(malformed, encoding.decode_counting(bytes).1, "{encoding}");
        text.measure()
    }

    fn widened<U: Unit + Into<u32>>(encoding: Encoding, bytes: &[u8]) -> Vec<u32> {
        let mut units =
            vec![MaybeUninit::new(U::from(b'?')); measure_bytes(encoding, bytes).characters];
        CodePoints::decode(encoding, bytes).0.write(&mut units);
        // SAFETY: they were initialised from the start.
        units.into_iter().map(|unit| unsafe { unit.assume_init() }.into()).collect()
    }

    #[test]
    fn equals_decoding_for_every_byte_at_any_place() {
        let fits =
            |encoding: &Encoding| encoding.is_single_byte() && encoding.is_ascii_compatible();
        at_every_level(|level| {
            for (encoding, byte) in Encoding::all()
                .filter(fits)
                .flat_map(|encoding| (0..=255).map(move |byte| (encoding, byte)))
            {
                let mut bytes = vec![b'x'; usize::from(byte) % 140];
                bytes.push(byte);
                bytes.resize(bytes.len() + usize::from(byte) % 3 * 40, b'y');
                let text = encoding.decode(&bytes);
                let expected: Vec<u32> = text.chars().map(u32::from).collect();
                assert_eq!(measure_bytes(encoding, &bytes), measure(&text), "{encoding} {level}");
                assert_eq!(widened::<u16>(encoding, &bytes), expected, "{encoding} {level}");
                if measure(&text).width != Width::Ucs2 {
                    assert_eq!(widened::<u8>(encoding, &bytes), expected, "{encoding} {level}");
                }
            }
        });
    }

    #[test]
    fn equals_decoding_in_utf16_of_every_width() {
        at_every_level(|level| {
            for encoding in [Encoding::UTF_16LE, Encoding::UTF_16BE] {
                for (padding, sample) in (0..280)
                    .zip(["", "é", "Ø", "Ā", "\u{4d8}", "\u{d7ff}\u{e000}", "😀"].iter().cycle())
                {
                    let text = "x".repeat(padding) + sample;
                    let bytes = encoding.encode(&text).unwrap();
                    let expected: Vec<u32> = text.chars().map(u32::from).collect();
                    assert_eq!(measure_bytes(encoding, &bytes), measure(&text), "{level} {text}");
                    assert_eq!(widened::<u32>(encoding, &bytes), expected, "{level} {text}");
                    if measure(&text).width != Width::Ucs4 {
                        assert_eq!(widened::<u16>(encoding, &bytes), expected, "{level} {text}");
                    }
                    if matches!(measure(&text).width, Width::Ascii | Width::Latin1) {
                        assert_eq!(widened::<u8>(encoding, &bytes), expected, "{level} {text}");
                    }
                }
            }
        });
    }

    #[test]
    fn equals_decoding_at_every_density() {
        for encoding in [Encoding::WINDOWS_1252, Encoding::ISO_8859_15, Encoding::WINDOWS_1253] {
            check(uneven(b'x', (0x80..=0xFF).collect()), |bytes| {
                let text = encoding.decode(&bytes);
                let expected: Vec<u32> = text.chars().map(u32::from).collect();
                at_every_level(|level| {
                    assert_eq!(
                        measure_bytes(encoding, &bytes),
                        measure(&text),
                        "{encoding} {level}"
                    );
                    assert!(widened::<u16>(encoding, &bytes) == expected, "{encoding} {level}");
                    assert!(widened::<u32>(encoding, &bytes) == expected, "{encoding} {level}");
                });
            });
        }
    }

    #[test]
    fn finds_a_wide_character_long_after_a_narrow_one() {
        at_every_level(|level| {
            for distance in 0..200 {
                let bytes = [&[0xE9], &b"x".repeat(distance)[..], &[0x80]].concat();
                assert_eq!(
                    measure_bytes(Encoding::WINDOWS_1252, &bytes).width,
                    Width::Ucs2,
                    "{level}"
                );
            }
        });
    }
}
