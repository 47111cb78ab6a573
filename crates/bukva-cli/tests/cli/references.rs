//! `escape`, `unescape` and `char`.

use crate::bukva;

#[test]
fn escape_writes_the_minimum_unless_asked_for_more() {
    let text = "\u{FEFF}<é> \"Ж\"".as_bytes();
    assert_eq!(bukva(&["escape"], text).stdout, "&lt;é&gt; \"Ж\"");
    assert_eq!(bukva(&["escape", "--attribute"], text).stdout, "&lt;é&gt; &quot;Ж&quot;");
    assert_eq!(bukva(&["escape", "--ascii"], text).stdout, "&lt;&#233;&gt; \"&#1046;\"");
    assert_eq!(bukva(&["escape", "--ascii", "--style=named"], "é".as_bytes()).stdout, "&eacute;");
}

#[test]
fn escape_writes_a_legacy_encoding_and_ends_its_shifts() {
    let run = bukva(&["escape", "--to=iso-2022-jp", "--style=hex"], "ｶカ".as_bytes());
    assert_eq!(run.stdout, "&#xFF76;\x1b$B%+\x1b(B");
}

#[test]
fn trouble_names_its_byte_however_far_in() {
    for (arguments, tail, message) in [
        (&["escape"][..], &b"\0"[..], "U+0000 at byte 300000"),
        (&["unescape"], b"\xe9!", "byte 300000 is not UTF-8"),
        (&["unescape"], b"\xd0", "byte 300000 is not UTF-8"),
        (&["escape", "--to=koi-7"], b"", "HTML cannot be written in KOI-7"),
    ] {
        let run = bukva(arguments, &["字".repeat(100_000).as_bytes(), tail].concat());
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn unescape_reads_references_that_straddle_its_chunks() {
    let run = bukva(&["unescape"], "&eacute;ж&#1046".repeat(50_000).as_bytes());
    assert!(run.stdout == "éжЖ".repeat(50_000));
    assert_eq!(bukva(&["unescape", "--attribute"], b"?a&copy=2").stdout, "?a&copy=2");
}

#[test]
fn char_takes_every_notation() {
    let shown = bukva(&["char", "Ж"], b"").stdout;
    assert!(shown.starts_with(
        "Ж  U+0416  CYRILLIC CAPITAL LETTER ZHE\n  references  &ZHcy; &#1046; &#x416;\n"
    ));
    assert!(
        shown.contains("  D0 96       UTF-8")
            && shown.contains("  F6          KOI8-R, KOI8-U, KOI8-T\n")
    );
    for notation in ["U+0416", "u+416", "&ZHcy;", "&#1046;", "&#x416"] {
        assert_eq!(bukva(&["char", notation], b"").stdout, shown);
    }
}

#[test]
fn char_refuses_what_is_no_character_and_shows_controls_as_text() {
    for argument in ["U+D800", "U+110000", "U+", "&bukva;", ""] {
        assert_eq!(bukva(&["char", argument], b"").status, 2, "{argument}");
    }
    let shown = bukva(&["char", "U+9B"], b"").stdout;
    assert!(shown.starts_with("\\u{9b}  U+009B  <control>\n  references  none\n"), "{shown}");
}
