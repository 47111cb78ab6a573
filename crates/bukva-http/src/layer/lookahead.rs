//! Reading the start of a body ahead of its headers.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use http_body::{Body, Frame};

/// How much is judged, from the first byte that is not ASCII.
const EVIDENCE: usize = 64 * 1024;
/// How much is judged in all, however late that byte comes.
const LIMIT: usize = 1024 * 1024;

/// What a body yields.
pub(super) type Item<B> = Result<Frame<Bytes>, <B as Body>::Error>;

/// A body whose start has been read.
pub(super) struct Lookahead<B: Body> {
    /// All the data that was read, which may go past the window's end.
    pub start: Bytes,
    /// The trailers or the error that came after it, if one did.
    pub last: Option<Item<B>>,
    /// The body, unless it has ended.
    pub rest: Option<Pin<Box<B>>>,
    /// Whether `start` is the whole content.
    pub is_whole: bool,
    first_non_ascii: Option<usize>,
}

impl<B: Body<Data = Bytes>> Lookahead<B> {
    /// Reads until the window is full or the body ends. A body of unknown `length` may be a live
    /// stream, so it gets no longer than `patience`.
    pub async fn read(body: B, length: Option<u64>, patience: Duration) -> Self {
        let length = length.or(body.size_hint().exact());
        let rest = Some(Box::pin(body));
        let mut window =
            Self { start: Bytes::new(), last: None, rest, is_whole: false, first_non_ascii: None };
        match length {
            Some(_) => window.fill(length).await,
            None => tokio::time::timeout(patience, window.fill(None)).await.unwrap_or_default(),
        }
        window
    }

    /// The bytes to judge, which do not depend on how the body was cut into frames.
    pub fn evidence(&self) -> &[u8] {
        const LONGEST_CHARACTER: usize = 4;
        let end = self.start.len().min(self.end());
        match self.first_non_ascii {
            // Half of one character, with no other to go by, would pass for a legacy letter.
            Some(first) if !self.is_whole && first + LONGEST_CHARACTER > end => {
                &self.start[..first.min(end)]
            }
            _ => &self.start[..end],
        }
    }

    fn end(&self) -> usize {
        self.first_non_ascii.map_or(LIMIT, |first| LIMIT.min(first + EVIDENCE))
    }

    async fn fill(&mut self, length: Option<u64>) {
        while self.start.len() <= self.end() {
            self.is_whole = length == Some(self.start.len() as u64);
            let Some(body) = self.rest.as_mut().filter(|_| !self.is_whole) else { return };
            match poll_fn(|context| body.as_mut().poll_frame(context)).await {
                Some(Ok(frame)) if frame.is_data() => {
                    self.append(frame.into_data().unwrap_or_default());
                }
                last => {
                    self.is_whole = !matches!(last, Some(Err(_)));
                    (self.last, self.rest) = (last, None);
                    return;
                }
            }
        }
    }

    fn append(&mut self, data: Bytes) {
        if self.first_non_ascii.is_none() {
            let judged = &data[..data.len().min(LIMIT)];
            self.first_non_ascii = first_non_ascii(judged).map(|at| self.start.len() + at);
        }
        self.start = if self.start.is_empty() {
            data
        } else {
            // After the first time the buffer is ours alone, so it grows in place.
            let mut joined = BytesMut::from(std::mem::take(&mut self.start));
            joined.extend_from_slice(&data);
            joined.freeze()
        };
    }
}

fn first_non_ascii(bytes: &[u8]) -> Option<usize> {
    const BLOCK: usize = 256;
    let block = bytes.chunks(BLOCK).position(|block| !block.is_ascii())? * BLOCK;
    Some(block + bytes[block..].iter().position(|byte| !byte.is_ascii())?)
}
