//! Decoding in pieces.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use crate::input::{self, Options};
use crate::output::{Text, Verdict, optional, required};
use crate::status::{Status, guard};

/// Decodes a document that comes in pieces, in bounded memory. Free it with bukva_stream_free.
pub struct Stream {
    /// It is taken out during a call, so a panic ends the stream and leaves no broken one behind.
    open: Option<bukva::Stream>,
}

/// Starts a stream. `options` may be NULL. After a failure `*stream` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_stream_new(
    options: Option<&Options>,
    stream: Option<&mut MaybeUninit<Option<Box<Stream>>>>,
) -> Status {
    guard(|| {
        let stream = required(stream)?;
        // SAFETY: the caller vouches for its pointers.
        let sniffer = unsafe { input::sniffer(options)? };
        *stream = Some(Box::new(Stream { open: Some(sniffer.stream()) }));
        Ok(())
    })
}

/// Takes the next bytes, and gives the text that is now certain. That may be none: a stream holds
/// back up to 4 MiB until it knows the encoding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_stream_push(
    stream: Option<&mut Stream>,
    bytes: *const c_void,
    length: usize,
    text: Option<&mut MaybeUninit<Text>>,
) -> Status {
    guard(|| {
        let (text, stream) = (required(text)?, stream.ok_or(Status::InvalidArgument)?);
        // SAFETY: the caller vouches for its pointer.
        let bytes = unsafe { input::bytes(bytes, length)? };
        let mut open = stream.open.take().ok_or(Status::InvalidArgument)?;
        let mut ready = String::new();
        let pushed = open.push(bytes, &mut ready);
        stream.open = Some(open);
        pushed?;
        *text = Text::new(ready);
        Ok(())
    })
}

/// Ends the document, and gives the rest of its text. `verdict` may be NULL.
/// The stream must still be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_stream_finish(
    stream: Option<&mut Stream>,
    text: Option<&mut MaybeUninit<Text>>,
    verdict: Option<&mut MaybeUninit<Verdict>>,
) -> Status {
    guard(|| {
        let (verdict, text) = (optional(verdict), required(text)?);
        let open = stream.and_then(|stream| stream.open.take()).ok_or(Status::InvalidArgument)?;
        let mut rest = String::new();
        let found = open.finish(&mut rest)?;
        *text = Text::new(rest);
        if let Some(verdict) = verdict {
            *verdict = Verdict::new(&found);
        }
        Ok(())
    })
}

/// Frees a stream, finished or not. It does nothing to NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bukva_stream_free(stream: Option<Box<Stream>>) {
    drop(stream);
}
