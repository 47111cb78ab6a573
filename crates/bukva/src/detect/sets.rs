//! Small sets of bytes and of encodings.

use crate::Encoding;
use crate::model::schema::legacy::{Legacy, STANDARD, set_bit};
use crate::model::tables;
use crate::simd::Kernels;

/// Each byte's bit, or none for ASCII. Shifting a `u128` takes several times as long.
static BITS: [u128; 256] = {
    let mut bits = [0; 256];
    let mut byte = 0x80;
    while byte < 256 {
        bits[byte] = set_bit(byte as u8);
        byte += 1;
    }
    bits
};

/// A set of non-ASCII bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Bytes(u128);

impl Bytes {
    pub const ALL: Self = Self(u128::MAX);

    /// The non-ASCII ones of `bytes`.
    #[inline(always)]
    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes.iter().fold(0, |bits, &byte| bits | BITS[usize::from(byte)]))
    }

    /// The bytes that not all of `encodings` read alike: all, if one has two-byte characters.
    #[inline(always)]
    pub fn disputed_by(encodings: Encodings) -> Self {
        let Some(first) = encodings.first() else { return Self::default() };
        Self(encodings.iter().fold(0, |bits, other| bits | tables::differences(first, other)))
    }

    pub fn contains(self, byte: u8) -> bool {
        self.0 & BITS[usize::from(byte)] != 0
    }

    pub fn insert(&mut self, byte: u8) {
        self.0 |= BITS[usize::from(byte)];
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The position of the first member in `bytes`.
    #[inline(always)]
    pub fn find(self, kernels: impl Kernels, bytes: &[u8]) -> Option<usize> {
        if self.0 == 0 { None } else { kernels.find_in_set(bytes, &self.0.to_le_bytes()) }
    }
}

/// A set of the encodings that the detector tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encodings(pub u64);

impl Encodings {
    pub const ALL: Self = Self(u64::MAX);
    /// Those that browsers do not know.
    pub const RARE: Self = Self(u64::MAX << STANDARD);

    /// Those that decode as one of `encodings` does.
    pub fn of(encodings: impl IntoIterator<Item = Encoding>) -> Self {
        encodings.into_iter().filter_map(Legacy::of).map(Self::only).fold(Self(0), Self::with)
    }

    pub fn only(encoding: Legacy) -> Self {
        Self(1 << encoding as u32)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn contains(self, encoding: Legacy) -> bool {
        self.0 >> encoding as u32 & 1 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// How many members come before `encoding`.
    #[inline(always)]
    pub fn position(self, encoding: Legacy) -> usize {
        (self.0 & !(u64::MAX << encoding as u32)).count_ones() as usize
    }

    #[inline(always)]
    pub fn first(self) -> Option<Legacy> {
        Legacy::ALL.get(self.0.trailing_zeros() as usize).copied()
    }

    /// The members, the commonest first.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = Legacy> {
        std::iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }

    #[inline(always)]
    pub fn filter(self, keep: impl Fn(Legacy) -> bool) -> Self {
        Self(self.iter().fold(0, |bits, member| bits | u64::from(keep(member)) << member as u32))
    }

    /// The members that read all of `bytes` as `encoding` does.
    #[inline(always)]
    pub(super) fn agreeing_with(self, encoding: Legacy, bytes: Bytes) -> Self {
        self.filter(|other| tables::differences(encoding, other) & bytes.0 == 0)
    }

    /// The members in groups that read all of `bytes` alike, each with its first member.
    #[inline(always)]
    pub(super) fn by_reading(mut self, bytes: Bytes) -> impl Iterator<Item = (Legacy, Self)> {
        std::iter::from_fn(move || {
            let first = self.first()?;
            let group = self.agreeing_with(first, bytes);
            self = self.without(group);
            Some((first, group))
        })
    }
}

#[test]
fn every_legacy_encoding_of_the_standard_that_extends_ascii_is_covered() {
    let is_standard = |encoding: &Encoding| encoding.status() == crate::Status::Standard;
    let standard =
        Encoding::all().filter(is_standard).filter(|encoding| encoding.is_ascii_compatible());
    let missing: Vec<_> =
        standard.clone().filter(|&encoding| Legacy::of(encoding).is_none()).collect();
    assert_eq!(missing, [Encoding::UTF_8, Encoding::X_USER_DEFINED]);
    assert_eq!(Encodings::of(standard), Encodings::ALL.without(Encodings::RARE));
}
