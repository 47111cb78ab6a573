//! Every character's kind, script, folded form and cost.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

use super::kinds::classify;
use bukva::training::schema::character::{ANY_SCRIPT, BLOCK, Kind, LIMIT, Record};

static RECORDS: LazyLock<Vec<Record>> = LazyLock::new(|| every_character().map(describe).collect());

fn every_character() -> impl Iterator<Item = char> {
    (0..LIMIT as u32).map(|code_point| char::from_u32(code_point).unwrap_or('\u{fffd}'))
}

/// The index of blocks, and the distinct blocks of records.
pub fn tables(record: impl Fn(char) -> Record) -> (Vec<u8>, Vec<u8>) {
    let all: Vec<Record> = every_character().map(record).collect();
    let (mut index, mut records, mut numbers) = (Vec::new(), Vec::new(), BTreeMap::new());
    for block in all.chunks(BLOCK) {
        let bytes: Vec<u8> = block.iter().flat_map(|record| record.0.to_le_bytes()).collect();
        let next = numbers.len() as u16;
        let number = *numbers.entry(bytes).or_insert_with_key(|bytes| {
            records.extend_from_slice(bytes);
            next
        });
        index.extend(number.to_le_bytes());
    }
    (index, records)
}

pub fn record(character: char) -> Record {
    *RECORDS.get(character as usize).unwrap_or(&RECORDS[0xfffd])
}

pub fn kind(character: char) -> Kind {
    record(character).kind()
}

pub fn script(character: char) -> u8 {
    record(character).script()
}

pub fn bits(character: char) -> f64 {
    record(character).bits().into()
}

pub fn fold(character: char) -> char {
    char::from_u32(record(character).fold(character)).unwrap_or(character)
}

fn describe(character: char) -> Record {
    let (kind, mut bits) = classify(character);
    let mut folded = character;
    if kind.is_letter() {
        let extra;
        (folded, extra) = variant_of(character);
        bits = unknown_letter_bits(folded) + extra;
    }
    let script = if kind == Kind::Wide { Script::Han } else { character.script() };
    let script = match script {
        Script::Common | Script::Inherited | Script::Unknown => ANY_SCRIPT,
        // There are more scripts than numbers. Those that share one are rarely mixed up.
        _ => 1 + script as u8 % 127,
    };
    let difference = u32::from(character) ^ u32::from(folded);
    assert!(bits < 32 && difference <= 0xffff, "{character:?} does not fit a record");
    Record(kind as u32 | u32::from(script) << 4 | u32::from(bits) << 11 | difference << 16)
}

/// The letter that n-grams write for `letter`, and the extra bits that this form of it costs.
fn variant_of(letter: char) -> (char, u8) {
    match letter {
        // Legacy encodings made Romanian write cedillas for commas.
        'ș' | 'Ș' => ('ş', 0),
        'ț' | 'Ț' => ('ţ', 0),
        'İ' => ('i', 2),
        // The scorer joins these to their kana. Byte pairs take them for the mark of length.
        'ﾞ' | 'ﾟ' => ('ー', 1),
        '\u{ff66}'..='\u{ff9d}' => (letter.nfkc().next().unwrap_or(letter), 1),
        // IBM864 and CP1006 hold Arabic letters in the shapes that they take in a word.
        '\u{fb50}'..='\u{fdff}' | '\u{fe80}'..='\u{fefc}' => {
            (variant_of(letter.nfkc().next().filter(|&base| base != letter).unwrap_or('ا')).0, 1)
        }
        // Legacy encodings made Persian and Urdu write these for each other.
        'ی' => ('ي', 0),
        'ک' => ('ك', 0),
        // Later blocks gain case pairs with new versions of Unicode, and so of Rust.
        ..'\u{2000}' => (letter.to_lowercase().next().unwrap_or(letter), 0),
        _ => (letter, 0),
    }
}

/// What a letter costs in a language that does not have it: more, the larger its script.
fn unknown_letter_bits(letter: char) -> u8 {
    match letter.script() {
        _ if letter.is_ascii() => 14,
        Script::Han | Script::Hangul => 23,
        _ if letter > '\u{ffff}' => 16,
        _ => 18,
    }
}
