//! The second stage: the non-ASCII bytes confirm a declaration, refute it, or stand in for one.

use super::mixed;
use super::opening::Declarations;
use super::{Evidence, Note, Policy, Sniffer, Verdict, locale};
use crate::detect::{self, Hints};
use crate::{Claim, Encoding, Source, simd};

/// The evidence: the bytes from just before the first non-ASCII one.
pub(super) struct Window<'a> {
    pub bytes: &'a [u8],
    /// Where they start in the input.
    pub offset: usize,
    /// How many of them, from the start, are valid UTF-8.
    pub valid: usize,
}

impl Window<'_> {
    /// Whether this is UTF-8 with a non-ASCII character, and at worst a cut one at the end.
    pub fn is_utf8(&self) -> bool {
        let (valid, rest) = self.bytes.split_at(self.valid);
        let is_cut = || {
            rest.len() < 4 && str::from_utf8(rest).is_err_and(|error| error.error_len().is_none())
        };
        rest.is_empty() || is_cut() && !valid.is_ascii()
    }

    fn first_non_ascii(&self) -> usize {
        self.offset + simd::ascii_prefix(self.bytes)
    }
}

/// The second stage's result.
pub(super) struct Judgement {
    pub verdict: Verdict,
    /// Whether the window was seen to have no mix of UTF-8 and legacy bytes.
    pub is_unmixed: bool,
}

impl Sniffer {
    /// `window` is `None` for a page that is all ASCII.
    pub(super) fn judge(&self, declarations: &Declarations, window: Option<&Window>) -> Judgement {
        let hints = self.hints(declarations);
        let unmixed = |verdict| Judgement { verdict, is_unmixed: true };
        let mut judgement = match (window, self.policy, declarations.claims.first()) {
            (Some(window), Policy::Recover, _) => {
                self.recover(&declarations.claims, window, &hints)
            }
            (Some(window), Policy::Browser, _) => unmixed(self.guess_as_browser(window, &hints)),
            (None, _, Some(claim)) => unmixed(follow(claim)),
            (None, _, None) => unmixed(self.default_verdict()),
        };
        if !declarations.notes.is_empty() {
            judgement.verdict.notes.splice(..0, declarations.notes.iter().cloned());
        }
        judgement
    }

    fn default_verdict(&self) -> Verdict {
        let encoding = if self.defaults_to_utf8() {
            Encoding::UTF_8
        } else {
            locale::default_encoding(self.locale.as_deref())
        };
        Verdict::new(encoding, Source::Default)
    }

    fn defaults_to_utf8(&self) -> bool {
        self.document_kind().defaults_to_utf8()
    }

    fn guess_as_browser(&self, window: &Window, hints: &Hints) -> Verdict {
        match (window.is_utf8(), self.has_content_type) {
            (false, _) => guess(window, hints),
            (true, false) => Verdict::new(Encoding::UTF_8, Source::Detected),
            // Browsers guess UTF-8 only for local files, so that the web does not come to rely on it.
            (true, true) => Verdict { confidence: 0.0, ..self.default_verdict() },
        }
    }

    fn recover(&self, claims: &[Claim], window: &Window, hints: &Hints) -> Judgement {
        let balance = mixed::weigh(window, claims, hints);
        let mut verdict = if balance.is_utf8 {
            self.choose_utf8(claims, window)
        } else {
            let verdict = choose_legacy(claims, window, hints);
            let stands = claims.first().is_some_and(|claim| claim.source == verdict.source);
            match &balance.without_utf8 {
                Some(bytes) if !stands => {
                    choose_legacy(claims, &Window { bytes, ..*window }, hints)
                }
                _ => verdict,
            }
        };
        if verdict.source == Source::Detected {
            verdict.confidence *= balance.confidence;
        }
        Judgement { verdict, is_unmixed: balance.is_unmixed }
    }

    fn choose_utf8(&self, claims: &[Claim], window: &Window) -> Verdict {
        let utf8_claim = claims.iter().position(|claim| claim.encoding == Some(Encoding::UTF_8));
        let offset = window.first_non_ascii();
        let mut verdict = match utf8_claim {
            Some(index) => follow(&claims[index]),
            None if self.defaults_to_utf8() => self.default_verdict(),
            None => {
                let notes =
                    Vec::from_iter(claims.is_empty().then_some(Note::UndeclaredUtf8 { offset }));
                Verdict { notes, ..Verdict::new(Encoding::UTF_8, Source::Detected) }
            }
        };
        let refuted = claims.iter().take(utf8_claim.unwrap_or(claims.len())).cloned();
        verdict.notes.splice(
            ..0,
            refuted.map(|claim| Note::Refuted { claim, evidence: Evidence::Utf8, offset }),
        );
        verdict
    }
}

/// Takes the first claim that the bytes do not refute, or else the best guess.
fn choose_legacy(claims: &[Claim], window: &Window, hints: &Hints) -> Verdict {
    let mut challenger = None;
    let mut refuted: Vec<&Claim> = Vec::new();
    let standing = claims.iter().find(|&claim| {
        let stands = match claim.encoding {
            Some(Encoding::UTF_8) | None => false,
            Some(_) if refuted.iter().any(|earlier| earlier.encoding == claim.encoding) => false,
            Some(encoding) => {
                let better = detect::challenge(window.bytes, encoding, hints);
                challenger = challenger.or(better);
                better.is_none()
            }
        };
        if !stands {
            refuted.push(claim);
        }
        stands
    });
    let mut verdict = match (standing, challenger) {
        (Some(claim), _) => follow(claim),
        (None, Some(better)) => Verdict {
            confidence: better.confidence,
            ..Verdict::new(better.encoding, Source::Detected)
        },
        (None, None) => guess(window, hints),
    };
    let chosen = verdict.encoding;
    verdict.notes.splice(..0, refuted.into_iter().map(|claim| refutation(claim, chosen, window)));
    verdict
}

fn refutation(claim: &Claim, chosen: Encoding, window: &Window) -> Note {
    let declared = claim.encoding.unwrap_or(Encoding::UTF_8);
    let (evidence, at) = match declared {
        Encoding::UTF_8 => (Evidence::Malformed, window.valid),
        _ => {
            let differs = |word: &[u8]| declared.decode(word) != chosen.decode(word);
            let mut words = mixed::non_ascii_words(window.bytes);
            let word = words.find(|word| differs(&window.bytes[word.clone()])).unwrap_or_default();
            (Evidence::of_reading(&window.bytes[word.clone()], declared, chosen), word.start)
        }
    };
    Note::Refuted { claim: claim.clone(), evidence, offset: window.offset + at }
}

fn follow(claim: &Claim) -> Verdict {
    let notes = Vec::from_iter((!claim.valid).then(|| Note::Understood(claim.clone())));
    Verdict { notes, ..Verdict::new(claim.encoding.unwrap_or(Encoding::UTF_8), claim.source) }
}

fn guess(window: &Window, hints: &Hints) -> Verdict {
    let best = detect::guess(window.bytes, hints);
    Verdict { confidence: best.confidence, ..Verdict::new(best.encoding, Source::Detected) }
}
