//! One process that outlives a `kill -9` of the command, to kill what that had started and remove its temporary folders.
//!
//! It knows them by a mark: a random value of a resource limit that Linux does not enforce. Children inherit
//! that through `fork`, `exec`, `setsid` and `env -i`, so a game costs nothing more and none can slip through
//! while it starts. The mark changes the whole process, so only the command does this, never the library.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::LazyLock;
use std::{fs, io};

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

use super::{OWN_FILE, procfs, scratch};

const AS_WATCHDOG: &str = "--as-watchdog";

/// The limits that can hold the mark. The second is for a system that has put a hard limit on the first. A sandboxed
/// program can change neither.
pub(super) const UNENFORCED: [Resource; 2] = [Resource::Locks, Resource::Rss];

/// Too large to be anyone's real limit, and small enough for the kernel's word.
pub(super) static MARK: LazyLock<u64> = LazyLock::new(|| fastrand::usize(usize::MAX / 4..usize::MAX / 2) as u64);

/// This bound is reached only by programs that fork faster than they can be killed.
const MOST_ROUNDS: usize = 1000;

/// Dropping it dismisses the watchdog, so it must outlive every program.
pub(crate) struct Watchdog {
    /// It acts when its stdin closes, which our death does.
    process: Child,
    unmarked: (Resource, Rlimit),
}

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        let mut limits = UNENFORCED.into_iter().map(|resource| (resource, getrlimit(resource)));
        let (resource, limit) = (limits.find(|(_, limit)| limit.maximum.is_none()))
            .ok_or_else(|| io::Error::other("both `ulimit -x` and `ulimit -m` have a hard limit"))?;
        // In a group of its own, or `timeout -s KILL` would kill it with us.
        let mut command = Command::new(OWN_FILE);
        command.arg0("watchdog").args([AS_WATCHDOG, &MARK.to_string()]).process_group(0).current_dir("/");
        command.env("TMPDIR", scratch::temporary_folder());
        let process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let watchdog = Self { process, unmarked: (resource, limit) };
        setrlimit(resource, Rlimit { current: Some(*MARK), ..limit })?;
        Ok(watchdog)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _unmarked = setrlimit(self.unmarked.0, self.unmarked.1);
        let _gone = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Runs as the watchdog, if that is what this process was started for.
pub(crate) fn run_as_watchdog() -> Option<ExitCode> {
    let mut words = std::env::args_os().skip(1);
    words.next().filter(|word| word == AS_WATCHDOG)?;
    let mark = words.next()?.into_string().ok().filter(|mark| matches!(mark.parse(), Ok(1_000_000_000_u64..)))?;
    // Not "nehmen", which `killall` would match.
    let _cosmetic = rustix::thread::set_name(c"game-watchdog");
    if io::copy(&mut io::stdin(), &mut io::sink()).is_err() {
        return Some(ExitCode::FAILURE);
    }
    kill_all(|pid| {
        let limits = fs::read_to_string(format!("/proc/{pid}/limits")).unwrap_or_default();
        limits.split_ascii_whitespace().any(|word| word == mark)
    });
    scratch::remove_all_marked(&mark);
    Some(ExitCode::SUCCESS)
}

/// Kills every process that `is_marked` picks, and whatever they start meanwhile.
fn kill_all(is_marked: impl Fn(Pid) -> bool) {
    // The dead stay listed until they are reaped, but start nothing more.
    let mut killed = HashSet::new();
    for _ in 0..MOST_ROUNDS {
        let before = killed.len();
        for pid in procfs::everyone().filter(|&pid| is_marked(pid)) {
            let _already_gone = kill_process(pid, Signal::KILL);
            killed.insert(pid);
        }
        if killed.len() == before {
            return;
        }
    }
}
