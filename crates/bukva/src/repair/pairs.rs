//! What the language model says of two neighbouring characters, remembered for the whole process.
//!
//! A pair is priced the first time that it is met, and after that it costs one look-up.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::charset::{READERS, Reader, SINGLE_BYTE, SINGLE_BYTE_READERS};
use super::shape;
use crate::model::schema::character::Kind;
use crate::model::tables::record;
use crate::{Encoding, model};

/// Two figures, in bits.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// How much more the second character costs than good text does for long.
    pub surprise: i8,
    /// How much cheaper the pair would be if it was another Latin code page read as windows-1252.
    pub lure: i8,
}

/// A hash table of two-cell buckets. The low half of a pair's hash picks the bucket. A cell has the
/// high half, [`PRESENT`], seven bits of lure and eight of surprise.
static PAIRS: [[AtomicU32; 2]; 1 << 16] = [const { [const { AtomicU32::new(0) }; 2] }; _];
const PRESENT: u32 = 1 << 15;
/// Being odd, it has an inverse, so a hash gives its pair back and a hit is exact.
const MULTIPLIER: u32 = 0x9E37_79B1;
const INVERSE: u32 = 0x0E8B_2F51;
const _: () = assert!(MULTIPLIER.wrapping_mul(INVERSE) == 1);

/// In a hash, stands for a first character that does not count. No character has this number.
const IGNORED: u32 = 0xD800;
/// In a hash, stands for every astral character.
const ASTRAL: u32 = 0xFFFF;

/// The lure of a pair that windows-1252 lacks, which shows that its line was not read so.
const NOT_WESTERN: i8 = -30;
/// Added for a pair that the model thinks little of but that is typical of mojibake.
const TELLTALE: i32 = 12;

impl Pair {
    /// What [`Self::of`] knows a pair by. It has no branch, so that many are worked out at once.
    #[inline(always)]
    pub(super) fn hash(first: char, second: char) -> u32 {
        let unit = |character: char| u32::from(character).min(ASTRAL);
        // Ideographs are too many to pair.
        let first = if is_wide(first) & is_wide(second) { IGNORED } else { unit(first) };
        (first << 16 | unit(second)).wrapping_mul(MULTIPLIER).rotate_left(16)
    }

    #[inline(always)]
    pub(super) fn of(hash: u32) -> Self {
        let mut cell = PAIRS[usize::from(hash as u16)][0].load(Relaxed);
        if !holds(cell, hash) {
            cell = Self::find_or_store(hash);
        }
        Self { surprise: cell as i8, lure: (cell >> 7) as i8 >> 1 }
    }

    #[cold]
    fn find_or_store(hash: u32) -> u32 {
        let bucket = &PAIRS[usize::from(hash as u16)];
        let mut cell = bucket[1].load(Relaxed);
        if !holds(cell, hash) {
            let units = hash.rotate_right(16).wrapping_mul(INVERSE);
            let [first, second] = [units >> 16, units & 0xFFFF].map(|unit| match unit {
                ..0x20 | 0x7F => Some(' '),
                ASTRAL => Some('😀'),
                _ => char::from_u32(unit),
            });
            let Self { surprise, lure } = Self::price(first, second.unwrap_or(' '));
            cell = hash & !0xFFFF
                | PRESENT
                | u32::from(u16::from_le_bytes([surprise as u8, lure as u8]));
            bucket[usize::from(bucket[0].load(Relaxed) != 0)].store(cell, Relaxed);
        }
        cell
    }

    fn price(first: Option<char>, second: char) -> Self {
        let pair: String = first.into_iter().chain([second]).collect();
        if pair.chars().all(|it| it.is_ascii() || it == char::REPLACEMENT_CHARACTER) {
            // Amid ASCII, nothing is left of a lost character to mend.
            return Self { surprise: 0, lure: 0 };
        }
        if pair.contains(['\u{200E}', '\u{200F}']) {
            // Right-to-left text has these marks of direction wherever it meets the Latin script.
            return Self { surprise: 0, lure: NOT_WESTERN };
        }
        if !pair.chars().all(may_be_garbled) && !shape::mixes_scripts(&pair) {
            return Self { surprise: -2, lure: NOT_WESTERN };
        }
        let cost = model::cost(&pair) - model::cost(&pair[..pair.len() - second.len_utf8()]);
        let is_telltale =
            shape::broken_frames(&pair) > 0 || first.is_some_and(|it| starts_utf8(it, second));
        let surprise =
            cost.round() as i32 - allowance(first, second) + if is_telltale { TELLTALE } else { 0 };
        // Kana survive between the EUC encodings, so they do not vouch for the kanji beside them.
        let least = if is_kana(second) { -1 } else { i8::MIN };
        Self { surprise: (surprise as i8).max(least), lure: lure(&pair) }
    }
}

#[inline(always)]
fn holds(cell: u32, hash: u32) -> bool {
    cell ^ (hash | PRESENT) < PRESENT
}

/// The bits that `second` may cost. Each is some way above the mean for good text.
fn allowance(first: Option<char>, second: char) -> i32 {
    let usual =
        match (first.filter(|&it| shape::is_letter(it)), record(second).kind()) {
            (_, Kind::Wide) if second >= '\u{AC00}' => 14,
            (_, Kind::Wide) => 16,
            (Some(letter), kind) if kind.is_letter() && !letter.is_ascii() => {
                if letter < '\u{500}' { 6 } else { 7 }
            }
            (Some(_), kind) if kind.is_letter() => 8,
            (_, kind) if !kind.is_letter() && second.is_ascii() => 8,
            _ => 9,
        };
    usual + first.map_or(0, |first| leeway(first, second))
}

/// More bits for pairs that good text has, but that are costly without what comes before them.
fn leeway(first: char, second: char) -> i32 {
    let (one, other) = (record(first), record(second));
    let (least, greatest) = (first.min(second), first.max(second));
    match (one.kind(), other.kind()) {
        // Chinese and Japanese put no space around a Latin word or a number.
        _ if is_wide(greatest) => match least {
            'A'..='Z' | '0'..='9' => 6,
            'a'..='z' if !may_hide_accent(greatest) => 6,
            _ => 0,
        },
        // Arabic joins "and" to the next word, in any script.
        _ if first == 'و' && second.is_ascii_alphabetic() => 12,
        // A word in capitals pays for them once.
        (Kind::Upper, Kind::Upper) if !least.is_ascii() && one.script() == other.script() => 1,
        // Arabic and Hebrew may be written with their vowels.
        (Kind::Mark, Kind::Mark | Kind::Caseless) | (Kind::Caseless, Kind::Mark)
            if least >= '\u{590}' && greatest < '\u{700}' =>
        {
            6
        }
        _ => 0,
    }
}

/// Whether a Chinese, Japanese or Korean reader may have made `character` from part of a Latin
/// word. From a code page they make rare ones, as in `Syst妋e`, and from UTF-8 a few hundred of any
/// kind, as in `beh枚ver`.
fn may_hide_accent(character: char) -> bool {
    const RARE: f32 = 19.0;
    static MISREAD: LazyLock<String> = LazyLock::new(|| {
        let letters =
            ('\u{A0}'..='\u{17F}').chain("ȘșȚțạệ\u{300}\u{301}".chars()).map(|it| [it, ' ']);
        // An apostrophe's third byte takes the next letter with it.
        let latin: String = letters.chain(('a'..='z').map(|it| ['’', it])).flatten().collect();
        let readers = &READERS[SINGLE_BYTE_READERS..];
        readers.iter().map(|(reader, _)| reader.decode(latin.as_bytes())).collect()
    });
    model::cost(&character.to_string()) > RARE || MISREAD.contains(character)
}

fn lure(pair: &str) -> i8 {
    const NEIGHBOURS: [Encoding; 5] = [
        Encoding::WINDOWS_1250,
        Encoding::ISO_8859_2,
        Encoding::WINDOWS_1254,
        Encoding::WINDOWS_1257,
        Encoding::MACINTOSH,
    ];
    /// Two letters say little of a word, so a reading that is nearly as cheap counts too.
    const BENEFIT: f32 = 2.0;
    let Ok(bytes) = Encoding::WINDOWS_1252.encode(pair) else { return NOT_WESTERN };
    let others =
        NEIGHBOURS.iter().map(|encoding| encoding.decode(&bytes)).filter(|other| other != pair);
    let cheapest = others.map(|other| model::cost(&other)).fold(f32::INFINITY, f32::min);
    (model::cost(pair) - cheapest + BENEFIT).round().clamp(-1.0, 60.0) as i8
}

/// Whether a reader of Latin text makes these two from the start of a character in UTF-8.
fn starts_utf8(first: char, second: char) -> bool {
    let readers =
        [Encoding::WINDOWS_1252, Encoding::WINDOWS_1250, Encoding::MACINTOSH, Encoding::IBM437];
    let bytes = readers.map(|reader| [first, second].map(Reader::of(reader).inverse()));
    let are_frames = [first, second].iter().all(|&it| record(it).kind() == Kind::Frame);
    !are_frames && bytes.iter().any(|it| matches!(it, [0xC2..=0xD1 | 0xE2, 0x80..=0xBF]))
}

/// Whether `character` is Chinese, Japanese or Korean, or their punctuation.
#[inline(always)]
fn is_wide(character: char) -> bool {
    ('\u{3000}'..='\u{D7A3}').contains(&character)
}

fn is_kana(character: char) -> bool {
    ('\u{3040}'..='\u{30FF}').contains(&character)
}

/// Whether a wrong decoder can write `character`. None writes Hindi, Georgian or an emoji.
fn may_be_garbled(character: char) -> bool {
    matches!(character, '\0'..='\u{17F}' | '\u{2010}'..='\u{FFFE}')
        || *SINGLE_BYTE.bytes(character) != [0; 32]
}
