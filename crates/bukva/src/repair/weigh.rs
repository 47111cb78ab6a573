//! Decides which words of a line a misreading explains, and by how many bits.

use std::ops::Range;

use super::burden::{Case, run_cost};
use super::cost::{Cost, bits, usual_cost};
use super::screen::{self, Look};
use super::shape;
use super::undo::{Hypothesis, Piece, Undoer};
use super::words::{Word, Words};

/// Added for each of a new piece's [`shape::strays`].
const STRAY: i32 = bits(16);
/// A piece of UTF-8 with this many characters is no accident, even inside a word.
const CONVINCING: usize = 3;

/// More than a right reading ever costs over a wrong one, but for a name or an abbreviation.
const CLEAR_LOSS: i32 = bits(12);

/// The best use of one hypothesis on a line.
pub(super) struct Plan {
    pub hypothesis: Hypothesis,
    /// The bits saved, less those of the description.
    pub gain: i32,
    /// Whether the hypothesis accounts for everything in the line.
    pub is_whole: bool,
    pub changes: Vec<Change>,
}

impl Plan {
    /// How the worst of the new text looks.
    pub(super) fn look(&self) -> Look {
        self.changes.iter().map(|change| screen::look(&change.text)).max().unwrap_or(Look::Good)
    }
}

pub(super) struct Change {
    pub span: Range<usize>,
    pub text: String,
    pub lost: usize,
}

/// A piece, priced both ways.
struct Offer {
    piece: Piece,
    old: Cost,
    new: Cost,
    /// Whether good text stands between it and the offer before.
    follows_intact: bool,
    is_taken: bool,
}

#[derive(Default)]
pub(super) struct Scales {
    undoer: Undoer,
    offers: Vec<Offer>,
}

impl Scales {
    /// `is_habit` says that the lines before had the same damage.
    pub(super) fn weigh(
        &mut self,
        line: &str,
        words: &Words,
        hypothesis: Hypothesis,
        is_habit: bool,
    ) -> Option<Plan> {
        let is_accounted = self.make_offers(line, &words.words, hypothesis);
        if self.offers.is_empty() {
            return None;
        }
        let whole = is_accounted.then(|| self.gain(line, words, hypothesis, is_habit, 0)).flatten();
        let runs = self.choose(words.total.best().0, self.total(words).best().0, hypothesis);
        let partial =
            (runs > 0).then(|| self.gain(line, words, hypothesis, is_habit, runs)).flatten();
        let is_whole = whole >= partial;
        let gain = whole.max(partial)?;
        let change = |Offer { piece, .. }: &Offer| Change {
            span: piece.span.clone(),
            text: self.undoer.text[piece.text.clone()].to_owned(),
            lost: piece.lost,
        };
        let changes =
            self.offers.iter().filter(|offer| is_whole || offer.is_taken).map(change).collect();
        Some(Plan { hypothesis, gain, is_whole, changes })
    }

    /// The bits that undoing `hypothesis` saves in those of `words` that it makes cheaper.
    pub(super) fn promise(&mut self, line: &str, words: &[Word], hypothesis: Hypothesis) -> i32 {
        self.make_offers(line, words, hypothesis);
        self.offers.iter().map(|offer| (offer.old.least() - offer.new.least()).max(0)).sum()
    }

    /// Returns whether the hypothesis accounts for every word.
    fn make_offers(&mut self, line: &str, words: &[Word], hypothesis: Hypothesis) -> bool {
        self.undoer.clear();
        self.offers.clear();
        let (mut is_accounted, mut follows_intact) = (true, false);
        for word in words {
            if word.excess <= 0 && self.is_losing() && !hypothesis.is_utf8() {
                (is_accounted, follows_intact) = (false, true);
                continue;
            }
            let is_word_accounted = self.undoer.undo(line, word.span.clone(), hypothesis);
            is_accounted &= is_word_accounted;
            while let Some(piece) = self.undoer.pieces.pop_front() {
                let is_certain = hypothesis.is_utf8() && piece.decoded >= CONVINCING;
                if !is_certain
                    && (splits_word(line, &piece.span) || is_amid_garbage(line, word, &piece))
                {
                    continue;
                }
                let (old, new) = self.price(line, word, &piece);
                follows_intact |= piece.span.start > word.span.start;
                self.offers.push(Offer { piece, old, new, follows_intact, is_taken: true });
                follows_intact = false;
            }
            follows_intact |= !is_word_accounted;
        }
        is_accounted
    }

    /// Whether the last two offers both made good text much worse. Then the hypothesis does not hold
    /// for the whole line, and other sound words need not be priced.
    fn is_losing(&self) -> bool {
        let loses = |offer: &Offer| offer.new.least() - offer.old.least() > CLEAR_LOSS;
        self.offers.last_chunk::<2>().is_some_and(|last| last.iter().all(loses))
    }

    /// The piece's cost as it is and as it would be.
    fn price(&self, line: &str, word: &Word, piece: &Piece) -> (Cost, Cost) {
        let (source, text) = (&line[piece.span.clone()], &self.undoer.text[piece.text.clone()]);
        // A word that has just come is no new evidence, but should go the same way.
        if self.offers.iter().rev().take(16).any(|it| line[it.piece.span.clone()] == *source) {
            let usual = Cost::uniform(usual_cost(text));
            return (usual.plus(bits(1)), usual);
        }
        let in_place = |text| Cost::in_place(line, &piece.span, text);
        let old = if piece.span == word.span { word.cost } else { in_place(source) };
        (old, in_place(text).plus(STRAY * shape::strays(text) as i32))
    }

    fn taken(&self) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter(|offer| offer.is_taken)
    }

    fn total(&self, words: &Words) -> Cost {
        self.taken().fold(words.total, |total, offer| total + &offer.new - &offer.old)
    }

    /// Takes the runs of offers that pay for themselves, by the Viterbi algorithm. Returns how many.
    fn choose(&mut self, old_language: usize, new_language: usize, hypothesis: Hypothesis) -> i32 {
        let run = run_cost(hypothesis);
        let (mut outside, mut inside) = (0, i32::MIN / 2);
        let mut trail = Vec::with_capacity(self.offers.len());
        for offer in &self.offers {
            let gain = offer.old.of(old_language) - offer.new.of(new_language);
            let (was_inside, before) = (inside > outside, inside.max(outside));
            let continues = !offer.follows_intact && inside > before - run;
            (outside, inside) = (before, gain + if continues { inside } else { before - run });
            trail.push((was_inside, continues));
        }
        let (mut is_inside, mut runs) = (inside > outside, 0);
        for (offer, &(was_inside, continues)) in self.offers.iter_mut().zip(&trail).rev() {
            offer.is_taken = is_inside;
            runs += i32::from(is_inside && !continues);
            is_inside = is_inside && continues || was_inside;
        }
        runs
    }

    /// The gain from the offers taken, which make `runs` spans among good text or else the whole.
    fn gain(
        &self,
        line: &str,
        words: &Words,
        hypothesis: Hypothesis,
        is_habit: bool,
        runs: i32,
    ) -> Option<i32> {
        let new_cost = self.taken().fold(Cost::default(), |sum, offer| sum + &offer.new);
        let rest_cost = self.taken().fold(words.total, |rest, offer| rest - &offer.old);
        let saved = words.total.best().1 - (new_cost + &rest_cost).best().1;
        if saved <= 0 {
            return None;
        }
        let pieces = || self.taken().map(|offer| &offer.piece);
        let case = Case {
            hypothesis,
            old: pieces().map(|piece| &line[piece.span.clone()]).collect(),
            new: pieces().map(|piece| &self.undoer.text[piece.text.clone()]).collect(),
            lost: pieces().map(|piece| piece.lost).sum(),
            lost_elsewhere: shape::losses(line).saturating_sub(
                pieces().map(|piece| shape::losses(&line[piece.span.clone()])).sum(),
            ),
            runs,
            is_habit: is_habit && runs == 0,
            excess: words.excess(),
            saved,
            new_cost,
            rest_cost,
        };
        case.gain()
    }
}

/// Whether `span` has a letter of the same word beside it. Damage does not stop inside a word.
fn splits_word(line: &str, span: &Range<usize>) -> bool {
    line[..span.start].ends_with(shape::is_alphabetic)
        || line[span.end..].starts_with(shape::is_alphabetic)
}

/// Whether the piece is a small part of a word that is garbled in some other way, and so fits by chance.
fn is_amid_garbage(line: &str, word: &Word, piece: &Piece) -> bool {
    const NEAR: usize = 6;
    let before = line[word.span.start..piece.span.start].chars().rev().take(NEAR);
    let after = line[piece.span.end..word.span.end].chars().take(NEAR);
    let is_narrow = |it: &char| ('\u{80}'..'\u{2E80}').contains(it);
    piece.decoded < CONVINCING && before.chain(after).filter(is_narrow).count() > 3
}
