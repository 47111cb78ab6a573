//! Reading a file in blocks.
//!
//! Reads are made on the runtime's own threads, as nginx makes them. Most come from the page cache,
//! and a trip to another thread costs more than all the rest of a small response.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::SystemTime;

use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};

/// The most that is read at once.
pub(super) const BLOCK: u64 = 256 * 1024;

/// What tells one content of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Version {
    pub length: u64,
    pub modified: SystemTime,
}

/// An open file, with its first block. Most pages have no other.
#[derive(Debug)]
pub(super) struct Opened {
    file: File,
    pub version: Version,
    pub start: Bytes,
}

impl Opened {
    pub fn new(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let version = Version { length: metadata.len(), modified: metadata.modified()? };
        let start = read_block(&mut file, version.length)?;
        Ok(Self { file, version, start })
    }

    pub fn is_whole(&self) -> bool {
        self.start.len() as u64 == self.version.length
    }

    /// The first block of `range`.
    pub fn block(&mut self, range: Range<u64>) -> io::Result<Bytes> {
        self.file.seek(SeekFrom::Start(range.start))?;
        read_block(&mut self.file, range.end - range.start)
    }

    pub fn into_body(mut self, range: Range<u64>) -> FileBody {
        let start = std::mem::take(&mut self.start);
        let within_start = |offset: u64| offset.min(start.len() as u64) as usize;
        let ready = start.slice(within_start(range.start)..within_start(range.end));
        let unread = range.start + ready.len() as u64..range.end;
        FileBody { ready, file: (!unread.is_empty()).then_some(self), unread }
    }
}

/// Fails if the file has shrunk, as its length has been promised to the client.
fn read_block(file: &mut File, remaining: u64) -> io::Result<Bytes> {
    let mut block = vec![0; remaining.min(BLOCK) as usize];
    file.read_exact(&mut block)?;
    Ok(block.into())
}

/// The body of a [`Folder`](super::Folder)'s response.
#[derive(Debug, Default)]
pub struct FileBody {
    ready: Bytes,
    /// The part of the file that is to follow.
    unread: Range<u64>,
    file: Option<Opened>,
}

impl FileBody {
    pub(super) fn text(text: String) -> Self {
        Self { ready: text.into(), ..Self::default() }
    }
}

impl Body for FileBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let Self { ready, unread, file } = self.get_mut();
        let mut data = std::mem::take(ready);
        if data.is_empty()
            && !unread.is_empty()
            && let Some(file) = file
        {
            data = file.block(unread.clone())?;
            unread.start += data.len() as u64;
        }
        Poll::Ready((!data.is_empty()).then(|| Ok(Frame::data(data))))
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_empty() && self.unread.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.ready.len() as u64 + (self.unread.end - self.unread.start))
    }
}
