//! The Recover policy, on pages that are in one encoding.

use bukva::{Encoding, Evidence, Kind, Note, Sniffer, Source};

use crate::{CHINESE, FRENCH, JAPANESE, RUSSIAN, encode, served_as};

#[track_caller]
fn assert_reads(sniffer: &Sniffer, text: &str, encoding: Encoding, source: Source) -> Vec<Note> {
    let bytes = encode(text, encoding);
    let document = sniffer.decode(&bytes).unwrap();
    assert_eq!(
        (&*document.text, document.verdict.source),
        (text, source),
        "{:?}",
        document.verdict
    );
    document.verdict.notes
}

#[test]
fn undeclared_pages_are_detected() {
    for (text, encoding) in [
        (RUSSIAN, Encoding::UTF_8),
        (RUSSIAN, Encoding::KOI8_R),
        (RUSSIAN, Encoding::UTF_16BE),
        (FRENCH, Encoding::WINDOWS_1252),
        (FRENCH, Encoding::UTF_16LE),
        (CHINESE, Encoding::GBK),
        (CHINESE, Encoding::UTF_16LE),
        (JAPANESE, Encoding::ISO_2022_JP),
        (JAPANESE, Encoding::UTF_16BE),
    ] {
        assert_reads(&Sniffer::new().content_type("text/html"), text, encoding, Source::Detected);
        assert_eq!(
            encode(text, bukva::detect(&encode(text, encoding))[0].encoding),
            encode(text, encoding)
        );
    }
}

#[test]
fn a_false_declaration_falls_with_its_evidence() {
    let page = format!("<p>{RUSSIAN}");
    let evidence =
        |label, encoding| match &assert_reads(&served_as(label), &page, encoding, Source::Detected)
            [..]
        {
            [Note::Refuted { claim, evidence, offset: 3 }] if claim.label == label => {
                evidence.clone()
            }
            notes => panic!("{notes:?}"),
        };
    assert_eq!(evidence("latin1", Encoding::UTF_8), Evidence::Utf8);
    assert_eq!(evidence("utf-8", Encoding::KOI8_R), Evidence::Malformed);
    let nonsense =
        Evidence::Nonsense { declared: "Â÷åðà".into(), chosen: "Вчера".into() };
    assert_eq!(evidence("latin1", Encoding::WINDOWS_1251), nonsense);
}

#[test]
fn other_declarations_come_before_a_guess() {
    assert_reads(&served_as("utf-8"), "<meta charset=koi8-r>я", Encoding::KOI8_R, Source::Meta);
    assert_reads(&served_as("latin1"), "<meta charset=utf-8>à", Encoding::UTF_8, Source::Meta);
    assert_reads(
        &served_as("utf-16"),
        &format!("<meta charset=gbk>{CHINESE}"),
        Encoding::GBK,
        Source::Meta,
    );
    assert_reads(
        &served_as("iso-2022-jp"),
        &format!("<meta charset=sjis>{JAPANESE}"),
        Encoding::SHIFT_JIS,
        Source::Meta,
    );
}

#[test]
fn plausibility_decides_and_not_a_count() {
    assert_reads(&served_as("latin1"), "<p>The café is open.", Encoding::UTF_8, Source::Detected);
    // In GBK these are valid UTF-8 too.
    for word in ["毛衣", "目录", "状态"] {
        assert_reads(&served_as("gbk"), &format!("<b>{word}</b>"), Encoding::GBK, Source::Header);
    }
}

#[test]
fn true_declarations_stand() {
    for (text, encoding) in [
        ("ж", Encoding::ISO_8859_5),
        ("§ ¶ ± ÷ ¬", Encoding::WINDOWS_1252),
        (CHINESE, Encoding::UTF_16BE),
        ("中文", Encoding::UTF_16LE),
        ("", Encoding::UTF_16LE),
        ("plain", Encoding::ISO_2022_JP),
        (JAPANESE, Encoding::ISO_2022_JP),
    ] {
        assert_eq!(assert_reads(&served_as(encoding.name()), text, encoding, Source::Header), []);
    }
}

#[test]
fn what_is_plainly_meant_counts() {
    for (start, source) in [
        ("<meta charset=win-1251>", Source::Meta),
        ("<meta charset=cp1251/>", Source::Meta),
        ("<meta content='text/html; charset=cp1251'>", Source::Meta),
        ("<meta http-equiv=Content-Type content=text/html; charset:cp1251>", Source::Meta),
        ("\n<?xml version='1.0' encoding='cp1251'?>", Source::Xml),
    ] {
        let notes =
            assert_reads(&Sniffer::new(), &format!("{start}я"), Encoding::WINDOWS_1251, source);
        assert!(matches!(notes[..], [Note::Understood(_)]), "{start}");
    }
    assert_reads(&served_as("'cp1251'"), "я", Encoding::WINDOWS_1251, Source::Header);
    assert_reads(&served_as("cp437"), "╔═╗", Encoding::IBM437, Source::Header);
    assert_reads(
        &Sniffer::new().kind(Kind::Css),
        "@charset 'koi8-r';я",
        Encoding::KOI8_R,
        Source::Meta,
    );
    assert_reads(
        &Sniffer::new(),
        "<meta name=description content='charset=gbk'>",
        Encoding::UTF_8,
        Source::Default,
    );
}

#[test]
fn the_override_beats_a_bom_but_drops_its_own() {
    let read = |encoding, bytes| Sniffer::new().encoding(encoding).decode(bytes).unwrap().text;
    assert_eq!(read(Encoding::WINDOWS_1252, b"\xef\xbb\xbfa"), "ï»¿a");
    assert_eq!(read("utf-32".parse().unwrap(), b"\0\0\0a"), "a");
    assert_eq!(read(Encoding::UTF_7, b"+/v8-a"), "a");
    assert_eq!(read(Encoding::UTF_8, b"\xef\xbb\xbfa"), "a");
    assert_eq!(read("utf-16".parse().unwrap(), b"\xfe\xff\0a"), "a");
    assert_eq!(read("utf-32".parse().unwrap(), b"\0\0\xfe\xff\0\0\0a"), "a");
}

#[test]
fn a_bom_can_be_false_too() {
    let plain = Sniffer::new().content_type("text/plain; charset=windows-1251");
    assert_reads(&plain, &format!("яю — {RUSSIAN}"), Encoding::WINDOWS_1251, Source::Header);
    assert_eq!(
        plain.decode(&encode(&format!("\u{feff}{RUSSIAN}"), Encoding::UTF_16LE)).unwrap().text,
        RUSSIAN
    );
    let pasted_after_bom = [b"\xef\xbb\xbf", &encode(RUSSIAN, Encoding::WINDOWS_1251)[..]].concat();
    assert_eq!(bukva::decode(&pasted_after_bom).unwrap().text, RUSSIAN);
}

#[test]
fn text_is_found_however_late_it_starts() {
    let page = format!("<body><script>{}</script>{RUSSIAN}", "var a = 1;\n".repeat(500_000));
    assert_reads(&Sniffer::new(), &page, Encoding::IBM866, Source::Detected);
}

#[test]
fn binary_data_is_reported_and_empty_input_is_not() {
    let noise: Vec<u8> = (1..3000u32)
        .map(|index| (index.wrapping_mul(index).wrapping_mul(2654435761) >> 13) as u8)
        .collect();
    for bytes in [
        &noise[..],
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0",
        &[0; 600],
    ] {
        let verdict = served_as("utf-8").sniff(bytes);
        assert!(verdict.is_binary() && verdict.confidence == 0.0, "{verdict:?}");
        assert_eq!(bukva::detect(bytes), []);
    }
    for text in ["", "plain", "an old file\x1a", "\x1b[1mbold\x1b[0m", "one stray \0 byte"] {
        assert_eq!(assert_reads(&Sniffer::new(), text, Encoding::UTF_8, Source::Default), []);
    }
}

#[test]
fn a_few_nuls_do_not_make_utf16() {
    assert_eq!(bukva::decode("<\0\u{8d}hs".as_bytes()).unwrap().verdict.encoding, Encoding::UTF_8);
    for (start, filler) in [("<html><title>", " "), ("Title", " "), ("Été", "a")] {
        let page = format!("{start}\0\0\0a{}end", filler.repeat(300));
        assert_eq!(bukva::decode(page.as_bytes()).unwrap().text, page);
    }
}

#[test]
fn the_menu_previews_each_choice() {
    let menu =
        served_as("latin1").menu(&encode(&format!("<p>©</p><p>{RUSSIAN}"), Encoding::WINDOWS_1251));
    let preview =
        |encoding| &menu.iter().find(|item| item.candidate.encoding == encoding).unwrap().preview;
    assert_eq!(menu[0].candidate.encoding, Encoding::WINDOWS_1251);
    assert!(preview(Encoding::WINDOWS_1251).starts_with("Вчера вечером"));
    assert!(preview(Encoding::WINDOWS_1252).starts_with("Â÷åðà"));
}

#[test]
fn a_byte_order_mark_is_not_the_line_that_the_menu_previews() {
    use Encoding as E;
    for encoding in [E::UTF_8, E::UTF_16LE, E::UTF_16BE, E::UTF_32LE, E::UTF_32BE] {
        for (text, preview) in [("\u{feff}<p>Un café", "Un café"), ("\u{feff}\nplain", "plain")] {
            let menu = Sniffer::new().content_type("text/plain").menu(&encode(text, encoding));
            assert_eq!((menu[0].candidate.encoding, &*menu[0].preview), (encoding, preview));
        }
    }
}

#[test]
fn the_menu_rates_equal_readings_alike() {
    let french = encode("Le café était déjà fermé à cette heure-là.", Encoding::WINDOWS_1252);
    for (sniffer, page) in [(Sniffer::new(), &b"plain"[..]), (served_as("iso-8859-15"), &french)] {
        let menu = sniffer.menu(page);
        assert_eq!(menu[0].candidate.encoding, sniffer.sniff(page).encoding);
        assert!(menu[0].candidate.confidence > 0.9, "{menu:?}");
    }
}
