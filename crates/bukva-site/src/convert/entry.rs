//! What the conversion keeps in mind of each file, while the files themselves stay on disk.

use std::borrow::Cow;

use bukva::{Encoding, Policy, Status};

use super::judge::{Evidence, Judgement, judge};
use super::source::Source;
use super::{named, obstacles};
use crate::file::Fingerprint;
use crate::kind::Kind;
use crate::outline::{Outline, Role};
use crate::search::first_non_ascii;
use crate::{Finding, Rule, Severity, parallel};

/// A text file of the site.
pub(super) struct Entry {
    pub kind: Kind,
    pub source: Source,
    pub outline: Outline,
    /// Whether more evidence could change its reading.
    pub is_guess: bool,
    /// What it declares, if the bytes refute that.
    pub refuted: Option<Encoding>,
    /// Its words beyond ASCII, if its encoding is a guess from a few letters.
    pub few_words: Vec<Vec<u8>>,
    /// The encoding that its text is in; for ASCII, the one that browsers have been using for it.
    pub old: Option<Encoding>,
    /// What the server says of it, by its settings or by the file's own PHP.
    pub served: Option<Encoding>,
    pub links: Vec<Edge>,
    /// The names of the scripts and style sheets that it loads from outside the site.
    pub outside_names: Vec<String>,
    pub hold: Hold,
    pub advice: Vec<Finding>,
}

/// A link to another file of the site.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub target: usize,
    pub role: Role,
    pub charset: Option<Encoding>,
    pub has_integrity: bool,
}

/// Whether a file must stay as it is.
pub(super) enum Hold {
    Free,
    /// It stays, and nobody would expect otherwise.
    Quiet,
    Reported(Box<Finding>),
}

/// What one reading of a file shows.
struct Study<'a> {
    judgement: Judgement<'a>,
    outline: Outline,
    advice: Vec<Finding>,
    /// Whether the text is proved to hold all that the bytes do.
    is_exact: bool,
    fingerprint: Fingerprint,
}

impl Entry {
    /// Judges a file, unless it is binary, and gives its text too. Its links are left to fill in.
    pub fn examine<'a>(
        path: &str,
        bytes: &'a [u8],
        kind: Kind,
        mut evidence: Evidence,
    ) -> Option<(Self, Cow<'a, str>)> {
        let study = |evidence| {
            let judgement = judge(bytes, kind, evidence)?;
            let Judgement { text, reading, .. } = &judgement;
            let outline = || {
                let outline = Outline::read(text, kind);
                (named::in_code(text, kind, &outline).finish(path, text), outline)
            };
            let is_exact = || matches!(text, Cow::Borrowed(_)) || reading.is_exact(bytes, text);
            let ((advice, outline), (is_exact, fingerprint)) =
                parallel::join(bytes.len(), outline, || (is_exact(), Fingerprint::of(bytes)));
            Some(Study { judgement, outline, advice, is_exact, fingerprint })
        };
        let mut found = study(evidence)?;
        if let Some(sent) = found.outline.declared_by_code(&found.judgement.text) {
            evidence.served = Some(sent);
            found = study(evidence)?;
        }
        let Study { judgement, outline, advice, is_exact, fingerprint } = found;
        let Judgement { text, reading, is_guess, refuted, few_words, doubt } = judgement;
        let is_unsettled = doubt.is_some() && is_guess && reading.encoding != Encoding::UTF_8;
        let source = Source::new(bytes, fingerprint, reading, &text);
        let old = if source.is_ascii {
            declared(bytes, kind, evidence.served)
        } else {
            (!is_unsettled).then_some(source.reading.encoding)
        };
        let mut entry = Self {
            kind,
            source,
            outline,
            is_guess,
            refuted,
            few_words,
            old,
            served: evidence.served,
            links: Vec::new(),
            outside_names: Vec::new(),
            hold: Hold::Free,
            advice,
        };
        let hold_at = |rule, span, reason: &str| {
            Hold::Reported(Box::new(left_alone(rule, path, reason).at(&text, span)))
        };
        if let Some(doubt) = doubt.filter(|_| !is_never_converted(kind)) {
            let damage = text.find('\u{fffd}').map(|at| at..at + 1);
            let span = damage.or_else(|| first_non_ascii(&text)).unwrap_or(0..1);
            entry.hold = hold_at(Rule::InDoubt, span, &doubt);
        } else if let Some((rule, span, reason)) = obstacles::find(&entry, &text) {
            entry.hold = hold_at(rule, span, reason);
        } else if is_never_converted(kind) {
            entry.hold = Hold::Quiet;
        } else if !is_exact {
            entry.hold = Hold::because(path, "its text would not encode back to its bytes");
        }
        Some((entry, text))
    }

    /// Whether it declares an encoding for itself.
    pub fn declares(&self) -> bool {
        !self.outline.declarations.is_empty()
    }

    /// Whether converting changes how its characters are stored.
    pub fn is_legacy(&self) -> bool {
        !self.source.is_ascii && !self.source.reading.is_utf8()
    }

    pub fn is_held(&self) -> bool {
        !matches!(self.hold, Hold::Free)
    }

    /// Why it is left alone, and what else needs a person.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let reason = match &self.hold {
            Hold::Reported(finding) => Some(&**finding),
            Hold::Free | Hold::Quiet => None,
        };
        reason.into_iter().chain(&self.advice).cloned()
    }

    /// The encoding that its forms, queries and outside scripts have been using, unless that is
    /// UTF-8 or one that browsers do not have.
    pub fn old_legacy(&self) -> Option<Encoding> {
        let is_usable =
            |it: &Encoding| it.status() == Status::Standard && *it != Encoding::REPLACEMENT;
        self.old.filter(|&it| it != Encoding::UTF_8).filter(is_usable)
    }
}

impl Hold {
    /// Holds the file at `path`, and reports it.
    pub fn because(path: &str, reason: &str) -> Self {
        Self::Reported(Box::new(left_alone(Rule::LeftAlone, path, reason)))
    }
}

/// Whatever the rule, it is an error: the job is not done while this file is left.
fn left_alone(rule: Rule, path: &str, reason: &str) -> Finding {
    let finding = Finding::new(rule, path, format_args!("left alone: {reason}"));
    Finding { severity: Severity::Error, ..finding }
}

pub(super) fn is_never_converted(kind: Kind) -> bool {
    matches!(kind, Kind::Program | Kind::Data | Kind::ServerSettings)
}

/// The encoding that browsers are told to use, or else the one that a failed declaration meant.
fn declared(bytes: &[u8], kind: Kind, served: Option<Encoding>) -> Option<Encoding> {
    let verdicts = [Policy::Browser, Policy::Recover]
        .map(|policy| kind.sniffer(served).policy(policy).sniff(bytes));
    let is_told = |source| {
        !matches!(source, bukva::Source::Detected | bukva::Source::Default) || kind == Kind::Xml
    };
    verdicts.into_iter().find(|verdict| is_told(verdict.source)).map(|verdict| verdict.encoding)
}
