//! Reverses one misreading in one word, wherever the bytes allow it.
//!
//! Nothing here judges whether the result is better.

use std::collections::VecDeque;
use std::ops::Range;

use super::Misreading;
use super::charset::{Reader, wide_character};
use crate::Encoding;

/// A [`Misreading`], with its reader's tables at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hypothesis {
    pub written_in: Encoding,
    pub reader: Reader,
}

impl Hypothesis {
    pub(super) fn utf8(reader: Reader) -> Self {
        Self { written_in: Encoding::UTF_8, reader }
    }

    pub(super) fn misreading(self) -> Misreading {
        Misreading { written_in: self.written_in, read_as: self.reader.encoding() }
    }

    pub(super) fn is_utf8(self) -> bool {
        self.written_in == Encoding::UTF_8
    }

    /// The meaning of each byte, if both encodings have one byte to a character.
    pub(super) fn byte_table(self) -> Option<&'static [char; 256]> {
        self.written_in.byte_table().filter(|_| self.reader.is_single_byte())
    }

    /// Whether both encodings have `character` at the same place.
    pub(super) fn keeps(self, character: char) -> bool {
        match self.byte_table() {
            Some(table) => table[usize::from(self.reader.inverse()(character))] == character,
            None => self.written_in == self.reader.encoding(),
        }
    }
}

/// A stretch of a word that reads differently once the misreading is undone.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// Where it is in the line.
    pub span: Range<usize>,
    /// Where its other reading is in [`Undoer::text`].
    pub text: Range<usize>,
    /// How many characters other than ASCII that reading has.
    pub decoded: usize,
    pub lost: usize,
}

/// One byte that the wrong decoder was given, or a character that gives none back.
#[derive(Clone, Copy)]
struct Cell {
    content: Content,
    /// Where its character starts in the line; `None` for the second byte of one.
    start: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Byte(u8),
    /// U+FFFD, which the wrong decoder wrote in place of a byte or two.
    Lost,
    /// A character that the wrong decoder cannot have written.
    Foreign,
}

impl Content {
    fn may_be_lost(self) -> bool {
        matches!(self, Self::Lost | Self::Byte(b'?'))
    }

    fn continues_utf8(self) -> bool {
        matches!(self, Self::Byte(0x80..=0xBF))
    }
}

/// What the right decoder makes of the next cells, and how many it takes.
enum Read {
    Character(char, usize),
    Lost(usize),
    Invalid,
}

/// The pieces of a line under one hypothesis.
#[derive(Default)]
pub(super) struct Undoer {
    cells: Vec<Cell>,
    pub text: String,
    pub pieces: VecDeque<Piece>,
}

impl Undoer {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.pieces.clear();
    }

    /// Adds the pieces of `word`. Returns whether the hypothesis accounts for all of it.
    pub(super) fn undo(&mut self, line: &str, word: Range<usize>, hypothesis: Hypothesis) -> bool {
        self.spell(line, word, hypothesis.reader);
        let encoding = hypothesis.written_in;
        if hypothesis.is_utf8() {
            self.decode(line, read_utf8)
        } else if let Some(table) = encoding.byte_table() {
            self.decode(line, |cells| read_single_byte(table, cells))
        } else {
            self.decode(line, |cells| read_double_byte(encoding, cells))
        }
    }

    /// Fills `cells` with the word's bytes, and one more that marks its end.
    fn spell(&mut self, line: &str, word: Range<usize>, reader: Reader) {
        let inverse = reader.inverse();
        self.cells.clear();
        for (offset, character) in line[word.clone()].char_indices() {
            let code = inverse(character);
            let [first, second] = code.to_le_bytes();
            let content = match character {
                char::REPLACEMENT_CHARACTER => Content::Lost,
                _ if code == 0 => Content::Foreign,
                _ => Content::Byte(first),
            };
            self.cells.push(Cell { content, start: Some(word.start + offset) });
            if second != 0 {
                self.cells.push(Cell { content: Content::Byte(second), start: None });
            }
        }
        self.cells.push(Cell { content: Content::Foreign, start: Some(word.end) });
    }

    fn decode(&mut self, line: &str, read: impl Fn(&[Cell]) -> Read) -> bool {
        let (mut at, mut accounted) = (0, true);
        while let [first, _, ..] = self.cells[at..] {
            let Some(start) = first.start else {
                at += 1;
                continue;
            };
            let (piece, next) = self.longest_piece(line, start, at, &read);
            let source = &line[piece.span.clone()];
            let reaches_end = next == self.cells.len() - 1;
            // Alone, what looks like the remains of a character is as likely a plain accented letter.
            let is_marked = source.contains('\u{FFFD}')
                || source.chars().filter(|it| !it.is_ascii()).count() > 1 && source.contains('?');
            let has_remains = piece.lost > 0 && is_marked;
            accounted &= reaches_end && (piece.decoded > 0 || piece.lost == 0 || has_remains);
            if has_remains || piece.decoded > 0 && *source != self.text[piece.text.clone()] {
                self.pieces.push_back(piece);
            } else {
                self.text.truncate(piece.text.start);
            }
            at = if reaches_end { next } else { next + 1 };
        }
        accounted
    }

    /// Decodes from cell `at`, to the last place where characters end in both readings.
    fn longest_piece(
        &mut self,
        line: &str,
        start: usize,
        mut at: usize,
        read: impl Fn(&[Cell]) -> Read,
    ) -> (Piece, usize) {
        let text = self.text.len()..self.text.len();
        let mut piece = Piece { span: start..start, text, decoded: 0, lost: 0 };
        let (mut next, mut decoded, mut lost) = (at, 0, 0);
        loop {
            match read(&self.cells[at..]) {
                Read::Character(character, length) => {
                    self.text.push(character);
                    decoded += usize::from(!character.is_ascii());
                    at += length;
                }
                Read::Lost(length) => {
                    // The remains stay as they are, unless they share a character with good bytes.
                    let remains = self.cells[at].start.zip(self.cells[at + length].start);
                    self.text.push_str(remains.map_or("\u{FFFD}", |(from, to)| &line[from..to]));
                    lost += 1;
                    at += length;
                }
                Read::Invalid => break,
            }
            if let Some(end) = self.cells[at].start {
                piece = Piece {
                    span: start..end,
                    text: piece.text.start..self.text.len(),
                    decoded,
                    lost,
                };
                next = at;
            }
        }
        self.text.truncate(piece.text.end);
        (piece, next)
    }
}

fn read_utf8(cells: &[Cell]) -> Read {
    let following = |most: usize, wanted: fn(Content) -> bool| {
        cells[1..].iter().take(most).take_while(|cell| wanted(cell.content)).count()
    };
    let (lead, length) = match cells[0].content {
        Content::Lost => return Read::Lost(1 + following(3, Content::continues_utf8)),
        Content::Byte(b'?') if cells[1].content.continues_utf8() => {
            return Read::Lost(1 + following(3, Content::continues_utf8));
        }
        Content::Byte(byte @ ..0x80) => return Read::Character(byte.into(), 1),
        Content::Byte(lead @ 0xC2..=0xF4) => (lead, lead.leading_ones() as usize),
        _ => return Read::Invalid,
    };
    let present = 1 + following(length - 1, Content::continues_utf8);
    if present < length {
        let torn = cells.len() == present + 1 && cells[present - 1].start.is_some();
        if !torn && !cells[present].content.may_be_lost() {
            return Read::Invalid;
        }
        return Read::Lost(1 + following(length - 1, |it| it.continues_utf8() || it.may_be_lost()));
    }
    let code = cells[1..length].iter().fold(u32::from(lead & 0x7F >> length), |code, cell| {
        let Content::Byte(byte) = cell.content else { unreachable!("it continues UTF-8") };
        code << 6 | u32::from(byte & 0x3F)
    });
    match char::from_u32(code) {
        Some(character) if character.len_utf8() == length && is_in_use(character) => {
            Read::Character(character, length)
        }
        _ => Read::Invalid,
    }
}

/// Ten planes of Unicode are empty and two are private, so bytes that lead there do so by chance.
fn is_in_use(character: char) -> bool {
    matches!(character, '\0'..='\u{3FFFF}' | '\u{E0000}'..='\u{E01EF}')
}

fn read_single_byte(table: &[char; 256], cells: &[Cell]) -> Read {
    match cells[0].content {
        Content::Byte(byte) => match table[usize::from(byte)] {
            char::REPLACEMENT_CHARACTER | '\u{80}'..='\u{9F}' => Read::Invalid,
            character => Read::Character(character, 1),
        },
        Content::Lost => Read::Lost(1),
        Content::Foreign => Read::Invalid,
    }
}

fn read_double_byte(encoding: Encoding, cells: &[Cell]) -> Read {
    let next = cells.get(1).map_or(Content::Foreign, |cell| cell.content);
    match (cells[0].content, next) {
        (Content::Lost, Content::Byte(0x40..) | Content::Lost) => Read::Lost(2),
        (Content::Lost, _) => Read::Lost(1),
        // Only Shift_JIS starts everyday characters with the bytes that code pages lack.
        (Content::Byte(b'?'), Content::Byte(b'?' | 0x80..)) if encoding == Encoding::SHIFT_JIS => {
            Read::Lost(2)
        }
        (Content::Byte(byte @ ..0x80), _) => Read::Character(byte.into(), 1),
        (Content::Byte(lead), _) => match (wide_character(encoding, &[lead]), next) {
            (Some(character), _) => Read::Character(character, 1),
            (None, _) if next.may_be_lost() => Read::Lost(2),
            (None, Content::Byte(trail)) => wide_character(encoding, &[lead, trail])
                // The astral ideographs of Big5 are too rare to be what was meant.
                .filter(|character| character.len_utf16() == 1)
                .map_or(Read::Invalid, |character| Read::Character(character, 2)),
            (None, _) => Read::Invalid,
        },
        (Content::Foreign, _) => Read::Invalid,
    }
}
