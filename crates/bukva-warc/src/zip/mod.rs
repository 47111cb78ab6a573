//! The archives in a WACZ or any other ZIP file, read in one pass.
//!
//! The input may be a pipe, so the entries are found by their local headers, and the directory at
//! the end is not used. Thus no byte is read twice, whatever that directory claims, and no name is
//! ever opened. The zip crate cannot do this for Browsertrix's files, whose sizes follow their data.

mod entry;

use std::io::{self, Read};

use entry::{Entry, LOCAL_HEADER};

use crate::Offset;
use crate::unpack::Window;

/// What may follow the last entry: the central directory, or its end if there are no entries.
const DIRECTORY: [&[u8]; 2] = [b"PK\x01\x02", b"PK\x05\x06"];

/// Where an archive lies in the input.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// Its bytes are there as they are, from this offset.
    Stored(u64),
    /// It is packed in the ZIP entry at this offset.
    Deflated(u64),
}

impl Origin {
    /// The place in the input of a place in the archive.
    pub(crate) fn locate(self, offset: Offset) -> Offset {
        match self {
            Self::Stored(start) => Offset { file: start + offset.file, ..offset },
            Self::Deflated(file) => Offset { file, unpacked: offset.file + offset.unpacked },
        }
    }

    fn of_inner(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Stored(start), Self::Stored(at)) => Self::Stored(start + at),
            (Self::Stored(start), Self::Deflated(at)) => Self::Deflated(start + at),
            (Self::Deflated(_), _) => self,
        }
    }
}

/// Reads as each archive of the input in turn. That is the input itself, unless it is a ZIP file.
/// There are two levels, since Browsertrix packs a collection as a WACZ of WACZ files.
pub(crate) struct Parts<R> {
    inner: Unzip<Unzip<R>>,
    outer_origin: Option<Origin>,
}

impl<R: Read> Parts<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { inner: Unzip::new(Unzip::new(input)), outer_origin: None }
    }

    /// Moves to the next archive.
    pub(crate) fn advance(&mut self) -> io::Result<Option<Origin>> {
        loop {
            if let Some(outer) = self.outer_origin
                && let Some(inner) = self.inner.advance()?
            {
                return Ok(Some(outer.of_inner(inner)));
            }
            self.outer_origin = self.inner.window.input.advance()?;
            if self.outer_origin.is_none() {
                return Ok(None);
            }
            self.inner.window.restart(0);
            self.inner.state = State::Start;
        }
    }
}

impl<R: Read> Read for Parts<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer)
    }
}

/// One level of [`Parts`].
struct Unzip<R> {
    window: Window<R>,
    state: State,
}

enum State {
    Start,
    NotZip,
    Entry(Box<Entry>),
    End,
}

impl<R: Read> Unzip<R> {
    fn new(input: R) -> Self {
        Self { window: Window::new(input), state: State::Start }
    }

    /// After an error there are no more archives.
    fn advance(&mut self) -> io::Result<Option<Origin>> {
        match std::mem::replace(&mut self.state, State::End) {
            State::Start if self.is_at(&[LOCAL_HEADER, DIRECTORY[1]])? => {
                let origin = self.next_archive()?;
                origin.map(Some).ok_or_else(|| invalid("the ZIP file holds no WARC or ARC file"))
            }
            State::Start => {
                self.state = State::NotZip;
                Ok(Some(Origin::Stored(0)))
            }
            State::Entry(mut entry) => {
                entry.finish(&mut self.window)?;
                self.next_archive()
            }
            State::NotZip | State::End => Ok(None),
        }
    }

    fn next_archive(&mut self) -> io::Result<Option<Origin>> {
        while !self.is_at(&DIRECTORY)? {
            let mut entry = Entry::parse(&mut self.window)?;
            if is_archive_name(&entry.name) {
                let origin = entry.open()?;
                self.state = State::Entry(Box::new(entry));
                return Ok(Some(origin));
            }
            entry.finish(&mut self.window)?;
        }
        Ok(None)
    }

    fn is_at(&mut self, signatures: &[&[u8]]) -> io::Result<bool> {
        self.window.fill(LOCAL_HEADER.len())?;
        Ok(signatures.iter().any(|signature| self.window.bytes().starts_with(signature)))
    }
}

impl<R: Read> Read for Unzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.state {
            State::NotZip => self.window.read(buffer),
            State::Entry(entry) => entry.read(&mut self.window, buffer),
            State::Start | State::End => Ok(0),
        }
    }
}

fn is_archive_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    let is_packing = |extension: &&str| matches!(*extension, "gz" | "zst" | "lz4" | "open");
    let extension = name.rsplit('.').find(|extension| !is_packing(extension));
    // macOS adds `._name` beside each file that it packs.
    matches!(extension, Some("warc" | "arc" | "wet" | "wacz")) && !name.starts_with('.')
}

fn invalid(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}
