//! The converter's edits: a page is left alone, or keeps its text and is read as UTF-8 for good.
#![no_main]

use std::borrow::Cow;
use std::iter::once;

use bukva::{Encoding, Policy, Sniffer};
use bukva_fuzz::{inflate, settings, tokens};
use bukva_site::{Converter, Rule};
use html5gum::Token;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ([spaces], old) = settings(input);
    let old = inflate(old, 4 * spaces);
    let convert = |page: &[u8]| {
        let mut new = Vec::new();
        let report = Converter::default().convert_bytes("page", page, &mut new).unwrap();
        (new, report)
    };
    let (new, report) = convert(&old);
    if new == old {
        return;
    }
    let text = str::from_utf8(&new).unwrap();
    // With a NUL, the new bytes may be good UTF-16 too, and nothing tells which was meant.
    if !text.contains('\0') {
        assert_eq!(String::from_utf8_lossy(&convert(&new).0), text, "a second run");
    }

    // Server code and foreign elements have rules that html5gum alone does not know.
    let lower = text.to_ascii_lowercase();
    let is_plain =
        ["<?", "<%", "{{", "{%", "<svg", "<math"].iter().all(|opener| !lower.contains(opener));
    if old.starts_with(b"<html>") && is_plain {
        // A label that is a template's variable stays, with a warning.
        let is_warned = report.findings.iter().any(|finding| finding.rule == Rule::CharsetInCode);
        let verdict = Sniffer::new().content_type("text/html").policy(Policy::Browser).sniff(&new);
        assert!(is_warned || verdict.encoding == Encoding::UTF_8, "{text:?}");
        let new_words = words(text);
        assert!(readings(&old).any(|reading| words(&reading) == new_words), "{text:?}");
    }
});

/// The text of `page` as guessed, and then in each encoding. The converter sets a false label aside
/// before it guesses, so on noise it may choose another encoding than `decode` does.
fn readings(page: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let named = Encoding::all().flat_map(|encoding| {
        let header = format!("text/html; charset={encoding}");
        [Sniffer::new().content_type(header), Sniffer::new().encoding(encoding)]
    });
    once(Sniffer::new()).chain(named).filter_map(|sniffer| Some(sniffer.decode(page).ok()?.text))
}

/// The text between the tags, less the white space that an added meta may bring. Styles are left
/// out, as their URLs are edited.
fn words(html: &str) -> String {
    let (mut words, mut in_style) = (Vec::new(), false);
    for token in tokens(html.as_bytes()) {
        match token {
            Token::StartTag(tag) => in_style = *tag.name == b"style",
            Token::EndTag(_) => in_style = false,
            Token::String(text) if !in_style => words.extend_from_slice(&text),
            _ => {}
        }
    }
    String::from_utf8_lossy(&words).split_ascii_whitespace().collect()
}
