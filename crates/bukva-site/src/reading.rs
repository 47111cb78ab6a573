//! A way to read a file's bytes as text, and to get from that text back to the bytes.

use std::borrow::Cow;

use bukva::{Document, Encoding, Note, Sniffer, Span, Verdict};

use crate::kind::Kind;

/// The confidence at which a guess needs no support.
pub(crate) const SURE: f32 = 0.9;

/// Whether a verdict is good enough to rewrite a file on, or to call its declaration false.
pub(crate) fn is_firm(verdict: &Verdict) -> bool {
    verdict.confidence >= SURE || verdict.encoding == Encoding::UTF_8
}

/// The encoding of every byte of a file after its byte order mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    /// The encoding of most of it.
    pub encoding: Encoding,
    pub spans: Vec<Span>,
}

/// What the Recover policy makes of all of a file.
pub(crate) struct Survey<'a> {
    pub text: Cow<'a, str>,
    pub verdict: Verdict,
    pub reading: Reading,
}

pub(crate) fn survey<'a>(sniffer: &Sniffer, bytes: &'a [u8]) -> Result<Survey<'a>, bukva::Error> {
    let (Document { text, verdict }, spans) = sniffer.survey(bytes)?;
    Ok(Survey { reading: Reading { encoding: verdict.encoding, spans }, text, verdict })
}

/// The encoding that the bytes seem to be in, if Recover kept the declared one only to be safe.
pub(crate) fn disguised_encoding(verdict: &Verdict) -> Option<Encoding> {
    verdict.notes.iter().find_map(|note| match note {
        Note::Unsafe { encoding, .. } => Some(*encoding),
        _ => None,
    })
}

/// Plain text that starts like a UTF-16 byte order mark keeps its declared encoding if it reads
/// better so. Files on disk mostly declare none, so this gives the likeliest one in its place.
pub(crate) fn rival_of_bom(bytes: &[u8], kind: Kind) -> Option<Encoding> {
    let [0xff, 0xfe, rest @ ..] = bytes else { return None };
    if rest.is_ascii() {
        return None;
    }
    let rival = bukva::detect(rest).first()?.encoding;
    (kind == Kind::Text && rival.is_ascii_compatible() && rival != Encoding::UTF_8).then_some(rival)
}

/// The words that go beyond ASCII. They end only at bytes that no ASCII-compatible encoding has
/// inside a character.
pub(crate) fn non_ascii_words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| matches!(byte, 0..b'0' | b':'..b'@')).filter(|word| !word.is_ascii())
}

/// The first word that reads differently in two encodings.
pub(crate) fn telling_word(bytes: &[u8], one: Encoding, other: Encoding) -> Option<&[u8]> {
    let differs = |word: &&[u8]| one.decode(word) != other.decode(word);
    if one.is_ascii_compatible() && other.is_ascii_compatible() {
        non_ascii_words(bytes).find(differs)
    } else {
        Some(bytes).filter(differs)
    }
}

impl Reading {
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        if let [only] = &self.spans[..] {
            return only.encoding.decode(&bytes[only.range.clone()]);
        }
        let mut text = String::with_capacity(bytes.len());
        for span in &self.spans {
            let mut decoder = span.encoding.decoder();
            decoder.push(&bytes[span.range.clone()], &mut text);
            decoder.finish(&mut text);
        }
        text.into()
    }

    pub fn is_utf8(&self) -> bool {
        self.spans.iter().all(|span| span.encoding == Encoding::UTF_8)
    }

    /// Whether `bytes` mean exactly `text`, with none of them lost. Then the text encodes back to
    /// them, or to their equivalents where an encoding has two codes for one character.
    pub fn is_exact(&self, bytes: &[u8], text: &str) -> bool {
        // A piece at a time, so that a large file's text is not in memory twice.
        const PIECE: usize = 8192;
        let (mut expected, mut piece) = (text, String::new());
        let mut comes_next = |piece: &mut String| {
            let rest = expected.strip_prefix(piece.as_str());
            piece.clear();
            rest.map(|rest| expected = rest).is_some()
        };
        let is_sound = self.spans.iter().all(|span| {
            let mut decoder = span.encoding.decoder();
            bytes[span.range.clone()].chunks(PIECE).all(|chunk| {
                decoder.push(chunk, &mut piece);
                comes_next(&mut piece)
            }) && decoder.finish(&mut piece) == 0
        });
        is_sound && expected == piece
    }

    /// The offsets in `bytes` of ascending offsets in the decoded text.
    pub fn byte_offsets(
        &self,
        bytes: &[u8],
        text_offsets: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let (mut wanted, mut found) = (text_offsets.peekable(), Vec::new());
        let mut text = String::new();
        for span in &self.spans {
            let mut decoder = span.encoding.decoder();
            for at in span.range.clone() {
                while wanted.next_if(|&offset| offset <= text.len()).is_some() {
                    found.push(at);
                }
                decoder.push(&bytes[at..=at], &mut text);
            }
            decoder.finish(&mut text);
        }
        found.extend(wanted.map(|_| bytes.len()));
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_is_exact_only_if_nothing_is_lost_or_added() {
        let is_exact = |bytes: &[u8], text: &str| {
            let encoding = Encoding::SHIFT_JIS;
            let spans = vec![Span { range: 0..bytes.len(), encoding }];
            Reading { encoding, spans }.is_exact(bytes, text)
        };
        assert!(is_exact(&b"a\x95\xb6".repeat(9000), &"a文".repeat(9000)));
        assert!(!is_exact(b"a\x95\xb6", "a"));
        assert!(!is_exact(b"a\x95\xb6", "a文b"));
        assert!(!is_exact(b"a\x95", "a\u{fffd}"));
    }
}
