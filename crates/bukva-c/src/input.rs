//! What callers lend: bytes, text and options.

use std::ffi::{CStr, c_char, c_void};

use bukva::{Policy, Sniffer};

use crate::status::Status;

/// What is known of a document besides its bytes. Set it to zero, and fill in what you know.
/// The strings end with NUL.
#[repr(C)]
pub struct Options {
    /// The Content-Type header. Without one the document is taken for HTML, so pass "text/plain"
    /// for CSV, subtitles and other plain text.
    content_type: *const c_char,
    /// The document's address. Its top-level domain is a hint.
    url: *const c_char,
    /// The reader's locale, such as "ru" or "zh_TW". It gives the default, and is a hint.
    locale: *const c_char,
    /// An encoding that overrides every declaration.
    encoding: *const c_char,
    /// Whether to do exactly what browsers do, and never doubt a declaration.
    browser: bool,
}

/// Safety: each string in `options` is null or ends with NUL.
pub(crate) unsafe fn sniffer(options: Option<&Options>) -> Result<Sniffer, Status> {
    let Some(options) = options else { return Ok(Sniffer::new()) };
    let [content_type, url, locale, encoding] =
        [options.content_type, options.url, options.locale, options.encoding]
            // SAFETY: it is not null, so it ends with NUL.
            .map(|string| (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }));
    let policy = if options.browser { Policy::Browser } else { Policy::Recover };
    let mut sniffer = Sniffer::new().policy(policy).content_types(content_type.map(CStr::to_bytes));
    if let Some(url) = url {
        sniffer = sniffer.url(&url.to_string_lossy());
    }
    if let Some(locale) = locale {
        sniffer = sniffer.locale(&locale.to_string_lossy());
    }
    if let Some(name) = encoding {
        sniffer = sniffer.encoding(name.to_string_lossy().parse()?);
    }
    Ok(sniffer)
}

/// Safety: `start` is null, or points to `length` bytes that do not change during `'a`.
pub(crate) unsafe fn bytes<'a>(start: *const c_void, length: usize) -> Result<&'a [u8], Status> {
    if length == 0 {
        return Ok(&[]);
    }
    // A length beyond `isize` is most likely a failed read's -1.
    if start.is_null() || isize::try_from(length).is_err() {
        return Err(Status::InvalidArgument);
    }
    // SAFETY: it is not null, so it points to `length` bytes.
    Ok(unsafe { std::slice::from_raw_parts(start.cast(), length) })
}

/// Safety: as for [`bytes`].
pub(crate) unsafe fn text<'a>(start: *const c_char, length: usize) -> Result<&'a str, Status> {
    // SAFETY: the caller's promise is the same.
    str::from_utf8(unsafe { bytes(start.cast(), length)? }).map_err(|_| Status::NotUtf8)
}
