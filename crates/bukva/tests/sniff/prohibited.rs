//! Encodings that can hide markup are never chosen, and come alive only by an override.

use base64::prelude::*;
use bukva::{Encoding, Error, Note, Policy, Sniffer};

use crate::{JAPANESE, encode, served_as};

const SCRIPT: &str = "<script>alert(1)</script> and then a few more words of plain text";

fn pages() -> Vec<(Encoding, Vec<u8>)> {
    let utf32 = |bytes: fn(u32) -> [u8; 4]| {
        SCRIPT.chars().flat_map(|character| bytes(character.into())).collect()
    };
    vec![
        (Encoding::UTF_7, SCRIPT.replace('<', "+ADw-").replace('>', "+AD4-").into_bytes()),
        (Encoding::IBM037, encode(SCRIPT, Encoding::IBM037)),
        (Encoding::UTF_32LE, utf32(u32::to_le_bytes)),
        (Encoding::UTF_32BE, utf32(u32::to_be_bytes)),
    ]
}

#[test]
fn hidden_markup_needs_an_override() {
    for (encoding, bytes) in pages() {
        let with_meta = [format!("<meta charset={encoding}>").as_bytes(), &bytes].concat();
        let sniffers = [
            Sniffer::new(),
            served_as(encoding.name()),
            served_as("utf-8"),
            Sniffer::new().parent(encoding),
        ];
        for (sniffer, policy) in sniffers
            .iter()
            .flat_map(|sniffer| [(sniffer, Policy::Recover), (sniffer, Policy::Browser)])
        {
            for page in [&bytes, &with_meta] {
                let result = sniffer.clone().policy(policy).decode(page);
                assert!(
                    !result.is_ok_and(|page| page.text.contains("<script")),
                    "{encoding} {sniffer:?} {policy:?}"
                );
            }
        }
        assert_eq!(Sniffer::new().encoding(encoding).decode(&bytes).unwrap().text, SCRIPT);
    }
}

#[test]
fn the_error_names_the_encoding() {
    let others: [(Encoding, &[u8]); 6] = [
        (Encoding::UTF_32LE, b"\xff\xfe\0\0a\0\0\0"),
        (Encoding::ISO_2022_KR, b"\x1b$)C\x0e>H3gGO<<?d\x0f"),
        (Encoding::ISO_2022_CN, b"\x1b$)A\x0eVPND\x0f"),
        (Encoding::HZ, b"~{NRCG=qLlOBNgTZM<Ji9]LVB[AKUb8vNJLb~}"),
        (Encoding::SCSU, b"\x0e\xfe\xffabc"),
        (Encoding::BOCU_1, b"\xfb\xee\x28\x24\x1e"),
    ];
    for (encoding, bytes) in
        pages().into_iter().chain(others.map(|(encoding, bytes)| (encoding, bytes.to_vec())))
    {
        for sniffer in [Sniffer::new(), served_as(encoding.name())] {
            assert_eq!(sniffer.decode(&bytes), Err(Error::Prohibited(encoding)));
            assert_eq!(sniffer.sniff(&bytes).prohibited, Some(encoding));
        }
    }
}

#[test]
fn a_label_alone_is_ignored_with_a_note() {
    for label in ["utf-7", "utf-32", "ibm037", "hz-gb-2312", "iso-2022-kr", "scsu", "cesu-8"] {
        let document = served_as(label).decode(b"<p>1+1 is 2").unwrap();
        assert_eq!(document.text, "<p>1+1 is 2");
        assert!(matches!(document.verdict.notes[..], [Note::Ignored(_)]), "{label}");
    }
}

#[test]
fn ascii_that_resembles_a_signature_is_ordinary() {
    for text in [
        "<p>Filters must catch +ADw-script+AD4-alert(1)+ADw-/script+AD4- too.",
        "C++ costs 1+2-3, says a+b@example.org",
        "(format t \"~{~a~^, ~}\" list)",
        "data:image/png;base64,iVBORw0KGgo+AAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ+AAAADUlEQVR42mNk",
        "search?q=red+wool+winter+coat+with+hood",
        "me@home@work@play@last",
    ] {
        assert_eq!(bukva::decode(text.as_bytes()).unwrap().text, text);
    }
}

#[test]
fn base64_is_not_utf7() {
    let mut state = 1u32;
    let mut byte = || {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        (state >> 24) as u8
    };
    let prose = "<p>Some text, as a page that is stored in JSON would have it.</p>".repeat(30);
    for length in (0..2000).step_by(7) {
        let data: Vec<u8> = (0..length).map(|_| byte()).collect();
        for encoded in
            [data, prose.as_bytes()[length / 2..].to_vec()].map(|data| BASE64_STANDARD.encode(data))
        {
            let script = format!("const data = \"{encoded}\";");
            assert_eq!(bukva::decode(script.as_bytes()).unwrap().text, script);
        }
    }
}

#[test]
fn utf7_prose_is_recognised() {
    for text in [
        "Le caf+AOk pr+AOg-s de la gare reste ferm+AOk en ao+APs-t.",
        "+BBQEPgQxBEAESwQ5 +BDQENQQ9BEw, +BDQEQARDBDcETARP",
    ] {
        assert_eq!(bukva::decode(text.as_bytes()), Err(Error::Prohibited(Encoding::UTF_7)));
    }
}

#[test]
fn a_declared_page_never_switches_to_iso_2022_jp() {
    let bytes = encode(JAPANESE, Encoding::ISO_2022_JP);
    let verdict = served_as("latin1").sniff(&bytes);
    assert_eq!(verdict.encoding, Encoding::WINDOWS_1252);
    assert!(matches!(verdict.notes[..], [Note::Unsafe { encoding: Encoding::ISO_2022_JP, .. }]));
    assert_eq!(
        Sniffer::new().content_type("text/plain; charset=latin1").decode(&bytes).unwrap().text,
        JAPANESE
    );
}
