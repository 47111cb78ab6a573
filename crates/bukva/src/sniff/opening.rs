//! The first stage: what the declarations and signatures at the start of a page settle.

use super::signature::{self, Signature};
use super::{Evidence, Note, Policy, Sniffer, Verdict};
use crate::declaration::{self, Metas};
use crate::{Claim, Encoding, Source, Status};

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
        let is_certain = || {
            declaration::bom(head).is_some()
                || self.header.as_ref().is_some_and(|header| header.valid)
        };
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
        let bom_length = declaration::bom(head).map_or(0, |(_, length)| length);
        match (self.policy, self.forced) {
            (Policy::Browser, _) => Opening { bom_length, outcome: self.open_as_browser(head) },
            (Policy::Recover, Some(encoding)) => obey_override(encoding, head),
            (Policy::Recover, None) => match self.false_bom(head) {
                Some(verdict) => Opening { bom_length: 0, outcome: Outcome::Settled(verdict) },
                None => match self.open_to_recover(head) {
                    Outcome::Settled(verdict) if verdict.encoding.is_prohibited() => Opening {
                        bom_length: own_bom(verdict.encoding, head).1,
                        outcome: Outcome::Settled(verdict),
                    },
                    outcome => Opening { bom_length, outcome },
                },
            },
        }
    }

    fn open_as_browser(&self, head: &[u8]) -> Outcome {
        let mut metas = Metas::default();
        let verdict = self.visit_claims(head, &mut metas, |claim| {
            Some(Verdict::new(claim.accepted()?, claim.source))
        });
        match verdict {
            Some(verdict) => Outcome::Settled(verdict),
            None if self.document_kind().defaults_to_utf8() => {
                Outcome::Settled(Verdict::new(Encoding::UTF_8, Source::Default))
            }
            None => Outcome::Open(Declarations { lang: metas.lang(), ..Default::default() }),
        }
    }

    fn open_to_recover(&self, head: &[u8]) -> Outcome {
        if let Some(verdict) = self.true_utf16(head) {
            return Outcome::Settled(verdict);
        }
        let (mut claims, metas) = self.all_claims(head);
        let mut notes = Vec::new();

        if let Some((claim, declared)) = self.label_for_plain_text_only() {
            if let Some(encoding) = signature::confirm(head, declared) {
                let notes = vec![Note::Understood(claim.clone())];
                return Outcome::Settled(Verdict { notes, ..Verdict::new(encoding, claim.source) });
            }
            let evidence = Evidence::of_reading(head, declared, Encoding::UTF_8);
            notes.push(Note::Refuted { claim: claim.clone(), evidence, offset: 0 });
            claims.retain(|other| other != claim);
        }

        let is_usable = |claim: &Claim| {
            claim
                .encoding
                .is_some_and(|named| named.is_ascii_compatible() && !named.is_prohibited())
        };
        let browsers_read =
            |claim: &Claim| claim.accepted().is_some_and(|named| named != Encoding::REPLACEMENT);
        // Labels after the first good one make no difference, so they get no note.
        let before_good = claims.iter().take_while(|claim| !browsers_read(claim));
        notes.extend(before_good.filter(|claim| !is_usable(claim)).cloned().map(Note::Ignored));
        let prohibited_label = claims.iter().find_map(Claim::prohibited);
        claims.retain(|claim| is_usable(claim) || browsers_read(claim));
        claims.sort_by_key(|claim| (claim.source == Source::Parent, !claim.valid));

        if let Some(verdict) =
            self.weigh_signature(head, claims.first(), prohibited_label, &mut notes)
        {
            let notes = if verdict.prohibited.is_some() { Vec::new() } else { notes };
            return Outcome::Settled(Verdict { notes, ..verdict });
        }
        claims.retain(is_usable);
        let named = claims.iter().filter_map(|claim| claim.encoding);
        let legacy = named.filter(|&encoding| encoding != Encoding::UTF_8).collect();
        Outcome::Open(Declarations { claims, legacy, lang: metas.lang(), notes })
    }

    /// The header of plain text, if it names an encoding that markup may not declare.
    fn label_for_plain_text_only(&self) -> Option<(&Claim, Encoding)> {
        let claim = self.header.as_ref()?;
        let declared = claim.prohibited().or(claim.encoding)?;
        let is_barred = match declared.status() {
            Status::Prohibited => true,
            Status::Extra => !declared.is_ascii_compatible(),
            Status::Standard | Status::Unsupported => false,
        };
        (is_barred && self.document_kind().is_plain_text()).then_some((claim, declared))
    }

    /// What a signature means in this kind of document.
    fn admit(&self, signature: Signature, head: &[u8]) -> Option<Signature> {
        let is_plain_text = self.document_kind().is_plain_text();
        match signature {
            // Ordinary ASCII can look like UTF-7. In markup that is reason enough to refuse it.
            Signature::Text(Encoding::UTF_7) if is_plain_text => {
                signature::has_utf7_signature(head).then_some(signature)
            }
            // Browsers read the rest of such a page, and lose the few characters of the extension.
            Signature::Text(encoding) if !is_plain_text && signature::is_iso_2022_jp(encoding) => {
                Some(Signature::Text(Encoding::ISO_2022_JP))
            }
            _ => Some(signature),
        }
    }

    fn refuses(&self, encoding: Encoding) -> bool {
        match encoding.status() {
            Status::Standard | Status::Extra => false,
            Status::Prohibited => !self.document_kind().is_plain_text(),
            Status::Unsupported => true,
        }
    }

    /// Settles UTF-16 that a BOM or a header names, without a scan of the whole head for metas.
    fn true_utf16(&self, head: &[u8]) -> Option<Verdict> {
        let bom = declaration::bom(head)
            .map(|(marked, _)| Claim::unlabelled(Source::Bom, marked, Some(0)));
        let claim = bom
            .as_ref()
            .or(self.header.as_ref())
            .filter(|claim| claim.accepted().is_some_and(Encoding::is_utf16))?;
        self.weigh_signature(head, Some(claim), None, &mut Vec::new())
            .filter(|verdict| verdict.source == claim.source)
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
        let is_declared_utf8 =
            strongest.is_some_and(|claim| claim.accepted() == Some(Encoding::UTF_8));
        if is_declared_utf8 && signature::starts_plainly(head) {
            return None;
        }
        let expected = match claimed {
            Some((_, declared)) if !declared.is_ascii_compatible() => Some(declared),
            _ => prohibited_label.or(is_declared_utf8.then_some(Encoding::UTF_8)),
        };
        let found = signature::find(head, expected, binding.is_none()).and_then(|signature| {
            match self.admit(signature, head)? {
                Signature::Text(found) if Some(found) != expected && !self.refuses(found) => {
                    self.allowed_for(found).map(Signature::Text)
                }
                signature => Some(signature),
            }
        });
        let mut refute = |chosen| {
            notes.extend(claimed.map(|(claim, declared)| {
                let evidence = Evidence::of_reading(head, declared, chosen);
                Note::Refuted { claim: claim.clone(), evidence, offset: 0 }
            }));
        };
        match (found, claimed) {
            (Some(Signature::Text(encoding)), _) if self.refuses(encoding) => {
                Some(Verdict::refusal(encoding))
            }
            // UTF-32's mark starts with UTF-16's.
            (Some(Signature::Text(encoding)), _)
                if encoding.is_prohibited() && has_own_bom(encoding, head) =>
            {
                Some(Verdict::new(encoding, Source::Bom))
            }
            (_, Some((claim, encoding))) if encoding.is_utf16() && claim.source == Source::Bom => {
                Some(Verdict::new(encoding, Source::Bom))
            }
            (Some(Signature::Binary), _) => {
                notes.push(Note::Binary);
                Some(Verdict { confidence: 0.0, ..Verdict::new(Encoding::BINARY, Source::Default) })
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
                    let confidence = signature::confidence(head, encoding);
                    Some(Verdict { confidence, ..Verdict::new(encoding, Source::Detected) })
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
        let (marked, _) = declaration::bom(head).filter(|(marked, _)| marked.is_utf16())?;
        let declared = self.header.as_ref()?.encoding?;
        let is_legacy = declared.is_ascii_compatible()
            && declared != Encoding::UTF_8
            && !declared.is_prohibited();
        let may_be_false = is_legacy && self.document_kind().is_plain_text();
        (may_be_false && signature::reads_better(head, declared, marked)).then(|| {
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
    let (encoding, bom_length) = own_bom(encoding, head);
    Opening { bom_length, outcome: Outcome::Settled(Verdict::new(encoding, Source::Override)) }
}

fn has_own_bom(encoding: Encoding, head: &[u8]) -> bool {
    own_bom(encoding, head).1 > 0
        || encoding == Encoding::UTF_7 && signature::has_utf7_signature(head)
}

/// `encoding` in the byte order that `head` shows, and the length of its byte order mark there.
fn own_bom(encoding: Encoding, head: &[u8]) -> (Encoding, usize) {
    match (encoding, head) {
        // The names `utf-16` and `utf-32` mean little-endian, but leave the byte order to the bytes.
        (Encoding::UTF_32LE, [0xff, 0xfe, 0, 0, ..]) => (encoding, 4),
        (Encoding::UTF_32LE | Encoding::UTF_32BE, [0, 0, 0xfe, 0xff, ..]) => {
            (Encoding::UTF_32BE, 4)
        }
        (Encoding::UTF_32LE, [0, 0, _, 1..=0xff, ..]) => (Encoding::UTF_32BE, 0),
        (Encoding::UTF_16LE, [0xfe, 0xff, ..]) => (Encoding::UTF_16BE, 2),
        (Encoding::CESU_8, [0xef, 0xbb, 0xbf, ..]) => (encoding, 3),
        (Encoding::GB18030 | Encoding::GBK, [0x84, 0x31, 0x95, 0x33, ..]) => (encoding, 4),
        _ => declaration::bom(head)
            .filter(|&(marked, _)| marked == encoding)
            .unwrap_or((encoding, 0)),
    }
}
