//! The encodings that the detector tells apart, and the layout of the tables about their bytes.

use crate::Encoding;

/// How many there are: one for each bit of a `u64`.
pub const COUNT: usize = 64;
/// How many of them, from the first, are in the Encoding Standard. The rest are rare on the web.
pub const STANDARD: usize = 32;

macro_rules! legacy_encodings {
    ($($variant:ident $constant:ident,)*) => {
        /// A legacy encoding that extends ASCII, the commonest first. GBK stands for gb18030 too
        /// and ISO-8859-8 for ISO-8859-8-I, since each pair decodes alike.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Legacy { $($variant),* }

        impl Legacy {
            pub const ALL: [Self; COUNT] = [$(Self::$variant),*];

            pub fn encoding(self) -> Encoding {
                [$(Encoding::$constant),*][self as usize]
            }

            /// The one that decodes as `encoding` does.
            pub fn of(encoding: Encoding) -> Option<Self> {
                match encoding {
                    $(Encoding::$constant => Some(Self::$variant),)*
                    Encoding::GB18030 => Some(Self::Gbk),
                    Encoding::ISO_8859_8_I => Some(Self::Iso8),
                    _ => None,
                }
            }
        }
    };
}

legacy_encodings! {
    Windows1252 WINDOWS_1252, Windows1251 WINDOWS_1251, Gbk GBK,
    ShiftJis SHIFT_JIS, EucKr EUC_KR, EucJp EUC_JP,
    Big5 BIG5, Windows1250 WINDOWS_1250, Iso2 ISO_8859_2,
    Windows1254 WINDOWS_1254, Windows1256 WINDOWS_1256, Windows1255 WINDOWS_1255,
    Windows1253 WINDOWS_1253, Iso7 ISO_8859_7, Windows874 WINDOWS_874,
    Windows1257 WINDOWS_1257, Iso15 ISO_8859_15, Koi8R KOI8_R,
    Koi8U KOI8_U, Windows1258 WINDOWS_1258, Iso8 ISO_8859_8,
    Iso5 ISO_8859_5, Ibm866 IBM866, Iso13 ISO_8859_13,
    Iso6 ISO_8859_6, Macintosh MACINTOSH, MacCyrillic X_MAC_CYRILLIC,
    Iso4 ISO_8859_4, Iso3 ISO_8859_3, Iso16 ISO_8859_16,
    Iso10 ISO_8859_10, Iso14 ISO_8859_14,

    Ibm850 IBM850, Ibm437 IBM437, Ibm852 IBM852, Ibm857 IBM857,
    Cp737 CP737, Ibm775 IBM775, Ibm862 IBM862, Cp720 CP720,
    Ibm858 IBM858, Ibm865 IBM865, Ibm860 IBM860, Ibm863 IBM863,
    Ibm861 IBM861, Cp1125 CP1125, Mik MIK, Ibm855 IBM855,
    Ibm869 IBM869, Ibm864 IBM864, Cp856 CP856, Cp1006 CP1006,
    MacLatin2 MAC_LATIN2, MacGreek MAC_GREEK, MacTurkish MAC_TURKISH, MacIceland MAC_ICELAND,
    Kz1048 KZ_1048, Ptcp154 PTCP154, Koi8T KOI8_T, Gost GOST_19768,
    HpRoman8 HP_ROMAN8, Johab JOHAB, EucJis2004 EUC_JIS_2004, ShiftJis2004 SHIFT_JIS_2004,
}

/// Two-byte encodings that add characters to a commoner one, each with that one.
pub const EXTENSIONS: [(Legacy, Legacy); 2] =
    [(Legacy::EucJis2004, Legacy::EucJp), (Legacy::ShiftJis2004, Legacy::ShiftJis)];

impl Legacy {
    #[inline(always)]
    pub fn is_multi_byte(self) -> bool {
        (Self::Gbk..=Self::Big5).contains(&self) || self >= Self::Johab
    }
}

/// A cost from 0 to 15 steps for each encoding: the first half in the low halves of the bytes,
/// the rest in the high halves.
pub type PairRow = [u8; COUNT / 2];
/// One step of a [`PairRow`], in quarter bits.
pub const STEP: i16 = 5;

/// How many values [`class_before`] has.
pub const CLASSES_BEFORE: usize = 36;
/// How many values [`class_after`] has.
pub const CLASSES_AFTER: usize = 195;

/// The class of the byte before a non-ASCII one. Letters lose their case.
#[inline(always)]
pub const fn class_before(byte: u8) -> usize {
    match byte {
        0x80.. => 35,
        0x40.. => 3 + (byte & 31) as usize,
        _ => class_after(byte),
    }
}

/// The class of the byte after a non-ASCII one. Each that can end a two-byte character has its own.
#[inline(always)]
pub const fn class_after(byte: u8) -> usize {
    match byte {
        0x40.. => 3 + (byte - 0x40) as usize,
        b'0'..=b'9' => 2,
        ..=b' ' | b'<' | b'>' => 0,
        _ => 1,
    }
}

/// Where a set of non-ASCII bytes keeps `byte`: the low half of the byte picks one of sixteen
/// octets and the rest a bit of it, which is how a vector shuffle can look it up.
#[inline(always)]
pub const fn set_bit(byte: u8) -> u128 {
    1 << ((byte & 15) * 8 + (byte >> 4 & 7))
}
