//! A progress bar on stderr, for work that turns out to be long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::theory::solver::Progress;

/// Work that ends sooner shows no bar, rather than a flicker.
const PATIENCE: Duration = Duration::from_millis(300);

/// Runs `work` under a bar, which indicatif draws only on a terminal.
pub(super) fn with_progress<T>(doing: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    let started = Instant::now();
    let mut bar = None;
    let result = work(&mut |done, total| {
        if started.elapsed() >= PATIENCE {
            let bar = bar.get_or_insert_with(|| new_bar(doing));
            bar.set_length(total);
            bar.set_position(done);
        }
    });
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
    result
}

fn new_bar(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_message(doing)
}
