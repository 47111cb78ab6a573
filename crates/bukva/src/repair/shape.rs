//! What a word's spelling says, whatever its language.
//!
//! The model knows some sixty languages, and finds every other one odd. These checks keep such
//! text, and abbreviations, from being "repaired" into a language that the model does know.

use crate::model::schema::character::{Kind, TONES};
use crate::model::tables::record;

/// Whether a person could have typed `word`: it has one script and ordinary case, signs stand only
/// at its ends, and in the Latin script at most three accented letters come in a row.
pub(super) fn is_tidy(word: &str) -> bool {
    let (mut before, mut last, mut previous, mut accented) = (Kind::Space, record(' '), ' ', 0);
    for character in word.chars().filter(|&it| record(it).kind() != Kind::Mark) {
        let (record, last_kind) = (record(character), last.kind());
        let is_latin = record.script() == latin();
        accented = if is_latin && !character.is_ascii() { accented + 1 } else { 0 };
        let is_odd = match record.kind() {
            Kind::Invalid => true,
            kind if kind.is_alphabetic() && last_kind.is_alphabetic() => {
                let rises =
                    (last_kind, kind) == (Kind::Lower, Kind::Upper) && !character.is_ascii();
                // Other scripts have units such as `дБ` and names such as `МакКой`, but no `оПХБЕР`.
                let is_inverted = before == Kind::Space && word.chars().nth(3).is_some();
                record.script() != last.script()
                    || rises && (is_latin || is_inverted)
                    || accented > 3
            }
            kind if kind.is_alphabetic() && !previous.is_ascii() => match last_kind {
                Kind::Symbol | Kind::Unit => !('Α'..='ω').contains(&character),
                Kind::Closing => true,
                Kind::Opening | Kind::Quote | Kind::Digit | Kind::Frame => before.is_alphabetic(),
                _ => false,
            },
            Kind::Symbol | Kind::Opening => !character.is_ascii() && last_kind.is_alphabetic(),
            Kind::Frame => !matches!(character, '│' | '║') && last_kind.is_alphabetic(),
            _ => false,
        };
        if is_odd {
            return false;
        }
        (before, last, previous) = (last_kind, record, character);
    }
    true
}

fn latin() -> u8 {
    record('a').script()
}

/// How many characters of `word` stand where no writer puts them, though the model forgives it: an
/// invisible or combining one on a Latin letter or on nothing, or a small letter after capitals.
pub(super) fn strays(word: &str) -> usize {
    let (mut last, mut capitals) = (record(' '), 0);
    let is_stray = |character: char| {
        let record = record(character);
        if record.kind() == Kind::Mark {
            let is_on_latin = last.script() == latin() && last.kind().is_letter();
            let is_direction = matches!(character, '\u{200E}' | '\u{200F}') && !is_on_latin;
            return !TONES.contains(&character)
                && !is_direction
                && (is_on_latin || last.kind() == Kind::Space);
        }
        let ends_capitals = capitals >= 2
            && !character.is_ascii()
            && matches!(record.kind(), Kind::Lower | Kind::Caseless);
        (last, capitals) = (record, if character.is_ascii_uppercase() { capitals + 1 } else { 0 });
        ends_capitals && character != 'ß'
    };
    word.chars().map(is_stray).filter(|&it| it).count()
}

/// Whether letters of two alphabets touch in `word`.
pub(super) fn mixes_scripts(word: &str) -> bool {
    let records = word.chars().map(record);
    records.clone().zip(records.skip(1)).any(|(left, right)| {
        left.kind().is_alphabetic()
            && right.kind().is_alphabetic()
            && left.script() != right.script()
    })
}

/// The letters that alphabets add to the Latin one, which people list to show or test them.
const ADDITIONS: [&str; 14] = [
    "äöüß",
    "åäöæø",
    "áéíóúñü",
    "àâæçéèêëîïôœùûüÿ",
    "áâãàçéêíóôõú",
    "áðéíóúýþæö",
    "ąćęłńóśźż",
    "áčďéěíňóřšťúůýžäĺľôŕ",
    "çğıöşü",
    "áéíóöőúüű",
    "ăâîșțşţ",
    "ąčęėįšųūžāēģīķļņ",
    "õäöüšž",
    "àèéìòù",
];

/// Whether `words` only list characters: singly, in order, in both cases, or as a national set.
pub(super) fn is_inventory(words: &[&str]) -> bool {
    let listed = |word: &&str| word.chars().filter(|it| !it.is_ascii()).collect::<String>();
    let words: Vec<String> = words.iter().take(32).map(listed).collect();
    let folded: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    let characters = || words.iter().flat_map(|word| word.chars());

    let steps = words.iter().flat_map(|word| word.chars().zip(word.chars().skip(1)));
    let rises =
        steps.clone().filter(|&(left, right)| (1..16).contains(&(right as i32 - left as i32)));
    let is_ordered = steps.clone().count() >= 4 && rises.count() * 10 >= steps.count() * 8;

    let is_shown_twice = |index: usize| {
        (0..words.len()).any(|other| folded[other] == folded[index] && words[other] != words[index])
    };
    let is_national = |word: &str| {
        let is_distinct = word.char_indices().all(|(at, letter)| !word[..at].contains(letter));
        is_distinct && ADDITIONS.iter().any(|set| word.chars().all(|letter| set.contains(letter)))
    };
    let is_listed = |index: usize| {
        words[index].chars().count() == 1 || is_national(&folded[index]) || is_shown_twice(index)
    };
    // Nobody shows a sign that cannot be seen, and seldom box drawing whose lines do not meet.
    let is_invisible = |it: char| it.is_control() || it == '\u{AD}';
    let is_sign = |it: char| !is_letter(it) && !is_invisible(it) || "µπΩƒ".contains(it);
    let are_few_signs = characters().count() <= 10
        && characters().all(is_sign)
        && words.iter().map(|word| broken_frames(word)).sum::<usize>() < 2;
    is_ordered || are_few_signs || (0..words.len()).all(is_listed)
}

/// How many letters of `old` would be signs in `new`. An apostrophe between letters is not counted.
pub(super) fn letters_lost(old: &str, new: &str) -> usize {
    let letters = |word: &str| word.chars().filter(|&it| is_letter(it)).count();
    let apostrophes = new.trim_matches(|it: char| !it.is_alphabetic()).matches('’').count();
    letters(old).saturating_sub(letters(new) + apostrophes)
}

/// How many neighbours in `text` are box drawing whose lines do not meet.
pub(super) fn broken_frames(text: &str) -> usize {
    let arm = |character, [none, single, double]: [&str; 3]| {
        [none, single, double].iter().position(|set| set.contains(character))
    };
    let right = ["│║┐┘┤╕╖╗╛╜╝╡╢╣", "─┌└├┬┴┼╓╙╟╥╨╫", "═╒╔╘╚╞╠╤╦╧╩╪╬"];
    let left = ["│║┌└├╒╓╔╘╙╚╞╟╠", "─┐┘┤┬┴┼╖╜╢╥╨╫", "═╕╗╛╝╡╣╤╦╧╩╪╬"];
    // All of them start with this byte.
    if !text.as_bytes().contains(&0xE2) {
        return 0;
    }
    let pairs = text.chars().zip(text.chars().skip(1)).filter(|pair| ('─'..='╬').contains(&pair.0));
    pairs
        .filter(|pair| {
            arm(pair.0, right).zip(arm(pair.1, left)).is_some_and(|(one, other)| one != other)
        })
        .count()
}

/// How many percent of the characters in `words` repeat the one before, ASCII signs aside.
pub(super) fn repetition(words: &[&str]) -> i32 {
    let characters =
        words.iter().flat_map(|word| word.chars()).filter(|it| !it.is_ascii_punctuation());
    let pairs = characters.clone().zip(characters.clone().skip(1));
    let repeats = pairs.filter(|pair| pair.0 == pair.1 && !pair.0.is_ascii());
    (100 * repeats.count() / characters.count().max(1)) as i32
}

/// How many signs there are in `text` that a decoder has lost bytes.
pub(super) fn losses(text: &str) -> usize {
    let is_inside_word = |&(at, _): &(usize, &str)| {
        text[..at].ends_with(|it: char| !it.is_ascii())
            && text[at + 1..].starts_with(|it: char| !it.is_ascii() || it.is_ascii_alphabetic())
    };
    text.matches('\u{FFFD}').count() + text.match_indices('?').filter(is_inside_word).count()
}

pub(super) fn is_letter(character: char) -> bool {
    record(character).kind().is_letter()
}

/// Whether `character` is a letter of a script that puts spaces between words.
pub(super) fn is_alphabetic(character: char) -> bool {
    record(character).kind().is_alphabetic()
}
