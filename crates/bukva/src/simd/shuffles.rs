//! Shuffles that squeeze lanes out of 16 bytes, for levels that have no instruction for it.

/// For each set of eight bits, the lanes to keep.
#[repr(align(16))]
pub(super) struct Shuffles([u8; 16 * 256]);

/// A lane that is kept whatever the set.
const ALWAYS: u8 = 8;
/// A lane that no set keeps.
const NEVER: u8 = 9;

/// Eight bytes.
pub(super) static BYTES: Shuffles = Shuffles::new({
    const N: u8 = NEVER;
    [0, 1, 2, 3, 4, 5, 6, 7, N, N, N, N, N, N, N, N]
});

/// Eight units of two bytes.
pub(super) static UNITS: Shuffles = Shuffles::new([0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]);

/// Eight characters that may have a second byte.
pub(super) static PAIRS: Shuffles = Shuffles::new({
    const A: u8 = ALWAYS;
    [A, 0, A, 1, A, 2, A, 3, A, 4, A, 5, A, 6, A, 7]
});

/// Four characters that may have two more bytes, after a spare one.
pub(super) static TRIPLES: Shuffles = Shuffles::new({
    const A: u8 = ALWAYS;
    const N: u8 = NEVER;
    [A, N, 0, 1, A, N, 2, 3, A, N, 4, 5, A, N, 6, 7]
});

/// Where the shuffle is for the set in byte `index` of `sets`. It has as many bits as the set.
#[inline(always)]
pub(super) fn offset(sets: u64, index: usize) -> usize {
    sets.rotate_left(4).rotate_right(8 * index as u32) as usize & 0xFF0
}

impl Shuffles {
    /// `bits` has the number of the bit that keeps each lane.
    const fn new(bits: [u8; 16]) -> Self {
        let mut table = [0; 16 * 256];
        let mut set = 0;
        while set < 256 {
            let (mut lane, mut kept) = (0, 0);
            while lane < 16 {
                if (set | 1 << ALWAYS) >> bits[lane] & 1 != 0 {
                    table[16 * set + kept] = lane as u8;
                    kept += 1;
                }
                lane += 1;
            }
            set += 1;
        }
        Self(table)
    }

    /// The shuffle at an [`offset`].
    #[inline(always)]
    pub fn at(&self, offset: usize) -> &[u8] {
        &self.0[offset..][..16]
    }
}
