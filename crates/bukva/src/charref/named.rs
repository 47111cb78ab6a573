//! Looks up named references in a hash table that is built at compile time.

use super::table::NAMES;
use super::window;
use crate::simd::Snippet;

/// The length of `CounterClockwiseContourIntegral;`.
pub(super) const LONGEST_NAME: usize = 32;
/// The length of the longest name that needs no semicolon, such as `eacute`.
const LONGEST_BARE_NAME: usize = 6;
const KEY_BYTES: usize = 16;
const SLOT_BITS: u32 = 14;
const VACANT: u16 = u16::MAX;

/// A row of [`NAMES`], in the form that is quickest to compare and copy. It has no pointer, which
/// the loader would have to adjust each time a program starts.
#[derive(Clone, Copy)]
struct Entry {
    /// The start of the name, padded with zeros.
    key: u128,
    value: Snippet,
    /// Where the name starts and ends in [`SPELLINGS`].
    name: [u16; 2],
}

impl Entry {
    fn name(&self) -> &'static str {
        &SPELLINGS[self.name[0].into()..self.name[1].into()]
    }
}

static ENTRIES: [Entry; NAMES.len()] = {
    let mut entries = [Entry { key: 0, value: Snippet::new(""), name: [0; 2] }; NAMES.len()];
    let (mut row, mut start) = (0, 0);
    while row < NAMES.len() {
        let (name, value) = NAMES[row];
        let (key, end) = (key_of(name.as_bytes()), start + name.len() as u16);
        entries[row] = Entry { key, value: Snippet::new(value), name: [start, end] };
        (row, start) = (row + 1, end);
    }
    entries
};

/// All the names, end to end.
static SPELLINGS: &str = {
    const LENGTH: usize = ENTRIES[NAMES.len() - 1].name[1] as usize;
    static BYTES: [u8; LENGTH] = {
        let mut bytes = [0; LENGTH];
        let mut row = 0;
        while row < NAMES.len() {
            let (name, rest) = (NAMES[row].0, bytes.split_at_mut(ENTRIES[row].name[0] as usize).1);
            rest.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
            row += 1;
        }
        bytes
    };
    match str::from_utf8(&BYTES) {
        Ok(spellings) => spellings,
        Err(_) => panic!("names are ASCII"),
    }
};

/// Row numbers, by open addressing. The table is sparse and the rows go in by code point, so the
/// names that pages really use are nearly all found at the first try.
static SLOTS: [u16; 1 << SLOT_BITS] = {
    let mut slots = [VACANT; 1 << SLOT_BITS];
    let mut row = 0;
    while row < NAMES.len() {
        let mut slot = slot_of(ENTRIES[row].key);
        while slots[slot] != VACANT {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = row as u16;
        row += 1;
    }
    slots
};

const fn key_of(name: &[u8]) -> u128 {
    let mut key = [0; KEY_BYTES];
    let length = if name.len() < KEY_BYTES { name.len() } else { KEY_BYTES };
    key.split_at_mut(length).0.copy_from_slice(name.split_at(length).0);
    u128::from_le_bytes(key)
}

const fn slot_of(key: u128) -> usize {
    let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(3);
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

#[inline(always)]
fn probe(key: u128, is_match: impl Fn(&Entry) -> bool) -> Option<Snippet> {
    let mut slot = slot_of(key);
    loop {
        let entry = ENTRIES.get(usize::from(SLOTS[slot]))?;
        if entry.key == key && is_match(entry) {
            return Some(entry.value);
        }
        slot = (slot + 1) % SLOTS.len();
    }
}

/// The usual case without a loop: a name at `start` whose semicolon is within sixteen bytes.
/// Gives the name's end and value; `None` means that [`longest_match`] must decide.
#[inline(always)]
pub(super) fn short_match(source: &[u8], start: usize) -> Option<(usize, Snippet)> {
    const ONES: u128 = u128::MAX / 0xFF;
    let bytes = u128::from_le_bytes(window(source, start));
    let differences = bytes ^ (ONES * b';' as u128);
    // The lowest set bit is the top bit of the first semicolon.
    let semicolons = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
    if semicolons == 0 {
        return None;
    }
    let value = probe(bytes & (semicolons ^ (semicolons - 1)), |_| true)?;
    Some((start + semicolons.trailing_zeros() as usize / 8 + 1, value))
}

/// The end and value of the longest name at `start`.
pub(super) fn longest_match(source: &[u8], start: usize) -> Option<(usize, Snippet)> {
    let rest = &source[start..];
    let letters =
        rest.iter().take(LONGEST_NAME).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let with_semicolon = (rest.get(letters) == Some(&b';')).then_some(letters + 1);
    let without = (2..=letters.min(LONGEST_BARE_NAME)).rev();
    with_semicolon.into_iter().chain(without).find_map(|length| {
        let name = &rest[..length];
        let value = probe(key_of(name), |entry| entry.name().as_bytes() == name)?;
        Some((start + length, value))
    })
}

/// Every name for `character`, without the `&`, the most widely understood first.
///
/// ```
/// let names: Vec<_> = bukva::charref::names('é').collect();
/// assert_eq!(names, ["eacute;", "eacute"]);
/// ```
pub fn names(character: char) -> impl Iterator<Item = &'static str> {
    let value = Snippet::from_char(character);
    let first = ENTRIES.partition_point(|entry| entry.value.as_str() < value.as_str());
    ENTRIES[first..].iter().take_while(move |entry| entry.value == value).map(Entry::name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_limits_are_those_of_the_table() {
        let lengths = |bare| {
            NAMES.iter().filter(move |row| row.0.ends_with(';') != bare).map(|row| row.0.len())
        };
        assert_eq!(lengths(false).max(), Some(LONGEST_NAME));
        assert_eq!(lengths(true).max(), Some(LONGEST_BARE_NAME));
        assert_eq!(lengths(true).min(), Some(2));
    }

    #[test]
    fn every_name_is_found() {
        for (name, value) in NAMES {
            let expected = Some((name.len(), Snippet::new(value)));
            assert_eq!(longest_match(name.as_bytes(), 0), expected, "{name}");
            if name.ends_with(';') && name.len() <= KEY_BYTES {
                assert_eq!(short_match(name.as_bytes(), 0), expected, "{name}");
            }
        }
    }
}
