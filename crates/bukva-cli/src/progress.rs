//! Shows on standard error how a long run is getting on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use bukva_site::{Progress, REPLACING};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::output::tell;

/// Where there is no terminal for a bar, a line is written after every so many seconds.
const SECONDS_PER_LINE: u64 = 10;

/// Shows how `work` is getting on, and leaves no bar on the screen.
pub fn with_bar<T>(work: impl FnOnce(Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{msg:>10} {wide_bar} {pos}/{len}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let (is_hidden, start, lines) = (bar.is_hidden(), Instant::now(), AtomicU64::new(0));
    let result = work(&|stage, done, total| {
        if stage == REPLACING {
            MAY_STOP.get_or_init(catch_interruptions).store(false, Ordering::SeqCst);
        }
        if is_hidden {
            let due = start.elapsed().as_secs() / SECONDS_PER_LINE;
            if lines.fetch_max(due, Ordering::Relaxed) < due {
                tell(format_args!("{stage}: {done} of {total}"));
            }
        } else {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(stage);
        }
    });
    if let Some(may_stop) = MAY_STOP.get() {
        may_stop.store(true, Ordering::SeqCst);
    }
    bar.finish_and_clear();
    result
}

/// Whether Ctrl-C ends the process. It does not while files are renamed, as that would leave a site
/// half converted.
static MAY_STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();

fn catch_interruptions() -> Arc<AtomicBool> {
    let may_stop = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let signals = [SIGINT, SIGTERM];
    for signal in signals {
        // Without the handler an interruption is as a kill, which the next run mends.
        let _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&may_stop));
    }
    may_stop
}
