//! How plausible is this span as text?
//!
//! One scorer answers that for detection, overruling, mixed pages and repair. It prices letters
//! with a trigram model of each language, and signs and capitals by what comes before them.
//! `cargo xtask train` builds the tables in `data/`, which are used where they lie.

mod fitted;
#[allow(dead_code, missing_docs, reason = "only the trainer sees it, and needs some of it alone")]
pub mod schema;
mod scorer;
pub(crate) mod tables;
mod weights;

pub use fitted::FITTED;
pub(crate) use scorer::{Setting, Signs, score};
pub use weights::Weights;

use schema::BIT;
use schema::language::LANGUAGES;

use crate::simd::{Kernels, Lanes, Plain};

/// What it costs to suppose each language before seeing any text. The spare lanes never win.
pub(crate) const RARITY: Lanes = {
    let mut costs = Lanes([1000 * BIT; _]);
    let mut lane = 0;
    while lane < LANGUAGES.len() {
        costs.0[lane] = LANGUAGES[lane].rarity * BIT;
        lane += 1;
    }
    costs
};

/// How surprising `text` is as real text in its likeliest language, in bits.
///
/// Prose costs three to five bits a letter, or eight to eleven a Chinese character or Korean
/// syllable. The span may start or stop inside a word.
pub(crate) fn cost(text: &str) -> f32 {
    let costs = score(text.chars());
    let cost = costs.shared + i64::from(Plain.least(Plain.add(costs.by_language, RARITY)));
    cost as f32 / f32::from(BIT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::at_every_level;

    #[test]
    fn real_text_is_cheaper_than_its_misreadings() {
        for (real, garbled) in [
            ("Привет", "Ïðèâåò"),
            ("Привет", "оПХБЕР"),
            ("Привет", "ÐŸÑ€Ð¸Ð²ÐµÑ‚"),
            ("café", "cafÃ©"),
            ("café", "cafй"),
            ("it’s", "itâ€™s"),
            ("it’s", "itís"),
            ("40 m²", "40 mІ"),
            ("información", "informaci—n"),
            ("był", "by³"),
            ("20 °C", "20 ¡C"),
            ("日本語", "“ú–{Œê"),
            ("中文网站", "ÖÐÎÄÍøÕ¾"),
            ("한국어", "茄惫绢"),
            ("नमस्ते", "à¤¨à¤®à¤¸à¥\u{8d}à¤¤à¥‡"),
            ("გამარჯობა", "áƒ’áƒ\u{90}áƒ›áƒ\u{90}áƒ\u{a0}áƒ¯áƒ\u{9d}áƒ‘áƒ\u{90}"),
            ("ok 😀", "ok ðŸ˜€"),
            ("┌──┐", "â”Œâ”€â”€â”\u{90}"),
            ("naïve", "na\u{fffd}ve"),
        ] {
            assert!(
                cost(real) + 4.0 < cost(garbled),
                "{real} {} {garbled} {}",
                cost(real),
                cost(garbled)
            );
        }
    }

    #[test]
    fn vietnamese_costs_about_the_same_with_its_tones_apart() {
        assert!((cost("Tiếng Việt") - cost("Tiê\u{301}ng Viê\u{323}t")).abs() <= 2.0);
    }

    #[test]
    fn cost_grows_in_step_with_length() {
        for piece in ["the word ", "слово ", "字", "\u{fffd}", "«", "ǆ"] {
            let ratio = cost(&piece.repeat(40_000)) / cost(&piece.repeat(4_000));
            assert!((9.8..10.2).contains(&ratio), "{piece}: {ratio}");
        }
    }

    #[test]
    fn every_character_has_one_cost_at_every_level() {
        let text: String = ('\0'..=char::MAX).step_by(97).collect();
        let expected = cost(&text);
        assert!(expected > 100_000.0);
        at_every_level(|level| assert_eq!(cost(&text), expected, "{level}"));
    }
}
