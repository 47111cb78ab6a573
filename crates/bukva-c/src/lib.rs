//! bukva's C interface. The doc comments here become those of `include/bukva.h`, whose opening
//! comment holds the rules that make these functions safe to call.

#![allow(unsafe_code, clippy::missing_safety_doc)]

mod input;
mod output;
mod status;
mod stream;

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use bukva::charref::{self, Context};

use crate::input::Options;
use crate::output::{Text, Verdict, optional, required};
use crate::status::{Status, guard};

/// The library's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn bukva_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Decodes a whole document. `options` and `verdict` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_decode(
    bytes: *const c_void,
    length: usize,
    options: Option<&Options>,
    text: Option<&mut MaybeUninit<Text>>,
    verdict: Option<&mut MaybeUninit<Verdict>>,
) -> Status {
    guard(|| {
        let (verdict, text) = (optional(verdict), required(text)?);
        // SAFETY: the caller vouches for its pointers.
        let (bytes, sniffer) = unsafe { (input::bytes(bytes, length)?, input::sniffer(options)?) };
        let document = sniffer.decode(bytes)?;
        *text = Text::new(document.text);
        if let Some(verdict) = verdict {
            *verdict = Verdict::new(&document.verdict);
        }
        Ok(())
    })
}

/// Finds a document's encoding without decoding it. `options` may be NULL.
/// A prohibited encoding is no error here: the verdict names it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_sniff(
    bytes: *const c_void,
    length: usize,
    options: Option<&Options>,
    verdict: Option<&mut MaybeUninit<Verdict>>,
) -> Status {
    guard(|| {
        let verdict = required(verdict)?;
        // SAFETY: the caller vouches for its pointers.
        let (bytes, sniffer) = unsafe { (input::bytes(bytes, length)?, input::sniffer(options)?) };
        *verdict = Verdict::new(&sniffer.sniff(bytes));
        Ok(())
    })
}

/// Undoes mojibake in UTF-8 text. If `is_html` is true, links and other markup stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_repair(
    utf8: *const c_char,
    length: usize,
    is_html: bool,
    text: Option<&mut MaybeUninit<Text>>,
) -> Status {
    guard(|| {
        let text = required(text)?;
        // SAFETY: the caller vouches for its pointer.
        let garbled = unsafe { input::text(utf8, length)? };
        let repair = if is_html { bukva::repair_html } else { bukva::repair };
        *text = Text::new(repair(garbled).text);
        Ok(())
    })
}

/// Expands HTML's character references in UTF-8 text, by the rules for an attribute's value if
/// `in_attribute` is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_unescape(
    utf8: *const c_char,
    length: usize,
    in_attribute: bool,
    text: Option<&mut MaybeUninit<Text>>,
) -> Status {
    guard(|| {
        let text = required(text)?;
        // SAFETY: the caller vouches for its pointer.
        let escaped = unsafe { input::text(utf8, length)? };
        let context = if in_attribute { Context::Attribute } else { Context::Text };
        *text = Text::new(charref::unescape(escaped, context));
        Ok(())
    })
}
