//! ISO-2022-JP, a run at a time: <https://encoding.spec.whatwg.org/#iso-2022-jp-decoder>.

use std::sync::LazyLock;

use super::double_byte::EUC_JP;
use super::scheme::Output;
use crate::simd::ByteTable;

const ESCAPE: u8 = 0x1B;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Set {
    #[default]
    Ascii,
    Roman,
    Katakana,
    Kanji,
}

#[derive(Clone, Default)]
pub(super) struct Iso2022Jp {
    set: Set,
    /// Two escapes in a row are an error, as they could hide a word from a filter.
    just_escaped: bool,
}

impl Iso2022Jp {
    /// Returns how many bytes it read.
    pub fn decode(&mut self, bytes: &[u8], output: &mut Output) -> usize {
        let mut rest = bytes;
        loop {
            let escape = match rest {
                [] | [ESCAPE] | [ESCAPE, b'$' | b'('] => break,
                [b'!'..=b'~'] if self.set == Set::Kanji => break,
                [ESCAPE, b'(', b'B', ..] => Some(Set::Ascii),
                [ESCAPE, b'(', b'J', ..] => Some(Set::Roman),
                [ESCAPE, b'(', b'I', ..] => Some(Set::Katakana),
                [ESCAPE, b'$', b'@' | b'B', ..] => Some(Set::Kanji),
                _ => None,
            };
            let read = match escape {
                Some(set) => {
                    if self.just_escaped {
                        output.push_malformed();
                    }
                    self.set = set;
                    3
                }
                None => self.decode_run(rest, output),
            };
            self.just_escaped = escape.is_some();
            rest = &rest[read..];
        }
        bytes.len() - rest.len()
    }

    pub fn finish(&mut self, mut unread: &[u8], output: &mut Output) {
        // The byte after an unfinished escape is read again.
        while unread.split_off_first().is_some() {
            output.push_malformed();
            unread = &unread[self.decode(unread, output)..];
        }
    }

    /// Reads characters of the current set, or else one malformed sequence.
    fn decode_run(&self, bytes: &[u8], output: &mut Output) -> usize {
        let malformed = match (self.set, bytes) {
            (_, [0x0E | 0x0F | ESCAPE, ..]) | (Set::Kanji, [_, ESCAPE, ..]) => 1,
            (Set::Kanji, [b'!'..=b'~', b'!'..=b'~', ..]) => {
                return output.push_pairs(&EUC_JP, b'~', bytes);
            }
            (Set::Kanji, [b'!'..=b'~', _, ..]) => 2,
            (Set::Kanji, _) => 1,
            (set, _) => {
                let run = before_controls(bytes);
                match set {
                    Set::Roman => output.push_bytes(&ROMAN, run),
                    Set::Katakana => output.push_bytes(&KATAKANA, run),
                    _ => output.push_ascii(run),
                }
                return run.len();
            }
        };
        output.push_malformed();
        malformed
    }
}

/// The bytes before the first shift or escape of ISO 2022.
pub(super) fn before_controls(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr3(0x0E, 0x0F, ESCAPE, bytes).unwrap_or(bytes.len())]
}

pub(super) static ROMAN: LazyLock<Box<ByteTable>> = LazyLock::new(|| {
    table(|byte| match byte {
        b'\\' => Some('¥'),
        b'~' => Some('‾'),
        _ => byte.is_ascii().then_some(byte.into()),
    })
});

pub(super) static KATAKANA: LazyLock<Box<ByteTable>> = LazyLock::new(|| {
    table(|byte| match byte {
        0x21..=0x5F => char::from_u32(0xFF61 - 0x21 + u32::from(byte)),
        _ => None,
    })
});

fn table(meaning: fn(u8) -> Option<char>) -> Box<ByteTable> {
    let character = |byte| meaning(byte as u8).unwrap_or(char::REPLACEMENT_CHARACTER);
    Box::new(ByteTable::new(std::array::from_fn(character)))
}
