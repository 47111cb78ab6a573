//! Encodings whose characters are one byte, or a lead byte and one more.

mod meaning;
mod vector;

use std::ops::RangeInclusive;

use meaning::Meaning;
pub(crate) use meaning::Memo;

use super::dispatch;
use super::writer::Writer;

/// A double-byte encoding. The fields are private, as the kernels' soundness rests on them.
pub(crate) struct PairTable {
    /// The bytes that start a pair, none of them ASCII.
    leads: [RangeInclusive<u8>; 2],
    memo: &'static Memo,
    /// The character that a sequence of one or two bytes starts with, or `None` if it is rare.
    learn: fn(&[u8]) -> Option<char>,
}

/// How far a kernel got.
#[derive(Default)]
pub(crate) struct Progress {
    pub read: usize,
    pub malformed: usize,
}

impl PairTable {
    /// # Panics
    /// If a range of `leads` is empty or reaches into ASCII. In a static, that fails the build.
    pub const fn new(
        leads: [RangeInclusive<u8>; 2],
        memo: &'static Memo,
        learn: fn(&[u8]) -> Option<char>,
    ) -> Self {
        let [first, second] = &leads;
        assert!(!first.start().is_ascii() && *first.start() <= *first.end());
        assert!(!second.start().is_ascii() && *second.start() <= *second.end());
        Self { leads, memo, learn }
    }

    /// Appends the text of `bytes`, up to a rare sequence or a last byte that is not ASCII.
    pub fn decode(&self, bytes: &[u8], text: &mut String) -> Progress {
        dispatch!(simd => vector::decode(simd, self, bytes, text), else self.plain(bytes, text))
    }

    /// Appends the text of the pairs that `bytes` start with, in the seven-bit form of ISO 2022.
    pub fn decode_seven_bit(&self, bytes: &[u8], last_lead: u8, text: &mut String) -> Progress {
        let mut writer = Writer::new(text, bytes.len());
        let mut progress = Progress::default();
        for &[lead, trail] in bytes.as_chunks().0 {
            if !(0x21..=last_lead).contains(&lead) || !(0x21..=0x7E).contains(&trail) {
                break;
            }
            // SAFETY: three bytes at most for each two.
            progress.malformed +=
                unsafe { self.meaning([lead | 0x80, trail | 0x80]).put(&mut writer) };
            progress.read += 2;
        }
        // SAFETY: whole characters were written.
        unsafe { writer.finish() };
        progress
    }

    pub fn is_lead(&self, byte: u8) -> bool {
        self.leads.iter().any(|leads| leads.contains(&byte))
    }

    #[inline(always)]
    fn meaning(&self, pair: [u8; 2]) -> Meaning {
        match self.memo.get(pair) {
            Meaning::UNKNOWN => self.learn(pair),
            known => known,
        }
    }

    #[cold]
    #[inline(never)]
    fn learn(&self, pair: [u8; 2]) -> Meaning {
        let is_lead = self.is_lead(pair[0]);
        let meaning = match (self.learn)(&pair[..1 + usize::from(is_lead)]) {
            // After a malformed lead, an ASCII byte is read again.
            Some(char::REPLACEMENT_CHARACTER) if pair[1].is_ascii() => {
                Meaning::new(char::REPLACEMENT_CHARACTER, false)
            }
            Some(character @ ..='\u{ffff}') => Meaning::new(character, is_lead),
            _ => Meaning::RARE,
        };
        self.memo.set(pair, meaning);
        meaning
    }

    fn plain(&self, bytes: &[u8], text: &mut String) -> Progress {
        let mut writer = Writer::new(text, bytes.len());
        let (mut read, mut malformed) = (0, 0);
        // SAFETY: each step reads a byte or more, and writes whole characters, three bytes at most
        // for each that it read.
        unsafe {
            while let Some(&byte) = bytes.get(read) {
                if byte.is_ascii() {
                    while let Some(word) = bytes[read..].first_chunk::<16>()
                        && word.is_ascii()
                    {
                        writer.put(word, word.len());
                        read += word.len();
                    }
                    while let Some(&byte @ ..0x80) = bytes.get(read) {
                        writer.put(&[byte], 1);
                        read += 1;
                    }
                    continue;
                }
                let Some(&next) = bytes.get(read + 1) else { break };
                let meaning = self.meaning([byte, next]);
                if meaning.is_common() {
                    writer.put(&meaning.utf8(), 3);
                    read += 2;
                    continue;
                }
                if meaning == Meaning::RARE {
                    break;
                }
                malformed += meaning.put(&mut writer);
                read += meaning.bytes_in();
            }
            writer.finish();
        }
        Progress { read, malformed }
    }
}

#[test]
#[should_panic = "is_ascii"]
fn a_table_with_an_ascii_lead_is_refused() {
    static MEMO: Memo = Memo::new();
    PairTable::new([0x7F..=0xA0, 0xA1..=0xFE], &MEMO, |_| None);
}
