//! What must hold for any bytes, however broken the markup.

use bukva::{Encoding, Policy, Sniffer};
use bukva_site::{Checker, Converter, Format, Response, Severity};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{JAPANESE, Site, encode};

#[rustfmt::skip]
const SCRAPS: &[&[u8]] = &[
    b"<html>", b"<head>", b"<body>", b"<meta charset=", b"<meta http-equiv=content-type content='", b"charset=",
    b"cp1251", b"sjis", b"utf-8", b"utf-16", b"<?xml encoding='", b"<?php ", b"?>", b"header('Content-Type: ",
    b"include ", b"<<<A\n", b"{{", b"}}", b"<!--#include file=", b"-->", b"<form ", b"<a href='?", b"<script src=",
    b"<script>", b"<style>", b"@import ", b"@charset \"", b"url(", b"'", b"\"", b">", b"<", b" ", b"\r\n", b"\\", b"=",
    b";", b"#", b"&#1103", b"&copy", b"&#x202b;", b"s:3:\"", b"\xef\xf0\xe8\xe2\xe5\xf2", b"\xd0\xb4\xd0\xb0",
    b"\x95\x5c", b"\xef\xbb\xbf", b"\xff\xfe", b"\x1b", b"\xd7\x9d\xd7\x95",
];

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn soup() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(SCRAPS), 0..16).prop_map(|scraps| scraps.concat())
}

const NAMES: [&str; 9] =
    ["a.html", "b.shtml", "c.php", "d.inc", "e.js", "f.css", "g.txt", "in/a.html", "in/e.js"];

/// A file's encoding, whether it declares that, whether it is damaged, and its links by form and target.
type Sketch = (&'static str, bool, bool, Vec<(usize, &'static str)>);

fn sketch() -> impl Strategy<Value = Sketch> {
    let encoding =
        prop::sample::select(&["shift_jis", "shift_jis", "shift_jis", "utf-8", "ascii"][..]);
    let links = prop::collection::vec((0..2usize, prop::sample::select(&NAMES[..])), 0..5);
    (encoding, any::<bool>(), prop::bool::weighted(0.15), links)
}

fn errors(site: &Site) -> Vec<String> {
    let mut report = site.check(&Checker::default());
    report.findings.retain(|finding| finding.severity == Severity::Error);
    site.summary(&report)
}

fn draw(name: &str, (encoding, declares, _, links): &Sketch) -> String {
    let prose = if *encoding == "ascii" { "Hello" } else { JAPANESE };
    // What an undeclared page hands on is a browser's guess, which is right only for legacy text.
    let declares = &(*declares || matches!(*encoding, "utf-8" | "ascii"));
    let declaration =
        |form: &str| if *declares { form.replace('%', encoding) } else { String::new() };
    let link = |&(form, target): &(usize, &str)| {
        let form = match target.rsplit('.').next() {
            Some("js") => "<script src=/%></script>",
            Some("css") => "<link rel=stylesheet href=/%>",
            Some("inc") => "<!--#include virtual='/%' -->",
            _ => ["<iframe src=/%></iframe>", "<form><a href=/%?&#12354;>"][form],
        };
        form.replace('%', target)
    };
    match name.rsplit('.').next() {
        Some("js" | "txt") => format!("'{prose}'"),
        Some("css") => format!(
            "{}{}/*{prose}*/",
            declaration("@charset \"%\";"),
            links
                .iter()
                .filter(|link| link.1.ends_with("css"))
                .map(|link| format!("@import '/{}';", link.1))
                .collect::<String>()
        ),
        Some("inc") => format!(
            "{}{}{prose}",
            declaration("<meta charset=%>"),
            links.iter().map(link).collect::<String>()
        ),
        _ => format!(
            "<html>{}{}{prose}",
            declaration("<meta charset=%>"),
            links.iter().map(link).collect::<String>()
        ),
    }
}

fn convert_bytes(old: &[u8]) -> (Vec<u8>, bukva_site::Report) {
    let mut new = Vec::new();
    let report = Converter::default().convert_bytes("page", old, &mut new).unwrap();
    (new, report)
}

proptest! {
    #![proptest_config(seeded(150))]

    /// `Site::convert` also asserts that a second run changes nothing.
    #[test]
    fn no_file_of_a_tangled_site_is_garbled(sketches in prop::collection::vec(sketch(), NAMES.len()), is_served in any::<bool>()) {
        let site = Site::new(&[(".htaccess", "ascii", if is_served { "AddDefaultCharset shift_jis" } else { "" })]);
        for (name, sketch) in NAMES.iter().zip(&sketches) {
            site.write(name, &encode(&draw(name, sketch), sketch.0));
            if sketch.2 && sketch.0 == "shift_jis" {
                site.damage(name);
            }
        }
        let (converted, _) = site.convert();
        let (before, after) = (errors(&site), errors(&converted));
        // Mending a garbled page cannot also suit an include or import that stays in the old encoding.
        let was_garbled = before.iter().any(|error| error.ends_with("wrong-declaration"));
        let is_traded = |error: &str| was_garbled && ["d.inc inherited-encoding", "f.css inherited-encoding"].contains(&error);
        prop_assert!(after.iter().all(|error| before.contains(error) || is_traded(error)), "{before:?} became {after:?}");
        for (name, _) in NAMES.iter().zip(&sketches).filter(|(_, sketch)| sketch.0 != "ascii") {
            prop_assert!(converted.bytes(name) == site.bytes(name) || converted.text(name).contains(JAPANESE));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_document_is_converted_once_and_for_all_or_left_alone(old in soup()) {
        let (new, report) = convert_bytes(&old);
        if report.count(Severity::Error) > 0 {
            prop_assert_eq!(new, old);
        } else if new != old {
            prop_assert!(str::from_utf8(&new).is_ok_and(|text| !text.contains(char::REPLACEMENT_CHARACTER)));
            prop_assert_eq!(&convert_bytes(&new).0, &new);
            let verdict = Sniffer::new().policy(Policy::Browser).sniff(&new);
            let is_page = new.starts_with(b"<html>") && !new.contains(&b'?') && !new.contains(&b'{');
            prop_assert!(!is_page || verdict.encoding == Encoding::UTF_8);
        }
    }

    #[test]
    fn findings_are_always_safe_to_print(body in soup()) {
        let mut checker = Checker::default();
        checker.settings.notes = true;
        let report = checker.check_response(&Response { name: "a\x1b[2J\n", content_types: &[], body: &body });
        for format in [Format::Human, Format::Json, Format::Github] {
            let mut out = Vec::new();
            report.write(format, &mut out).unwrap();
            let out = String::from_utf8(out).unwrap();
            let steers = out.contains("\x1b[2J") || out.contains(['\r', '\u{202b}']);
            prop_assert!(!steers);
            prop_assert!(format == Format::Human || out.lines().count() == report.findings.len());
        }
    }
}
