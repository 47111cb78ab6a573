//! Undoes mojibake in a string.

use std::ops::Range;

use bukva::Repair;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::host::{self, JsString, Result};

#[derive(Serialize)]
struct Step {
    description: String,
    span: [usize; 2],
    mended: [usize; 2],
    confidence: f32,
    restored: usize,
    lost: usize,
}

#[derive(Serialize)]
struct Steps {
    steps: Vec<Step>,
}

/// The mended text and its steps, or `undefined` if nothing is garbled.
#[wasm_bindgen]
pub fn repair(text: &JsString, html: bool) -> Result {
    host::read(text, |text| describe(text, mend(text, html)))
}

fn describe(text: &str, repair: Repair) -> Result {
    if repair.steps.is_empty() {
        return Ok(JsValue::UNDEFINED);
    }
    let (mut old, mut new) = (Indices::of(text), Indices::of(&repair.text));
    let convert = |step: &bukva::Step| Step {
        description: step.to_string(),
        span: old.advance(&step.span),
        mended: new.advance(&step.mended),
        confidence: step.confidence,
        restored: step.restored,
        lost: step.lost,
    };
    let steps = repair.steps.iter().map(convert).collect();
    host::with_text(host::string(repair.text)?, &Steps { steps })
}

pub(crate) fn mend(text: &str, html: bool) -> Repair<'_> {
    if html { bukva::repair_html(text) } else { bukva::repair(text) }
}

/// Turns ranges of bytes, which must come in order, into JavaScript's indices.
struct Indices<'a> {
    text: &'a str,
    bytes: usize,
    units: usize,
}

impl<'a> Indices<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, bytes: 0, units: 0 }
    }

    fn advance(&mut self, range: &Range<usize>) -> [usize; 2] {
        [range.start, range.end].map(|offset| {
            self.units += self.text[self.bytes..offset].encode_utf16().count();
            self.bytes = offset;
            self.units
        })
    }
}
