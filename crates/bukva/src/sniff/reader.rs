//! A [`Stream`] behind `std::io`'s traits.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use super::stream::Trigger;
use super::transcoder::BLOCK;
use super::{Sniffer, Stream, Verdict, mixed};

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
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    /// The stream until the source ends, and then the verdict.
    stream: Option<Stream>,
    verdict: Option<Verdict>,
    trigger: Trigger,
    text: String,
    consumed: usize,
    /// Gathers evidence from the rest of a source that can seek.
    read_ahead: Option<ReadAhead<R>>,
}

type ReadAhead<R> = fn(&mut R) -> io::Result<Vec<u8>>;

impl Sniffer {
    /// Wraps a source of bytes.
    pub fn reader<R: Read>(&self, source: R) -> Reader<R> {
        let stream = Some(self.stream());
        Reader {
            source,
            stream,
            verdict: None,
            trigger: Trigger::Push,
            text: String::new(),
            consumed: 0,
            read_ahead: None,
        }
    }

    /// Wraps a file, or another source that can seek. If the window has little legacy text, this
    /// reads ahead for more before it decides, as one call would.
    pub fn seekable_reader<R: Read + Seek>(&self, source: R) -> Reader<R> {
        Reader { read_ahead: Some(later_lines), ..self.reader(source) }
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
            if let Some(read_ahead) = self.read_ahead.take_if(|_| stream.lacks_evidence()) {
                stream.later_lines = read_ahead(&mut self.source)?;
            }
            if stream.step(self.trigger, &mut self.text) {
                continue;
            }
            stream.permit().map_err(invalid_data)?;
            if self.trigger == Trigger::End {
                self.verdict = self.stream.take().map(|stream| stream.conclude(&mut self.text));
                break;
            }
            match stream.held.read_from(&mut self.source) {
                Ok(0) => self.trigger = Trigger::End,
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

/// About a block of the next non-ASCII lines of `source`, which is left where it was.
fn later_lines<R: Read + Seek>(source: &mut R) -> io::Result<Vec<u8>> {
    // A pipe can be opened as a file, but cannot seek.
    let Ok(position) = source.stream_position() else { return Ok(Vec::new()) };
    let (mut lines, mut block) = (Vec::new(), Vec::with_capacity(BLOCK));
    while lines.len() < BLOCK && source.take(BLOCK as u64).read_to_end(&mut block)? > 0 {
        for line in mixed::non_ascii_lines(&block) {
            lines.push(b'\n');
            lines.extend_from_slice(&block[line]);
        }
        block.clear();
    }
    source.seek(SeekFrom::Start(position))?;
    Ok(lines)
}

fn invalid_data(error: crate::Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}
