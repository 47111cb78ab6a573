//! Whether a verdict is fit to be told to a browser.
//!
//! A visitor may have written part of the page, and so may have steered the verdict. The layer is
//! therefore stricter than the Recover policy.

use std::fmt;

use bukva::{Encoding, Note, Source, Verdict};

use super::headers::TextType;

/// The least confidence for a guess, when the browser would otherwise make its own.
const LIKELY: f32 = 0.5;
/// The least for a script or style sheet, which otherwise takes its page's encoding.
const NEARLY_SURE: f32 = 0.9;
/// A meta that browsers ignore is still the author's if it is where the standard puts one.
const DECLARATION_REACH: usize = 1024;

/// What the layer made of a response. It is in the extensions of each one that the layer read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict on the start of the body.
    pub verdict: Verdict,
    /// What was done about it.
    pub action: Action,
}

/// What the layer did about a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Nothing, as the header was right.
    Confirmed,
    /// It set the charset.
    Labelled,
    /// It made the body UTF-8.
    Transcoded,
    /// Nothing, as it could not tell.
    Unsure,
    /// Nothing, as it must not, or cannot, tell a browser to use that encoding.
    Withheld,
}

/// Why nothing should be done about `verdict`, if so. `inherits` is whether the response would
/// otherwise be read in an encoding that is probably right.
pub(super) fn objection(
    verdict: &Verdict,
    evidence: &[u8],
    text_type: &TextType,
    inherits: bool,
) -> Option<Action> {
    let Verdict { encoding, source, confidence, .. } = *verdict;
    let is_guess = source == Source::Detected && encoding != Encoding::UTF_8;
    if verdict.is_binary() || source == Source::Default && evidence.is_ascii() {
        return Some(Action::Unsure);
    }
    // UTF-16 and ISO-2022-JP would move the markup; GBK and others can swallow a script's backslash.
    if encoding == Encoding::REPLACEMENT
        || encoding.is_prohibited()
        || is_guess && !encoding.is_ascii_compatible()
        || text_type.has_charset && (is_guess || rests_on_stray_meta(verdict))
    {
        return Some(Action::Withheld);
    }
    (is_guess && confidence < if inherits { NEARLY_SURE } else { LIKELY }).then_some(Action::Unsure)
}

fn rests_on_stray_meta(verdict: &Verdict) -> bool {
    let is_stray = |note: &Note| match note {
        Note::Understood(claim) => claim.offset.is_some_and(|offset| offset >= DECLARATION_REACH),
        _ => false,
    };
    verdict.encoding != Encoding::UTF_8 && verdict.notes.iter().any(is_stray)
}

/// One line of ASCII, such as `KOI8-R (meta), labelled`.
impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict { encoding, source, confidence, prohibited, .. } = self.verdict;
        match source {
            Source::Default if self.action == Action::Unsure => write!(formatter, "no evidence"),
            Source::Detected => {
                let (encoding, percent) = (prohibited.unwrap_or(encoding), confidence * 100.0);
                write!(formatter, "{encoding} (detected, {percent:.0}%)")
            }
            _ => write!(formatter, "{encoding} ({source})"),
        }?;
        formatter.write_str(match self.action {
            Action::Confirmed => ", as the header says",
            Action::Labelled => ", labelled",
            Action::Transcoded => ", transcoded to UTF-8",
            Action::Unsure => ", left alone",
            Action::Withheld => ", left alone: not safe to tell a browser",
        })
    }
}
