//! What a start tag does to the reading of what follows it, and where text that is not markup ends.
//!
//! In the standard the tree builder tells the tokenizer this. We have no tree, so we keep only the
//! open `svg` and `math` elements and the islands of HTML inside them.

use super::{Tag, ends_name, find};

/// How the input after a tag is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Markup,
    /// Text with references, up to the named element's end tag.
    RcData(&'static str),
    /// Text without references, up to the named element's end tag.
    RawText(&'static str),
    Script,
    Plaintext,
}

const SPECIAL_CONTENT: [(&str, Content); 9] = [
    ("script", Content::Script),
    ("style", Content::RawText("style")),
    ("title", Content::RcData("title")),
    ("textarea", Content::RcData("textarea")),
    ("iframe", Content::RawText("iframe")),
    ("xmp", Content::RawText("xmp")),
    ("noembed", Content::RawText("noembed")),
    ("noframes", Content::RawText("noframes")),
    ("plaintext", Content::Plaintext),
];

const FOREIGN_ROOTS: [&str; 2] = ["svg", "math"];

/// Elements of SVG and MathML whose children are HTML again.
const ISLANDS: [&str; 8] = ["foreignobject", "desc", "title", "mi", "mo", "mn", "ms", "mtext"];

/// Start tags that close any open SVG or MathML.
#[rustfmt::skip]
const BREAKOUTS: [&str; 44] = [
    "b", "big", "blockquote", "body", "br", "center", "code", "dd", "div", "dl", "dt", "em",
    "embed", "h1", "h2", "h3", "h4", "h5", "h6", "head", "hr", "i", "img", "li", "listing", "menu",
    "meta", "nobr", "ol", "p", "pre", "ruby", "s", "small", "span", "strong", "strike", "sub",
    "sup", "table", "tt", "u", "ul", "var",
];

/// Roots and islands that lie deeper are not kept track of, so that memory is bounded.
const DEEPEST: usize = 64;

/// The open foreign roots and islands, outermost first.
#[derive(Clone, Debug, Default)]
pub(super) struct Nesting(pub Vec<&'static str>);

impl Nesting {
    pub fn is_foreign(&self) -> bool {
        self.0.last().is_some_and(|name| FOREIGN_ROOTS.contains(name))
    }

    #[inline]
    pub fn open(&mut self, tag: &Tag) -> Content {
        while self.is_foreign() && tag.is_any(&BREAKOUTS) {
            self.0.pop();
        }
        let foreign = self.is_foreign();
        let islands = if foreign { &ISLANDS[..] } else { &[] };
        if let Some(name) = FOREIGN_ROOTS.iter().chain(islands).find(|name| tag.is(name))
            && !tag.is_self_closing()
            && self.0.len() < DEEPEST
        {
            self.0.push(name);
        }
        match SPECIAL_CONTENT.iter().find(|(name, _)| tag.is(name)) {
            Some(&(_, content)) if !foreign => content,
            _ => Content::Markup,
        }
    }

    #[inline]
    pub fn close(&mut self, tag: &Tag) {
        // A root's end tag also closes an island that was left open inside it.
        if let Some(depth) = self.0.iter().rev().take(2).position(|name| tag.is(name)) {
            self.0.truncate(self.0.len() - depth - 1);
        }
    }
}

/// Where the comment whose `<!--` is at `start` ends, or the input's length. It ends at `-->`,
/// whose dashes may be the opening ones, or at `--!>`.
pub(crate) fn comment_end(input: &[u8], start: usize) -> usize {
    let content = start + "<!--".len();
    memchr::memchr_iter(b'>', &input[content..])
        .map(|found| content + found)
        .find(|&close| input[..close].ends_with(b"--") || input[content..close].ends_with(b"--!"))
        .map_or(input.len(), |close| close + 1)
}

/// Where the end tag of `name` starts, or the input's length.
pub(crate) fn raw_text_end(input: &[u8], mut at: usize, name: &[u8]) -> usize {
    while let Some(open) = find(input, at, b'<') {
        if is_end_tag(&input[open..], name) {
            return open;
        }
        at = open + 1;
    }
    input.len()
}

/// Where a script's end tag starts, or the input's length. After `<!--` and then `<script`, the
/// next `</script>` belongs to the script's text.
pub(crate) fn script_end(input: &[u8], at: usize) -> usize {
    read_script(input, at).0
}

/// What a script's text has opened and not closed.
#[derive(PartialEq)]
pub(super) enum Escape {
    None,
    /// `<!--`
    Single,
    /// `<!--` and then `<script`
    Double,
}

/// [`script_end`], and what is open there.
pub(super) fn read_script(input: &[u8], mut at: usize) -> (usize, Escape) {
    let mut escape = Escape::None;
    loop {
        let found = match escape {
            Escape::None => find(input, at, b'<'),
            _ => memchr::memchr2(b'<', b'>', &input[at..]).map(|found| at + found),
        };
        let Some(found) = found else { return (input.len(), escape) };
        let rest = &input[found..];
        if rest[0] == b'>' {
            if input[..found].ends_with(b"--") {
                escape = Escape::None;
            }
        } else if is_end_tag(rest, b"script") {
            if escape != Escape::Double {
                return (found, escape);
            }
            escape = Escape::Single;
        } else if escape == Escape::None && rest.starts_with(b"<!--") {
            escape = Escape::Single;
        } else if escape == Escape::Single && starts_with_name(&rest[1..], b"script") {
            escape = Escape::Double;
        }
        at = found + 1;
    }
}

fn is_end_tag(rest: &[u8], name: &[u8]) -> bool {
    rest.strip_prefix(b"</").is_some_and(|rest| starts_with_name(rest, name))
}

fn starts_with_name(rest: &[u8], name: &[u8]) -> bool {
    rest.get(name.len()).is_some_and(|&next| ends_name(next))
        && rest[..name.len()].eq_ignore_ascii_case(name)
}
