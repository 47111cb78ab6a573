//! Rules for right-to-left text.

use std::ops::Range;

use bukva::Encoding;
use bukva::charref::{Context, Reference, references, unescape};
use bukva::html::Tag;

use super::document::{Document, Sink};
use crate::Rule;
use crate::bidi::{HebrewOrder, is_right_to_left, unless_logical_hebrew};
use crate::search::find_ignoring_case;

/// Elements that do not end a paragraph, so that a bidi control reaches across their tags.
#[rustfmt::skip]
const INLINE: [&str; 27] = [
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "em", "font", "i", "img", "kbd",
    "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "tspan", "u",
];

/// What the text of a page has shown so far.
pub(super) struct Direction<'a> {
    text: &'a str,
    /// Whether any right-to-left letter can be in the page; most pages are spared the counting.
    may_be_right_to_left: bool,
    letters: usize,
    right_to_left: usize,
    first_right_to_left: Option<Range<usize>>,
    has_dir: bool,
    hebrew: HebrewOrder,
    first_backward: Option<Range<usize>>,
    /// The controls that are open in this paragraph.
    open: Vec<(char, Range<usize>)>,
}

impl<'a> Direction<'a> {
    pub fn new(text: &'a str) -> Self {
        // These bytes lead the UTF-8 of Hebrew's and Arabic's letters.
        let has_letters = memchr::memchr3(0xd7, 0xd8, 0xd9, text.as_bytes()).is_some();
        let is_letter = |reference: Reference| {
            reference.value().is_some_and(|text| text.starts_with(is_right_to_left))
        };
        Self {
            text,
            may_be_right_to_left: has_letters || references(text, Context::Text).any(is_letter),
            letters: 0,
            right_to_left: 0,
            first_right_to_left: None,
            has_dir: false,
            hebrew: HebrewOrder::default(),
            first_backward: None,
            open: Vec::new(),
        }
    }

    pub fn pass_tag(&mut self, tag: &Tag, sink: &mut Sink) {
        if self.may_be_right_to_left && !self.has_dir {
            self.has_dir =
                tag.attribute("dir").is_some_and(|dir| !dir.value.eq_ignore_ascii_case(b"ltr"));
        }
        if !self.open.is_empty() && !tag.is_any(&INLINE) {
            self.end_paragraph(sink);
        }
    }

    pub fn pass_text(&mut self, span: Range<usize>, sink: &mut Sink) {
        let written = &self.text[span.clone()];
        if memchr::memchr2(0xe2, b'&', written.as_bytes()).is_some() {
            self.pass_controls(span.clone(), sink);
        }
        if !self.may_be_right_to_left {
            return;
        }
        let text = unescape(written, Context::Text);
        let right_to_left = text.chars().filter(|&character| is_right_to_left(character)).count();
        self.letters += right_to_left
            + text
                .chars()
                .filter(|&character| !is_right_to_left(character) && character.is_alphabetic())
                .count();
        if right_to_left > 0 {
            self.right_to_left += right_to_left;
            let place = span.end - written.trim_ascii_start().len()..span.end;
            self.first_right_to_left.get_or_insert(place.clone());
            if self.hebrew.add(&text) {
                self.first_backward.get_or_insert(place);
            }
        }
    }

    fn pass_controls(&mut self, within: Range<usize>, sink: &mut Sink) {
        let written = &self.text[within.clone()];
        let literal = memchr::memchr_iter(0xe2, written.as_bytes())
            .filter_map(|at| Some((written[at..].chars().next()?, at..at + 3)));
        let escaped = references(written, Context::Text)
            .filter_map(|reference| Some((reference.value()?.chars().next()?, reference.span)));
        let is_control = |found: &(char, _)| matches!(found.0, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let mut controls: Vec<_> = literal.chain(escaped).filter(is_control).collect();
        controls.sort_by_key(|(_, span)| span.start);
        for (control, span) in controls {
            let span = within.start + span.start..within.start + span.end;
            let is_isolate = |character: char| character >= '\u{2066}';
            match control {
                '\u{202c}' | '\u{2069}' => {
                    let closed = self.open.pop_if(|open| is_isolate(open.0) == is_isolate(control));
                    if closed.is_none() {
                        let message = format_args!("U+{:04X} closes nothing", u32::from(control));
                        sink.add(Rule::UnbalancedBidi, span, message);
                    }
                }
                _ => self.open.push((control, span)),
            }
        }
    }

    fn end_paragraph(&mut self, sink: &mut Sink) {
        for (control, span) in self.open.drain(..) {
            let message = format_args!(
                "U+{:04X} is never closed; the rest of its paragraph may be shown out of order",
                u32::from(control)
            );
            sink.add(Rule::UnbalancedBidi, span, message);
        }
    }

    pub fn finish(mut self, document: &Document, sink: &mut Sink) {
        self.end_paragraph(sink);
        let Some(first) = self.first_right_to_left else { return };
        let is_declared_visual = || {
            document.told().is_some_and(|claim| claim.encoding == Some(Encoding::ISO_8859_8))
                && unless_logical_hebrew(self.text).is_some()
        };
        // A style sheet that we cannot read may set the direction; `site` reads those that it can.
        let has_unread_sheets = !document.origin.content_types.is_empty()
            && document.outline.links.iter().any(|link| link.is_style_sheet);
        if self.hebrew.is_visual() || is_declared_visual() {
            sink.add(
                Rule::VisualOrder,
                self.first_backward.unwrap_or(first),
                "this Hebrew is stored backwards, in visual order",
            );
        } else if 2 * self.right_to_left > self.letters
            && !self.has_dir
            && !has_unread_sheets
            && document.is_whole_page()
            && !is_set_in_css(self.text)
        {
            let message = "the page is right-to-left text, and sets no direction; lines start at \
                           the left, and punctuation is misplaced";
            sink.add(Rule::MissingDirection, first, message);
        }
    }
}

/// Whether there is a `direction: rtl`, or a `unicode-bidi: plaintext`.
pub(super) fn is_set_in_css(css: &str) -> bool {
    [("direction", "rtl"), ("unicode-bidi", "plaintext")].into_iter().any(|(property, value)| {
        find_ignoring_case(css.as_bytes(), property).any(|at| {
            let rest = css[at + property.len()..].trim_ascii_start().strip_prefix(':');
            rest.and_then(|rest| rest.trim_ascii_start().get(..value.len()))
                .is_some_and(|start| start.eq_ignore_ascii_case(value))
        })
    })
}
