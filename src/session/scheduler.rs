//! Running games in parallel, for the learner and for a campaign: how many at once, and until when.

use std::time::Duration;

use tokio::task::JoinSet;

use super::pool::{MOST_SLEEPERS, Pool, Slot};
use crate::error::{Error, Result};

/// How many of one program's games run at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Width {
    pub games: usize,
    /// They mostly sleep, so together they take one slot of the pool.
    pub share_a_slot: bool,
}

impl Width {
    pub const ONE: Self = Self { games: 1, share_a_slot: false };
    pub const SLEEPERS: Self = Self { games: MOST_SLEEPERS, share_a_slot: true };

    pub fn whole_pool(pool: &Pool) -> Self {
        Self { games: pool.jobs(), share_a_slot: false }
    }

    pub async fn slot(self, pool: &Pool) -> Option<Slot<'_>> {
        pool.shared_slot(if self.share_a_slot { self.games } else { 1 }).await
    }
}

/// How many games fit in one slot, if each takes `time` by the clock and `work` on the processor.
pub(super) fn games_per_slot(pool: &Pool, time: Duration, work: Option<Duration>) -> usize {
    let fitting = work.filter(|_| pool.may_share_slots()).map_or(1.0, |work| time.div_duration_f64(work));
    (fitting as usize).clamp(1, MOST_SLEEPERS)
}

/// Runs the tasks at once, and gives their results in order. It returns once none of their processes is left.
///
/// An interruption, or a result that `ends_all`, cancels the others, and their results are left out.
pub(super) async fn run_all<T: Send + 'static>(
    pool: &Pool,
    tasks: Vec<impl Future<Output = Result<T>> + Send + 'static>,
    ends_all: impl Fn(&T) -> bool,
) -> Result<Vec<T>> {
    let (mut running, mut results) = (JoinSet::new(), Vec::new());
    for (index, task) in tasks.into_iter().enumerate() {
        running.spawn(async move { task.await.map(|result| (index, result)) });
    }
    let all_ended = async {
        while !results.last().is_some_and(|(_, result)| ends_all(result))
            && let Some(joined) = running.join_next().await
        {
            results.push(joined.map_err(|error| Error::io("finish a game", error))??);
        }
        Ok::<_, Error>(())
    };
    let outcome = pool.unless_interrupted(all_ended).await;
    running.shutdown().await;
    outcome.transpose()?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;

    async fn after(seconds: u64) -> Result<u64> {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        Ok(seconds)
    }

    #[tokio::test(start_paused = true)]
    async fn results_keep_their_order_and_one_can_cancel_the_rest() {
        let (pool, tasks) = (Pool::new(NonZeroUsize::new(2)), || [2, 3, 1].map(after).into());
        assert_eq!(run_all(&pool, tasks(), |_| false).await.unwrap(), [2, 3, 1]);
        assert_eq!(run_all(&pool, tasks(), |&seconds| seconds == 2).await.unwrap(), [2, 1]);
        pool.interrupt();
        assert!(run_all(&pool, tasks(), |_| false).await.unwrap().is_empty());
    }

    #[test]
    fn games_share_no_slot_if_the_user_has_set_the_jobs() {
        let pool = Pool::new(NonZeroUsize::new(2));
        assert_eq!(games_per_slot(&pool, Duration::from_secs(1), Some(Duration::ZERO)), 1);
    }
}
