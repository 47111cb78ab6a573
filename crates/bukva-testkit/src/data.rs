//! Outside test suites, in the folder that `BUKVA_TEST_DATA` names.
//!
//! A test that reads them is marked `#[ignore = "needs BUKVA_TEST_DATA"]`. `cargo xtask test` runs
//! the ignored tests too when the variable is set.

use std::path::Path;

use serde_json::Value;

/// The bytes of a suite's file.
///
/// # Panics
/// If it is not there.
pub fn bytes(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("BUKVA_TEST_DATA").expect("BUKVA_TEST_DATA names the suites");
    let path = Path::new(&folder).join(name);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

/// The rows of a JSON Lines file, or the items of a JSON array.
///
/// # Panics
/// If it is not there, or has none.
pub fn rows(name: &str) -> Vec<Value> {
    let bytes = bytes(name);
    let values = serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>();
    let rows: Vec<_> = values
        .flat_map(|value| match value.expect("valid JSON") {
            Value::Array(items) => items,
            row => vec![row],
        })
        .collect();
    assert!(!rows.is_empty(), "{name} is empty");
    rows
}
