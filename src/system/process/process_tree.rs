//! The processes of one game: its own session, and the sessions that wrappers in it have started.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::procfs;

/// A session's number is free for reuse once it is empty, so one without its leader is soon forgotten.
const TRUSTED_WITHOUT_LEADER: Duration = Duration::from_secs(1);

/// A session that `setsid`, `su` or the like has started.
struct Branch {
    leader: Pid,
    /// Tells the leader from a later process with the same id.
    started: u64,
    seen: Instant,
}

impl Branch {
    fn is_still_ours(&self) -> bool {
        match procfs::stat(self.leader) {
            Some(stat) => stat.started == self.started,
            None => self.seen.elapsed() < TRUSTED_WITHOUT_LEADER,
        }
    }
}

pub(super) struct ProcessTree {
    leader: Pid,
    /// The processes of the leader's session at the last listing.
    near: Vec<Pid>,
    /// The processes of the branches at the last listing.
    far: Vec<Pid>,
    branches: Vec<Branch>,
}

impl ProcessTree {
    pub fn new(leader: Pid) -> Self {
        Self { leader, near: vec![leader], far: Vec::new(), branches: Vec::new() }
    }

    pub fn near(&self) -> &[Pid] {
        &self.near
    }

    pub fn far(&self) -> &[Pid] {
        &self.far
    }

    pub fn list_near(&mut self) {
        self.near = procfs::session_of(self.leader).collect();
    }

    /// Lists the branches that are already known.
    pub fn list_far(&mut self) {
        self.far.clear();
        self.branches.retain_mut(|branch| {
            let before = self.far.len();
            if branch.is_still_ours() {
                self.far.extend(procfs::session_of(branch.leader));
            }
            branch.seen = Instant::now();
            self.far.len() > before
        });
    }

    /// Adds each session whose leader is the child of a listed process. Tells whether there was one.
    pub fn find_branches(&mut self) -> bool {
        let known = self.branches.len();
        let is_new = |pid: &Pid| *pid != self.leader && !self.far.contains(pid);
        let mut others: Vec<_> =
            procfs::session_leaders().filter(is_new).filter_map(|pid| Some((pid, procfs::stat(pid)?))).collect();
        // Wrappers nest, so each branch may be the parent of another.
        while let Some(at) = others.iter().position(|(_, stat)| stat.parent.is_some_and(|pid| self.has(pid))) {
            let (leader, stat) = others.swap_remove(at);
            self.far.extend(procfs::session_of(leader));
            self.branches.push(Branch { leader, started: stat.started, seen: Instant::now() });
        }
        self.branches.len() > known
    }

    /// Kills what a signal to the leader's group would miss: branches, and the groups of a shell with job control.
    pub fn kill(&self) {
        let own = (self.near.len() > 1).then_some(self.leader);
        let branches = self.branches.iter().filter(|branch| branch.is_still_ours()).map(|branch| branch.leader);
        for pid in branches.chain(own).flat_map(procfs::session_of) {
            let _already_gone = kill_process(pid, Signal::KILL);
        }
    }

    fn has(&self, pid: Pid) -> bool {
        self.near.contains(&pid) || self.far.contains(&pid)
    }
}
