//! UTF-7: ASCII, with runs of UTF-16 in Base64 after a `+` (RFC 2152).
//!
//! A byte order mark at the start is dropped here. It shares a byte with the next character, so a
//! caller could not cut it off.

use super::scheme::Output;

#[derive(Clone, Default)]
pub(super) struct Utf7 {
    run: Option<Run>,
    has_started: bool,
}

/// A run of Base64 that is being read.
#[derive(Clone, Default)]
struct Run {
    has_digits: bool,
    /// Whether the next unit is the first of the text.
    is_at_start: bool,
    /// The `bit_count` bits that do not yet make a unit.
    bits: u32,
    bit_count: u32,
    leading_surrogate: Option<u32>,
}

impl Utf7 {
    pub fn decode(&mut self, mut bytes: &[u8], output: &mut Output) {
        while let Some((&byte, rest)) = bytes.split_first() {
            let Some(run) = &mut self.run else {
                let plus = memchr::memchr(b'+', bytes);
                output.push_ascii(&bytes[..plus.unwrap_or(bytes.len())]);
                let is_at_start =
                    !std::mem::replace(&mut self.has_started, true) && plus == Some(0);
                let Some(plus) = plus else { return };
                self.run = Some(Run { is_at_start, ..Run::default() });
                bytes = &bytes[plus + 1..];
                continue;
            };
            match DIGITS[usize::from(byte)] {
                Some(digit) => run.push(digit, output),
                None if byte == b'-' && !run.has_digits => {
                    output.text.push('+');
                    self.run = None;
                }
                None => {
                    self.finish(output);
                    // Any other byte ends the run and is text as well.
                    if byte != b'-' {
                        continue;
                    }
                }
            }
            bytes = rest;
        }
    }

    /// Ends the run, if one is open. All that may be left of it is a few bits of zero padding.
    pub fn finish(&mut self, output: &mut Output) {
        if let Some(run) = self.run.take()
            && (!run.has_digits
                || run.bit_count >= 6
                || run.bits != 0
                || run.leading_surrogate.is_some())
        {
            output.push_malformed();
        }
    }
}

impl Run {
    fn push(&mut self, digit: u8, output: &mut Output) {
        self.has_digits = true;
        self.bits = self.bits << 6 | u32::from(digit);
        self.bit_count += 6;
        if self.bit_count < 16 {
            return;
        }
        self.bit_count -= 16;
        let unit = self.bits >> self.bit_count;
        self.bits &= (1 << self.bit_count) - 1;
        if std::mem::take(&mut self.is_at_start) && unit == 0xFEFF {
            return;
        }
        if let Some(leading) = self.leading_surrogate.take() {
            if (0xDC00..0xE000).contains(&unit) {
                return output.push_code_point(0x10000 + ((leading & 0x3FF) << 10 | unit & 0x3FF));
            }
            output.push_malformed();
        }
        match unit {
            0xD800..0xDC00 => self.leading_surrogate = Some(unit),
            _ => output.push_code_point(unit),
        }
    }
}

static DIGITS: [Option<u8>; 256] = {
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut digits = [None; 256];
    let mut value = 0;
    while value < alphabet.len() {
        digits[alphabet[value] as usize] = Some(value as u8);
        value += 1;
    }
    digits
};
