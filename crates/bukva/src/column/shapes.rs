//! A quick test of whether a cell looks like others, to spare most cells the detector.

/// What a byte's neighbour is: an ASCII letter, other ASCII or nothing, or a byte beyond ASCII.
const CLASSES: usize = 3;

/// For each byte beyond ASCII, the classes of neighbours that it has been seen between.
///
/// In a Russian column 0xE9 is `й`, and follows other high bytes. In `José` it follows a letter.
#[derive(Clone, Debug)]
pub(super) struct Shapes([u16; 128]);

impl Shapes {
    pub fn of<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut seen = [0; 128];
        for (byte, neighbours) in cells.flat_map(shapes) {
            seen[byte] |= neighbours;
        }
        Self(seen)
    }

    /// Whether each byte of `cell` has been seen between such neighbours.
    pub fn include(&self, cell: &[u8]) -> bool {
        shapes(cell).all(|(byte, neighbours)| self.0[byte] & neighbours != 0)
    }
}

/// Each byte beyond ASCII, less 0x80, and one bit for the classes of its two neighbours.
fn shapes(cell: &[u8]) -> impl Iterator<Item = (usize, u16)> {
    let class = |at: usize| {
        let byte = cell.get(at).copied().unwrap_or(b' ');
        usize::from(byte.is_ascii_alphabetic()) + 2 * usize::from(!byte.is_ascii())
    };
    cell.iter().enumerate().filter(|(_, byte)| !byte.is_ascii()).map(move |(at, &byte)| {
        (usize::from(byte & 0x7f), 1 << (CLASSES * class(at.wrapping_sub(1)) + class(at + 1)))
    })
}
