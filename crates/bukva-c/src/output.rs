//! What callers are given, and must hand back to be freed.

use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use crate::status::Status;

/// UTF-8 text that bukva allocated. Leave the fields as they are, and free it with bukva_text_free.
#[repr(C)]
#[derive(Default)]
pub struct Text {
    /// The text, and a NUL after it. The text may hold NULs too. NULL after a failure.
    data: *mut c_char,
    /// The number of bytes, without the final NUL.
    length: usize,
}

impl Text {
    pub(crate) fn new<'a>(text: impl Into<Cow<'a, str>>) -> Self {
        /// glibc keeps a freed block of up to this size for the next call, but not if it was shrunk.
        /// Fresh memory takes several times as long to fault in as the text does to copy.
        const LARGEST_REUSED: usize = 32 << 20;
        let terminated = match text.into() {
            Cow::Owned(mut text) if text.capacity() > LARGEST_REUSED => {
                text.reserve_exact(1);
                text + "\0"
            }
            text => [&text, "\0"].concat(),
        };
        let length = terminated.len() - 1;
        Self { data: Box::into_raw(terminated.into_boxed_str()).cast(), length }
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if !self.data.is_null() {
            let whole = ptr::slice_from_raw_parts_mut(self.data, self.length + 1);
            // SAFETY: `new` took this pointer and length from a box of bytes.
            drop(unsafe { Box::from_raw(whole) });
        }
    }
}

/// Which encoding a document is in, and how bukva knows. Free it with bukva_verdict_free.
#[repr(C)]
#[derive(Default)]
pub struct Verdict {
    /// The encoding's name, such as "windows-1251". It is "binary" for data that is not text, and
    /// "replacement" if the encoding is prohibited.
    encoding: [c_char; 32],
    /// "bom", "override", "header", "meta", "xml", "detected" or "default".
    source: [c_char; 32],
    /// The prohibited encoding that the bytes are in, such as "UTF-7", or "".
    prohibited: [c_char; 32],
    /// From 0 to 1: 1 for a declaration that stands, and the chance of the right text for a guess.
    confidence: f32,
    /// How many malformed sequences became U+FFFD. bukva_sniff does not count them.
    malformed: usize,
    /// A line for each way in which the result departs from a browser's.
    notes: Text,
}

impl Verdict {
    pub(crate) fn new(verdict: &bukva::Verdict) -> Self {
        let notes = String::from_iter(verdict.notes.iter().map(|note| format!("{note}\n")));
        Self {
            encoding: field(verdict.encoding.name()),
            source: field(verdict.source.name()),
            prohibited: field(verdict.prohibited.map_or("", |encoding| encoding.name())),
            confidence: verdict.confidence,
            malformed: verdict.malformed,
            notes: Text::new(notes),
        }
    }
}

/// An ASCII name, padded with at least one NUL.
fn field(name: &str) -> [c_char; 32] {
    let mut field = [0; 32];
    for (slot, byte) in field[..31].iter_mut().zip(name.bytes()) {
        *slot = byte as c_char;
    }
    field
}

/// Empties an output, so that the caller can free it whatever happens next.
pub(crate) fn optional<T: Default>(output: Option<&mut MaybeUninit<T>>) -> Option<&mut T> {
    output.map(|output| output.write(T::default()))
}

pub(crate) fn required<T: Default>(output: Option<&mut MaybeUninit<T>>) -> Result<&mut T, Status> {
    optional(output).ok_or(Status::InvalidArgument)
}

/// Frees the text and sets it to zero. It does nothing to NULL, or to text that is zero already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_text_free(text: Option<&mut Text>) {
    drop(text.map(std::mem::take));
}

/// Frees the verdict's notes and sets it to zero. It does nothing to NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_verdict_free(verdict: Option<&mut Verdict>) {
    drop(verdict.map(std::mem::take));
}

#[cfg(test)]
mod tests {
    use super::field;

    #[test]
    fn every_name_fits_its_field() {
        for name in bukva::Encoding::all().map(|encoding| encoding.name()) {
            assert_eq!(field(name).iter().position(|&byte| byte == 0), Some(name.len()));
        }
    }
}
