//! The part of an input that is kept for the guess. Callers may feed gigabytes.

use bukva::Sniffer;

use crate::search::find;

/// How much of an ASCII start is kept, for its declarations and escape sequences.
const HEAD: usize = 1 << 20;
const LIMIT: usize = HEAD + Sniffer::DEFAULT_WINDOW;

#[derive(Default)]
pub(crate) struct Sample {
    bytes: Vec<u8>,
    has_non_ascii: bool,
}

impl Sample {
    pub(crate) fn push(&mut self, mut bytes: &[u8]) {
        if !self.has_non_ascii {
            let length = find(bytes, |byte| !byte.is_ascii()).unwrap_or(bytes.len());
            self.keep(&bytes[..length], HEAD);
            bytes = &bytes[length..];
            self.has_non_ascii = !bytes.is_empty();
        }
        if self.has_non_ascii {
            self.keep(bytes, LIMIT);
        }
    }

    fn keep(&mut self, bytes: &[u8], limit: usize) {
        self.bytes.extend_from_slice(&bytes[..bytes.len().min(limit - self.bytes.len())]);
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_after_a_long_ascii_start_is_kept_up_to_the_limit() {
        let input = [vec![b'a'; 2 * LIMIT], vec![0xe0; 2 * LIMIT]].concat();
        for size in [65_521, input.len()] {
            let mut sample = Sample::default();
            input.chunks(size).for_each(|piece| sample.push(piece));
            assert!(sample.bytes() == &input[2 * LIMIT - HEAD..][..LIMIT]);
        }
    }
}
