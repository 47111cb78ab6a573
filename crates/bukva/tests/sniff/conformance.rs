//! The standards' own suites, and cases measured in Chromium and Firefox.

use base64::prelude::*;
use bukva::{Encoding, MediaType, Source};
use bukva_testkit::data;
use serde_json::Value;

use crate::browser;

/// Each character of a header stands for one byte.
fn header(value: &Value) -> Option<Vec<u8>> {
    value.as_str()?.chars().map(|character| u8::try_from(character).ok()).collect()
}

fn headers(values: &Value) -> Vec<Vec<u8>> {
    values.as_array().into_iter().flatten().map(|value| header(value).unwrap()).collect()
}

fn charset_encoding(media_type: &MediaType) -> Option<&'static str> {
    Encoding::for_label(str::from_utf8(media_type.charset()?).ok()?).map(Encoding::name)
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn browsers_and_web_platform_tests() {
    let files = ["conformance/browsers.jsonl", "conformance/wpt/cases.jsonl"];
    for case in files.into_iter().flat_map(data::rows) {
        let body = BASE64_STANDARD.decode(case["body_base64"].as_str().unwrap()).unwrap();
        let sniffer = browser().content_types(headers(&case["content_type"]));
        let document = sniffer.decode(&body).unwrap();
        match case["expected"].as_str() {
            Some(name) => assert_eq!(document.verdict.encoding.name(), name, "{}", case["id"]),
            None => assert!(document.verdict.source >= Source::Detected, "{}", case["id"]),
        }
        assert!(
            document.text.ends_with(case["text_ends_with"].as_str().unwrap_or("")),
            "{}",
            case["id"]
        );
    }
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn html5lib_encoding_cases() {
    for (file, count) in [("tests1.dat", 59), ("tests2.dat", 22), ("test-yahoo-jp.dat", 1)] {
        let bytes = data::bytes(&format!("conformance/html5lib/encoding/{file}"));
        let text: String = bytes.into_iter().map(char::from).collect();
        let cases: Vec<_> = text.split("#data\n").skip(1).collect();
        assert_eq!(cases.len(), count);
        for (case, number) in cases.into_iter().zip(1..) {
            let (body, label) = case.split_once("\n#encoding\n").unwrap();
            // These expect a meta in a script or a style sheet to count, and no browser agrees.
            let label = if file == "tests1.dat" && (55..=57).contains(&number) {
                "windows-1252"
            } else {
                label
            };
            let verdict = browser().sniff(&header(&body.into()).unwrap());
            let declared = if verdict.source == Source::Detected {
                Encoding::WINDOWS_1252
            } else {
                verdict.encoding
            };
            assert_eq!(Some(declared), Encoding::for_label(label), "{file} {number}");
        }
    }
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn content_type_lists() {
    for case in data::rows("conformance/wpt/content-types.json") {
        let joined = headers(&case["contentType"]).join(&b", "[..]);
        let media_type = MediaType::parse(&joined).unwrap();
        assert!(
            media_type.is(case["mimeType"].as_str().unwrap().split(';').next().unwrap()),
            "{case}"
        );
        assert_eq!(charset_encoding(&media_type), case["encoding"].as_str(), "{case}");
    }
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn mime_types() {
    let files = ["conformance/wpt/mime-types.json", "conformance/wpt/generated-mime-types.json"];
    for case in files.into_iter().flat_map(data::rows) {
        let Some(input) = header(&case["input"]) else { continue };
        // These cases are of one type, but in a header a comma before the parameters starts another.
        let is_list = input.split(|&byte| byte == b';').next().unwrap().contains(&b',');
        if is_list {
            continue;
        }
        let parsed = MediaType::parse(&input);
        let output = header(&case["output"]);
        let essence = case["output"].as_str().map(|output| output.split(';').next().unwrap());
        assert_eq!(parsed.as_ref().map(MediaType::essence).as_deref(), essence, "{case}");
        let expected = output.as_deref().and_then(MediaType::parse);
        assert_eq!(
            parsed.as_ref().and_then(MediaType::charset),
            expected.as_ref().and_then(MediaType::charset),
            "{case}"
        );
        if let Some(encoding) = case.get("encoding") {
            assert_eq!(parsed.as_ref().and_then(charset_encoding), encoding.as_str(), "{case}");
        }
    }
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn labels() {
    for group in data::rows("conformance/whatwg/encodings.json") {
        for entry in group["encodings"].as_array().unwrap() {
            for label in entry["labels"].as_array().unwrap() {
                assert_eq!(
                    Encoding::for_label(label.as_str().unwrap()).map(Encoding::name),
                    entry["name"].as_str()
                );
            }
        }
    }
}
