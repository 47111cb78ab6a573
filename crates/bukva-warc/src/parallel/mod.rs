//! One archive on many threads, with the output in order.
//!
//! The main thread reads as [`Archive`] does, and has the last word. Workers run ahead of it on
//! chunks that seem to hold whole records. When it finds a record at the very start of a chunk that
//! a worker read without trouble, it takes the worker's output and skips the chunk. Otherwise it
//! finds the records itself, as it must in a file of one gzip member, and the workers only decode.

mod batch;
mod feed;
mod queue;
mod worker;

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

pub use batch::Batch;
use batch::{Render, Sink, Spool};
use feed::{CHUNK_SIZE, Feed};
use queue::Queue;
use worker::Workers;

use crate::frame::Framer;
use crate::unpack::{Codec, Packing, Window};
use crate::{Options, Page};

/// One thread cuts and delivers for all, and cannot keep more than these busy.
const MAX_THREADS: usize = 256;

/// Reads an archive on `threads` threads, or 256 at most. Each page goes through `render` on any of
/// them, and the results reach `sink` on the caller's thread, in the archive's order.
///
/// ```no_run
/// use std::io::Write;
/// use bukva_warc::{Options, scan};
///
/// let input = std::fs::File::open("crawl.warc.gz")?;
/// let threads = std::thread::available_parallelism()?;
/// scan(input, Options::default(), threads, |page, to| page.write_json(to), |batch| {
///     std::io::stdout().write_all(&batch.output)
/// })?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn scan(
    mut input: impl Read,
    options: Options,
    threads: NonZeroUsize,
    render: impl Fn(&Page, &mut dyn Write) -> io::Result<()> + Sync,
    mut sink: impl FnMut(&Batch) -> io::Result<()>,
) -> io::Result<()> {
    if threads.get() == 1 {
        return scan_here(Window::new(&mut input), options, &render, &mut sink);
    }
    let mut input = UntilError { input: &mut input, error: None };
    let mut window = Window::new(&mut input as &mut dyn Read);
    if window.fill(CHUNK_SIZE)? {
        scan_on_threads(window, options, threads.get().min(MAX_THREADS), &render, &mut sink)?;
    } else {
        scan_here(window, options, &render, &mut sink)?;
    }
    input.error.map_or(Ok(()), Err)
}

fn scan_here(
    mut window: Window<&mut dyn Read>,
    options: Options,
    render: Render,
    sink: Sink,
) -> io::Result<()> {
    let codec = Codec::new(&Packing::detect(&mut window)?)?;
    let mut framer = Framer::new(window, codec, options.max_page_size);
    let mut spool = Spool::new(sink);
    loop {
        match framer.next_frame() {
            Ok(Some(frame)) => spool.add(frame, &options, render)?,
            end => return spool.flush().and(end.map(drop)),
        }
    }
}

fn scan_on_threads(
    mut window: Window<&mut dyn Read>,
    options: Options,
    threads: usize,
    render: Render,
    sink: Sink,
) -> io::Result<()> {
    let packing = Packing::detect(&mut window)?;
    std::thread::scope(|scope| {
        let workers = Workers::spawn(scope, threads, &packing, options, render)?;
        let feed = Feed::new(window, Codec::new(&packing)?, workers.clone());
        let mut framer =
            Framer::new(Window::new(feed), Codec::new(&packing)?, options.max_page_size);
        let mut queue = Queue::new(workers, options, render, sink);

        // The offset of the next record, if that is a place where a chunk could start.
        let mut boundary = Some(0);
        loop {
            if let Some(offset) = boundary
                && let Some((batch, next)) = framer.stream.input().take_batch(offset)?
            {
                queue.finish()?;
                queue.deliver(batch)?;
                framer.restart(next);
                boundary = Some(next);
                continue;
            }
            let Some(frame) = framer.next_frame()? else { break };
            queue.push(frame)?;
            let offset = framer.peek_offset()?;
            boundary = (offset.unpacked == 0).then_some(offset.file);
        }
        queue.finish()
    })
}

/// Ends at a read error and keeps it, so that what was read ahead is still delivered.
struct UntilError<'a> {
    input: &'a mut dyn Read,
    error: Option<io::Error>,
}

impl Read for UntilError<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.input.read(buffer) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                self.error = Some(error);
                Ok(0)
            }
            result => result,
        }
    }
}
