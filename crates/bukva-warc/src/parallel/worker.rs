//! The threads that unpack and decode.

use std::io::{self, Cursor};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::Scope;

use super::batch::{Batch, Render};
use crate::frame::{Frame, Framer};
use crate::unpack::{Codec, Packing, Window};
use crate::zip::Origin;
use crate::{Options, Skip, page};

/// A worker leaves larger pages to the main thread, so that only one is in memory at a time.
pub(super) const MAX_WORKER_PAGE_SIZE: usize = 6 << 20;

/// It gives up on a chunk with more output than this, for the same reason.
const MAX_BATCH_SIZE: usize = 12 << 20;

enum Job {
    Attempt { offset: u64, bytes: Arc<[u8]>, reply: Sender<Option<Batch>> },
    Decode { frames: Arc<Vec<Frame<Vec<u8>>>>, reply: Sender<Option<Batch>> },
}

/// A handle on the threads, which end when the last handle is dropped.
#[derive(Clone)]
pub(super) struct Workers {
    jobs: Sender<Job>,
    count: usize,
    spares: Spares,
}

/// Used output buffers. A new one would have to be faulted in page by page.
type Spares = Arc<Mutex<Vec<Vec<u8>>>>;

impl Workers {
    pub(super) fn spawn<'scope>(
        scope: &'scope Scope<'scope, '_>,
        count: usize,
        packing: &Packing,
        origin: Origin,
        options: Options,
        render: Render<'scope>,
    ) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        let spares = Spares::default();
        let max_page_size = options.max_page_size.min(MAX_WORKER_PAGE_SIZE);
        for _ in 0..count {
            let framer = Framer::new(
                Window::new(Cursor::default()),
                Codec::new(packing)?,
                origin,
                max_page_size,
            );
            let options = Options { max_page_size, ..options };
            let worker = Worker { framer, options, render, spares: Arc::clone(&spares) };
            let queue = Arc::clone(&queue);
            std::thread::Builder::new().spawn_scoped(scope, move || worker.run(&queue))?;
        }
        Ok(Self { jobs, count, spares })
    }

    pub(super) fn recycle(&self, mut batch: Batch) {
        batch.output.clear();
        if let Ok(mut spares) = self.spares.lock() {
            spares.push(batch.output);
        }
    }

    /// How many jobs must be under way to keep every thread busy.
    pub(super) fn backlog(&self) -> usize {
        2 * self.count + 2
    }

    /// Reads a chunk on its own. The reply is `None` if the rest of the file could matter.
    pub(super) fn attempt(&self, offset: u64, bytes: Arc<[u8]>) -> Receiver<Option<Batch>> {
        self.submit(|reply| Job::Attempt { offset, bytes, reply })
    }

    /// Decodes records. The reply is `None` if they prove too large for a worker.
    pub(super) fn decode(&self, frames: Arc<Vec<Frame<Vec<u8>>>>) -> Receiver<Option<Batch>> {
        self.submit(|reply| Job::Decode { frames, reply })
    }

    fn submit(&self, job: impl FnOnce(Sender<Option<Batch>>) -> Job) -> Receiver<Option<Batch>> {
        let (reply, receiver) = mpsc::channel();
        // A job that no thread is left to take closes its channel, which counts as `None`.
        drop(self.jobs.send(job(reply)));
        receiver
    }
}

struct Worker<'a> {
    framer: Framer<Cursor<Arc<[u8]>>>,
    options: Options,
    render: Render<'a>,
    spares: Spares,
}

impl Worker<'_> {
    fn run(mut self, queue: &Mutex<Receiver<Job>>) {
        while let Some(job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            let (batch, reply) = match job {
                Job::Attempt { offset, bytes, reply } => (self.attempt(offset, bytes), reply),
                Job::Decode { frames, reply } => (self.decode(&frames), reply),
            };
            // Nobody waits for a chunk that turned out to lie inside a record.
            drop(reply.send(batch));
        }
    }

    fn new_batch(&self) -> Batch {
        let spare = self.spares.lock().ok().and_then(|mut spares| spares.pop());
        Batch { output: spare.unwrap_or_default(), ..Batch::default() }
    }

    fn attempt(&mut self, offset: u64, bytes: Arc<[u8]>) -> Option<Batch> {
        *self.framer.restart(offset) = Cursor::new(bytes);
        let mut batch = self.new_batch();
        while let Some(frame) = self.framer.next_frame().ok()? {
            let oversized = frame.content.as_ref().is_ok_and(|content| content.oversized);
            if frame.damage.is_some() || oversized {
                return None;
            }
            add_if_small(&mut batch, frame, &self.options, self.render)?;
        }
        Some(batch)
    }

    fn decode(&self, frames: &[Frame<Vec<u8>>]) -> Option<Batch> {
        let mut batch = self.new_batch();
        for frame in frames {
            add_if_small(&mut batch, frame.map(Vec::as_slice), &self.options, self.render)?;
        }
        Some(batch)
    }
}

fn add_if_small(
    batch: &mut Batch,
    frame: Frame<&[u8]>,
    options: &Options,
    render: Render,
) -> Option<()> {
    let mut unpacked = Vec::new();
    let record = page::read_text(frame, options, &mut unpacked);
    if let (Ok(page), Render::Write(write)) = (&record.page, render) {
        // The main thread will meet the same error, and can report it.
        write(page, &mut batch.output).ok()?;
    }
    let too_large = matches!(record.page, Err(Skip::PageTooLarge));
    batch.add(record, render);
    (!too_large && batch.size() <= MAX_BATCH_SIZE).then_some(())
}
