//! `repair`, `decode --repair`, and what `sniff` says of mojibake.

use crate::bukva;

const PAGE: &str = "<meta charset=utf-8><a href='/Ã©tÃ©'>Le cafÃ© est fermÃ©</a>\r\n";

#[test]
fn repair_keeps_all_that_is_not_garbled_and_says_nothing() {
    let run = bukva(&["repair"], "\u{FEFF}Добрый день!\r\n\r\nÏðèâåò èç Ìîñêâû".as_bytes());
    assert_eq!(run.stdout, "\u{FEFF}Добрый день!\r\n\r\nПривет из Москвы");
    assert_eq!((run.status, &*run.stderr), (0, ""));
}

#[test]
fn explain_gives_lines_and_bytes_across_chunks() {
    let text = format!("dÃ©jÃ\u{A0} vu\n{}Ïðèâåò èç Ìîñêâû\n", "строка\n".repeat(20_000));
    let run = bukva(&["repair", "--explain"], text.as_bytes());
    let expected = [
        "bukva: -:1: bytes 0..10: UTF-8 read as windows-1252: \"dÃ©jÃ\u{A0}\" -> \"déjà\"",
        "bukva: -:20002: bytes 260014..260044: windows-1251 read as windows-1252: \"Ïðèâåò èç Ìîñêâû\" -> \"Привет из Москвы\"",
    ];
    assert_eq!(run.stderr.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn lost_bytes_are_told_of() {
    let run = bukva(&["repair"], "Ð¿ÐµÑ€Ð²Ð¾Ð³Ð¾ Ð¼Ð°\u{FFFD}\u{FFFD}".as_bytes());
    assert_eq!(run.stdout, "первого ма\u{FFFD}\u{FFFD}");
    assert!(run.stderr.ends_with("their bytes are lost: 2\n"), "{}", run.stderr);
}

#[test]
fn markup_is_recognised_by_its_first_tag_or_by_an_option() {
    let repaired =
        |args: &[&str], start: &str| bukva(args, format!("{start}{PAGE}").as_bytes()).stdout;
    assert!(repaired(&["repair"], "\u{FEFF}\r\n ").contains("'/Ã©tÃ©'>Le café"));
    assert!(repaired(&["repair", "--html"], "Menu ").contains("'/Ã©tÃ©'>Le café"));
    assert!(repaired(&["repair"], "Menu ").contains("'/été'>Le café"));
    assert!(repaired(&["repair", "--text"], "").contains("'/été'>Le café"));
}

#[test]
fn only_repair_changes_a_page_and_sniff_points_to_it() {
    assert_eq!(bukva(&["decode"], PAGE.as_bytes()).stdout, PAGE);
    let repaired = bukva(&["decode", "--repair"], PAGE.as_bytes()).stdout;
    assert_eq!(repaired, PAGE.replace("cafÃ© est fermÃ©", "café est fermé"));
    let note = "note: the text looks garbled: \"cafÃ© est fermÃ©\" is UTF-8 read as windows-1252";
    assert!(bukva(&["sniff"], PAGE.as_bytes()).stdout.contains(note));
    assert!(!bukva(&["sniff"], repaired.as_bytes()).stdout.contains("garbled"));
}
