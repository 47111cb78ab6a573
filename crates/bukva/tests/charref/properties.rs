//! Round trips, and agreement with an independent parser.

use bukva::Encoding;
use bukva::charref::{Context, Escaper, Style, Unescaper, escape, unescape};
use html5gum::{Token, Tokenizer};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn context() -> impl Strategy<Value = Context> {
    select(&[Context::Text, Context::Attribute][..])
}

/// Any text that HTML can carry, rich in what is hard to escape.
fn text() -> impl Strategy<Value = String> {
    "([&<>\"';#=\r\n\t\u{1B}\u{E}\u{81}¥‾−ｶ\u{FFFD}\u{E5E5}\\\\~]|amp|[ -~]|[À-ӿ]|[ぁ-龥]|[^\0\u{80}-\u{9F}]){0,40}"
}

/// Whole, broken and almost-references, with nothing else that a parser acts on.
fn source() -> impl Strategy<Value = String> {
    "(&|&#|&#[xX]|;|=|0{1,9}|[0-9]{1,5}|[a-gA-G]|[ é/:@`]|not|in|amp|lt|copy|eacute|DoubleLongLeftRightArrow){0,30}"
}

/// The text, or the only attribute's value, that html5gum reads when `content` is put in a page.
fn parsed(content: &str, context: Context, quote: char) -> String {
    let page = match context {
        Context::Text => format!("^{content}"),
        Context::Attribute => format!("<p a={quote}^{content}{quote}>"),
    };
    let tokens = Tokenizer::new(&page).flatten().filter(|token| !matches!(token, Token::Error(_)));
    let value = match &tokens.collect::<Vec<_>>()[..] {
        [Token::String(text)] => text.to_vec(),
        [Token::StartTag(tag)] if tag.attributes.len() == 1 => tag.attributes[&b"a"[..]].to_vec(),
        tokens => panic!("{page:?} is {tokens:?}"),
    };
    String::from_utf8(value[1..].to_vec()).unwrap()
}

fn pieces<'a>(text: &'a str, cuts: &[Index]) -> Vec<&'a str> {
    let mut cuts: Vec<_> =
        cuts.iter().map(|cut| text.floor_char_boundary(cut.index(text.len() + 1))).collect();
    cuts.extend([0, text.len()]);
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(4);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn text_survives_every_context_style_and_encoding(text in text(), context in context()) {
        for encoding in Encoding::all().filter(|encoding| encoding.can_encode(' ')) {
            // KOI-7 has no Latin letters to spell a reference with.
            if !encoding.can_encode('a') {
                continue;
            }
            for style in [Style::Named, Style::Decimal, Style::Hex] {
                let escaper = Escaper::new(context).encoding(encoding).style(style);
                let bytes = encoding.encode(&escaper.escape(&text)?)?.into_owned();
                let decoded = encoding.decode(&bytes);
                prop_assert_eq!(unescape(&decoded, context), &*text, "{}", encoding);
            }
        }
    }

    #[test]
    fn escaping_and_encoding_in_pieces_equals_one_call(text in text(), cuts: [Index; 4]) {
        for encoding in [Encoding::ISO_2022_JP, Encoding::GBK, Encoding::KOI8_R, Encoding::UTF_16BE] {
            let escaper = Escaper::new(Context::Text).encoding(encoding);
            let (mut encoder, mut bytes) = (encoding.encoder(), Vec::new());
            for piece in pieces(&text, &cuts) {
                encoder.push(&escaper.escape(piece)?, &mut bytes)?;
            }
            encoder.finish(&mut bytes);
            prop_assert_eq!(bytes, encoding.encode(&escaper.escape(&text)?)?.into_owned());
        }
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_parser_reads_escaped_text_as_one_node(
        text in text(), context in context(), quote in select(&['"', '\''][..]),
    ) {
        prop_assert_eq!(&parsed(&escape(&text, context), context, quote), &text);
        let ascii = Escaper::new(context).ascii().style(Style::Named).escape(&text)?;
        prop_assert!(ascii.is_ascii());
        prop_assert_eq!(&parsed(&ascii, context, quote), &text);
    }

    #[test]
    fn unescaping_agrees_with_a_parser(source in source(), context in context()) {
        prop_assert_eq!(unescape(&source, context), parsed(&source, context, '"'));
    }

    #[test]
    fn unescaping_in_pieces_equals_one_call(source in source(), context in context(), cuts: [Index; 9]) {
        let (mut unescaper, mut text) = (Unescaper::new(context), String::new());
        pieces(&source, &cuts).into_iter().for_each(|piece| unescaper.push(piece, &mut text));
        unescaper.finish(&mut text);
        prop_assert_eq!(text, unescape(&source, context));
    }
}
