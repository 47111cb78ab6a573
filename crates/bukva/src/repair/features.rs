//! The facts about a candidate that the decision rests on.
//!
//! To add one, name it here, set it below, and run `cargo xtask train repair`.

use std::ops::Range;

use super::charset::{Charset, Hypothesis};
use super::cost::Cost;
use super::network::Weights;
use super::pairs::Suspicion;
use super::spelling::{self, Spelling};
use super::undo::{Candidate, Edit};
use super::words::in_place;
use crate::simd::{Census, census};

/// Declares an enum whose variants are places in an array, and their names.
macro_rules! named {
    ($(#[$doc:meta])* enum $type:ident { $($(#[$each:meta])* $name:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) enum $type { $($(#[$each])* $name,)* }

        impl $type {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];
        }
    };
}
pub(super) use named;

named! {
    /// Costs and gains are in bits. "Old" is the edited text as it stands, and "new" as it would be.
    enum Feature {
        /// Always one.
        Constant,
        WriterIsUtf8,
        WriterIsDoubleByte,
        ReaderIsDoubleByte,
        ReaderIsWindows1252,
        /// How rare the misreading is.
        Rarity,
        /// How many other readers explain the first edit in another way, and the rarity of the likeliest.
        Rivals,
        RivalRarity,
        /// How many misreadings are undone together with the first.
        MoreMisreadings,
        SameAsPreviousLine,
        /// Whether some of the line is taken to be good.
        IsPartial,
        /// How many characters outside ASCII the new text has.
        Characters,
        /// How many of those are in ISO-8859-1, and how many take three or four bytes of UTF-8.
        Latin1Characters,
        LongCharacters,
        /// How many come after a small letter of ASCII, after a capital, and before a small letter.
        AfterSmallLetters,
        AfterCapitals,
        BeforeSmallLetters,
        Lost,
        /// The pair table's figures for the line, and for the new text.
        LinePeak,
        LineSuspicion,
        NewPeak,
        NewSuspicion,

        // A quick look has only the features above.
        Restored,
        Words,
        /// Words of one character.
        LoneCharacters,
        /// Edits that start or end between two letters.
        SplitWords,
        /// How many gaps between edits have non-ASCII text.
        Spans,
        /// Characters outside ASCII that are not edited, and their suspicion.
        OtherCharacters,
        OtherSuspicion,
        OldSuspicion,
        OldUnknownPairs,
        NewUnknownPairs,
        PairGain,
        /// How much more the best candidate gains.
        PairGainBehindBest,
        /// What the language model saves on the line, in its likeliest language.
        ModelGain,
        /// How much more the best candidate saves, if each pays for its rarity.
        ModelGainBehindBest,
        /// What the model saves if each word may be in any language.
        WordGain,
        /// The most that one word loses.
        WorstWordLoss,
        OldCostPerCharacter,
        NewCostPerCharacter,
        /// How many bytes of unedited text the model saw, and their cost.
        ContextLength,
        ContextCostPerCharacter,
        /// How much more the words and their context cost if they must share a language.
        OldLanguageConflict,
        NewLanguageConflict,
        /// Whether every old character looks like a letter of ASCII, as in `pаssword` or `Saûdy`,
        /// and how much cheaper than the new text those letters would be.
        AreLookAlikes,
        LookAlikeGain,
    }
}

/// A value for each [`Feature`], and then the [`Spelling`] of the old and of the new text.
#[derive(Clone, Debug)]
pub struct Features(pub [f32; Features::COUNT]);

impl Features {
    /// How many values there are.
    pub const COUNT: usize = Feature::NAMES.len() + 2 * Spelling::NAMES.len();

    /// How many of them a quick look has.
    #[cfg(any(test, feature = "training"))]
    pub const QUICK: usize = Feature::Restored as usize;

    /// The name of each value.
    #[cfg(any(test, feature = "training"))]
    pub fn names() -> impl Iterator<Item = String> {
        let spelling = |side| Spelling::NAMES.iter().map(move |name| format!("{side}{name}"));
        Feature::NAMES.iter().map(|&name| name.into()).chain(spelling("Old")).chain(spelling("New"))
    }

    fn set(&mut self, feature: Feature, value: impl Into<f64>) {
        self.0[feature as usize] = squash(value.into() as f32);
    }
}

/// Each further bit or character says less than the one before, and past a point nothing.
pub(super) fn squash(value: f32) -> f32 {
    value.abs().min(400.0).sqrt().copysign(value)
}

/// What is known of a line before any candidate.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub suspicion: Suspicion,
    /// The misreading that the lines before had at this point of their chain.
    pub previous: Option<Hypothesis>,
    pub weights: &'a Weights,
}

impl Line<'_> {
    /// The features that cost little, and the highest peak of suspicion in the new text.
    pub(super) fn quick_features(&self, candidate: &Candidate) -> (Features, Suspicion) {
        use Feature::*;
        /// No misreading is this rare.
        const RAREST: i32 = 25;
        /// How many bytes of an edit are searched for letters of ASCII.
        const REACH: usize = 255;
        let hypothesis @ Hypothesis { writer, reader } = candidate.chain[0];
        let (mut new, mut lost) = (Suspicion::default(), 0);
        let mut counts = Census::default();
        for edit in &candidate.edits {
            let Suspicion { peak, total } = self.weights.pairs.screen(&edit.text);
            new = Suspicion { peak: new.peak.max(peak), total: new.total + total };
            counts += census(&edit.text, REACH);
            lost += edit.lost as u32;
        }
        let mut features = Features([0.0; _]);
        let is_utf8 = writer == Charset::UTF_8;
        features.set(Constant, 1);
        features.set(WriterIsUtf8, is_utf8);
        features.set(WriterIsDoubleByte, !is_utf8 && !writer.encoding().is_single_byte());
        features.set(ReaderIsDoubleByte, !reader.is_single_byte());
        features.set(ReaderIsWindows1252, reader == Hypothesis::COMMONEST.reader);
        features.set(Rarity, self.weights.rarity(hypothesis));
        let rivals = reader.rivals(self.old(&candidate.edits[0]));
        let rarities = rivals.map(|reader| self.weights.rarity(Hypothesis { writer, reader }));
        let (rivals, least) =
            rarities.fold((0, RAREST), |(count, least), rarity| (count + 1, least.min(rarity)));
        features.set(Rivals, rivals);
        features.set(RivalRarity, least);
        features.set(MoreMisreadings, candidate.chain.len() as u32 - 1);
        features.set(SameAsPreviousLine, Some(hypothesis) == self.previous);
        features.set(IsPartial, !candidate.is_whole);
        features.set(Characters, counts.all);
        features.set(Latin1Characters, counts.all - counts.beyond_latin1);
        features.set(LongCharacters, counts.long);
        features.set(AfterSmallLetters, counts.after_small_letters);
        features.set(AfterCapitals, counts.after_capitals);
        features.set(BeforeSmallLetters, counts.before_small_letters);
        features.set(Lost, lost);
        features.set(LinePeak, self.suspicion.peak);
        features.set(LineSuspicion, self.suspicion.total);
        features.set(NewPeak, new.peak);
        features.set(NewSuspicion, new.total);
        (features, new)
    }

    /// All the features of each of the line's candidates.
    pub(super) fn features(&self, candidates: &[Candidate]) -> Vec<Features> {
        let mut old_costs = Vec::new();
        let describe = |candidate| {
            let (mut features, _) = self.quick_features(candidate);
            self.add_layout(&candidate.edits, &mut features);
            let pair_gain = self.add_pairs(&candidate.edits, &mut features);
            let model_gain = self.add_model(&candidate.edits, &mut features, &mut old_costs);
            (pair_gain, model_gain - self.weights.rarity(candidate.chain[0]) as f32, features)
        };
        let described: Vec<(i32, f32, Features)> = candidates.iter().map(describe).collect();
        let best_pair_gain = described.iter().map(|entry| entry.0).max().unwrap_or_default();
        let best_model_gain = described.iter().map(|entry| entry.1).fold(f32::MIN, f32::max);
        let compare = |(pair_gain, model_gain, mut features): (i32, f32, Features)| {
            features.set(Feature::PairGainBehindBest, best_pair_gain - pair_gain);
            features.set(Feature::ModelGainBehindBest, best_model_gain - model_gain);
            features
        };
        described.into_iter().map(compare).collect()
    }

    fn old(&self, edit: &Edit) -> &str {
        &self.text[edit.span.clone()]
    }

    /// The edits that do not repeat a recent one. The same word again is no new evidence.
    fn distinct<'e>(&self, edits: &'e [Edit]) -> impl Iterator<Item = &'e Edit> {
        const MEMORY: usize = 16;
        let is_new = |&(index, edit): &(usize, &Edit)| {
            edits[..index]
                .iter()
                .rev()
                .take(MEMORY)
                .all(|earlier| self.old(earlier) != self.old(edit))
        };
        edits.iter().enumerate().filter(is_new).map(|(_, edit)| edit)
    }

    /// The text before each edit, and after the last.
    fn gaps(&self, edits: &[Edit]) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(edits.iter().map(|edit| edit.span.end));
        let ends = edits.iter().map(|edit| edit.span.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end])
    }

    fn add_layout(&self, edits: &[Edit], features: &mut Features) {
        use Feature::*;
        let count =
            |test: &dyn Fn(&Edit) -> bool| edits.iter().filter(|edit| test(edit)).count() as u32;
        let splits_word = |Edit { span, .. }: &Edit| {
            self.text[..span.start].ends_with(spelling::is_alphabetic)
                || self.text[span.end..].starts_with(spelling::is_alphabetic)
        };
        let breaks = self.gaps(edits).take(edits.len()).skip(1).filter(|gap| !gap.is_ascii());
        features.set(Restored, edits.iter().map(|edit| edit.restored as u32).sum::<u32>());
        features.set(Words, edits.len() as u32);
        features.set(LoneCharacters, count(&|edit| edit.text.chars().nth(1).is_none()));
        features.set(SplitWords, count(&splits_word));
        features.set(Spans, breaks.count() as u32);
        features.set(OtherCharacters, self.gaps(edits).map(count_non_ascii).sum::<u32>());

        let old = spelling::count(
            self.distinct(edits).map(|edit| in_place(self.text, &edit.span, self.old(edit))),
        );
        let new = spelling::count(
            self.distinct(edits).map(|edit| in_place(self.text, &edit.span, &edit.text)),
        );
        for (value, count) in
            features.0[Feature::NAMES.len()..].iter_mut().zip(old.iter().chain(&new))
        {
            *value = squash(*count as f32);
        }
    }

    /// Returns the gain.
    fn add_pairs(&self, edits: &[Edit], features: &mut Features) -> i32 {
        use Feature::*;
        let table = self.weights.pairs;
        let (mut gain, mut old_suspicion, mut unknown) = (0, 0, [0; 2]);
        for edit in self.distinct(edits) {
            for pair in table.pairs(in_place(self.text, &edit.span, self.old(edit))) {
                (gain, old_suspicion) = (gain + pair.cost(), old_suspicion + pair.suspicion());
                unknown[0] += u32::from(!pair.is_known());
            }
            for pair in table.pairs(in_place(self.text, &edit.span, &edit.text)) {
                gain -= pair.cost();
                unknown[1] += u32::from(!pair.is_known());
            }
        }
        let others = self.gaps(edits).filter(|gap| !gap.is_ascii());
        features.set(OtherSuspicion, others.map(|gap| table.screen(gap).total).sum::<i32>());
        features.set(OldSuspicion, old_suspicion);
        features.set(OldUnknownPairs, unknown[0]);
        features.set(NewUnknownPairs, unknown[1]);
        features.set(PairGain, gain);
        gain
    }

    /// Returns the gain. `old_costs` saves pricing the same words for each candidate.
    fn add_model(
        &self,
        edits: &[Edit],
        features: &mut Features,
        old_costs: &mut Vec<(Range<usize>, Cost)>,
    ) -> f32 {
        use Feature::*;
        /// This many bytes say enough about a line's language.
        const CONTEXT: usize = 120;
        let (mut old, mut new) = (Cost::ZERO, Cost::ZERO);
        let (mut word_gain, mut worst_loss, mut lengths) = (0.0, 0.0f32, [0; 2]);
        let mut look_alike_gain = Some(0.0);
        for edit in self.distinct(edits) {
            let source = self.old(edit);
            let price = |text: &str| Cost::of(in_place(self.text, &edit.span, text));
            let key = |(span, _): &(Range<usize>, Cost)| (span.start, span.end);
            let place = old_costs.binary_search_by_key(&(edit.span.start, edit.span.end), key);
            let place = place.unwrap_or_else(|place| {
                old_costs.insert(place, (edit.span.clone(), price(source)));
                place
            });
            let (old_word, new_word) = (old_costs[place].1, price(&edit.text));
            (old, new) = (old + old_word, new + new_word);
            word_gain += old_word.least() - new_word.least();
            worst_loss = worst_loss.max(new_word.least() - old_word.least());
            lengths = [lengths[0] + source.chars().count(), lengths[1] + edit.text.chars().count()];
            look_alike_gain = look_alike_gain.and_then(|gain| {
                Some(gain + new_word.least() - price(&spelling::as_ascii(source)?).least())
            });
        }
        let mut context_text = String::new();
        for gap in self.gaps(edits).filter(|gap| gap.len() > 1) {
            context_text.push_str(&gap[..gap.floor_char_boundary(CONTEXT - context_text.len())]);
        }
        let context = Cost::of(context_text.chars().filter(|&character| character >= ' '));
        let conflict = |words: Cost| (words + context).least() - words.least() - context.least();
        let gain = (old + context).best() - (new + context).best();
        features.set(ModelGain, gain);
        features.set(WordGain, word_gain);
        features.set(WorstWordLoss, worst_loss);
        features.set(OldCostPerCharacter, old.least() / (lengths[0] + 2) as f32);
        features.set(NewCostPerCharacter, new.least() / (lengths[1] + 2) as f32);
        features.set(ContextLength, context_text.len() as u32);
        let context_length = context_text.chars().count() + 1;
        features.set(ContextCostPerCharacter, context.least() / context_length as f32);
        features.set(OldLanguageConflict, conflict(old));
        features.set(NewLanguageConflict, conflict(new));
        features.set(AreLookAlikes, look_alike_gain.is_some());
        features.set(LookAlikeGain, look_alike_gain.unwrap_or_default());
        gain
    }
}

pub(super) fn count_non_ascii(text: &str) -> u32 {
    text.bytes().map(|byte| u32::from(byte >= 0xC0)).sum()
}

#[test]
fn the_weights_were_fitted_to_these_features() {
    let fitted = &super::weights::FITTED;
    let searching = fitted.search.iter().map(|&network| (network, Features::COUNT));
    for (network, count) in searching.chain([(fitted.quick, Features::QUICK)]) {
        let names = network.inputs.iter().map(|(name, _)| *name);
        assert!(names.eq(Features::names().take(count)), "run `cargo xtask train repair`");
    }
}
