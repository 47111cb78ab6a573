//! Prices a span of characters in every language at once.

use super::schema::character::{ANY_SCRIPT, Kind, Record, TONED_VOWELS, TONES};
use super::schema::ngram::{END, END_COST, OPEN_END, OPEN_END_COST, OPEN_START, START};
use super::schema::{BIT, transition};
use super::tables::{add_ascii_weights, add_weights, record, transition_cost};
use super::{FITTED, RARITY, Weights};
use crate::simd::{Kernels, Lanes, with_kernels};

/// Changing alphabet with no space between, as in `cafй`.
const SCRIPT_CHANGE: i16 = 12 * BIT;
/// The least that a sign costs: a familiar one, or one more in a row of three or more.
const CHEAPEST_SIGN: i16 = BIT / 2;
/// A text's first half-width katakana. Few texts have any, and an estimate must do: no package does.
const FIRST_HALF_WIDTH_KANA: i16 = 9 * BIT;
/// Writing part of a letter as a character of its own.
const MARK_APART: i16 = BIT / 2;
/// A longer run of letters is settled in parts, so that its costs fit their lanes.
const LONGEST_WORD: u32 = 32;

/// The cost of a span in each language is `shared` plus its lane.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    pub shared: i64,
    pub by_language: Lanes,
    /// The span's signs beyond ASCII.
    pub signs: Signs,
}

/// A set of signs, with some sharing a bit. A text that has used a sign is likely to use it again.
pub(crate) type Signs = u128;
const FRAMES: Signs = 1;
const HALF_WIDTH_KANA: Signs = 2;

/// Prices `characters`, which may start and stop inside a word.
pub(crate) fn score(characters: impl Iterator<Item = char>) -> Costs {
    with_kernels!(kernels => run(Scorer::new(kernels, &Setting::new(&FITTED)), characters))
}

/// What is known of the text that a span is in.
pub(crate) struct Setting<'a> {
    pub weights: &'a Weights,
    /// The signs that the text has used.
    pub familiar: Signs,
}

impl<'a> Setting<'a> {
    #[inline(always)]
    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, familiar: 0 }
    }

    /// Like [`score`], in this setting.
    pub fn score(&self, characters: &[char]) -> Costs {
        with_kernels!(kernels => run(Scorer::new(kernels, self), characters.iter().copied()))
    }
}

#[inline(always)]
fn run(mut scorer: Scorer<impl Kernels>, characters: impl Iterator<Item = char>) -> Costs {
    let mut characters = characters.peekable();
    while let Some(character) = characters.next() {
        let record = record(character);
        match record.kind() {
            kind if kind.is_letter() => {
                let mut letter = record.fold(character);
                if let Some(&mark @ ('\u{300}'..='\u{323}' | 'ﾞ' | 'ﾟ')) = characters.peek()
                    && let Some(composed) = compose(letter, mark)
                {
                    characters.next();
                    scorer
                        .charge(MARK_APART + (unknown_bits(composed) - unknown_bits(letter)) * BIT);
                    letter = composed;
                }
                if matches!(character, 'ｦ'..='ﾟ') {
                    scorer.half_width_kana();
                }
                scorer.letter(letter, record, record.class(character));
            }
            Kind::Mark => scorer.mark(character, record),
            _ => scorer.sign(character, record),
        }
    }
    if scorer.kind.is_letter() {
        scorer.end_word(OPEN_END, OPEN_END_COST);
    }
    scorer.costs
}

/// The letter that legacy encodings write as `letter` and `mark`: a Vietnamese vowel and its tone,
/// or half-width katakana and its voicing.
#[cold]
fn compose(letter: u32, mark: char) -> Option<u32> {
    let base = char::from_u32(letter)?;
    match mark {
        'ﾞ' => "カキクケコサシスセソタチツテトハヒフヘホ".contains(base).then_some(letter + 1),
        'ﾟ' => "ハヒフヘホ".contains(base).then_some(letter + 2),
        _ => {
            let (_, toned) = TONED_VOWELS.iter().find(|&&(vowel, _)| vowel == base)?;
            Some(toned[TONES.iter().position(|&tone| tone == mark)?].into())
        }
    }
}

/// The cost of `letter` that its weights correct.
fn unknown_bits(letter: u32) -> i16 {
    char::from_u32(letter).map_or(0, |letter| record(letter).bits())
}

struct Scorer<'a, K> {
    kernels: K,
    setting: &'a Setting<'a>,
    costs: Costs,
    /// The weights of the word so far.
    word: Lanes,
    word_length: u32,
    /// The word's letters, or-ed together.
    word_bits: u32,
    /// How many times the lanes have been added to.
    steps: u32,
    /// The last two letters, or the boundary before the next word.
    context: [u32; 2],
    /// The kind of the last character, and the row of transitions from it.
    kind: Kind,
    row: usize,
    /// The script of the last letter.
    script: u8,
    /// The last two characters, where they are signs.
    signs: [char; 2],
}

impl<'a, K: Kernels> Scorer<'a, K> {
    #[inline(always)]
    fn new(kernels: K, setting: &'a Setting) -> Self {
        Self {
            kernels,
            setting,
            costs: Costs { shared: 0, by_language: Lanes::ZERO, signs: 0 },
            word: Lanes::ZERO,
            word_length: 0,
            word_bits: 0,
            steps: 0,
            context: [0, OPEN_START],
            kind: Kind::Space,
            row: transition::row(Kind::Space, Kind::Space, transition::SPACE),
            script: ANY_SCRIPT,
            signs: ['\0'; 2],
        }
    }

    #[inline(always)]
    fn charge(&mut self, cost: i16) {
        self.costs.shared += i64::from(cost);
    }

    #[inline(always)]
    fn move_past(&mut self, kind: Kind, class: u8) {
        self.row = transition::row(self.kind, kind, class);
        self.kind = kind;
    }

    #[inline(always)]
    fn letter(&mut self, letter: u32, record: Record, class: u8) {
        if self.kind.is_letter() {
            if record.script() != self.script {
                self.end_word(END, END_COST);
                if self.kind.is_alphabetic() && record.kind().is_alphabetic() {
                    self.charge(SCRIPT_CHANGE);
                }
            } else if self.word_length == LONGEST_WORD {
                self.settle_word();
            }
        }
        self.charge(transition_cost(self.row, class) + record.bits() * BIT);
        self.add_after_context(letter);
        self.context = [self.context[1], letter];
        self.move_past(record.kind(), class);
        self.script = record.script();
        self.signs = ['\0'; 2];
        self.word_length += 1;
        self.word_bits |= letter;
    }

    #[inline(always)]
    fn half_width_kana(&mut self) {
        if (self.setting.familiar | self.costs.signs) & HALF_WIDTH_KANA == 0 {
            self.charge(FIRST_HALF_WIDTH_KANA);
        }
        self.costs.signs |= HALF_WIDTH_KANA;
    }

    /// A mark is paid for and then forgotten, so its word reads on as if it were not there.
    #[inline(always)]
    fn mark(&mut self, mark: char, record: Record) {
        let is_misplaced = record.script() != ANY_SCRIPT && record.script() != self.script;
        let cost = self.sign_cost(mark, record);
        self.charge(cost + if is_misplaced { SCRIPT_CHANGE } else { 0 });
    }

    #[inline(always)]
    fn sign(&mut self, sign: char, record: Record) {
        if self.kind.is_letter() {
            self.end_word(END, END_COST);
        }
        if self.signs == [sign; 2] && record.kind() != Kind::Invalid {
            self.charge(CHEAPEST_SIGN);
        } else {
            let cost = self.sign_cost(sign, record);
            self.charge(cost);
        }
        self.context = [0, START];
        self.move_past(record.kind(), record.class(sign));
        self.signs = [self.signs[1], sign];
    }

    /// What `sign` costs in its place. It also adds what each language makes of it.
    #[inline(always)]
    fn sign_cost(&mut self, sign: char, record: Record) -> i16 {
        let class = record.class(sign);
        let (place, rarity) = (transition_cost(self.row, class), record.bits() * BIT);
        if sign.is_ascii() || record.kind() == Kind::Invalid {
            return place + rarity;
        }
        // One piece of a box makes the others likely.
        let bit = if record.kind() == Kind::Frame { FRAMES } else { 4 << (u32::from(sign) % 126) };
        add_weights(self.kernels, &mut self.costs.by_language, [0, 0, sign.into()]);
        self.count_step();
        let Setting { weights, familiar } = *self.setting;
        // The table already says how likely one piece is after another.
        let continues_frame = bit == FRAMES && self.kind == Kind::Frame;
        let rarity = match familiar | self.costs.signs {
            0 => rarity - weights.sign_allowance,
            _ if familiar & bit != 0 && !continues_frame || self.signs[1] == sign => {
                rarity.min(weights.familiar_sign)
            }
            _ => rarity,
        };
        self.costs.signs |= bit;
        (place + rarity).max(CHEAPEST_SIGN)
    }

    /// Adds the weights of each n-gram that ends in `symbol`.
    #[inline(always)]
    fn add_after_context(&mut self, symbol: u32) {
        let ([earlier, last], kernels, word) = (self.context, self.kernels, &mut self.word);
        if earlier | last | symbol < 0x80 {
            return add_ascii_weights(kernels, word, [earlier, last, symbol]);
        }
        if symbol < 0x80 {
            add_ascii_weights(kernels, word, [0, if last < 0x80 { last } else { 0 }, symbol]);
        } else {
            add_weights(kernels, word, [0, 0, symbol]);
        }
        if last | symbol >= 0x80 {
            add_weights(kernels, word, [0, last, symbol]);
        }
        if earlier != 0 {
            add_weights(kernels, word, [earlier, last, symbol]);
        }
    }

    #[inline(always)]
    fn end_word(&mut self, boundary: u32, cost: i16) {
        self.add_after_context(boundary);
        self.charge(cost);
        self.settle_word();
        self.context = [0, START];
    }

    /// Charges each language for the word as its own or as a foreign one, whichever is less.
    #[inline(always)]
    fn settle_word(&mut self) {
        let Weights { foreign_ascii_word, foreign_word, .. } = *self.setting.weights;
        let foreign = if self.word_bits < 0x80 { foreign_ascii_word } else { foreign_word };
        let best = self.kernels.least(self.kernels.add(self.word, RARITY));
        let word = self.kernels.above(self.word, best, foreign);
        self.costs.by_language = self.kernels.add(self.costs.by_language, word);
        self.charge(best);
        (self.word, self.word_length, self.word_bits) = (Lanes::ZERO, 0, 0);
        self.count_step();
    }

    /// Now and then moves what all the lanes have in common out of them, before they fill up.
    #[inline(always)]
    fn count_step(&mut self) {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(64) {
            let least = self.kernels.least(self.costs.by_language);
            self.costs.by_language =
                self.kernels.above(self.costs.by_language, least, i16::MAX / 2);
            self.charge(least);
        }
    }
}
