//! JavaScript's values: strings, results and errors.

use std::borrow::Cow;
use std::mem::MaybeUninit;

use bukva::Encoding;
use bukva::code_points::{CodePoints, Unit, Width};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The error is thrown once Rust has returned, so nothing leaks.
pub(crate) type Result<T = JsValue> = std::result::Result<T, JsValue>;

#[wasm_bindgen(raw_module = "#strings")]
extern "C" {
    /// Whether a string is cheaper to make from code units than from UTF-8.
    #[wasm_bindgen(js_name = prefersCodeUnits)]
    pub(crate) fn prefers_code_units() -> bool;
    #[wasm_bindgen(catch, js_namespace = codeUnits, js_name = fromLatin1)]
    fn from_latin1(units: &[u8]) -> Result<JsValue>;
    #[wasm_bindgen(catch, js_namespace = codeUnits, js_name = fromUtf16)]
    fn from_utf16(units: &[u16]) -> Result<JsValue>;
    #[wasm_bindgen(catch, js_name = fromUtf8)]
    fn from_utf8(bytes: &[u8]) -> Result<JsValue>;
    #[wasm_bindgen(js_name = writeUtf8)]
    fn write_utf8(text: &JsString, room: &mut [u8]) -> usize;
    #[wasm_bindgen(js_name = addCandidate)]
    fn add_candidate(list: &JsValue, encoding: &[u8], confidence: f64, language: &[u8]);
    #[wasm_bindgen(js_name = withText)]
    fn join(text: JsValue, fields: JsValue) -> JsValue;
}

#[wasm_bindgen]
extern "C" {
    /// A string that has no lone surrogate.
    #[wasm_bindgen(typescript_type = "string")]
    pub type JsString;
    #[wasm_bindgen(method, getter)]
    fn length(this: &JsString) -> usize;

    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(json: &str) -> JsValue;
    #[wasm_bindgen(js_namespace = Array, js_name = of)]
    fn empty_list() -> JsValue;
}

#[wasm_bindgen(raw_module = "#errors")]
extern "C" {
    pub(crate) type BukvaError;
    #[wasm_bindgen(constructor)]
    pub(crate) fn new(code: &str, message: &str) -> BukvaError;

    type ProhibitedEncodingError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str, encoding: &str) -> ProhibitedEncodingError;

    type UnknownEncodingError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> UnknownEncodingError;
}

/// Gives `work` the text. A `&str` argument would be copied a character at a time.
pub(crate) fn read<T>(text: &JsString, work: impl FnOnce(&str) -> T) -> T {
    let mut room = vec![0; 3 * text.length()];
    let length = write_utf8(text, &mut room);
    work(&Encoding::UTF_8.decode(&room[..length]))
}

pub(crate) fn exception(error: bukva::Error) -> JsValue {
    let message = error.to_string();
    match error {
        bukva::Error::Prohibited(name) => {
            ProhibitedEncodingError::new(&message, name.name()).into()
        }
        _ => UnknownEncodingError::new(&message).into(),
    }
}

pub(crate) fn value(value: &impl Serialize) -> Result {
    Ok(parse(&serde_json::to_string(value).map_err(JsError::from)?))
}

/// A list of each encoding's name, its confidence and its language. Through JSON, this would take
/// a fifth of the time of detection.
pub(crate) fn candidates(
    candidates: impl IntoIterator<Item = (&'static str, f32, Option<&'static str>)>,
) -> JsValue {
    let list = empty_list();
    for (name, confidence, language) in candidates {
        // So that it prints as 0.99, and not as 0.9900000095367432.
        let rounded = (f64::from(confidence) * 1e6).round_ties_even() / 1e6;
        add_candidate(&list, name.as_bytes(), rounded, language.unwrap_or_default().as_bytes());
    }
    list
}

/// An object with a `text` and the fields of `rest`.
pub(crate) fn with_text(text: JsValue, rest: &impl Serialize) -> Result {
    Ok(join(text, value(rest)?))
}

pub(crate) fn string(text: Cow<str>) -> Result {
    if prefers_code_units() {
        string_of(&CodePoints::new(text))
    } else {
        from_utf8(text.as_bytes())
    }
}

pub(crate) fn string_of(text: &CodePoints) -> Result {
    match text.measure().width {
        Width::Ascii | Width::Latin1 => from_latin1(&units(text)),
        Width::Ucs2 => from_utf16(&units(text)),
        Width::Ucs4 => from_utf16(&to_utf16(&units(text))),
    }
}

/// Not inlined, as V8 compiles a function at its first call, and most programs need one width.
#[allow(unsafe_code)]
#[inline(never)]
fn units<U: Unit>(text: &CodePoints) -> Box<[U]> {
    let mut units: Box<[MaybeUninit<U>]> = Box::new_uninit_slice(text.measure().characters);
    text.write(&mut units);
    // SAFETY: `write` initialises every element, or panics.
    unsafe { units.assume_init() }
}

fn to_utf16(code_points: &[u32]) -> Vec<u16> {
    let mut units = Vec::with_capacity(code_points.len() + 64);
    // A page seldom has more than a few emoji, so most chunks only need narrowing.
    for chunk in code_points.chunks(64) {
        if chunk.iter().fold(0, |bits, code_point| bits | code_point) <= 0xffff {
            units.extend(chunk.iter().map(|&code_point| code_point as u16));
            continue;
        }
        for character in chunk.iter().filter_map(|&code_point| char::from_u32(code_point)) {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        }
    }
    units
}
