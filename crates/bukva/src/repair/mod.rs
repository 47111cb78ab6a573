//! Mends text that was decoded in the wrong encoding and saved again.
//!
//! The *writer* is the encoding that the bytes were in, and the *reader* the one that they were
//! taken for. The work goes line by line:
//!
//! 1. A table of character [`pairs`] screens the line. Most good lines end here.
//! 2. [`candidates`] proposes ways to mend it. Often one is obvious. If not, and [`triage`] finds the
//!    line worth a search, [`shortlist`] names a few likely writers and readers by a [`beam`]
//!    search, [`undo`] reverses each misreading, and [`restore`] puts back lost bytes.
//! 3. [`features`] describes each candidate, and a [`network`] scores it by fitted [`weights`].
//!    The best candidate is taken if it is likelier than the line as it stands. Nothing else
//!    accepts a repair.
//! 4. [`quotation`] spares mojibake that the author typed on purpose.
//!
//! [`mod@line`] repeats these until nothing changes, which is how chains are undone. [`stream`]
//! cuts text into lines, and in HTML [`markup`] hides all but the text.

mod beam;
mod candidates;
mod charset;
mod cost;
mod features;
mod line;
mod markup;
mod network;
mod pairs;
mod quotation;
mod references;
mod restore;
mod shortlist;
mod spelling;
mod steps;
mod stream;
#[cfg(feature = "training")]
pub mod training;
mod triage;
mod undo;
#[rustfmt::skip]
mod weights;
mod words;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use line::Mender;
pub use stream::Repairer;

use crate::Encoding;

/// Mended text, and what was done to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair<'a> {
    /// The text, borrowed if nothing was garbled.
    pub text: Cow<'a, str>,
    /// The changes, in the order of the text. None crosses the end of a line.
    pub steps: Vec<Step>,
}

/// The mending of one span.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The garbled bytes of the input.
    pub span: Range<usize>,
    /// The bytes of the output that took their place.
    pub mended: Range<usize>,
    /// The misreadings that were undone, the latest first. There are none if the step joins two
    /// references to the halves of a surrogate pair.
    pub chain: Vec<Misreading>,
    /// How many characters in the span could not be mended, because some of their bytes are lost.
    pub lost: usize,
    /// How many characters had lost a byte, which was restored because only one was plausible.
    pub restored: usize,
    /// The chance that the span was garbled in this way, from 0 to 1.
    pub confidence: f32,
}

impl Step {
    const EMPTY: Self =
        Self { span: 0..0, mended: 0..0, chain: Vec::new(), lost: 0, restored: 0, confidence: 0.0 };
}

/// The confidence is never NaN.
impl Eq for Step {}

/// Describes the damage, such as `UTF-8 read as windows-1252`.
impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, misreading) in self.chain.iter().rev().enumerate() {
            write!(formatter, "{}{misreading}", if index == 0 { "" } else { ", then " })?;
        }
        if self.chain.is_empty() {
            formatter.write_str("a surrogate pair written as two references")?;
        }
        match self.restored {
            0 => {}
            1 => write!(formatter, "; 1 lost byte is restored")?,
            restored => write!(formatter, "; {restored} lost bytes are restored")?,
        }
        match self.lost {
            0 => Ok(()),
            1 => write!(formatter, "; 1 character is lost"),
            lost => write!(formatter, "; {lost} characters are lost"),
        }
    }
}

/// One wrong decoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Misreading {
    /// The encoding that the bytes were in.
    pub written_in: Encoding,
    /// The encoding that they were taken for. As on the web, windows-1252 stands for ISO-8859-1
    /// too, so it can be on both sides: that is when `’` has become the control U+0092.
    pub read_as: Encoding,
}

impl fmt::Display for Misreading {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let same = self.read_as == self.written_in;
        let read_as = if same { "ISO-8859-1" } else { self.read_as.name() };
        write!(formatter, "{} read as {read_as}", self.written_in)
    }
}

/// Mends mojibake in plain text, and leaves good text as it is.
///
/// ```
/// let repair = bukva::repair("Тема письма: Ïðèâåò èç Ìîñêâû");
/// assert_eq!(repair.text, "Тема письма: Привет из Москвы");
/// assert_eq!(repair.steps[0].to_string(), "windows-1251 read as windows-1252");
/// ```
pub fn repair(text: &str) -> Repair<'_> {
    stream::whole(text, None, Mender::default())
}

/// Mends the text of an HTML page, and the attributes that people read, such as `alt` and `title`.
/// Links, names, scripts, styles and comments stay as they are. So do character references, unless
/// they spell mojibake, like `&Atilde;&copy;`.
///
/// ```
/// let page = "<a href='/cafÃ©'>Le cafÃ© est fermÃ©</a>";
/// assert_eq!(bukva::repair_html(page).text, "<a href='/cafÃ©'>Le café est fermé</a>");
/// ```
pub fn repair_html(page: &str) -> Repair<'_> {
    if page.is_ascii() && !page.contains('&') {
        return Repair { text: Cow::Borrowed(page), steps: Vec::new() };
    }
    let mut view = markup::View::default();
    view.extend(page, markup::Extent::Whole);
    stream::whole(page, Some(&view.text), Mender::default())
}
