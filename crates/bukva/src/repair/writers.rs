//! Rates every legacy encoding as the one that some bytes were written in.

use std::array::from_fn;
use std::sync::LazyLock;

use super::charset::READERS;
use super::cost::{Cost, bits};
use crate::Encoding;

const WRITER_COUNT: usize = READERS.len() + 1;

/// The encodings that are rated, each with a rough figure in bits for how unusual it is.
pub(super) static WRITERS: LazyLock<[(Encoding, i32); WRITER_COUNT]> = LazyLock::new(|| {
    from_fn(|index| {
        let (encoding, rarity) = READERS.get(index).copied().unwrap_or((Encoding::MIK, 14));
        (encoding, rarity / 2)
    })
});

/// How much cheaper than noise `bytes` are in each of [`WRITERS`]. They start and end with a space.
pub(super) fn merits(bytes: &[u8]) -> [i32; WRITER_COUNT] {
    let bytes = &bytes[..bytes.len().min(48)];
    let noise: i32 = bytes.iter().map(|byte| bits(if byte.is_ascii() { 5 } else { 10 })).sum();
    WRITERS.map(|(encoding, _)| noise - Cost::alone(encoding.decode(bytes).trim()).least())
}
