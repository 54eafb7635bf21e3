//! A stretch with no output: when to look at the program again, and what to tell the referee.

use std::time::Duration;

use tokio::time::Instant;

use super::activity::Activity;
use crate::event::Wait;

/// A program that has just written its prompt is only microseconds from its `read`, and the
/// shortest timer is a millisecond. So the first few looks follow each other at once.
const QUICK_LOOKS: u8 = 16;

/// Nearly every reply brings output, which wakes us. A nearer timer would be set and cancelled in
/// hardware on every turn.
const GAP_AFTER_INPUT: Duration = Duration::from_millis(5);
const LONGEST_GAP: Duration = Duration::from_millis(25);

/// How long a blocked program may still have output on its way: from itself, or from its other threads.
const SETTLE_ALONE: Duration = Duration::from_millis(50);
const SETTLE_IN_COMPANY: Duration = Duration::from_millis(1000);

/// A program that wakes this often without writing is polling, and not in one long sleep.
const POLLING_WAKEUPS: u8 = 5;

pub(super) struct QuietTimer {
    since: Instant,
    quick_looks: u8,
    shortest_gap: Duration,
    reported: Option<Wait>,
    wakeups: u64,
    times_woken: u8,
}

impl QuietTimer {
    pub fn after_input() -> Self {
        Self {
            since: Instant::now(),
            quick_looks: 0,
            shortest_gap: GAP_AFTER_INPUT,
            reported: None,
            wakeups: 0,
            times_woken: 0,
        }
    }

    pub fn after_output() -> Self {
        Self { quick_looks: QUICK_LOOKS, shortest_gap: Duration::ZERO, ..Self::after_input() }
    }

    /// When to look next; `None` for at once.
    pub fn next_look(&mut self, last_seen: Activity) -> Option<Instant> {
        if self.quick_looks > 0 && last_seen == Activity::Running {
            self.quick_looks -= 1;
            return None;
        }
        let now = Instant::now();
        Some(now + ((now - self.since) / 2).clamp(self.shortest_gap, LONGEST_GAP))
    }

    /// Whether it has lasted long enough to be worth a look at every thread and helper.
    pub fn is_long(&self) -> bool {
        self.since.elapsed() >= Duration::from_millis(Wait::BRIEF.into())
    }

    /// Notes a counter that grows when the program wakes, and tells whether it keeps waking.
    pub fn keeps_waking(&mut self, wakeups: u64) -> bool {
        self.times_woken = self.times_woken.saturating_add(u8::from(wakeups != self.wakeups));
        self.wakeups = wakeups;
        self.times_woken >= POLLING_WAKEUPS
    }

    /// What the referee has not been told yet. `timeout` shortens the wait for a blocked program to settle.
    pub fn news(&mut self, activity: Activity, timeout: Duration) -> Option<Wait> {
        let wait = match (activity, self.reported) {
            (Activity::Reading { alone }, Some(Wait::Blocked)) => {
                let settle = if alone { SETTLE_ALONE } else { SETTLE_IN_COMPANY };
                (self.since.elapsed() >= settle.min(timeout / 2)).then_some(Wait::Settled)?
            }
            (Activity::Reading { .. }, None | Some(Wait::Quiet(_))) => Wait::Blocked,
            (Activity::Uncertain, None | Some(Wait::Quiet(_))) => {
                let quiet = self.since.elapsed().as_millis();
                Wait::Quiet([Wait::LONG, Wait::SHORT, Wait::BRIEF].into_iter().find(|&step| quiet >= step.into())?)
            }
            _ => return None,
        };
        (self.reported.replace(wait) != Some(wait)).then_some(wait)
    }
}
