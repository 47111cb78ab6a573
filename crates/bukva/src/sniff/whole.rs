//! The three stages, on a page that is all in memory.

use std::borrow::Cow;

use super::judge::{Judgement, Window};
use super::mixed::{self, Census, Lean};
use super::opening::{Declarations, Opening, Outcome, Shortcut};
use super::signature::{self, Signature};
use super::transcoder::{Transcoder, block_length};
use super::{Document, LEAD_IN, Sniffer, Span, Verdict};
use crate::code_points::CodePoints;
use crate::detect::{self, Hints};
use crate::{Candidate, Encoding, Error, declaration, simd};

enum Goal<'a> {
    Verdict,
    Text,
    /// The text on the evidence of all the bytes, and the spans that are in other encodings.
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

    /// Decodes a page on the evidence of all its bytes, however many, and maps their encodings.
    ///
    /// The spans are in order, and cover all but the byte order mark. Each decodes on its own.
    ///
    /// # Errors
    /// As for [`Self::decode`].
    pub fn survey<'a>(&self, bytes: &'a [u8]) -> Result<(Document<'a>, Vec<Span>), Error> {
        let mut foreign = Vec::new();
        let document = self.document(bytes, Goal::Spans(&mut foreign))?;
        let encoding = document.verdict.encoding;
        let mut done = self.open(self.head(bytes)).bom_length;
        let mut spans = Vec::new();
        for span in foreign {
            spans.push(Span {
                range: std::mem::replace(&mut done, span.range.end)..span.range.start,
                encoding,
            });
            spans.push(span);
        }
        spans.push(Span { range: done..bytes.len(), encoding });
        spans.retain(|span| !span.range.is_empty());
        Ok((document, spans))
    }

    /// Like [`detect`](crate::detect()), with the URL, the locale and the page's `lang` as hints.
    pub fn candidates(&self, bytes: &[u8]) -> Vec<Candidate> {
        let mut metas = declaration::Metas::default();
        metas.scan(self.head(bytes));
        let lang = metas.lang();
        candidates(self, bytes, &self.hints(&Declarations { lang, ..Default::default() }))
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
        // Most pages are UTF-8, and on the rest this stops at the first non-ASCII byte.
        let valid = simd::valid_utf8_prefix(bytes);
        let text = || Body::Text(valid.strip_prefix('\u{feff}').unwrap_or(valid).into());
        match (valid.len() == bytes.len()).then(|| self.open_valid_utf8(self.head(bytes))).flatten()
        {
            Some(Shortcut::DeclaredUtf8(source)) => {
                finish(text(), Verdict::new(Encoding::UTF_8, source))
            }
            Some(Shortcut::Undeclared) => {
                let window = window(bytes, 0, valid.len(), self.window_length());
                finish(text(), self.judge(&Declarations::default(), window.as_ref()).verdict)
            }
            None => {
                let (body, verdict) = self.read_in_stages(bytes, valid, goal);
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
        let reach = if let Goal::Spans(_) = goal { usize::MAX } else { self.window_length() };
        let Some(window) = window(bytes, bom_length, valid.len(), reach) else {
            let verdict = self.judge(&declarations, None).verdict;
            return (Body::Text(as_utf8.unwrap_or_default().into()), verdict);
        };
        let judgement = self.judge(&declarations, Some(&window));
        let is_all_utf8 = judgement.verdict.encoding == Encoding::UTF_8 && as_utf8.is_some();
        if is_all_utf8 || judgement.unmixed >= bytes.len() - window.offset {
            return in_one_encoding(judgement.verdict);
        }
        mend(bytes, bom_length, window.offset, judgement, &self.hints(&declarations), goal)
    }
}

/// Reads a page that may be mixed from `offset` on, where the judgement's window starts.
fn mend<'a>(
    bytes: &'a [u8],
    bom_length: usize,
    mut offset: usize,
    Judgement { verdict, mut unmixed }: Judgement,
    hints: &Hints,
    mut goal: Goal,
) -> (Body<'a>, Verdict) {
    let mut transcoder = Transcoder::new(verdict, offset);
    // Most pages turn out not to be mixed, so decoding waits for the first foreign span.
    let mut text = None;
    while offset < bytes.len() {
        let block = &bytes[offset..][..block_length(&bytes[offset..])];
        transcoder.inspect(block, unmixed, hints);
        if let Goal::Spans(spans) = &mut goal {
            spans.extend(
                transcoder.foreign().iter().map(|it| Span {
                    range: offset + it.range.start..offset + it.range.end,
                    ..*it
                }),
            );
        }
        if text.is_none() && !transcoder.foreign().is_empty() && !matches!(goal, Goal::Verdict) {
            let text = text.insert(simd::new_text(simd::room_for(bytes.len())));
            transcoder.push(&bytes[bom_length..offset], text);
        }
        if let Some(text) = &mut text {
            transcoder.mend(block, text);
        }
        offset += block.len();
        unmixed = unmixed.saturating_sub(block.len());
    }
    let verdict = transcoder.finish(text.as_mut().unwrap_or(&mut String::new()));
    (text.map_or(Body::Bytes(&bytes[bom_length..]), |text| Body::Text(text.into())), verdict)
}

/// The evidence in `bytes[start..]`, unless that is all ASCII. `valid` bytes are valid UTF-8.
fn window(bytes: &[u8], start: usize, valid: usize, length: usize) -> Option<Window<'_>> {
    let first = start + simd::ascii_prefix(&bytes[start..]);
    bytes.get(first)?;
    let offset = first.saturating_sub(LEAD_IN).max(start);
    let bytes = &bytes[offset..bytes.len().min(offset.saturating_add(length))];
    let valid = match valid.checked_sub(offset) {
        Some(valid) if valid <= bytes.len() => valid,
        _ => simd::valid_utf8_prefix(bytes).len(),
    };
    Some(Window { bytes, offset, valid })
}

pub(super) fn candidates(sniffer: &Sniffer, bytes: &[u8], hints: &Hints) -> Vec<Candidate> {
    let only = |encoding| vec![Candidate { encoding, language: None, confidence: 1.0 }];
    match (signature::find(sniffer.head(bytes), None, true), declaration::bom(bytes)) {
        (Some(Signature::Text(encoding)), _) if encoding.is_prohibited() => return only(encoding),
        (_, Some((encoding, _))) | (Some(Signature::Text(encoding)), _) => return only(encoding),
        (Some(Signature::Binary), None) => return Vec::new(),
        (None, None) => {}
    }
    match window(bytes, 0, simd::valid_utf8_prefix(bytes).len(), sniffer.window_length()) {
        None => only(Encoding::UTF_8),
        Some(window) if window.is_utf8() => only(Encoding::UTF_8),
        Some(window) if mixed::is_cesu8(&window) => only(Encoding::CESU_8),
        Some(window) => {
            let census = Census::take(&window);
            if census.finds_utf8(&window, Lean::Neither, hints) {
                return only(Encoding::UTF_8);
            }
            let ranking = detect::rank(window.bytes, hints);
            census
                .without_utf8(window.bytes, ranking[0].encoding)
                .map_or(ranking, |it| detect::rank(&it, hints))
        }
    }
}
