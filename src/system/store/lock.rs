//! Taking turns at a folder with other runs, without leaving a lock file in it.

use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;

/// A run holds the lock for milliseconds. A longer holder is suspended, or is `flock sessions nehmen …`.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(1);

static HAS_WAITED_IN_VAIN: AtomicBool = AtomicBool::new(false);

pub(crate) struct FolderLock(File);

/// Another process holds the lock.
pub(crate) struct Busy;

impl FolderLock {
    /// `None` where the file system has no locks.
    pub fn try_take(folder: &Path) -> Result<Option<Self>, Busy> {
        let Ok(folder) = File::open(folder.join(".")) else { return Ok(None) };
        match flock(&folder, FlockOperation::NonBlockingLockExclusive) {
            Err(Errno::WOULDBLOCK) => Err(Busy),
            taken => Ok(taken.ok().map(|()| Self(folder))),
        }
    }

    /// Gives `None` if the lock cannot be had. Saving then goes on, and still never takes a new name from another run.
    pub(super) fn take(folder: &Path) -> Option<Self> {
        let began = Instant::now();
        loop {
            match Self::try_take(folder) {
                Err(Busy) if !HAS_WAITED_IN_VAIN.load(Ordering::Relaxed) => sleep(RETRY),
                taken => return taken.ok().flatten(),
            }
            HAS_WAITED_IN_VAIN.fetch_or(began.elapsed() > LONGEST_WAIT, Ordering::Relaxed);
        }
    }
}

impl Drop for FolderLock {
    /// Closing is not enough while a child that is being started has a copy of the descriptor.
    fn drop(&mut self) {
        let _closing_will_do = flock(&self.0, FlockOperation::Unlock);
    }
}
