//! Tokenizing a page that arrives in pieces, without holding its long tokens.
//!
//! The tokenizer itself cannot pause. So a caller tokenizes the [`certain_length`] of what it has,
//! with [`SENTINEL`] after it, and then asks for a few bytes of markup that lead to the same state.
//! Those go in front of the rest of the page.

use super::content::{Content, Escape, read_script};
use super::{Attributes, CDATA, Token, Tokenizer, ends_name, scan};

/// It ends no token, so the last token is always an unfinished one. In a tag it shows whether a
/// name or a value was being read.
pub(crate) const SENTINEL: &str = "=";

/// More than any delimiter, such as `</textarea>`, and than any name that the tokenizer knows.
const LONGEST_NAME: usize = 16;

/// How much of a page's `start` leaves no delimiter cut in two, nor a character reference of up to
/// `longest_reference` bytes.
pub(crate) fn certain_length(start: &str, longest_reference: usize) -> usize {
    let tail = start.bytes().enumerate().rev().take(longest_reference.max(LONGEST_NAME));
    let mut since_space = tail.take_while(|(_, byte)| !byte.is_ascii_whitespace());
    match since_space.find(|(_, byte)| b"<&".contains(byte)) {
        Some((at, _)) => at,
        // These may become `-->`, `--!>` or `]]>`.
        None => {
            start.len()
                - start.bytes().rev().take(3).take_while(|byte| b"-!]".contains(byte)).count()
        }
    }
}

impl Tokenizer<'_> {
    /// Markup that opens the SVG and MathML elements that are open now.
    pub(crate) fn reopen_elements(&self) -> String {
        self.nesting.0.iter().flat_map(|name| ["<", name, ">"]).collect()
    }

    /// Markup that leads into the `last` token of the input, which ends with [`SENTINEL`].
    pub(crate) fn reopen(&self, last: &Token) -> String {
        let text = &self.input[last.span()];
        let opening = match (self.content, last, text) {
            (Content::RcData(name) | Content::RawText(name), ..) => &format!("<{name}>"),
            (Content::Plaintext, ..) => "<plaintext>",
            (Content::Script, ..) => match read_script(text, 0).1 {
                Escape::None => "<script>",
                Escape::Single => "<script><!-- ",
                Escape::Double => "<script><!--<script>",
            },
            (_, Token::Text(_), _) => "",
            (_, Token::CData(_), _) => CDATA,
            _ if text.starts_with(CDATA.as_bytes()) => CDATA,
            _ if text.starts_with(b"<!--") => "<!-- ",
            _ if self.is_unfinished_tag(last) => &shortened_tag(text),
            // All else ends at the next `>`.
            _ => "<?",
        };
        self.reopen_elements() + opening
    }

    /// Whether `token` is a tag that the input ends in.
    pub(crate) fn is_unfinished_tag(&self, token: &Token) -> bool {
        let (Token::Comment(span), input) = (token, self.input) else { return false };
        matches!(input[span.clone()], [b'<', b'/', first, ..] | [b'<', first, ..] if first.is_ascii_alphabetic())
    }
}

/// A short tag with the same name that stops at the same point, given one that ends in the sentinel.
fn shortened_tag(tag: &[u8]) -> String {
    let (name_end, sentinel) = (scan(tag, "</".len(), ends_name), tag.len() - SENTINEL.len());
    let name = String::from_utf8_lossy(&tag[..name_end.min(sentinel).min(LONGEST_NAME)]);
    let Some(last) = Attributes::new(tag, name_end).last() else { return name.into() };
    let attribute = match (last.value, tag[last.value_span.start - 1]) {
        ([], _) if last.span.start == sentinel => "",
        ([], _) => "a",
        (_, b'"') => "a=\"",
        (_, b'\'') => "a='",
        ([_], _) => "a=",
        _ => "a=a",
    };
    let ending = match tag[sentinel - 1] {
        b'/' => "/",
        byte if byte.is_ascii_whitespace() => " ",
        _ => "",
    };
    format!("{name} {attribute}{ending}")
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Pages that are dense in delimiters, whole and broken.
    pub(crate) fn tangle() -> impl Strategy<Value = String> {
        let parts = "<|</|>|/|=|'|\"| |\n|-|--|!|]]|é|a|<a|<b |<img alt=|<!--|-->|<!|<?|<![CDATA[|]]>|<svg>|</svg>|<svg |<desc>|<p>|\
            <title>|</title|<script>|<script|</script|<style>|</style>|<plaintext|<textarea>|</textarea|&|&quot|&#|;|\
            0000000000000000000000000171|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
        let part = prop::sample::select(parts.split('|').collect::<Vec<_>>());
        prop::collection::vec(part, 0..30).prop_map(|parts| parts.concat())
    }

    pub(crate) fn seeded() -> ProptestConfig {
        let rng_seed = RngSeed::Fixed(10);
        ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
    }

    /// How far after `cut` each later token ends.
    fn ends(page: &str, cut: usize) -> Vec<usize> {
        let ends = Tokenizer::html(page.as_bytes()).map(|token| token.span().end);
        ends.filter(|&end| end > cut).map(|end| end - cut).collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_reopening_stands_for_all_that_came_before(page in tangle()) {
            for (arrived, _) in page.char_indices() {
                let (start, rest) = page.split_at(certain_length(&page[..arrived], 0));
                let source = [start, SENTINEL].concat();
                let mut tokenizer = Tokenizer::html(source.as_bytes());
                let last = tokenizer.by_ref().last().unwrap();
                let reopening = tokenizer.reopen(&last);
                let resumed = [&reopening, rest].concat();
                prop_assert_eq!(ends(&resumed, reopening.len()), ends(&page, start.len()), "{}", resumed);
            }
        }
    }
}
