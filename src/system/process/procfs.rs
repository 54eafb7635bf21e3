//! Lists and counters from /proc. A process may vanish at any moment, so failures are just absences.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::ffi;

pub(super) struct Descendant {
    pub pid: Pid,
    /// Clock ticks since boot.
    pub started: u64,
}

pub(super) struct Stat {
    pub parent: Option<Pid>,
    /// Clock ticks since boot.
    pub started: u64,
    /// It is a zombie, or about to be one.
    pub is_ending: bool,
}

pub(super) fn stat(pid: Pid) -> Option<Stat> {
    const PF_EXITING: u64 = 4;
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The name before the last bracket may hold any bytes.
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let field = |index| after_name.split_whitespace().nth(index)?.parse::<u64>().ok();
    let parent = Pid::from_raw(field(1)?.try_into().ok()?);
    Some(Stat { parent, started: field(19)?, is_ending: field(6)? & PF_EXITING != 0 })
}

/// The processor time of this process, and of all the children that have ended and been waited for.
pub(crate) fn work_so_far() -> Option<Duration> {
    work_of(rustix::process::getpid())
}

/// The processor time of a process, and of the children that it has waited for.
pub(super) fn work_of(pid: Pid) -> Option<Duration> {
    const TICK: Duration = Duration::from_millis(10);
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let ticks = after_name.split_whitespace().skip(11).take(4).map(|field| field.parse::<u32>().ok());
    ticks.map(|ticks| Some(TICK * ticks?)).sum()
}

fn ids_in(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok().filter(|&id| id > 0)?))
}

pub(super) fn everyone() -> impl Iterator<Item = Pid> {
    ids_in("/proc")
}

pub(super) fn threads_of(pid: Pid) -> impl Iterator<Item = Pid> {
    ids_in(&format!("/proc/{pid}/task"))
}

/// Not every kernel has the `children` file, so this asks each process for its session.
pub(super) fn session_of(leader: Pid) -> impl Iterator<Item = Pid> {
    ids_in("/proc").filter(move |&pid| ffi::session_of(pid) == Some(leader))
}

pub(super) fn session_leaders() -> impl Iterator<Item = Pid> {
    ids_in("/proc").filter(|&pid| ffi::session_of(pid) == Some(pid))
}

/// Our own children, living or not yet reaped.
pub(super) fn children() -> Vec<Descendant> {
    // Only a parent may wait, and asking that is far cheaper than reading every process's `stat`.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let describe = |pid| Some(Descendant { pid, started: stat(pid)?.started });
    ids_in("/proc").filter(|&pid| waitid(WaitId::Pid(pid), peek).is_ok()).filter_map(describe).collect()
}

/// Grows whenever the process's main thread goes to sleep or any of it tries to read.
pub(super) fn wakeups(pid: Pid) -> u64 {
    let counter = |file: &str, name: &str| {
        let text = fs::read_to_string(format!("/proc/{pid}/{file}")).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok())
    };
    counter("status", "voluntary_ctxt_switches:").unwrap_or(0) + counter("io", "syscr:").unwrap_or(0)
}

/// Whether we were started with this signal ignored, and it still is.
pub(crate) fn is_signal_ignored(number: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (number - 1) & 1 == 1)
}

/// The descriptors that an epoll instance watches for input.
pub(super) fn epoll_members(pid: Pid, epoll: u64) -> Option<Vec<u64>> {
    let member = |line: &str| {
        let mut words = line.strip_prefix("tfd:")?.split_whitespace();
        let (fd, events) = (words.next()?.parse().ok()?, u32::from_str_radix(words.nth(1)?, 16).ok()?);
        (events & 1 != 0).then_some(fd)
    };
    Some(fs::read_to_string(format!("/proc/{pid}/fdinfo/{epoll}")).ok()?.lines().filter_map(member).collect())
}

pub(super) fn memory(pid: Pid, address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    fs::File::open(format!("/proc/{pid}/mem")).ok()?.read_exact_at(&mut bytes, address).ok()?;
    Some(bytes)
}

/// The path that a process has passed to a system call.
pub(super) fn path_at(pid: Pid, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    fs::File::open(format!("/proc/{pid}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    Some(std::ffi::OsStr::from_bytes(std::ffi::CStr::from_bytes_until_nul(&bytes).ok()?.to_bytes()).into())
}

/// The processes and threads of the whole machine.
pub(super) fn task_count() -> Option<u64> {
    fs::read_to_string("/proc/loadavg").ok()?.split(['/', ' ']).nth(4)?.parse().ok()
}
