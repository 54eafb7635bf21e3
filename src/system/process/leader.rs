//! The process that we started: learning of its exit, and leaving nothing of its group behind.

use std::ffi::CStr;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, kill_process_group, pidfd_open, waitid};
use tokio::io::unix::AsyncFd;

use super::ffi::{SpawnError, watch};
use super::orphans::Claim;
use super::program::PtyProgram;
use super::sandbox::{Sleeps, Watch};
use crate::event::Exit;

/// How long a wrapper gets to clean up between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(100);

/// Dropping it kills its process group and reaps it.
pub(super) struct Leader {
    claim: Claim,
    /// Readable once it has exited. Kernels before 5.3 have none, and are asked from time to time.
    exited: Option<AsyncFd<OwnedFd>>,
    pub watch: Watch,
}

impl Leader {
    pub fn start(
        program: &PtyProgram,
        terminal: &CStr,
        folder: Option<&Path>,
        sleeps: &Arc<Sleeps>,
    ) -> Result<Self, SpawnError> {
        let (PtyProgram { exec, confinement, .. }, mut channel) = (program, None);
        let claim = Claim::new(|| {
            let (pid, listener) = confinement.spawn(exec, terminal, folder, program.watches_next_start(), sleeps)?;
            channel = listener;
            Ok(pid)
        })?;
        let pidfd = pidfd_open(claim.pid, PidfdFlags::empty()).ok();
        let mut leader = Self { exited: pidfd.and_then(|fd| watch(fd).ok()), claim, watch: Watch::default() };
        leader.watch =
            confinement.watch(leader.pid(), channel, folder, Arc::clone(sleeps)).map_err(SpawnError::Ours)?;
        Ok(leader)
    }

    pub fn pid(&self) -> Pid {
        self.claim.pid
    }

    pub async fn exited(&self) {
        match &self.exited {
            Some(pidfd) => drop(pidfd.readable().await),
            None => std::future::pending().await,
        }
    }

    /// It stays a zombie, so that its id still names its group and no other.
    pub fn exit(&self) -> io::Result<Option<Exit>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = retry_on_intr(|| waitid(WaitId::Pid(self.pid()), options))?;
        Ok(status.and_then(|status| {
            status.exit_status().map(Exit::Status).or(status.terminating_signal().map(Exit::Signal))
        }))
    }

    pub async fn ask_to_stop(&self) {
        if kill_process_group(self.pid(), Signal::TERM).is_ok() {
            let _still_running = tokio::time::timeout(GRACE, self.exited()).await;
        }
    }
}

impl Drop for Leader {
    fn drop(&mut self) {
        // One that has become another user cannot be killed, and must not be waited for.
        let killed = kill_process_group(self.pid(), Signal::KILL).is_ok();
        self.watch = Watch::default();
        let options = if killed { WaitIdOptions::EXITED } else { WaitIdOptions::EXITED | WaitIdOptions::NOHANG };
        let _gone = retry_on_intr(|| waitid(WaitId::Pid(self.pid()), options));
    }
}
