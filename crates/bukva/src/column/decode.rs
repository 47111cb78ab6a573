//! Finds the encodings that a column has, and reads each cell in the likeliest of them.

use super::sample::{Sample, is_short};
use super::shapes::Shapes;
use crate::{Encoding, Error, Kind, Sniffer, Source, model};

/// The log2 odds that a cell is in an encoding of one other cell, and not in a new one. Each
/// doubling of such cells adds a bit.
const SHARED_ENCODING_BITS: f32 = 8.0;
/// A further encoding must be this sure on the cells that suggest it, taken together.
const LEAST_CONFIDENCE: f32 = 0.9;
/// It must also have this many different cells, and a hundredth of the sample.
const FEWEST_CELLS: usize = 3;
/// This bounds the time that a column of noise takes.
const MOST_ENCODINGS: usize = 8;

/// Decodes the cells of one column, as plain text.
///
/// ```
/// use bukva::Sniffer;
/// use bukva::column::ColumnDecoder;
///
/// let cells: [&[u8]; 3] = [b"\xcc\xee\xf1\xea\xe2\xe0", b"\xca\xe0\xe7\xe0\xed\xfc", b"\xdf"];
/// let decoder = ColumnDecoder::new(&Sniffer::new(), cells);
/// let mut text = String::new();
/// decoder.decode(cells[2], &mut text)?;
/// assert_eq!(text, "Я");
/// # Ok::<(), bukva::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ColumnDecoder {
    /// Judges a single cell, with the column's encodings as priors.
    sniffer: Sniffer,
    /// The encoding of every cell, if it was named or is one in which ASCII is not itself.
    only: Option<Encoding>,
    groups: Vec<Group>,
    /// The log2 odds that a cell beyond ASCII is UTF-8.
    utf8_bits: f32,
    utf8_shapes: Shapes,
}

/// The cells that are in one legacy encoding.
#[derive(Clone, Debug)]
struct Group {
    encoding: Encoding,
    shapes: Shapes,
}

/// An encoding, and the cells of the sample that are in it.
type Members<'a> = (Encoding, Vec<&'a [u8]>);

impl ColumnDecoder {
    /// Learns from all the `cells` of a column. The sniffer gives the hints, or names the encoding.
    pub fn new<'a>(sniffer: &Sniffer, cells: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let sniffer = sniffer.clone().kind(Kind::Text);
        let sample = Sample::take(cells.into_iter());
        let joined = sniffer.sniff(&sample.first.concat());
        let is_wide = !joined.encoding.is_ascii_based()
            && !sample.first.iter().any(|cell| has_signature(cell));
        let is_only = joined.source == Source::Override
            || joined.source == Source::Detected && is_wide && !joined.is_binary();
        let members = if is_only { Vec::new() } else { find_encodings(&sniffer, &sample.legacy) };
        let group = |(encoding, cells): &Members| Group {
            encoding: *encoding,
            shapes: Shapes::of(cells.iter().copied()),
        };
        Self {
            sniffer: with_priors(&sniffer, &members),
            only: is_only.then_some(joined.encoding),
            groups: members.iter().map(group).collect(),
            utf8_bits: (sample.utf8_count as f32 / sample.legacy_count as f32).log2(),
            utf8_shapes: Shapes::of(sample.utf8.iter().copied()),
        }
    }

    /// Appends the text of one cell. Malformed sequences become U+FFFD.
    ///
    /// # Errors
    /// If the cell is in an encoding that is recognised but cannot be decoded.
    pub fn decode(&self, cell: &[u8], text: &mut String) -> Result<(), Error> {
        if has_signature(cell) {
            text.push_str(&self.sniffer.decode(cell)?.text);
        } else if let Some(encoding) = self.only {
            append(cell, encoding, text);
        } else if let Ok(utf8) = str::from_utf8(cell) {
            match self.rival_of_utf8(utf8) {
                Some(encoding) => _ = append(cell, encoding, text),
                None => text.push_str(utf8),
            }
        } else {
            let start = text.len();
            let is_read = self.group_like(cell).is_some_and(|usual| append(cell, usual, text));
            if !is_read {
                text.truncate(start);
                self.decode_unusual(cell, text)?;
            }
        }
        Ok(())
    }

    fn decode_unusual(&self, cell: &[u8], text: &mut String) -> Result<(), Error> {
        let document = self.sniffer.decode(cell)?;
        match self.groups.first() {
            // A few odd bytes can pass for UTF-16 or for binary data.
            Some(main) if !document.verdict.encoding.is_ascii_based() => {
                append(cell, main.encoding, text);
            }
            _ => text.push_str(&document.text),
        }
        Ok(())
    }

    /// The encoding of the only group that `cell` looks like.
    fn group_like(&self, cell: &[u8]) -> Option<Encoding> {
        let mut like = self.groups.iter().filter(|group| group.shapes.include(cell));
        let first = like.next()?;
        like.next().is_none().then_some(first.encoding)
    }

    /// The legacy encoding of a cell that is valid UTF-8 by chance, as short words in GBK can be.
    fn rival_of_utf8(&self, utf8: &str) -> Option<Encoding> {
        if utf8.is_ascii() {
            return None;
        }
        let cell = utf8.as_bytes();
        let is_rival = |Group { encoding, shapes }: &&Group| {
            let is_like_group = shapes.include(cell);
            if !is_like_group && self.utf8_bits >= 0.0 {
                return false;
            }
            let (legacy, malformed) = encoding.decode_counting(cell);
            // The model cannot choose between `谢` and `л`, but the other cells can.
            let is_chance = (is_like_group || !cell.iter().any(u8::is_ascii_alphabetic))
                && !encoding.is_single_byte()
                && is_short(cell)
                && !self.utf8_shapes.include(cell);
            malformed == 0
                && (is_chance || model::cost(&legacy) + self.utf8_bits < model::cost(utf8))
        };
        self.groups.iter().find(is_rival).map(|group| group.encoding)
    }
}

/// Whether a cell starts with a byte order mark, or may be in ISO-2022.
fn has_signature(cell: &[u8]) -> bool {
    matches!(cell, [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        || cell.contains(&0x1b) && cell.windows(2).any(|pair| pair == b"\x1b$")
}

/// Appends the text, and says whether the bytes were well formed.
fn append(cell: &[u8], encoding: Encoding, text: &mut String) -> bool {
    let Some(table) = encoding.byte_table() else {
        let (decoded, malformed) = encoding.decode_counting(cell);
        text.push_str(&decoded);
        return malformed == 0;
    };
    let mut is_well_formed = true;
    for &byte in cell {
        let character = table[usize::from(byte)];
        is_well_formed &= character != char::REPLACEMENT_CHARACTER;
        text.push(character);
    }
    is_well_formed
}

/// Guesses from all the cells together, then from those that reject the guesses so far, and so on.
fn find_encodings<'a>(sniffer: &Sniffer, cells: &[&'a [u8]]) -> Vec<Members<'a>> {
    let mut members: Vec<Members> = Vec::new();
    let mut others = cells.to_vec();
    while !others.is_empty() && members.len() < MOST_ENCODINGS {
        let guess = sniffer.sniff(&others.join(&b'\n'));
        let is_new = members.iter().all(|(known, _)| *known != guess.encoding);
        let is_sure = guess.confidence >= LEAST_CONFIDENCE
            && others.len() >= FEWEST_CELLS.max(cells.len() / 100);
        if !is_new || !guess.encoding.is_ascii_based() || !(members.is_empty() || is_sure) {
            break;
        }
        members.push((guess.encoding, others));
        others = assign(sniffer, cells, &mut members);
    }
    members.retain(|(_, cells)| !cells.is_empty());
    members.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
    members
}

/// Gives each cell to the first encoding that reads it rightly, and returns those that have none.
fn assign<'a>(sniffer: &Sniffer, cells: &[&'a [u8]], members: &mut [Members<'a>]) -> Vec<&'a [u8]> {
    let sniffer = with_priors(sniffer, members);
    members.iter_mut().for_each(|(_, cells)| cells.clear());
    let mut others = Vec::new();
    for &cell in cells {
        let guess = sniffer.sniff(cell).encoding;
        let agrees =
            |encoding: Encoding| encoding == guess || encoding.decode(cell) == guess.decode(cell);
        match members.iter_mut().find(|(encoding, _)| agrees(*encoding)) {
            Some((_, cells)) => cells.push(cell),
            None => others.push(cell),
        }
    }
    others
}

fn with_priors(sniffer: &Sniffer, members: &[Members]) -> Sniffer {
    members.iter().fold(sniffer.clone(), |sniffer, (encoding, cells)| {
        sniffer.prior(*encoding, SHARED_ENCODING_BITS + (cells.len().max(1) as f32).log2())
    })
}
