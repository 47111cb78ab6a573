//! Work on all cores, with the interpreter released and Ctrl-C heard.
//!
//! The threads last for one call. A pool's would be missing after `fork`, which Python's
//! `multiprocessing` uses.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// The result of `work` for each item, in order.
pub(super) fn map<'a, Item: Sync, Output: Send>(
    py: Python,
    items: &'a [Item],
    work: impl Sync + Fn(&'a Item) -> PyResult<Output>,
) -> PyResult<Vec<Output>> {
    if let [item] = items {
        return py.detach(|| Ok(vec![work(item)?]));
    }
    let next = AtomicUsize::new(0);
    let run = |is_caller: bool| {
        let (mut outputs, mut checked) = (Vec::new(), Instant::now());
        let result = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| index < items.len())
            .try_for_each(|index| {
                outputs.push((index, work(&items[index])?));
                if is_caller && checked.elapsed() > SIGNAL_INTERVAL {
                    Python::attach(|py| py.check_signals())?;
                    checked = Instant::now();
                }
                PyResult::Ok(())
            });
        // After an error, the other threads must take no more.
        next.fetch_max(items.len(), Relaxed);
        result.map(|()| outputs)
    };
    py.detach(|| {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
        let mut outputs = thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(|| run(false))).collect();
            let mut outputs = run(true)?;
            for other in others {
                outputs
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            PyResult::Ok(outputs)
        })?;
        outputs.sort_unstable_by_key(|&(index, _)| index);
        Ok(outputs.into_iter().map(|(_, output)| output).collect())
    })
}
