//! Which encoding is this file in, and are we sure enough to rewrite it?

mod few_letters;

use std::borrow::Cow;
use std::cell::OnceCell;

use bukva::{Candidate, Encoding, Note, Sniffer, Source};

use super::vocabulary::Vocabulary;
use crate::finding::start_of;
use crate::kind::Kind;
use crate::reading::{
    Reading, SURE, Survey, disguised_encoding, is_firm, rival_of_bom, survey, telling_word,
};

/// The confidence at which a guess is taken if the file's neighbours are in that encoding. Sharing a
/// site makes it many times likelier than the detector, which sees one file, can know.
const PLAUSIBLE: f32 = 0.01;

/// The confidence at which a guess beats a declaration that most of the file's neighbours make
/// falsely. An English page with one `č` is a toss-up between windows-1250 and windows-1252.
const LIKELY: f32 = 0.3;

/// What is known of a file's encoding besides its bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence<'a> {
    /// What the user says.
    pub named: Option<Encoding>,
    /// Whether the user says it of this one file, and not of a whole folder.
    pub is_named_alone: bool,
    /// What the server says.
    pub served: Option<Encoding>,
    /// The encoding of the pages that load or include the file.
    pub inherited: Option<Encoding>,
    /// That of the pages that merely link to it, or lie near it.
    pub nearby: Option<Encoding>,
    /// Which of its words those pages have too.
    pub vocabulary: Option<&'a Vocabulary>,
    /// What most files in its folder turned out to be in, of those that declare what it does.
    pub unmasked: Option<Encoding>,
}

/// The best reading of a file.
pub(super) struct Judgement<'a> {
    pub text: Cow<'a, str>,
    pub reading: Reading,
    /// Whether more evidence could change it.
    pub is_guess: bool,
    /// What the file declares, if the bytes refute that.
    pub refuted: Option<Encoding>,
    /// Its words beyond ASCII, if its encoding is a guess from a few letters.
    pub few_words: Vec<Vec<u8>>,
    /// Why the file must not be rewritten on the strength of it.
    pub doubt: Option<String>,
}

/// Judges a file, unless it is binary.
pub(super) fn judge<'a>(bytes: &'a [u8], kind: Kind, evidence: Evidence) -> Option<Judgement<'a>> {
    let judge = Judge { bytes, kind, candidates: OnceCell::new() };
    let named_alone = evidence.named.filter(|_| evidence.is_named_alone);
    let own = match survey(&kind.sniffer(rival_of_bom(bytes, kind)), bytes) {
        Ok(own) => own,
        Err(refusal) => {
            let named = named_alone.or(evidence.named.filter(|it| it.is_prohibited()));
            return judge.weigh_refusal(&refusal, named);
        }
    };
    // Text in a wide encoding can look like binary data.
    if own.verdict.is_binary() && named_alone.is_none_or(Encoding::is_ascii_compatible) {
        return None;
    }
    let (found, source) = (own.verdict.encoding, own.verdict.source);
    let is_ascii = bytes.is_ascii() && own.text.is_ascii();
    let is_unicode = !is_ascii && (found == Encoding::UTF_8 || source == Source::Bom);
    Some(match (named_alone, disguised_encoding(&own.verdict)) {
        (Some(named), _) if !is_unicode => accept(judge.force(named)?, false),
        (_, Some(hidden)) if evidence.named == Some(hidden) => accept(judge.force(hidden)?, false),
        (_, Some(hidden)) => {
            let doubt = format!("it is declared {found}, and its bytes look like {hidden}");
            Judgement { doubt: Some(doubt), ..accept(own, false) }
        }
        _ if is_ascii || !found.is_ascii_compatible() => accept(own, false),
        _ if is_unicode => judge.weigh_utf8(own, evidence),
        _ if matches!(source, Source::Meta | Source::Xml) => judge.weigh_declaration(own, evidence),
        _ => judge.weigh_guess(own, evidence),
    })
}

fn accept(Survey { text, verdict, reading }: Survey, is_guess: bool) -> Judgement {
    let doubt = (verdict.malformed > 0)
        .then(|| format!("some bytes mean nothing in {}, and would be lost", verdict.encoding));
    let refuted = verdict.notes.iter().find_map(|note| match note {
        Note::Refuted { claim, .. } if claim.source != Source::Header => claim.encoding,
        _ => None,
    });
    Judgement { text, reading, is_guess, refuted, few_words: Vec::new(), doubt }
}

/// Whether `text` is free of what only a wrong encoding gives: C1 controls and U+FFFD.
fn is_clean(text: &str) -> bool {
    !text.contains(|it| matches!(it, '\u{80}'..='\u{9f}' | '\u{fffd}'))
}

struct Judge<'a> {
    bytes: &'a [u8],
    kind: Kind,
    candidates: OnceCell<Vec<Candidate>>,
}

impl<'a> Judge<'a> {
    fn read(&self, sniffer: &Sniffer) -> Option<Survey<'a>> {
        survey(sniffer, self.bytes).ok()
    }

    fn force(&self, encoding: Encoding) -> Option<Survey<'a>> {
        self.read(&self.kind.sniffer(None).encoding(encoding))
    }

    /// The reading in `encoding`, unless the bytes firmly refute it.
    fn try_as(&self, encoding: Option<Encoding>) -> Option<Survey<'a>> {
        let encoding = encoding.filter(|it| it.is_ascii_compatible())?;
        let weighed = self.read(&self.kind.sniffer(Some(encoding)))?;
        match weighed.reading.encoding {
            found if found == encoding => Some(weighed),
            _ if is_firm(&weighed.verdict) => None,
            _ => self.force(encoding).filter(|it| is_clean(&it.text)),
        }
    }

    fn candidates(&self) -> &[Candidate] {
        self.candidates.get_or_init(|| self.kind.sniffer(None).candidates(self.bytes))
    }

    /// Whether the detector gives at least this confidence to the text of `encoding`.
    fn supports(&self, encoding: Encoding, confidence: f32) -> bool {
        let gives_same_text = |it: &Candidate| {
            it.encoding == encoding || it.encoding.decode(self.bytes) == encoding.decode(self.bytes)
        };
        self.candidates().iter().filter(|it| it.confidence >= confidence).any(gives_same_text)
    }

    /// Whether the text is too short to rule `encoding` out, or does not.
    fn allows(&self, encoding: Encoding) -> bool {
        self.has_few_letters() || self.supports(encoding, PLAUSIBLE)
    }

    /// The bytes are in a prohibited encoding, which only the user can ask for.
    fn weigh_refusal(
        &self,
        refusal: &bukva::Error,
        named: Option<Encoding>,
    ) -> Option<Judgement<'a>> {
        let mut judgement = accept(self.force(named.unwrap_or(Encoding::WINDOWS_1252))?, false);
        if let (None, bukva::Error::Prohibited(encoding)) = (named, refusal) {
            judgement.doubt =
                Some(format!("it is in {encoding}, which is decoded only on request"));
        }
        Some(judgement)
    }

    /// UTF-8 stays UTF-8. Evidence can only say what any stray bytes are, or show that a few legacy
    /// bytes look like UTF-8 by chance.
    fn weigh_utf8(&self, own: Survey<'a>, evidence: Evidence) -> Judgement<'a> {
        if own.reading.is_utf8() {
            let is_guess = own.verdict.source == Source::Detected;
            let claimed =
                evidence.named.or(evidence.inherited).or(evidence.served).filter(|_| is_guess);
            return accept(self.try_as(claimed).unwrap_or(own), is_guess);
        }
        let hint = evidence.named.or(evidence.inherited).or(evidence.served).or(evidence.nearby);
        let hinted = hint.and_then(|it| self.read(&self.kind.sniffer(None).parent(it)));
        let mut judgement =
            accept(hinted.filter(|it| it.reading.encoding == Encoding::UTF_8).unwrap_or(own), true);
        if let Some(named) =
            evidence.named.filter(|it| it.is_single_byte() && evidence.is_named_alone)
        {
            let strays =
                judgement.reading.spans.iter_mut().filter(|it| it.encoding != Encoding::UTF_8);
            strays.for_each(|span| span.encoding = named);
            judgement.text = judgement.reading.decode(self.bytes);
        }
        judgement
    }

    /// The file's own declaration stands, and so may what the user or the server says.
    fn weigh_declaration(&self, own: Survey<'a>, evidence: Evidence) -> Judgement<'a> {
        let declared = own.reading.encoding;
        let rival = |encoding: Option<Encoding>| self.try_as(encoding.filter(|&it| it != declared));
        let is_sound = own.verdict.malformed == 0;
        let named = rival(evidence.named).filter(|it| {
            !is_sound && it.verdict.malformed == 0 && self.allows(it.reading.encoding)
                || self.supports(it.reading.encoding, SURE) && !self.supports(declared, SURE)
        });
        // Visitors have been reading it as the server says.
        let served = || {
            rival(evidence.served)
                .filter(|it| it.text == own.text || !self.supports(declared, SURE))
        };
        let unmasked = || rival(evidence.unmasked.filter(|&it| self.supports(it, LIKELY)));
        accept(named.or_else(served).or_else(unmasked).unwrap_or(own), false)
    }

    /// Nothing in the file says, so the claims from outside it are tried, strongest first.
    fn weigh_guess(&self, own: Survey<'a>, evidence: Evidence) -> Judgement<'a> {
        let (is_firm, is_sound) = (is_firm(&own.verdict), own.verdict.malformed == 0);
        let named = || match evidence.named? {
            named if is_firm => self.try_as(Some(named).filter(|&it| self.allows(it))),
            named => self.force(named),
        };
        // Damage must not pass for soundness in an encoding that has a meaning for every byte.
        let claim = |encoding: Option<Encoding>| {
            self.try_as(encoding.filter(|&it| is_sound || self.allows(it)))
        };
        let plainly_named = self.try_as(evidence.named.filter(|&it| self.supports(it, SURE)));
        let claimed = || claim(evidence.inherited).or_else(|| claim(evidence.served));
        if let Some(supported) = plainly_named.or_else(claimed).or_else(named) {
            return accept(supported, true);
        }
        if self.has_few_letters() {
            return self.weigh_few_letters(own, evidence);
        }
        match self.try_as(evidence.nearby.filter(|&it| self.supports(it, PLAUSIBLE))) {
            Some(nearby) => accept(nearby, true),
            None if is_firm => accept(own, true),
            None => self.doubt(own, evidence.nearby),
        }
    }

    fn doubt(&self, own: Survey<'a>, nearby: Option<Encoding>) -> Judgement<'a> {
        let mut doubt = format!("it may be in {}", self.describe_candidates());
        doubt.extend(nearby.map(|it| format!("; its neighbours are in {it}")));
        Judgement { doubt: Some(doubt), ..accept(own, true) }
    }

    /// The likeliest encodings that give different text, each with a word that tells them apart.
    fn describe_candidates(&self) -> String {
        const MOST_CANDIDATES: usize = 4;
        const LONGEST_SAMPLE: usize = 16;
        let (mut seen, mut listed) = (Vec::new(), Vec::new());
        for &candidate in self.candidates() {
            if seen.len() == MOST_CANDIDATES || seen.len() > 1 && candidate.confidence < PLAUSIBLE {
                break;
            }
            let text = candidate.encoding.decode(self.bytes);
            if !seen.contains(&text) {
                seen.push(text);
                listed.push(candidate);
            }
        }
        let word = match &listed[..] {
            [best, next, ..] => telling_word(self.bytes, best.encoding, next.encoding),
            _ => None,
        };
        let describe = |Candidate { encoding, confidence, .. }: &Candidate| {
            let word = encoding.decode(word.unwrap_or(self.bytes));
            let sample = start_of(&word, LONGEST_SAMPLE);
            format!("{encoding} ({:.0}%, {sample:?})", 100.0 * confidence)
        };
        listed.iter().map(describe).collect::<Vec<_>>().join(" or ")
    }
}
