//! Answers the calls that a program's seccomp filter holds for us.
//!
//! It notes a write that Landlock will refuse, so that a program that then fails is not blamed. It also changes the
//! mode of a file in the program's own folder. It never lets a call through on the strength of what it has read, since
//! the program could change that meanwhile.

use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;
use tokio::task::JoinHandle;

use super::bpf::number_of;
use crate::process::ffi::{self, Notice};
use crate::process::procfs;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    Write,
    /// It changes nothing if the folder is there.
    MakeFolder,
    /// The mode is the argument with this index.
    SetMode(usize),
}

/// Each call, with the indices of its descriptor and of the path from there.
const CALLS: [(&str, Option<usize>, Option<usize>, Job); 14] = [
    ("open", None, Some(0), Job::Write),
    ("openat", Some(0), Some(1), Job::Write),
    ("creat", None, Some(0), Job::Write),
    ("unlink", None, Some(0), Job::Write),
    ("unlinkat", Some(0), Some(1), Job::Write),
    ("rename", None, Some(1), Job::Write),
    ("renameat", Some(2), Some(3), Job::Write),
    ("renameat2", Some(2), Some(3), Job::Write),
    ("mount", None, Some(1), Job::Write),
    ("mkdir", None, Some(0), Job::MakeFolder),
    ("mkdirat", Some(0), Some(1), Job::MakeFolder),
    ("chmod", None, Some(0), Job::SetMode(1)),
    ("fchmod", Some(0), None, Job::SetMode(1)),
    ("fchmodat", Some(0), Some(1), Job::SetMode(2)),
];

pub(super) struct Supervisor {
    task: JoinHandle<io::Result<()>>,
    refusal: Arc<OnceLock<PathBuf>>,
}

impl Supervisor {
    pub fn start(listener: OwnedFd, writable: Vec<PathBuf>) -> io::Result<Self> {
        let (listener, refusal) = (ffi::watch(listener)?, Arc::new(OnceLock::new()));
        let noted = Arc::clone(&refusal);
        let task = tokio::spawn(async move {
            loop {
                listener.readable().await?.clear_ready();
                loop {
                    let mut waiting = [PollFd::new(&listener, PollFlags::IN)];
                    rustix::io::retry_on_intr(|| poll(&mut waiting, Some(&Timespec::default())))?;
                    match waiting[0].revents() {
                        events if events.is_empty() => break,
                        PollFlags::IN => {}
                        _no_process_is_left => return Ok(()),
                    }
                    // The caller may have been killed since.
                    if let Ok(notice) = ffi::next_notice(listener.as_fd()) {
                        let result = serve(&notice, &writable, &noted);
                        notice.answer(listener.as_fd(), result);
                    }
                    tokio::task::coop::consume_budget().await;
                }
            }
        });
        Ok(Self { task, refusal })
    }

    pub fn refusal(&self) -> Option<PathBuf> {
        self.refusal.get().cloned()
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// The call's result, unless the kernel is to carry it out.
fn serve(notice: &Notice, writable: &[PathBuf], refusal: &OnceLock<PathBuf>) -> Option<Result<(), Errno>> {
    let call = &notice.call;
    let Some(&(_, fd, path, job)) = CALLS.iter().find(|(name, ..)| number_of(name, call.arch) == Some(call.nr)) else {
        return Some(Err(Errno::NOSYS));
    };
    let argument = |index: Option<usize>| index.map(|index| call.args[index]);
    let target = notice.thread.and_then(|thread| target(thread, argument(fd), argument(path)));
    let is_writable = |real: &Path| writable.iter().any(|place| real.starts_with(place));
    if let Job::SetMode(mode) = job {
        return Some(
            target.ok_or(Errno::PERM).and_then(|target| set_mode(&target, call.args[mode] as u32, is_writable)),
        );
    }
    let target = target.filter(|target| !is_routine(target) && (job == Job::Write || !target.exists()))?;
    let real =
        target.canonicalize().ok().or_else(|| Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?)))?;
    if !is_writable(&real) {
        refusal.get_or_init(|| real);
    }
    None
}

/// A path that leads, from here, to the file that `thread` means.
fn target(thread: Pid, fd: Option<u64>, address: Option<u64>) -> Option<PathBuf> {
    let base = PathBuf::from(match fd.map(|fd| fd as i32).filter(|&fd| fd != libc::AT_FDCWD) {
        Some(fd) => format!("/proc/{thread}/fd/{fd}"),
        None => format!("/proc/{thread}/cwd"),
    });
    address.map_or(Some(base.clone()), |address| Some(base.join(procfs::path_at(thread, address)?)))
}

/// Terminals may be written. A JVM tries its counters and its own settings at every start, and does without.
fn is_routine(path: &Path) -> bool {
    let is_terminal = ["/dev/null", "/dev/tty", "/dev/pts", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd"];
    is_terminal.iter().any(|device| path.starts_with(device))
        || path.ends_with("coredump_filter")
        || path.iter().any(|part| part.as_encoded_bytes().starts_with(b"hsperfdata_"))
}

/// The file is held while it is checked and changed, so that no link can be put in its place.
fn set_mode(path: &Path, mode: u32, is_writable: impl Fn(&Path) -> bool) -> Result<(), Errno> {
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let held = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !std::fs::read_link(&held).is_ok_and(|real| is_writable(&real)) {
        return Err(Errno::PERM);
    }
    rustix::fs::chmod(&held, Mode::from_raw_mode(mode & 0o777))
}
