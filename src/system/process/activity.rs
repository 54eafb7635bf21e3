//! Asking the kernel whether a program waits for its terminal.

use std::ffi::CStr;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::process::Pid;

use super::process_tree::ProcessTree;
use super::procfs;
use super::syscall::Call;
use super::waiting::{Awaited, Terminal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    /// Blocked until its terminal has input. `alone` rules out threads or helpers that may yet write.
    Reading {
        alone: bool,
    },
    /// Watching its terminal while it waits for something else too, or hidden from us.
    Uncertain,
    Running,
    /// Blocked on something that is not its terminal.
    Resting,
}

pub(super) struct Watcher {
    leader: Pid,
    terminal: Terminal,
    /// The leader's `syscall` file, kept open because nearly every look needs only that.
    main_thread: Option<File>,
    /// The descriptor on which the leader's main thread has been seen to read the terminal.
    input: Option<u64>,
    tree: ProcessTree,
    is_hidden: bool,
}

/// What some processes' threads are doing.
#[derive(Clone, Copy, Default)]
struct ThreadStates {
    threads: usize,
    running: bool,
    reading: bool,
    polling: bool,
    sleeping: bool,
    hidden: bool,
}

impl ThreadStates {
    /// Whether it has found the process whose turn we want to know.
    fn has_found_game(self) -> bool {
        self.running || self.reading || self.polling
    }

    fn activity(self) -> Activity {
        match self {
            Self { running: true, .. } => Activity::Running,
            Self { reading: true, sleeping: false, threads, .. } => Activity::Reading { alone: threads == 1 },
            _ if self.reading || self.polling || self.hidden => Activity::Uncertain,
            _ => Activity::Resting,
        }
    }
}

impl Watcher {
    pub fn new(leader: Pid, terminal: &CStr) -> Self {
        let main_thread = File::open(format!("/proc/{leader}/syscall")).ok();
        let (terminal, tree) = (Terminal::new(terminal, leader), ProcessTree::new(leader));
        Self { leader, terminal, main_thread, input: None, tree, is_hidden: false }
    }

    /// A `thorough` look goes on to the other threads and processes even where the first settles it.
    pub fn look(&mut self, thorough: bool) -> Activity {
        self.is_hidden = false;
        match self.main_thread.as_ref().and_then(read_call) {
            _ if thorough => {}
            Some(Call::Read { fd }) if self.input == Some(fd) || self.terminal.is_open_as(self.leader, fd) => {
                self.input = Some(fd);
                return Activity::Reading { alone: false };
            }
            Some(Call::Running) => return Activity::Running,
            Some(Call::Sleep) => return Activity::Resting,
            // The main thread has read the terminal before and is not reading now, so it is most likely exiting.
            Some(_) if self.input.is_some() => return Activity::Resting,
            _ => {}
        }
        let states = self.look_at_tree();
        self.is_hidden = states.hidden && !states.has_found_game();
        states.activity()
    }

    /// Whether the last look was uncertain only because the kernel would not say.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// A counter that grows whenever any process of the last full look wakes.
    pub fn wakeups(&self) -> u64 {
        self.tree.near().iter().chain(self.tree.far()).map(|&pid| procfs::wakeups(pid)).sum()
    }

    /// The processor time of all the processes of the last full look.
    pub fn work(&self) -> Option<Duration> {
        self.tree.near().iter().chain(self.tree.far()).map(|&pid| procfs::work_of(pid)).sum()
    }

    /// Notes what a wrapper has started, which cannot be traced to it once it has ended.
    pub fn trace_tree(&mut self) {
        if self.input.is_none() {
            self.tree.list_near();
            self.tree.list_far();
            self.tree.find_branches();
        }
    }

    pub fn kill_tree(&self) {
        self.tree.kill();
    }

    /// Looks at other sessions only if the game is not in this one. So a plain program pays for no search, and a
    /// daemon that it has started is not taken for the game.
    fn look_at_tree(&mut self) -> ThreadStates {
        self.tree.list_near();
        let mut near = self.look_at(self.tree.near(), ThreadStates::default());
        near.hidden |= near.threads == 0;
        if near.has_found_game() {
            return near;
        }
        self.tree.list_far();
        let mut all = self.look_at(self.tree.far(), near);
        if !all.has_found_game() && self.tree.find_branches() {
            all = self.look_at(self.tree.far(), near);
        }
        // The hidden process may be the game, and the busy one its daemon.
        if near.hidden && all.running { near } else { all }
    }

    fn look_at(&self, members: &[Pid], mut states: ThreadStates) -> ThreadStates {
        for &pid in members {
            for thread in procfs::threads_of(pid) {
                states.threads += 1;
                let file = File::open(format!("/proc/{pid}/task/{thread}/syscall"));
                // Runtimes keep side threads busy or asleep, so only a main thread counts as running or sleeping.
                match file.ok().as_ref().and_then(read_call) {
                    Some(Call::Running) if thread == pid => return ThreadStates { running: true, ..states },
                    Some(Call::Sleep) => states.sleeping |= thread == pid,
                    Some(call) => match self.terminal.awaited_by(pid, call) {
                        Some(Awaited::Only) => states.reading = true,
                        Some(Awaited::Perhaps) => states.polling = true,
                        None => {}
                    },
                    // The files of a process that is ending belong to root.
                    None => states.hidden |= thread == pid && procfs::stat(pid).is_some_and(|stat| !stat.is_ending),
                }
            }
        }
        states
    }
}

fn read_call(file: &File) -> Option<Call> {
    let mut line = [0; 256];
    let length = file.read_at(&mut line, 0).ok()?;
    Call::parse(str::from_utf8(&line[..length]).ok()?)
}
