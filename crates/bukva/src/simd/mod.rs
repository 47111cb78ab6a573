//! Vector kernels, and the choice of instruction set.
//!
//! A kernel is written once, generic over `fearless_simd::Simd`, beside a plain version that is
//! both its oracle and the code for processors without vectors. [`dispatch`] picks between them.
//! This is the only module of the crate that may use `unsafe`.

#![allow(unsafe_code)]

mod ascii;
mod batch;
mod block;
mod census;
mod double_byte;
mod lanes;
mod legacy;
mod level;
mod markup;
mod measure;
mod memory;
mod newline;
mod places;
mod scoring;
mod shuffles;
mod single_byte;
mod splice;
mod units;
mod utf16;
mod utf8;
mod utf8_shape;
mod widen;
mod widen_bytes;
mod widen_ucs2;
mod writer;

pub(crate) use ascii::{ascii_prefix, count_controls, split_ascii};
pub(crate) use census::{Census, census};
pub(crate) use double_byte::{Memo, PairTable};
pub(crate) use legacy::CodeTable;
#[cfg(test)]
pub(crate) use level::at_every_level;
pub(crate) use level::{Level, dispatch};
pub use level::{simd_level, vector_level};
pub(crate) use markup::{find_nearby, find_plain_tag_end, find_tag_open, find_word};
pub(crate) use measure::measure;
pub use measure::{Measure, Width};
pub(crate) use memory::{new_text, prefer_huge_pages};
pub(crate) use newline::find_newline_before;
pub(crate) use scoring::{Kernels, Lanes, Plain, Vector, with_kernels};
pub(crate) use single_byte::ByteTable;
pub(crate) use splice::{Snippet, splice};
pub(crate) use units::{PAIRS, Units, Unpack, Wanted, count_units, for_each_batch, unit};
pub(crate) use utf8::{into_text, valid_utf8_prefix};
pub(crate) use utf8_shape::{find_utf8_run, has_utf8_sequence, utf8_shape};
pub(crate) use utf16::{ByteOrder, decode_utf16};
pub use widen::Unit;
pub(crate) use widen::{encode_utf16, widen};
pub(crate) use widen_ucs2::{ucs2_width, widen_ucs2};
pub(crate) use writer::room_for;
