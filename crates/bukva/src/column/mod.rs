//! Decodes and repairs many short strings that belong together, such as a table's column.
//!
//! A name of six bytes says little about its encoding, but a thousand names say much. So the cells
//! of a column are evidence for each other, and a cell departs from the rest only on strong evidence.

mod decode;
mod repair;
mod sample;
mod shapes;

pub use decode::ColumnDecoder;
pub use repair::{RepairedCell, repair_cells};
