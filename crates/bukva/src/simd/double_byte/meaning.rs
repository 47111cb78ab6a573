//! What pairs of bytes mean, in a table that fills as they are met, so a short run sets nothing up.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::simd::writer::Cursor;

/// What a byte above ASCII means, given the byte after it: three bytes of UTF-8, then a byte that
/// holds their length and the flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Meaning(u32);

impl Meaning {
    pub const UNKNOWN: Self = Self(0);
    /// A longer sequence, or longer text, than the table can hold.
    pub const RARE: Self = Self(1 << 28);
    const TAKES_BOTH: u32 = 1 << 26;
    const MALFORMED: u32 = 1 << 27;
    const COMMON: u32 = 1 << 31;

    /// A character of the Basic Multilingual Plane, where U+FFFD means malformed.
    pub fn new(character: char, takes_both: bool) -> Self {
        let mut utf8 = [0; 4];
        utf8[3] = character.encode_utf8(&mut utf8[..3]).len() as u8;
        let is_malformed = character == char::REPLACEMENT_CHARACTER;
        let flags = [
            (takes_both, Self::TAKES_BOTH),
            (is_malformed, Self::MALFORMED),
            (takes_both && !is_malformed && utf8[3] == 3, Self::COMMON),
        ];
        let flags: u32 = flags.map(|(holds, flag)| u32::from(holds) * flag).iter().sum();
        Self(u32::from_le_bytes(utf8) | flags)
    }

    /// Whether two good bytes give three, as nearly all do.
    #[inline(always)]
    pub fn is_common(self) -> bool {
        self.0 & Self::COMMON != 0
    }

    #[inline(always)]
    pub fn bytes_in(self) -> usize {
        1 + usize::from(self.0 & Self::TAKES_BOTH != 0)
    }

    /// The character's UTF-8, with anything after it.
    #[inline(always)]
    pub fn utf8(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    /// Writes the character, and returns 1 if it is malformed.
    ///
    /// # Safety
    /// The budget of `writer` must cover three bytes.
    #[inline(always)]
    pub unsafe fn put(self, writer: &mut Cursor) -> usize {
        // SAFETY: the length is masked to three, of the four bytes that are written.
        unsafe { writer.put(&self.utf8(), (self.0 >> 24 & 3) as usize) };
        usize::from(self.0 & Self::MALFORMED != 0)
    }
}

/// The meanings of one encoding's pairs. Threads that race to fill one store the same value.
///
/// A pair is its own index. Half of the cells are never used, but skipping them would cost time.
pub(crate) struct Memo([AtomicU32; 1 << 16]);

impl Memo {
    pub const fn new() -> Self {
        Self([const { AtomicU32::new(Meaning::UNKNOWN.0) }; _])
    }

    #[inline(always)]
    pub(super) fn get(&self, pair: [u8; 2]) -> Meaning {
        Meaning(self.slot(pair).load(Relaxed))
    }

    pub(super) fn set(&self, pair: [u8; 2], meaning: Meaning) {
        self.slot(pair).store(meaning.0, Relaxed);
    }

    #[inline(always)]
    fn slot(&self, pair: [u8; 2]) -> &AtomicU32 {
        &self.0[usize::from(u16::from_le_bytes(pair))]
    }
}
