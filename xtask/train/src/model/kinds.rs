//! The part that a character plays in text. It groups the counts of rare signs with common ones.

use bukva::training::schema::character::Kind::{self, *};
use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

/// The signs whose use in text is not what their category in Unicode suggests.
const EXCEPTIONS: &[(Kind, &str)] = &[
    (Space, "\t\n\r\u{c}<>"),
    (Opening, "¿¡"),
    (Quote, "\""),
    (Joiner, "'/’&=·´`\\@׳״་΄"),
    (Unit, "%°®™ºª²³¹½¼¾№×µ℃±‰′″"),
    (Symbol, "*#•§※¶†‡¤ˆˇƒﬁﬂ\u{f8ff}"),
    (WidePunctuation, "・｡｢｣､･"),
    (Mark, "\u{640}"),
];

/// The kind of any character and, unless it is a letter, roughly how many bits it takes to pick it
/// among the signs of that kind that the training text does not show.
pub fn classify(character: char) -> (Kind, u8) {
    use Category::*;
    if let Some(&(kind, _)) = EXCEPTIONS.iter().find(|(_, members)| members.contains(character)) {
        return (kind, 7);
    }
    let script = character.script();
    let is_wide = matches!(
        script,
        Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul | Script::Bopomofo
    );
    match (character, character.general_category()) {
        ('\u{fffd}', _) => (Invalid, 28),
        (_, PrivateUse) => (Invalid, 26),
        (_, Control | Unassigned | Surrogate) => (Invalid, 30),
        ('ー' | 'ｰ' | '〇' | 'ﾞ' | 'ﾟ', _) => (Wide, 0),
        ('０'..='９', _) => (Digit, 4),
        ('Ａ'..='Ｚ' | 'ａ'..='ｚ', _) => (Digit, 6),
        (_, SpaceSeparator | LineSeparator | ParagraphSeparator) => (Space, 4),
        ('\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff60}', _) if !is_wide => (WidePunctuation, 6),
        ('\u{2500}'..='\u{259f}', _) => (Frame, 6),
        // The arrows and shapes of the East Asian encodings.
        ('←'..='↓' | '■'..='◯', _) => (Symbol, 4),
        // Mathematical alphabets, which also serve as fancy type.
        ('\u{1d400}'..='\u{1d7ff}', _) => (Symbol, 8),
        ('\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}', _) => (Symbol, 5),
        (_, ModifierLetter | OtherLetter) if is_wide => (Wide, 0),
        (_, ModifierLetter) if script == Script::Common => (Joiner, 6),
        (_, LowercaseLetter | UppercaseLetter | OtherLetter) if script == Script::Common => {
            (Symbol, 9)
        }
        (_, LowercaseLetter) => (Lower, 0),
        (_, UppercaseLetter | TitlecaseLetter) => (Upper, 0),
        (_, ModifierLetter | OtherLetter) => (Caseless, 0),
        (_, NonspacingMark | SpacingMark | EnclosingMark) => match script {
            Script::Inherited | Script::Hebrew | Script::Arabic | Script::Cyrillic => (Mark, 6),
            _ => (Caseless, 0),
        },
        (_, Format) => (Mark, 6),
        (_, DecimalNumber) => (Digit, 6),
        (_, OpenPunctuation) => (Opening, 5),
        (_, ClosePunctuation) => (Closing, 6),
        (_, InitialPunctuation | FinalPunctuation) => (Quote, 4),
        (_, DashPunctuation | ConnectorPunctuation) => (Joiner, 5),
        (_, OtherPunctuation) => (Closing, 8),
        (_, CurrencySymbol) | ('\u{2070}'..='\u{209f}' | '\u{2150}'..='\u{215f}', _) => (Unit, 6),
        (_, LetterNumber | OtherNumber | MathSymbol) => (Symbol, 9),
        (_, ModifierSymbol | OtherSymbol) => (Symbol, 10),
    }
}
