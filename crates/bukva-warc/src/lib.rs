//! Streams web archives into correctly decoded text.
//!
//! [`Archive`] yields one [`Record`] after another, and [`scan`] does the same work on several
//! threads. Both read WARC 1.0 and 1.1, plain or compressed with gzip or zstd, and both carry on
//! past damage.
//!
//! ```
//! use bukva_warc::{Archive, Options};
//!
//! let warc: &[u8] = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 5\r\n\
//!     Content-Type: text/html; charset=windows-1251\r\n\r\n\xe1\xf3\xea\xe2\xe0\r\n\r\n";
//! let records = Archive::new(warc, Options::default())?.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(records[0].page.as_ref().unwrap().text, "буква");
//! # Ok::<(), std::io::Error>(())
//! ```

pub mod coding;
mod frame;
mod header;
mod page;
mod parallel;
mod record;
mod summary;
mod unpack;

use std::io::{self, Read};

use bukva::{Policy, Sniffer, Verdict};
use frame::Framer;
pub use page::Page;
pub use parallel::{Batch, scan};
pub use record::{Damage, Offset, Problem, Record, Skip};
pub use summary::Summary;
use unpack::{Codec, Packing, Window};

/// Which pages to read, and how.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether plain text, XML, CSS, JSON and scripts count as pages, besides HTML.
    pub all_text: bool,
    /// Pages with more bytes than this, packed or unpacked, are skipped.
    pub max_page_size: usize,
    /// How far to believe what a page declares.
    pub policy: Policy,
}

impl Default for Options {
    fn default() -> Self {
        Self { all_text: false, max_page_size: 64 << 20, policy: Policy::Recover }
    }
}

/// The records of an archive, in order. An error comes from the input itself; damage to the archive
/// is part of a [`Record`].
pub struct Archive<R> {
    framer: Framer<R>,
    options: Options,
    unpacked: Vec<u8>,
}

impl<R: Read> Archive<R> {
    /// Starts reading, and finds out how the archive is compressed. The input needs no buffering.
    pub fn new(input: R, options: Options) -> io::Result<Self> {
        let mut window = Window::new(input);
        let codec = Codec::new(&Packing::detect(&mut window)?)?;
        let framer = Framer::new(window, codec, options.max_page_size);
        Ok(Self { framer, options, unpacked: Vec::new() })
    }

    /// The next record, with its text as `decode` makes it from the page's bytes. This spares a
    /// caller that keeps text in some other form the way through UTF-8.
    ///
    /// ```
    /// # let warc: &[u8] = b"WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 3\r\n\r\n<p>\r\n\r\n";
    /// let mut archive = bukva_warc::Archive::new(warc, Default::default())?;
    /// let record = archive.next_with(|sniffer, bytes| Ok((bytes, sniffer.sniff(bytes))))?;
    /// assert_eq!(record.unwrap().page.unwrap().text, b"<p>");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn next_with<'a, Text>(
        &'a mut self,
        decode: impl FnOnce(&Sniffer, &'a [u8]) -> Result<(Text, Verdict), bukva::Error>,
    ) -> io::Result<Option<Record<'a, Text>>> {
        self.unpacked = Vec::new();
        let frame = self.framer.next_frame()?;
        Ok(frame.map(|frame| page::read(frame, &self.options, &mut self.unpacked, decode)))
    }
}

impl<R: Read> Iterator for Archive<R> {
    type Item = io::Result<Record<'static>>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.next_with(page::to_utf8).transpose()?;
        Some(record.map(|record| Record { page: record.page.map(Page::into_owned), ..record }))
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/archives.md")]
struct Manual;
