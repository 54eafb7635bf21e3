//! Helpers that left their program's session, and so escape a signal to its group.
//!
//! As a child subreaper we inherit them when their parent ends. That changes the whole process,
//! so only the command does it, never the library.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, set_child_subreaper, waitid};

use super::procfs;

/// A live game may rely on a daemon of its own, so the newest orphans are spared until the end.
const SPARED: usize = 64;

/// The children that we started, which are no orphans. Children belong to the whole process.
static CLAIMED: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

/// Held to read while a child is started but not yet claimed, and to write while orphans are listed.
static STARTING: RwLock<()> = RwLock::new(());

fn claimed() -> MutexGuard<'static, BTreeSet<i32>> {
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a child as having an owner who will reap it.
pub(super) struct Claim {
    pub pid: Pid,
}

impl Claim {
    pub fn new<E>(start: impl FnOnce() -> Result<Pid, E>) -> Result<Self, E> {
        let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
        let pid = start()?;
        claimed().insert(pid.as_raw_pid());
        Ok(Self { pid })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        claimed().remove(&self.pid.as_raw_pid());
    }
}

/// Adopts orphans while it lives, and kills them all when dropped.
pub(crate) struct OrphanReaper {
    /// Children that a shell left us by `exec`, such as the far end of a pipe. They are not ours to kill.
    inherited: Vec<Pid>,
}

impl OrphanReaper {
    pub fn open() -> io::Result<Self> {
        let inherited = procfs::children().into_iter().map(|child| child.pid).collect();
        set_child_subreaper(Some(getpid()))?;
        Ok(Self { inherited })
    }

    /// Keeps a long hunt from piling up zombies and helpers.
    pub fn tidy(&self) {
        self.sweep(SPARED);
    }

    /// Tells how many were reaped.
    fn sweep(&self, spared: usize) -> usize {
        let is_orphan = |pid: Pid| !self.inherited.contains(&pid) && !claimed().contains(&pid.as_raw_pid());
        let mut orphans = procfs::children();
        orphans.retain(|child| is_orphan(child.pid));
        if orphans.is_empty() {
            return 0;
        }
        let _no_starts = STARTING.write().unwrap_or_else(PoisonError::into_inner);
        orphans.sort_by_key(|child| std::cmp::Reverse(child.started));
        let mut reaped = 0;
        for (age, orphan) in orphans.iter().filter(|child| is_orphan(child.pid)).enumerate() {
            let wait = |options| retry_on_intr(|| waitid(WaitId::Pid(orphan.pid), WaitIdOptions::EXITED | options));
            // Only a process that is still our child may be signalled: its id cannot have been reused.
            let gone = match wait(WaitIdOptions::NOHANG) {
                Ok(None) => {
                    age >= spared
                        && kill_process(orphan.pid, Signal::KILL).is_ok()
                        && wait(WaitIdOptions::empty()).is_ok()
                }
                found => found.is_ok(),
            };
            reaped += usize::from(gone);
        }
        reaped
    }
}

impl Drop for OrphanReaper {
    fn drop(&mut self) {
        // Each one killed may leave children of its own. The bound is for those that fork for ever.
        let _ = (0..1000).find(|_| self.sweep(0) == 0);
    }
}
