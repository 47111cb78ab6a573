//! UTF-16 and UTF-32 without a byte order mark.

use super::{cost, is_control, is_utf8, narrow_cost};
use crate::{Encoding, simd};

/// How many bytes UTF-16 is judged on.
const SAMPLE: usize = 256;

/// Real text costs less than this for each byte of UTF-16, and random code units cost more.
const MOST_BITS_A_BYTE: f32 = 8.5;

/// How much better than any narrow reading UTF-16 must be, or may be worse if it is declared.
const MARGIN_BITS: f32 = 16.0;

/// `head` is judged on its first `length` bytes at most.
pub(super) fn find(
    head: &[u8],
    length: usize,
    has_controls: bool,
    expected: Option<Encoding>,
) -> Option<Encoding> {
    let declared = expected.filter(|encoding| encoding.is_utf16());
    if !has_controls && declared.is_none() && !is_one_script(&head[..length]) {
        return None;
    }
    let end = end_before_padding(head);
    let sample = &head[..length.min(end.next_multiple_of(4))];
    let utf32 = [Encoding::UTF_32LE, Encoding::UTF_32BE]
        .into_iter()
        .filter(|&order| is_utf32(sample, order));
    if let Some((encoding, _)) = best_reading(sample, utf32) {
        return Some(encoding);
    }

    let sample = &sample[..sample.len().min(SAMPLE).min(end.next_multiple_of(2))];
    let profiles = Profile::in_both_orders(sample);
    let possible = profiles.iter().filter(|profile| profile.controls * 32 <= profile.units);
    if let Some(profile) = possible.clone().find(|profile| profile.is_plainly_text()) {
        return Some(profile.encoding);
    }

    let is_one_alphabet = possible.clone().any(|profile| profile.alphabet == profile.units);
    let is_all_controls = sample.iter().all(|&byte| is_control(byte));
    if declared.is_none()
        && !is_one_alphabet
        && (is_all_controls || is_narrow_with_few_controls(sample))
    {
        return None;
    }
    // The model may not know the script. Fields of one letter or digit each would look the same.
    let is_unlike_fields = sample.iter().any(|&byte| !byte.is_ascii_alphanumeric() && byte > b' ');
    if let Some(profile) = possible.clone().find(|profile| profile.alphabet == profile.units.max(3))
        && is_unlike_fields
        && simd::count_controls(sample) >= usize::from(profile.units)
    {
        return Some(profile.encoding);
    }
    // Pairs of ASCII letters are ideographs too.
    let is_narrow_text = !has_controls && sample.is_ascii();
    let bears_out =
        |profile: &Profile| Some(profile.encoding) == declared && profile.is_east_asian(16);
    if !is_narrow_text && possible.clone().any(bears_out) {
        return declared;
    }

    let (best, least) = best_reading(sample, possible.map(|profile| profile.encoding))?;
    let narrow = narrow_cost(sample);
    if declared.is_some_and(|declared| cost(sample, declared) <= least.min(narrow) + MARGIN_BITS) {
        return declared;
    }
    (least + MARGIN_BITS < narrow && is_plausible(least, sample.len())).then_some(best)
}

/// Fields of a fixed width and files that were sized in advance end in NULs. They are no evidence
/// against text that is long enough to judge, and that has the NULs of a wide encoding itself.
fn end_before_padding(head: &[u8]) -> usize {
    const SHORTEST: usize = 16;
    let end = head.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    if end >= SHORTEST && head[..end.min(SAMPLE)].contains(&0) { end } else { head.len() }
}

fn is_plausible(bits: f32, length: usize) -> bool {
    bits < MOST_BITS_A_BYTE * length as f32
}

/// The cheapest reading of `sample`, with its cost.
fn best_reading(sample: &[u8], orders: impl Iterator<Item = Encoding>) -> Option<(Encoding, f32)> {
    orders.map(|order| (order, cost(sample, order))).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Whether bytes with no control among them may be UTF-16. Such text has no ASCII at all, so it is
/// all East Asian, or all in an Indic script whose high byte is white space.
fn is_one_script(sample: &[u8]) -> bool {
    let start = &sample[..sample.len().min(64)];
    sample.len() >= 4
        && sample.len().is_multiple_of(2)
        && Profile::in_both_orders(start).iter().any(|profile| {
            let is_east_asian = !start.is_ascii() && profile.is_east_asian(0);
            (is_east_asian || profile.alphabet == profile.units)
                && is_plausible(cost(start, profile.encoding), start.len())
        })
}

/// Any run of one letter is a run of one ideograph too, so the model must not be asked about these.
fn is_narrow_with_few_controls(sample: &[u8]) -> bool {
    let is_tag = matches!(sample, [b'<', b'!' | b'?' | b'A'..=b'z', b' '..=b'~', ..]);
    let controls = simd::count_controls(sample);
    let has_sequence = !simd::valid_utf8_prefix(sample).is_ascii();
    is_tag || is_utf8(sample) && (has_sequence || controls * 8 < sample.len())
}

/// What the code units are in one byte order.
struct Profile {
    encoding: Encoding,
    units: u16,
    controls: u16,
    ascii: u16,
    /// Those in the same row of 256 as the first letter of an alphabet other than ASCII.
    alphabet: u16,
    east_asian: u16,
}

impl Profile {
    fn in_both_orders(bytes: &[u8]) -> [Self; 2] {
        [
            Self::of(bytes, Encoding::UTF_16LE, u16::from_le_bytes),
            Self::of(bytes, Encoding::UTF_16BE, u16::from_be_bytes),
        ]
    }

    fn of(bytes: &[u8], encoding: Encoding, read: impl Fn([u8; 2]) -> u16) -> Self {
        let units = bytes.as_chunks().0.iter().map(|&pair| read(pair));
        let letter = units.clone().find(|unit| (0x100..0x1e00).contains(unit));
        // Ethiopic takes two rows.
        let shift = if matches!(letter, Some(0x1200..0x1400)) { 9 } else { 8 };
        let row = letter.map_or(u16::MAX, |letter| letter >> shift);
        let mut profile = Self {
            encoding,
            units: units.len() as u16,
            controls: 0,
            ascii: 0,
            alphabet: 0,
            east_asian: 0,
        };
        // With no branches, the compiler counts eight units at once.
        for unit in units {
            let is_control = is_stray_control(unit.into());
            let is_east_asian =
                [0x2010..0x2020, 0x3000..0x3100, 0x4e00..0xa000, 0xac00..0xd7a4, 0xff00..0xfff0]
                    .into_iter()
                    .fold(false, |found, range| found | (unit >= range.start) & (unit < range.end));
            // Two narrow spaces are far commoner than a dagger.
            profile.controls += u16::from(is_control | (unit == 0x2020));
            profile.ascii += u16::from((unit < 0x80) & !is_control);
            // Indic scripts and Persian spell with the two zero-width joiners.
            profile.alphabet +=
                u16::from((unit >> shift == row) | (unit | 1 == 0x200d) & letter.is_some());
            profile.east_asian += u16::from(is_east_asian);
        }
        profile
    }

    fn is_east_asian(&self, fewest_units: u16) -> bool {
        (self.ascii + self.east_asian) * 16 >= self.units.max(fewest_units) * 15
    }

    fn is_plainly_text(&self) -> bool {
        let is_one_alphabet = self.ascii * 16 >= self.units
            && (self.ascii + self.alphabet) * 10 >= self.units.max(3) * 9;
        self.ascii * 2 > self.units.max(2) || is_one_alphabet
    }
}

fn is_utf32(sample: &[u8], order: Encoding) -> bool {
    let read = if order == Encoding::UTF_32LE { u32::from_le_bytes } else { u32::from_be_bytes };
    let units = sample.as_chunks::<4>().0.iter().map(|&unit| read(unit));
    let is_text = |unit: u32| char::from_u32(unit).is_some() && !is_stray_control(unit);
    let count = units.len();
    if units.clone().filter(|&unit| !is_text(unit)).nth(count / 32).is_some() {
        return false;
    }
    // A table of small numbers is well-formed too, but is no text. A unit holds what two bytes of
    // UTF-16 would, and a short text may be a rare word.
    units.clone().next() == Some(0xfeff)
        || count >= 2 && is_plausible(cost(sample, order), 2 * count + 8)
}

/// Whether this is a control other than white space or the escape that starts a terminal's colours.
#[inline]
fn is_stray_control(unit: u32) -> bool {
    (unit < 0x20) & is_control(unit as u8) & (unit != 0x1b)
}
