//! Writes UTF-7 (RFC 2152): plain ASCII, and runs of UTF-16 in Base64 between `+` and `-`.

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[derive(Default)]
pub(super) struct Utf7 {
    is_in_run: bool,
    /// The low `bit_count` bits are not written yet.
    bits: u32,
    bit_count: u32,
}

impl Utf7 {
    pub fn write(&mut self, text: &str, bytes: &mut Vec<u8>) {
        for unit in text.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ (b'\t' | b'\n' | b'\r' | b' '..=b'[' | b']'..=b'}')) => {
                    self.close(bytes);
                    bytes.push(byte);
                    if byte == b'+' {
                        bytes.push(b'-');
                    }
                }
                _ => self.write_in_run(unit, bytes),
            }
        }
    }

    fn write_in_run(&mut self, unit: u16, bytes: &mut Vec<u8>) {
        if !self.is_in_run {
            bytes.push(b'+');
            self.is_in_run = true;
        }
        self.bits = self.bits << 16 | u32::from(unit);
        self.bit_count += 16;
        while self.bit_count >= 6 {
            self.bit_count -= 6;
            bytes.push(BASE64[(self.bits >> self.bit_count) as usize & 63]);
        }
    }

    /// Ends the run of Base64, if one is open.
    pub fn close(&mut self, bytes: &mut Vec<u8>) {
        if self.bit_count > 0 {
            bytes.push(BASE64[(self.bits << (6 - self.bit_count)) as usize & 63]);
        }
        if self.is_in_run {
            bytes.push(b'-');
        }
        *self = Self::default();
    }
}
