//! From labels to encodings: exactly as the standard says, or as people mean them.

use std::str::FromStr;

use super::table::ENTRIES;
use super::{Encoding, Status};
use crate::Error;

/// Names that other platforms give to the standard's encodings, without their punctuation.
const FOREIGN_NAMES: &[(&str, Encoding)] = &[
    ("cp65001", Encoding::UTF_8),
    ("utf8sig", Encoding::UTF_8),
    ("utf8bom", Encoding::UTF_8),
    ("utf8mb3", Encoding::UTF_8),
    ("utf8mb4", Encoding::UTF_8),
    ("uft8", Encoding::UTF_8),
    ("csutf8", Encoding::UTF_8),
    ("csutf16", Encoding::UTF_16LE),
    ("csutf16le", Encoding::UTF_16LE),
    ("csutf16be", Encoding::UTF_16BE),
    ("cstis620", Encoding::WINDOWS_874),
    ("cskoi8u", Encoding::KOI8_U),
    ("cswindows31j", Encoding::SHIFT_JIS),
    ("csgbk", Encoding::GBK),
    ("csgb18030", Encoding::GB18030),
    ("big5tw", Encoding::BIG5),
    ("csbig5hkscs", Encoding::BIG5),
    ("csiso885913", Encoding::ISO_8859_13),
    ("csiso885914", Encoding::ISO_8859_14),
    ("csiso885915", Encoding::ISO_8859_15),
    ("csiso885916", Encoding::ISO_8859_16),
    ("isoceltic", Encoding::ISO_8859_14),
    ("isoir199", Encoding::ISO_8859_14),
    ("isoir226", Encoding::ISO_8859_16),
    ("l7", Encoding::ISO_8859_13),
    ("l8", Encoding::ISO_8859_14),
    ("l10", Encoding::ISO_8859_16),
    ("cp874", Encoding::WINDOWS_874),
    ("cp878", Encoding::KOI8_R),
    ("cp932", Encoding::SHIFT_JIS),
    ("cp943", Encoding::SHIFT_JIS),
    ("sjiswin", Encoding::SHIFT_JIS),
    ("ujis", Encoding::EUC_JP),
    ("eucjpms", Encoding::EUC_JP),
    ("eucjpwin", Encoding::EUC_JP),
    ("cp51932", Encoding::EUC_JP),
    ("jis", Encoding::ISO_2022_JP),
    ("cp936", Encoding::GBK),
    ("euccn", Encoding::GBK),
    ("cp949", Encoding::EUC_KR),
    ("uhc", Encoding::EUC_KR),
    ("cp950", Encoding::BIG5),
    ("latin7", Encoding::ISO_8859_13),
    ("latin8", Encoding::ISO_8859_14),
    ("latin9", Encoding::ISO_8859_15),
    ("latin10", Encoding::ISO_8859_16),
    ("macroman", Encoding::MACINTOSH),
    ("maccyrillic", Encoding::X_MAC_CYRILLIC),
    ("macukrainian", Encoding::X_MAC_CYRILLIC),
];

/// What people write before a code page's number in place of `cp`.
const CODE_PAGE_PREFIXES: &[&str] =
    &["cswindows", "windows", "window", "win", "ms", "dos", "ibm", "ansi", ""];

const SLOTS: usize = 1024;

/// An open-addressed table of all labels: the encoding's index and the label's. Later encodings are
/// met first, so that ISO-2022-KR and its like take their labels from the replacement encoding.
static LABEL_SLOTS: [Option<(u8, u8)>; SLOTS] = {
    let mut slots = [None; SLOTS];
    let mut encoding = Encoding::COUNT;
    while encoding > 0 {
        encoding -= 1;
        let labels = ENTRIES[encoding].labels;
        let mut label = 0;
        while label < labels.len() {
            let mut slot = first_slot(labels[label].as_bytes());
            while slots[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = Some((encoding as u8, label as u8));
            label += 1;
        }
    }
    slots
};

/// Letter case and punctuation make no difference to it.
const fn first_slot(label: &[u8]) -> usize {
    let (mut hash, mut at) = (0u64, 0);
    while at < label.len() {
        if label[at].is_ascii_alphanumeric() {
            hash = hash.rotate_left(7) ^ (label[at] | 0x20) as u64;
        }
        at += 1;
    }
    // Many labels differ only in their last digit, and must not crowd into neighbouring slots.
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

/// A few labels, among them all that have the letters and digits of `label`, with their encodings.
#[inline]
fn labels_like(label: &[u8]) -> impl Iterator<Item = (Encoding, &'static str)> {
    let taken = (first_slot(label)..).map_while(|slot| LABEL_SLOTS[slot % SLOTS]);
    taken.map(|(encoding, label)| {
        (Encoding(encoding), Encoding(encoding).labels()[usize::from(label)])
    })
}

impl Encoding {
    /// Looks up one of the Encoding Standard's 228 labels, as a browser does: in any letter case,
    /// and with white space around it, but otherwise exactly.
    ///
    /// ```
    /// use bukva::Encoding;
    ///
    /// assert_eq!(Encoding::for_label(" Latin1 "), Some(Encoding::WINDOWS_1252));
    /// assert_eq!(Encoding::for_label("latin-1"), None);
    /// assert_eq!("latin-1".parse(), Ok(Encoding::WINDOWS_1252));
    /// ```
    pub fn for_label(label: &str) -> Option<Self> {
        Self::find_label(label.as_bytes()).map(|(encoding, _)| encoding)
    }

    /// The encoding that a standard label names, and the label in lower case.
    #[inline]
    pub(crate) fn find_label(label: &[u8]) -> Option<(Self, &'static str)> {
        if let [b'u' | b'U', b't' | b'T', b'f' | b'F', b'-', b'8'] = label {
            return Some((Self::UTF_8, "utf-8"));
        }
        let label = label.trim_ascii();
        labels_like(label).find(|(encoding, known)| {
            let known = known.as_bytes();
            (known == label || known.eq_ignore_ascii_case(label))
                && encoding.status() == Status::Standard
        })
    }

    /// The encoding that a label plainly means, whatever its punctuation or platform, and whether
    /// or not browsers know it.
    pub(crate) fn meant_by(label: &[u8]) -> Option<Self> {
        const LONGEST_PLAUSIBLE_LABEL: usize = 64;
        if label.len() > LONGEST_PLAUSIBLE_LABEL || alphanumerics(label).next().is_none() {
            return None;
        }
        if let Some((exact, _)) = Self::find_label(label)
            && exact != Self::REPLACEMENT
        {
            return Some(exact);
        }
        let name: String = alphanumerics(label).map(char::from).collect();
        let name = name.as_str();
        let spellings = [Some(name), name.strip_prefix('x')];
        spellings.into_iter().flatten().find_map(|name| {
            Self::for_bare_name(name).or_else(|| {
                let mut rests =
                    CODE_PAGE_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
                let number =
                    rests.find(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))?;
                Self::for_bare_name(&format!("cp{number}"))
                    .or_else(|| Self::for_bare_name(&format!("iso{number}")))
            })
        })
    }

    fn for_bare_name(name: &str) -> Option<Self> {
        let is_name = |label: &str| alphanumerics(label.as_bytes()).eq(name.bytes());
        if let Some((encoding, _)) = labels_like(name.as_bytes()).find(|(_, label)| is_name(label))
        {
            return Some(encoding);
        }
        FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == name).map(|&(_, encoding)| encoding)
    }
}

fn alphanumerics(label: &[u8]) -> impl Iterator<Item = u8> {
    label.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase)
}

/// Reads a name as a user types it: any label of any encoding that we can decode, prohibited ones
/// too, with any punctuation.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match Self::meant_by(name.as_bytes()) {
            None => Err(Error::UnknownEncoding(name.to_owned())),
            Some(encoding) if encoding.status() == Status::Unsupported => {
                Err(Error::Prohibited(encoding))
            }
            Some(encoding) => Ok(encoding),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standards_labels_agree_with_encoding_rs() {
        let standard = Encoding::all().filter(|encoding| encoding.status() == Status::Standard);
        assert_eq!(standard.clone().count(), 40);
        assert_eq!(standard.map(|encoding| encoding.labels().len()).sum::<usize>(), 228);
        for label in Encoding::all().flat_map(Encoding::labels) {
            let padded = format!("\t{}\x0c ", label.to_uppercase());
            let expected =
                encoding_rs::Encoding::for_label(padded.as_bytes()).map(|codec| codec.name());
            assert_eq!(Encoding::for_label(&padded).map(Encoding::name), expected, "{label}");
        }
    }

    #[test]
    fn every_name_parses_back() {
        for encoding in Encoding::all() {
            let expected = match encoding.status() {
                Status::Unsupported => Err(Error::Prohibited(encoding)),
                _ => Ok(encoding),
            };
            assert_eq!(encoding.name().parse(), expected);
        }
    }

    #[test]
    fn near_misses_are_understood_but_are_not_labels() {
        for (name, meant) in [
            ("win-1251", Encoding::WINDOWS_1251),
            ("1250", Encoding::WINDOWS_1250),
            ("'utf-8'", Encoding::UTF_8),
            ("utf_8;", Encoding::UTF_8),
            ("x-windows-949", Encoding::EUC_KR),
            ("MS936", Encoding::GBK),
            ("8859_2", Encoding::ISO_8859_2),
            ("dos-866", Encoding::IBM866),
        ] {
            assert_eq!(Encoding::for_label(name), None, "{name}");
            assert_eq!(name.parse(), Ok(meant), "{name}");
        }
        for name in ["", "none", "x", "cp1", "\u{212a}oi8-r"] {
            assert_eq!(name.parse::<Encoding>(), Err(Error::UnknownEncoding(name.into())));
        }
    }
}
