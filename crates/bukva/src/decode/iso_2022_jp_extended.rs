//! ISO-2022-JP-2 (RFC 1554), ISO-2022-JP-2004 and ISO-2022-JP-EXT.
//!
//! Each adds character sets to ISO-2022-JP. Their escapes do not clash, so one decoder reads them all.

use super::character_set::CharacterSet;
use super::iso_2022_jp::{KATAKANA, ROMAN, before_controls};
use super::scheme::Output;
use crate::Encoding;

const ESCAPE: u8 = 0x1B;

#[derive(Clone, Copy, Default)]
enum Set {
    #[default]
    Ascii,
    Roman,
    Katakana,
    Pairs(CharacterSet),
}

#[derive(Clone, Default)]
pub(super) struct Iso2022JpExtended {
    set: Set,
    /// The part of ISO 8859 whose upper half `ESC N` takes one character from.
    upper_half: Option<Encoding>,
}

impl Iso2022JpExtended {
    /// Returns how many bytes it read.
    pub fn decode(&mut self, bytes: &[u8], output: &mut Output) -> usize {
        let mut rest = bytes;
        loop {
            let read = match (self.set, rest) {
                (_, [] | [ESCAPE] | [ESCAPE, b'$' | b'(' | b'.' | b'N' | b'&'])
                | (_, [ESCAPE, b'$', b'('])
                | (Set::Pairs(_), [b'!'..=b'~']) => break,
                (_, [ESCAPE, escape @ ..]) => 1 + self.escape(escape, output),
                (Set::Pairs(set), [b'!'..=b'~', b'!'..=b'~', ..]) => {
                    output.push_cells(set, b'~', rest)
                }
                // Line ends and spaces are the same in every set.
                (_, &[control @ ..=b' ', ..]) => {
                    output.text.push(control.into());
                    1
                }
                (Set::Pairs(_), _) => {
                    output.push_malformed();
                    1
                }
                (Set::Katakana, _) => {
                    output.push_bytes(&KATAKANA, &rest[..1]);
                    1
                }
                (set, _) => {
                    let run = before_controls(rest);
                    match set {
                        Set::Roman => output.push_bytes(&ROMAN, run),
                        _ => output.push_ascii(run),
                    }
                    run.len()
                }
            };
            rest = &rest[read..];
        }
        bytes.len() - rest.len()
    }

    /// Obeys the escape sequence that `bytes` continue, and returns how many of them it took.
    fn escape(&mut self, bytes: &[u8], output: &mut Output) -> usize {
        let (set, length) = match *bytes {
            [b'(', b'B', ..] => (Set::Ascii, 2),
            [b'(', b'J', ..] => (Set::Roman, 2),
            [b'(', b'I', ..] => (Set::Katakana, 2),
            [b'$', b'(', name, ..] if let Some(set) = set_named(name) => (Set::Pairs(set), 3),
            [b'$', name @ b'@'..=b'B', ..] if let Some(set) = set_named(name) => {
                (Set::Pairs(set), 2)
            }
            // Announces the 1990 revision of JIS X 0208, which only added characters.
            [b'&', b'@', ..] => (self.set, 2),
            [b'.', name @ (b'A' | b'F'), ..] => {
                // The two that are meant differ from these only among the controls.
                let is_latin = name == b'A';
                self.upper_half =
                    Some(if is_latin { Encoding::WINDOWS_1252 } else { Encoding::ISO_8859_7 });
                (self.set, 2)
            }
            [b'N', byte @ 0x20..=0x7F, ..] if let Some(encoding) = self.upper_half => {
                output.push_bytes(super::single_byte::table(encoding), &[byte | 0x80]);
                (self.set, 2)
            }
            _ => {
                output.push_malformed();
                (self.set, 0)
            }
        };
        self.set = set;
        length
    }
}

/// The set that an escape sequence's final byte names in the ISO-IR registry.
fn set_named(name: u8) -> Option<CharacterSet> {
    match name {
        b'@' | b'B' => Some(CharacterSet::JisX0208),
        b'A' => Some(CharacterSet::Gb2312),
        b'C' => Some(CharacterSet::KsX1001),
        b'D' => Some(CharacterSet::JisX0212),
        b'O' | b'Q' => Some(CharacterSet::JisX0213Plane1),
        b'P' => Some(CharacterSet::JisX0213Plane2),
        _ => None,
    }
}
