//! When a running game has to be left, so that a budget holds to within one time-out.

use std::time::Duration;

use tokio::time::Instant;

/// One game's deadline. The default is none.
#[derive(Default)]
pub(super) struct Deadline {
    /// When the budget ends, and by how much it may be overrun.
    limit: Option<(Instant, Duration)>,
    turn_began: Option<Instant>,
    slowest_turn: Duration,
    pub was_reached: bool,
}

impl Deadline {
    pub fn new(time_left: Duration, overrun: Duration, timeout: Duration) -> Self {
        let now = Instant::now();
        Self {
            limit: Some((now + time_left, timeout.saturating_sub(overrun))),
            turn_began: Some(now),
            ..Self::default()
        }
    }

    /// Asked before each of our replies. Past the budget, a game goes on only if a turn twice as slow as any so far
    /// would still end in time.
    pub fn allows_turn(&mut self) -> bool {
        let now = Instant::now();
        self.slowest_turn = self.slowest_turn.max(self.turn_began.replace(now).map_or(Duration::ZERO, |at| now - at));
        self.was_reached |=
            self.limit.is_some_and(|(end, spare)| now >= end && now + 2 * self.slowest_turn >= end + spare);
        !self.was_reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn turns_allowed(mut deadline: Deadline, turn_ms: u64) -> usize {
        for turns in 0..100 {
            tokio::time::sleep(Duration::from_millis(turn_ms)).await;
            if !deadline.allows_turn() {
                return turns;
            }
        }
        100
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_quick_game_goes_on_past_the_budget() {
        let deadline = || Deadline::new(Duration::from_secs(3), Duration::ZERO, Duration::from_secs(2));
        assert_eq!(turns_allowed(deadline(), 1000).await, 2);
        assert_eq!(turns_allowed(deadline(), 40).await, 100);
        assert_eq!(turns_allowed(Deadline::default(), 1000).await, 100);
    }
}
