//! UTF-16 and UTF-32 without a byte order mark.

use super::{best_reading, is_control, narrow_cost};
use crate::{Encoding, simd};

/// How many bytes UTF-16 is judged on.
const SAMPLE: usize = 256;

/// Real text costs less than this for each byte of UTF-16, and random code units cost more.
const MOST_BITS_A_BYTE: f32 = 8.5;

/// How much better than any narrow reading UTF-16 must be, or may be worse if it is declared.
const MARGIN_BITS: f32 = 16.0;

pub(super) fn find(
    sample: &[u8],
    has_controls: bool,
    expected: Option<Encoding>,
) -> Option<Encoding> {
    let declared = expected.filter(|it| it.is_utf16());
    if !has_controls && declared.is_none() && !has_wide_marks(sample) {
        return None;
    }
    if is_utf32(sample, u32::from_le_bytes) {
        return Some(Encoding::UTF_32LE);
    }
    if is_utf32(sample, u32::from_be_bytes) {
        return Some(Encoding::UTF_32BE);
    }

    let sample = &sample[..sample.len().min(SAMPLE)];
    let profiles = [Encoding::UTF_16LE, Encoding::UTF_16BE].into_iter().map(|order| match order {
        Encoding::UTF_16LE => (order, Profile::of(sample, u16::from_le_bytes)),
        _ => (order, Profile::of(sample, u16::from_be_bytes)),
    });
    let possible = profiles.filter(|(_, profile)| profile.controls * 32 <= profile.units);
    if let Some((encoding, _)) = possible.clone().find(|it| it.1.is_plainly_text()) {
        return Some(encoding);
    }

    if declared.is_none() && is_narrow_with_few_controls(sample) {
        return None;
    }
    // Pairs of ASCII letters are ideographs too.
    let is_narrow_text = !has_controls && sample.is_ascii();
    if !is_narrow_text && possible.clone().any(|it| Some(it.0) == declared && it.1.is_east_asian())
    {
        return declared;
    }

    let (best, cost) = best_reading(sample, possible.map(|it| it.0))?;
    let narrow = narrow_cost(sample);
    match declared {
        Some(declared) if super::cost(sample, declared) <= cost.min(narrow) + MARGIN_BITS => {
            Some(declared)
        }
        _ => (cost + MARGIN_BITS < narrow && cost < MOST_BITS_A_BYTE * sample.len() as f32)
            .then_some(best),
    }
}

/// Any run of one letter is a run of one ideograph too, so the model must not be asked about these.
fn is_narrow_with_few_controls(sample: &[u8]) -> bool {
    let is_tag = matches!(sample, [b'<', b'!' | b'?' | b'A'..=b'z', b' '..=b'~', ..]);
    let is_utf8 = str::from_utf8(sample).err().is_none_or(|it| it.error_len().is_none());
    let controls = simd::count_controls(sample);
    let has_sequence = !simd::valid_utf8_prefix(sample).is_ascii();
    is_tag || is_utf8 && (has_sequence || controls * 8 < sample.len())
}

/// What some code units are.
#[derive(Default)]
struct Profile {
    units: u16,
    controls: u16,
    ascii: u16,
    /// Those in the same row of 256 as the first letter of an alphabet other than ASCII.
    alphabet: u16,
    east_asian: u16,
}

impl Profile {
    fn of(bytes: &[u8], read: impl Fn([u8; 2]) -> u16) -> Self {
        let units = bytes.as_chunks().0.iter().map(|&pair| read(pair));
        let row = units.clone().find(|unit| (0x100..0x1100).contains(unit)).map(|unit| unit >> 8);
        let mut profile = Self { units: units.len() as u16, ..Self::default() };
        // With no branches, the compiler counts eight units at once.
        for unit in units {
            let is_control = (unit < 0x80) & is_control(unit as u8);
            let is_east_asian = [0x3000..0x3100, 0x4e00..0xa000, 0xff00..0xfff0]
                .into_iter()
                .fold(false, |found, range| found | (unit >= range.start) & (unit < range.end));
            // Two narrow spaces are far commoner than a dagger.
            profile.controls += u16::from(is_control | (unit == 0x2020));
            profile.ascii += u16::from((unit < 0x80) & !is_control);
            profile.alphabet += u16::from(unit >> 8 == row.unwrap_or(u16::MAX));
            profile.east_asian += u16::from(is_east_asian);
        }
        profile
    }

    fn is_east_asian(&self) -> bool {
        (self.ascii + self.east_asian) * 16 >= self.units.max(16) * 15
    }

    fn is_plainly_text(&self) -> bool {
        let is_one_alphabet = self.ascii * 16 >= self.units
            && (self.ascii + self.alphabet) * 10 >= self.units.max(8) * 9;
        self.ascii * 2 > self.units.max(2) || is_one_alphabet
    }
}

/// Chinese or Japanese in UTF-16 can go a long way with no control byte, but not with no kana or
/// full-width comma.
fn has_wide_marks(sample: &[u8]) -> bool {
    let start = &sample[..sample.len().min(64)];
    let units = start.as_chunks::<2>().0;
    let kana = |high: usize| {
        units.iter().filter(|unit| unit[high] == 0x30 && unit[1 - high] > 0x40).count()
    };
    let has_comma = || units.iter().any(|unit| matches!(unit, [0xff, 0x0c] | [0x0c, 0xff]));
    !start.is_ascii() && (kana(0).max(kana(1)) * 3 > units.len().max(6) || has_comma())
}

fn is_utf32(sample: &[u8], read: fn([u8; 4]) -> u32) -> bool {
    let units = sample.as_chunks::<4>().0;
    let is_text =
        |unit| char::from_u32(read(unit)).is_some_and(|it| !it.is_ascii() || !is_control(it as u8));
    let has_bom = units.first().is_some_and(|&first| read(first) == 0xfeff);
    let mut faults = units.iter().filter(|&&unit| !is_text(unit));
    (has_bom || units.len() >= 2) && faults.nth(units.len() / 32).is_none()
}
