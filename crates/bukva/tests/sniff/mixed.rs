//! Pages that are in more than one encoding, or are cut.

use std::io::{Cursor, Read};

use bukva::{Encoding, Kind, Note, Policy, Reader, Sniffer, Source};

use crate::{CHINESE, FRENCH, JAPANESE, RUSSIAN, encode, served_as};

const UTF_8: Encoding = Encoding::UTF_8;
const UTF_16: Encoding = Encoding::UTF_16LE;
const CYRILLIC: Encoding = Encoding::WINDOWS_1251;
const LIBRARY: &str = "Читальный зал открыт до восьми часов вечера, кроме воскресенья.\n";

fn plain_text() -> Sniffer {
    Sniffer::new().kind(Kind::Text)
}

fn read_all(mut reader: Reader<impl Read>) -> (String, bukva::Verdict) {
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    (text, reader.verdict().unwrap().clone())
}

/// One call, its spans and a stream all give the text of `parts`, less byte order marks.
#[track_caller]
fn assert_mends(sniffer: &Sniffer, parts: &[(&str, Encoding)]) -> bukva::Verdict {
    let bytes: Vec<u8> =
        parts.iter().flat_map(|&(text, encoding)| encode(text, encoding)).collect();
    let (document, spans) = sniffer.survey(&bytes).unwrap();
    let expected: String = parts.iter().map(|(text, _)| text.replace('\u{feff}', "")).collect();
    assert_eq!(document.text, expected);
    let decode = |span: &bukva::Span| span.encoding.decode(&bytes[span.range.clone()]);
    assert_eq!(spans.iter().map(decode).collect::<String>(), expected);
    assert_eq!(document, sniffer.decode(&bytes).unwrap());
    assert_eq!(read_all(sniffer.reader(&bytes[..])), (expected, document.verdict.clone()));
    document.verdict
}

#[test]
fn the_end_of_a_word_after_a_reference_is_no_utf8() {
    // The bytes of `نگ”` are also the UTF-8 of one rare ideograph.
    let page =
        "<p>در ا&#1740;ن بخش از کتاب درباره شبکه “فوروارد&#1740;نگ”\n و امکانات آن سخن خواهد رفت.";
    assert_mends(&Sniffer::new(), &[(page, Encoding::WINDOWS_1256)]);
}

#[test]
fn stray_bytes_are_read_in_their_own_encoding() {
    let western = Encoding::WINDOWS_1252;
    let verdict =
        assert_mends(&served_as("utf-8"), &[(FRENCH, UTF_8), (" © 2004, “5 €”", western)]);
    let offset = FRENCH.len() + 1;
    assert_eq!(verdict.notes, [Note::Mixed { encoding: western, offset, count: 3 }]);
    assert_mends(&Sniffer::new(), &[("It’s at the ", UTF_8), ("café, naïve", western)]);
    assert_mends(
        &Sniffer::new(),
        &[(RUSSIAN, UTF_8), (" «", western), ("да", UTF_8), ("»", western)],
    );
    assert_mends(&Sniffer::new(), &[(CHINESE, UTF_8), ("·", western), (CHINESE, UTF_8)]);
    assert_mends(
        &Sniffer::new(),
        &[("Zażółć gęślą jaźń, to ", UTF_8), ("było wczoraj", Encoding::WINDOWS_1250)],
    );
}

#[test]
fn an_include_in_either_direction_is_mended() {
    for (text, legacy) in [
        (RUSSIAN, Encoding::WINDOWS_1251),
        (RUSSIAN, Encoding::IBM866),
        (FRENCH, Encoding::WINDOWS_1252),
        (CHINESE, Encoding::GBK),
        (JAPANESE, Encoding::SHIFT_JIS),
        (JAPANESE, Encoding::EUC_JP),
    ] {
        let (body, footer) = (format!("<p>{text}</p>\n").repeat(6), format!("<div>{text}</div>"));
        for sniffer in [Sniffer::new(), served_as("utf-8"), served_as(legacy.name())] {
            assert_mends(&sniffer, &[(&body, UTF_8), (&footer, legacy)]);
            assert_mends(&sniffer, &[(&body, legacy), (&footer, UTF_8)]);
        }
    }
}

#[test]
fn legacy_words_that_look_like_utf8_stay_legacy() {
    let cells = format!("<p>{CHINESE}<td>是</td><td>目录</td><td>状态</td><p>{CHINESE}");
    assert_mends(&served_as("gbk"), &[(&cells, Encoding::GBK)]);
    assert_mends(&Sniffer::new(), &[(&CHINESE.repeat(4), UTF_8), (&cells, Encoding::GBK)]);
    let misspelt = format!("<p>{RUSSIAN}<p>Eщё раз<p>Eщё");
    assert_mends(&served_as("koi8-r"), &[(&misspelt, Encoding::KOI8_R)]);
    assert_mends(&served_as("latin1"), &[("<p>A hole of Ø¾ in the plate", Encoding::WINDOWS_1252)]);
    let lesson = "<p>If é turns into Ã©, look for <code>Ã¨</code> where è should be.";
    assert_mends(&served_as("latin1"), &[(lesson, Encoding::WINDOWS_1252)]);
}

#[test]
fn legacy_words_that_look_cut_stay_legacy() {
    let parts = [
        (RUSSIAN, UTF_8),
        ("<p>Откройте текстовый редактор и файловую систему сервера.", Encoding::IBM866),
    ];
    assert_mends(&served_as("utf-8"), &parts);
    assert_mends(
        &served_as("utf-8"),
        &[(RUSSIAN, UTF_8), ("<p>С уважением, редакция", Encoding::WINDOWS_1251)],
    );
}

#[test]
fn a_little_pasted_utf8_does_not_refute_a_declaration() {
    let western = Encoding::WINDOWS_1252;
    let parts =
        [("<style>q { quotes: '«' '»' }</style>", UTF_8), ("<p>We’re closed on Monday.", western)];
    for sniffer in [served_as("latin1"), Sniffer::new()] {
        assert_eq!(assert_mends(&sniffer, &parts).encoding, western);
    }
    let parts = [(FRENCH, western), (" Signé ", western), ("Müller", UTF_8)];
    assert_eq!(assert_mends(&served_as("latin1"), &parts).encoding, western);
}

#[test]
fn pasted_utf8_does_not_sway_the_guess() {
    let body = "<p>Die Größe der Häuser überrascht viele Gäste.</p>".repeat(1000);
    // In ISO-8859-15, the second byte of `ä` would be a plausible euro sign.
    let parts = [(&*body, Encoding::WINDOWS_1252), ("<p>Gäste", UTF_8)];
    assert_eq!(assert_mends(&Sniffer::new(), &parts).encoding, Encoding::WINDOWS_1252);
}

#[test]
fn with_no_valid_sequence_the_verdict_is_legacy() {
    assert_eq!(
        assert_mends(&served_as("utf-8"), &[("café", Encoding::WINDOWS_1252)]).encoding,
        Encoding::WINDOWS_1252
    );
}

#[test]
fn a_character_cut_in_half_is_one_replacement() {
    for text in ["Мы шли домой", "他们回家", "Un été passé", "Él dijo “sí”", "Γεια σου"]
    {
        for ending in ["", "...</p>"] {
            let bytes = [&text.as_bytes()[..text.len() - 1], ending.as_bytes()].concat();
            let document = bukva::decode(&bytes).unwrap();
            assert_eq!(document.text, String::from_utf8_lossy(&bytes));
            assert_eq!((document.verdict.encoding, document.verdict.malformed), (UTF_8, 1));
        }
    }
}

#[test]
fn a_cut_character_never_overrules_a_byte_order_mark() {
    for stub in [&b"\xe3\x81"[..], b"\xec\x95", b"\xd0", b"\xf0\x9f\x98", b"\xe4\xb8"] {
        for ending in ["", " end", "end"] {
            let bytes = [b"\xef\xbb\xbfrow 7 ", stub, ending.as_bytes()].concat();
            let document = plain_text().decode(&bytes).unwrap();
            assert_eq!((document.verdict.encoding, document.verdict.source), (UTF_8, Source::Bom));
            if stub.len() > 1 {
                assert_eq!(document.text, format!("row 7 \u{fffd}{ending}"));
            }
        }
    }
}

#[test]
fn a_cut_excerpt_in_a_legacy_page_is_utf8_to_its_end() {
    let start = encode(&format!("<p>{RUSSIAN}<p>{RUSSIAN}<p>"), CYRILLIC);
    let bytes = [&start, "Подробности читайте в новост".as_bytes(), b"\xd1..."].concat();
    assert!(bukva::decode(&bytes).unwrap().text.ends_with("читайте в новост\u{fffd}..."));
}

#[test]
fn chinese_that_is_valid_utf8_stays_chinese() {
    for text in ["没什么", "喂！喂！", "姓名,性别\n王芳,女\n", &format!("喂? 喂?\n{CHINESE}")]
    {
        assert_eq!(assert_mends(&plain_text(), &[(text, Encoding::GBK)]).notes, []);
    }
    let column = format!("编号,性别\n{}", "7,女\n".repeat(500));
    assert_eq!(assert_mends(&plain_text(), &[(&column, Encoding::GBK)]).notes, []);
}

#[test]
fn a_close_call_with_utf8_is_not_sure() {
    let ranking = bukva::detect(&encode("喂", Encoding::GBK));
    assert!(ranking[0].confidence < 0.999, "{ranking:?}");
    assert!(ranking[..2].iter().any(|candidate| candidate.encoding == UTF_8), "{ranking:?}");
    assert!(plain_text().sniff(&encode("喂", Encoding::GBK)).confidence < 0.999);
    for field in ["Łódź", "東京", "да", "5 µm", "é"] {
        assert_eq!(assert_mends(&plain_text(), &[(field, UTF_8)]).encoding, UTF_8);
    }
}

#[test]
fn a_surrogate_pair_is_joined_with_a_note() {
    for start in ["smile ", FRENCH, JAPANESE] {
        for sniffer in [Sniffer::new(), served_as("utf-8"), plain_text()] {
            let bytes = [start.as_bytes(), b"\xed\xa0\xbd\xed\xb8\x80"].concat();
            let bukva::Document { text, verdict } = sniffer.decode(&bytes).unwrap();
            assert_eq!(text, format!("{start}😀"));
            let note = Note::Mixed { encoding: Encoding::CESU_8, offset: start.len(), count: 1 };
            assert_eq!((verdict.encoding, verdict.notes.last()), (UTF_8, Some(&note)));
        }
    }
    let browser = served_as("utf-8").policy(Policy::Browser);
    assert_eq!(browser.decode(b"\xed\xa0\xbd\xed\xb8\x80").unwrap().text, "\u{fffd}".repeat(6));
}

#[test]
fn two_legacy_encodings_are_each_read_in_their_own() {
    let (walk, shop) = (format!("{RUSSIAN}\n").repeat(3), format!("{JAPANESE}\n").repeat(3));
    let library = LIBRARY.repeat(2);
    for parts in [
        &[(&*walk, Encoding::KOI8_R), (&library, CYRILLIC)][..],
        &[(&walk, CYRILLIC), (&library, Encoding::IBM866), (&walk, CYRILLIC)],
        &[
            (&shop, Encoding::EUC_JP),
            ("来週の会議は火曜日の午後に変更されました。\n", Encoding::SHIFT_JIS),
        ],
        &[
            (&walk.repeat(500), CYRILLIC),
            (&library.repeat(1500), Encoding::KOI8_R),
            (&walk, CYRILLIC),
        ],
    ] {
        let verdict = assert_mends(&plain_text(), parts);
        assert!(matches!(verdict.notes[..], [Note::Mixed { .. }, ..]), "{verdict:?}");
    }
}

#[test]
fn utf16_is_found_among_narrow_lines() {
    let (log, wide) = ("backup started\r\n", "上午 3 files copied\r\nГотово\r\n");
    let (long_log, long_wide) = (log.repeat(5000), wide.repeat(3000));
    for parts in [
        &[(log, UTF_8), (wide, UTF_16)][..],
        &[("odd length\n", UTF_8), ("\u{feff}", UTF_16), (wide, UTF_16)],
        &[("target\nno newline", UTF_8), ("notes.txt\r\n", UTF_16)],
        &[(LIBRARY, CYRILLIC), (wide, UTF_16), (LIBRARY, CYRILLIC)],
        &[("\u{feff}", UTF_16), (wide, UTF_16), (FRENCH, UTF_8)],
        &[("\u{feff}", UTF_16), (wide, UTF_16), (log, UTF_8), ("\u{feff}", UTF_16), (wide, UTF_16)],
        &[(&long_log, UTF_8), ("x\n\n", UTF_8), (&long_wide, UTF_16), (&long_log, UTF_8)],
    ] {
        assert_mends(&plain_text(), parts);
    }
}

#[test]
fn text_in_one_encoding_has_no_joins() {
    let lines = "《上海》一月\nਪੰਜਾਬੀ\n\nગુજરાતી一\nlast line\n上".repeat(2000);
    for encoding in [UTF_16, Encoding::UTF_16BE] {
        assert_eq!(
            assert_mends(&plain_text(), &[("\u{feff}", encoding), (&lines, encoding)]).notes,
            []
        );
        let verdict = assert_mends(&plain_text(), &[("name,city\r\nAnn,Oslo\r\n", encoding)]);
        assert_eq!((verdict.encoding, verdict.notes), (encoding, vec![]));
    }
    let records = "The first commit's message ends its line.\n\0So does the second one's.\n\0";
    assert_eq!(assert_mends(&plain_text(), &[(records, UTF_8)]).notes, []);
}

#[test]
fn a_short_first_line_of_big_endian_text_is_no_narrow_part() {
    let marked = ["\nplain", "\r\nplain text\r\nmore\r\n", "\n\nid,name\n1,Anna\n", "a\nplain\n"];
    for text in marked {
        assert_mends(
            &plain_text(),
            &[("\u{feff}", Encoding::UTF_16BE), (text, Encoding::UTF_16BE)],
        );
    }
    let long = format!("姓名\n{}", "张伟,北京市\n".repeat(500));
    for text in
        ["中\nabc def ghi\n", "寝て\nGuten Morgen\nid,name", "今年は\n暑い夏でした\n", &long]
    {
        let verdict = assert_mends(&plain_text(), &[(text, Encoding::UTF_16BE)]);
        assert_eq!((verdict.encoding, verdict.notes), (Encoding::UTF_16BE, vec![]));
    }
}

#[test]
fn plain_text_loses_the_marks_of_joined_files_and_markup_has_no_joins() {
    let verdict = assert_mends(&plain_text(), &[("\u{feff}id\n1\n\u{feff}id\n2\n\u{feff}", UTF_8)]);
    assert_eq!(verdict.notes, [Note::InnerBom { offset: 8, count: 2 }]);
    assert_mends(&plain_text(), &[(LIBRARY, CYRILLIC), ("\u{feff}Да\n", UTF_8)]);
    for page in ["<p>One line\n\u{feff}<p>Another", "<p>Comment:\n<\0b\0>\0x\0\r\0\n\0"] {
        let page = format!("{}{page}", "<p>Some text first.\n".repeat(60));
        assert_eq!(served_as("utf-8").decode(page.as_bytes()).unwrap().text, page);
    }
}

#[test]
fn late_evidence_counts() {
    let text = format!("№;name\n{}{}", "1;plain ASCII row\n".repeat(280_000), LIBRARY.repeat(3));
    let bytes = encode(&text, CYRILLIC);
    for sniffer in [plain_text(), Sniffer::new()] {
        let document = sniffer.decode(&bytes).unwrap();
        assert!(document.text == text && document.verdict.notes.is_empty());
        let (read, verdict) = read_all(sniffer.seekable_reader(Cursor::new(&bytes)));
        assert!(read == text && verdict.encoding == CYRILLIC);

        // A stream has given out the sign before it sees the words.
        let (read, verdict) = read_all(sniffer.reader(&bytes[..]));
        assert!(read.ends_with(&LIBRARY.repeat(3)));
        let is_noted = matches!(verdict.notes[..], [Note::Mixed { encoding: CYRILLIC, .. }]);
        assert!(is_noted || verdict.encoding == CYRILLIC, "{verdict:?}");
    }
}

#[test]
fn utf16_is_found_past_the_window() {
    let parts = [(&*"a plain line of the log\n".repeat(200_000), UTF_8), ("Готово\r\n", UTF_16)];
    let bytes: Vec<u8> =
        parts.iter().flat_map(|&(text, encoding)| encode(text, encoding)).collect();
    assert!(plain_text().decode(&bytes).unwrap().text.ends_with("log\nГотово\r\n"));
    assert!(read_all(plain_text().reader(&bytes[..])).0.ends_with("log\nГотово\r\n"));
}

#[test]
fn a_stream_resumes_in_a_known_encoding_and_counts_what_it_holds() {
    let (mut stream, mut text) = (plain_text().stream_in(UTF_8), String::new());
    stream.push(b"\xa9 2004 caf\xc3\xa9\nna\xc3", &mut text).unwrap();
    assert_eq!(stream.pending(), 16);
    stream.flush(&mut text).unwrap();
    assert_eq!((&*text, stream.pending()), ("© 2004 café\n", 3));
}
