//! bukva's verdicts under the names that iconv knows.
//!
//! Several of the web's encodings are supersets of what iconv calls by the same name. For those,
//! the name is the superset's, or it depends on the characters that the text uses.

use bukva::{Encoding, Kind, Sniffer, Source};
use memchr::memmem;

use crate::search::pairs;

/// glibc's iconv and GNU libiconv, which most other systems use or follow, differ in a few names.
const IS_GLIBC: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// The name by which iconv reads `bytes` rightly, or "" for none.
pub(crate) fn charset(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return String::new();
    }
    let verdict = Sniffer::new().kind(Kind::of_content(bytes).unwrap_or(Kind::Text)).sniff(bytes);
    match verdict.encoding {
        // Under these names iconv drops the byte order mark.
        encoding if encoding.is_utf16() && verdict.source == Source::Bom => "UTF-16".into(),
        Encoding::UTF_32LE | Encoding::UTF_32BE if verdict.source == Source::Bom => "UTF-32".into(),
        encoding if encoding.is_ascii_compatible() && bytes.is_ascii() => "ASCII".into(),
        encoding => iconv_name(encoding, bytes).to_ascii_uppercase(),
    }
}

fn iconv_name(encoding: Encoding, bytes: &[u8]) -> &'static str {
    let either = |glibc, libiconv| if IS_GLIBC { glibc } else { libiconv };
    match encoding {
        // iconv's SHIFT_JIS reads a backslash as a yen sign.
        Encoding::SHIFT_JIS => "CP932",
        Encoding::EUC_KR => "UHC",
        Encoding::EUC_JP if has_nec_sign(bytes) => either("EUC-JP-MS", "EUC-JISX0213"),
        Encoding::BIG5 if has_hong_kong_supplement(bytes) => "BIG5-HKSCS",
        // Only GBK has the euro sign as one byte.
        Encoding::GBK | Encoding::GB18030 if has_one_byte_euro(bytes) => either("GBK", "CP936"),
        Encoding::GBK => "GB18030",
        // The web's KOI8-U has the Belarusian short U.
        Encoding::KOI8_U if bytes.contains(&0xae) || bytes.contains(&0xbe) => "KOI8-RU",
        Encoding::ISO_2022_JP if memmem::find(bytes, b"\x1b(I").is_some() => "ISO-2022-JP-3",
        Encoding::ISO_8859_8_I => "ISO-8859-8",
        Encoding::WINDOWS_874 => "CP874",
        Encoding::IBM775 => "CP775",
        Encoding::IBM858 => "CP858",
        Encoding::KZ_1048 => "RK1048",
        Encoding::PTCP154 => "PT154",
        Encoding::EUC_JIS_2004 => "EUC-JISX0213",
        Encoding::SHIFT_JIS_2004 => "SHIFT_JISX0213",
        Encoding::ISO_2022_JP_2004 => "ISO-2022-JP-3",
        Encoding::IBM1025 => "CP1025",
        Encoding::IBM1140 => "CP1140",
        Encoding::X_MAC_CYRILLIC => either("MAC-CYRILLIC", "MACCYRILLIC"),
        Encoding::MAC_LATIN2 => either("MAC-CENTRALEUROPE", "MACCENTRALEUROPE"),
        Encoding::MAC_ICELAND => either("MAC-IS", "MACICELAND"),
        Encoding::MAC_CROATIAN => either("", "MACCROATIAN"),
        Encoding::MAC_GREEK => either("", "MACGREEK"),
        Encoding::MAC_ROMANIAN => either("", "MACROMANIA"),
        Encoding::MAC_TURKISH => either("", "MACTURKISH"),
        Encoding::HZ => either("", "HZ"),
        Encoding::MIK | Encoding::KOI_7 | Encoding::GOST_19768 => either(encoding.name(), ""),
        Encoding::BINARY
        | Encoding::REPLACEMENT
        | Encoding::X_USER_DEFINED
        | Encoding::CP720
        | Encoding::CP1006
        | Encoding::ISO_2022_JP_EXT
        | Encoding::CESU_8
        | Encoding::BOCU_1
        | Encoding::SCSU => "",
        _ => encoding.name(),
    }
}

/// Whether EUC-JP has the row that NEC added to JIS X 0208, of Roman numerals, circled digits and
/// squared words.
fn has_nec_sign(bytes: &[u8]) -> bool {
    pairs(bytes, Some(0x8f), |lead| lead == 0xad).next().is_some()
}

fn has_hong_kong_supplement(bytes: &[u8]) -> bool {
    let mut codes = pairs(bytes, None, |lead| matches!(lead, 0x87..=0xa0 | 0xc6..=0xc8 | 0xfa..));
    codes.any(|code| matches!(code, 0x8740..=0xa0fe | 0xc6a1..=0xc8fe | 0xfa40..))
}

fn has_one_byte_euro(bytes: &[u8]) -> bool {
    pairs(bytes, None, |lead| lead == 0x80).next().is_some()
}

#[cfg(test)]
mod tests;
