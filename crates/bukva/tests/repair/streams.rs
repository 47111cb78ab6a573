//! Properties that hold for any input.

use bukva::{Encoding as E, Repair, Repairer, repair, repair_html};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{garble, sentences};

/// Good, garbled and meaningless pieces, with markup and line ends between them.
fn document() -> impl Strategy<Value = String> {
    let writer =
        select(&[E::UTF_8, E::UTF_8, E::WINDOWS_1251, E::KOI8_R, E::GBK, E::SHIFT_JIS][..]);
    let reader = select(&[E::WINDOWS_1252, E::WINDOWS_1251, E::IBM866, E::GBK, E::SHIFT_JIS][..]);
    let sentence = (select(sentences().collect::<Vec<_>>()), writer, reader).prop_map(
        |(text, writer, reader)| {
            writer.encode(text).map_or(text.into(), |bytes| reader.decode(&bytes).into_owned())
        },
    );
    let between = "\n|\r\n| |<p>|<b>|</b>|<code>|<svg>|</svg>|<title>|</title>|<script>|</script>|<!--|-->|<img alt='|'>|&quot;|&am|&eacute;|&laquo;|<";
    let between = select(between.split('|').collect::<Vec<_>>()).prop_map(String::from);
    let piece = prop_oneof![3 => sentence, 5 => between, 1 => "[\0-ÿ�€?]{0,8}", 1 => "\\PC{0,4}"];
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

fn pieces(mut text: &str, size: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.ceil_char_boundary(size));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

fn in_pieces(mut repairer: Repairer, text: &str, size: usize) -> Repair<'static> {
    let (mut output, mut steps) = (String::new(), Vec::new());
    for piece in pieces(text, size) {
        steps.extend(repairer.push(piece, &mut output));
    }
    steps.extend(repairer.finish(&mut output));
    Repair { text: output.into(), steps }
}

fn syntax(text: &str) -> String {
    text.matches(['<', '>', '&', '"', '\'', '\n', '\r']).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_stream_equals_one_call(text in document(), size in 1..90_usize) {
        prop_assert_eq!(in_pieces(Repairer::text(), &text, size), repair(&text));
        prop_assert_eq!(in_pieces(Repairer::html(), &text, size), repair_html(&text));
    }

    #[test]
    fn the_steps_are_the_whole_difference_and_never_touch_syntax(text in document()) {
        for repair in [repair(&text), repair_html(&text)] {
            let mut replayed = text.clone();
            for step in repair.steps.iter().rev() {
                replayed.replace_range(step.span.clone(), &repair.text[step.mended.clone()]);
            }
            prop_assert_eq!(syntax(&replayed), syntax(&text));
            prop_assert_eq!(replayed, repair.text);
        }
    }

    #[test]
    fn repairing_twice_equals_repairing_once(text in document()) {
        for repair in [repair, repair_html] {
            let once = repair(&text).text;
            prop_assert_eq!(&repair(&once).text, &once);
        }
    }
}

#[test]
fn text_cut_at_any_place_needs_only_one_repair() {
    let garbled = garble("Через реку построили мост", E::UTF_8, E::WINDOWS_1252).unwrap();
    for (at, _) in garbled.char_indices() {
        for part in <[_; 2]>::from(garbled.split_at(at)) {
            let once = repair(part).text;
            assert_eq!(repair(&once).text, once, "{part}");
        }
    }
}

#[test]
fn what_the_line_before_leaves_alone_needs_no_second_repair() {
    let text = "ÐšÐ°Ð¶Ð´ÑƒÑŽ Ð²ÐµÑ\u{81}Ð½Ñƒ\nLe cafÃ© prÃÿContent-Encoding: br\r\n";
    let once = repair(text).text;
    assert_eq!(repair(&once).text, once);
}

#[test]
fn cells_that_are_suspicious_only_together_need_no_second_repair() {
    let text =
        "ÐšÐ°Ð¶Ð´ÑƒÑŽ Ð²ÐµÑ\u{81}Ð½Ñƒ\nÐ¶222222?22222+222222\u{14}\u{5}ÐšWARARC-Type: resource\r\n";
    let once = repair(text).text;
    assert_eq!(repair(&once).text, once);
}

#[test]
fn a_long_line_is_mended_across_its_parts_and_is_not_held_back() {
    for (sentence, pair) in [
        ("Сосед одолжил нам лодку. ", (E::KOI8_R, E::WINDOWS_1252)),
        ("隣の人が船を貸してくれたので、一日中川で遊びました。", (E::UTF_8, E::WINDOWS_1252)),
        ("邻居把小船借给了我们，大家沿着河岸走了一整天。", (E::GBK, E::WINDOWS_1252)),
    ] {
        let line = sentence.repeat(450);
        let garbled = garble(&line, pair.0, pair.1).unwrap();
        assert!(repair(&garbled).text == line, "{pair:?}");
        assert!(in_pieces(Repairer::text(), &garbled, 5000) == repair(&garbled), "{pair:?}");
        for mut repairer in [Repairer::text(), Repairer::html()] {
            let mut output = String::new();
            repairer.push(&garbled, &mut output);
            assert!(line.len() - output.len() < 17 << 10, "{pair:?}");
        }
    }
}

#[test]
fn a_stream_goes_on_inside_comments_scripts_and_long_words() {
    let filler = "if (a < b) say('ÐŸÑ€Ð¸Ð²ÐµÑ‚'); -- > </scrip </styl\n".repeat(4);
    let word = format!("{}&#0000000000000000000000000171;{0}", "a".repeat(40));
    for (start, end) in [
        ("<!--", "-->"),
        ("<!--", "--!>"),
        ("<style>", "</style>"),
        ("<script>", "</script >"),
        ("<script>", "<!-- <script></script> ÐŸÑ€Ð¸Ð²ÐµÑ‚ --></script>"),
    ] {
        let page = format!("{word}{start}{filler}{end}<p>ÐŸÑ€Ð¸Ð²ÐµÑ‚ {word}{start}{filler}");
        let whole = repair_html(&page);
        assert_eq!(whole.steps.len(), 1, "{start}");
        for size in 1..120 {
            assert_eq!(in_pieces(Repairer::html(), &page, size), whole, "{start} {size}");
        }
    }
}

#[test]
fn no_unfinished_markup_is_held_for_long() {
    const GARBLED: &str = "ÐŸÑ€Ð¸Ð²ÐµÑ‚";
    for (start, filler, end) in [
        ("<svg><text>", "<path d='M0 0'/>", "</svg>"),
        ("", "<svg><desc>", ""),
        ("<title>", "a<b", "</title>"),
        ("<script><!--<script>", "-->x<!--<script>", "</script></script>"),
        ("<!--", "->", "-->"),
        ("<script>", "слово字 ", "</script>"),
        ("<svg><![CDATA[", "]>", "]]>"),
        ("<?php ", "echo ", ">"),
        ("<img alt='ÐŸÑ€Ð¸Ð²ÐµÑ‚' src='data:", "AAA>", "'>"),
        ("<a ", "b=c ", ">"),
        ("<a", "aaaa", ">"),
        ("&#", "0000", "171; "),
    ] {
        let opening = format!("{start}{}", filler.repeat((3 << 20) / filler.len()));
        let (mut repairer, mut output) = (Repairer::html(), String::new());
        for piece in pieces(&opening, 50_001) {
            repairer.push(piece, &mut output);
        }
        assert!(opening.len() - output.len() < 200_000, "{start}{filler}");

        let ending = format!("{end}{GARBLED}");
        repairer.push(&ending, &mut output);
        repairer.finish(&mut output);
        assert!(output == format!("{opening}{end}Привет"), "{start}{filler}");
        assert!(output == repair_html(&(opening + &ending)).text, "{start}{filler}");
    }
}
