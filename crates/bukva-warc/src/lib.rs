//! Streams web archives into correctly decoded text.
//!
//! [`Archive`] yields one [`Record`] after another. [`ParallelArchive`] does so with several threads,
//! and [`scan`] also runs your code on them. All read WARC and ARC, plain or compressed with gzip,
//! zstd or LZ4, alone or inside WACZ, and all carry on past damage.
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

mod arc;
pub mod coding;
mod frame;
mod header;
mod options;
mod page;
mod parallel;
mod record;
mod summary;
mod unpack;
mod zip;

use std::fmt;
use std::io::{self, Read};

use bukva::{Sniffer, Verdict};
use frame::Framer;
pub use options::{Options, StatusSet};
pub use page::{Headers, Page};
pub use parallel::{Batch, ParallelArchive, scan};
pub use record::{Damage, Offset, Problem, Record, Skip};
pub use summary::Summary;
use unpack::{Codec, Packing, Window};
use zip::{Origin, Parts};

/// The records of an archive, in order. An error comes from the input itself, or from a ZIP file
/// around the archive; damage to the archive is part of a [`Record`].
pub struct Archive<R> {
    framer: Framer<Parts<R>>,
    options: Options,
    unpacked: Vec<u8>,
}

impl<R: Read> Archive<R> {
    /// Starts reading, and finds out how the archive is compressed. The input needs no buffering.
    pub fn new(input: R, options: Options) -> io::Result<Self> {
        let (window, codec) = (Window::new(Parts::new(input)), Codec::new(&Packing::Plain)?);
        let framer = Framer::new(window, codec, Origin::Stored(0), options.max_page_size);
        let mut archive = Self { framer, options, unpacked: Vec::new() };
        archive.open_next_part()?;
        Ok(archive)
    }

    /// The next record, with its text as `decode` makes it from the page's bytes. This spares a
    /// caller that keeps text in some other form the way through UTF-8. [`Options::repair`] is
    /// then left to `decode`.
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
        self.prepare()?;
        let frame = self.framer.next_frame()?;
        Ok(frame.map(|frame| page::read(frame, &self.options, &mut self.unpacked, decode)))
    }

    fn next_text(&mut self) -> io::Result<Option<Record<'_>>> {
        self.prepare()?;
        let frame = self.framer.next_frame()?;
        Ok(frame.map(|frame| page::read_text(frame, &self.options, &mut self.unpacked)))
    }

    /// Frees the last page, and moves to a part that has a record left, if any has.
    fn prepare(&mut self) -> io::Result<()> {
        self.unpacked = Vec::new();
        while self.framer.has_ended()? && self.open_next_part()? {}
        Ok(())
    }

    fn open_next_part(&mut self) -> io::Result<bool> {
        match self.framer.stream.input().advance()? {
            Some(origin) => self.framer.reopen(origin).map(|()| true),
            None => Ok(false),
        }
    }
}

impl<R: Read> Iterator for Archive<R> {
    type Item = io::Result<Record<'static>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_text().transpose()?.map(Record::into_owned))
    }
}

impl<R> fmt::Debug for Archive<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Archive").field("options", &self.options).finish_non_exhaustive()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/archives.md")]
struct Manual;
