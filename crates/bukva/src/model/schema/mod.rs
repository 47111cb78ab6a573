//! What the tables in `data/` mean. The trainer uses these definitions too, so the two cannot drift.

pub mod character;
pub mod language;
pub mod legacy;
pub mod ngram;
pub mod transition;

/// Costs are whole numbers of quarter bits; this is one bit.
pub const BIT: i16 = 4;
