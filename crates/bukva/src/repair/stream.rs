//! Cuts text into lines for mending, and puts the output together.
//!
//! The mender reads a *view* of the text, which has the same length: the text itself, or a page
//! with its markup masked. Cuts depend only on the text, so a stream equals one call.

use std::borrow::Cow;
use std::ops::Range;

use super::line::Mender;
use super::markup::{Extent, View, is_reference_mask};
use super::words::{find_byte, is_separator};
use super::{Repair, Step, references};
use crate::Kind;
use crate::simd::ascii_prefix;

/// A longer line is judged in parts, cut at the first end of a word after this many bytes.
const LONG_LINE: usize = 1024;
/// A part with no such place is cut here.
const LONGEST_PART: usize = 16 * 1024;
/// The most that a cut inside a word can leave unmended: one character, garbled three times.
const TORN: usize = 64;

/// Mends text that arrives in pieces, with the same result as [`repair`](super::repair) or
/// [`repair_html`](super::repair_html).
///
/// It holds back the line in hand, up to 32 KiB. In HTML it also holds an unfinished tag, up to
/// 1 MiB.
///
/// ```
/// let (mut repairer, mut text) = (bukva::Repairer::text(), String::new());
/// let mut steps = repairer.push("оПХБЕР, ЛХП!\nÐŸÑ€Ð¸", &mut text);
/// steps.extend(repairer.push("Ð²ÐµÑ‚", &mut text));
/// steps.extend(repairer.finish(&mut text));
/// assert_eq!(text, "Привет, мир!\nПривет");
/// assert_eq!(steps.len(), 2);
/// ```
#[derive(Debug)]
pub struct Repairer {
    progress: Progress,
    pending: String,
    /// For HTML, the view of as much of `pending` as has been tokenized.
    view: Option<View>,
    /// How much must be pending before it is worth another look, which keeps time linear.
    awaited: usize,
}

impl Repairer {
    /// Starts a stream of plain text.
    pub fn text() -> Self {
        Self { progress: Progress::default(), pending: String::new(), view: None, awaited: 0 }
    }

    /// Starts a stream of HTML.
    pub fn html() -> Self {
        Self { view: Some(View::default()), ..Self::text() }
    }

    /// Starts a stream of HTML if documents of this `kind` have markup, and otherwise of text.
    pub fn for_kind(kind: Kind) -> Self {
        match kind {
            Kind::Html | Kind::Xml => Self::html(),
            Kind::Css | Kind::Script | Kind::Text | Kind::Utf8Text => Self::text(),
        }
    }

    /// Appends to `output` the lines that `piece` completes, and returns the steps taken in them.
    /// Their spans count from the start of the stream.
    pub fn push(&mut self, piece: &str, output: &mut String) -> Vec<Step> {
        self.pending.push_str(piece);
        let ends_line = self.pending.len() <= piece.len() + LONGEST_PART
            && memchr::memchr(b'\n', piece.as_bytes()).is_some();
        if self.pending.len() < self.awaited && !ends_line {
            return Vec::new();
        }
        let steps = self.drain(Extent::Start, output);
        self.awaited = 2 * self.pending.len();
        steps
    }

    /// Ends the stream: appends the rest, and returns the steps taken in it.
    pub fn finish(mut self, output: &mut String) -> Vec<Step> {
        self.drain(Extent::Whole, output)
    }

    fn drain(&mut self, extent: Extent, output: &mut String) -> Vec<Step> {
        if let Some(view) = &mut self.view {
            view.extend(&self.pending, extent);
        }
        let view = self.view.as_ref().map(|view| &*view.text);
        let done = self.progress.advance(&self.pending, view, extent, output);
        output.push_str(&self.pending[done.copied..done.settled]);
        self.pending.drain(..done.settled);
        if let Some(view) = &mut self.view {
            view.text.drain(..done.settled);
        }
        done.steps
    }
}

/// `view` is `None` for plain text.
pub(super) fn whole<'a>(text: &'a str, view: Option<&str>, mender: Mender) -> Repair<'a> {
    let mut output = String::new();
    let done =
        Progress { mender, read: 0, written: 0 }.advance(text, view, Extent::Whole, &mut output);
    let rest = &text[done.copied..];
    let text = if done.steps.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned(output + rest) };
    Repair { text, steps: done.steps }
}

#[derive(Debug, Default)]
struct Progress {
    mender: Mender,
    /// The bytes settled so far, as they were and as they are.
    read: usize,
    written: usize,
}

#[derive(Default)]
struct Done {
    /// How much of the text has its final form.
    settled: usize,
    /// How much of it is in the output; the rest of what is settled is unchanged.
    copied: usize,
    steps: Vec<Step>,
}

impl Progress {
    fn advance(
        &mut self,
        text: &str,
        view: Option<&str>,
        extent: Extent,
        output: &mut String,
    ) -> Done {
        let (is_html, view) = (view.is_some(), view.unwrap_or(text));
        let mut done = Done::default();
        let output_start = output.len();
        while done.settled < view.len() {
            let start = done.settled + ascii_lines(&view.as_bytes()[done.settled..], is_html);
            done.settled = start;
            let Some(length) = part_length(&view[start..], extent) else { break };
            // In masked markup, the view does not show where the text's characters end.
            done.settled = text.ceil_char_boundary(start + length);

            let line = &view[start..done.settled];
            let (mended, steps) = self.mender.mend(line);
            let (mut mended, mut steps) = (Cow::Borrowed(mended), steps);
            if is_html && references::has_any(line) {
                let so_far = if steps.is_empty() { line.to_owned() } else { mended.into_owned() };
                let source = &text[start..done.settled];
                let result = references::mend(source, line, &so_far, &mut steps);
                mended = result.unwrap_or(so_far).into();
            }
            for step in steps {
                let span = start + step.span.start..start + step.span.end;
                if done.steps.is_empty() {
                    output.reserve(text.len());
                }
                output.push_str(&text[done.copied..span.start]);
                let at = self.written + output.len() - output_start;
                output.push_str(&mended[step.mended.clone()]);
                done.copied = span.end;
                done.steps.push(Step {
                    span: self.read + span.start..self.read + span.end,
                    mended: at..at + step.mended.len(),
                    ..step
                });
            }
            // What a cut tore off a garbled character goes with the next part.
            let is_torn =
                length > LONGEST_PART / 2 && !is_separator(view.as_bytes()[done.settled - 1]);
            if is_torn && done.settled < view.len() && done.settled - done.copied < TORN {
                done.settled = done.copied;
            }
        }
        self.read += done.settled;
        self.written += output.len() - output_start + done.settled - done.copied;
        done
    }
}

/// The length of the whole lines of ASCII that `bytes` starts with, within a bounded look ahead.
fn ascii_lines(bytes: &[u8], is_html: bool) -> usize {
    let mut ascii = ascii_prefix(&bytes[..bytes.len().min(2 * LONG_LINE)]);
    if is_html {
        ascii = find_byte(&bytes[..ascii], is_reference_mask).unwrap_or(ascii);
    }
    memchr::memrchr(b'\n', &bytes[..ascii]).map_or(0, |last| last + 1)
}

/// The length of the line, or part of a long one, that `view` starts with, if that is known yet.
fn part_length(view: &str, extent: Extent) -> Option<usize> {
    let bytes = &view.as_bytes()[..view.len().min(LONGEST_PART)];
    let head = &bytes[..bytes.len().min(LONG_LINE)];

    let end =
        memchr::memchr2(b'\n', b'\r', head).or_else(|| word_end(view, LONG_LINE..bytes.len()));
    match end {
        Some(end) => Some(end + 1),
        None if view.len() > LONGEST_PART => {
            Some(cut_in_word(&view[..view.floor_char_boundary(LONGEST_PART)]))
        }
        None => (extent == Extent::Whole && !view.is_empty()).then_some(view.len()),
    }
}

/// The first separator within `range` that is not part of a character: as a reference, or as the
/// space that a no-break space in UTF-8 read as windows-1252 has become.
fn word_end(view: &str, mut range: Range<usize>) -> Option<usize> {
    let ends_word = |byte| is_separator(byte) & !is_reference_mask(byte);
    loop {
        let at = range.start + find_byte(view.as_bytes().get(range.clone())?, ends_word)?;
        let mut before = view[..at].chars().rev();
        let is_unfinished = matches!(
            (before.next(), before.next()),
            (Some('Â'..='ï'), _) | (Some('\u{80}'..), Some('à'..='ï'))
        );
        if !is_unfinished || view.as_bytes()[at] != b' ' {
            return Some(at);
        }
        range.start = at + 1;
    }
}

/// Where to cut a part that has no end of a word. Its first character outside ASCII starts a
/// garbled one, so the same character further on very likely does too.
fn cut_in_word(part: &str) -> usize {
    let last = part.chars().find(|next| !next.is_ascii()).and_then(|first| part.rfind(first));
    last.filter(|&at| at > LONGEST_PART / 2).unwrap_or(part.len())
}
