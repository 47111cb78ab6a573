//! The WebAssembly module of the npm package.
//!
//! Its only caller is the TypeScript in `package/src`, which checks the arguments and documents the
//! results. Those cross as JSON, in the forms of `bukva sniff --format=json`, and text as a string.

mod decode;
mod guesses;
mod host;
mod options;
mod references;
mod repair;
mod stream;
mod tables;

use bukva::{Encoding, Status};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Every encoding that can be decoded.
#[wasm_bindgen]
pub fn encodings() -> host::Result {
    #[derive(Serialize)]
    struct Entry {
        name: Encoding,
        labels: &'static [&'static str],
        status: Status,
    }
    let entries: Vec<_> = Encoding::all()
        .filter(|&name| name.status() != Status::Unsupported && name != Encoding::REPLACEMENT)
        .map(|name| Entry { name, labels: name.labels(), status: name.status() })
        .collect();
    host::value(&entries)
}

/// The name of the encoding that a label means.
#[wasm_bindgen(js_name = encodingName)]
pub fn encoding_name(label: &str) -> host::Result<String> {
    Ok(options::encoding(label)?.name().to_owned())
}
