//! Damage that is written as character references.

use bukva::charref::{Context, Escaper, unescape};
use bukva::{Encoding, repair, repair_html};

use crate::garble;

#[test]
fn mojibake_in_references_becomes_the_right_references() {
    for (page, expected) in [
        (
            "<p>Le caf&Atilde;&copy; &amp; le th&#195;&#169;</p>",
            "<p>Le caf&eacute; &amp; le th&eacute;</p>",
        ),
        ("<p>It won&acirc;€™t work</p>", "<p>It won&rsquo;t work</p>"),
        (
            "<img alt='M&Atilde;&frac14;nchen' src='M&Atilde;&frac14;nchen'>",
            "<img alt='M&uuml;nchen' src='M&Atilde;&frac14;nchen'>",
        ),
        (
            "<p>&laquo;Ïðèâåò èç Ìîñêâû&raquo; &eacute;</p>",
            "<p>&laquo;Привет из Москвы&raquo; &eacute;</p>",
        ),
    ] {
        let repair = repair_html(page);
        let read = |page| unescape(page, Context::Text);
        assert_eq!(read(&repair.text), read(expected));
        assert_eq!(repair.text.is_ascii(), expected.is_ascii());
    }
}

#[test]
fn a_long_line_of_references_is_mended() {
    let text = "Сосед одолжил нам лодку. ".repeat(100);
    for written_in in [Encoding::UTF_8, Encoding::WINDOWS_1251] {
        let garbled = garble(&text, written_in, Encoding::WINDOWS_1252).unwrap();
        let page = Escaper::new(Context::Text).ascii().escape(&garbled).unwrap();
        assert!(unescape(&repair_html(&page).text, Context::Text) == text, "{written_in}");
    }
}

#[test]
fn references_to_a_surrogate_pair_are_joined() {
    let repair = repair_html("<p>Thanks &#55357;&#56832;&#xD83D;&#xDC4D; &#55357; &#56832;</p>");
    assert_eq!(repair.text, "<p>Thanks &#128512;&#128077; &#55357; &#56832;</p>");
    assert_eq!(repair.steps[0].span, 10..26);
    assert_eq!(repair.steps[0].to_string(), "a surrogate pair written as two references");
}

#[test]
fn good_references_stay_and_plain_text_has_none() {
    let page = "<p>Gr&ouml;&szlig;e&nbsp;&laquo;&nbsp;&eacute;t&eacute;&nbsp;&raquo; a&ccedil;&atilde;o</p>";
    assert_eq!(repair_html(page).steps, []);
    assert_eq!(repair("caf&Atilde;&copy; &#55357;&#56832;").steps, []);
}

#[test]
fn a_good_reference_gives_the_text_beside_it_no_second_judgement() {
    let line = "ä»Šæ—¥ã\u{81}Ã³ \u{81}Ÿ\u{1b}$Bè¡¨ç¤Œã‚’ç¢ºè«\u{8d}ãª\u{8d}ã…—ã\u{81}¦c\u{81}å…¬åœ’ã\u{81}¸\
                æ•£æ\u{ad}Le ½Ñƒæ1Ã² Ã\u{ad}Ã\u{a0} Ã¡*Ã¥Ã°&notÃ³ \u{81}Ÿ\u{1b}$Bè©.";
    let once = repair_html(line).text;
    assert_eq!(repair_html(&once).text, once);
}
