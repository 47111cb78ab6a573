//! Makes files in legacy encodings out of the documents of one set.
//!
//! Languages and encodings are drawn as often as the model's priors say that they occur.

use std::collections::BTreeMap;

use bukva::training::schema::language::{
    ALPHABETS_LANE, ENGLISH_LANE, LANGUAGES, OTHER_LANE, WESTERN_LANE,
};
use bukva::training::schema::legacy::{Legacy, STANDARD};

use super::spelling::Spelling;
use crate::corpus::{Document, Genre, Split};
use crate::files;
use crate::model::{is_misread, lanes_of};
use crate::random::Random;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Page,
    Prose,
    Subtitles,
    Table,
    Code,
    Boxes,
    Line,
    /// One to five words.
    Field,
    Capitals,
    /// A few numbers with their signs.
    Amounts,
    /// Random bytes.
    Noise,
}

/// How often each is drawn, in percent.
const SHAPES: [(Shape, f64); 11] = [
    (Shape::Page, 14.0),
    (Shape::Prose, 5.0),
    (Shape::Subtitles, 3.0),
    (Shape::Table, 8.0),
    (Shape::Code, 8.0),
    (Shape::Boxes, 12.0),
    (Shape::Line, 15.0),
    (Shape::Field, 25.0),
    (Shape::Capitals, 5.0),
    (Shape::Amounts, 4.0),
    (Shape::Noise, 1.0),
];
/// The share of pages that have a byte overwritten.
const CORRUPT: f64 = 0.05;

impl Shape {
    pub fn is_whole_file(self) -> bool {
        self <= Self::Boxes
    }
}

pub struct Case {
    pub shape: Shape,
    pub language: String,
    pub encoding: Legacy,
    pub bytes: Vec<u8>,
    /// A bit for each of [`Legacy::ALL`] that gives the right text.
    pub right: u64,
}

impl Case {
    pub fn is_read_by(&self, encoding: Legacy) -> bool {
        self.right >> encoding as u32 & 1 != 0
    }
}

/// The source of cases.
pub struct Generator<'a> {
    /// The documents of each lane and genre.
    pools: BTreeMap<(usize, Genre), Vec<&'a Document>>,
    spelling: Spelling,
    random: Random,
}

impl<'a> Generator<'a> {
    pub fn new(documents: &'a [Document], split: Split) -> Self {
        let mut pools: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for document in
            documents.iter().filter(|document| document.split == split && !is_misread(document))
        {
            let mut lanes = match (document.genre, lanes_of(&document.language)) {
                (Genre::Letters, _) => vec![ALPHABETS_LANE],
                (Genre::Code | Genre::Drawing, _) => vec![ENGLISH_LANE],
                (_, lanes) if lanes.is_empty() => vec![WESTERN_LANE, OTHER_LANE],
                (_, lanes) => lanes,
            };
            if document.genre == Genre::Names
                && LANGUAGES[lanes[0]].cost_of(Legacy::Ibm437).is_some()
            {
                lanes.push(WESTERN_LANE);
            }
            for lane in lanes {
                pools.entry((lane, document.genre)).or_default().push(document);
            }
        }
        Self { pools, spelling: Spelling::default(), random: Random::seeded(&format!("{split:?}")) }
    }

    /// The next `count` cases of the shapes that are `wanted`.
    pub fn draw(&mut self, count: usize, wanted: impl Fn(Shape) -> bool) -> Vec<Case> {
        let shapes: Vec<_> = SHAPES.into_iter().filter(|&(shape, _)| wanted(shape)).collect();
        let rarity = |lane: usize| LANGUAGES[lane].rarity;
        let lanes: Vec<_> = (0..LANGUAGES.len()).map(|lane| (lane, share(rarity(lane)))).collect();
        let mut cases = Vec::new();
        while cases.len() < count {
            let (shape, lane) = (self.random.weighted(&shapes), self.random.weighted(&lanes));
            let usual = Legacy::ALL.into_iter().filter_map(|encoding| {
                let is_unknown_to_browsers = shape == Shape::Page && encoding as usize >= STANDARD;
                let bits =
                    LANGUAGES[lane].cost_of(encoding)? + 6 * i16::from(is_unknown_to_browsers);
                Some((encoding, share(bits)))
            });
            let encoding = self.random.weighted(&usual.collect::<Vec<_>>());
            cases.extend(self.case(shape, lane, encoding));
        }
        cases
    }

    /// Up to `each` files of prose for every pairing of language and encoding, however rare.
    pub fn every_pairing(&mut self, each: usize) -> Vec<Case> {
        let mut cases = Vec::new();
        for (lane, language) in
            LANGUAGES.iter().enumerate().filter(|&(lane, _)| lane != ALPHABETS_LANE)
        {
            for encoding in
                Legacy::ALL.into_iter().filter(|&legacy| language.cost_of(legacy).is_some())
            {
                cases.extend((0..each).filter_map(|_| self.case(Shape::Prose, lane, encoding)));
            }
        }
        cases
    }

    /// Lists of an encoding's own signs or letters, as charts and test strings have them.
    pub fn charts(&mut self, count: usize) -> Vec<Case> {
        let mut cases = self.draw(count, |shape| shape == Shape::Field);
        cases.retain(|case| !case.encoding.is_multi_byte());
        for case in &mut cases {
            let read =
                |encoding: Legacy, bytes: &[u8]| encoding.encoding().decode(bytes).into_owned();
            let (random, wants_letters) = (&mut self.random, case.bytes.len() % 2 == 0);
            let is_wanted = |character: char| {
                character.is_alphabetic() == wants_letters
                    && character > '\u{a0}'
                    && character != '\u{fffd}'
            };
            let bytes: Vec<u8> = (0x80..=0xff)
                .filter(|&byte| read(case.encoding, &[byte]).contains(is_wanted))
                .collect();
            let separator = *random.pick(&[&b" "[..], b" ", b", ", b""]);
            let (mut at, is_in_order) =
                (random.below(bytes.len()), wants_letters || random.chance(0.5));
            let list = (0..2 + random.below(8)).map(|_| {
                at = if is_in_order { (at + 1) % bytes.len() } else { random.below(bytes.len()) };
                vec![bytes[at]]
            });
            case.bytes = list.collect::<Vec<_>>().join(separator);
            case.right = readers(&case.bytes, &read(case.encoding, &case.bytes));
        }
        cases
    }

    /// A case, unless the text is not to be had, or is ASCII or valid UTF-8 in `encoding`.
    fn case(&mut self, shape: Shape, lane: usize, encoding: Legacy) -> Option<Case> {
        if shape == Shape::Noise {
            let length = 16 << self.random.below(6);
            let bytes = (0..length).map(|_| (32 + self.random.below(224)) as u8).collect();
            return Some(Case { shape, language: String::new(), encoding, bytes, right: 0 });
        }
        let (language, text) = self.text(shape, lane, encoding)?;
        let mut bytes = encoding.encoding().encode(&text).ok()?.into_owned();
        str::from_utf8(&bytes).err()?;
        let right = readers(&bytes, &text);
        if shape == Shape::Page && self.random.chance(CORRUPT) {
            let at = self.random.below(bytes.len());
            bytes[at] = 0x80 | self.random.next() as u8;
        }
        (right != 0).then_some(Case { shape, language, encoding, bytes, right })
    }

    fn text(&mut self, shape: Shape, lane: usize, encoding: Legacy) -> Option<(String, String)> {
        use Genre::*;
        let genres: &[Genre] = match (shape, lane) {
            (_, ALPHABETS_LANE) => &[Letters],
            (Shape::Amounts, _) => &[Amounts],
            (Shape::Prose | Shape::Subtitles, _) => &[Prose],
            (Shape::Table, _) => &[Names],
            (Shape::Page, ENGLISH_LANE) => &[Prose, Code],
            (Shape::Code | Shape::Line | Shape::Field, ENGLISH_LANE) => &[Code, Code, Prose],
            (Shape::Boxes, ENGLISH_LANE) => &[Drawing, Messages],
            (Shape::Code | Shape::Boxes, _) => &[Messages],
            (Shape::Page, _) => &[Prose, Prose, Messages],
            _ => &[Prose, Messages, Names],
        };
        let genre = *self.random.pick(genres);
        let (language, mut lines) = self.lines(lane, genre, encoding)?;
        let mut add = |generator: &mut Self, lane, genre, most: usize| {
            let (_, more) = generator.lines(lane, genre, encoding).unwrap_or_default();
            for line in more.into_iter().take(most) {
                lines.insert(generator.random.below(lines.len() + 1), line);
            }
        };
        match (shape, self.random.below(4)) {
            (Shape::Page | Shape::Table, 0) => add(self, lane, Amounts, 2),
            (Shape::Page, 1) => add(self, ENGLISH_LANE, Code, 2),
            // The Western lane stands for lists of names from many countries.
            (Shape::Table, _) => (0..3).for_each(|_| add(self, lane, Names, 6)),
            _ => {}
        }
        let mut lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let random = &mut self.random;
        if !shape.is_whole_file() {
            lines.retain(|line| !line.is_ascii());
            lines.first()?;
        }
        let few = &lines[..lines.len().min(1 + random.below(8))];
        let text = match shape {
            Shape::Page => files::page(&lines, random),
            Shape::Subtitles => files::subtitles(&lines),
            Shape::Table => files::table(&lines, random),
            Shape::Code => files::code(few, random),
            Shape::Boxes if genre != Drawing => files::boxed(few, random),
            Shape::Amounts => few.join("\n"),
            Shape::Line => lines[random.below(lines.len())].to_owned(),
            Shape::Field => files::field(lines[random.below(lines.len())], random),
            Shape::Capitals => {
                files::field(lines[random.below(lines.len())], random).to_uppercase()
            }
            Shape::Prose | Shape::Boxes | Shape::Noise => lines.join("\n"),
        };
        Some((language, text))
    }

    /// The language of a document of the lane, and those of its lines that `encoding` can hold.
    fn lines(
        &mut self,
        lane: usize,
        genre: Genre,
        encoding: Legacy,
    ) -> Option<(String, Vec<String>)> {
        let document = *self.random.pick(self.pools.get(&(lane, genre))?);
        let is_typeset = genre <= Genre::Messages
            && self.random.chance(files::typeset_share(&document.language));
        let text = if is_typeset {
            &files::typeset(&document.text, &mut self.random)
        } else {
            &document.text
        };
        let lines = text.lines();
        let mut spelled: Vec<String> = lines
            .clone()
            .filter_map(|line| self.spelling.respell(line, encoding.encoding()))
            .collect();
        if lanes_of(LANGUAGES[lane].tag).get(1) == Some(&lane) {
            // Hebrew's second lane is for text that is stored from left to right.
            spelled.iter_mut().for_each(|line| *line = line.chars().rev().collect());
        }
        // Nobody would have written the document in an encoding that lacks much of it.
        (2 * spelled.len() > lines.count()).then(|| (document.language.clone(), spelled))
    }
}

/// A bit for each of [`Legacy::ALL`] that reads `bytes` as `text`.
fn readers(bytes: &[u8], text: &str) -> u64 {
    let gives_text = |legacy: &Legacy| legacy.encoding().decode(bytes) == text;
    Legacy::ALL.into_iter().filter(gives_text).map(|legacy| 1 << legacy as u32).sum()
}

fn share(bits: i16) -> f64 {
    libm::exp2(-f64::from(bits))
}
