//! Plain text is not markup, so under Recover it is read in any encoding.

use std::path::Path;

use bukva::{Encoding, Error, Kind, Note, Policy, Sniffer, Source};

use crate::{CHINESE, FRENCH, JAPANESE, RUSSIAN, browser, encode};

const KOREAN: &str = "오늘은 날씨가 좋아서 친구와 함께 공원에 산책하러 갔습니다.";

fn plain() -> Sniffer {
    Sniffer::new().kind(Kind::Text)
}

fn labelled(label: &str) -> Sniffer {
    Sniffer::new().content_type(format!("text/plain; charset={label}"))
}

fn prohibited_texts() -> Vec<(Encoding, String)> {
    let late_sign = "The goods left the store on time, and all of them arrived.\n".repeat(60);
    [
        (Encoding::UTF_32LE, RUSSIAN),
        (Encoding::UTF_32BE, "да"),
        (Encoding::HZ, CHINESE),
        (Encoding::ISO_2022_KR, KOREAN),
        (Encoding::IBM037, "Le café près de la gare reste fermé, même le dimanche."),
        (Encoding::IBM273, "Die Bücher über die schönen Wälder müssen wir später zurückgeben."),
        (Encoding::IBM1026, "Öğrenciler bugün kütüphanede çalıştı ve akşam eve döndü."),
        (Encoding::CP875, "Σήμερα το πρωί πήγαμε στην αγορά και αγοράσαμε φρέσκα φρούτα."),
        (Encoding::IBM424, "היום בבוקר הלכנו לשוק וקנינו פירות טריים לכל המשפחה."),
        (Encoding::IBM1025, RUSSIAN),
        (Encoding::CP875, "Αθήνα\nΘεσσαλονίκη\nΠάτρα\nΗράκλειο\nΛάρισα\n"),
        (Encoding::IBM273, &(late_sign + "Grüße aus München und Köln")),
        (Encoding::IBM037, &format!("{:30}{:20}{:30}", "SMITH", "0012500", "LONDON").repeat(9)),
        (Encoding::IBM037, "name,city,amount\nSmith,London,125\nJones,Boston,310\n"),
    ]
    .map(|(encoding, text)| (encoding, text.to_owned()))
    .into()
}

#[test]
fn prohibited_encodings_are_read_in_plain_text_alone() {
    for (encoding, text) in prohibited_texts() {
        let bytes = encode(&text, encoding);
        for sniffer in [plain(), labelled(encoding.name()), plain().content_type("text/csv")] {
            let page = sniffer.decode(&bytes).unwrap();
            assert_eq!((&*page.text, page.verdict.prohibited), (&*text, None), "{encoding}");
            let as_browser = sniffer.policy(Policy::Browser).sniff(&bytes).encoding;
            assert_eq!(as_browser.status(), bukva::Status::Standard);
        }
        for kind in [Kind::Html, Kind::Xml, Kind::Css, Kind::Script] {
            let result = Sniffer::new().kind(kind).decode(&bytes);
            assert!(matches!(result, Err(Error::Prohibited(_))), "{encoding} {kind:?}");
        }
    }
}

#[test]
fn a_byte_order_mark_of_utf32_is_dropped() {
    for encoding in [Encoding::UTF_32LE, Encoding::UTF_32BE] {
        let bytes = encode("\u{feff}a;б\n", encoding);
        for sniffer in [plain(), labelled("utf-32")] {
            assert_eq!(sniffer.decode(&bytes).unwrap().text, "a;б\n");
        }
        assert_eq!(plain().sniff(&bytes).source, Source::Bom);
    }
}

#[test]
fn utf7_needs_a_label_or_a_signature() {
    let bytes = encode(FRENCH, Encoding::UTF_7);
    assert_eq!(plain().decode(&bytes).unwrap().text.as_bytes(), bytes);
    assert_eq!(labelled("utf-7").decode(&bytes).unwrap().text, FRENCH);
    for text in [FRENCH, RUSSIAN] {
        let marked = encode(&format!("\u{feff}{text}"), Encoding::UTF_7);
        assert_eq!(plain().decode(&marked).unwrap().text, text);
    }
}

#[test]
fn the_extensions_of_iso_2022_jp_are_told_by_their_escapes() {
    for (encoding, more) in [
        (Encoding::ISO_2022_JP_2, "한국어 é"),
        (Encoding::ISO_2022_JP_2004, "①𠀋"),
        (Encoding::ISO_2022_JP_EXT, "ｶﾅ é"),
    ] {
        let text = format!("{JAPANESE}{more}");
        let bytes = encode(&text, encoding);
        for sniffer in [plain(), labelled("iso-2022-jp"), labelled(encoding.name())] {
            let page = sniffer.decode(&bytes).unwrap();
            assert_eq!((&*page.text, page.verdict.encoding), (&*text, encoding));
        }
        assert_eq!(Sniffer::new().sniff(&bytes).encoding, Encoding::ISO_2022_JP);
    }
}

#[test]
fn a_label_is_followed_in_short_text_unless_it_is_false() {
    for (encoding, text) in [
        (Encoding::IBM500, "[a]"),
        (Encoding::IBM864, "50٪ ﺏ"),
        (Encoding::SHIFT_JIS_2004, "¥100"),
        (Encoding::KOI_7, "Добрый день"),
    ] {
        assert_eq!(labelled(encoding.name()).decode(&encode(text, encoding)).unwrap().text, text);
    }
    for label in ["ibm037", "utf-32", "utf-7", "hz", "iso-2022-kr", "ibm864"] {
        let page = labelled(label).decode(FRENCH.as_bytes()).unwrap();
        assert_eq!(page.text, FRENCH);
        assert!(matches!(page.verdict.notes[0], Note::Refuted { .. }), "{label}");
    }
}

#[test]
fn wide_text_needs_no_byte_order_mark_in_any_script() {
    let words = ["ok", "Привет", "Ελλάδα", "שלום", "مرحبا", "ภาษาไทย", "नमस्ते दुनिया", "გამარჯობა"];
    let more = [
        "ሰላም ለዓለም",
        "ភាសាខ្មែរ",
        "അവന്\u{200d} വന്നു",
        "안녕하세요",
        "我们的图书馆",
        "今月の終わり",
        KOREAN,
    ];
    let orders = [Encoding::UTF_16LE, Encoding::UTF_16BE, Encoding::UTF_32LE, Encoding::UTF_32BE];
    for text in words.into_iter().chain(more) {
        for encoding in orders {
            assert_eq!(plain().decode(&encode(text, encoding)).unwrap().text, text, "{encoding}");
        }
    }
    for narrow in ["1\t2\t3\t4\t", "a\nb\nc\nd\n", "1\x012\x013\x014\x01", "filename"] {
        assert_eq!(plain().decode(narrow.as_bytes()).unwrap().text, narrow);
    }
}

#[test]
fn json_and_its_like_default_to_utf8() {
    for header in ["application/json", "text/vtt", "application/ld+json", "application/x-ndjson"] {
        for sniffer in [Sniffer::new(), browser().parent(Encoding::KOI8_R)] {
            let sniffer = sniffer.content_type(header);
            for text in ["{}", "[\"é\"]"] {
                let verdict = sniffer.sniff(text.as_bytes());
                assert_eq!((verdict.encoding, verdict.source), (Encoding::UTF_8, Source::Default));
            }
        }
    }
    let legacy = encode(RUSSIAN, Encoding::WINDOWS_1251);
    assert_eq!(Sniffer::new().content_type("text/vtt").decode(&legacy).unwrap().text, RUSSIAN);
}

#[test]
fn names_and_types_say_what_is_plain_text() {
    for name in ["a.srt", "A.CSV", "x.log.1", "main.c", "a.b.json", "1.vtt", "READ.ME"] {
        assert!(Kind::for_path(Path::new(name)).is_plain_text(), "{name}");
    }
    for name in ["a.js", "a.cjs", "a.php", "a", "a.opml", "a.txt.html", "a.html.pl", "a.1"] {
        assert!(!Kind::for_path(Path::new(name)).is_plain_text(), "{name}");
    }
    for header in ["text/javascript", "text/VBScript", "text/xsl", "application/octet-stream"] {
        assert!(!Sniffer::new().content_type(header).document_kind().is_plain_text(), "{header}");
    }
}

#[test]
fn a_stream_reads_early_ascii_in_the_encoding_that_it_guesses_later() {
    let text = format!("{}\n{}", "¥100 ".repeat(200), format!("{JAPANESE}𠀋\n").repeat(20));
    let bytes = encode(&text, Encoding::SHIFT_JIS_2004);
    let (mut stream, mut streamed) = (plain().stream(), String::new());
    stream.push(&bytes, &mut streamed).unwrap();
    stream.finish(&mut streamed).unwrap();
    assert_eq!(streamed, plain().decode(&bytes).unwrap().text);
}

#[test]
fn only_the_encodings_that_the_caller_allows_are_guessed() {
    let ebcdic = Encoding::all().filter(|encoding| encoding.is_ebcdic()).nth(1).unwrap();
    for (encoding, text) in prohibited_texts() {
        let bytes = encoding.encode(&text).unwrap();
        let found = plain().encodings([Encoding::WINDOWS_1251, ebcdic]).sniff(&bytes).encoding;
        let expected = match encoding {
            Encoding::UTF_32LE | Encoding::UTF_32BE => vec![encoding],
            _ if encoding.is_ebcdic() => vec![ebcdic],
            _ => vec![Encoding::WINDOWS_1252, Encoding::UTF_8],
        };
        assert!(expected.contains(&found), "{encoding} as {found}");
    }
}
