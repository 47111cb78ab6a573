//! Character references: `&eacute;`, `&#233;` and `&#xE9;`.
//!
//! Reading follows the [HTML Standard] exactly. Writing is lossless: what a parser reads back is the
//! text that was given.
//!
//! ```
//! use bukva::charref::{Context, escape, unescape};
//!
//! assert_eq!(unescape("?a=1&copy=2", Context::Attribute), "?a=1&copy=2");
//! assert_eq!(unescape("&copy 2027", Context::Text), "© 2027");
//! assert_eq!(escape("1 < 2", Context::Text), "1 &lt; 2");
//! ```
//!
//! [HTML Standard]: https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state

mod escape;
mod named;
mod numeric;
mod reference;
#[rustfmt::skip]
mod table;
mod unescape;

pub use escape::{Escaper, Inexpressible, Style, escape};
pub use named::names;
pub use reference::{ParseError, Reference, references};
pub use unescape::{Unescaper, unescape};

/// Where in a page the text stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// Between tags, or in `title` or `textarea`. Scripts, styles and comments have no references.
    Text,
    /// In an attribute value, between quotes of either kind.
    Attribute,
}

/// The `N` bytes from `start`, padded with zeros past the end.
#[inline(always)]
fn window<const N: usize>(source: &[u8], start: usize) -> [u8; N] {
    let rest = source.get(start..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; N];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    })
}
