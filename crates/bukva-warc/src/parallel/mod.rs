//! One archive on many threads, with the output in order.
//!
//! The main thread reads as [`Archive`](crate::Archive) does, and decides where records start.
//! Workers run ahead of it on
//! chunks that seem to hold whole records. When it finds a record at the very start of a chunk that
//! a worker read without trouble, it takes the worker's output and skips the chunk. Otherwise it
//! finds the records itself, as it must in a file of one gzip member, and the workers only decode.

mod batch;
mod feed;
mod iterator;
mod queue;
mod worker;

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

pub use batch::Batch;
use batch::{BatchWriter, Render, Sink};
use feed::{CHUNK_SIZE, Feed};
pub use iterator::ParallelArchive;
use queue::Queue;
use worker::Workers;

use crate::frame::Framer;
use crate::unpack::{Codec, Packing, Window};
use crate::zip::{Origin, Parts};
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
    input: impl Read,
    options: Options,
    threads: NonZeroUsize,
    render: impl Fn(&Page, &mut dyn Write) -> io::Result<()> + Sync,
    mut sink: impl FnMut(&Batch) -> io::Result<()>,
) -> io::Result<()> {
    scan_parts(input, options, threads, Render::Write(&render), &mut |batch| sink(batch))
}

fn scan_parts(
    input: impl Read,
    options: Options,
    threads: NonZeroUsize,
    render: Render,
    sink: Sink,
) -> io::Result<()> {
    let (mut parts, threads) = (Parts::new(input), threads.get().min(MAX_THREADS));
    while let Some(origin) = parts.advance()? {
        if threads == 1 {
            scan_here(Window::new(&mut parts), origin, options, render, sink)?;
            continue;
        }
        let mut input = UntilError { input: &mut parts, error: None };
        let mut window = Window::new(&mut input as &mut dyn Read);
        if window.fill(CHUNK_SIZE)? {
            scan_on_threads(window, origin, options, threads, render, sink)?;
        } else {
            scan_here(window, origin, options, render, sink)?;
        }
        input.error.map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn scan_here(
    mut window: Window<&mut dyn Read>,
    origin: Origin,
    options: Options,
    render: Render,
    sink: Sink,
) -> io::Result<()> {
    let codec = Codec::new(&Packing::detect(&mut window)?)?;
    let mut framer = Framer::new(window, codec, origin, options.max_page_size);
    let mut writer = BatchWriter::new(sink);
    loop {
        match framer.next_frame() {
            Ok(Some(frame)) => writer.add(frame, &options, render)?,
            end => return writer.flush().and(end.map(drop)),
        }
    }
}

fn scan_on_threads(
    mut window: Window<&mut dyn Read>,
    origin: Origin,
    options: Options,
    threads: usize,
    render: Render,
    sink: Sink,
) -> io::Result<()> {
    let packing = Packing::detect(&mut window)?;
    std::thread::scope(|scope| {
        let workers = Workers::spawn(scope, threads, &packing, origin, options, render)?;
        let feed = Feed::new(window, Codec::new(&packing)?, workers.clone());
        let mut framer =
            Framer::new(Window::new(feed), Codec::new(&packing)?, origin, options.max_page_size);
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
