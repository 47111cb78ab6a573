//! The standards' own suites, which run when `BUKVA_TEST_DATA` names the folder that holds them.

use bukva::charref::{Context, names, references, unescape};
use serde_json::Value;

fn suite(path: &str) -> Value {
    let json = bukva_testkit::data::bytes(&format!("conformance/{path}"));
    serde_json::from_slice(&json).unwrap()
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn html5lib_values_and_error_codes() {
    let mut count = 0;
    for file in ["entities", "namedEntities", "numericEntities"] {
        let suite = suite(&format!("html5lib/tokenizer/{file}.test"));
        for case in suite["tests"].as_array().unwrap() {
            check_html5lib_case(case);
            count += 1;
        }
    }
    assert_eq!(count, 4626);
}

fn check_html5lib_case(case: &Value) {
    let (input, tokens) = (case["input"].as_str().unwrap(), case["output"].as_array().unwrap());
    let (source, context, expected): (_, _, String) = match input.strip_prefix("<h a=") {
        Some(value) => {
            let expected = tokens[0][2]["a"].as_str().unwrap();
            (value.trim_matches(['"', '\'', '>']), Context::Attribute, expected.into())
        }
        None => {
            (input, Context::Text, tokens.iter().map(|token| token[1].as_str().unwrap()).collect())
        }
    };
    assert_eq!(unescape(source, context), expected, "{input}");

    let listed = case["errors"].as_array().into_iter().flatten();
    let expected = listed.map(|error| error["code"].as_str().unwrap());
    let expected: Vec<_> = expected.filter(|code| code.contains("character-reference")).collect();
    let errors = references(source, context).flat_map(|reference| reference.errors());
    assert_eq!(errors.map(|error| error.code()).collect::<Vec<_>>(), expected, "{input}");
}

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn the_names_are_those_of_the_standard() {
    let Value::Object(entities) = suite("whatwg/entities.json") else { panic!("not an object") };
    let mut of_one_character = 0;
    for (name, entity) in &entities {
        let value = entity["characters"].as_str().unwrap();
        let reference = references(name, Context::Text).next().unwrap();
        assert_eq!((reference.span.len(), reference.value()), (name.len(), Some(value)));
        of_one_character += usize::from(value.chars().count() == 1);
    }
    assert_eq!(entities.len(), 2231);
    assert_eq!(('\0'..'\u{20000}').flat_map(names).count(), of_one_character);
}
