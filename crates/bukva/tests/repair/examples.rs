//! One example of each kind of damage.

use bukva::{Encoding as E, repair, repair_html};

use crate::garble;

const RUSSIAN: &str = "Почта откроется после обеда, поэтому посылку придется забрать вечером.";

fn chain(text: &str, pairs: &[(E, E)]) -> String {
    pairs.iter().fold(text.into(), |text, &(written_in, read_as)| {
        garble(&text, written_in, read_as).unwrap()
    })
}

#[test]
fn chains_are_undone_and_named() {
    let utf8 = (E::UTF_8, E::WINDOWS_1252);
    let koi8 = (E::KOI8_R, E::WINDOWS_1251);
    for pairs in [
        &[utf8, utf8, utf8][..],
        &[(E::WINDOWS_1251, E::WINDOWS_1252), utf8, (E::UTF_8, E::MACINTOSH)],
        &[koi8, koi8],
        &[koi8, koi8, koi8],
        &[(E::KOI8_R, E::IBM866), utf8],
    ] {
        let garbled = chain(RUSSIAN, pairs);
        let repair = repair(&garbled);
        assert_eq!(repair.text, RUSSIAN, "{pairs:?}");
        let step = &repair.steps[0];
        assert!(step.span.start == 0 && repair.text[step.mended.clone()].starts_with("Почта"));
        let undone = step.chain.iter().rev().map(|undone| (undone.written_in, undone.read_as));
        assert_eq!(undone.collect::<Vec<_>>(), pairs);
    }
}

#[test]
fn a_garbled_span_in_good_text_is_mended_alone() {
    for (before, span, pair, after) in [
        (
            "Réponse de l’hôtel : ",
            "chambre réservée",
            (E::UTF_8, E::WINDOWS_1252),
            " (à confirmer)",
        ),
        ("Grüße: ", "Доброе утро, соседи", (E::WINDOWS_1251, E::WINDOWS_1252), ""),
        ("Ответ на письмо: ", "Встреча переносится", (E::KOI8_R, E::WINDOWS_1251), " (срочно)"),
        ("件名：", "会議のお知らせ", (E::UTF_8, E::WINDOWS_1252), "、以上です。"),
    ] {
        let garbled = chain(span, &[pair]);
        let text = format!("{before}{garbled}{after}");
        let repair = repair(&text);
        assert_eq!(repair.text, format!("{before}{span}{after}"));
        assert!(repair.steps.iter().all(|step| garbled.contains(&text[step.span.clone()])));
    }
}

#[test]
fn short_and_tidy_damage_is_mended_and_named() {
    for (text, pair) in [
        ("Örnek", (E::UTF_8, E::WINDOWS_1252)),
        ("6.3.\u{A0}Plan", (E::UTF_8, E::WINDOWS_1252)),
        ("Why won’t it play?", (E::UTF_8, E::SHIFT_JIS)),
        ("Selectați metoda", (E::UTF_8, E::GBK)),
        ("Système", (E::WINDOWS_1252, E::BIG5)),
        ("下一頁", (E::BIG5, E::WINDOWS_1252)),
        ("研究速度", (E::GBK, E::IBM437)),
    ] {
        let garbled = chain(text, &[pair]);
        let repair = repair(&garbled);
        assert_eq!(repair.text, text);
        assert!(
            repair.steps[0].chain.iter().map(|undone| undone.written_in).eq([pair.0]),
            "{text}"
        );
    }
}

#[test]
fn each_line_may_have_its_own_damage() {
    let pairs = [(E::UTF_8, E::IBM866), (E::KOI8_R, E::WINDOWS_1252), (E::IBM866, E::WINDOWS_1251)];
    let text: String =
        pairs.iter().map(|&pair| chain(RUSSIAN, &[pair]) + "\r\nà demain\r\n").collect();
    assert_eq!(repair(&text).text, format!("{RUSSIAN}\r\nà demain\r\n").repeat(3));
}

#[test]
fn a_line_too_short_to_judge_follows_the_one_before() {
    let pair = [(E::WINDOWS_1251, E::WINDOWS_1252)];
    assert_eq!(repair(&chain("да", &pair)).steps, []);
    assert_eq!(repair(&chain(&format!("{RUSSIAN}\nда"), &pair)).text, format!("{RUSSIAN}\nда"));
}

#[test]
fn controls_that_stand_for_punctuation_are_mended() {
    let repair = repair("It\u{92}s what they call \u{93}progress\u{94}.");
    assert_eq!(repair.text, "It’s what they call “progress”.");
    assert_eq!(repair.steps[0].to_string(), "windows-1252 read as ISO-8859-1");
}

#[test]
fn signs_marks_and_emoji_are_mended() {
    for (garbled, expected) in [
        ("40 Î¼V", "40 μV"),
        ("Î± = 0.05", "α = 0.05"),
        ("ï»¿date;amount", "\u{FEFF}date;amount"),
        ("well done í\u{A0}½í±\u{8D}", "well done 👍"),
        ("see you í ½í¸‰", "see you 😉"),
    ] {
        assert_eq!(repair(garbled).text, expected);
    }
}

#[test]
fn short_names_from_archives_and_tags_are_mended() {
    for (name, pair) in [
        ("写真/旅行の予定.txt", (E::SHIFT_JIS, E::IBM437)),
        ("Договор аренды.doc", (E::IBM866, E::IBM437)),
        ("年度报告.pdf", (E::GBK, E::IBM437)),
        ("겨울 바다", (E::EUC_KR, E::WINDOWS_1252)),
        ("07 - Осенний дождь", (E::WINDOWS_1251, E::WINDOWS_1252)),
    ] {
        assert_eq!(repair(&chain(name, &[pair])).text, name);
    }
}

#[test]
fn no_repair_yields_a_control_or_an_unassigned_code_point() {
    for hidden in ['\u{81}', '\u{378}', '\u{2065}', '\u{FFFE}', '\u{5FFFD}'] {
        let garbled = chain(&format!("déjà été {hidden} préparé"), &[(E::UTF_8, E::WINDOWS_1252)]);
        let count = |text: &str| text.matches(hidden).count();
        assert!(count(&repair(&garbled).text) <= count(&garbled), "{hidden:?}");
    }
}

#[test]
fn more_evidence_gives_more_confidence() {
    let confidence = |text| repair(text).steps[0].confidence;
    let (long, short) = (confidence("Le cafÃ© est fermÃ© en Ã©tÃ©"), confidence("Akþam yemeði"));
    assert!(long > 0.99 && long <= 1.0 && short < long, "{long} {short}");
}

#[test]
fn only_what_people_read_changes_in_a_page() {
    let page = |text: &str, markup: &str| {
        format!(
            "<title>{text}</title><meta name=description content='{text}'><meta name=x content='{markup}'>\
             <!-- {markup} --><script>'{markup}'</script><svg><style>{markup}</style><text>{text}</text></svg>\
             <p id='{markup}'>{text} &amp; <b class='{markup}'>{text}</b><img src='{markup}' alt='{text}'>\
             <item><![CDATA[{text}]]></item>"
        )
    };
    let garbled = "Ã©tÃ© prÃ¨s du thÃ©Ã¢tre";
    assert_eq!(repair_html(&page(garbled, garbled)).text, page("été près du théâtre", garbled));
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn the_outside_cases_meet_their_goals() {
    let cases = bukva_testkit::data::rows("cases/mojibake.jsonl");
    let (mut garbled, mut missed) = (0, Vec::new());
    for case in &cases {
        let [kind, text, expected] =
            ["kind", "garbled", "expected"].map(|key| case[key].as_str().unwrap());
        let is_right = repair(text).text == expected;
        assert!(is_right || !kind.starts_with("control"), "{text}");
        garbled += usize::from(!kind.starts_with("control"));
        missed.extend((!is_right).then_some(text));
    }
    assert!(missed.len() * 20 <= garbled, "{missed:?}");
}

#[test]
fn romanian_comes_back_with_the_cedillas_of_its_usual_encoding() {
    let text = "Îşi caută prietenii în oraş şi în ţară.";
    assert_eq!(repair(&garble(text, E::WINDOWS_1250, E::WINDOWS_1252).unwrap()).text, text);
}
