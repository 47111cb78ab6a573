//! The burden of proof: how many bits a repair must save before it is believed.
//!
//! Part of it is the length of the damage's description, as in any choice between models. The rest
//! is doubt of the language model, which knows some sixty languages and finds all else odd. The
//! figures were tuned together, on garbled sentences against clean lines in 150 locales.

use super::cost::{Cost, bits, usual_cost};
use super::shape;
use super::undo::Hypothesis;
use super::writers::WRITERS;
use crate::Encoding;
use crate::model::schema::language::LANGUAGES;

/// The bits that describe damage of one kind.
struct Description {
    /// That there is any.
    damage: i32,
    /// That it leaves some of the line alone.
    partial: i32,
    /// Each garbled span in such a line.
    run: i32,
}

/// UTF-8 is the usual victim, and its shape is evidence in itself.
const UTF_8: Description = Description { damage: bits(7), partial: bits(6), run: bits(4) };
const LEGACY: Description = Description { damage: bits(13), partial: bits(8), run: bits(10) };
/// The same damage as in the line before.
const HABIT: i32 = bits(1);
const LOST_CHARACTER: i32 = bits(3);
/// A loss that the damage does not explain. The remains of a character can be read in many ways,
/// and each of them would invent a letter.
const UNEXPLAINED_LOSS: i32 = bits(16);
/// A writer and a reader that few people had both of, as when `дБ` would be Thai `ไม`.
const STRANGERS: i32 = bits(4);
/// An encoding that the language was seldom written in.
const UNUSUAL_WRITER: i32 = bits(7);

/// Doubts that arise where the text could have been typed as it is: `IRMÃ»`, `√π`, `КГц`.
const TIDY_UTF_8: i32 = bits(8);
const TIDY_ACCENTS: i32 = bits(1);
const TIDY_SCRIPT: i32 = bits(10);
const MIXED_SCRIPTS: i32 = bits(24);
/// Names come from every language.
const NAME: i32 = bits(3);
/// A letter that would become a sign, as when Walloon `floû` would be `flo–`.
const LETTER_LOST: i32 = bits(6);
/// The most that the rest of a line can say for its language.
const MOST_SUPPORT: i32 = bits(6);

/// A proposed repair of a line.
pub(super) struct Case<'a> {
    pub hypothesis: Hypothesis,
    /// Each changed piece, as it is and as it would be.
    pub old: Vec<&'a str>,
    pub new: Vec<&'a str>,
    pub lost: usize,
    /// How many signs of lost bytes the rest of the line has.
    pub lost_elsewhere: usize,
    /// How many spans they make among good text; zero if the whole line is garbled.
    pub runs: i32,
    /// Whether the lines before had the same damage.
    pub is_habit: bool,
    /// How odd the line is, and how much less it would cost.
    pub excess: i32,
    pub saved: i32,
    /// The cost of the new pieces, and of the rest of the line.
    pub new_cost: Cost,
    pub rest_cost: Cost,
}

/// What it costs to start a garbled span in good text.
pub(super) fn run_cost(hypothesis: Hypothesis) -> i32 {
    if hypothesis.is_utf8() { UTF_8.run } else { LEGACY.run }
}

impl Case<'_> {
    /// A figure to rank the repair by, if it meets the burden.
    pub(super) fn gain(&self) -> Option<i32> {
        let language = (self.new_cost + &self.rest_cost).best().0;
        let left = self.saved - self.description();
        if left <= -MOST_SUPPORT {
            return None;
        }
        let doubt = self.doubt(language) / if self.is_habit { 2 } else { 1 };
        // Doubt is mostly of repairing at all, so it counts for less between two repairs.
        (left > doubt).then_some(left - doubt / 3)
    }

    fn description(&self) -> i32 {
        let Hypothesis { written_in, reader } = self.hypothesis;
        // Only where one side has more bytes to a character than the other is a loss to be expected.
        let is_expected =
            self.hypothesis.is_utf8() || written_in.is_single_byte() != reader.is_single_byte();
        let each = if is_expected { LOST_CHARACTER } else { UNEXPLAINED_LOSS };
        let losses = each * self.lost as i32 + UNEXPLAINED_LOSS * self.lost_elsewhere as i32;
        if self.is_habit {
            return losses + HABIT;
        }
        let (kind, writer) = if self.hypothesis.is_utf8() {
            (UTF_8, 0)
        } else {
            let are_strangers = !self.is_latin() && !are_neighbours(written_in, reader.encoding());
            let writer = writer_cost(written_in);
            (LEGACY, writer + if are_strangers { STRANGERS } else { 0 })
        };
        let spans = if self.runs > 0 { kind.partial + self.runs * kind.run } else { 0 };
        kind.damage + writer + bits(reader.rarity()) * 3 / 2 + spans + losses
    }

    fn doubt(&self, language: usize) -> i32 {
        let is_tidy = self.old.iter().all(|word| shape::is_tidy(word));
        let has_ascii_letter = |word: &&str| word.contains(|it: char| it.is_ascii_alphabetic());
        let (if_tidy, always) = if self.hypothesis.is_utf8() {
            // Scripts may be mixed by more damage underneath, but not in one span among others.
            let mixed =
                self.new.iter().filter(|word| self.runs > 0 && shape::mixes_scripts(word)).count();
            (TIDY_UTF_8 + bits(self.hypothesis.reader.rarity()), MIXED_SCRIPTS * mixed as i32)
        } else if self.is_latin() && self.old.iter().any(has_ascii_letter) {
            let are_names = self.old.iter().all(|word| word.starts_with(char::is_uppercase));
            (TIDY_ACCENTS + if are_names { NAME } else { 0 }, self.doubt_of_accents(language))
        } else {
            let nonsense = self.nonsense();
            let is_list = !self.is_habit
                && (shape::is_inventory(&self.old)
                    || self.new.iter().all(|word| word.chars().nth(1).is_none()));
            (TIDY_SCRIPT + nonsense / 2, nonsense + if is_list { self.saved * 9 / 10 } else { 0 })
        };
        // The model charges a scream by the letter, but it is one piece of evidence.
        let is_counted = is_tidy || !self.hypothesis.is_utf8();
        let repeated = if is_counted { self.saved * shape::repetition(&self.old) / 75 } else { 0 };
        always + repeated + self.doubt_of_chance() + if is_tidy { if_tidy } else { 0 }
    }

    /// In a line of noise, some span will read as something by chance.
    fn doubt_of_chance(&self) -> i32 {
        let noise = self.excess - self.saved - bits(60);
        if self.runs > 0 { (noise / 8).clamp(0, bits(50)) * self.runs } else { 0 }
    }

    /// For Latin words that would get other accents. They may be in a language that the model
    /// lacks, so the rest of the line must speak for the new one: Friulian is not Latvian.
    fn doubt_of_accents(&self, language: usize) -> i32 {
        let rest = &self.rest_cost;
        let dissent = rest.of(language) - rest.least();
        let support = ((rest.of(UNKNOWN) - rest.of(language)) / 2).clamp(-bits(4), MOST_SUPPORT);
        let oddness = (self.new_cost.of(language) - self.usual_cost() * 9 / 10).max(0);
        let signs: usize =
            self.old.iter().zip(&self.new).map(|(old, new)| shape::letters_lost(old, new)).sum();
        2 * dissent - support + oddness * 2 / 3 + LETTER_LOST * signs as i32
    }

    /// How far the new words are from ordinary ones. What is merely less odd is no repair.
    fn nonsense(&self) -> i32 {
        let slack = bits(6) - bits(2) * self.new.len() as i32;
        (self.new_cost.least() - self.usual_cost() - slack).max(0)
    }

    fn usual_cost(&self) -> i32 {
        // The remains of a lost character cost much, but must not excuse nonsense around them.
        let remains = bits(if self.hypothesis.reader.is_single_byte() { 30 } else { 15 });
        self.new.iter().map(|word| usual_cost(word)).sum::<i32>() + remains * self.lost as i32
    }

    fn is_latin(&self) -> bool {
        !self.new.iter().any(|word| word.contains(|it| it > '\u{36F}' && shape::is_letter(it)))
    }
}

/// The lane of the languages that have none of their own.
const UNKNOWN: usize = {
    let mut lane = 0;
    while !matches!(LANGUAGES[lane].tag.as_bytes(), b"und") {
        lane += 1;
    }
    lane
};

/// What it takes to believe that text was written in `encoding`.
fn writer_cost(encoding: Encoding) -> i32 {
    let listed = WRITERS.iter().find(|writer| writer.0 == encoding);
    listed.map_or(UNUSUAL_WRITER, |writer| bits((2 * writer.1 - 5).max(0)))
}

/// Whether the same people had both encodings. Everybody had windows-1252.
fn are_neighbours(written_in: Encoding, read_as: Encoding) -> bool {
    let is_cyrillic = |it: &Encoding| it.byte_table().is_some_and(|table| table.contains(&'ж'));
    let both = [written_in, read_as];
    read_as == Encoding::WINDOWS_1252
        || both.iter().all(|it| !it.is_single_byte())
        || both.iter().all(is_cyrillic)
}
