//! How long a program may take over one turn.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Patience {
    /// By the clock.
    pub time: Duration,
    /// In processor time, which tells an endless loop from a pause long before the clock does.
    pub work: Option<Duration>,
}

impl From<Duration> for Patience {
    fn from(time: Duration) -> Self {
        Self { time, work: None }
    }
}

/// What is left of the patience for one turn.
pub(super) struct Allowance {
    pub patience: Patience,
    pub deadline: Instant,
    /// The program's processor time when the turn first seemed long.
    work_before: Option<Duration>,
}

impl Allowance {
    pub fn new(patience: Patience) -> Self {
        Self { patience, deadline: Instant::now() + patience.time, work_before: None }
    }

    /// `work` gives the program's processor time so far, if that is worth a look.
    pub fn is_spent(&mut self, work: impl FnOnce() -> Option<Duration>) -> bool {
        let spent = self.patience.work.and_then(|most| Some((work()?, most)));
        let is_overworked = spent.is_some_and(|(work, most)| work >= *self.work_before.get_or_insert(work) + most);
        is_overworked || Instant::now() >= self.deadline
    }
}
