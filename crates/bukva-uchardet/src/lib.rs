//! The six functions of `uchardet.h`, for programs that were linked to uchardet.
//!
//! A handle must come from [`uchardet_new`], and be used by one thread at a time.

#![allow(unsafe_code, clippy::missing_safety_doc)]

mod names;
mod sample;
mod search;

use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::sample::Sample;

/// What a `uchardet_t` points to.
#[derive(Default)]
pub struct Detector {
    sample: Sample,
    charset: CString,
}

/// Makes a detector.
#[unsafe(no_mangle)]
pub extern "C" fn uchardet_new() -> Box<Detector> {
    Box::default()
}

/// Frees a detector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn uchardet_delete(detector: Option<Box<Detector>>) {
    drop(detector);
}

/// Takes the next `length` bytes, and returns 0 on success.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn uchardet_handle_data(
    detector: Option<&mut Detector>,
    data: *const u8,
    length: usize,
) -> c_int {
    let Some(detector) = detector else { return 1 };
    if length == 0 {
        return 0;
    }
    if data.is_null() || isize::try_from(length).is_err() {
        return 1;
    }
    // SAFETY: the caller vouches that `data` points to `length` bytes.
    let bytes = unsafe { std::slice::from_raw_parts(data, length) };
    catch_unwind(AssertUnwindSafe(|| detector.sample.push(bytes))).is_err().into()
}

/// Chooses the encoding of the bytes so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn uchardet_data_end(detector: Option<&mut Detector>) {
    if let Some(detector) = detector {
        let name = catch_unwind(|| names::charset(detector.sample.bytes()));
        detector.charset = CString::new(name.unwrap_or_default()).unwrap_or_default();
    }
}

/// Forgets the bytes and the answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn uchardet_reset(detector: Option<&mut Detector>) {
    if let Some(detector) = detector {
        *detector = Detector::default();
    }
}

/// The encoding's name for iconv, or "" if there is none. It lasts until the detector changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn uchardet_get_charset(detector: Option<&Detector>) -> *const c_char {
    detector.map_or(c"", |detector| &detector.charset).as_ptr()
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_detector_takes_pieces_and_can_be_used_again() {
        let mut detector = uchardet_new();
        let mut detect = |bytes: &[u8]| {
            // SAFETY: every pointer comes from a live reference.
            unsafe {
                uchardet_reset(Some(&mut detector));
                assert!(CStr::from_ptr(uchardet_get_charset(Some(&detector))).is_empty());
                assert_eq!(uchardet_handle_data(Some(&mut detector), std::ptr::null(), 1), 1);
                for byte in bytes {
                    assert_eq!(uchardet_handle_data(Some(&mut detector), byte, 1), 0);
                }
                uchardet_data_end(Some(&mut detector));
                CStr::from_ptr(uchardet_get_charset(Some(&detector))).to_owned()
            }
        };
        assert_eq!(detect(b"\xc4\xee\xe1\xf0\xfb\xe9 \xe4\xe5\xed\xfc"), c"WINDOWS-1251");
        assert_eq!(detect("Добрый день".as_bytes()), c"UTF-8");
        assert_eq!(detect(b""), c"");
    }
}
