//! The three stages, on a page that is all in memory.

use std::borrow::Cow;

use super::judge::Window;
use super::mixed::{self, shift};
use super::opening::{Declarations, Opening, Outcome, Shortcut};
use super::signature;
use super::transcoder::{Transcoder, append};
use super::{Document, LEAD_IN, Policy, Sniffer, Span, Verdict};
use crate::code_points::CodePoints;
use crate::detect::Hints;
use crate::{Encoding, Error, Source, simd};

enum Goal<'a> {
    Verdict,
    Text,
    /// The text, and its spans if it is mixed.
    Spans(&'a mut Vec<Span>),
}

/// A page after its byte order mark.
enum Body<'a> {
    Text(Cow<'a, str>),
    /// All in the verdict's encoding, for the caller to decode into the form that it needs.
    Bytes(&'a [u8]),
}

impl Sniffer {
    /// Decodes a whole page.
    ///
    /// # Errors
    /// Under the Recover policy, if the bytes are in a prohibited encoding that was not asked for.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Document<'a>, Error> {
        self.document(bytes, Goal::Text)
    }

    /// Like [`Self::decode`], for bindings.
    #[doc(hidden)]
    pub fn decode_to_code_points<'a>(
        &self,
        bytes: &'a [u8],
    ) -> Result<(CodePoints<'a>, Verdict), Error> {
        self.read(bytes, Goal::Text, |body, verdict| {
            verdict.permit()?;
            Ok(match body {
                Body::Text(text) => (CodePoints::new(text), verdict),
                Body::Bytes(bytes) => {
                    let (text, malformed) = CodePoints::decode(verdict.encoding, bytes);
                    (text, Verdict { malformed, ..verdict })
                }
            })
        })
    }

    /// The verdict that [`Self::decode`] gives, without decoding. A prohibited encoding is no error.
    pub fn sniff(&self, bytes: &[u8]) -> Verdict {
        self.read(bytes, Goal::Verdict, |_, verdict| verdict)
    }

    /// Decodes a page, and maps its bytes' encodings.
    ///
    /// The spans are in order, and cover all but byte order marks. Each decodes on its own.
    ///
    /// # Errors
    /// As for [`Self::decode`].
    pub fn survey<'a>(&self, bytes: &'a [u8]) -> Result<(Document<'a>, Vec<Span>), Error> {
        let mut spans = Vec::new();
        let document = self.document(bytes, Goal::Spans(&mut spans))?;
        if spans.is_empty() {
            let range = self.open(self.head(bytes)).bom_length..bytes.len();
            spans.push(Span { range, encoding: document.verdict.encoding });
        }
        spans.retain(|span| !span.range.is_empty());
        Ok((document, spans))
    }

    #[inline(always)]
    fn document<'a>(&self, bytes: &'a [u8], goal: Goal) -> Result<Document<'a>, Error> {
        self.read(bytes, goal, |body, verdict| {
            verdict.permit()?;
            Ok(match body {
                Body::Text(text) => Document { text, verdict },
                Body::Bytes(bytes) => {
                    let (text, malformed) = verdict.encoding.decode_counting(bytes);
                    Document { text, verdict: Verdict { malformed, ..verdict } }
                }
            })
        })
    }

    /// Gives the body and the verdict to `finish`, which is inlined so that neither is copied.
    #[inline(always)]
    fn read<'a, T>(
        &self,
        bytes: &'a [u8],
        goal: Goal,
        finish: impl FnOnce(Body<'a>, Verdict) -> T,
    ) -> T {
        let has_join = self.has_join(bytes);
        if has_join && let Some((transcoder, declarations, start)) = self.open_joined(bytes) {
            let (body, verdict) =
                mend(bytes, start, start, transcoder, &self.hints(&declarations), goal);
            return finish(body, verdict);
        }
        // Most pages are UTF-8, and on the rest this stops at the first non-ASCII byte.
        let valid = simd::valid_utf8_prefix(bytes);
        let text = || Body::Text(valid.strip_prefix('\u{feff}').unwrap_or(valid).into());
        match (valid.len() == bytes.len()).then(|| self.open_valid_utf8(self.head(bytes))).flatten()
        {
            Some(Shortcut::DeclaredUtf8(source)) => {
                finish(text(), Verdict::new(Encoding::UTF_8, source))
            }
            Some(Shortcut::Undeclared) => {
                let window = window(bytes, 0, valid.len());
                let verdict = self.judge(&Declarations::default(), window.as_ref()).verdict;
                if window.is_none() || verdict.encoding == Encoding::UTF_8 {
                    return finish(text(), verdict);
                }
                let (body, verdict) = self.read_in_stages(bytes, valid, has_join, goal);
                finish(body, verdict)
            }
            None => {
                let (body, verdict) = self.read_in_stages(bytes, valid, has_join, goal);
                finish(body, verdict)
            }
        }
    }

    /// `valid` is the start of `bytes` that is valid UTF-8.
    #[inline(never)]
    fn read_in_stages<'a>(
        &self,
        bytes: &'a [u8],
        valid: &'a str,
        has_join: bool,
        goal: Goal,
    ) -> (Body<'a>, Verdict) {
        let Opening { bom_length, outcome } = self.open(self.head(bytes));
        let as_utf8 = valid.get(bom_length..).filter(|_| valid.len() == bytes.len());
        let in_one_encoding = |verdict: Verdict| match as_utf8 {
            Some(text) if verdict.encoding == Encoding::UTF_8 => (Body::Text(text.into()), verdict),
            _ => (Body::Bytes(&bytes[bom_length..]), verdict),
        };
        let declarations = match outcome {
            Outcome::Settled(verdict) => return in_one_encoding(verdict),
            Outcome::Open(declarations) => declarations,
        };
        let Some(window) = window(bytes, bom_length, valid.len()) else {
            let verdict = self.judge(&declarations, None).verdict;
            return (Body::Text(as_utf8.unwrap_or_default().into()), verdict);
        };
        let judgement = self.judge(&declarations, Some(&window));
        let is_all_utf8 = judgement.verdict.encoding == Encoding::UTF_8 && as_utf8.is_some();
        if is_all_utf8 || self.policy == Policy::Browser {
            return in_one_encoding(judgement.verdict);
        }
        let mut transcoder =
            Transcoder::new(judgement.verdict, window.offset, self.is_plain_text());
        transcoder.is_unmixed = judgement.is_unmixed;
        transcoder.may_have_joins = has_join;
        mend(bytes, bom_length, window.offset, transcoder, &self.hints(&declarations), goal)
    }

    pub(super) fn is_plain_text(&self) -> bool {
        self.document_kind().is_plain_text()
    }

    #[inline]
    fn has_join(&self, bytes: &[u8]) -> bool {
        let recovers = self.policy == Policy::Recover && self.forced.is_none();
        self.is_plain_text() && recovers && mixed::has_join(bytes)
    }

    /// Opens plain text that may be several files joined. Its first part alone gives the verdict.
    ///
    /// Also returns the length of its byte order mark.
    #[inline]
    pub(super) fn open_joined(&self, bytes: &[u8]) -> Option<(Transcoder, Declarations, usize)> {
        // The first part of a binary file can be too short to show what it is.
        if !self.has_join(bytes) || signature::has_magic_number(bytes) {
            return None;
        }
        let first = mixed::first_part(bytes);
        let Opening { bom_length, outcome } = self.open(self.head(first));
        let (verdict, declarations) = match outcome {
            Outcome::Settled(verdict) if verdict.encoding != Encoding::UTF_16LE => return None,
            Outcome::Settled(verdict) => (verdict, Declarations::default()),
            Outcome::Open(declarations) => {
                let window = window(first, bom_length, simd::valid_utf8_prefix(first).len());
                (self.judge_first_part(&declarations, window.as_ref()), declarations)
            }
        };
        Some((Transcoder::new(verdict, bom_length, true), declarations, bom_length))
    }

    /// A first part in ASCII says nothing of the later ones, so it is taken for UTF-8.
    pub(super) fn judge_first_part(
        &self,
        declarations: &Declarations,
        window: Option<&Window>,
    ) -> Verdict {
        let verdict = self.judge(declarations, window).verdict;
        match (window, verdict.source) {
            (None, Source::Default) => Verdict { encoding: Encoding::UTF_8, ..verdict },
            _ => verdict,
        }
    }
}

/// Reads a page that may be mixed from `offset` on, where `transcoder` starts.
#[inline(never)]
fn mend<'a>(
    bytes: &'a [u8],
    bom_length: usize,
    mut offset: usize,
    mut transcoder: Transcoder,
    hints: &Hints,
    mut goal: Goal,
) -> (Body<'a>, Verdict) {
    let encoding = transcoder.verdict().encoding;
    // Most pages turn out not to be mixed, so decoding waits for the first other span.
    let mut text = None;
    while offset < bytes.len() {
        let block = &bytes[offset..][..transcoder.block_length(&bytes[offset..])];
        let spans = transcoder.inspect(block, hints);
        let is_mixed = spans != [Span { range: 0..block.len(), encoding }];
        if let Goal::Spans(all) = &mut goal {
            if all.is_empty() {
                all.push(Span { range: bom_length..offset, encoding });
            }
            for span in spans {
                append(all, Span { range: shift(span.range.clone(), offset), ..*span });
            }
        }
        if is_mixed && text.is_none() && !matches!(goal, Goal::Verdict) {
            let text = text.insert(simd::new_text(simd::room_for(bytes.len())));
            transcoder.push(&bytes[bom_length..offset], text);
        }
        if let Some(text) = &mut text {
            transcoder.mend(block, text);
        }
        offset += block.len();
    }
    let verdict = transcoder.finish(text.as_mut().unwrap_or(&mut String::new()));
    (text.map_or(Body::Bytes(&bytes[bom_length..]), |text| Body::Text(text.into())), verdict)
}

/// The evidence in `bytes[start..]`, unless that is all ASCII. `valid` bytes are valid UTF-8.
pub(super) fn window(bytes: &[u8], start: usize, valid: usize) -> Option<Window<'_>> {
    let first = start + simd::ascii_prefix(&bytes[start..]);
    bytes.get(first)?;
    let offset = first.saturating_sub(LEAD_IN).max(start);
    let bytes = &bytes[offset..];
    let valid = valid.checked_sub(offset).unwrap_or_else(|| simd::valid_utf8_prefix(bytes).len());
    Some(Window { bytes, offset, valid })
}
