//! bukva's verdicts under the names that iconv knows.
//!
//! Several of the web's encodings are supersets of what iconv calls by the same name. For those,
//! the name is the superset's, or it depends on the characters that the text uses.

use bukva::{Encoding, Kind, Sniffer, Source};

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
        Encoding::EUC_JP if encoding.decode(bytes).contains(is_nec_sign) => {
            either("EUC-JP-MS", "EUC-JISX0213")
        }
        Encoding::BIG5 if pairs(bytes).any(is_hong_kong_supplement) => "BIG5-HKSCS",
        // Only GBK has the euro sign as one byte.
        Encoding::GBK | Encoding::GB18030 if has_one_byte_euro(bytes) => either("GBK", "CP936"),
        Encoding::GBK => "GB18030",
        // The web's KOI8-U has the Belarusian short U.
        Encoding::KOI8_U if bytes.contains(&0xae) || bytes.contains(&0xbe) => "KOI8-RU",
        Encoding::ISO_2022_JP if bytes.windows(3).any(|escape| escape == b"\x1b(I") => {
            "ISO-2022-JP-3"
        }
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

/// The two-byte codes of text in which every byte above ASCII starts one.
fn pairs(bytes: &[u8]) -> impl Iterator<Item = u16> {
    let mut bytes = bytes.iter().copied();
    std::iter::from_fn(move || {
        let lead = bytes.find(|byte| !byte.is_ascii())?;
        Some(u16::from_be_bytes([lead, bytes.next().unwrap_or(0)]))
    })
}

/// The Roman numerals, circled digits and squared words that NEC added to JIS X 0208.
fn is_nec_sign(character: char) -> bool {
    matches!(character, '℡' | 'Ⅰ'..='Ⅹ' | '①'..='⑳' | '〝' | '〟' | '㈱'..='㏍')
}

fn is_hong_kong_supplement(pair: u16) -> bool {
    matches!(pair, 0x8740..=0xa0fe | 0xc6a1..=0xc8fe | 0xfa40..)
}

fn has_one_byte_euro(bytes: &[u8]) -> bool {
    pairs(bytes).any(|pair| pair >> 8 == 0x80)
}

#[cfg(test)]
mod tests;
