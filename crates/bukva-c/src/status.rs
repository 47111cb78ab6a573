//! Failures, as numbers. A panic is one of them, since it must not unwind into C.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call ended. Malformed bytes are no failure: they decode to U+FFFD.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// Success.
    Ok = 0,
    /// A pointer that is needed is NULL, a length is impossible, or the stream has ended.
    InvalidArgument = 1,
    /// No encoding has the name in the options.
    UnknownEncoding = 2,
    /// The bytes are in an encoding that can hide markup, and the options do not name it.
    Prohibited = 3,
    /// The text to repair or unescape is not UTF-8.
    NotUtf8 = 4,
    /// A bug in bukva.
    InternalError = 5,
}

impl From<bukva::Error> for Status {
    fn from(error: bukva::Error) -> Self {
        match error {
            bukva::Error::UnknownEncoding(_) => Self::UnknownEncoding,
            bukva::Error::Prohibited(_) => Self::Prohibited,
            _ => Self::InternalError,
        }
    }
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Status>) -> Status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(status)) => status,
        Err(_) => Status::InternalError,
    }
}

/// A bukva_status in English. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn bukva_status_message(status: c_int) -> *const c_char {
    // C can pass any number, which a Rust enum must never hold.
    let messages = [
        (Status::Ok, c"success"),
        (Status::InvalidArgument, c"a null pointer, an impossible length or a stream that ended"),
        (Status::UnknownEncoding, c"unknown encoding"),
        (Status::Prohibited, c"the encoding is prohibited on the web; to decode it, name it"),
        (Status::NotUtf8, c"the text is not UTF-8; decode it first"),
        (Status::InternalError, c"a bug in bukva"),
    ];
    let found = messages.into_iter().find(|&(known, _)| known as c_int == status);
    found.map_or(c"unknown status", |(_, message)| message).as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("a bug")), Status::InternalError);
    }
}
