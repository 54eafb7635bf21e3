//! Which of a program's sleeps are skipped.
//!
//! A spinner or a polling loop would become a flood or a busy loop without its sleeps. So each turn has an allowance,
//! past which they are kept.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rustix::process::{Pid, PidfdFlags, pidfd_open};

pub(super) const CALLS: &str = "nanosleep clock_nanosleep clock_nanosleep_time64";

/// This is enough for a page of text that is typed out letter by letter.
const MOST_SLEEPS: usize = 4000;
const MOST_BYTES: usize = 64 << 10;

/// The sleeps of one start.
#[derive(Debug, Default)]
pub(in crate::system::process) struct Sleeps {
    /// Whether any start of the program has slept. `None` keeps every sleep.
    program_sleeps: Option<Arc<AtomicBool>>,
    has_skipped: AtomicBool,
    skipped_in_turn: AtomicUsize,
    bytes_in_turn: AtomicUsize,
}

impl Sleeps {
    pub fn new(program_sleeps: Option<Arc<AtomicBool>>) -> Arc<Self> {
        Arc::new(Self { program_sleeps, ..Self::default() })
    }

    pub fn may_be_skipped(&self) -> bool {
        self.program_sleeps.is_some()
    }

    pub fn begin_turn(&self) {
        self.skipped_in_turn.store(0, Relaxed);
        self.bytes_in_turn.store(0, Relaxed);
    }

    /// Output counts only once a sleep has been skipped, since a long opening is no spinner.
    pub fn count_output(&self, bytes: usize) {
        if self.skipped_in_turn.load(Relaxed) > 0 {
            self.bytes_in_turn.fetch_add(bytes, Relaxed);
        }
    }

    pub fn skipped_in_turn(&self) -> usize {
        self.skipped_in_turn.load(Relaxed)
    }

    pub fn were_skipped(&self) -> bool {
        self.has_skipped.load(Relaxed)
    }

    /// Tells whether to skip the sleep that `thread` is about to take.
    pub(super) fn skips(&self, thread: Pid) -> bool {
        let has_allowance =
            self.skipped_in_turn.load(Relaxed) < MOST_SLEEPS && self.bytes_in_turn.load(Relaxed) < MOST_BYTES;
        // Other threads are a runtime's timers, or animations. Only a main thread has a pidfd.
        let is_main = || pidfd_open(thread, PidfdFlags::empty()).is_ok();
        let Some(program_sleeps) = self.program_sleeps.as_ref().filter(|_| has_allowance && is_main()) else {
            return false;
        };
        program_sleeps.store(true, Relaxed);
        self.has_skipped.store(true, Relaxed);
        self.skipped_in_turn.fetch_add(1, Relaxed);
        true
    }
}
