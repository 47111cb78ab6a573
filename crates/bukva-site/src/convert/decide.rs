//! Which encoding is this file in, and are we sure enough to rewrite it?
//!
//! Byte order marks and UTF-8 speak for themselves. For the rest, each clue is a prior for the
//! detector, and its best reading is taken if that is likely enough. If it is not, the encoding
//! that the user gives for the folder is taken, unless the bytes refute that.

use std::borrow::Cow;

use bukva::{Candidate, Encoding, Note, Sniffer, Source, Status};

use super::clues::{Clue, Origin};
use super::vocabulary::few_words;
use super::weights::{least_confidence, weights};
use crate::finding::{Basis, start_of};
use crate::kind::Kind;
use crate::reading::{
    Reading, Survey, disguised_encoding, non_ascii_words, rival_of_bom, survey, telling_word,
};

/// What is known of a file's encoding besides its bytes.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    /// What the user says of this very file. It beats all but UTF-8 and a byte order mark.
    pub overruling: Option<Encoding>,
    pub clues: Vec<Clue>,
    /// Whether the declaration that this file makes is often false in its folder.
    pub is_label_discredited: bool,
}

/// A file's encoding, and why.
pub(super) struct Decision {
    pub encoding: Encoding,
    pub confidence: f32,
    /// Whether the encoding is known, though the file may be damaged.
    pub is_sure: bool,
    /// What settled it, if the detector was not asked.
    settled_by: Option<&'static str>,
    clues: Vec<Clue>,
    /// What the file declares, whether or not that is true.
    pub declared: Option<Encoding>,
    /// Why the file must not be rewritten.
    pub doubt: Option<String>,
}

/// A decision with the text that it gives.
pub(super) struct Decided<'a> {
    pub text: Cow<'a, str>,
    pub reading: Reading,
    pub decision: Decision,
}

impl Decision {
    /// Whether more clues could change it.
    pub fn is_open(&self) -> bool {
        self.settled_by.is_none()
    }

    pub fn basis(&self) -> Basis {
        let clues = self.clues.iter().map(Clue::to_string);
        let evidence = self.settled_by.map(str::to_owned).into_iter().chain(clues);
        let confidence = (f64::from(self.confidence) * 1e4).round() / 1e4;
        Basis { encoding: self.encoding.name(), confidence, evidence: evidence.collect() }
    }
}

/// Decides for a file, unless it is binary.
pub(super) fn decide<'a>(bytes: &'a [u8], kind: Kind, evidence: &Evidence) -> Option<Decided<'a>> {
    let file = File { bytes, kind, evidence };
    let named = evidence.clues.iter().find(|clue| clue.origin == Origin::User);
    let named = evidence.overruling.or(named.map(|clue| clue.encoding));
    let own = match survey(&kind.sniffer(rival_of_bom(bytes, kind)), bytes) {
        Ok(own) => own,
        Err(refusal) => {
            let named = evidence.overruling.or(named.filter(|named| named.is_prohibited()));
            return file.despite_refusal(&refusal, named);
        }
    };
    // Text in a wide encoding can look like binary data.
    if own.verdict.is_binary() && evidence.overruling.is_none_or(Encoding::is_ascii_compatible) {
        return None;
    }
    let (found, has_bom) = (own.verdict.encoding, own.verdict.source == Source::Bom);
    let is_ascii = bytes.is_ascii() && own.text.is_ascii();
    let is_unicode = !is_ascii && (found == Encoding::UTF_8 || has_bom);
    Some(match (evidence.overruling, disguised_encoding(&own.verdict)) {
        (Some(named), _) if !is_unicode => settle(file.force(named)?, "the user's word"),
        (_, Some(hidden)) if named == Some(hidden) => {
            settle(file.force(hidden)?, "the user's word")
        }
        (_, Some(hidden)) => {
            let doubt = format!("it is declared {found}, and its bytes look like {hidden}");
            settle(own, "its declaration").doubted(doubt)
        }
        _ if is_ascii => settle(own, "it is ASCII"),
        _ if found == Encoding::UTF_8 => file.weigh_utf8(own),
        _ if has_bom => settle(own, "its byte order mark"),
        _ if !found.is_ascii_compatible() && own.verdict.confidence >= least_confidence() => {
            settle(own, "the pattern of its bytes")
        }
        _ => file.weigh_legacy(own)?,
    })
}

fn settle<'a>(survey: Survey<'a>, settled_by: &'static str) -> Decided<'a> {
    let mut decided = accept(survey, Vec::new());
    decided.decision.settled_by = Some(settled_by);
    decided
}

fn accept(Survey { text, verdict, reading }: Survey, clues: Vec<Clue>) -> Decided {
    let (encoding, confidence) = (verdict.encoding, verdict.confidence);
    let doubt = (verdict.malformed > 0)
        .then(|| format!("some bytes mean nothing in {encoding}, and would be lost"));
    let decision = Decision {
        encoding,
        confidence,
        is_sure: encoding == Encoding::UTF_8 || confidence >= least_confidence(),
        settled_by: None,
        clues,
        declared: None,
        doubt,
    };
    Decided { text, reading, decision }
}

impl Decided<'_> {
    fn doubted(self, doubt: String) -> Self {
        Self { decision: Decision { doubt: Some(doubt), ..self.decision }, ..self }
    }
}

struct File<'a, 'e> {
    bytes: &'a [u8],
    kind: Kind,
    evidence: &'e Evidence,
}

impl<'a> File<'a, '_> {
    fn read(&self, sniffer: &Sniffer) -> Option<Survey<'a>> {
        survey(sniffer, self.bytes).ok()
    }

    fn force(&self, encoding: Encoding) -> Option<Survey<'a>> {
        self.read(&self.kind.sniffer(None).encoding(encoding))
    }

    /// The reading under a header that names `encoding`, unless the bytes refute that.
    fn under_header(&self, encoding: Encoding) -> Option<Survey<'a>> {
        self.read(&self.kind.sniffer(Some(encoding)))
            .filter(|read| read.reading.encoding == encoding)
    }

    /// The bytes are in a prohibited encoding, which only the user can ask for.
    fn despite_refusal(
        &self,
        refusal: &bukva::Error,
        named: Option<Encoding>,
    ) -> Option<Decided<'a>> {
        let read = self.force(named.unwrap_or(Encoding::WINDOWS_1252))?;
        Some(match (named, refusal) {
            (None, bukva::Error::Prohibited(encoding)) => settle(read, "the pattern of its bytes")
                .doubted(format!("it is in {encoding}, which is decoded only on request")),
            _ => settle(read, "the user's word"),
        })
    }

    /// UTF-8 stays UTF-8. Clues can only say what any stray bytes are, or show that a few legacy
    /// bytes look like UTF-8 by chance.
    fn weigh_utf8(&self, own: Survey<'a>) -> Decided<'a> {
        let Evidence { overruling, clues, .. } = self.evidence;
        if own.reading.is_utf8() {
            if own.verdict.source != Source::Detected {
                return settle(own, "it is UTF-8");
            }
            let claims = clues.iter().filter(|clue| clue.origin.speaks_of_the_file());
            let claimed = overruling.or(Clue::strongest(claims));
            return accept(
                claimed.and_then(|claimed| self.under_header(claimed)).unwrap_or(own),
                clues.clone(),
            );
        }
        let legacy = clues.iter().filter(|clue| clue.encoding != Encoding::UTF_8);
        let hint = overruling.or(Clue::strongest(legacy));
        let hinted = hint.and_then(|hint| self.read(&self.kind.sniffer(None).parent(hint)));
        let hinted = hinted.filter(|read| read.reading.encoding == Encoding::UTF_8);
        let mut decided = accept(hinted.unwrap_or(own), clues.clone());
        if let Some(named) = overruling.filter(|named| named.is_single_byte()) {
            let spans = decided.reading.spans.iter_mut();
            spans
                .filter(|span| span.encoding.is_single_byte())
                .for_each(|span| span.encoding = named);
            decided.text = decided.reading.decode(self.bytes);
        }
        decided
    }

    fn weigh_legacy(&self, own: Survey<'a>) -> Option<Decided<'a>> {
        let stands = matches!(own.verdict.source, Source::Meta | Source::Xml);
        let refuted = own.verdict.notes.iter().find_map(|note| match note {
            Note::Refuted { claim, .. } => claim.encoding,
            _ => None,
        });
        let declared = if stands { Some(own.verdict.encoding) } else { refuted };
        let clues = self.clues(stands.then_some(own.verdict.encoding));
        let add = |sniffer: Sniffer, clue: &Clue| sniffer.prior(clue.encoding, clue.bits);
        let sniffer = clues.iter().fold(self.sniffer(), add);
        let candidates = self.by_text(&sniffer, &clues);
        let best = candidates.first()?;
        // Reading a file as visitors see it can do no harm.
        let shown = self.shown_encoding(&clues);
        let is_shown_so = shown.is_some_and(|shown| self.reads_alike(shown, best.encoding));
        let is_likely = is_shown_so || best.confidence >= least_confidence();
        let rival = if is_shown_so { None } else { self.rival(best.encoding, &clues) };
        let is_sure = is_likely && rival.is_none();
        let named = match shown {
            _ if is_sure => None,
            Some(shown) if is_mostly_lone_letters(self.bytes) => Some(shown),
            _ => self.plausible_named(sniffer, &clues),
        };
        let read = match named.unwrap_or(best.encoding) {
            encoding if encoding == own.reading.encoding => own,
            encoding => self.under_header(encoding).or_else(|| self.force(encoding))?,
        };
        let mut decided = accept(read, clues);
        let decision = &mut decided.decision;
        decision.confidence = if named.is_some() { 1.0 } else { best.confidence };
        (decision.is_sure, decision.declared) = (is_sure || named.is_some(), declared);
        Some(match rival {
            _ if decision.is_sure => decided,
            Some(usual) if is_likely => {
                let word = telling_word(self.bytes, usual, best.encoding).unwrap_or_default();
                let [own, other] = [best.encoding, usual].map(|encoding| sample(encoding, word));
                let best = best.encoding;
                decided.doubted(format!("it may be in {best} ({own}), or in {usual} ({other})"))
            }
            _ => decided.doubted(self.describe(&candidates)),
        })
    }

    /// The user's encoding for the folder, if it wins once it counts as the file's own declaration.
    fn plausible_named(&self, sniffer: Sniffer, clues: &[Clue]) -> Option<Encoding> {
        let named = clues.iter().find(|clue| clue.origin == Origin::User && clue.bits > 0.0)?;
        let readings = self.by_text(&sniffer.prior(named.encoding, weights().claim), clues);
        self.reads_alike(readings.first()?.encoding, named.encoding).then_some(named.encoding)
    }

    /// The encoding that visitors see the file in, if it has labels and they agree.
    fn shown_encoding(&self, clues: &[Clue]) -> Option<Encoding> {
        let is_obeyed = |clue: &&Clue| match clue.origin {
            Origin::Declaration => !self.evidence.is_label_discredited,
            Origin::Server | Origin::IncludedHeader | Origin::Loader => clue.bits > 0.0,
            _ => false,
        };
        let mut labels = clues.iter().filter(is_obeyed).map(|clue| clue.encoding);
        labels.next().filter(|&first| labels.all(|other| self.reads_alike(first, other)))
    }

    fn reads_alike(&self, one: Encoding, other: Encoding) -> bool {
        telling_word(self.bytes, one, other).is_none()
    }

    /// The evidence as the bytes leave it. `declared` is the file's declaration, if that stands.
    fn clues(&self, declared: Option<Encoding>) -> Vec<Clue> {
        let mut clues = self.evidence.clues.clone();
        // No weight of evidence makes text of C1 controls. A declared file has been shown with them.
        let gives_controls = |encoding: Encoding| {
            encoding.is_single_byte()
                && Some(encoding) != declared
                && self.has_byte_for_control(encoding)
        };
        clues.retain(|clue| clue.encoding != Encoding::UTF_8 && !gives_controls(clue.encoding));
        for clue in clues.iter_mut().filter(|clue| clue.origin.is_claim()) {
            if Some(clue.encoding) != declared && self.refutes(clue.encoding) {
                *clue = clue.refuted();
            }
        }
        if let Some(declared) = declared {
            clues.push(Clue::of_declaration(declared, &clues, self.evidence.is_label_discredited));
        }
        clues
    }

    fn refutes(&self, encoding: Encoding) -> bool {
        self.kind.sniffer(Some(encoding)).sniff(self.bytes).encoding != encoding
    }

    /// The site's usual encoding, if it reads the file otherwise than `chosen` and is not refuted.
    /// It needs strong evidence, except against lone letters: the detector takes
    /// `array('ą', 'ś', 'ł')` for Western signs, however Polish the site.
    fn rival(&self, chosen: Encoding, clues: &[Clue]) -> Option<Encoding> {
        let clues = || clues.iter().filter(|clue| clue.origin != Origin::PrintedMarkup);
        let is_strong = |usual| {
            Clue::total(clues(), usual) >= weights().usual_encoding
                || clues().any(|clue| clue.origin == Origin::User && clue.encoding == usual)
        };
        let stands = |&usual: &Encoding| {
            !self.reads_alike(usual, chosen)
                && usual.first_malformed(self.bytes).is_none()
                && !self.refutes(usual)
        };
        // Neighbours in UTF-8 may have been converted from any encoding. Without this, a second run
        // would take a short file that the first left in doubt.
        if Clue::of_utf8_neighbours(&self.evidence.clues).is_some()
            && !few_words(self.bytes).is_empty()
            && !clues().any(|clue| clue.encoding == chosen && clue.bits >= weights().claim)
        {
            return Encoding::all().filter(|&other| was_used_for_sites(other)).find(stands);
        }
        let is_weighty = |&usual: &Encoding| is_strong(usual) || is_mostly_lone_letters(self.bytes);
        Clue::strongest(clues()).filter(is_weighty).filter(stands)
    }

    fn has_byte_for_control(&self, encoding: Encoding) -> bool {
        let is_control = |byte: u8| encoding.decode(&[byte]).starts_with(char::is_control);
        let controls = (0x80..0xa0).filter(|&byte| is_control(byte));
        let controls = controls.fold(0u32, |all, byte| all | 1 << (byte - 0x80));
        controls != 0
            && self
                .bytes
                .iter()
                .any(|&byte| byte & 0xe0 == 0x80 && controls >> (byte - 0x80) & 1 == 1)
    }

    /// Old DOS files may be put on a site as they are, but nobody wrote its code or styles in DOS.
    fn sniffer(&self) -> Sniffer {
        let is_for_web =
            matches!(self.kind, Kind::Css | Kind::Script) || self.kind.is_server_page();
        let unknown_to_browsers = Encoding::all().filter(|encoding| {
            is_for_web && encoding.is_single_byte() && encoding.status() == Status::Extra
        });
        unknown_to_browsers.fold(self.kind.sniffer(None), |sniffer, rare| {
            sniffer.prior(rare, -weights().dos_in_code)
        })
    }

    /// The detector's likeliest readings, best first. Encodings that give the same text count as one.
    fn by_text(&self, sniffer: &Sniffer, clues: &[Clue]) -> Vec<Candidate> {
        const NEGLIGIBLE: f32 = 0.0005;
        let mut readings = Vec::<Candidate>::new();
        for candidate in weigh_against_utf8(sniffer.candidates(self.bytes), clues) {
            if !readings.is_empty() && candidate.confidence < NEGLIGIBLE {
                break;
            }
            let is_same =
                |known: &&mut Candidate| self.reads_alike(known.encoding, candidate.encoding);
            match readings.iter_mut().find(is_same) {
                Some(known) => {
                    known.confidence = (known.confidence + candidate.confidence).min(1.0)
                }
                None => readings.push(candidate),
            }
        }
        readings.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
        readings
    }

    /// The likeliest readings, each with a word that tells them apart.
    fn describe(&self, readings: &[Candidate]) -> String {
        const MOST_READINGS: usize = 3;
        let word = match readings {
            [best, next, ..] => telling_word(self.bytes, best.encoding, next.encoding),
            _ => non_ascii_words(self.bytes).next(),
        };
        let describe = |Candidate { encoding, confidence, .. }: &Candidate| {
            let percent = (100.0 * confidence).floor();
            format!("{encoding} ({percent}%, {})", sample(*encoding, word.unwrap_or(self.bytes)))
        };
        let mut listed: Vec<_> = readings.iter().take(MOST_READINGS).map(describe).collect();
        if readings.iter().map(|reading| reading.confidence).sum::<f32>() < least_confidence() {
            listed.push("another encoding".into());
        }
        format!("it may be in {}", listed.join(" or "))
    }
}

fn is_mostly_lone_letters(bytes: &[u8]) -> bool {
    non_ascii_words(bytes).map(|word| if word.len() == 1 { 1 } else { -1 }).sum::<isize>() > 0
}

fn was_used_for_sites(encoding: Encoding) -> bool {
    encoding.status() == Status::Standard
        && encoding.is_ascii_compatible()
        && ![Encoding::MACINTOSH, Encoding::X_MAC_CYRILLIC, Encoding::X_USER_DEFINED]
            .contains(&encoding)
}

/// `word` in quotes, from just before its first character beyond ASCII.
fn sample(encoding: Encoding, word: &[u8]) -> String {
    const LONGEST: usize = 12;
    let first = word.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    format!("{:?}", start_of(&encoding.decode(&word[first.saturating_sub(LONGEST / 2)..]), LONGEST))
}

/// A few Chinese words can look like damaged UTF-8. The detector's priors only compare legacy
/// encodings, so here the clues for the best of those count against UTF-8 too.
fn weigh_against_utf8(mut candidates: Vec<Candidate>, clues: &[Clue]) -> Vec<Candidate> {
    let is_utf8 = |candidate: &Candidate| candidate.encoding == Encoding::UTF_8;
    let best = candidates.iter().find(|candidate| !is_utf8(candidate)).map(|best| best.encoding);
    let bits = best.map_or(0.0, |best| Clue::total(clues.iter(), best));
    if let Some(utf8) = candidates.iter_mut().find(|candidate| is_utf8(candidate)) {
        let lost = utf8.confidence * (1.0 - (-bits).exp2());
        utf8.confidence -= lost;
        let total = (1.0 - lost).max(f32::MIN_POSITIVE);
        candidates.iter_mut().for_each(|candidate| candidate.confidence /= total);
        candidates.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
    }
    candidates
}
