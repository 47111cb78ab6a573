//! Work on all cores, with a count for a progress bar.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

/// Told the name of a stage, how many files it has done, and how many it has in all. Pass
/// `&|_, _, _| ()` to show nothing.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize, usize) + Sync);

/// The size from which one file gains by a second core. At 1 MB, starting the threads costs more.
pub(crate) const LARGE: usize = 4 << 20;

/// Does `work` on each item and its index. The results keep the items' order.
pub(crate) fn map<T: Sync, R: Send>(
    stage: &'static str,
    progress: Progress,
    items: &[T],
    work: impl Fn(usize, &T) -> R + Sync,
) -> Vec<R> {
    let done = AtomicUsize::new(0);
    let step = |(index, item)| {
        let result = work(index, item);
        progress(stage, done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
        result
    };
    // Starting the threads takes longer than a small page does.
    if items.len() < 2 {
        return items.iter().enumerate().map(step).collect();
    }
    items.par_iter().enumerate().map(step).collect()
}

/// Does two jobs on a text of `size` bytes, at once if it is large enough to gain by that.
pub(crate) fn join<A: Send, B: Send>(
    size: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    // A thread of the pool would start on another file while it waited, and so hold two.
    let is_in_pool = rayon::current_thread_index().is_some();
    if size < LARGE || is_in_pool { (one(), other()) } else { rayon::join(one, other) }
}

/// Drops things that have work to do as they go.
pub(crate) fn drop_all<T: Send>(items: Vec<T>) {
    if items.len() > 1 {
        items.into_par_iter().for_each(drop);
    }
}
