//! The body that the layer sends: what it read ahead, and then the rest.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bukva::declaration::relabel_as_utf8;
use bukva::{Kind, Stream};
use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};

use super::headers::remove_digests;
use super::lookahead::{Item, Lookahead};

/// The most that is decoded at once, so that one huge frame neither fills memory nor holds a thread.
const PIECE: usize = 128 * 1024;

/// The body of a response that has been through a [`CharsetLayer`](crate::CharsetLayer).
pub struct CharsetBody<B: Body> {
    /// What is to be sent next, as it is.
    ready: Bytes,
    /// What has been read, and is yet to be transcoded.
    held: Bytes,
    rest: Option<Pin<Box<B>>>,
    /// The trailers or the error that came after the data.
    last: Option<Item<B>>,
    transcoder: Option<Box<Stream>>,
    /// Whether the bytes are no longer those that a digest in the trailers is of.
    is_rewritten: bool,
}

impl<B: Body<Data = Bytes>> CharsetBody<B> {
    /// No content, as in the answer to a HEAD.
    pub(super) fn absent() -> Self {
        let (ready, held) = Default::default();
        Self { ready, held, rest: None, last: None, transcoder: None, is_rewritten: false }
    }

    pub(super) fn untouched(body: B) -> Self {
        Self { rest: Some(Box::pin(body)), ..Self::absent() }
    }

    pub(super) fn resumed(window: Lookahead<B>) -> Self {
        Self { ready: window.start, rest: window.rest, last: window.last, ..Self::absent() }
    }

    /// Sends `text` in place of a body that has been read to its end.
    pub(super) fn replaced(window: Lookahead<B>, text: String) -> Self {
        Self { ready: text.into(), is_rewritten: true, ..Self::resumed(window) }
    }

    /// Sends the body through `stream`, which settles on the window's evidence alone.
    pub(super) fn transcoded(window: Lookahead<B>, mut stream: Stream, kind: Kind) -> Self {
        let mut start = transcode(&mut stream, window.evidence());
        if kind == Kind::Xml {
            start = relabel_as_utf8(&start, kind).into_owned();
        }
        let ready = start.into();
        let held = window.start.slice(window.evidence().len()..);
        let transcoder = Some(Box::new(stream));
        Self { ready, held, transcoder, is_rewritten: true, ..Self::resumed(window) }
    }

    fn take_last(&mut self) -> Option<Item<B>> {
        let mut last = self.last.take()?;
        if self.is_rewritten
            && let Some(trailers) = last.as_mut().ok().and_then(Frame::trailers_mut)
        {
            remove_digests(trailers);
        }
        Some(last)
    }
}

impl<B: Body> fmt::Debug for CharsetBody<B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut body = formatter.debug_struct("CharsetBody");
        body.field("is_rewritten", &self.is_rewritten).finish_non_exhaustive()
    }
}

// A stream fails only on a prohibited encoding, and for that the layer starts none.
fn transcode(stream: &mut Stream, bytes: &[u8]) -> String {
    let mut text = String::new();
    stream.push(bytes, &mut text).and_then(|()| stream.flush(&mut text)).unwrap_or_default();
    text
}

fn finish(stream: Stream) -> Bytes {
    let mut text = String::new();
    stream.finish(&mut text).map(drop).unwrap_or_default();
    text.into()
}

// The inner body is pinned in its box, and nothing else is ever pinned.
impl<B: Body> Unpin for CharsetBody<B> {}

impl<B: Body<Data = Bytes>> Body for CharsetBody<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Item<B>>> {
        let this = self.get_mut();
        while this.ready.is_empty() {
            if !this.held.is_empty() {
                this.ready = match &mut this.transcoder {
                    Some(stream) => {
                        transcode(stream, &this.held.split_to(this.held.len().min(PIECE))).into()
                    }
                    None => std::mem::take(&mut this.held),
                };
            } else if let Some(rest) = &mut this.rest {
                match ready!(rest.as_mut().poll_frame(context)) {
                    Some(Ok(frame)) if frame.is_data() => {
                        this.held = frame.into_data().unwrap_or_default();
                    }
                    last => (this.last, this.rest) = (last, None),
                }
            } else if let Some(stream) = this.transcoder.take() {
                this.ready = finish(*stream);
            } else {
                return Poll::Ready(this.take_last());
            }
        }
        Poll::Ready(Some(Ok(Frame::data(std::mem::take(&mut this.ready)))))
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_empty()
            && self.last.is_none()
            && self.transcoder.is_none()
            && self.rest.as_ref().is_none_or(|rest| rest.is_end_stream())
    }

    fn size_hint(&self) -> SizeHint {
        // With no body left to ask, a length could misstate a HEAD, drop trailers or hide an error.
        match (&self.rest, &self.transcoder) {
            (Some(rest), None) => rest.size_hint() + SizeHint::with_exact(self.ready.len() as u64),
            _ => SizeHint::default(),
        }
    }
}
