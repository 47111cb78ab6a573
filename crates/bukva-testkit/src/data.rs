//! Outside test suites, which join in when `BUKVA_TEST_DATA` names the folder that holds them.

use std::path::PathBuf;

use serde_json::Value;

/// The path of a suite's file, or `None` if the suites are not there.
fn path(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("BUKVA_TEST_DATA").filter(|it| !it.is_empty())?;
    Some(PathBuf::from(folder).join(name))
}

/// The bytes of a suite's file.
pub fn bytes(name: &str) -> Option<Vec<u8>> {
    path(name).map(|path| std::fs::read(&path).unwrap_or_else(|error| panic!("{path:?}: {error}")))
}

/// The rows of a JSON Lines file, or the items of a JSON array.
pub fn rows(name: &str) -> Option<Vec<Value>> {
    let bytes = bytes(name)?;
    let values = serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>();
    let rows: Vec<_> = values
        .flat_map(|value| match value.expect("valid JSON") {
            Value::Array(items) => items,
            row => vec![row],
        })
        .collect();
    assert!(!rows.is_empty(), "{name} is empty");
    Some(rows)
}
