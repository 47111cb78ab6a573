//! The native module of the Python package. Doc comments on what it exports are the docstrings.

mod archive;
#[allow(unsafe_code)]
mod arrow;
mod column;
mod data;
mod decode;
mod document;
mod options;
#[allow(unsafe_code)]
mod raw;
mod repair;
mod stream;
mod strict;
mod text;
mod verdict;

use std::ffi::OsString;

use pyo3::marker::Ungil;
use pyo3::prelude::*;

/// Smaller inputs take microseconds, and winning the interpreter lock back can take far longer.
const LARGE_INPUT: usize = 32 << 10;

/// Lets other Python threads run meanwhile, if `size` bytes are enough work for that to pay.
fn detach_if_large<T: Ungil>(py: Python, size: usize, work: impl Ungil + FnOnce() -> T) -> T {
    if size >= LARGE_INPUT { py.detach(work) } else { work() }
}

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| bukva_cli::run(arguments))
}

#[pymodule]
mod _bukva {
    #[pymodule_export]
    use super::{
        archive::Archive,
        arrow::Exported,
        column::{decode_column, repair_column},
        decode::{
            decode, decode_response, detect, encode, encoding_name, encodings, sniff, to_bytes,
        },
        document::Document,
        options::ProhibitedEncodingError,
        repair::{Repair, repair},
        run,
        stream::{CodecStream, Decoder, is_plain},
        text::{escape, unescape},
        verdict::Verdict,
    };

    #[pymodule_export]
    const WINDOW: usize = bukva::Sniffer::DEFAULT_WINDOW;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
