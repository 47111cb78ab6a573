//! What a word's spelling says, whatever its language.
//!
//! The model finds every language odd that it does not know, and abbreviations and lists too.
//! These counts let the decision tell such text from damage.

use super::features::named;
use crate::model::schema::character::Kind;
use crate::model::tables::record;
use crate::simd::count_units;

named! {
    /// What is counted. But for the first, each involves a character outside ASCII.
    enum Spelling {
        AsciiLetters,
        SmallLetters,
        Capitals,
        CaselessLetters,
        WideLetters,
        Marks,
        BoxDrawing,
        Signs,
        /// Controls, and private or unassigned code points.
        Invalid,
        DistinctCharacters,
        /// Letters that are there in both cases, as in `äöü ÄÖÜ`.
        BothCases,
        /// `cafÉ`
        CapitalsAfterSmall,
        /// `CAFé`
        SmallAfterCapitals,
        /// `cafй`
        ScriptChanges,
        /// `by³o`
        SignsInWords,
        /// `Ã©`
        SignsAfterCapitals,
        /// `€™`
        SignPairs,
        /// `ðè`
        AccentPairs,
        /// `5µ`
        BesideDigits,
        /// `яя`
        Repeats,
        /// `àá`
        InOrder,
    }
}

/// Counts each [`Spelling`] in some words, each of which comes between its neighbours.
pub(super) fn count(
    words: impl Iterator<Item = impl Iterator<Item = char>>,
) -> [u32; Spelling::NAMES.len()] {
    use Spelling::*;
    let (mut counts, mut seen) = ([0; _], Vec::with_capacity(64));
    let mut add = |what: Spelling, is_so: bool| counts[what as usize] += u32::from(is_so);
    let latin = record('a').script();
    for word in words {
        let (mut earlier, mut previous) = (Kind::Space, ' ');
        let mut last = record(previous);
        for character in word {
            let this = record(character);
            let (last_kind, kind) = (last.kind(), this.kind());
            let is_sign = |kind: Kind| !kind.is_letter() && kind != Kind::Mark;
            add(AsciiLetters, character.is_ascii_alphabetic());
            if !character.is_ascii() {
                seen.push(u64::from(this.fold(character)) << 32 | u64::from(character));
                let what = match kind {
                    Kind::Lower => SmallLetters,
                    Kind::Upper => Capitals,
                    Kind::Caseless => CaselessLetters,
                    Kind::Wide => WideLetters,
                    Kind::Mark => Marks,
                    Kind::Frame => BoxDrawing,
                    Kind::Invalid => Invalid,
                    _ => Signs,
                };
                add(what, true);
            }
            if !character.is_ascii() || !previous.is_ascii() {
                let are_letters = last_kind.is_alphabetic() && kind.is_alphabetic();
                let follows_sign = is_sign(last_kind) && !previous.is_ascii();
                add(CapitalsAfterSmall, (last_kind, kind) == (Kind::Lower, Kind::Upper));
                add(
                    SmallAfterCapitals,
                    [earlier, last_kind] == [Kind::Upper; 2] && kind == Kind::Lower,
                );
                add(ScriptChanges, are_letters && last.script() != this.script());
                add(SignsInWords, earlier.is_alphabetic() && follows_sign && kind.is_alphabetic());
                add(BesideDigits, character.is_ascii_digit() || previous.is_ascii_digit());
            }
            if !character.is_ascii() && !previous.is_ascii() {
                add(SignsAfterCapitals, last_kind == Kind::Upper && is_sign(kind));
                add(SignPairs, is_sign(last_kind) && is_sign(kind) && previous != character);
                add(AccentPairs, kind.is_letter() && [last.script(), this.script()] == [latin; 2]);
                add(Repeats, previous == character);
                add(InOrder, (1..8).contains(&(character as i32 - previous as i32)));
            }
            (earlier, previous, last) = (last_kind, character, this);
        }
    }
    seen.sort_unstable();
    seen.dedup();
    counts[DistinctCharacters as usize] = seen.len() as u32;
    counts[BothCases as usize] =
        seen.windows(2).filter(|pair| pair[0] >> 32 == pair[1] >> 32).count() as u32;
    counts
}

/// Cyrillic and Greek letters, and the letters of ASCII that they pass for.
pub const LOOK_ALIKES: [&str; 2] =
    ["аеорсухіјѕАВЕКМНОРСТХІЈЅονιρΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsABEKMHOPCTXIJSovipABEZHIKMNOPTYX"];

/// Small letters, and the letters of ASCII that they are variants of.
pub const ACCENTED: [&str; 2] = [
    "àáâãäåçèéêëìíîïñòóôõöùúûüýÿāăąćĉċčďēĕėęěĝğġģĥĩīĭįĵķĺļľńņňōŏőŕŗřśŝşšţťũūŭůűųŵŷźżžøđħıłεɛɔ",
    "aaaaaaceeeeiiiinooooouuuuyyaaaccccdeeeeegggghiiiijklllnnnooorrrssssttuuuuuuwyzzzodhileeo",
];

/// `word` with the letters of ASCII that its others look like, if they all do.
pub(super) fn as_ascii(word: &str) -> Option<String> {
    let find = |[others, ascii]: [&str; 2], letter: char| {
        others.chars().position(|other| other == letter).map(|at| char::from(ascii.as_bytes()[at]))
    };
    let twin = |letter: char| match letter {
        '\0'..='\x7F' => Some(letter),
        '\u{530}'.. => None,
        _ if letter.is_lowercase() => find(ACCENTED, letter).or_else(|| find(LOOK_ALIKES, letter)),
        _ => find(LOOK_ALIKES, letter)
            .or_else(|| Some(find(ACCENTED, letter.to_lowercase().next()?)?.to_ascii_uppercase())),
    };
    word.chars().map(twin).collect()
}

/// Whether `character` is a control or an unassigned code point, which no repair may yield.
pub(super) fn is_forbidden(character: char) -> bool {
    // Icon fonts use the first area for private use.
    let is_in_use =
        matches!(character, '\0'..'\u{80}' | '\u{E000}'..='\u{F8FF}' | '\u{FEFF}' | '\u{FFFD}');
    !is_in_use && record(character).kind() == Kind::Invalid
}

/// A quick test that is true of any text with a forbidden character, and of little other text.
pub(super) fn may_have_forbidden(text: &str) -> bool {
    let kind = |unit: u16| record(char::from_u32(unit.into()).unwrap_or_default()).kind();
    count_units(text, |unit| kind(unit) == Kind::Invalid) > 0
}

/// Whether `character` is a letter of a script that puts spaces between words.
pub(super) fn is_alphabetic(character: char) -> bool {
    record(character).kind().is_alphabetic()
}
