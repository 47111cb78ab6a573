//! Writes text as its author would have in a legacy encoding.

use std::collections::HashMap;

use bukva::Encoding;
use unicode_normalization::UnicodeNormalization;

/// What each character becomes in each encoding, as far as it has been asked.
#[derive(Default)]
pub struct Spelling(HashMap<(Encoding, char), Option<String>>);

impl Spelling {
    /// `line` with a stand-in for each sign that `encoding` lacks, unless it lacks a letter.
    pub fn respell(&mut self, line: &str, encoding: Encoding) -> Option<String> {
        let mut spelled = String::new();
        for character in line.chars() {
            let known = self.0.entry((encoding, character));
            spelled += known.or_insert_with(|| spell(character, encoding)).as_ref()?;
        }
        Some(spelled)
    }
}

fn spell(character: char, encoding: Encoding) -> Option<String> {
    let stand_in = match character {
        '‘' | '’' => "'".to_owned(),
        '“' | '”' | '„' | '«' | '»' => "\"".to_owned(),
        '–' | '—' => "-".to_owned(),
        '…' => "...".to_owned(),
        'μ' => "µ".to_owned(),
        'ș' => "ş".to_owned(),
        'ț' => "ţ".to_owned(),
        'ş' => "ș".to_owned(),
        'ţ' => "ț".to_owned(),
        'ی' => "ي".to_owned(),
        'ک' => "ك".to_owned(),
        'і' if encoding == Encoding::IBM866 => "i".to_owned(),
        _ if character.is_whitespace() => " ".to_owned(),
        _ if !character.is_alphabetic() => String::new(),
        _ => with_tone_apart(character),
    };
    let mut forms = [character.to_string(), stand_in].into_iter();
    forms.find(|form| encoding.encode(form).is_ok()).or_else(|| shaped(character, encoding))
}

/// A Vietnamese vowel and then its tone, as windows-1258 needs them.
fn with_tone_apart(letter: char) -> String {
    let is_tone = |mark: &char| "\u{300}\u{301}\u{303}\u{309}\u{323}".contains(*mark);
    let (tone, vowel): (String, String) = letter.nfd().partition(is_tone);
    vowel.nfc().chain(tone.chars()).collect()
}

/// A presentation form of an Arabic letter, which is all that IBM864 and CP1006 have.
fn shaped(letter: char, encoding: Encoding) -> Option<String> {
    if ![Encoding::IBM864, Encoding::CP1006].contains(&encoding) {
        return None;
    }
    let repertoire = encoding.decode(&Vec::from_iter(0x80..=0xff)).into_owned();
    repertoire.chars().rev().find(|form| form.nfkc().eq([letter])).map(String::from)
}
