//! The three stages, on a page that comes in chunks.

use std::collections::VecDeque;
use std::fmt;

use super::held::Held;
use super::judge::Window;
use super::mixed;
use super::opening::{Declarations, Outcome};
use super::transcoder::{BLOCK, Transcoder};
use super::{LEAD_IN, Policy, Sniffer, Verdict};
use crate::code_points::Inserts;
use crate::{Encoding, Error, Source, simd};

/// Decodes a page that comes in chunks, in bounded memory.
///
/// It holds back up to a [window](Sniffer::window) until the encoding is known. Within that, the
/// text and the verdict are those of [`Sniffer::decode`], wherever the chunks end. Later text
/// that refutes the verdict is read in its own encoding, with a note.
///
/// ```
/// let mut stream = bukva::Sniffer::new().stream();
/// let mut text = String::new();
/// stream.push(b"<meta charset=koi8-r>\xc2\xd5", &mut text)?;
/// stream.push(b"\xcb\xd7\xc1", &mut text)?;
/// let verdict = stream.finish(&mut text)?;
/// assert!(text.ends_with("буква"));
/// assert_eq!(verdict.encoding.name(), "KOI8-R");
/// # Ok::<(), bukva::Error>(())
/// ```
pub struct Stream {
    sniffer: Sniffer,
    declarations: Declarations,
    stage: Stage,
    pub(super) held: Held,
    /// ASCII that has left `held` but waits for the verdict, as IBM864 and Shift_JIS-2004 would
    /// change some of it. `None` if ASCII can be given out at once.
    waiting_ascii: Option<VecDeque<u8>>,
    /// Lines from beyond the window, if the source could be read ahead.
    pub(super) later_lines: Vec<u8>,
}

enum Stage {
    /// Waiting for the head.
    Opening,
    /// Passing ASCII on, then waiting for the window that starts at the first other byte.
    Judging,
    Decoding {
        transcoder: Box<Transcoder>,
        is_mending: bool,
    },
}

/// Why the stream is being advanced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trigger {
    Push,
    Flush,
    End,
}

impl Sniffer {
    /// Starts to decode a page that comes in chunks.
    pub fn stream(&self) -> Stream {
        let declarations = Declarations::default();
        Stream {
            sniffer: self.clone(),
            declarations,
            stage: Stage::Opening,
            held: Held::default(),
            waiting_ascii: None,
            later_lines: Vec::new(),
        }
    }

    /// Resumes decoding in the middle of a document whose main encoding is known. Spans in other
    /// encodings are still mended, and a byte order mark at the start is text.
    pub fn stream_in(&self, encoding: Encoding) -> Stream {
        let mut stream = self.stream();
        let is_mending = stream.is_mending() && self.forced.is_none() && encoding.is_ascii_based();
        stream.settle(Verdict::new(encoding, Source::Override), is_mending, usize::MAX);
        stream
    }
}

impl Stream {
    /// Takes the next chunk, and appends to `text` whatever is now certain.
    ///
    /// # Errors
    /// As for [`Sniffer::decode`]. The error is then the answer to every later call.
    pub fn push(&mut self, bytes: &[u8], text: &mut String) -> Result<(), Error> {
        self.push_or_keep(bytes, text, None)
    }

    /// Like [`Self::push`], for bindings: `inserts` gets what need not pass through UTF-8.
    #[doc(hidden)]
    pub fn push_or_keep<'a>(
        &mut self,
        bytes: &'a [u8],
        text: &mut String,
        mut inserts: Option<&mut Inserts<'a>>,
    ) -> Result<(), Error> {
        let mut read = 0;
        while read < bytes.len() {
            self.permit()?;
            let (rest, inserts) = (&bytes[read..], inserts.as_deref_mut());
            let mut piece = &rest[..rest.len().min(4 * BLOCK)];
            if let Stage::Decoding { transcoder, is_mending } = &mut self.stage {
                if !*is_mending {
                    transcoder.push_or_keep(piece, text, inserts);
                    read += piece.len();
                    continue;
                }
                // Once all that is held is from this chunk, its blocks are read where they lie.
                if let Some(start) = read.checked_sub(self.held.len())
                    && bytes.len() - start >= BLOCK
                {
                    let block = &bytes[start..][..transcoder.block_length(&bytes[start..])];
                    transcoder.inspect(block, &self.sniffer.hints(&self.declarations));
                    transcoder.mend_or_keep(block, text, inserts);
                    self.held.release(self.held.len());
                    read = start + block.len();
                    continue;
                }
                piece = &rest[..rest.len().min(BLOCK - self.held.len())];
            }
            self.held.push(piece);
            self.advance(Trigger::Push, text);
            read += piece.len();
        }
        self.permit()
    }

    /// Decides on the bytes so far, and appends their text up to the last space or punctuation.
    ///
    /// This is for a caller that cannot wait, such as a proxy. With less evidence, the text may
    /// differ from that of one call.
    ///
    /// # Errors
    /// As for [`Self::push`].
    pub fn flush(&mut self, text: &mut String) -> Result<(), Error> {
        self.advance(Trigger::Flush, text);
        self.permit()
    }

    /// The verdict so far, once the encoding is known. Later bytes may add notes.
    pub fn verdict(&self) -> Option<&Verdict> {
        match &self.stage {
            Stage::Decoding { transcoder, .. } => Some(transcoder.verdict()),
            _ => None,
        }
    }

    /// How many of the bytes that were pushed have not had their text appended yet.
    pub fn pending(&self) -> usize {
        match &self.stage {
            Stage::Decoding { transcoder, .. } => self.held.len() + transcoder.pending(),
            _ => self.held.len() + self.waiting_ascii.as_ref().map_or(0, VecDeque::len),
        }
    }

    /// Ends the page, and appends the rest of its text.
    ///
    /// # Errors
    /// As for [`Self::push`].
    pub fn finish(mut self, text: &mut String) -> Result<Verdict, Error> {
        self.advance(Trigger::End, text);
        self.permit().map(|()| self.conclude(text))
    }

    /// Ends a page that has been advanced to its end.
    pub(super) fn conclude(self, text: &mut String) -> Verdict {
        match self.stage {
            Stage::Decoding { transcoder, .. } => transcoder.finish(text),
            _ => self.sniffer.judge(&self.declarations, None).verdict,
        }
    }

    pub(super) fn permit(&self) -> Result<(), Error> {
        self.verdict().map_or(Ok(()), Verdict::permit)
    }

    fn advance(&mut self, trigger: Trigger, text: &mut String) {
        while self.step(trigger, text) {}
    }

    /// Moves to the next stage, or appends one block's text. False if that must wait for more bytes.
    pub(super) fn step(&mut self, trigger: Trigger, text: &mut String) -> bool {
        match self.stage {
            Stage::Opening => self.open(trigger),
            Stage::Judging => self.pass_ascii(trigger, text) || self.judge(trigger),
            Stage::Decoding { .. } => self.permit().is_ok() && self.decode(trigger, text),
        }
    }

    /// The first window of the bytes that are held, unless more of it is still to come.
    fn window(&self, trigger: Trigger) -> Option<&[u8]> {
        self.held
            .get(..self.sniffer.window_length())
            .or((trigger != Trigger::Push).then_some(&self.held))
    }

    fn open(&mut self, trigger: Trigger) -> bool {
        let early = || Some(&*self.held).filter(|head| self.sniffer.opens_at_once(head));
        let Some(head) = self.window(trigger).or_else(early) else { return false };
        if let Some((mut transcoder, declarations, bom_length)) = self.sniffer.open_joined(head) {
            transcoder.evidence_end = head.len();
            self.held.release(bom_length);
            self.declarations = declarations;
            self.stage = Stage::Decoding { transcoder: Box::new(transcoder), is_mending: true };
            return true;
        }
        let opening = self.sniffer.open(head);
        if self.is_mending() && self.sniffer.is_plain_text() {
            let (ascii, rest) = simd::split_ascii(head);
            let may_change = !rest.is_empty() && ascii.contains(['%', '\\', '~']);
            self.waiting_ascii = may_change.then(VecDeque::new);
        }
        self.held.release(opening.bom_length);
        match opening.outcome {
            Outcome::Settled(verdict) => self.settle(verdict, false, 0),
            Outcome::Open(declarations) => {
                (self.declarations, self.stage) = (declarations, Stage::Judging)
            }
        }
        true
    }

    /// Appends ASCII that cannot be the lead-in to the first other byte. False if there is none.
    fn pass_ascii(&mut self, trigger: Trigger, text: &mut String) -> bool {
        let (ascii, _) = simd::split_ascii(&self.held[..self.held.len().min(BLOCK)]);
        if self.is_mending() && self.sniffer.is_plain_text() && mixed::has_join(ascii.as_bytes()) {
            // UTF-16 starts after a window of ASCII.
            self.settle(self.sniffer.judge_first_part(&self.declarations, None), true, 0);
            return true;
        }
        let is_last = trigger != Trigger::Push && ascii.len() == self.held.len();
        let passed = &ascii[..ascii.len().saturating_sub(if is_last { 0 } else { LEAD_IN })];
        match &mut self.waiting_ascii {
            Some(waiting) => waiting.extend(passed.as_bytes()),
            None => text.push_str(passed),
        }
        let length = passed.len();
        self.held.release(length);
        length > 0
    }

    /// Whether the window is about to be judged, and has so little legacy text that more would help.
    pub(super) fn lacks_evidence(&self) -> bool {
        let is_due = matches!(self.stage, Stage::Judging)
            && self.held.iter().take(LEAD_IN + 1).any(|byte| !byte.is_ascii());
        let Some(window) = self.window(Trigger::Push).filter(|_| is_due) else { return false };
        let mut length = 0;
        simd::valid_utf8_prefix(window).len() + 3 < window.len()
            && mixed::non_ascii_lines(window).all(|line| {
                length += line.len();
                length < BLOCK
            })
    }

    fn judge(&mut self, trigger: Trigger) -> bool {
        let Some(window) = self.window(trigger).filter(|window| !window.is_empty()) else {
            return false;
        };
        let length = window.len();
        let all;
        let bytes = if self.later_lines.is_empty() {
            window
        } else {
            all = [&self.held[..], &self.later_lines].concat();
            &all
        };
        let valid = simd::valid_utf8_prefix(bytes).len();
        let window = Window { bytes, offset: self.held.offset(), valid };
        let verdict = self.sniffer.judge(&self.declarations, Some(&window)).verdict;
        self.settle(verdict, self.is_mending(), length);
        true
    }

    fn is_mending(&self) -> bool {
        self.sniffer.policy == Policy::Recover
    }

    /// Starts to decode, on the evidence of the first `judged` bytes that are held.
    fn settle(&mut self, verdict: Verdict, is_mending: bool, judged: usize) {
        let offset = self.held.offset();
        let mut transcoder =
            Box::new(Transcoder::new(verdict, offset, self.sniffer.is_plain_text()));
        transcoder.evidence_end = offset + judged;
        self.stage = Stage::Decoding { transcoder, is_mending };
    }

    fn decode(&mut self, trigger: Trigger, text: &mut String) -> bool {
        let Stage::Decoding { transcoder, is_mending } = &mut self.stage else { return false };
        if let Some(waiting) = self.waiting_ascii.as_mut().filter(|waiting| !waiting.is_empty()) {
            let block: Vec<u8> = waiting.drain(..waiting.len().min(BLOCK)).collect();
            text.push_str(&transcoder.verdict().encoding.decode(&block));
            return true;
        }
        let length = match trigger {
            _ if !*is_mending => self.held.len().min(BLOCK),
            _ if self.held.len() >= BLOCK => transcoder.block_length(&self.held),
            Trigger::Push => 0,
            Trigger::Flush => transcoder.flush_length(&self.held),
            Trigger::End => self.held.len(),
        };
        let block = &self.held[..length];
        if block.is_empty() {
            return false;
        } else if *is_mending {
            transcoder.inspect(block, &self.sniffer.hints(&self.declarations));
            transcoder.mend(block, text);
        } else {
            transcoder.push(block, text);
        }
        self.held.release(length);
        true
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Stream");
        fields
            .field("verdict", &self.verdict())
            .field("pending", &self.pending())
            .finish_non_exhaustive()
    }
}
