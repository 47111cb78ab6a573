//! Garbles good text, in the ways and the proportions that we suppose the world does.

use std::collections::HashMap;

use bukva::training::repair::{ENCODINGS, READERS};
use bukva::{Encoding as E, Misreading};

use super::text::{Form, Texts, excerpt, with_cedilla};
use crate::corpus::Document;
use crate::random::Random;

/// A kind of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Utf8AsWindows1252,
    Utf8AsOther,
    LegacyAsWindows1252,
    LegacyAsOther,
    /// A few words in a legacy encoding, as ZIP files and ID3 tags have them.
    Name,
    /// windows-1252 read as ISO-8859-1, which has controls for its punctuation.
    Controls,
    /// UTF-8 whose no-break spaces became spaces afterwards.
    FlattenedSpace,
    /// UTF-8 that lost soft hyphens, or the bytes that the reader does not have.
    LostBytes,
    /// UTF-8 that was cut inside a character.
    Cut,
    /// UTF-8 with a stray byte in the place of one of its own.
    Stray,
    /// Garbled once more, as UTF-8.
    Chain,
    /// Russian that went through the same gateway again.
    Recoded,
    /// Some words in a good line.
    Partial,
}

impl Kind {
    fn loses_bytes(self) -> bool {
        matches!(self, Self::FlattenedSpace | Self::LostBytes | Self::Cut | Self::Stray)
    }
}

const KINDS: [(Kind, usize); 13] = [
    (Kind::Utf8AsWindows1252, 14),
    (Kind::Utf8AsOther, 18),
    (Kind::LegacyAsWindows1252, 17),
    (Kind::LegacyAsOther, 28),
    (Kind::Name, 8),
    (Kind::Controls, 4),
    (Kind::FlattenedSpace, 4),
    (Kind::LostBytes, 4),
    (Kind::Cut, 2),
    (Kind::Stray, 1),
    (Kind::Chain, 4),
    (Kind::Recoded, 2),
    (Kind::Partial, 8),
];

const FORMS: [(Form, usize); 8] = [
    (Form::Plain, 52),
    (Form::Paragraph, 2),
    (Form::Short, 17),
    (Form::Capitals, 3),
    (Form::Typeset, 13),
    (Form::Borrowed, 6),
    (Form::Measurement, 5),
    (Form::Table, 1),
];

/// How often an encoding is met. The defaults of widespread systems come first.
fn frequency(encoding: E) -> usize {
    match encoding {
        E::WINDOWS_1252 => 16,
        E::WINDOWS_1251 | E::GBK | E::SHIFT_JIS => 8,
        E::WINDOWS_1250
        | E::KOI8_R
        | E::IBM866
        | E::IBM437
        | E::MACINTOSH
        | E::BIG5
        | E::EUC_KR => 6,
        E::IBM850 | E::ISO_8859_2 | E::EUC_JP => 4,
        _ if encoding.name().starts_with("windows") && encoding != E::WINDOWS_1258 => 3,
        E::ISO_8859_15 | E::ISO_8859_5 | E::ISO_8859_7 | E::IBM852 => 2,
        _ => 1,
    }
}

pub fn pick_weighted<T: Copy>(choices: &[(T, usize)], random: &mut Random) -> Option<T> {
    let total: usize = choices.iter().map(|choice| choice.1).sum();
    let mut left = random.below(total.max(1));
    choices.iter().find_map(|&(choice, weight)| {
        let is_it = left < weight;
        left = left.saturating_sub(weight);
        is_it.then_some(choice)
    })
}

/// A garbled line.
pub struct Damage<'a> {
    pub kind: Kind,
    pub document: &'a Document,
    pub original: String,
    /// What undoing the last misreading should give.
    pub before: String,
    pub garbled: String,
    pub misreading: Misreading,
    /// Whether bytes are gone, so that `before` may be out of reach.
    pub is_lossy: bool,
}

pub struct Garbler<'a> {
    texts: &'a Texts<'a>,
    /// The legacy encodings that have nearly all of each language's letters.
    writers: HashMap<&'a str, Vec<(E, usize)>>,
    /// The readers that each writer's text meets. Those for the same script are likelier.
    readers: HashMap<E, Vec<(E, usize)>>,
}

impl<'a> Garbler<'a> {
    pub fn new(texts: &'a Texts<'a>) -> Self {
        let legacy = || ENCODINGS.into_iter().filter(|&encoding| encoding != E::UTF_8);
        let writers = texts.letters.iter().map(|(&language, letters)| {
            let own: &[E] = match language {
                "" => &[E::WINDOWS_1252, E::MACINTOSH, E::IBM437, E::IBM850],
                // English is written with everybody's quotes and signs.
                "en" => {
                    &[E::WINDOWS_1252, E::MACINTOSH, E::IBM850, E::GBK, E::EUC_KR, E::SHIFT_JIS]
                }
                "ja" => &[E::SHIFT_JIS, E::EUC_JP],
                "ko" => &[E::EUC_KR],
                "zh-Hans" => &[E::GBK],
                "zh-Hant" => &[E::BIG5],
                _ => &[],
            };
            let total: usize = letters.values().sum();
            let suits = |&writer: &E| {
                let has =
                    |letter| writer.can_encode(letter) || writer.can_encode(with_cedilla(letter));
                let known = letters.iter().filter(|entry| has(*entry.0));
                writer.is_single_byte()
                    && known.map(|entry| entry.1).sum::<usize>() * 10 > total * 9
            };
            let suited =
                legacy().filter(|writer| own.contains(writer) || own.is_empty() && suits(writer));
            (language, suited.map(|writer| (writer, frequency(writer))).collect())
        });
        let script = |encoding: E| {
            ['一', 'ж', 'λ', 'ب', 'ש', 'é'].into_iter().find(|&letter| encoding.can_encode(letter))
        };
        let readers = ENCODINGS.into_iter().map(|writer| {
            let weight = |reader| {
                frequency(reader)
                    * if writer != E::UTF_8 && script(reader) == script(writer) { 2 } else { 1 }
            };
            (writer, ENCODINGS[1..READERS].iter().map(|&reader| (reader, weight(reader))).collect())
        });
        Self { texts, writers: writers.collect(), readers: readers.collect() }
    }

    pub fn make(&self, random: &mut Random) -> Damage<'a> {
        let kind = pick_weighted(&KINDS, random).expect("there are kinds");
        loop {
            let form = pick_weighted(&FORMS, random).expect("there are forms");
            let (text, document) =
                self.texts.make(if kind == Kind::Name { Form::Short } else { form }, random);
            if let Some(damage) = self.try_kind(kind, text, document, random) {
                return damage;
            }
        }
    }

    /// A misreading that text in this `language` might have suffered.
    pub fn misreading(
        &self,
        kind: Kind,
        language: &str,
        random: &mut Random,
    ) -> Option<Misreading> {
        let (is_utf8, is_western) = match kind {
            Kind::Controls => {
                return Some(Misreading { written_in: E::WINDOWS_1252, read_as: E::WINDOWS_1252 });
            }
            Kind::Utf8AsWindows1252 => (true, true),
            Kind::Utf8AsOther => (true, false),
            Kind::LegacyAsWindows1252 | Kind::Name => (false, true),
            Kind::LegacyAsOther => (false, false),
            _ if kind.loses_bytes() => (true, random.chance(0.85)),
            Kind::Partial => (random.chance(0.55), random.chance(0.45)),
            _ => (random.chance(0.7), random.chance(0.65)),
        };
        let written_in =
            if is_utf8 { E::UTF_8 } else { pick_weighted(&self.writers[language], random)? };
        let read_as = if is_western {
            E::WINDOWS_1252
        } else {
            pick_weighted(&self.readers[&written_in], random)?
        };
        let is_zip = kind == Kind::Name && random.chance(0.6);
        let read_as = if is_zip { E::IBM437 } else { read_as };
        (written_in != read_as).then_some(Misreading { written_in, read_as })
    }

    fn try_kind(
        &self,
        kind: Kind,
        mut original: String,
        document: &'a Document,
        random: &mut Random,
    ) -> Option<Damage<'a>> {
        let mut misreading = self.misreading(kind, &document.language, random)?;
        if misreading.written_in == E::UTF_8 && kind != Kind::Partial && random.chance(0.015) {
            original =
                format!("\u{FEFF}{}", if random.chance(0.5) { &original } else { "id,name" });
        }
        let mut before = original.clone();
        let mut garbled = misread(&original, misreading, random)?;
        let mut is_lossy = garbled.contains('\u{FFFD}');
        let intact = garbled.clone();
        match kind {
            Kind::FlattenedSpace => garbled = flatten(&garbled, random),
            Kind::LostBytes => garbled = lose_bytes(&garbled, random),
            Kind::Cut => {
                let length = garbled.chars().count();
                let start = if random.chance(0.3) { random.below(length) } else { 0 };
                garbled = garbled.chars().skip(start).take(1 + random.below(length)).collect();
            }
            Kind::Stray => {
                let stray =
                    misreading.read_as.decode(&[0xC0 + random.below(0x40) as u8]).into_owned();
                let places = garbled.match_indices(|next: char| !next.is_ascii());
                let &(at, old) = random.pick(&places.collect::<Vec<_>>());
                garbled.replace_range(at..at + old.len(), &stray);
            }
            Kind::Chain => {
                misreading = self.misreading(Kind::Cut, "", random)?;
                before = garbled;
                garbled = misread(&before, misreading, random)?;
            }
            Kind::Recoded => {
                let other = *random.pick(&[E::KOI8_R, E::KOI8_R, E::IBM866]);
                let [written_in, read_as] =
                    *random.pick(&[[other, E::WINDOWS_1251], [E::WINDOWS_1251, other]]);
                misreading = Misreading { written_in, read_as };
                let rounds = 2 + random.below(2);
                garbled = (0..rounds)
                    .try_fold(original.clone(), |text, _| misread(&text, misreading, random))?;
            }
            Kind::Partial => {
                let part =
                    if random.chance(0.5) { excerpt(&original, random) } else { original.clone() };
                if part == original {
                    let good = excerpt(self.texts.make(Form::Plain, random).0.as_str(), random);
                    let same = excerpt(&original, random);
                    let good = if random.chance(0.7) || same == part { good } else { same };
                    original = if random.chance(0.5) {
                        format!("{good}: {part}")
                    } else {
                        format!("{part} ({good})")
                    };
                }
                garbled = original.replacen(&part, &misread(&part, misreading, random)?, 1);
                before = original.clone();
            }
            _ => {}
        }
        if kind.loses_bytes() {
            is_lossy = true;
            if garbled == intact || garbled.is_ascii() {
                return None;
            }
        } else if (is_lossy || garbled.contains('\u{FFFD}'))
            && (kind > Kind::LegacyAsOther || random.chance(0.85))
        {
            return None;
        }
        let damage = Damage { kind, document, original, before, garbled, misreading, is_lossy };
        (damage.garbled != damage.original).then_some(damage)
    }
}

/// `text` as the wrong decoder gives it, if that is another text.
fn misread(
    text: &str,
    Misreading { written_in, read_as }: Misreading,
    random: &mut Random,
) -> Option<String> {
    let mut bytes = written_in.encode(text).ok()?.into_owned();
    if written_in == E::UTF_8 && text.contains(|next| next > '\u{FFFF}') && random.chance(0.3) {
        bytes = text.encode_utf16().flat_map(as_cesu8).collect();
    }
    // ISO-8859-1 proper has controls where windows-1252 has punctuation.
    let is_latin1 = read_as == E::WINDOWS_1252 && (written_in == read_as || random.chance(0.15));
    let garbled = if is_latin1 {
        bytes.iter().copied().map(char::from).collect()
    } else {
        read_as.decode(&bytes).into_owned()
    };
    (garbled != text).then_some(garbled)
}

fn as_cesu8(unit: u16) -> Vec<u8> {
    match char::from_u32(unit.into()) {
        Some(character) => character.to_string().into_bytes(),
        None => vec![0xED, 0x80 | (unit >> 6 & 0x3F) as u8, 0x80 | (unit & 0x3F) as u8],
    }
}

fn flatten(text: &str, random: &mut Random) -> String {
    let flat = text.replace('\u{A0}', " ");
    if flat == text || random.chance(0.5) {
        flat
    } else {
        flat.replace("  ", " ").trim_end().to_owned()
    }
}

fn lose_bytes(text: &str, random: &mut Random) -> String {
    let is_undefined =
        |character| matches!(character, '\u{81}' | '\u{8D}' | '\u{8F}' | '\u{90}' | '\u{9D}');
    match *random.pick(&["\u{FFFD}", "\u{FFFD}", "?", "", "\u{AD}", "\u{AD}"]) {
        "\u{AD}" => text.replace('\u{AD}', ""),
        stand_in => text.replace(is_undefined, stand_in),
    }
}
