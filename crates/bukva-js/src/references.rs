//! Character references.

use std::borrow::Cow;

use bukva::charref::{self, Context, Escaper};
use wasm_bindgen::prelude::*;

use crate::host::{self, BukvaError, Result};

fn context(attribute: bool) -> Context {
    if attribute { Context::Attribute } else { Context::Text }
}

/// The escaped text, or `undefined` if it needs no escaping.
#[wasm_bindgen]
pub fn escape(text: &str, attribute: bool, ascii: bool) -> Result {
    let escaped = if ascii {
        let escaper = Escaper::new(context(attribute)).ascii();
        escaper
            .escape(text)
            .map_err(|error| BukvaError::new("INEXPRESSIBLE", &error.to_string()))?
    } else {
        charref::escape(text, context(attribute))
    };
    match escaped {
        Cow::Borrowed(_) => Ok(JsValue::UNDEFINED),
        changed => host::string(changed),
    }
}

/// The text with its references replaced.
#[wasm_bindgen]
pub fn unescape(text: &str, attribute: bool) -> String {
    charref::unescape(text, context(attribute)).into_owned()
}

/// Reads the reference that `&` starts when up to twelve ASCII characters follow it. Those come
/// seven bits each, four to an argument, the first lowest, as numbers cross faster than strings.
///
/// Gives its code point times 16 plus its length, 0 if there is none, or -1 if it has two characters.
#[wasm_bindgen(js_name = shortReference)]
pub fn short_reference(first: u32, second: u32, third: u32, attribute: bool) -> i32 {
    let spread = |four: u32| {
        four & 0x7f | four << 1 & 0x7f00 | four << 2 & 0x7f_0000 | four << 3 & 0x7f00_0000
    };
    let mut source = [0; 32];
    source[0] = b'&';
    for (at, four) in [(1, first), (5, second), (9, third)] {
        source[at..at + 4].copy_from_slice(&spread(four).to_le_bytes());
    }
    let Some(reference) = charref::references(&source, context(attribute)).next() else { return 0 };
    let mut characters = reference.value().unwrap_or_default().chars();
    match (characters.next(), characters.next()) {
        (None, _) => 0,
        (Some(character), None) => (character as i32) << 4 | reference.span.end as i32,
        (Some(_), Some(_)) => -1,
    }
}
