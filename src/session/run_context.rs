//! What all the games against one program share: the pool, the limits, the clock, and the figures for a display.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::oneshot;

use super::deadline::Deadline;
use super::lock;
use super::pool::{Clock, Pool};
use crate::error::Result;
use crate::outcome::Coverage;
use crate::reader::learn::Learnt;
use crate::reader::talk::RuleSource;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Games that are played to learn do not count here.
    pub attempts: Option<u64>,
    /// No new game begins later than this after the first.
    pub budget: Duration,
    /// The user gave the budget, so it ends running games too.
    pub is_budget_given: bool,
    /// The longest wait for one turn.
    pub timeout: Duration,
    pub seed: Option<u64>,
    /// The learnt rules will be shown as flags, so it is worth a wait to see whether the clock deals the pile.
    pub prints_plays: bool,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        attempts: None,
        budget: Duration::from_secs(30),
        is_budget_given: false,
        timeout: Duration::from_secs(10),
        seed: None,
        prints_plays: true,
    };
    /// This is longer than any run, and short enough to add to a clock.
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
    /// A person is there to be asked.
    is_attended: bool,
    question: Mutex<Option<EndingQuestion>>,
}

/// Two closings, of which only a person can tell which is the human's win.
#[derive(Debug)]
pub(crate) struct EndingQuestion {
    /// After the human's last move, and after the program's.
    pub closings: [Option<String>; 2],
    /// Whether the last mover loses. It is dropped if the person cannot tell.
    pub answer: oneshot::Sender<bool>,
}

impl Progress {
    pub fn new(is_attended: bool) -> Self {
        Self { is_attended, ..Self::default() }
    }

    pub fn take_question(&self) -> Option<EndingQuestion> {
        lock(&self.question).take()
    }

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
pub(crate) struct RunContext {
    pub(super) pool: Arc<Pool>,
    pub(super) limits: Limits,
    pub(super) progress: Arc<Progress>,
    pub(super) clock: Arc<Clock>,
}

impl RunContext {
    pub fn new(pool: Arc<Pool>, limits: Limits, progress: Arc<Progress>) -> Self {
        Self { pool, limits, progress, clock: Arc::default() }
    }

    /// Does `work` in a slot of the pool. `None` if it was interrupted.
    pub async fn in_slot<T>(&self, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        let in_slot = async {
            let _slot = self.pool.slot().await;
            work.await
        };
        self.pool.unless_interrupted(in_slot).await.transpose()
    }

    /// Tells the display what is being done. `None` has it count games.
    pub fn announce(&self, doing: Option<String>) {
        *lock(&self.progress.doing) = doing;
    }

    /// If only the ending is unsettled, asks a person to read it from the closings.
    pub(super) async fn with_ending_asked(&self, learnt: Learnt) -> Learnt {
        if !self.progress.is_attended
            || learnt.closings == [None, None]
            || learnt.setup.sources.opening == RuleSource::Unknown
        {
            return learnt;
        }
        let (answer, answered) = oneshot::channel();
        *lock(&self.progress.question) = Some(EndingQuestion { closings: learnt.closings.clone(), answer });
        // The time that the person takes must not come out of the program's budget.
        let person = Clock::default();
        let _paused = self.pool.reserve(&person, || true).await;
        match answered.await {
            Ok(misere) => learnt.with_ending(misere),
            Err(_) => learnt,
        }
    }

    /// Whether the budget and the user still allow a game to begin.
    pub(super) fn has_time(&self) -> bool {
        !self.pool.is_interrupted() && !self.time_left().is_zero()
    }

    /// For a game that begins now.
    pub(super) fn deadline(&self) -> Deadline {
        let Limits { budget, is_budget_given, timeout, .. } = self.limits;
        let overrun = self.clock.spent(&self.pool).saturating_sub(budget);
        if is_budget_given { Deadline::new(self.time_left(), overrun, timeout) } else { Deadline::default() }
    }

    /// `None` if a budget that was given ends first, which drops `work`.
    pub(super) async fn within_budget<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let time_left = if self.limits.is_budget_given { self.time_left() } else { Limits::LONGEST };
        tokio::time::timeout(time_left, work).await.ok()
    }

    fn time_left(&self) -> Duration {
        self.limits.budget.saturating_sub(self.clock.spent(&self.pool))
    }

    /// A context with half of the time that is left, for a step that must leave time for the next.
    pub(super) fn with_half_the_time(&self) -> Self {
        let limits = Limits { budget: self.limits.budget - self.time_left() / 2, ..self.limits };
        Self { limits, ..self.clone() }
    }
}
