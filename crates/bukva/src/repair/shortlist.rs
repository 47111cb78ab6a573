//! Names the few misreadings, out of more than a thousand, that are worth scoring.
//!
//! The line's most suspicious characters are read in every way, and the pair table prices each
//! reading. Most good lines that get this far have no better one, and are turned away here.

use super::beam::Beam;
use super::charset::{Charset, Hypothesis, SINGLE_BYTE};
use super::features::count_non_ascii;
use super::network::Weights;
use super::pairs::Stretch;
use super::undo::cells;

/// The most characters outside ASCII that the sample has.
const SAMPLE: usize = 28;
/// The most hypotheses on the list.
const LENGTH: usize = 10;
/// How many bits more than the sample itself a reading may cost, its rarity included.
const SLACK: i32 = 8;
/// A legacy encoding seldom garbles one span of a long line. For every four characters that are not
/// suspicious it must save one more bit, up to this many.
const MOST_FOR_GOOD_TEXT: usize = 24;

/// `stretches` have the highest peak first.
pub(super) fn shortlist(line: &str, stretches: &[Stretch], weights: &Weights) -> Vec<Hypothesis> {
    let (sample, unsuspected) = sample(line, stretches);
    let alphabet = alphabet(line);
    let limit = weights.pairs.cost(sample.iter().copied()) + SLACK;
    let legacy_limit = limit - (unsuspected / 4).min(MOST_FOR_GOOD_TEXT) as i32;

    let mut beam = Beam::new(weights, sample.len(), limit, legacy_limit);
    for reader in readers(&sample, &alphabet) {
        let cells = cells(sample.iter().copied().enumerate(), sample.len(), reader);
        let inverse = reader.inverse();
        let has_all = alphabet.iter().all(|&known| inverse(known) != 0);
        beam.try_writers(reader, &cells, has_all);
    }
    let mut priced = beam.near_the_best();
    priced.sort_by_key(|&(cost, _)| cost);

    let mut readings = Vec::new();
    let distinct = priced.into_iter().map(|(_, hypothesis)| hypothesis).filter(|&hypothesis| {
        let reading = reading(hypothesis, &alphabet);
        let is_new = !readings.contains(&reading);
        readings.push(reading);
        is_new
    });
    let mut list: Vec<Hypothesis> = distinct.take(LENGTH).collect();
    // Where its last byte is lost, the commonest damage leaves only these to read.
    let has_remains = sample.iter().any(|character| "ÂÃÅÐ€½".contains(*character));
    if has_remains && !list.contains(&Hypothesis::COMMONEST) {
        list.push(Hypothesis::COMMONEST);
    }
    list
}

/// The most suspicious runs of characters outside ASCII, each between its neighbours, and how many
/// such characters are in no suspicious run.
fn sample(line: &str, stretches: &[Stretch]) -> (Vec<char>, usize) {
    /// A stretch is widened to the end of its run outside ASCII, if that is nearer than this.
    const MARGIN: usize = 4;
    let margin = |side: &mut dyn Iterator<Item = char>| {
        let run = side.take(MARGIN).take_while(|next| !next.is_ascii());
        let (count, length) = run.fold((0, 0), |sum, next| (sum.0 + 1, sum.1 + next.len_utf8()));
        if count < MARGIN { length } else { 0 }
    };
    let (mut sample, mut taken, mut suspected) = (Vec::with_capacity(2 * SAMPLE), 0, 0);
    for Stretch { span, .. } in stretches {
        let start = span.start - margin(&mut line[..span.start].chars().rev());
        let end = span.end + margin(&mut line[span.end..].chars());
        suspected += count_non_ascii(&line[start..end]);
        for (at, character) in line[start..end].char_indices() {
            let around = (start + at).saturating_sub(1)..line.len().min(start + at + 2);
            if taken < SAMPLE && !line.as_bytes()[around].is_ascii() {
                sample.push(character);
                taken += usize::from(!character.is_ascii());
            }
        }
        let next = line[end..].chars().next();
        sample.push(next.filter(|next| next.is_ascii() && taken < SAMPLE).unwrap_or(' '));
    }
    (sample, count_non_ascii(line).saturating_sub(suspected) as usize)
}

/// The distinct characters of `line` outside ASCII, but for U+FFFD.
fn alphabet(line: &str) -> Vec<char> {
    let mut seen = [0u64; 1024];
    let is_new = |&character: &char| {
        let (word, bit) = (&mut seen[character as usize / 64 % 1024], 1 << (character as u32 % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    let mut alphabet = Vec::with_capacity(line.len() / 2);
    alphabet
        .extend(line.chars().filter(|&next| !next.is_ascii() && next != '\u{FFFD}').filter(is_new));
    alphabet
}

/// The readers that have much of the sample, less any that add nothing to a commoner one.
fn readers(sample: &[char], alphabet: &[char]) -> Vec<Charset> {
    let table = &*SINGLE_BYTE;
    let mut counts = [0u8; 32];
    for row in sample.iter().filter(|next| !next.is_ascii()).map(|&next| table.bytes(next)) {
        for (count, &byte) in counts.iter_mut().zip(row) {
            *count += u8::from(byte != 0);
        }
    }
    let wide = sample.iter().filter(|&&next| next >= '\u{2E80}' && next != '\u{FFFD}').count();
    let enough = counts.iter().max().map_or(1, |most| (most / 2).max(wide as u8 / 3).max(1));
    let rows: Vec<_> = alphabet.iter().map(|&character| table.bytes(character)).collect();
    let mut readers: Vec<Charset> = Vec::with_capacity(Charset::READERS);
    for reader in Charset::readers() {
        let covers = |other: &Charset| {
            rows.iter().all(|row| row[reader.0] == 0 || row[reader.0] == row[other.0])
        };
        let is_wanted = match reader.is_single_byte() {
            true => counts[reader.0] >= enough && !readers.iter().any(covers),
            false => wide > 0,
        };
        readers.extend(is_wanted.then_some(reader));
    }
    readers
}

/// A hash that is equal for hypotheses that make the same of every character.
fn reading(Hypothesis { writer, reader }: Hypothesis, alphabet: &[char]) -> u64 {
    let table = writer.encoding().byte_table();
    let (inverse, start) =
        (reader.inverse(), if table.is_some() { u64::MAX } else { writer.0 as u64 });
    alphabet.iter().fold(start, |hash, &character| {
        let code = inverse(character);
        let read = |table: &[char; 256], byte: u16| u64::from(table[usize::from(byte & 0xFF)]);
        let value =
            table.map_or(code.into(), |table| read(table, code) << 32 | read(table, code >> 8));
        (hash.rotate_left(26) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}
