//! ISO-2022-KR: ASCII, with runs of KS X 1001 between shift-out and shift-in (RFC 1557).

use super::double_byte::EUC_KR;
use super::scheme::Output;

const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;
const ESCAPE: u8 = 0x1B;

/// Announces KS X 1001. No other set can be announced, so text that lacks it is read the same.
const DESIGNATION: &[u8] = b"\x1b$)C";

#[derive(Clone, Default)]
pub(super) struct Iso2022Kr {
    in_korean: bool,
}

impl Iso2022Kr {
    /// Returns how many bytes it read.
    pub fn decode(&mut self, bytes: &[u8], output: &mut Output) -> usize {
        let mut rest = bytes;
        loop {
            let read = match (self.in_korean, rest) {
                _ if rest.starts_with(DESIGNATION) => DESIGNATION.len(),
                (_, [] | [ESCAPE] | [ESCAPE, b'$'] | [ESCAPE, b'$', b')']) => break,
                (true, [b'!'..=b'~']) => break,
                (_, [shift @ (SHIFT_OUT | SHIFT_IN), ..]) => {
                    self.in_korean = *shift == SHIFT_OUT;
                    1
                }
                (true, [b'!'..=b'~', b'!'..=b'~', ..]) => output.push_pairs(&EUC_KR, b'~', rest),
                // Every line starts in ASCII.
                (true, [b'\r' | b'\n', ..]) => {
                    self.in_korean = false;
                    0
                }
                (true, [space @ (b' ' | b'\t'), ..]) => {
                    output.text.push(char::from(*space));
                    1
                }
                (true, _) | (false, [ESCAPE, ..]) => {
                    output.push_malformed();
                    1
                }
                (false, _) => {
                    let ascii = super::iso_2022_jp::before_controls(rest);
                    output.push_ascii(ascii);
                    ascii.len()
                }
            };
            rest = &rest[read..];
        }
        bytes.len() - rest.len()
    }
}
