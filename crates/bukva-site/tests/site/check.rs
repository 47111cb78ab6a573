//! Each rule of `check` on a page that breaks it, and pages that must raise no alarm.

use bukva_site::{Checker, Response, Rule, Settings, Severity};

use crate::{RUSSIAN, Site, encode};

const PAGE: &str = "<!doctype html><meta charset=utf-8>";

fn rules(name: &str, bytes: &[u8], notes: bool) -> String {
    let (site, mut checker) = (Site::new(&[]), Checker::default());
    checker.settings.notes = notes;
    site.write(name, bytes);
    let mut rules: Vec<_> =
        site.check(&checker).findings.iter().map(|finding| finding.rule.name()).collect();
    rules.sort_unstable();
    rules.join(" ")
}

fn expand(text: &str) -> String {
    text.replace("PAGE", PAGE).replace("RUSSIAN", RUSSIAN).replace("PADDING", &" ".repeat(1024))
}

#[test]
fn each_fault_is_found_under_its_rule() {
    #[rustfmt::skip]
    let cases = [
        ("a.html", "cp1251", "PAGE RUSSIAN", "legacy-encoding wrong-declaration"),
        ("a.html", "koi8-r", "<html><meta charset=cp1251>RUSSIAN", "legacy-encoding wrong-declaration"),
        ("a.html", "utf-8", "<html><meta charset=latin1>RUSSIAN", "wrong-declaration"),
        ("a.xml", "cp1251", "<a>RUSSIAN</a>", "legacy-encoding wrong-declaration"),
        ("a.css", "utf-8", "@charset \"koi8-r\"; p::after { content: 'RUSSIAN' }", "wrong-declaration"),
        ("a.php", "utf-8", "<?php header('Content-Type: text/html; charset=koi8-r') ?>RUSSIAN", "wrong-declaration"),
        ("a.html", "utf-8", "<html>RUSSIAN", "missing-declaration"),
        ("a.html", "utf-8", "<html>Hello", "undeclared-ascii"),
        ("a.html", "utf-8", "PAGE Le cafÃ© est fermÃ© cet Ã©tÃ©", "mojibake"),
        ("a.html", "utf-8", "<meta charset=utf-7>", "prohibited-encoding"),
        ("a.html", "utf-8", "<meta charset=iso-2022-kr>", "prohibited-encoding"),
        ("a.html", "utf-32le", "\u{feff}<html>RUSSIAN", "prohibited-encoding"),
        ("a.txt", "cp1251", "яю RUSSIAN RUSSIAN", "false-bom legacy-encoding"),
        ("a.html", "cp1251", "<html><meta charset=win-1251>RUSSIAN", "legacy-encoding missing-declaration unknown-label"),
        ("a.html", "utf-8", "<meta charset=''>", "unknown-label"),
        ("a.html", "utf-8", "<meta charset=UTF8>", "nonstandard-label"),
        ("a.html", "utf-8", "<meta charset=utf-16>", "utf-16-label"),
        ("a.html", "utf-8", "PAGE<meta charset=koi8-r>", "conflicting-declarations duplicate-declaration"),
        ("a.html", "utf-8", "\u{feff}<meta charset=koi8-r>", "conflicting-declarations"),
        ("a.html", "utf-8", "<html>PADDING<meta charset=utf-8>RUSSIAN", "late-declaration"),
        ("a.html", "utf-8", "<html><body><meta charset=utf-8>", "misplaced-declaration"),
        ("a.html", "utf-8", "<html><body>PADDING<meta charset=utf-8>RUSSIAN", "late-declaration misplaced-declaration missing-declaration"),
        ("a.html", "utf-8", "<meta content='text/html; charset=utf-8'>", "ignored-declaration"),
        ("a.html", "utf-8", "PAGE<iframe srcdoc='&lt;meta charset=utf-8>'></iframe>", "ignored-declaration"),
        ("a.css", "utf-8", "@charset 'utf-8';", "ignored-declaration"),
        ("a.xhtml", "utf-8", "<html xmlns='http://www.w3.org/1999/xhtml'><meta http-equiv='content-type' content='text/html; charset=utf-8'/></html>", "ignored-declaration"),
        ("a.html", "utf-8", "<meta charset='utf&#45;8'>", "malformed-declaration"),
        ("a.html", "utf-8", "<meta charset=utf-8 name=a>", "malformed-declaration"),
        ("a.html", "utf-8", "<meta http-equiv=content-type content='charset=utf-8'>", "malformed-declaration"),
        ("a.html", "utf-8", "<?xml version='1.0'?>PAGE", "xml-declaration-in-html"),
        ("a.html", "utf-8", "<a href=b charset=utf-8>", "charset-attribute"),
        ("a.html", "utf-8", "<form accept-charset=koi8-r>", "form-encoding"),
        ("a.html", "utf-8", "&copy 2001", "missing-semicolon"),
        ("a.html", "utf-8", "<p title='&nbps;'>", "unknown-reference"),
        ("a.svg", "utf-8", "<svg>&#xD83D;</svg>", "invalid-reference"),
        ("a.html", "utf-8", "&#151;", "control-reference"),
        ("a.html", "utf-8", "a\u{8}b", "control-character"),
        ("a.html", "utf-8", "a\u{fffd}b", "replacement-character"),
        ("a.html", "utf-8", "a\u{feff}b", "stray-bom"),
        ("a.html", "utf-8", "PAGE<p>مرحبا بكم في مكتبتنا.", "missing-direction"),
        ("a.html", "utf-8", "PAGE<p>םולש םלוע םיכורב םיאבה", "visual-order"),
        ("a.html", "utf-8", "<p>&#x202b;a<p>b", "unbalanced-bidi"),
    ];
    for (name, encoding, text, expected) in cases {
        assert_eq!(rules(name, &encode(&expand(text), encoding), false), expected, "{text}");
    }
}

#[test]
fn damaged_bytes_are_told_apart() {
    let page = expand("PAGE<p>RUSSIAN RUSSIAN<p>").into_bytes();
    let with = |tail: &[u8]| rules("a.html", &[&page, tail].concat(), false);
    assert_eq!(with(b"\xa9 2001"), "stray-bytes");
    assert_eq!(with(&encode(RUSSIAN, "cp1251")), "mixed-encodings");
    assert_eq!(with(b"\xd0\xb1\xd1\x83\xd0\xba\xd0\xb2\xd0<p>"), "malformed-bytes");
}

#[test]
fn mojibake_is_not_read_into_a_poor_guess() {
    assert_eq!(rules("a.html", b"<p>Gr\x81\xe1e", false), "legacy-encoding");
    assert_eq!(rules("a.md", "`a` cafÃ© fermÃ© `b`".as_bytes(), false), "mojibake");
}

#[test]
fn notes_are_shown_on_request() {
    for (text, expected) in [
        ("\u{feff}<html>", "bom invisible-declaration"),
        ("<meta http-equiv=content-type content='text/html; charset=utf-8'>", "long-declaration"),
        ("<p class='e\u{301}'>", "not-normalized"),
        ("<p>\u{e000}", "private-use"),
    ] {
        assert_eq!(rules("a.html", text.as_bytes(), true), expected);
        assert_eq!(rules("a.html", text.as_bytes(), false), "");
    }
    assert_eq!(rules("a.html", b"<meta charset=latin1>", true), "label-alias legacy-encoding");
}

#[test]
fn sound_files_raise_no_alarm() {
    #[rustfmt::skip]
    let cases = [
        ("fragment.html", "<p>RUSSIAN"),
        ("a.php", "<html><?php include 'head.php' ?>RUSSIAN &#<?= $n ?>;"),
        ("a.php", "<html><meta charset='<?php bloginfo(\"charset\") ?>'>RUSSIAN"),
        ("a.html", "<html>{% block head %}{% endblock %}RUSSIAN"),
        ("a.html", "---\nlayout: page\n---\n<html>RUSSIAN"),
        ("a.shtml", "<html><!--#include virtual='/head.html' -->RUSSIAN"),
        ("a.html", "PAGE<a href='?a=1&copy=2&b'>R&D && AT&T</a><script>a&copy&&b;'&#0;'</script><!-- &x; -->"),
        ("a.html", "PAGE<script>'<meta charset=koi8-r>'</script><!-- <meta charset=koi8-r> -->"),
        ("a.html", "PAGE<meta name=description content='Why charset=koi8-r is gone'>"),
        ("a.html", "PAGE<p>Il voit <code>cafÃ© fermÃ©</code>"),
        ("a.html", "PAGE<p dir=rtl>שלום עולם, ברוכים הבאים"),
        ("a.html", "PAGE<style>p { direction : RTL }</style><p>שלום עולם"),
        ("a.html", "PAGE<p>The word שלום means peace. \u{2067}<b>a</b>&#x2069;"),
        ("a.html", "<?xml version='1.0' encoding='UTF-8'?><html xmlns='http://www.w3.org/1999/xhtml'><meta charset='utf-8'/>RUSSIAN"),
        ("a.svg", "<!DOCTYPE svg [<!ENTITY ns 'x'>]><svg a='&ns;'><![CDATA[&#0;]]>RUSSIAN</svg>"),
        ("a.css", "/* @charset \"koi8-r\"; */ p::after { content: 'RUSSIAN' }"),
        ("a.js", "table = {'Ã©': 'é', '\u{fffd}': '?'}"),
        ("A.MD", "Il voit `cafÃ©`, puis\n```\ncafÃ© fermÃ©\n```"),
        ("empty.html", ""),
        ("a.js", &format!("font = '{}'", "d09GMgABAAAAA+AEUAbgBn/8kA+BB8EQAQ4BDI/".repeat(40))),
    ];
    for (name, text) in cases {
        assert_eq!(rules(name, expand(text).as_bytes(), false), "", "{text}");
    }
}

#[test]
fn files_are_judged_in_their_site() {
    let site = Site::new(&[
        (
            "a.html",
            "utf-8",
            &expand(
                "PAGE<link rel=stylesheet href=a.css><script src=a.js></script><script src=b.js></script>שלום עולם",
            ),
        ),
        ("a.css", "utf-8", "@import 'b.css';"),
        ("b.css", "utf-8", "body { direction: rtl }"),
        ("a.js", "cp1251", &expand("alert('RUSSIAN')")),
        ("b.js", "cp1251", &expand("// RUSSIAN")),
        (
            "served/.htaccess",
            "ascii",
            "AddDefaultCharset utf-8\n<FilesMatch \"^old\">\nAddDefaultCharset latin1\n</FilesMatch>",
        ),
        ("served/new.html", "utf-8", &expand("<html>RUSSIAN")),
        ("served/old.html", "utf-8", &expand("<html>RUSSIAN")),
        (".git/a.html", "utf-8", "&#0;"),
    ]);
    let mut checker = Checker::default();
    checker.settings.disable(Rule::LegacyEncoding);
    assert_eq!(
        site.summary(&site.check(&checker)),
        ["a.js inherited-encoding", "served/old.html wrong-declaration"]
    );
}

#[test]
fn real_headers_count() {
    for (header, body, expected) in [
        ("text/html; charset=utf-8", "<html>RUSSIAN", &[][..]),
        (
            "text/html; charset=latin1",
            "PAGE RUSSIAN",
            &[Rule::ConflictingDeclarations, Rule::WrongDeclaration],
        ),
        ("text/html; charset = utf-8", "PAGE RUSSIAN", &[Rule::MalformedHeader]),
        ("text/html; charset='utf-8'", "PAGE", &[Rule::UnknownLabel, Rule::MalformedHeader]),
        ("text/plain", "RUSSIAN", &[Rule::MissingDeclaration]),
        ("image/png", "&#0;", &[]),
    ] {
        let response = Response {
            name: "page",
            content_types: &[header.into()],
            body: &expand(body).into_bytes(),
        };
        let report = Checker::default().check_response(&response);
        assert_eq!(
            report.findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(),
            expected,
            "{header}"
        );
    }
}

#[test]
fn settings_turn_off_rules_and_paths() {
    let settings = "\u{feff}disable = ['Missing-Semicolon']\r\nexclude = ['vendor/', '/b.html']\r\n[disable-in]\r\n'old/*.html' = ['invalid-reference']";
    let site = Site::new(&[("bukva.toml", "utf-8", settings)]);
    for path in
        ["a.html", "b.html", "lib/b.html", "lib/vendor/a.html", "old/a.html", "old/er/a.html"]
    {
        site.write(path, b"&#0; &copy");
    }
    let settings = Settings::discover(&site.root().join("old/er")).unwrap();
    let report = site.check(&Checker { settings, ..Checker::default() });
    let expected =
        ["a.html", "lib/b.html", "old/er/a.html"].map(|path| format!("{path} invalid-reference"));
    assert_eq!(site.summary(&report), expected);
    assert_eq!(report.count(Severity::Error), 3);

    site.write("bukva.toml", b"disable = ['no-such']");
    assert!(
        Settings::discover(site.root())
            .unwrap_err()
            .to_string()
            .contains("no rule is named \"no-such\"")
    );
}

#[test]
fn settings_may_be_saved_in_any_encoding_and_a_bad_pattern_names_its_file() {
    for (encoding, mark) in [("utf-16le", "\u{feff}"), ("cp1251", "")] {
        let site =
            Site::new(&[("bukva.toml", encoding, &format!("{mark}# {RUSSIAN}\nstrict = true"))]);
        assert!(Settings::discover(site.root()).unwrap().strict);
    }
    for pattern in ["a[", ""] {
        let site = Site::new(&[("bukva.toml", "ascii", &format!("exclude = ['{pattern}']"))]);
        let error = Settings::discover(site.root()).unwrap_err().to_string();
        assert!(error.contains("bukva.toml: bad pattern"), "{error}");
    }
}
