//! Whether a blocked call waits for the terminal, going by the descriptors that it watches.

use std::ffi::{CStr, OsStr};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::ffi::session_of;
use super::procfs;
use super::syscall::Call;

/// A program that polls more descriptors than this is not looked into.
const MOST_POLLED: u64 = 1024;

pub(super) enum Awaited {
    Only,
    Perhaps,
}

pub(super) struct Terminal {
    path: PathBuf,
    /// The leader of the session that it controls.
    leader: Pid,
}

impl Terminal {
    pub fn new(path: &CStr, leader: Pid) -> Self {
        Self { path: OsStr::from_bytes(path.to_bytes()).into(), leader }
    }

    pub fn awaited_by(&self, pid: Pid, call: Call) -> Option<Awaited> {
        let (watched, timed) = match call {
            Call::Read { fd } => (Some(vec![fd]), false),
            Call::Epoll { fd, timed } => (procfs::epoll_members(pid, fd), timed),
            Call::Poll { count: 0, .. } | Call::Select { count: 0, .. } | Call::Select { set: 0, .. } => return None,
            Call::Poll { list, count, timed } => (polled(pid, list, count), timed),
            Call::Select { set, count, timed } => (selected(pid, set, count), timed),
            Call::OldSelect { arguments } => {
                let block = procfs::memory(pid, arguments, Call::OLD_SELECT_BYTES);
                let call = block.as_deref().and_then(Call::from_old_select);
                return call.map_or(Some(Awaited::Perhaps), |call| self.awaited_by(pid, call));
            }
            Call::Running | Call::Sleep | Call::Other => return None,
        };
        let Some(watched) = watched else { return Some(Awaited::Perhaps) };
        // A relay such as ssh also watches the far end, where the real program may be thinking.
        let is_relay = || watched.iter().filter_map(|&fd| target(pid, fd)).any(|file| leads_elsewhere(&file));
        let how = || if timed || is_relay() { Awaited::Perhaps } else { Awaited::Only };
        watched.iter().any(|&fd| self.is_open_as(pid, fd)).then(how)
    }

    pub fn is_open_as(&self, pid: Pid, fd: u64) -> bool {
        // In another session /dev/tty is another terminal.
        let is_alias = |file: &Path| file == Path::new("/dev/tty") && session_of(pid) == Some(self.leader);
        target(pid, fd).is_some_and(|file| file == self.path || is_alias(&file))
    }
}

fn target(pid: Pid, fd: u64) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/fd/{fd}")).ok()
}

fn leads_elsewhere(file: &Path) -> bool {
    file.ends_with("ptmx") || file.as_os_str().as_bytes().starts_with(b"socket:")
}

/// The descriptors in an array of `struct pollfd` that are polled for input.
fn polled(pid: Pid, list: u64, count: u64) -> Option<Vec<u64>> {
    let bytes = procfs::memory(pid, list, 8 * usize::try_from(count.min(MOST_POLLED)).ok()?)?;
    let wanted = |&[a, b, c, d, low, high, ..]: &[u8; 8]| {
        (i16::from_ne_bytes([low, high]) & libc::POLLIN != 0).then(|| u32::from_ne_bytes([a, b, c, d]).into())
    };
    Some(bytes.as_chunks().0.iter().filter_map(wanted).collect())
}

/// The descriptors in an `fd_set`.
fn selected(pid: Pid, set: u64, count: u64) -> Option<Vec<u64>> {
    let count = count.min(MOST_POLLED);
    let bytes = procfs::memory(pid, set, usize::try_from(count.div_ceil(8)).ok()?)?;
    let bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
    Some((0..count).zip(bits).filter_map(|(fd, is_set)| is_set.then_some(fd)).collect())
}
