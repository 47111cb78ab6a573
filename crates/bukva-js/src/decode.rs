//! From bytes to verdicts and text, in one call.

use bukva::declaration::declare_utf8;
use bukva::{Claim, Document, Fate, Kind, MenuItem, Note, Sniffer, Verdict};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::host::{self, BukvaError, Result, exception};
use crate::options::Options;
use crate::repair::mend;

/// The text and the verdict.
#[wasm_bindgen]
pub fn decode(bytes: &[u8], options: &Options) -> Result {
    let sniffer = options.sniffer()?;
    if host::prefers_code_units() && !options.repair() {
        let (text, verdict) = sniffer.decode_to_code_points(bytes).map_err(exception)?;
        return host::with_text(host::string_of(&text)?, &verdict);
    }
    let Document { text, verdict } = read(bytes, &sniffer, options.repair())?;
    host::with_text(host::string(text)?, &verdict)
}

fn read<'a>(bytes: &'a [u8], sniffer: &Sniffer, repair: bool) -> Result<Document<'a>> {
    let mut document = sniffer.decode(bytes).map_err(exception)?;
    if repair {
        let mended = mend(&document.text, sniffer.document_kind().is_markup());
        if !mended.steps.is_empty() {
            document.text = mended.text.into_owned().into();
        }
    }
    Ok(document)
}

/// The text in UTF-8, with its declarations rewritten to say so.
#[wasm_bindgen(js_name = toUtf8)]
pub fn to_utf8(bytes: &[u8], options: &Options) -> Result<Vec<u8>> {
    let sniffer = options.sniffer()?;
    let Document { text, verdict } = read(bytes, &sniffer, options.repair())?;
    if verdict.is_binary() {
        return Err(BukvaError::new("BINARY_DATA", &Note::Binary.to_string()).into());
    }
    // With no Content-Type a feed is read as HTML, but it must not gain a meta.
    let is_xml = Kind::of_content(text.as_bytes()) == Some(Kind::Xml);
    let kind = if is_xml { Kind::Xml } else { sniffer.document_kind() };
    Ok(declare_utf8(&text, kind).into_owned().into_bytes())
}

/// The verdict alone.
#[wasm_bindgen]
pub fn sniff(bytes: &[u8], options: &Options) -> Result {
    host::value(&options.sniffer()?.sniff(bytes))
}

/// The encodings that the bytes may be in, best first.
#[wasm_bindgen]
pub fn detect(bytes: &[u8], options: &Options) -> Result {
    let ranked = options.sniffer()?.candidates(bytes);
    Ok(host::candidates(
        ranked.iter().map(|one| (one.encoding.name(), one.confidence, one.language)),
    ))
}

/// The verdict with the claims and the menu, as `bukva sniff --menu` shows them.
#[wasm_bindgen]
pub fn explain(bytes: &[u8], options: &Options) -> Result {
    #[derive(Serialize)]
    struct Explanation<'a> {
        #[serde(flatten)]
        verdict: &'a Verdict,
        garbled: Option<Note>,
        claims: Vec<JudgedClaim>,
        menu: Vec<MenuItem>,
    }
    #[derive(Serialize)]
    struct JudgedClaim {
        fate: Fate,
        #[serde(flatten)]
        claim: Claim,
    }
    let sniffer = options.sniffer()?;
    let verdict = &sniffer.sniff(bytes);
    let judge = |claim| JudgedClaim { fate: verdict.fate(&claim), claim };
    let claims = sniffer.claims(bytes).into_iter().map(judge).collect();
    let (garbled, menu) = (sniffer.garbling(bytes), sniffer.menu(bytes));
    host::value(&Explanation { verdict, garbled, claims, menu })
}
