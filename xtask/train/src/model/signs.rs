//! Counts signs and capitals: how common each sign is, and what comes before and after it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use bukva::training::schema::BIT;
use bukva::training::schema::character::{Kind, Record};
use bukva::training::schema::legacy::Legacy;
use bukva::training::schema::transition::{self, CLASSES, ROWS, SPACE};

use super::characters::{self, kind};
use super::languages::lanes_of;
use crate::corpus::{Document, Genre};
use crate::files;
use crate::random::Random;

/// Sightings that each class of sign is given, seen or not.
const PRIOR_SIGHTINGS: f64 = 4.0;
/// The same for the classes of all the remaining signs of a kind, emoji among them.
const PRIOR_SIGHTINGS_OF_OTHERS: f64 = 40.0;
/// How many sightings it takes to move a count halfway from what its group leads one to expect.
const SHRINKAGE: f64 = 0.5;
/// The same for what a language makes of a sign. A few documents show only a few house styles.
const LANGUAGE_SHRINKAGE: f64 = 3.0;

/// How much a document counts. Files have far more signs than translations do, and CLDR has each
/// unit once for every language.
fn weight(document: &Document) -> f64 {
    let has_lane = !lanes_of(&document.language).is_empty();
    match document.genre {
        Genre::Code => 3.0,
        // Half of all files are in English, and those have nothing but signs beyond ASCII.
        Genre::Prose if document.language == "en" => 8.0,
        Genre::Drawing => 0.15,
        Genre::Prose if has_lane => 1.0,
        Genre::Messages | Genre::Names if has_lane => 0.3,
        Genre::Amounts if has_lane => 0.5,
        Genre::Letters => 0.0,
        _ => 0.03,
    }
}

type Table = Vec<[f64; CLASSES]>;

pub struct Signs {
    /// The class of each sign that has its own.
    own: HashMap<char, u8>,
    /// The class of the other signs of each kind.
    others: [u8; Kind::ALL.len()],
    /// A member of each class.
    members: BTreeMap<u8, char>,
    sightings: BTreeMap<char, f64>,
    /// The sightings of each class.
    totals: [f64; CLASSES],
    /// The chance of each class in each row.
    chances: Table,
    /// For each lane, the sightings of each class after each row.
    by_lane: BTreeMap<usize, BTreeMap<(usize, u8), f64>>,
}

impl Signs {
    pub fn count(documents: &[Document]) -> Self {
        let mut documents: Vec<Document> = documents.iter().map(typeset).collect();
        documents.extend(Vec::from_iter(documents.iter().filter_map(boxed)));
        let documents = || documents.iter();
        let mut sightings = BTreeMap::new();
        for document in documents().filter(|document| !document.text.is_ascii()) {
            let signs = words(&document.text).flat_map(str::chars);
            let signs = signs.filter(|&sign| !sign.is_ascii() && !kind(sign).is_letter());
            for sign in signs.collect::<BTreeSet<_>>() {
                *sightings.entry(sign).or_default() += weight(document);
            }
        }
        let mut signs = Self::with_classes(sightings);
        let mut counts = vec![[0.0; CLASSES]; ROWS];
        for document in documents() {
            let (weight, lanes) = (weight(document), lanes_of(&document.language));
            let mut in_lanes = Vec::new();
            for word in words(&document.text) {
                signs.walk(word, |row, class, is_sign| {
                    counts[row][usize::from(class)] += weight;
                    in_lanes.extend(is_sign.then_some((row, class)));
                });
            }
            for &lane in lanes.iter().filter(|_| document.genre != Genre::Amounts) {
                let by_place = signs.by_lane.entry(lane).or_default();
                in_lanes.iter().for_each(|&place| *by_place.entry(place).or_default() += weight);
            }
        }
        signs.estimate(&counts);
        signs
    }

    /// Gives a class to each of ASCII's signs and to the commonest others of the legacy encodings.
    fn with_classes(sightings: BTreeMap<char, f64>) -> Self {
        let letters = "aAאあéÉжЖ".chars().chain('a'..='z').chain('A'..='Z');
        let members = letters.map(|letter| (characters::record(letter).class(letter), letter));
        let mut members: BTreeMap<u8, char> = members.collect();
        members.insert(SPACE, ' ');
        let mut add = |member| {
            let class = (2 * Kind::LETTERS..=u8::MAX).find(|class| !members.contains_key(class))?;
            members.insert(class, member);
            Some(class)
        };
        let mut others = [0; Kind::ALL.len()];
        for kind_of_sign in Kind::ALL.into_iter().filter(|kind| !kind.is_letter()) {
            let member = ('\u{2000}'..).find(|&sign| kind(sign) == kind_of_sign);
            others[kind_of_sign as usize] = member.and_then(&mut add).expect("room for each kind");
        }
        let digit = add('0').expect("room for the digits");
        let mut own: HashMap<char, u8> = ('0'..='9').map(|member| (member, digit)).collect();
        own.extend(
            ('\0'..'\x7f').filter(|&sign| kind(sign) == Kind::Space).map(|sign| (sign, SPACE)),
        );

        let is_legacy = |sign: char| {
            Legacy::ALL.iter().any(|legacy| legacy.encoding().encode(&sign.to_string()).is_ok())
        };
        let mut common: Vec<char> = sightings.keys().copied().collect();
        common.retain(|&sign| kind(sign) != Kind::Invalid && sign <= '\u{ffff}' && is_legacy(sign));
        // The signs of one-byte encodings are what letters are mistaken for, so they come first.
        let is_one_byte = |sign: char| {
            let one_byte = Legacy::ALL.iter().filter(|legacy| !legacy.is_multi_byte());
            one_byte.into_iter().any(|legacy| legacy.encoding().encode(&sign.to_string()).is_ok())
        };
        let priority = |sign| sightings[&sign] * if is_one_byte(sign) { 20.0 } else { 1.0 };
        common.sort_by_cached_key(|&sign| std::cmp::Reverse(priority(sign) as u64));
        let ascii = ('!'..='~').filter(|sign| !sign.is_alphanumeric() && !"<>".contains(*sign));
        own.extend(ascii.chain(common).map_while(|sign| Some((sign, add(sign)?))));
        let (totals, chances, by_lane) = ([0.0; CLASSES], Table::new(), BTreeMap::new());
        Self { own, others, members, sightings, totals, chances, by_lane }
    }

    fn class(&self, character: char) -> u8 {
        let record = characters::record(character);
        match self.own.get(&character) {
            _ if record.kind().is_letter() => record.class(character),
            Some(&class) => class,
            None => self.others[record.kind() as usize],
        }
    }

    /// Visits the steps that the scorer takes through `word` and the space after it.
    fn walk(&self, word: &str, mut visit: impl FnMut(usize, u8, bool)) {
        let (mut last, mut signs) = (Kind::Space, ['\0'; 2]);
        let mut row = transition::row(last, last, SPACE);
        for character in word.chars().chain([' ']) {
            let (kind, class) = (kind(character), self.class(character));
            if kind.is_letter() || signs != [character; 2] {
                visit(row, class, !kind.is_letter());
            }
            if kind != Kind::Mark {
                (row, last) = (transition::row(last, kind, class), kind);
                signs = [signs[1], character];
            }
        }
    }

    fn is_letter(&self, class: usize) -> bool {
        self.members.get(&(class as u8)).is_some_and(|&member| kind(member).is_letter())
    }

    /// Smooths `counts`: what is seen of a pair corrects what its two groups lead one to expect.
    fn estimate(&mut self, counts: &Table) {
        let classes: Vec<usize> = self.members.keys().map(|&class| class.into()).collect();
        let rows: Vec<usize> =
            classes.iter().flat_map(|class| [2 * class, 2 * class + 1]).collect();
        let mut groups = [0; CLASSES];
        for (&class, &member) in &self.members {
            let is_other = self.others.contains(&class) && !kind(member).is_letter();
            let prior = if is_other { PRIOR_SIGHTINGS_OF_OTHERS } else { PRIOR_SIGHTINGS };
            let class = usize::from(class);
            self.totals[class] = prior + counts.iter().map(|row| row[class]).sum::<f64>();
            groups[class] = 2 * kind(member) as usize + usize::from(member.is_ascii());
        }
        let all: f64 = self.totals.iter().sum();
        let in_row = |row: &[f64; CLASSES]| row.iter().sum::<f64>() + 0.01;
        let mut expected: Table =
            counts.iter().map(|row| self.totals.map(|total| in_row(row) * total / all)).collect();
        let row_group = |row: usize| 2 * groups[row / 2] + row % 2;
        let keys: [&dyn Fn(usize, usize) -> (usize, usize); 4] = [
            &|row, class| (row_group(row), groups[class]),
            &|row, class| (row_group(row), class),
            &|row, class| (row, groups[class]),
            &|row, class| (row, class),
        ];
        for key in keys {
            let cells =
                || rows.iter().flat_map(|&row| classes.iter().map(move |&class| (row, class)));
            let mut sums: BTreeMap<_, [f64; 2]> = BTreeMap::new();
            for (row, class) in cells() {
                let [seen, wanted] = sums.entry(key(row, class)).or_insert([SHRINKAGE; 2]);
                (*seen, *wanted) = (*seen + counts[row][class], *wanted + expected[row][class]);
            }
            for (row, class) in cells() {
                let [seen, wanted] = sums[&key(row, class)];
                expected[row][class] *= seen / wanted;
            }
        }
        self.chances = vec![[0.0; CLASSES]; ROWS];
        for &row in &rows {
            self.chances[row] = self.chances_in(row, &expected);
        }
    }

    /// What the table must say of each class in `row`, leaving to the n-grams what they say: which
    /// letter comes, and whether a word goes on.
    fn chances_in(&self, row: usize, expected: &Table) -> [f64; CLASSES] {
        let sum = |row: usize, wanted: &dyn Fn(usize) -> bool| -> f64 {
            (0..CLASSES).filter(|&class| wanted(class)).map(|class| expected[row][class]).sum()
        };
        let start = transition::row(Kind::Space, Kind::Space, SPACE);
        let follows_letter = self.is_letter(row / 2);
        let all = sum(row, &|class| !follows_letter || !self.is_letter(class));
        let all_at_start = sum(start, &|class| self.is_letter(class));
        let mut chances = [0.0; CLASSES];
        for (&class, &member) in &self.members {
            let class = usize::from(class);
            let both_cases = |row: usize| {
                let cases = [member.to_lowercase().next(), member.to_uppercase().next()];
                let cases = BTreeSet::from(cases.map(|case| self.class(case.unwrap_or(member))));
                cases.iter().map(|&case| expected[row][usize::from(case)]).sum::<f64>()
            };
            chances[class] = if !kind(member).is_letter() {
                expected[row][class] / all
            } else if follows_letter {
                expected[row][class] / both_cases(row)
            } else {
                // The lanes charge for a script, so here a letter gains nothing by its own.
                let most = if member.is_ascii() { 8.0 } else { 1.0 };
                (expected[row][class] / all / (both_cases(start) / all_at_start)).min(most)
            };
        }
        chances
    }

    /// The share of `class` among all that is not a letter.
    fn share(&self, class: u8) -> f64 {
        let signs = (0..CLASSES).filter(|&class| !self.is_letter(class));
        self.totals[usize::from(class)] / signs.map(|class| self.totals[class]).sum::<f64>()
    }

    /// The whole bits that the records charge for `class`. The transitions charge the rest.
    fn base(&self, class: u8) -> f64 {
        if self.is_letter(class.into()) { 0.0 } else { -libm::log2(self.share(class)).round() }
    }

    /// The share of `sign` in its class.
    fn share_in_class(&self, sign: char) -> f64 {
        match self.own.get(&sign) {
            Some(_) if sign.is_ascii_digit() => 0.125,
            Some(_) => 1.0,
            None => {
                let seen = self.sightings.get(&sign).copied().unwrap_or(0.0);
                let prior = PRIOR_SIGHTINGS_OF_OTHERS * libm::exp2(-characters::bits(sign));
                ((seen + prior) / self.totals[usize::from(self.class(sign))]).min(1.0)
            }
        }
    }

    /// The record of `character` with its counted class and cost.
    pub fn record(&self, character: char) -> Record {
        let Record(record) = characters::record(character);
        let class = self.class(character);
        let bits = match kind(character) {
            kind if kind.is_letter() => return Record(record),
            Kind::Invalid => characters::bits(character),
            _ => self.base(class) - libm::log2(self.share_in_class(character)).round(),
        };
        Record(record & 0x7ff | (bits.min(31.0) as u32) << 11 | u32::from(class) << 16)
    }

    /// The table that [`transition`] describes.
    pub fn transitions(&self) -> Vec<u8> {
        let bases: Vec<f64> = (0..=u8::MAX).map(|class| self.base(class)).collect();
        let invalid = usize::from(self.others[Kind::Invalid as usize]);
        let cost = |(class, &chance): (usize, &f64)| match chance {
            _ if chance == 0.0 || class == invalid => 0,
            _ => ((-libm::log2(chance) - bases[class]) * f64::from(BIT)).round() as i8 as u8,
        };
        self.chances.iter().flat_map(|row| row.iter().enumerate().map(cost)).collect()
    }

    /// The chance of `next` after `previous`, leaving to the n-grams what they say.
    pub fn after(&self, earlier: Kind, previous: char, next: char) -> f64 {
        if kind(next) == Kind::Invalid {
            return libm::exp2(-characters::bits(next));
        }
        let row = transition::row(earlier, kind(previous), self.class(previous));
        let chance = self.chances[row][usize::from(self.class(next))];
        if kind(next).is_letter() { chance } else { chance * self.share_in_class(next) }
    }

    /// The chance of `sign` among all that is not a letter.
    pub fn frequency(&self, sign: char) -> f64 {
        let all = self.totals[usize::from(SPACE)] * 1.3;
        match kind(sign) {
            Kind::Invalid => libm::exp2(-characters::bits(sign)),
            _ => self.totals[usize::from(self.class(sign))] / all * self.share_in_class(sign),
        }
    }

    /// The extra bits that each mark of punctuation costs in the language of `lane`.
    pub fn in_lane(&self, lane: usize) -> BTreeMap<char, f64> {
        let Some(places) = self.by_lane.get(&lane) else { return BTreeMap::new() };
        let mut in_rows = [0.0; ROWS];
        let mut seen = [0.0; CLASSES];
        for (&(row, class), count) in places {
            in_rows[row] += count;
            seen[usize::from(class)] += count;
        }
        let of_signs = |row: &[f64; CLASSES]| -> f64 {
            (0..CLASSES).filter(|&class| !self.is_letter(class)).map(|class| row[class]).sum()
        };
        let rows = self.chances.iter().zip(in_rows).filter(|&(_, count)| count > 0.0);
        let rows: Vec<_> = rows.map(|(row, count)| (row, count / of_signs(row))).collect();
        // Units, symbols and boxes go with a kind of file, not with a language.
        let is_punctuation =
            |sign: char| !matches!(kind(sign), Kind::Unit | Kind::Symbol | Kind::Frame);
        let signs = self.own.iter().filter(|&(&sign, _)| !sign.is_ascii() && is_punctuation(sign));
        let weigh = |(&sign, &class): (&char, &u8)| {
            let expected: f64 =
                rows.iter().map(|(row, scale)| row[usize::from(class)] * scale).sum();
            let ratio =
                (seen[usize::from(class)] + LANGUAGE_SHRINKAGE) / (expected + LANGUAGE_SHRINKAGE);
            (sign, -libm::log2(ratio).clamp(-6.0, 6.0))
        };
        signs.map(weigh).collect()
    }
}

/// The distinct words of `text`, as the detector takes each word once.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut seen = HashSet::new();
    let words =
        text.split(|character: char| character.is_ascii() && kind(character) == Kind::Space);
    words.filter(move |word| !word.is_empty() && seen.insert(*word))
}

/// The document, or for some the same as a word processor would have saved it.
fn typeset(document: &Document) -> Document {
    let mut random = Random::seeded(&format!("typeset {}", document.name));
    let mut document = document.clone();
    if document.genre >= Genre::Amounts && document.language != "el" {
        // The Western encodings have only the sign for this letter.
        document.text = document.text.replace('μ', "µ");
    }
    if document.genre <= Genre::Messages && random.chance(files::typeset_share(&document.language))
    {
        document.text = files::typeset(&document.text, &mut random);
    }
    document
}

/// Some of the documents in a box, as DOS programs drew them, with the words touching the lines.
fn boxed(document: &Document) -> Option<Document> {
    const SHARE: f64 = 0.02;
    let mut random = Random::seeded(&format!("box {}", document.name));
    let is_fit = matches!(document.genre, Genre::Messages | Genre::Names)
        && !lanes_of(&document.language).is_empty();
    (is_fit && random.chance(SHARE)).then(|| Document {
        text: files::boxed(&Vec::from_iter(document.text.lines().take(6)), &mut random),
        language: String::new(),
        genre: Genre::Drawing,
        ..document.clone()
    })
}
