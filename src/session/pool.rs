//! The processes that may be alive at once, shared by all the programs of a run.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::sync::{MutexGuard, Semaphore, SemaphorePermit, watch};
use tokio::time::Instant;
use tracing::warn;

use super::lock;
use crate::system::process::most_jobs;

/// The most games that share one slot.
pub(super) const MOST_SLEEPERS: usize = 12;

#[derive(Debug)]
pub(crate) struct Pool {
    jobs: u32,
    /// The user has set the number of jobs, so programs that sleep get no more.
    is_capped: bool,
    /// [`MOST_SLEEPERS`] permits for each job.
    slots: Semaphore,
    begun: AtomicU64,
    ended: AtomicU64,
    /// Only one reservation is made at a time, so that its time can be booked to one program.
    reservations: tokio::sync::Mutex<()>,
    reserved: Mutex<Duration>,
    interrupted: watch::Sender<bool>,
}

/// One game's right to have a process alive.
pub(super) struct Slot<'a> {
    pool: &'a Pool,
    number: u64,
    found_pool_empty: bool,
    permit: SemaphorePermit<'a>,
}

/// What one program has spent of its budget. Time in which other programs reserve the pool, or hang in it, is not
/// counted.
#[derive(Default)]
pub(super) struct Clock {
    /// When it was first read, and for how long the pool had been reserved by then.
    began: OnceLock<(Instant, Duration)>,
    reserved: Mutex<Duration>,
}

/// The whole pool, held for games that must run with no other.
pub(super) struct Reservation<'a> {
    pool: &'a Pool,
    since: Instant,
    clock: &'a Clock,
    permits: Option<SemaphorePermit<'a>>,
    _turn: MutexGuard<'a, ()>,
}

impl Pool {
    /// By default there is a job for each core.
    pub fn new(jobs: Option<NonZeroUsize>) -> Arc<Self> {
        let wanted = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let (is_capped, jobs) = (jobs.is_some(), wanted.min(most_jobs()));
        if jobs < wanted {
            warn!("using {jobs} jobs, as the limits on open files and terminals allow no more");
        }
        Arc::new(Self {
            jobs: jobs.try_into().unwrap_or(1),
            is_capped,
            slots: Semaphore::new(jobs * MOST_SLEEPERS),
            begun: AtomicU64::new(0),
            ended: AtomicU64::new(0),
            reservations: tokio::sync::Mutex::default(),
            reserved: Mutex::default(),
            interrupted: watch::Sender::new(false),
        })
    }

    pub fn jobs(&self) -> usize {
        self.jobs as usize
    }

    /// Whether several games that mostly sleep may share one slot.
    pub(super) fn may_share_slots(&self) -> bool {
        !self.is_capped && most_jobs() >= self.jobs() * MOST_SLEEPERS
    }

    /// Ends every game now. Hunts and audits then report what they have.
    pub fn interrupt(&self) {
        self.interrupted.send_replace(true);
    }

    pub fn is_interrupted(&self) -> bool {
        *self.interrupted.borrow()
    }

    pub async fn interruption(&self) {
        let _sender_is_ours = self.interrupted.subscribe().wait_for(|&interrupted| interrupted).await.is_ok();
    }

    /// `None` if an interruption comes first, which drops `work`.
    pub async fn unless_interrupted<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.interruption() => None,
            result = work => Some(result),
        }
    }

    pub(super) async fn slot(&self) -> Option<Slot<'_>> {
        self.shared_slot(1).await
    }

    /// One game's part of a slot that so many `games` share.
    pub(super) async fn shared_slot(&self, games: usize) -> Option<Slot<'_>> {
        let permit = self.slots.acquire_many(MOST_SLEEPERS.div_ceil(games.max(1)) as u32).await.ok()?;
        // Read first, so that a game that begins and ends in between cannot hide one that is running.
        let ended = self.ended.load(Ordering::SeqCst);
        let number = self.begun.fetch_add(1, Ordering::SeqCst);
        Some(Slot { pool: self, number, found_pool_empty: ended == number, permit })
    }

    /// Waits until no game is running, and keeps it so. Only `clock` runs meanwhile.
    ///
    /// Gives `None` if earlier reservations have made this one needless, since emptying the pool can take a whole
    /// time-out.
    pub(super) async fn reserve<'a>(
        &'a self,
        clock: &'a Clock,
        is_needed: impl Fn() -> bool,
    ) -> Option<Reservation<'a>> {
        let turn = self.reservations.lock().await;
        let mut reservation = is_needed().then(|| Reservation {
            pool: self,
            since: Instant::now(),
            clock,
            permits: None,
            _turn: turn,
        })?;
        reservation.permits = self.slots.acquire_many(self.jobs * MOST_SLEEPERS as u32).await.ok();
        Some(reservation)
    }
}

impl Clock {
    fn book(&self, pool: &Pool, time: Duration) {
        *lock(&pool.reserved) += time;
        *lock(&self.reserved) += time;
    }

    pub fn spent(&self, pool: &Pool) -> Duration {
        let reserved = *lock(&pool.reserved);
        let (began, reserved_before) = *self.began.get_or_init(|| (Instant::now(), reserved));
        began.elapsed().saturating_sub(reserved.saturating_sub(reserved_before + *lock(&self.reserved)))
    }
}

impl Slot<'_> {
    /// Whether no other game has run since this one began.
    pub fn has_been_alone(&self) -> bool {
        self.found_pool_empty && self.pool.begun.load(Ordering::SeqCst) == self.number + 1
    }

    /// Books this slot's share of a time-out to the program that hung, so that the others do not pay for it.
    pub fn book_stall(&self, clock: &Clock, timeout: Duration) {
        let share = self.permit.num_permits() as f64 / (self.pool.jobs() * MOST_SLEEPERS) as f64;
        clock.book(self.pool, timeout.mul_f64(share));
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.pool.ended.fetch_add(1, Ordering::SeqCst);
    }
}

/// The time is booked before the permits are released, so that the next game sees it.
impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.clock.book(self.pool, self.since.elapsed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_game_is_alone_only_if_no_other_overlaps_it() {
        let pool = Pool::new(NonZeroUsize::new(2));
        let first = pool.slot().await.unwrap();
        assert!(first.has_been_alone());
        let second = pool.slot().await.unwrap();
        assert!(!second.has_been_alone());
        drop(second);
        assert!(!first.has_been_alone());
        drop(first);
        assert!(pool.slot().await.unwrap().has_been_alone());
    }

    #[tokio::test]
    async fn a_reservation_is_spent_only_by_the_program_that_makes_it() {
        let (pool, held) = (Pool::new(NonZeroUsize::new(2)), Duration::from_millis(20));
        let (holder, neighbour, began) = (Clock::default(), Clock::default(), Instant::now());
        let at_first = holder.spent(&pool).max(neighbour.spent(&pool));
        let reservation = pool.reserve(&holder, || true).await;
        tokio::time::sleep(held).await;
        drop(reservation);
        assert!(holder.spent(&pool) >= held);
        assert!(neighbour.spent(&pool).max(at_first) + held <= began.elapsed());
    }

    #[tokio::test]
    async fn a_needless_reservation_does_not_wait_for_running_games() {
        let (pool, clock) = (Pool::new(NonZeroUsize::new(2)), Clock::default());
        let _running = pool.slot().await.unwrap();
        assert!(pool.reserve(&clock, || false).await.is_none());
    }

    #[tokio::test]
    async fn a_neighbours_hang_is_not_spent() {
        let (pool, hanger, neighbour) = (Pool::new(NonZeroUsize::new(2)), Clock::default(), Clock::default());
        let _started = (hanger.spent(&pool), neighbour.spent(&pool));
        tokio::time::sleep(Duration::from_millis(5)).await;
        pool.slot().await.unwrap().book_stall(&hanger, Duration::from_secs(3600));
        assert!(hanger.spent(&pool) > Duration::ZERO);
        assert_eq!(neighbour.spent(&pool), Duration::ZERO);
    }
}
