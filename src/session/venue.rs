//! What all the games against one program share: the pool, the limits, the clock, and the figures for a display.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lock;
use super::pool::{Clock, Pool};
use crate::outcome::Coverage;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Games that are played to learn do not count here.
    pub attempts: Option<u64>,
    /// No new game begins later than this after the first.
    pub budget: Duration,
    /// The longest wait for one turn.
    pub timeout: Duration,
    pub seed: Option<u64>,
}

impl Limits {
    pub const DEFAULT: Self =
        Self { attempts: None, budget: Duration::from_secs(30), timeout: Duration::from_secs(10), seed: None };
    /// Longer than any run, and short enough to add to a clock.
    pub const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

    pub(super) fn rng(&self) -> fastrand::Rng {
        self.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)
    }
}

/// How far one program's games have got, for a display to read at any time.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub(super) attempts: AtomicU64,
    pub(super) coverage: Mutex<Coverage>,
    doing: Mutex<Option<String>>,
}

impl Progress {
    pub fn attempts(&self) -> u64 {
        self.attempts.load(Ordering::Relaxed)
    }

    pub fn coverage(&self) -> Coverage {
        *lock(&self.coverage)
    }

    /// What is being done, while the program is being built or learnt.
    pub fn doing(&self) -> Option<String> {
        lock(&self.doing).clone()
    }
}

#[derive(Clone)]
pub(crate) struct Venue {
    pub(super) pool: Arc<Pool>,
    pub(super) limits: Limits,
    pub(super) progress: Arc<Progress>,
    pub(super) clock: Arc<Clock>,
}

impl Venue {
    pub fn new(pool: Arc<Pool>, limits: Limits, progress: Arc<Progress>) -> Self {
        Self { pool, limits, progress, clock: Arc::default() }
    }

    /// Tells the display what is being done. `None` has it count games.
    pub fn announce(&self, doing: Option<String>) {
        *lock(&self.progress.doing) = doing;
    }

    /// What is left of the budget.
    pub(super) fn time_left(&self) -> Duration {
        self.limits.budget.saturating_sub(self.clock.spent(&self.pool))
    }

    /// The same, but for a step that has to leave half of the time to what follows it.
    pub(super) fn with_half_the_time(&self) -> Self {
        let limits = Limits { budget: self.limits.budget - self.time_left() / 2, ..self.limits };
        Self { limits, ..self.clone() }
    }
}
