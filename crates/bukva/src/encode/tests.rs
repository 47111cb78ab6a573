//! Every level against encoding_rs and the standard library.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::Encoding;
use crate::decode::tests::{check, uneven};
use crate::simd::at_every_level;

/// Characters of every length, some of which have a code that is longer or shorter than usual.
const SAMPLE: &str = "\0\x1b~\\\u{80}¥§éőя‾€—№ก文字ｶ글\u{ffff}😀𠮷\u{20087}";

#[test]
fn every_level_writes_utf16_as_the_standard_library_does() {
    check(uneven('x', SAMPLE.chars().collect()), |characters| {
        let text = String::from_iter(characters);
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        at_every_level(|level| {
            for (encoding, bytes) in [(Encoding::UTF_16LE, &little), (Encoding::UTF_16BE, &big)] {
                // After one byte, the units are not aligned.
                let mut written = vec![1];
                encoding.encoder().push(&text, &mut written).unwrap();
                assert!(written[1..] == bytes[..], "{encoding} {level}");
                assert!(encoding.decode(bytes) == text, "{encoding} {level}");
            }
        });
    });
}

#[test]
fn every_level_equals_encoding_rs_up_to_what_is_unmappable() {
    for encoding in [
        Encoding::WINDOWS_1252,
        Encoding::WINDOWS_1251,
        Encoding::WINDOWS_874,
        Encoding::BIG5,
        Encoding::EUC_JP,
        Encoding::EUC_KR,
        Encoding::GBK,
        Encoding::GB18030,
        Encoding::SHIFT_JIS,
        Encoding::ISO_2022_JP,
    ] {
        let (held, lacking): (Vec<_>, Vec<_>) =
            SAMPLE.chars().partition(|&one| encoding.can_encode(one));
        let ending = prop::option::of(any::<Index>());
        check((uneven('x', held), ending), |(characters, ending)| {
            let start = String::from_iter(characters);
            let expected = encoding.codec().unwrap().encode(&start).0;
            let stop = ending.filter(|_| !lacking.is_empty()).map(|index| *index.get(&lacking));
            let text = stop.map_or(start.clone(), |stop| format!("{start}{stop}{start}"));
            at_every_level(|level| {
                let (mut encoder, mut bytes) = (encoding.encoder(), Vec::new());
                let error = encoder.push(&text, &mut bytes).err();
                encoder.finish(&mut bytes);
                let found = error.map(|error| (error.character, error.offset));
                assert_eq!(found, stop.map(|stop| (stop, start.len())), "{encoding} {level}");
                assert!(bytes == *expected, "{encoding} {level}");
            });
        });
    }
}

#[test]
fn every_level_writes_back_every_byte_of_every_table() {
    for encoding in Encoding::all() {
        let Some(table) = encoding.byte_table() else { continue };
        let text: String =
            table.iter().filter(|&&one| one != '\u{fffd}').cycle().take(5000).collect();
        at_every_level(|level| {
            assert!(
                encoding.decode(&encoding.encode(&text).unwrap()) == text,
                "{encoding} {level}"
            );
        });
    }
}

#[test]
fn iso_2022_jp_holds_what_encoding_rs_reads_back() {
    let codec = encoding_rs::ISO_2022_JP;
    for character in '\0'..='\u{ffff}' {
        let text = character.to_string();
        let (bytes, _, is_unmappable) = codec.encode(&text);
        let is_exact = !is_unmappable && codec.decode_without_bom_handling(&bytes).0 == text;
        assert_eq!(
            Encoding::ISO_2022_JP.encode(&text).ok(),
            is_exact.then_some(bytes),
            "{character}"
        );
    }
}
