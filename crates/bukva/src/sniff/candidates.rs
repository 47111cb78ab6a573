//! Ranks encodings by content alone. It goes through the same stages as a verdict does, with the
//! labels left out, so the first candidate is what an unlabelled document would be read in.

use super::opening::{Opening, Outcome};
use super::whole::window;
use super::{Sniffer, Verdict, mixed};
use crate::{Candidate, Encoding, detect, simd};

impl Sniffer {
    /// Like [`detect`](crate::detect()), with the URL, the locale and the page's `lang` as hints.
    pub fn candidates(&self, bytes: &[u8]) -> Vec<Candidate> {
        let unlabelled = self.for_content_alone();
        if let Some((transcoder, ..)) = unlabelled.open_joined(bytes) {
            return only(transcoder.verdict());
        }
        let Opening { bom_length, outcome } = unlabelled.open(self.head(bytes));
        let declarations = match outcome {
            Outcome::Settled(verdict) => return only(&verdict),
            Outcome::Open(declarations) => declarations,
        };
        let Some(window) = window(bytes, bom_length, simd::valid_utf8_prefix(bytes).len()) else {
            return only(&unlabelled.judge(&declarations, None).verdict);
        };
        let hints = self.hints(&declarations);
        let balance = mixed::weigh(&window, &declarations.claims, &hints);
        let utf8_share =
            if balance.is_utf8 { balance.confidence } else { 1.0 - balance.confidence };
        let mut ranking = Vec::new();
        if utf8_share < 1.0 {
            ranking = detect::rank(balance.without_utf8.as_deref().unwrap_or(window.bytes), &hints);
            for candidate in &mut ranking {
                candidate.confidence *= 1.0 - utf8_share;
            }
        }
        if utf8_share > 0.0 {
            let utf8 =
                Candidate { encoding: Encoding::UTF_8, language: None, confidence: utf8_share };
            ranking.insert(usize::from(!balance.is_utf8), utf8);
        }
        ranking
    }
}

/// The ranking where nothing is left to choose.
fn only(verdict: &Verdict) -> Vec<Candidate> {
    if verdict.is_binary() {
        return Vec::new();
    }
    let encoding = verdict.prohibited.unwrap_or(verdict.encoding);
    vec![Candidate { encoding, language: None, confidence: verdict.confidence }]
}
