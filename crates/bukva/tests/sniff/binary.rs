//! Binary data is told from text, even text with controls in it.

use bukva::{Encoding, Sniffer, is_binary};

use crate::{CHINESE, FRENCH, RUSSIAN, encode};

fn records(text: &str, separator: &str) -> String {
    let fields = text.split_inclusive([' ', '，']).map(str::trim).zip(1..);
    fields.map(|(field, id)| format!("{id}{separator}{field}{separator}{separator}7\n")).collect()
}

#[test]
fn controls_between_fields_leave_utf8_text() {
    let sniffers = ["text/plain", "text/csv; charset=utf-8", "text/html"];
    for (text, separator) in [FRENCH, RUSSIAN, CHINESE, "plain words of ASCII and no more"]
        .into_iter()
        .flat_map(|text| ["\x01", "\x1f", "\0", "\x1e\x02"].map(|separator| (text, separator)))
    {
        let text = records(text, separator);
        for bytes in [text.clone(), format!("\u{feff}{text}"), text.repeat(40)] {
            assert!(!is_binary(bytes.as_bytes()), "{bytes:?}");
            for header in sniffers {
                let page = Sniffer::new().content_type(header).decode(bytes.as_bytes()).unwrap();
                assert!(!page.verdict.is_binary(), "{header} {text:?}");
                assert_eq!(page.text, bytes.trim_start_matches('\u{feff}'), "{header}");
            }
        }
    }
}

#[test]
fn controls_between_fields_leave_legacy_text() {
    for (text, encoding) in [(RUSSIAN, Encoding::WINDOWS_1251), (FRENCH, Encoding::WINDOWS_1252)] {
        let text = records(text, "\x01");
        assert_eq!(bukva::decode(&encode(&text, encoding)).unwrap().text, text);
    }
}

#[test]
fn small_images_and_noise_are_binary() {
    let bmp = b"BM\x36\x0c\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x20\0\0\0\x20\0\0\0\x01\0\x18\0";
    let mut state = 7u32;
    let noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        (state >> 24) as u8
    });
    for bytes in [
        [&bmp[..], &[b'x'; 3072]].concat(),
        [&b"II*\0\x08\x0c\0\0"[..], &[0xe0; 3072]].concat(),
        [&b"MM\0*\0\0\x0c\x08"[..], &[b'a'; 3072]].concat(),
        [&b"\xde\x12\x04\x95"[..], &encode("a table in UTF-16\r\n", Encoding::UTF_16LE).repeat(9)]
            .concat(),
        noise.take(200).collect(),
        vec![0; 100],
        vec![0, 1, 2, 3],
        (0..200u32).flat_map(|index| (index * 331 + 200).to_le_bytes()).collect(),
    ] {
        assert!(is_binary(&bytes), "{bytes:x?}");
        let verdict = Sniffer::new().content_type("text/plain; charset=utf-8").sniff(&bytes);
        assert!(verdict.is_binary() || str::from_utf8(&bytes).is_ok(), "{bytes:x?}");
        assert_eq!(Sniffer::new().sniff(&bytes).encoding.name(), "binary");
    }
}

#[test]
fn text_may_start_like_a_format() {
    for text in ["BMW sells cars in Köln", "GIF89a is a version", "RIFF or WAVE", "II* is TIFF's"]
    {
        assert!(!is_binary(text.as_bytes()), "{text}");
    }
}

#[test]
fn wide_text_that_is_padded_with_nul_is_text() {
    use Encoding as E;
    let sniffer = Sniffer::new().content_type("text/plain");
    for encoding in [E::UTF_16LE, E::UTF_16BE, E::UTF_32LE, E::UTF_32BE] {
        for (title, padding) in
            [("Backup started", 1), ("Вчера вечером", 40), ("春天的故事 第一章", 5000)]
        {
            let text = format!("{title}{}", "\0".repeat(padding));
            for mark in ["", "\u{feff}"] {
                let bytes = encode(&format!("{mark}{text}"), encoding);
                assert_eq!(sniffer.decode(&bytes).unwrap().text, text, "{encoding}");
            }
        }
    }
    let header = encode(&format!("Backup started{}", "\0".repeat(1000)), E::UTF_16LE);
    assert!(is_binary(&[&header[..], &[1, 2, 3, 0x9a]].concat()));
}

#[test]
fn a_field_that_is_padded_with_nul_is_text() {
    for (title, encoding) in [("春天的故事", Encoding::GBK), ("Катюша", Encoding::WINDOWS_1251)]
    {
        let field = format!("{title}{}", "\0".repeat(20));
        let bytes = encoding.encode(&field).unwrap();
        assert_eq!(bukva::decode(&bytes).unwrap().text, field);
    }
    assert!(bukva::is_binary(&[&b"\x9a\x02\xfe\x81\xd7"[..], &[0; 20]].concat()));
}
