//! Names the few misreadings, out of more than a thousand, that are worth weighing.
//!
//! The line's oddest words are turned back into the bytes that each wrong decoder would have been
//! given. UTF-8 is recognised by its shape, and legacy encodings by their byte pairs.

use std::cmp::Reverse;

use super::charset::{READERS, Reader, SINGLE_BYTE, SINGLE_BYTE_READERS};
use super::cost::bits;
use super::undo::Hypothesis;
use super::words::Word;
use super::writers::{WRITERS, merits};

/// Odd words are taken until the sample has this many characters other than ASCII.
const SAMPLE: usize = 32;
/// How many hypotheses of each kind are weighed at most, and how far behind the best they may be.
const MOST_UTF_8: usize = 4;
const MOST_LEGACY: usize = 10;
const REACH: i32 = bits(50);
/// Against a reader that lacks some character of the line.
const PARTIAL: i32 = bits(8);
/// For each byte that is valid UTF-8.
const VALID_BYTE: i32 = bits(6);

#[derive(Default)]
pub(super) struct Shortlist {
    /// The odd words, with a space on each side of each.
    sample: Vec<char>,
    /// The distinct characters other than ASCII in all the words.
    alphabet: Vec<char>,
    bytes: Vec<u8>,
    utf8: Vec<(i32, Hypothesis)>,
    legacy: Vec<(i32, Hypothesis)>,
    pub hypotheses: Vec<Hypothesis>,
}

impl Shortlist {
    pub(super) fn draw_up(&mut self, line: &str, words: &[Word]) {
        self.take_sample(line, words);
        self.utf8.clear();
        self.legacy.clear();
        let has_wide = self.sample.iter().any(|&it| it >= '\u{2E80}' && it != '\u{FFFD}');
        let wide = (SINGLE_BYTE_READERS..READERS.len()).filter(|_| has_wide);
        for reader in self.single_byte_readers().into_iter().chain(wide.map(Reader)) {
            self.try_reader(reader);
        }

        self.hypotheses.clear();
        let mut readings = Vec::new();
        for (rated, most) in [(&mut self.utf8, MOST_UTF_8), (&mut self.legacy, MOST_LEGACY)] {
            rated.sort_unstable_by_key(|&(merit, it)| (Reverse(merit), it.reader.0, it.written_in));
            let least = rated.first().map_or(0, |best| best.0 - REACH);
            let close = rated.iter().take_while(|it| it.0 >= least).map(|it| it.1);
            let distinct =
                close.filter(|&it| !changes_nothing(it, &self.sample)).filter(|&hypothesis| {
                    let reading = reading(hypothesis, &self.alphabet);
                    let is_new = !readings.contains(&reading);
                    readings.push(reading);
                    is_new
                });
            self.hypotheses.extend(distinct.take(most));
        }
    }

    fn take_sample(&mut self, line: &str, words: &[Word]) {
        let mut oddest: Vec<&Word> = words.iter().collect();
        oddest.sort_by_key(|word| Reverse(word.excess));
        let least = oddest.first().map_or(0, |word| word.excess.min(word.excess * 2 / 5));
        self.sample.clear();
        self.sample.push(' ');
        let mut taken = 0;
        for word in oddest.iter().take_while(|word| word.excess >= least) {
            let text = &line[word.span.clone()];
            self.sample.extend(text.chars().chain([' ']));
            taken += text.chars().filter(|it| !it.is_ascii()).count();
            if taken >= SAMPLE {
                break;
            }
        }
        self.alphabet.clear();
        let characters = words.iter().flat_map(|word| line[word.span.clone()].chars());
        self.alphabet.extend(characters.filter(|&it| !it.is_ascii() && it != '\u{FFFD}'));
        self.alphabet.sort_unstable();
        self.alphabet.dedup();
    }

    /// Those that have much of the sample, less any that add nothing to a commoner one.
    fn single_byte_readers(&self) -> Vec<Reader> {
        let table = &*SINGLE_BYTE;
        let mut counts = [0u16; 32];
        for bytes in self.sample.iter().filter(|it| !it.is_ascii()).map(|&it| table.bytes(it)) {
            counts = std::array::from_fn(|reader| counts[reader] + u16::from(bytes[reader] != 0));
        }
        let enough = counts.iter().max().map_or(1, |most| (most / 2).max(1));
        let rows: Vec<_> = self.alphabet.iter().map(|&it| table.bytes(it)).collect();
        let mut readers: Vec<Reader> = Vec::new();
        for reader in (0..SINGLE_BYTE_READERS).filter(|&reader| counts[reader] >= enough) {
            let covers = |other: &Reader| {
                rows.iter().all(|row| row[reader] == 0 || row[reader] == row[other.0])
            };
            if !readers.iter().any(covers) {
                readers.push(Reader(reader));
            }
        }
        readers
    }

    fn try_reader(&mut self, reader: Reader) {
        let inverse = reader.inverse();
        self.bytes.clear();
        for &character in &self.sample {
            match inverse(character) {
                0 => self.bytes.push(b' '),
                code @ ..0x100 => self.bytes.push(code as u8),
                code => self.bytes.extend(code.to_le_bytes()),
            }
        }
        let is_whole = self.alphabet.iter().all(|&it| inverse(it) != 0);
        let start = -bits(reader.rarity()) - if is_whole { 0 } else { PARTIAL };

        let in_utf8 = bytes_in_utf8(&self.bytes, reader);
        if in_utf8 > 0 {
            self.utf8.push((start + VALID_BYTE * in_utf8, Hypothesis::utf8(reader)));
        }

        // A word in the Latin script has few pairs to go by, so it is given more benefit of the doubt.
        let is_latin = self.sample.iter().any(char::is_ascii_alphabetic) && reader.is_single_byte();
        let least = -bits(if is_latin { 12 } else { 4 });
        let rated = WRITERS.iter().zip(merits(&self.bytes));
        let as_it_is =
            rated.clone().find(|it| it.0.0 == reader.encoding()).map_or(0, |it| it.1.max(0));
        for (&(written_in, rarity), merit) in rated {
            let merit = start + merit - as_it_is - bits(rarity);
            if merit > least {
                self.legacy.push((merit, Hypothesis { written_in, reader }));
            }
        }
    }
}

/// How many bytes other than ASCII are valid UTF-8, leaving out what good text has by chance: a
/// short run that letters, or two-byte characters, press on.
fn bytes_in_utf8(bytes: &[u8], reader: Reader) -> i32 {
    let (shortest, letters) = if reader.is_single_byte() { (4, 0xC0) } else { (6, 0x80) };
    let (mut total, mut at) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        let run = chunk.valid().as_bytes();
        let count = run.iter().filter(|byte| !byte.is_ascii()).count();
        let is_pressed_before =
            at > 0 && bytes[at - 1] >= letters && run.first().is_some_and(|it| !it.is_ascii());
        let is_pressed_after = chunk.invalid().first().is_some_and(|&it| it >= letters)
            && run.last().is_some_and(|it| !it.is_ascii());
        total +=
            if count < shortest && (is_pressed_before || is_pressed_after) { 0 } else { count };
        at += run.len() + chunk.invalid().len();
    }
    total as i32
}

fn changes_nothing(hypothesis: Hypothesis, characters: &[char]) -> bool {
    let inverse = hypothesis.reader.inverse();
    characters.iter().all(|&it| it.is_ascii() || inverse(it) == 0 || hypothesis.keeps(it))
}

/// A hash that is equal for hypotheses that make the same of every character.
fn reading(hypothesis: Hypothesis, alphabet: &[char]) -> u64 {
    let (inverse, table) = (hypothesis.reader.inverse(), hypothesis.byte_table());
    let start = if table.is_some() { u64::MAX } else { hypothesis.written_in.index() as u64 };
    alphabet.iter().fold(start, |hash, &character| {
        let code = inverse(character);
        let value = table.map_or(code.into(), |table| u64::from(table[usize::from(code)]));
        (hash.rotate_left(26) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}
