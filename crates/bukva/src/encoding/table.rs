//! Every encoding that we know, with its name and labels.
//!
//! The first forty are those of <https://encoding.spec.whatwg.org/#names-and-labels>, in its order.

use encoding_rs::*;

use self::Layout::*;
use super::Encoding;

/// What stands behind an encoding's [`Status`](super::Status).
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Standard(&'static encoding_rs::Encoding),
    Extra(Layout),
    Prohibited(Layout),
    Unsupported,
}

/// How an encoding from outside the standard arranges its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// One byte for each character, and the lower half is ASCII.
    AsciiAndBytes,
    /// ASCII, and sequences that start with a higher byte.
    AsciiAndSequences,
    /// One byte for each character, and the lower half is not all ASCII.
    Bytes,
    Ebcdic,
    Other,
}

pub(super) struct Entry {
    pub name: &'static str,
    pub origin: Origin,
    pub labels: &'static [&'static str],
}

macro_rules! encodings {
    ($($(#[$doc:meta])* $constant:ident $name:literal $origin:ident $(($detail:expr))? [$($label:literal)*])*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant),* }

        impl Encoding {
            $(
                #[doc = concat!("The encoding named `", $name, "`.")]
                $(#[$doc])*
                pub const $constant: Self = Self(Index::$constant as u8);
            )*
        }

        pub(super) static ENTRIES: [Entry; Encoding::COUNT] = [$(Entry {
            name: $name,
            origin: Origin::$origin $(($detail))?,
            labels: &[$($label),*],
        }),*];
    };
}

encodings! {
    UTF_8 "UTF-8" Standard(&UTF_8_INIT) ["unicode-1-1-utf-8" "unicode11utf8" "unicode20utf8" "utf-8"
        "utf8" "x-unicode20utf8"]
    IBM866 "IBM866" Standard(&IBM866_INIT) ["866" "cp866" "csibm866" "ibm866"]
    ISO_8859_2 "ISO-8859-2" Standard(&ISO_8859_2_INIT) ["csisolatin2" "iso-8859-2" "iso-ir-101"
        "iso8859-2" "iso88592" "iso_8859-2" "iso_8859-2:1987" "l2" "latin2"]
    ISO_8859_3 "ISO-8859-3" Standard(&ISO_8859_3_INIT) ["csisolatin3" "iso-8859-3" "iso-ir-109"
        "iso8859-3" "iso88593" "iso_8859-3" "iso_8859-3:1988" "l3" "latin3"]
    ISO_8859_4 "ISO-8859-4" Standard(&ISO_8859_4_INIT) ["csisolatin4" "iso-8859-4" "iso-ir-110"
        "iso8859-4" "iso88594" "iso_8859-4" "iso_8859-4:1988" "l4" "latin4"]
    ISO_8859_5 "ISO-8859-5" Standard(&ISO_8859_5_INIT) ["csisolatincyrillic" "cyrillic" "iso-8859-5"
        "iso-ir-144" "iso8859-5" "iso88595" "iso_8859-5" "iso_8859-5:1988"]
    ISO_8859_6 "ISO-8859-6" Standard(&ISO_8859_6_INIT) ["arabic" "asmo-708" "csiso88596e"
        "csiso88596i" "csisolatinarabic" "ecma-114" "iso-8859-6" "iso-8859-6-e" "iso-8859-6-i"
        "iso-ir-127" "iso8859-6" "iso88596" "iso_8859-6" "iso_8859-6:1987"]
    ISO_8859_7 "ISO-8859-7" Standard(&ISO_8859_7_INIT) ["csisolatingreek" "ecma-118" "elot_928"
        "greek" "greek8" "iso-8859-7" "iso-ir-126" "iso8859-7" "iso88597" "iso_8859-7"
        "iso_8859-7:1987" "sun_eu_greek"]
    ISO_8859_8 "ISO-8859-8" Standard(&ISO_8859_8_INIT) ["csiso88598e" "csisolatinhebrew" "hebrew"
        "iso-8859-8" "iso-8859-8-e" "iso-ir-138" "iso8859-8" "iso88598" "iso_8859-8"
        "iso_8859-8:1988" "visual"]
    ISO_8859_8_I "ISO-8859-8-I" Standard(&ISO_8859_8_I_INIT) ["csiso88598i" "iso-8859-8-i" "logical"]
    ISO_8859_10 "ISO-8859-10" Standard(&ISO_8859_10_INIT) ["csisolatin6" "iso-8859-10" "iso-ir-157"
        "iso8859-10" "iso885910" "l6" "latin6"]
    ISO_8859_13 "ISO-8859-13" Standard(&ISO_8859_13_INIT) ["iso-8859-13" "iso8859-13" "iso885913"]
    ISO_8859_14 "ISO-8859-14" Standard(&ISO_8859_14_INIT) ["iso-8859-14" "iso8859-14" "iso885914"]
    ISO_8859_15 "ISO-8859-15" Standard(&ISO_8859_15_INIT) ["csisolatin9" "iso-8859-15" "iso8859-15"
        "iso885915" "iso_8859-15" "l9"]
    ISO_8859_16 "ISO-8859-16" Standard(&ISO_8859_16_INIT) ["iso-8859-16"]
    KOI8_R "KOI8-R" Standard(&KOI8_R_INIT) ["cskoi8r" "koi" "koi8" "koi8-r" "koi8_r"]
    KOI8_U "KOI8-U" Standard(&KOI8_U_INIT) ["koi8-ru" "koi8-u"]
    MACINTOSH "macintosh" Standard(&MACINTOSH_INIT) ["csmacintosh" "mac" "macintosh" "x-mac-roman"]
    WINDOWS_874 "windows-874" Standard(&WINDOWS_874_INIT) ["dos-874" "iso-8859-11" "iso8859-11"
        "iso885911" "tis-620" "windows-874"]
    WINDOWS_1250 "windows-1250" Standard(&WINDOWS_1250_INIT) ["cp1250" "windows-1250" "x-cp1250"]
    WINDOWS_1251 "windows-1251" Standard(&WINDOWS_1251_INIT) ["cp1251" "windows-1251" "x-cp1251"]
    WINDOWS_1252 "windows-1252" Standard(&WINDOWS_1252_INIT) ["ansi_x3.4-1968" "ascii" "cp1252"
        "cp819" "csisolatin1" "ibm819" "iso-8859-1" "iso-ir-100" "iso8859-1" "iso88591" "iso_8859-1"
        "iso_8859-1:1987" "l1" "latin1" "us-ascii" "windows-1252" "x-cp1252"]
    WINDOWS_1253 "windows-1253" Standard(&WINDOWS_1253_INIT) ["cp1253" "windows-1253" "x-cp1253"]
    WINDOWS_1254 "windows-1254" Standard(&WINDOWS_1254_INIT) ["cp1254" "csisolatin5" "iso-8859-9"
        "iso-ir-148" "iso8859-9" "iso88599" "iso_8859-9" "iso_8859-9:1989" "l5" "latin5"
        "windows-1254" "x-cp1254"]
    WINDOWS_1255 "windows-1255" Standard(&WINDOWS_1255_INIT) ["cp1255" "windows-1255" "x-cp1255"]
    WINDOWS_1256 "windows-1256" Standard(&WINDOWS_1256_INIT) ["cp1256" "windows-1256" "x-cp1256"]
    WINDOWS_1257 "windows-1257" Standard(&WINDOWS_1257_INIT) ["cp1257" "windows-1257" "x-cp1257"]
    WINDOWS_1258 "windows-1258" Standard(&WINDOWS_1258_INIT) ["cp1258" "windows-1258" "x-cp1258"]
    X_MAC_CYRILLIC "x-mac-cyrillic" Standard(&X_MAC_CYRILLIC_INIT) ["x-mac-cyrillic"
        "x-mac-ukrainian"]
    GBK "GBK" Standard(&GBK_INIT) ["chinese" "csgb2312" "csiso58gb231280" "gb2312" "gb_2312"
        "gb_2312-80" "gbk" "iso-ir-58" "x-gbk"]
    GB18030 "gb18030" Standard(&GB18030_INIT) ["gb18030"]
    BIG5 "Big5" Standard(&BIG5_INIT) ["big5" "big5-hkscs" "cn-big5" "csbig5" "x-x-big5"]
    EUC_JP "EUC-JP" Standard(&EUC_JP_INIT) ["cseucpkdfmtjapanese" "euc-jp" "x-euc-jp"]
    ISO_2022_JP "ISO-2022-JP" Standard(&ISO_2022_JP_INIT) ["csiso2022jp" "iso-2022-jp"]
    SHIFT_JIS "Shift_JIS" Standard(&SHIFT_JIS_INIT) ["csshiftjis" "ms932" "ms_kanji" "shift-jis"
        "shift_jis" "sjis" "windows-31j" "x-sjis"]
    EUC_KR "EUC-KR" Standard(&EUC_KR_INIT) ["cseuckr" "csksc56011987" "euc-kr" "iso-ir-149" "korean"
        "ks_c_5601-1987" "ks_c_5601-1989" "ksc5601" "ksc_5601" "windows-949"]
    REPLACEMENT "replacement" Standard(&REPLACEMENT_INIT) ["csiso2022kr" "hz-gb-2312" "iso-2022-cn"
        "iso-2022-cn-ext" "iso-2022-kr" "replacement"]
    UTF_16BE "UTF-16BE" Standard(&UTF_16BE_INIT) ["unicodefffe" "utf-16be"]
    UTF_16LE "UTF-16LE" Standard(&UTF_16LE_INIT) ["csunicode" "iso-10646-ucs-2" "ucs-2" "unicode"
        "unicodefeff" "utf-16" "utf-16le"]
    X_USER_DEFINED "x-user-defined" Standard(&X_USER_DEFINED_INIT) ["x-user-defined"]
    IBM437 "IBM437" Extra(AsciiAndBytes) ["ibm437" "cp437" "437" "cspc8codepage437"]
    IBM850 "IBM850" Extra(AsciiAndBytes) ["ibm850" "cp850" "850" "cspc850multilingual"]
    IBM852 "IBM852" Extra(AsciiAndBytes) ["ibm852" "cp852" "852" "cspcp852"]
    IBM855 "IBM855" Extra(AsciiAndBytes) ["ibm855" "cp855" "855" "csibm855"]
    MIK "MIK" Extra(AsciiAndBytes) ["mik"]
    KOI_7 "KOI-7" Extra(Bytes) ["koi-7" "iso-5427" "iso-ir-37"]
    GOST_19768 "GOST_19768-74" Extra(AsciiAndBytes) ["gost_19768-74" "gost_19768" "st_sev_358-88"
        "iso-ir-153"]
    CP720 "CP720" Extra(AsciiAndBytes) ["cp720" "dos-720"]
    CP737 "CP737" Extra(AsciiAndBytes) ["cp737" "ibm737" "x-ibm737"]
    IBM775 "IBM775" Extra(AsciiAndBytes) ["ibm775" "cp775" "775" "cspc775baltic"]
    CP856 "CP856" Extra(AsciiAndBytes) ["cp856" "ibm856"]
    IBM857 "IBM857" Extra(AsciiAndBytes) ["ibm857" "cp857" "857" "csibm857"]
    IBM858 "IBM858" Extra(AsciiAndBytes) ["ibm858" "cp858" "858" "ibm00858" "cp00858" "ccsid00858"
        "csibm858" "csibm00858"]
    IBM860 "IBM860" Extra(AsciiAndBytes) ["ibm860" "cp860" "860" "csibm860"]
    IBM861 "IBM861" Extra(AsciiAndBytes) ["ibm861" "cp861" "861" "cp-is" "csibm861"]
    IBM862 "IBM862" Extra(AsciiAndBytes) ["ibm862" "cp862" "862" "dos-862" "cspc862latinhebrew"]
    IBM863 "IBM863" Extra(AsciiAndBytes) ["ibm863" "cp863" "863" "csibm863"]
    IBM864 "IBM864" Extra(Bytes) ["ibm864" "cp864" "864" "csibm864"]
    IBM865 "IBM865" Extra(AsciiAndBytes) ["ibm865" "cp865" "865" "csibm865"]
    IBM869 "IBM869" Extra(AsciiAndBytes) ["ibm869" "cp869" "869" "cp-gr" "csibm869"]
    CP1006 "CP1006" Extra(AsciiAndBytes) ["cp1006" "ibm1006"]
    CP1125 "CP1125" Extra(AsciiAndBytes) ["cp1125" "ibm1125" "1125" "cp866u" "ruscii"]
    MAC_CROATIAN "mac-croatian" Extra(AsciiAndBytes) ["mac-croatian" "x-mac-croatian"]
    MAC_GREEK "mac-greek" Extra(AsciiAndBytes) ["mac-greek" "x-mac-greek"]
    MAC_ICELAND "mac-iceland" Extra(AsciiAndBytes) ["mac-iceland" "x-mac-icelandic" "mac-is"]
    MAC_LATIN2 "mac-latin2" Extra(AsciiAndBytes) ["mac-latin2" "x-mac-ce" "mac-centraleurope"
        "mac-centeuro" "x-mac-centraleurroman"]
    MAC_ROMANIAN "mac-romanian" Extra(AsciiAndBytes) ["mac-romanian" "x-mac-romanian"]
    MAC_TURKISH "mac-turkish" Extra(AsciiAndBytes) ["mac-turkish" "x-mac-turkish"]
    KOI8_T "KOI8-T" Extra(AsciiAndBytes) ["koi8-t"]
    KZ_1048 "KZ-1048" Extra(AsciiAndBytes) ["kz-1048" "rk1048" "strk1048-2002" "cskz1048"]
    PTCP154 "PTCP154" Extra(AsciiAndBytes) ["ptcp154" "pt154" "cp154" "cyrillic-asian" "csptcp154"]
    HP_ROMAN8 "hp-roman8" Extra(AsciiAndBytes) ["hp-roman8" "roman8" "r8" "cp1051" "ibm1051"
        "cshproman8"]
    JOHAB "Johab" Extra(AsciiAndSequences) ["johab" "cp1361" "ms1361" "x-johab"]
    EUC_JIS_2004 "EUC-JIS-2004" Extra(AsciiAndSequences) ["euc-jis-2004" "euc-jisx0213" "jisx0213"]
    SHIFT_JIS_2004 "Shift_JIS-2004" Extra(Other) ["shift_jis-2004" "shift_jisx0213" "sjis-2004"
        "sjisx0213"]
    UTF_32LE "UTF-32LE" Prohibited(Other) ["utf-32le" "utf-32" "ucs-4le" "ucs-4" "iso-10646-ucs-4"
        "csutf32" "csutf32le"]
    UTF_32BE "UTF-32BE" Prohibited(Other) ["utf-32be" "ucs-4be" "csutf32be"]
    UTF_7 "UTF-7" Prohibited(Other) ["utf-7" "unicode-1-1-utf-7" "csunicode11utf7"
        "x-unicode-2-0-utf-7" "csutf7"]
    CESU_8 "CESU-8" Prohibited(AsciiAndSequences) ["cesu-8" "cscesu-8"]
    HZ "HZ-GB-2312" Prohibited(Other) ["hz-gb-2312" "hz" "hz-gb"]
    ISO_2022_KR "ISO-2022-KR" Prohibited(Other) ["iso-2022-kr" "csiso2022kr"]
    ISO_2022_JP_2 "ISO-2022-JP-2" Prohibited(Other) ["iso-2022-jp-2" "iso-2022-jp-1" "csiso2022jp2"]
    ISO_2022_JP_2004 "ISO-2022-JP-2004" Prohibited(Other) ["iso-2022-jp-2004" "iso-2022-jp-3"]
    ISO_2022_JP_EXT "ISO-2022-JP-EXT" Prohibited(Other) ["iso-2022-jp-ext"]
    IBM037 "IBM037" Prohibited(Ebcdic) ["ibm037" "cp037" "ibm37" "cp37" "ebcdic" "ebcdic-cp-us"
        "ebcdic-cp-ca" "ebcdic-cp-nl" "ebcdic-cp-wt" "csibm037"]
    IBM273 "IBM273" Prohibited(Ebcdic) ["ibm273" "cp273" "csibm273"]
    IBM424 "IBM424" Prohibited(Ebcdic) ["ibm424" "cp424" "ebcdic-cp-he" "csibm424"]
    IBM500 "IBM500" Prohibited(Ebcdic) ["ibm500" "cp500" "ebcdic-cp-be" "ebcdic-cp-ch" "csibm500"]
    CP875 "CP875" Prohibited(Ebcdic) ["cp875" "ibm875" "ebcdic-greek"]
    IBM880 "IBM880" Prohibited(Ebcdic) ["ibm880" "cp880" "ebcdic-cyrillic" "csibm880"]
    IBM1025 "IBM1025" Prohibited(Ebcdic) ["ibm1025" "cp1025"]
    IBM1026 "IBM1026" Prohibited(Ebcdic) ["ibm1026" "cp1026" "csibm1026"]
    IBM1047 "IBM1047" Prohibited(Ebcdic) ["ibm1047" "cp1047"]
    IBM1140 "IBM1140" Prohibited(Ebcdic) ["ibm1140" "cp1140" "ibm01140" "cp01140" "ccsid01140"
        "csibm01140"]
    BOCU_1 "BOCU-1" Unsupported ["bocu-1" "csbocu-1"]
    SCSU "SCSU" Unsupported ["scsu" "csscsu"]
    ISO_2022_CN "ISO-2022-CN" Unsupported ["iso-2022-cn" "iso-2022-cn-ext" "csiso2022cn"]
    ///
    /// This is the verdict on data that is not text. No label names it, and [`Encoding::all`] leaves it
    /// out. It decodes as windows-1252 does, so that no byte is lost.
    BINARY "binary" Extra(Bytes) []
}
