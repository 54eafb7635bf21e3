//! What stderr shows while games run: a live line for each program, or the trace.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use tracing::Level;
use tracing_subscriber::EnvFilter;

use crate::session::Progress;
use crate::text::{count, inert};

pub(super) fn start_logging(verbosity: u8) {
    let level = ["warn", "nehmen=debug", "nehmen=trace"][usize::from(verbosity.min(2))];
    let filter =
        std::env::var("RUST_LOG").ok().filter(|_| verbosity == 0).map_or_else(|| EnvFilter::new(level), EnvFilter::new);
    let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr).with_ansi(colour);
    let _already_set = logger
        .with_target(false)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .log_internal_errors(false)
        .try_init();
}

/// It clears itself when dropped.
pub(super) struct Display {
    bar: ProgressBar,
}

impl Display {
    pub fn new(programs: usize) -> Self {
        // A trace would tear the live lines apart.
        let wanted = io::stderr().is_terminal() && !tracing::enabled!(Level::DEBUG);
        let bar = if wanted { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        bar.set_length(programs as u64);
        let head = if programs == 1 { "playing" } else { "{bar:30} {pos} of {len} done" };
        let style = ProgressStyle::with_template(&format!("{{spinner}} {head}, {{elapsed}}\n{{msg}}"));
        Self { bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner())) }
    }

    pub fn show<'a>(&self, finished: usize, running: impl Iterator<Item = &'a (String, Arc<Progress>)>) {
        if self.bar.is_hidden() {
            return;
        }
        let line = |(name, progress): &(String, Arc<Progress>)| {
            if let Some(doing) = progress.doing() {
                return format!("  {}: {}", inert(name), inert(&doing));
            }
            let (games, coverage) = (count(progress.attempts(), "game"), progress.coverage());
            format!(
                "  {}: {games}, tried {} of {} positions where it could go wrong",
                inert(name),
                coverage.seen,
                coverage.total
            )
        };
        self.bar.set_position(finished as u64);
        self.bar.set_message(running.map(line).collect::<Vec<_>>().join("\n"));
        self.bar.tick();
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
