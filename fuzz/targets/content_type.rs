//! Content-Type, against data-url's parser and Fetch's rule for lists.
#![no_main]

use bukva::MediaType;
use data_url::mime::Mime;

libfuzzer_sys::fuzz_target!(|header: &[u8]| {
    let ours =
        MediaType::parse(header).map(|parsed| (parsed.essence(), parsed.charset().map(latin1)));
    // data-url looks for controls in a quoted value only up to its first semicolon.
    let has_control = header.iter().any(|&byte| byte.is_ascii_control() && byte != b'\t');
    if has_control && header.contains(&b'"') {
        return;
    }
    assert_eq!(ours, model(&latin1(header)));
});

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn model(header: &str) -> Option<(String, Option<String>)> {
    let (mut quoted, mut escaped) = (false, false);
    let pieces = header.split(|character| {
        let is_plain = !std::mem::take(&mut escaped);
        escaped = is_plain && quoted && character == '\\';
        quoted ^= is_plain && character == '"';
        !quoted && character == ','
    });
    let mut result: Option<(String, Option<String>)> = None;
    for mime in pieces.filter_map(|piece| piece.parse::<Mime>().ok()) {
        let essence = format!("{}/{}", mime.type_, mime.subtype);
        if essence != "*/*" {
            let earlier =
                result.filter(|(last, _)| *last == essence).and_then(|(_, charset)| charset);
            result = Some((essence, mime.get_parameter("charset").map(String::from).or(earlier)));
        }
    }
    result
}
