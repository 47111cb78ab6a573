//! Every decoder: in pieces against one call, and against encoding_rs where that has the encoding.
//! Every encoder: the text must come back.
#![no_main]

use bukva::{Encoding, Status};
use bukva_fuzz::settings;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ([index, size], bytes) = settings(input);
    let encoding = Encoding::all().cycle().nth(index).unwrap();
    let text = encoding.decode(bytes);
    // The vector kernels write a `String` without validating it.
    assert!(str::from_utf8(text.as_bytes()).is_ok(), "{encoding}");
    if encoding.status() == Status::Standard {
        let codec = encoding_rs::Encoding::for_label(encoding.name().as_bytes()).unwrap();
        assert_eq!(text, codec.decode_without_bom_handling(bytes).0, "{encoding}");
    }

    let (mut decoder, mut streamed) = (encoding.decoder(), String::new());
    bytes.chunks(size + 1).for_each(|piece| decoder.push(piece, &mut streamed));
    decoder.finish(&mut streamed);
    assert_eq!(streamed, text, "{encoding}");

    let held: String = text.chars().filter(|&character| encoding.can_encode(character)).collect();
    for encoding in [encoding, Encoding::UTF_16LE, Encoding::UTF_16BE] {
        assert_eq!(encoding.decode(&encoding.encode(&held).unwrap()), held, "{encoding}");
    }
});
