//! Reverses one misreading in a line, wherever the bytes allow it.
//!
//! Nothing here judges whether the result is better.

use std::cell::OnceCell;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::charset::{Charset, Hypothesis, utf8_length};
use super::pairs::PairTable;
use super::restore::Restorer;
use super::words::is_separator;
use crate::Encoding;
use crate::simd::into_text;

/// A way to mend a line.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// The misreadings that it undoes, the latest first. Nearly always there is one.
    pub chain: ArrayVec<Hypothesis, 3>,
    pub edits: Vec<Edit>,
    /// Whether the misreadings explain the whole line.
    pub is_whole: bool,
}

/// New text for a span of the line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Edit {
    pub span: Range<usize>,
    pub text: String,
    pub lost: usize,
    pub restored: usize,
}

/// Undoes `chain` in each of `spans`, if every character there allows it. This is many times faster
/// than [`undo`], and gives the same text.
pub(super) fn undo_exactly(
    line: &str,
    spans: impl Iterator<Item = Range<usize>>,
    chain: &[Hypothesis],
) -> Option<Candidate> {
    let mut edits = Vec::with_capacity(1);
    for span in spans {
        let first = reread(&line[span.clone()], chain[0])?;
        let text = chain[1..].iter().try_fold(first, |text, &next| reread(&text, next))?;
        if text != line[span.clone()] {
            edits.push(Edit { span, text, ..Edit::default() });
        }
    }
    let chain = chain.iter().copied().collect();
    (!edits.is_empty()).then_some(Candidate { chain, edits, is_whole: true })
}

/// `text` with one misreading undone, if every character allows it.
pub(super) fn reread(text: &str, Hypothesis { writer, reader }: Hypothesis) -> Option<String> {
    let bytes = reader.unread(text)?;
    if writer == Charset::UTF_8 {
        return into_text(bytes);
    }
    let (text, malformed) = writer.encoding().decode_counting(&bytes);
    (malformed == 0).then(|| text.into_owned())
}

/// Undoes `hypothesis` in each word, or part of a word, that allows it.
pub(super) fn undo(line: &str, hypothesis: Hypothesis, pairs: PairTable) -> Option<Candidate> {
    let cells = cells(line.char_indices(), line.len(), hypothesis.reader);
    let mut undoer = Undoer {
        line,
        hypothesis,
        pairs,
        cells: &cells,
        restorer: OnceCell::new(),
        text: String::with_capacity(2 * line.len()),
    };
    let (mut edits, mut is_whole, mut at) = (Vec::new(), true, 0);
    while at + 1 < cells.len() {
        let edit;
        (edit, at) = undoer.longest_edit(at);
        edits.extend(edit);
        // What stopped the edit stays as it is.
        if let [stop, _, ..] = cells[at..] {
            is_whole &= stop.source.is_ascii();
            undoer.text.push(stop.source);
            at += 1 + usize::from(cells[at + 1].start.is_none());
        }
    }
    let changes = edits.iter().any(|edit| edit.text != line[edit.span.clone()]);
    changes.then(|| Candidate { chain: [hypothesis].into_iter().collect(), edits, is_whole })
}

/// One byte that the wrong decoder was given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// Zero if the decoder cannot have written `source`.
    pub byte: u8,
    /// The character that it became.
    pub source: char,
    /// Where that starts in the line; `None` for the second byte of a character.
    pub start: Option<usize>,
}

impl Cell {
    pub(super) fn continues_utf8(self) -> bool {
        matches!(self.byte, 0x80..=0xBF)
    }

    /// Whether this is what decoders write for a byte that they do not know.
    pub(super) fn is_replacement(self) -> bool {
        matches!(self.source, '\u{FFFD}' | '?')
    }

    /// Whether it may stand in a lost byte's place. Programs turn no-break spaces into spaces.
    pub(super) fn is_stand_in(self) -> bool {
        self.is_replacement() || self.source == ' '
    }
}

/// The bytes that `reader` makes `text` from, and an empty cell that marks its `end`.
pub(super) fn cells(
    text: impl Iterator<Item = (usize, char)>,
    end: usize,
    reader: Charset,
) -> Vec<Cell> {
    let (inverse, mut cells) = (reader.inverse(), Vec::with_capacity(end + 1));
    for (start, source) in text {
        let [first, second] = inverse(source).to_le_bytes();
        cells.push(Cell { byte: first, source, start: Some(start) });
        if second != 0 {
            cells.push(Cell { byte: second, source, start: None });
        }
    }
    cells.push(Cell { byte: 0, source: '\n', start: Some(end) });
    cells
}

struct Undoer<'a> {
    line: &'a str,
    hypothesis: Hypothesis,
    pairs: PairTable,
    cells: &'a [Cell],
    restorer: OnceCell<Restorer>,
    /// The line so far, as it would read.
    text: String,
}

impl Undoer<'_> {
    /// Reads from cell `at` to the end of the word, or else to the last place where characters end
    /// in both readings. Gives the edit, unless it is idle, and the cell after it.
    fn longest_edit(&mut self, mut at: usize) -> (Option<Edit>, usize) {
        let (cells, writer) = (self.cells, self.hypothesis.writer);
        let (start, text_start) = (cells[at].start.unwrap_or_default(), self.text.len());
        let (table, mut decoded, mut lost, mut restored) =
            (writer.encoding().byte_table(), 0, 0, 0);
        let mut reached = (at, start, text_start, 0, 0, 0);
        while !is_separator(cells[at].byte) || cells[at].is_replacement() {
            match read(writer, table, &cells[at..]) {
                Read::Character(character, length) => {
                    self.text.push(character);
                    decoded += usize::from(!character.is_ascii());
                    at += length;
                }
                Read::Gap(length) => {
                    let gap = at..at + length;
                    if let Some(text) = self.restore(gap.clone()) {
                        self.text.push_str(&text);
                        restored += 1;
                    } else if decoded > 0 || self.is_marked(gap.clone()) {
                        // The remains stay, unless they share a character with good bytes.
                        let remains = cells[gap.start].start.zip(cells[gap.end].start);
                        self.text.push_str(remains.map_or("\u{FFFD}", |(a, b)| &self.line[a..b]));
                        lost += 1;
                    } else {
                        break;
                    }
                    at = gap.end;
                }
                Read::Invalid => break,
            }
            if let Some(end) = cells[at].start {
                reached = (at, end, self.text.len(), decoded, lost, restored);
            }
        }
        let (at, end, text_end, decoded, lost, restored) = reached;
        self.text.truncate(text_end);
        let text = &self.text[text_start..];
        let is_idle = lost == 0 && (decoded + restored == 0 || *text == self.line[start..end]);
        ((!is_idle).then(|| Edit { span: start..end, text: text.into(), lost, restored }), at)
    }

    fn restore(&self, gap: Range<usize>) -> Option<String> {
        /// How much text on each side helps to choose a lost byte, in bytes.
        const CONTEXT: usize = 32;
        let Hypothesis { writer, reader } = self.hypothesis;
        if writer != Charset::UTF_8 || !reader.is_single_byte() {
            return None;
        }
        let before = self.text.ceil_char_boundary(self.text.len().saturating_sub(CONTEXT));
        let (mut after, mut at) = (String::new(), gap.end);
        while at < gap.end + CONTEXT / 2
            && let Read::Character(character, length) = read_utf8(&self.cells[at..])
        {
            after.push(character);
            at += length;
        }
        let restorer = self.restorer.get_or_init(|| Restorer::new(self.cells, reader, self.pairs));
        restorer.restore(&self.cells[gap.start..=gap.end], &self.text[before..], &after)
    }

    /// Whether a gap is surely the remains of a character. Alone, a lead byte is as likely an
    /// accented letter, and `?` a question mark.
    fn is_marked(&self, gap: Range<usize>) -> bool {
        let is_cut = matches!(self.cells[gap.end].source, '\r' | '\n') && !self.text.is_ascii();
        let gap = &self.cells[gap];
        let others = gap.iter().filter(|cell| !cell.source.is_ascii()).count();
        is_cut && gap[0].byte == 0xC3
            || gap.iter().any(|cell| cell.source == '\u{FFFD}' || cell.source == '?' && others > 1)
    }
}

/// What the right decoder makes of the next cells, and how many it takes.
pub(super) enum Read {
    Character(char, usize),
    /// What may be a character that has lost bytes.
    Gap(usize),
    Invalid,
}

/// Reads the next character in `writer`, whose `table` is passed so that it is found only once.
#[inline(always)]
pub(super) fn read(writer: Charset, table: Option<&[char; 256]>, cells: &[Cell]) -> Read {
    match (table, cells[0]) {
        (None, _) if writer == Charset::UTF_8 => read_utf8(cells),
        (None, _) => read_double_byte(writer, cells),
        (Some(_), Cell { source: '\u{FFFD}', .. }) => Read::Gap(1),
        (Some(table), cell) => match table[usize::from(cell.byte)] {
            '\0' | '\u{80}'..='\u{9F}' | '\u{FFFD}' => Read::Invalid,
            character => Read::Character(character, 1),
        },
    }
}

fn read_utf8(cells: &[Cell]) -> Read {
    let count = |from: usize, to: usize, wanted: fn(Cell) -> bool| {
        cells.iter().take(to).skip(from).take_while(|&&cell| wanted(cell)).count()
    };
    let first = cells[0];
    if first.source == '\u{FFFD}' || first.source == '?' && cells[1].continues_utf8() {
        return Read::Gap(1 + count(1, 4, Cell::continues_utf8));
    }
    let length = match (first.byte, utf8_length(first.byte)) {
        (ascii @ 1..0x80, _) => return Read::Character(ascii.into(), 1),
        (_, 0) => return Read::Invalid,
        (_, length) => length,
    };
    if first.byte == 0xED
        && let Some(character) = surrogate_pair(cells)
    {
        return Read::Character(character, 6);
    }
    let present = 1 + count(1, length, Cell::continues_utf8);
    if present == length {
        let mut bytes = [0; 4];
        bytes.iter_mut().zip(cells).for_each(|(byte, cell)| *byte = cell.byte);
        let character = str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next());
        return character.map_or(Read::Invalid, |character| Read::Character(character, length));
    }
    let next = cells[present];
    if next.is_replacement() {
        Read::Gap(1 + count(1, length, |cell| cell.continues_utf8() || cell.is_replacement()))
    } else if next.source == ' '
        && present + count(present, length, |cell| cell.continues_utf8() || cell.source == ' ')
            == length
    {
        Read::Gap(length)
    } else if present + 1 == length || matches!(next.source, '\r' | '\n') {
        Read::Gap(present)
    } else {
        Read::Invalid
    }
}

/// A character beyond U+FFFF as CESU-8 has it: each half of its UTF-16 in three bytes.
fn surrogate_pair(cells: &[Cell]) -> Option<char> {
    // The second byte of an emoji is A0, which may have been flattened to a space.
    let [
        0xED,
        high @ (0xA0..=0xAF | b' '),
        b @ 0x80..=0xBF,
        0xED,
        low @ 0xB0..=0xBF,
        d @ 0x80..=0xBF,
    ] = cells.first_chunk()?.map(|cell| cell.byte)
    else {
        return None;
    };
    let ten_bits = |four: u8, six: u8| u32::from(four & 0xF) << 6 | u32::from(six & 0x3F);
    char::from_u32(0x1_0000 + (ten_bits(high, b) << 10 | ten_bits(low, d)))
}

fn read_double_byte(writer: Charset, cells: &[Cell]) -> Read {
    let is_shift_jis = writer.encoding() == Encoding::SHIFT_JIS;
    let &[first, next, ..] = cells else { return Read::Invalid };
    if first.source == '\u{FFFD}' {
        return Read::Gap(1 + usize::from(next.byte >= 0x40 || next.source == '\u{FFFD}'));
    }
    match (first.byte, next.byte) {
        (0, _) => Read::Invalid,
        // Only Shift_JIS starts everyday characters with the bytes that code pages lack.
        (b'?', b'?' | 0x80..) if is_shift_jis => Read::Gap(2),
        (ascii @ ..0x80, _) => Read::Character(ascii.into(), 1),
        (single @ 0xA1..=0xDF, _) if is_shift_jis => {
            writer.character(single, 0).map_or(Read::Invalid, |kana| Read::Character(kana, 1))
        }
        _ if next.is_replacement() => Read::Gap(2),
        (_, ..0x40) => Read::Invalid,
        (lead, trail) => {
            writer.character(lead, trail).map_or(Read::Invalid, |found| Read::Character(found, 2))
        }
    }
}
