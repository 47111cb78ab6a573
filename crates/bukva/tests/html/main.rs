//! The tokenizer against html5gum, an independent implementation of the same standard.

use std::collections::BTreeMap;

use bukva::html::{Token, Tokenizer};
use html5gum::State;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Debug, PartialEq)]
enum Piece {
    Text(Vec<u8>),
    Start(Vec<u8>, BTreeMap<Vec<u8>, Vec<u8>>, bool),
    End(Vec<u8>),
}

fn push_text(pieces: &mut Vec<Piece>, text: &[u8]) {
    match pieces.last_mut() {
        Some(Piece::Text(before)) => before.extend(text),
        _ => pieces.push(Piece::Text(text.to_vec())),
    }
}

fn ours(input: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for token in Tokenizer::html(input) {
        match token {
            Token::Text(span) | Token::RawText(span) => push_text(&mut pieces, &input[span]),
            Token::StartTag(tag) => {
                let mut attributes = BTreeMap::new();
                for attribute in tag.attributes() {
                    attributes
                        .entry(attribute.name.to_ascii_lowercase())
                        .or_insert(attribute.value.to_vec());
                }
                let name = tag.name().to_ascii_lowercase();
                pieces.push(Piece::Start(name, attributes, tag.is_self_closing()));
            }
            Token::EndTag(tag) => pieces.push(Piece::End(tag.name().to_ascii_lowercase())),
            _ => {}
        }
    }
    pieces
}

fn theirs(input: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut tokenizer = html5gum::Tokenizer::new(input);
    while let Some(Ok(token)) = tokenizer.next() {
        match token {
            html5gum::Token::String(text) => push_text(&mut pieces, &text),
            html5gum::Token::StartTag(tag) => {
                tokenizer.set_state(match &tag.name[..] {
                    b"script" => State::ScriptData,
                    b"title" | b"textarea" => State::RcData,
                    b"style" | b"noframes" => State::RawText,
                    b"plaintext" => State::PlainText,
                    _ => State::Data,
                });
                let attributes =
                    tag.attributes.iter().map(|(name, value)| (name.to_vec(), value.to_vec()));
                pieces.push(Piece::Start(
                    tag.name.to_vec(),
                    attributes.collect(),
                    tag.self_closing,
                ));
            }
            html5gum::Token::EndTag(tag) => pieces.push(Piece::End(tag.name.to_vec())),
            _ => {}
        }
    }
    pieces
}

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "<", ">", ">", "/", "</", "<!", "<?", "<!--", "-->", "--!>", "-", "!", "=", "\"", "'", " ", "\n",
    "a", "B", "я", "<p", "<A ", " x=", "<script>", "<SCRIPT ", "</script>", "</script", "<title>",
    "</title ", "<style>", "</style>", "<noframes>", "</noframes>", "<!DOCTYPE", "<![CDATA[", "]]>",
    " x=\"", " y=\">\"", "enough text to bring what follows near the end of a block",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(SCRAPS), 0..24).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_html5gum(input in soup()) {
        prop_assert_eq!(ours(input.as_bytes()), theirs(input.as_bytes()));
    }

    #[test]
    fn tokens_cover_the_input_in_order(input in soup()) {
        let html: String = Tokenizer::html(input.as_bytes()).map(|token| &input[token.span()]).collect();
        prop_assert_eq!(&html, &input);
        let xml: String = Tokenizer::xml(input.as_bytes()).map(|token| &input[token.span()]).collect();
        prop_assert!(xml == input || input.contains("<![CDATA["));
    }
}

fn outline(tokens: Tokenizer, input: &str) -> String {
    let words = tokens.map(|token| match token {
        Token::Text(span) => format!("text({})", &input[span]),
        Token::RawText(span) => format!("raw({})", &input[span]),
        Token::CData(span) => format!("cdata({})", &input[span]),
        Token::Comment(_) => "comment".to_owned(),
        Token::Doctype(_) => "doctype".to_owned(),
        Token::Instruction(_) => "instruction".to_owned(),
        tag => input[tag.span()].to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn svg_in_html_has_cdata_and_no_raw_text() {
    for (input, expected) in [
        ("<svg><title/><![CDATA[<b>]]></svg>", "<svg> <title/> cdata(<b>) </svg>"),
        ("<svg></svg><![CDATA[x]]><style><b>", "<svg> </svg> comment <style> raw(<b>)"),
        ("<svg/><xmp><b>", "<svg/> <xmp> raw(<b>)"),
        ("<svg><p><xmp><b>", "<svg> <p> <xmp> raw(<b>)"),
        ("<svg><desc><xmp><b>", "<svg> <desc> <xmp> raw(<b>)"),
        ("<plaintext></plaintext>", "<plaintext> raw(</plaintext>)"),
    ] {
        assert_eq!(outline(Tokenizer::html(input.as_bytes()), input), expected);
    }
}

#[test]
fn xml_has_its_own_prolog_and_names() {
    let input = "<?a > ?><!DOCTYPE я [<!-- ' --><!ENTITY b ']>'>]><я><script/><![CDATA[&]]>.</я>";
    assert_eq!(
        outline(Tokenizer::xml(input.as_bytes()), input),
        "instruction doctype <я> <script/> cdata(&) text(.) </я>"
    );
}
