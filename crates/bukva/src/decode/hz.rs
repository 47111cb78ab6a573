//! HZ: ASCII, with runs of GB 2312 between `~{` and `~}` (RFC 1843).

use super::character_set::CharacterSet;
use super::scheme::Output;

#[derive(Clone, Default)]
pub(super) struct Hz {
    in_chinese: bool,
}

impl Hz {
    /// Returns how many bytes it read.
    pub fn decode(&mut self, bytes: &[u8], output: &mut Output) -> usize {
        let mut rest = bytes;
        loop {
            let read = match (self.in_chinese, rest) {
                (_, [] | [b'~']) | (false, [b'~', b'\r']) | (true, [b'!'..=b'}']) => break,
                (_, [b'~', switch @ (b'{' | b'}'), ..]) => {
                    self.in_chinese = *switch == b'{';
                    2
                }
                (false, [b'~', b'~', ..]) => {
                    output.text.push('~');
                    2
                }
                // A long line was folded here.
                (false, [b'~', b'\n', ..]) => 2,
                (false, [b'~', b'\r', b'\n', ..]) => 3,
                (false, [..b'~' | 0x7F.., ..]) => {
                    let length = memchr::memchr(b'~', rest).unwrap_or(rest.len());
                    output.push_ascii(&rest[..length]);
                    length
                }
                (true, [b'!'..=b'}', b'!'..=b'~', ..]) => {
                    output.push_cells(CharacterSet::Gb2312, b'}', rest)
                }
                // Every line starts in ASCII, so a lost `~}` spoils one line only.
                (true, [b'\r' | b'\n', ..]) => {
                    output.push_malformed();
                    self.in_chinese = false;
                    0
                }
                _ => {
                    output.push_malformed();
                    1
                }
            };
            rest = &rest[read..];
        }
        bytes.len() - rest.len()
    }
}
