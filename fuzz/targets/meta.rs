//! The meta scan, against a model of what browsers do that is built on html5gum.
#![no_main]

use bukva::{Encoding, Sniffer, Source};
use bukva_fuzz::{inflate, settings, tokens};
use html5gum::{StartTag, Token};

const IN_HEAD: &str =
    "html head base basefont bgsound link meta noframes noscript object script style title";
const ENDING_HEAD: &str = "head body html br";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ([spaces], page) = settings(input);
    let page = inflate(page, 800 + spaces);
    let claims = Sniffer::new().claims(&page);
    let ours = claims.iter().find(|claim| claim.source == Source::Meta && claim.valid);
    assert_eq!(ours.and_then(|claim| claim.encoding), model(&page));
});

fn model(page: &[u8]) -> Option<Encoding> {
    let is_any = |name: &[u8], names: &str| names.split(' ').any(|known| known.as_bytes() == name);
    let (mut in_head, mut in_noscript) = (true, false);
    for token in tokens(page) {
        match token {
            Token::StartTag(tag) if *tag.name == b"meta" => {
                let counts = tag.span.start < 1024 || in_head && !in_noscript;
                if let Some(encoding) = declared(&tag).filter(|_| counts) {
                    return Some(encoding);
                }
            }
            Token::StartTag(tag) if *tag.name == b"noscript" => in_noscript = true,
            Token::EndTag(tag) if *tag.name == b"noscript" => in_noscript = false,
            Token::StartTag(tag) if !in_noscript => in_head &= is_any(&tag.name, IN_HEAD),
            Token::EndTag(tag) if !in_noscript => in_head &= !is_any(&tag.name, ENDING_HEAD),
            _ => {}
        }
    }
    None
}

fn declared(meta: &StartTag<usize>) -> Option<Encoding> {
    let attribute = |name: &str| {
        Some(String::from_utf8_lossy(meta.attributes.get(name.as_bytes())?).to_ascii_lowercase())
    };
    let label = attribute("charset").or_else(|| {
        attribute("http-equiv").filter(|pragma| pragma == "content-type")?;
        label_in(&attribute("content")?).map(String::from)
    });
    Some(match Encoding::for_label(&label?)? {
        Encoding::UTF_16LE | Encoding::UTF_16BE => Encoding::UTF_8,
        Encoding::X_USER_DEFINED => Encoding::WINDOWS_1252,
        encoding => encoding,
    })
}

fn label_in(content: &str) -> Option<&str> {
    let mut tails = content.match_indices("charset").map(|(at, word)| &content[at + word.len()..]);
    let value =
        tails.find_map(|tail| tail.trim_ascii_start().strip_prefix('='))?.trim_ascii_start();
    match value.chars().next()? {
        quote @ ('"' | '\'') => Some(value[1..].split_once(quote)?.0),
        _ => value.split(|next: char| next.is_ascii_whitespace() || next == ';').next(),
    }
}
