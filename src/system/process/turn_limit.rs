//! How long a program may take over one turn.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Clone, Copy, Debug)]
pub(crate) struct TurnLimit {
    /// By the clock.
    pub time: Duration,
    /// In processor time, which tells an endless loop from a pause long before the clock does.
    pub work: Option<Duration>,
    /// Its sleeps are kept, and count toward `time`.
    pub real_time: bool,
}

impl From<Duration> for TurnLimit {
    fn from(time: Duration) -> Self {
        Self { time, work: None, real_time: false }
    }
}

/// Tracks one turn against its limit.
pub(super) struct TurnTimer {
    pub turn_limit: TurnLimit,
    pub deadline: Instant,
    /// The program's processor time when the turn first seemed long.
    work_before: Option<Duration>,
    /// It has used up its processor time.
    pub is_overworked: bool,
}

impl TurnTimer {
    pub fn new(turn_limit: TurnLimit) -> Self {
        Self { turn_limit, deadline: Instant::now() + turn_limit.time, work_before: None, is_overworked: false }
    }

    /// `work` gives the program's processor time so far, if that is worth a look.
    pub fn is_spent(&mut self, work: impl FnOnce() -> Option<Duration>) -> bool {
        let spent = self.turn_limit.work.and_then(|most| Some((work()?, most)));
        self.is_overworked = spent.is_some_and(|(work, most)| work >= *self.work_before.get_or_insert(work) + most);
        self.is_overworked || Instant::now() >= self.deadline
    }
}
