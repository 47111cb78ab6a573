//! A [`Stream`] behind `std::io`'s traits.

use std::io::{self, BufRead, Read};

use super::stream::Occasion;
use super::{Sniffer, Stream, Verdict};

/// Reads a page's bytes from another reader, and gives its text as UTF-8.
///
/// A prohibited encoding is an error of kind `InvalidData` that holds a [`crate::Error`].
///
/// ```
/// use std::io::Read;
///
/// let mut reader = bukva::Sniffer::new().reader(&b"<meta charset=latin1>caf\xe9"[..]);
/// let mut text = String::new();
/// reader.read_to_string(&mut text)?;
/// assert!(text.ends_with("café"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Reader<R> {
    source: R,
    /// The stream until the source ends, and then the verdict.
    stream: Option<Stream>,
    verdict: Option<Verdict>,
    occasion: Occasion,
    text: String,
    consumed: usize,
}

impl Sniffer {
    /// Wraps a source of bytes.
    pub fn reader<R: Read>(&self, source: R) -> Reader<R> {
        let stream = Some(self.stream());
        Reader {
            source,
            stream,
            verdict: None,
            occasion: Occasion::Push,
            text: String::new(),
            consumed: 0,
        }
    }
}

impl<R> Reader<R> {
    /// The verdict, once the encoding is known. It is final when the text has ended.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.stream.as_ref().map_or(self.verdict.as_ref(), Stream::verdict)
    }
}

impl<R: Read> Reader<R> {
    /// The next piece of the text, or `None` at its end. This saves checking that it is UTF-8.
    ///
    /// # Errors
    /// As for `Read::read`.
    pub fn next_piece(&mut self) -> io::Result<Option<&str>> {
        self.fill_buf()?;
        let start = std::mem::replace(&mut self.consumed, self.text.len());
        Ok((start < self.text.len()).then(|| &self.text[self.text.floor_char_boundary(start)..]))
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len()
            && let Some(stream) = &mut self.stream
        {
            self.text.clear();
            self.consumed = 0;
            if stream.step(self.occasion, &mut self.text) {
                continue;
            }
            stream.permit().map_err(invalid_data)?;
            if self.occasion == Occasion::End {
                self.verdict = self.stream.take().map(|it| it.conclude(&mut self.text));
                break;
            }
            match stream.held.read_from(&mut self.source) {
                Ok(0) => self.occasion = Occasion::End,
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, length: usize) {
        self.consumed = self.text.len().min(self.consumed + length);
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

fn invalid_data(error: crate::Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}
