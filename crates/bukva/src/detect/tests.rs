use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::simd::at_every_level;

/// A model-written sentence in each language, and encodings that it can be told to be in.
#[rustfmt::skip]
const SENTENCES: &[(&str, &str, &[&str])] = &[
    ("fr", "Le cœur de la vieille ville a été rénové l'été dernier, après l'incendie.", &["l1", "l9", "mac"]),
    ("fr", "Les élèves étudient à côté de la rivière.", &["cp850", "hp-roman8"]),
    ("de", "Die Straßenbahn fährt über die Brücke zum größten Platz.", &["l1", "mac", "cp437"]),
    ("es", "¿Cuántos años tenía el niño cuando llegó a España?", &["l1", "mac"]),
    ("is", "Það er mjög kalt úti í dag og við verðum heima.", &["l1", "cp861", "mac-iceland"]),
    ("pt", "Não há informações sobre a situação das regiões.", &["cp850", "cp860"]),
    ("da", "Børnene købte æbler på torvet før søndag.", &["cp850", "cp865"]),
    ("en", "It’s only £5 – that’s what the “bargain” shelf is for.", &["l1", "mac"]),
    ("cs", "Včera večer jsme šli do města a našli žlutý deštník.", &["cp1250", "l2", "cp852", "mac-latin2"]),
    ("pl", "Wszyscy mieszkańcy są proszeni o ostrożność, ponieważ śnieg wciąż pada.", &["cp1250", "l2", "iso-8859-16", "iso-8859-13"]),
    ("hu", "A következő előadás egyszerű példákkal kezdődik.", &["l2"]),
    ("ro", "Ştiinţa şi învăţământul sunt importante pentru ţară.", &["l2"]),
    ("hr", "Građani će večeras moći pogledati najnoviji međunarodni izvještaj.", &["cp1250", "l2", "iso-8859-16"]),
    ("lt", "Šiandien mūsų mieste vyksta didelė žiemos šventė.", &["cp1257", "l4", "cp775"]),
    ("lv", "Šodien pilsētā ir ļoti daudz cilvēku un mašīnu.", &["cp1257", "l4"]),
    ("tr", "Öğrenciler yarın sabah İstanbul'da buluşacaklarını söyledi.", &["cp1254", "l3", "cp857", "mac-turkish"]),
    ("mt", "Il-ġurnata kienet sabiħa ħafna u t-tfal marru l-baħar biż-żiju.", &["l3"]),
    ("eo", "Ĉiuj gastoj ŝatis la manĝaĵon kaj ankaŭ la ĝardenon.", &["l3"]),
    ("cy", "Roedd y gŵr yn yfed dŵr yn y tŷ ger y môr.", &["iso-8859-14"]),
    ("se", "Sámegiella lea čáppa giella, ja mánát ožžot maŋŋil vuoigatvuođa ja friddjavuođa oahppat dan.", &["l6", "l4"]),
    ("vi", "Ngươ\u{300}i dân thành phô\u{301} đang chơ\u{300} đơ\u{323}i kê\u{301}t qua\u{309}.", &["cp1258"]),
    ("ru", "Вчера вечером мы долго гуляли по старому городу. Было тепло.", &["cp855", "cp1251", "koi8-r", "866", "cyrillic", "x-mac-cyrillic"]),
    ("ru", "ВНИМАНИЕ! ВХОД ТОЛЬКО ПО ПРОПУСКАМ", &["cp1251", "koi8-r", "866", "cyrillic", "x-mac-cyrillic"]),
    ("uk", "Її родина живе в Києві вже багато років.", &["cp1251", "koi8-u", "x-mac-cyrillic", "cp1125"]),
    ("bg", "Утре сутринта учениците ще тръгнат към морето.", &["mik"]),
    ("kk", "Бүгін қалада ауа райы өте жақсы, біз саябаққа барамыз.", &["kz-1048", "ptcp154"]),
    ("tg", "Имрӯз ҳаво хеле хуб аст ва мо ба боғи шаҳр меравем.", &["koi8-t"]),
    ("sr", "Ђаци ће сутра ићи у позориште са својом учитељицом.", &["cp1251", "cyrillic"]),
    ("el", "Άλλη μια όμορφη μέρα ξεκίνησε στην πόλη.", &["cp1253", "greek", "cp737", "cp869", "mac-greek"]),
    ("he", "הילדים הולכים לבית הספר בכל בוקר.", &["cp1255", "cp862"]),
    ("ar", "ذهب الأولاد إلى المدرسة في الصباح الباكر.", &["cp1256", "arabic", "cp720"]),
    ("th", "วันนี้อากาศดีมาก เราจะไปเที่ยวทะเลกัน", &["tis-620"]),
    ("zh-Hans", "今天的天气很好，我们一起去公园散步。", &["gbk"]),
    ("zh-Hans", "他的名字里有一个𠮷字，很多电脑显示不出来。", &["gb18030"]),
    ("zh-Hant", "今天的天氣很好，我們一起去公園散步。", &["big5", "gbk"]),
    ("ja", "今日は天気がいいので、公園を散歩しました。", &["sjis", "euc-jp"]),
    ("ja", "ﾎｰﾑﾍﾟｰｼﾞ ｶﾃｺﾞﾘｰ ﾗﾝｷﾝｸﾞ", &["sjis"]),
    ("ja", "ありがとうございました、またよろしくおねがいします", &["euc-kr", "gbk"]),
    ("ko", "오늘은 날씨가 좋아서 공원에 갔습니다.", &["euc-kr", "johab"]),
];

fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    encoding.encode(text).unwrap().into_owned()
}

fn cases() -> impl Iterator<Item = (&'static str, &'static str, Encoding)> {
    SENTENCES.iter().flat_map(|&(language, text, labels)| {
        labels.iter().map(move |label| (language, text, label.parse().unwrap()))
    })
}

fn on_the_web() -> impl Iterator<Item = (&'static str, &'static str, Encoding)> {
    cases().filter(|(.., encoding)| encoding.status() == crate::Status::Standard)
}

fn guessed(bytes: &[u8], hints: &Hints) -> String {
    guess(bytes, hints).encoding.decode(bytes).into_owned()
}

#[track_caller]
fn assert_detected(text: &str, encoding: Encoding) {
    assert_eq!(guessed(&encode(text, encoding), &Hints::default()), text, "{encoding}");
}

#[test]
fn finds_each_encoding_at_every_level() {
    at_every_level(|_| cases().for_each(|(_, text, encoding)| assert_detected(text, encoding)));
}

#[test]
fn names_each_language() {
    for (language, text, encoding) in cases() {
        let best = rank(&encode(text, encoding), &Hints::default())[0];
        assert_eq!(best.language, Some(language), "{text} in {encoding}");
    }
}

#[test]
fn finds_text_that_starts_late_and_is_cut() {
    let markup = "<div class=\"row\"><a href=\"/index.html\">Home</a></div>\n".repeat(2000);
    for (_, text, encoding) in on_the_web() {
        let page = encode(&format!("{markup}<p>{text}</p>{markup}<p>{text}"), encoding);
        let cut = &page[..page.iter().rposition(|byte| !byte.is_ascii()).unwrap()];
        assert!(guessed(cut, &Hints::default()) == encoding.decode(cut), "{text} in {encoding}");
    }
}

#[test]
fn finds_text_after_any_number_of_repeated_signs() {
    for (_, text, encoding) in on_the_web() {
        let blank = if encoding.is_single_byte() { '\u{a0}' } else { '\u{3000}' };
        let page = encode(&(format!("<td>{blank}</td>").repeat(3000) + text), encoding);
        assert!(guessed(&page, &Hints::default()).ends_with(text), "{text} in {encoding}");
    }
}

#[test]
fn one_late_letter_separates_two_encodings() {
    let common = "Večer přijde čtenář, který má rád dlouhé příběhy. ".repeat(500);
    for encoding in [Encoding::WINDOWS_1250, Encoding::ISO_8859_2] {
        assert_detected(&format!("{common}Je to naše kniha."), encoding);
    }
    let common = "Les élèves étudient à côté de la rivière. ".repeat(500);
    for encoding in [Encoding::WINDOWS_1252, Encoding::ISO_8859_15] {
        assert_detected(&format!("{common}Prix : 25 €."), encoding);
    }
}

#[test]
fn an_english_opening_does_not_rule_an_encoding_out() {
    let words = "and but can day end for get has its job key let may new old put run say the use";
    let opening: String =
        words.split(' ').map(|word| format!("“{word}” – it’s {word}… ")).collect();
    assert_detected(
        &format!("{opening}<p>Öğrenciler yarın buluşacak.</p>"),
        Encoding::WINDOWS_1254,
    );
}

#[test]
fn a_few_signs_in_english_are_windows_1252() {
    let units = ["25m²", "4.2 ± 0.3", "5 µg", "£5", "äöü ÄÖÜ ß"];
    let signs =
        ["© 2004 Acme", "<td>\u{a0}</td>", "Home » News", "it’s", "20°C", "a café", "½ cup"];
    for text in signs.into_iter().chain(units) {
        assert_detected(text, Encoding::WINDOWS_1252);
    }
}

#[test]
fn a_word_counts_once_however_often_it_comes() {
    let rows: String = (0..1000).map(|area| format!("{area}m²\n")).collect();
    let confidence =
        |text| guess(&encode(text, Encoding::WINDOWS_1252), &Hints::default()).confidence;
    assert_eq!(confidence(&rows), confidence("0m²\n"));
}

#[test]
fn a_box_does_not_hide_the_text_in_it() {
    let rule = "═".repeat(70);
    for (text, encoding) in [
        ("Größe der Datei ändern", Encoding::IBM437),
        ("Zmień wielkość pliku", Encoding::IBM852),
        ("Размер файла", Encoding::IBM866),
        ("File size", Encoding::IBM437),
    ] {
        assert_detected(&format!("╔{rule}╗\r\n║{text:70}║\r\n╚{rule}╝\r\n\x1a"), encoding);
    }
}

#[test]
fn pieces_of_boxes_that_do_not_join_are_no_drawing() {
    assert_detected("в фойе театра", Encoding::KOI8_R);
}

#[test]
fn only_allowed_encodings_are_guessed() {
    let bytes = encode("Les élèves étudient à côté de la rivière.", Encoding::IBM850);
    let hints = Hints { excluded: Encodings::RARE, ..Hints::default() };
    let ranking = rank(&bytes, &hints);
    assert!(ranking.iter().all(|candidate| candidate.encoding.status() == crate::Status::Standard));
    assert!(ranking[0].confidence < 0.9, "{ranking:?}");
}

#[test]
fn pasted_utf8_counts_for_no_encoding() {
    assert_detected("<p>Schöne Grüße, 3. MÃ¤rz</p>", Encoding::WINDOWS_1252);
}

#[test]
fn visual_hebrew_is_told_from_logical() {
    let logical = "הילדים הולכים לבית הספר עם החברים";
    let visual: String = logical.chars().rev().collect();
    for (text, encoding) in [(logical, Encoding::WINDOWS_1255), (&visual, Encoding::ISO_8859_8)] {
        assert_eq!(guess(&encode(text, encoding), &Hints::default()).encoding, encoding);
    }
}

#[test]
fn hints_settle_a_close_call_but_not_a_clear_one() {
    let clear = "Les élèves étudient à côté de la rivière.";
    let close = b"1 \xe0 2";
    assert_eq!(guessed(close, &Hints::default()), "1 à 2");
    for hints in [
        Hints { tld: Some("bg"), ..Hints::default() },
        Hints { lang: Some("RU-ru"), ..Hints::default() },
        Hints { locale: Some("ru_RU.UTF-8"), ..Hints::default() },
        Hints { claimed: &[Encoding::WINDOWS_1251], ..Hints::default() },
    ] {
        assert_eq!(guessed(close, &hints), "1 а 2", "{hints:?}");
        assert_eq!(guessed(&encode(clear, Encoding::WINDOWS_1252), &hints), clear, "{hints:?}");
    }
}

#[test]
fn confidence_is_high_only_for_clear_text() {
    let confidence = |bytes: &[u8]| guess(bytes, &Hints::default()).confidence;
    assert!(confidence(&encode("Вчера мы долго гуляли по городу.", Encoding::KOI8_R)) > 0.99);
    assert!(confidence(b"1 \xe0 2") < 0.9);
    let noise: Vec<u8> = (0..4000u32)
        .map(|seed| (seed.wrapping_mul(seed).wrapping_mul(0x9e37_79b1) >> 19) as u8)
        .collect();
    assert!(confidence(&noise) < 0.1);
}

#[test]
fn true_declarations_stand() {
    let odd = [
        "§ ¶ ± ÷ ¬",
        "¤",
        "äöü ÄÖÜ ß",
        "Þórr, São Paulo, Zürich, Ærø",
        "Un café à Paris affiche Ïðèâåò, déjà vu.",
    ];
    let odd = odd.map(|text| ("", text, Encoding::WINDOWS_1252));
    for (_, text, encoding) in cases().chain(odd).chain([
        ("", "╔══╗ ░▒▓ ÷ ≈", Encoding::KOI8_R),
        ("", "content:\"ёж\"", Encoding::WINDOWS_1251),
    ]) {
        let bytes = encode(text, encoding);
        for end in (1..bytes.len()).step_by(5).chain([bytes.len()]) {
            assert_eq!(
                challenge(&bytes[..end], encoding, &Hints::default()),
                None,
                "{text} to {end}"
            );
        }
    }
}

#[test]
fn a_stray_byte_does_not_refute_a_true_declaration() {
    let bytes = b"Un caf\xe9 pr\xe8s de la gare \x81";
    assert_eq!(challenge(bytes, Encoding::WINDOWS_1252, &Hints::default()), None);
}

#[test]
fn a_corrupt_byte_does_not_save_a_false_declaration() {
    let mut bytes = encode(&"今日は天気がいいですね。".repeat(6), Encoding::SHIFT_JIS);
    bytes.extend(b"\x85\x40");
    let better = challenge(&bytes, Encoding::WINDOWS_1251, &Hints::default());
    assert_eq!(better.map(|better| better.encoding), Some(Encoding::SHIFT_JIS));
}

#[test]
fn false_declarations_fall() {
    for (_, text, encoding) in on_the_web() {
        let bytes = encode(text, encoding);
        let wrong = if encoding.is_single_byte() { Encoding::SHIFT_JIS } else { Encoding::KOI8_R };
        // A few odd letters are not enough against a declaration.
        let is_plainly_false = |declared: &Encoding| {
            let misread = declared.decode(&bytes);
            misread
                .chars()
                .zip(text.chars())
                .filter(|(read, meant)| read != meant && meant.is_alphabetic())
                .count()
                > 5
        };
        for declared in [Encoding::WINDOWS_1252, wrong].into_iter().filter(is_plainly_false) {
            let better = challenge(&bytes, declared, &Hints::default());
            assert_eq!(
                better.map(|better| better.encoding.decode(&bytes)).as_deref(),
                Some(text),
                "{encoding} as {declared}"
            );
        }
    }
}

#[test]
fn letters_written_as_references_belong_to_their_word() {
    let page = "<p>&Kappa;&alpha;&lambda;ώ&sigmaf; &#942;&rho;&theta;&alpha;&tau;&epsilon;: \
        &Sigma;ύ&nu;&delta;&epsilon;&sigma;&eta;, &#960;ό&#955;&#951;</p>";
    let bytes = encode(page, Encoding::WINDOWS_1253);
    assert_eq!(guess(&bytes, &Hints::default()).encoding.decode(&bytes), page);
}

#[test]
fn an_odd_opening_does_not_decide_a_long_text() {
    let opening = encode("今天的天气很好，我们一起去公园散步。\n", Encoding::GBK);
    let line = "Вчера вечером мы долго гуляли по старому городу. Было тепло.\n";
    let bytes = [opening, encode(&line.repeat(40), Encoding::WINDOWS_1251)].concat();
    assert_eq!(guess(&bytes, &Hints::default()).encoding, Encoding::WINDOWS_1251);
    assert_eq!(rank(&bytes, &Hints::default())[0].encoding, Encoding::WINDOWS_1251);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_ranking_is_ordered_and_agrees_with_the_guess(
        (_, text, encoding) in prop::sample::select(cases().collect::<Vec<_>>()),
        kept in 0..100usize,
        noise in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let bytes: Vec<u8> = encode(text, encoding).into_iter().take(kept).chain(noise).collect();
        let ranking = rank(&bytes, &Hints::default());
        prop_assert_eq!(ranking[0].encoding, guess(&bytes, &Hints::default()).encoding);
        prop_assert!(ranking.is_sorted_by(|left, right| left.confidence >= right.confidence));
        prop_assert!((0.0..=1.001).contains(&ranking.iter().map(|candidate| candidate.confidence).sum::<f32>()));
        prop_assert_ne!(challenge(&bytes, encoding, &Hints::default()).map(|better| better.encoding), Some(encoding));
    }
}
