//! What the model knows of a character, whatever the language.

/// The part that a character plays in running text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Lower,
    Upper,
    /// A letter or vowel sign of a script without case.
    Caseless,
    /// A Chinese, Japanese or Korean letter.
    Wide,
    /// An accent or control that a word can be spelled without.
    Mark,
    Digit,
    Space,
    /// Punctuation that comes before a word.
    Opening,
    /// Punctuation that comes after a word.
    Closing,
    /// Punctuation that may come on either side.
    Quote,
    /// Punctuation that may stand between letters.
    Joiner,
    /// A sign that goes with numbers or names: `€`, `°`, `®`.
    Unit,
    Symbol,
    /// Box drawing.
    Frame,
    WidePunctuation,
    /// A control, an unassigned or private code point, or U+FFFD.
    Invalid,
}

impl Kind {
    /// How many kinds of letter there are.
    pub const LETTERS: u8 = 4;
    pub const ALL: [Self; 16] = {
        use Kind::*;
        [
            Lower,
            Upper,
            Caseless,
            Wide,
            Mark,
            Digit,
            Space,
            Opening,
            Closing,
            Quote,
            Joiner,
            Unit,
            Symbol,
            Frame,
            WidePunctuation,
            Invalid,
        ]
    };

    pub fn is_letter(self) -> bool {
        self <= Self::Wide
    }

    /// Whether this is a letter of a script that puts spaces between words or phrases.
    pub fn is_alphabetic(self) -> bool {
        self < Self::Wide
    }
}

/// Records are stored in blocks of this many code points, and equal blocks once.
pub const BLOCK: usize = 16;
/// The first code point without a record of its own.
pub const LIMIT: usize = 0x3_3480;
/// The script of characters that go with any.
pub const ANY_SCRIPT: u8 = 0;

/// One character's entry, packed.
#[derive(Clone, Copy, Debug)]
pub struct Record(pub u32);

impl Record {
    pub fn kind(self) -> Kind {
        Kind::ALL[(self.0 & 15) as usize]
    }

    /// A number that letters of one script share.
    pub fn script(self) -> u8 {
        (self.0 >> 4 & 127) as u8
    }

    /// The cost in bits: of a letter in a language that lacks it, or of any other character among
    /// all that are not letters.
    pub fn bits(self) -> i16 {
        (self.0 >> 11 & 31) as i16
    }

    /// The form that n-grams spell `character` in: lower case and full width.
    pub fn fold(self, character: char) -> u32 {
        u32::from(character) ^ if self.kind().is_letter() { self.0 >> 16 } else { 0 }
    }

    /// The character's row and column in the [table of transitions](super::transition).
    #[inline(always)]
    pub fn class(self, character: char) -> u8 {
        match character {
            _ if !self.kind().is_letter() => (self.0 >> 16) as u8,
            ..'\u{80}' => character as u8,
            ..'\u{300}' => self.kind() as u8,
            _ => self.kind() as u8 + Kind::LETTERS,
        }
    }
}

/// The tone marks that windows-1258 writes after a Vietnamese vowel.
pub const TONES: [char; 5] = ['\u{300}', '\u{301}', '\u{303}', '\u{309}', '\u{323}'];

/// Each Vietnamese vowel, and what it makes with each of [`TONES`].
pub const TONED_VOWELS: [(char, [char; 5]); 12] = [
    ('a', ['à', 'á', 'ã', 'ả', 'ạ']),
    ('ă', ['ằ', 'ắ', 'ẵ', 'ẳ', 'ặ']),
    ('â', ['ầ', 'ấ', 'ẫ', 'ẩ', 'ậ']),
    ('e', ['è', 'é', 'ẽ', 'ẻ', 'ẹ']),
    ('ê', ['ề', 'ế', 'ễ', 'ể', 'ệ']),
    ('i', ['ì', 'í', 'ĩ', 'ỉ', 'ị']),
    ('o', ['ò', 'ó', 'õ', 'ỏ', 'ọ']),
    ('ô', ['ồ', 'ố', 'ỗ', 'ổ', 'ộ']),
    ('ơ', ['ờ', 'ớ', 'ỡ', 'ở', 'ợ']),
    ('u', ['ù', 'ú', 'ũ', 'ủ', 'ụ']),
    ('ư', ['ừ', 'ứ', 'ữ', 'ử', 'ự']),
    ('y', ['ỳ', 'ý', 'ỹ', 'ỷ', 'ỵ']),
];
