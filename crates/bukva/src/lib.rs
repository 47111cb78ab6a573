//! Turns the bytes of a page or file into the text its author meant, and says how it knew.
//!
//! ```
//! let page = bukva::decode(b"<p>\xc4\xee\xe1\xf0\xfb\xe9 \xe4\xe5\xed\xfc")?;
//! assert_eq!(page.text, "<p>Добрый день");
//! assert_eq!(page.verdict.encoding.name(), "windows-1251");
//! # Ok::<(), bukva::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Decode a page | [`decode()`], or a [`Sniffer`] for headers, hints, policies and streams |
//! | Rank encodings by content alone | [`detect()`] |
//! | Decode or encode in a known encoding | [`Encoding`] |
//! | Undo mojibake | [`repair()`], [`repair_html`] and [`Repairer`] |
//! | Find declarations, or make them say UTF-8 | [`declaration`] |
//! | Decode or repair many short strings | [`column`](mod@column) |
//! | Read and write character references | [`charref`] |

// Without the model, the kernels and helpers that only it uses are left over.
#![cfg_attr(not(feature = "model"), allow(dead_code, unused_imports, unused_macros))]

pub mod charref;
#[cfg(feature = "model")]
pub mod column;
pub mod declaration;
mod decode;
#[cfg(feature = "model")]
mod detect;
mod encode;
mod encoding;
mod error;
pub mod html;
mod kind;
mod mime;
#[cfg(feature = "model")]
mod model;
#[cfg(feature = "model")]
mod repair;
#[cfg(feature = "serde")]
mod serialize;
mod simd;
#[cfg(feature = "model")]
mod sniff;

pub use declaration::{Claim, Source};
pub use decode::Decoder;
#[doc(hidden)]
pub use decode::code_points;
#[cfg(feature = "model")]
pub use detect::Candidate;
pub use encode::{Encoder, Unmappable};
pub use encoding::{Encoding, Status};
pub use error::Error;
pub use kind::Kind;
pub use mime::MediaType;
#[cfg(feature = "model")]
pub use repair::{Misreading, Repair, Repairer, Step, repair, repair_html};
pub use simd::simd_level;
#[doc(hidden)]
pub use simd::vector_level;
#[cfg(feature = "model")]
pub use sniff::{
    Document, Evidence, Fate, MenuItem, Note, Policy, Reader, Sniffer, Span, Stream, Verdict,
    decode, detect, is_binary,
};

/// What `cargo xtask train` needs. It is no stable API.
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod training {
    pub use crate::detect::trial;
    pub use crate::model::{FITTED, Weights, schema};
    pub use crate::repair::training as repair;
    pub use crate::sniff::mixed::costs::{COSTS as MIXED_COSTS, Costs as MixedCosts};
}

/// The examples in the manual run as tests.
#[cfg(all(doctest, feature = "model"))]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[doc = include_str!("../../../docs/choosing.md")]
    struct Choosing;
    #[doc = include_str!("../../../docs/decoding.md")]
    struct Decoding;
    #[doc = include_str!("../../../docs/detector.md")]
    struct Detector;
    #[doc = include_str!("../../../docs/references.md")]
    struct References;
    #[doc = include_str!("../../../docs/repair.md")]
    struct Repair;
}
