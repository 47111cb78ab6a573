//! The first stage: what the declarations and signatures at the start of a page settle.

use super::signature::{self, Signature};
use super::{Evidence, Note, Policy, Sniffer, Verdict};
use crate::declaration::{self, Metas};
use crate::{Claim, Encoding, Kind, Source};

/// The first stage's result.
pub(super) struct Opening {
    /// The length of the byte order mark, which is not part of the text.
    pub bom_length: usize,
    pub outcome: Outcome,
}

pub(super) enum Outcome {
    /// Every byte is to be read in this verdict's encoding.
    Settled(Verdict),
    /// The encoding is ASCII-compatible, and the non-ASCII bytes have yet to speak.
    Open(Declarations),
}

pub(super) enum Shortcut {
    DeclaredUtf8(Source),
    Undeclared,
}

/// What the later stages need from the page's start.
#[derive(Default)]
pub(super) struct Declarations {
    /// The claims to ASCII-compatible encodings, strongest first.
    pub claims: Vec<Claim>,
    /// The legacy encodings among them.
    pub legacy: Vec<Encoding>,
    pub lang: Option<String>,
    pub notes: Vec<Note>,
}

impl Sniffer {
    /// Whether [`Self::open`] needs no more than the first five bytes.
    pub(super) fn opens_at_once(&self, head: &[u8]) -> bool {
        let is_certain =
            || declaration::bom(head).is_some() || self.header.as_ref().is_some_and(|it| it.valid);
        head.len() >= 5 && (self.forced.is_some() || self.policy == Policy::Browser && is_certain())
    }

    /// The usual cases of a page that is valid UTF-8, with less work than [`Self::open`] and the
    /// same result: its first claim is to UTF-8, or it has no claim and no signature.
    #[inline]
    pub(super) fn open_valid_utf8(&self, head: &[u8]) -> Option<Shortcut> {
        if self.forced.is_some() || !signature::starts_plainly_given(head, |_| true) {
            return None;
        }
        let first = |claim: Claim| Some((claim.accepted(), claim.source));
        match self.visit_claims(head, &mut Metas::default(), first) {
            Some((Some(Encoding::UTF_8), source)) => Some(Shortcut::DeclaredUtf8(source)),
            None if self.policy == Policy::Recover && !signature::is_seven_bit(head) => {
                Some(Shortcut::Undeclared)
            }
            _ => None,
        }
    }

    pub(super) fn open(&self, head: &[u8]) -> Opening {
        let bom_length = declaration::bom(head).map_or(0, |it| it.1);
        match (self.policy, self.forced) {
            (Policy::Browser, _) => Opening { bom_length, outcome: self.open_as_browser(head) },
            (Policy::Recover, Some(encoding)) => obey_override(encoding, head),
            (Policy::Recover, None) => match self.false_bom(head) {
                Some(verdict) => Opening { bom_length: 0, outcome: Outcome::Settled(verdict) },
                None => Opening { bom_length, outcome: self.open_to_recover(head) },
            },
        }
    }

    fn open_as_browser(&self, head: &[u8]) -> Outcome {
        let mut metas = Metas::default();
        let verdict = self.visit_claims(head, &mut metas, |claim| {
            Some(Verdict::new(claim.accepted()?, claim.source))
        });
        match (verdict, self.document_kind()) {
            (Some(verdict), _) => Outcome::Settled(verdict),
            (None, Kind::Xml | Kind::Css) => {
                Outcome::Settled(Verdict::new(Encoding::UTF_8, Source::Default))
            }
            (None, _) => Outcome::Open(Declarations { lang: metas.lang(), ..Default::default() }),
        }
    }

    fn open_to_recover(&self, head: &[u8]) -> Outcome {
        if let Some(verdict) = self.true_utf16(head) {
            return Outcome::Settled(verdict);
        }
        let (mut claims, metas) = self.all_claims(head);
        let mut notes = Vec::new();

        // Labels after the first good one make no difference, so they get no note.
        let is_usable = |claim: &Claim| {
            claim.encoding.is_some_and(|it| it.is_ascii_compatible() && !it.is_prohibited())
        };
        let is_wide =
            |claim: &Claim| claim.accepted().is_some_and(|it| it != Encoding::REPLACEMENT);
        let weighed = claims
            .iter()
            .take_while(|it| it.accepted().is_none_or(|it| it == Encoding::REPLACEMENT));
        notes.extend(weighed.filter(|it| !is_usable(it)).cloned().map(Note::Ignored));
        let prohibited_label = claims.iter().find_map(Claim::prohibited);
        claims.retain(|it| is_usable(it) || is_wide(it));
        claims.sort_by_key(|it| (it.source == Source::Parent, !it.valid));

        if let Some(verdict) =
            self.weigh_signature(head, claims.first(), prohibited_label, &mut notes)
        {
            let notes = if verdict.prohibited.is_some() { Vec::new() } else { notes };
            return Outcome::Settled(Verdict { notes, ..verdict });
        }
        claims.retain(is_usable);
        let legacy = claims
            .iter()
            .filter_map(|it| it.encoding)
            .filter(|&it| it != Encoding::UTF_8)
            .collect();
        Outcome::Open(Declarations { claims, legacy, lang: metas.lang(), notes })
    }

    /// Saves a search for metas through all the head, which in UTF-16 never ends.
    fn true_utf16(&self, head: &[u8]) -> Option<Verdict> {
        let bom = declaration::bom(head).map(|it| Claim::unlabelled(Source::Bom, it.0, Some(0)));
        let claim = bom
            .as_ref()
            .or(self.header.as_ref())
            .filter(|it| it.accepted().is_some_and(Encoding::is_utf16))?;
        self.weigh_signature(head, Some(claim), None, &mut Vec::new())
            .filter(|it| it.source == claim.source)
    }

    /// Settles every page that is not text in an ASCII-compatible encoding.
    fn weigh_signature(
        &self,
        head: &[u8],
        strongest: Option<&Claim>,
        prohibited_label: Option<Encoding>,
        notes: &mut Vec<Note>,
    ) -> Option<Verdict> {
        let claimed = strongest.and_then(|claim| Some((claim, claim.encoding?)));
        // What a visitor wrote into a declared page must not change where its markup is.
        let binding = claimed.filter(|(claim, encoding)| {
            self.document_kind().is_markup()
                && encoding.is_ascii_compatible()
                && claim.source != Source::Parent
        });
        let is_declared_utf8 = strongest.is_some_and(|it| it.accepted() == Some(Encoding::UTF_8));
        if is_declared_utf8 && signature::starts_plainly(head) {
            return None;
        }
        let expected =
            claimed.map(|it| it.1).filter(|it| !it.is_ascii_compatible()).or(prohibited_label);
        let found = signature::find(head, expected, binding.is_none());
        let mut refute = |chosen| {
            notes.extend(claimed.map(|(claim, declared)| {
                let evidence = Evidence::of_reading(head, declared, chosen);
                Note::Refuted { claim: claim.clone(), evidence, offset: 0 }
            }));
        };
        match (found, claimed) {
            (Some(Signature::Text(encoding)), _) if encoding.is_prohibited() => {
                Some(Verdict::refusal(encoding))
            }
            (_, Some((claim, encoding))) if encoding.is_utf16() && claim.source == Source::Bom => {
                Some(Verdict::new(encoding, Source::Bom))
            }
            (Some(Signature::Binary), _) => {
                notes.push(Note::Binary);
                Some(Verdict {
                    confidence: 0.0,
                    ..Verdict::new(Encoding::WINDOWS_1252, Source::Default)
                })
            }
            (Some(Signature::Text(encoding)), Some((claim, declared))) if encoding == declared => {
                Some(Verdict::new(encoding, claim.source))
            }
            (Some(Signature::Text(encoding)), _) => match binding {
                Some((claim, _)) => {
                    notes.push(Note::Unsafe { claim: claim.clone(), encoding });
                    None
                }
                None => {
                    refute(encoding);
                    Some(Verdict::new(encoding, Source::Detected))
                }
            },
            (None, Some((_, declared))) if !declared.is_ascii_compatible() => {
                refute(Encoding::UTF_8);
                None
            }
            (None, _) => None,
        }
    }

    /// Plain text can start with the bytes of a UTF-16 BOM by chance: they are `яю` in windows-1251.
    fn false_bom(&self, head: &[u8]) -> Option<Verdict> {
        let (marked, _) = declaration::bom(head).filter(|it| it.0.is_utf16())?;
        let header = self.header.as_ref().filter(|_| self.document_kind() == Kind::Text)?;
        let declared =
            header.encoding.filter(|&it| it.is_ascii_compatible() && it != Encoding::UTF_8)?;
        signature::reads_better(head, declared, marked).then(|| {
            let claim = Claim::unlabelled(Source::Bom, marked, Some(0));
            let note = Note::Refuted {
                claim,
                evidence: Evidence::of_reading(head, marked, declared),
                offset: 0,
            };
            Verdict { notes: vec![note], ..Verdict::new(declared, Source::Header) }
        })
    }
}

/// Only the override's own byte order mark is dropped; any other is text.
fn obey_override(encoding: Encoding, head: &[u8]) -> Opening {
    let (encoding, bom_length) = match (encoding, head) {
        // The names `utf-16` and `utf-32` mean little-endian, but leave the byte order to the bytes.
        (Encoding::UTF_32LE, [0xff, 0xfe, 0, 0, ..]) => (encoding, 4),
        (Encoding::UTF_32LE | Encoding::UTF_32BE, [0, 0, 0xfe, 0xff, ..]) => {
            (Encoding::UTF_32BE, 4)
        }
        (Encoding::UTF_32LE, [0, 0, _, 1..=0xff, ..]) => (Encoding::UTF_32BE, 0),
        (Encoding::UTF_7, [b'+', b'/', b'v', b'8', b'-', ..]) => (encoding, 5),
        (Encoding::UTF_16LE, [0xfe, 0xff, ..]) => (Encoding::UTF_16BE, 2),
        (Encoding::CESU_8, [0xef, 0xbb, 0xbf, ..]) => (encoding, 3),
        (Encoding::GB18030 | Encoding::GBK, [0x84, 0x31, 0x95, 0x33, ..]) => (encoding, 4),
        _ => (encoding, declaration::bom(head).filter(|it| it.0 == encoding).map_or(0, |it| it.1)),
    };
    Opening { bom_length, outcome: Outcome::Settled(Verdict::new(encoding, Source::Override)) }
}
