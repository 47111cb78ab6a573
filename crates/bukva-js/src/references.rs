//! Character references.

use std::borrow::Cow;

use bukva::charref::{self, Context, Escaper};
use wasm_bindgen::prelude::*;

use crate::host::{self, BukvaError, JsString, Result};

fn context(attribute: bool) -> Context {
    if attribute { Context::Attribute } else { Context::Text }
}

/// The escaped text, or `undefined` if it needs no escaping.
#[wasm_bindgen]
pub fn escape(text: &JsString, attribute: bool, ascii: bool) -> Result {
    host::read(text, |text| {
        if !ascii {
            return if_changed(charref::escape(text, context(attribute)));
        }
        let escaped = Escaper::new(context(attribute)).ascii().escape(text);
        if_changed(escaped.map_err(|error| BukvaError::new("INEXPRESSIBLE", &error.to_string()))?)
    })
}

/// The text with its references replaced, or `undefined` if it has none.
#[wasm_bindgen]
pub fn unescape(text: &JsString, attribute: bool) -> Result {
    host::read(text, |text| if_changed(charref::unescape(text, context(attribute))))
}

fn if_changed(text: Cow<str>) -> Result {
    match text {
        Cow::Borrowed(_) => Ok(JsValue::UNDEFINED),
        changed => host::string(changed),
    }
}
