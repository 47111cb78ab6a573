//! The encodings from outside the Encoding Standard, against Python's codecs of the same names.

use std::io::Write;
use std::process::{Command, Stdio};

use bukva::{Encoding, Status};

/// Runs `script` with `name` and `data` set, and returns its `result`.
fn python(script: &str, name: &str, data: &[u8]) -> serde_json::Value {
    let script = format!(
        "import json, sys\nname, data = sys.argv[1], sys.stdin.buffer.read()\n{script}\n\
         print(json.dumps(result))"
    );
    let mut command = Command::new("python3");
    command.args(["-c", &script, name]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("python3 is installed");
    child.stdin.take().unwrap().write_all(data).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).expect(name)
}

fn python_decode(encoding: Encoding, bytes: &[u8]) -> String {
    let text = python("result = data.decode(name, 'replace')", encoding.name(), bytes);
    text.as_str().unwrap().to_owned()
}

fn known_to_python() -> Vec<Encoding> {
    let script = "
import encodings
result = [name for name in data.decode().split() if encodings.search_function(name.lower())]";
    let others = Encoding::all().filter(|encoding| encoding.status() != Status::Standard);
    let names = others.map(Encoding::name).collect::<Vec<_>>().join(" ");
    let known: Vec<String> = serde_json::from_value(python(script, "", names.as_bytes())).unwrap();
    assert_eq!(known.len(), 47);
    known.iter().map(|name| name.parse().unwrap()).collect()
}

/// Every character of the planes that any of these encodings reaches.
fn characters() -> impl Iterator<Item = char> {
    (' '..='\u{ffff}').chain('\u{20000}'..='\u{2a6df}')
}

#[test]
#[cfg_attr(windows, ignore = "needs python3")]
fn single_bytes_mean_what_they_do_in_python() {
    let bytes: Vec<u8> = (0..=255).collect();
    for encoding in known_to_python().into_iter().filter(|encoding| encoding.is_single_byte()) {
        let text = python_decode(encoding, &bytes);
        assert_eq!(encoding.decode(&bytes), text, "{encoding}");
        assert_eq!(encoding.is_ascii_compatible(), text.bytes().take(128).eq(0..128), "{encoding}");
        let text = text.replace('\u{fffd}', "");
        assert_eq!(encoding.decode(&encoding.encode(&text).unwrap()), text, "{encoding}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs python3")]
fn every_sequence_means_what_it_does_in_python() {
    let script = "
pairs = [bytes([lead, trail]) for lead in range(128, 256) for trail in range(256)]
sequences = [bytes([byte]) for byte in range(256)] + pairs + [b'\\x8f' + pair for pair in pairs]
result = [(list(sequence), sequence.decode(name, 'replace')) for sequence in sequences]";
    for encoding in [Encoding::JOHAB, Encoding::EUC_JIS_2004, Encoding::SHIFT_JIS_2004] {
        let cases: Vec<(Vec<u8>, String)> =
            serde_json::from_value(python(script, encoding.name(), b"")).unwrap();
        for (bytes, expected) in cases {
            let text = encoding.decode(&bytes);
            // The two need not agree on how many errors a malformed sequence is.
            let are_both_malformed = text.contains('\u{fffd}') && expected.contains('\u{fffd}');
            assert!(text == expected || are_both_malformed, "{encoding} {bytes:x?} {text}");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs python3")]
fn multi_byte_text_passes_to_and_from_python() {
    let script = "result = list(data.decode().encode(name, 'ignore'))";
    let all: String = characters().collect();
    for encoding in known_to_python().into_iter().filter(|encoding| !encoding.is_single_byte()) {
        let bytes: Vec<u8> =
            serde_json::from_value(python(script, encoding.name(), all.as_bytes())).unwrap();
        let text = python_decode(encoding, &bytes);
        let ours = encoding.decode(&bytes);
        let difference = ours.chars().zip(text.chars()).find(|(ours, theirs)| ours != theirs);
        assert_eq!((difference, ours.len()), (None, text.len()), "{encoding}");

        // A sample will do, as finding a character's code for the first time is slow.
        let sample = text.chars().enumerate().filter(|(index, _)| *index < 300 || index % 23 == 0);
        let sample: Vec<char> = sample.map(|(_, character)| character).collect();
        let held: String = sample.iter().filter(|&&one| encoding.can_encode(one)).collect();
        assert!(held.chars().count() + 3 >= sample.len(), "{encoding}");
        let bytes = encoding.encode(&held).unwrap();
        assert!(encoding.decode(&bytes) == held, "{encoding}");
        assert!(python_decode(encoding, &bytes) == held, "{encoding}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs python3")]
fn iso_2022_jp_2_reads_latin_and_greek_letters_one_at_a_time() {
    let bytes = b"caf\x1b.A\x1bNi \x1b.F\x1bNa\x1bNb \x1b$B$\"\n$\"\x1b(B";
    assert_eq!(Encoding::ISO_2022_JP_2.decode(bytes), "café αβ あ\nあ");
    assert_eq!(python_decode(Encoding::ISO_2022_JP_2, bytes), "café αβ あ\nあ");
}

#[test]
fn damage_does_not_swallow_markup() {
    assert_eq!(Encoding::JOHAB.decode(b"\x88\"<p>"), "\u{fffd}\"<p>");
    assert_eq!(Encoding::EUC_JIS_2004.decode(b"\x8f\xa1<p>\x8f<"), "\u{fffd}<p>\u{fffd}<");
    assert_eq!(Encoding::SHIFT_JIS_2004.decode(b"\x81<p>"), "\u{fffd}<p>");
}

#[test]
fn pythons_names_are_understood() {
    for (name, encoding) in [
        ("mac_latin2", Encoding::MAC_LATIN2),
        ("mac_roman", Encoding::MACINTOSH),
        ("iso2022_jp_ext", Encoding::ISO_2022_JP_EXT),
        ("shift_jis_2004", Encoding::SHIFT_JIS_2004),
        ("big5hkscs", Encoding::BIG5),
        ("kz1048", Encoding::KZ_1048),
        ("cp1140", Encoding::IBM1140),
        ("utf_32_be", Encoding::UTF_32BE),
    ] {
        assert_eq!(name.parse(), Ok(encoding));
    }
}
