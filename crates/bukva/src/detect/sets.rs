//! Small sets of bytes and of encodings.

use crate::Encoding;
use crate::model::schema::legacy::{COUNT, Legacy, set_bit};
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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Encodings(pub u32);

impl Encodings {
    pub const ALL: Self = Self(u32::MAX);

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
        Self(self.iter().fold(0, |bits, it| bits | u32::from(keep(it)) << it as u32))
    }

    /// The members that read all of `bytes` as `encoding` does.
    #[inline(always)]
    pub fn agreeing_with(self, encoding: Legacy, bytes: Bytes) -> Self {
        self.filter(|other| tables::differences(encoding, other) & bytes.0 == 0)
    }

    /// The members in groups that read all of `bytes` alike, each with its first member.
    #[inline(always)]
    pub fn by_reading(mut self, bytes: Bytes) -> impl Iterator<Item = (Legacy, Self)> {
        std::iter::from_fn(move || {
            let first = self.first()?;
            let group = self.agreeing_with(first, bytes);
            self = self.without(group);
            Some((first, group))
        })
    }
}

/// The public names of [`Legacy::ALL`].
const PUBLIC: [Encoding; COUNT] = [
    Encoding::WINDOWS_1252,
    Encoding::WINDOWS_1251,
    Encoding::GBK,
    Encoding::SHIFT_JIS,
    Encoding::EUC_KR,
    Encoding::EUC_JP,
    Encoding::BIG5,
    Encoding::WINDOWS_1250,
    Encoding::ISO_8859_2,
    Encoding::WINDOWS_1254,
    Encoding::WINDOWS_1256,
    Encoding::WINDOWS_1255,
    Encoding::WINDOWS_1253,
    Encoding::ISO_8859_7,
    Encoding::WINDOWS_874,
    Encoding::WINDOWS_1257,
    Encoding::ISO_8859_15,
    Encoding::KOI8_R,
    Encoding::KOI8_U,
    Encoding::WINDOWS_1258,
    Encoding::ISO_8859_8,
    Encoding::ISO_8859_5,
    Encoding::IBM866,
    Encoding::ISO_8859_13,
    Encoding::ISO_8859_6,
    Encoding::MACINTOSH,
    Encoding::X_MAC_CYRILLIC,
    Encoding::ISO_8859_4,
    Encoding::ISO_8859_3,
    Encoding::ISO_8859_16,
    Encoding::ISO_8859_10,
    Encoding::ISO_8859_14,
];

pub(crate) fn to_public(encoding: Legacy) -> Encoding {
    PUBLIC[encoding as usize]
}

/// The detector's encoding that decodes as `encoding` does, if it has one.
pub(super) fn from_public(encoding: Encoding) -> Option<Legacy> {
    match encoding {
        Encoding::GB18030 => Some(Legacy::Gbk),
        Encoding::ISO_8859_8_I => Some(Legacy::Iso8),
        _ => Some(Legacy::ALL[PUBLIC.iter().position(|&it| it == encoding)?]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ascii_compatible_legacy_encoding_of_the_standard_is_covered() {
        for encoding in Legacy::ALL {
            assert_eq!(to_public(encoding).codec(), Some(encoding.codec()));
        }
        let standard =
            Encoding::all().filter(|it| it.codec().is_some() && it.is_ascii_compatible());
        let missing: Vec<_> = standard.filter(|&it| from_public(it).is_none()).collect();
        assert_eq!(missing, [Encoding::UTF_8, Encoding::X_USER_DEFINED]);
    }
}
