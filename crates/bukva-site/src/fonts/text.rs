//! The characters of a page that its fonts must draw.

use std::ops::Range;

use bukva::charref::{self, Context};
use bukva::html::{Tag, Token, Tokenizer};

/// Elements whose text is never drawn in the page's fonts. A title is drawn in the browser's own.
const UNDRAWN: [&str; 9] =
    ["desc", "iframe", "metadata", "noembed", "noframes", "script", "style", "template", "title"];

/// How often a page has a character, and where it first does.
pub(super) struct Use {
    pub count: usize,
    pub first: Range<usize>,
}

/// What a page has that matters to fonts.
pub(super) struct Page {
    pub uses: Vec<(char, Use)>,
    /// The content of its `style` elements.
    pub styles: Vec<Range<usize>>,
    /// The URLs of the style sheets that it links to.
    pub sheets: Vec<String>,
}

impl Page {
    pub fn scan(text: &str, tokens: Tokenizer) -> Self {
        let mut counter = Counter::new(text);
        let (mut styles, mut sheets) = (Vec::new(), Vec::new());
        // The outermost undrawn element that is open, and how many of its name are.
        let mut undrawn: Option<(&str, usize)> = None;
        for token in tokens {
            match (&token, &mut undrawn) {
                (Token::StartTag(tag), None) => {
                    undrawn = UNDRAWN.iter().find(|name| opens(tag, name)).map(|&name| (name, 1));
                    sheets.extend(linked_sheet(tag, text));
                    drawn_values(tag).for_each(|span| counter.expand(span, Context::Attribute));
                }
                (Token::Text(span), None) => counter.expand(span.clone(), Context::Text),
                (Token::RawText(span) | Token::CData(span), None) => counter.count(span.clone()),
                (Token::StartTag(tag), Some((name, depth))) if opens(tag, name) => *depth += 1,
                (Token::EndTag(tag), Some((name, 1))) if tag.is(name) => undrawn = None,
                (Token::EndTag(tag), Some((name, depth))) if tag.is(name) => *depth -= 1,
                (
                    Token::Text(span) | Token::RawText(span) | Token::CData(span),
                    Some(("style", _)),
                ) => {
                    styles.push(span.clone());
                }
                _ => {}
            }
        }
        Self { uses: counter.finish(), styles, sheets }
    }
}

fn opens(tag: &Tag, name: &str) -> bool {
    tag.is(name) && !tag.is_self_closing()
}

fn linked_sheet(tag: &Tag, text: &str) -> Option<String> {
    let mut relations =
        tag.is("link").then(|| tag.attribute("rel"))??.value.split(u8::is_ascii_whitespace);
    relations.find(|relation| relation.eq_ignore_ascii_case(b"stylesheet"))?;
    let href = &text[tag.attribute("href")?.value_span];
    Some(charref::unescape(href, Context::Attribute).into_owned())
}

/// The attribute values that a form control shows.
fn drawn_values(tag: &Tag) -> impl Iterator<Item = Range<usize>> {
    const UNDRAWN_INPUTS: [&[u8]; 5] = [b"checkbox", b"hidden", b"image", b"password", b"radio"];
    let has_undrawn_value = || {
        let kind = tag.attribute("type");
        kind.is_some_and(|kind| {
            UNDRAWN_INPUTS.iter().any(|undrawn| kind.value.eq_ignore_ascii_case(undrawn))
        })
    };
    let names: &[&str] = if tag.is("input") && !has_undrawn_value() {
        &["placeholder", "value"]
    } else if tag.is_any(&["input", "textarea"]) {
        &["placeholder"]
    } else if tag.is_any(&["optgroup", "option"]) {
        &["label"]
    } else {
        &[]
    };
    names.iter().filter_map(|name| Some(tag.attribute(name)?.value_span))
}

struct Counter<'a> {
    text: &'a str,
    /// By code point, as far as the greatest one seen. No file has 2³² characters.
    counts: Vec<u32>,
    /// Each character, where it first stands.
    firsts: Vec<(char, Range<usize>)>,
}

impl<'a> Counter<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, counts: Vec::new(), firsts: Vec::new() }
    }

    fn expand(&mut self, span: Range<usize>, context: Context) {
        let mut at = span.start;
        for reference in charref::references(&self.text[span.clone()], context) {
            let Some(value) = reference.value() else { continue };
            let written = span.start + reference.span.start..span.start + reference.span.end;
            self.count(at..written.start);
            value.chars().for_each(|character| self.add(character, written.clone()));
            at = written.end;
        }
        self.count(at..span.end);
    }

    fn count(&mut self, span: Range<usize>) {
        for (offset, character) in self.text[span.clone()].char_indices() {
            let start = span.start + offset;
            self.add(character, start..start + character.len_utf8());
        }
    }

    #[inline]
    fn add(&mut self, character: char, place: Range<usize>) {
        match self.counts.get_mut(character as usize) {
            Some(count @ 1..) => *count += 1,
            _ => self.add_first(character, place),
        }
    }

    #[cold]
    fn add_first(&mut self, character: char, place: Range<usize>) {
        self.counts.resize(self.counts.len().max(character as usize + 1), 0);
        self.counts[character as usize] = 1;
        self.firsts.push((character, place));
    }

    fn finish(self) -> Vec<(char, Use)> {
        let drawn = self.firsts.into_iter().filter(|&(character, _)| needs_glyph(character));
        let count = |character: char| self.counts[character as usize] as usize;
        drawn
            .map(|(character, first)| (character, Use { count: count(character), first }))
            .collect()
    }
}

/// Browsers make up the spaces that a font lacks, and draw nothing for Unicode's
/// `Default_Ignorable_Code_Point`s.
fn needs_glyph(character: char) -> bool {
    let is_ignorable = matches!(
        u32::from(character),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
            | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f
            | 0xfeff | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a
            | 0xe0000..=0xe0fff
    );
    !(is_ignorable || character.is_control() || character.is_whitespace())
}
