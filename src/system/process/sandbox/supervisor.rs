//! Answers the calls that a program's seccomp filter holds for us.
//!
//! It notes a write that Landlock will refuse, so that a program that then fails is not blamed. It also changes the
//! mode of a file in the program's own folder, and keeps writes from originals that Landlock cannot guard. The sandbox
//! never rests on what it has read, since the program could change that meanwhile. It skips sleeps, too.

use std::collections::HashSet;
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
use super::sleeps::{self, Sleeps};
use crate::system::process::ffi::{self, Notice};
use crate::system::process::procfs;

/// The kernel follows this many links in one path.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    /// It writes to whatever the path leads to.
    Write,
    /// It makes an entry, and changes nothing if one is there.
    Make,
    /// It removes, moves or links to an entry, and changes nothing if none is there.
    Take,
    /// It makes an entry, or replaces one.
    Replace,
    /// The mode is the argument with this index.
    SetMode(usize),
    /// It does nothing, but fails for a missing file as the real call would.
    Pretend(Links),
}

/// Whether a call follows a link at the end of its path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Links {
    Followed,
    Kept,
    /// The argument with this index says.
    ByFlags(usize),
}

/// Calls, with the indices of a descriptor and of the path from there. A call with two paths has two rows.
const CALLS: [(&str, Option<usize>, Option<usize>, Job); 20] = [
    ("open creat truncate truncate64", None, Some(0), Job::Write),
    ("openat", Some(0), Some(1), Job::Write),
    ("mount", None, Some(1), Job::Write),
    ("unlink rmdir rename link", None, Some(0), Job::Take),
    ("unlinkat renameat renameat2 linkat", Some(0), Some(1), Job::Take),
    ("rename", None, Some(1), Job::Replace),
    ("renameat renameat2", Some(2), Some(3), Job::Replace),
    ("mkdir mknod", None, Some(0), Job::Make),
    ("mkdirat mknodat", Some(0), Some(1), Job::Make),
    ("link symlink", None, Some(1), Job::Make),
    ("linkat", Some(2), Some(3), Job::Make),
    ("symlinkat", Some(1), Some(2), Job::Make),
    ("chmod", None, Some(0), Job::SetMode(1)),
    ("fchmod", Some(0), None, Job::SetMode(1)),
    ("fchmodat", Some(0), Some(1), Job::SetMode(2)),
    ("utime utimes chown chown32", None, Some(0), Job::Pretend(Links::Followed)),
    ("lchown lchown32", None, Some(0), Job::Pretend(Links::Kept)),
    ("futimesat", Some(0), Some(1), Job::Pretend(Links::Followed)),
    ("utimensat utimensat_time64", Some(0), Some(1), Job::Pretend(Links::ByFlags(3))),
    ("fchownat", Some(0), Some(1), Job::Pretend(Links::ByFlags(4))),
];

/// Where a program may write.
pub(super) struct Places {
    pub writable: Vec<PathBuf>,
    /// The user's own files and folders among those, which only we can keep it from.
    pub originals: Arc<HashSet<PathBuf>>,
}

pub(super) struct Supervisor {
    task: JoinHandle<io::Result<()>>,
    refusal: Arc<OnceLock<PathBuf>>,
}

impl Supervisor {
    pub fn start(listener: OwnedFd, places: Places, sleeps: Arc<Sleeps>) -> io::Result<Self> {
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
                        let result = serve(&notice, &places, &sleeps, &noted);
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
fn serve(notice: &Notice, places: &Places, sleeps: &Sleeps, refusal: &OnceLock<PathBuf>) -> Option<Result<(), Errno>> {
    let call = &notice.call;
    let is_this = |names: &str| names.split(' ').any(|name| number_of(name, call.arch) == Some(call.nr));
    if is_this(sleeps::CALLS) {
        return notice.thread.filter(|&thread| sleeps.skips(thread)).map(|_| Ok(()));
    }
    let mut rows = CALLS.iter().filter(|(names, ..)| is_this(names)).peekable();
    if rows.peek().is_none() {
        return Some(Err(Errno::NOSYS));
    }
    let argument = |index: Option<usize>| index.map(|index| call.args[index]);
    let is_writable = |real: &Path| places.writable.iter().any(|place| real.starts_with(place));
    for &(_, fd, path, job) in rows {
        let target = notice.thread.and_then(|thread| target(thread, argument(fd), argument(path)));
        let real = match job {
            Job::SetMode(mode) => {
                let mode = call.args[mode] as u32;
                return Some(target.ok_or(Errno::PERM).and_then(|target| set_mode(&target, mode, is_writable)));
            }
            Job::Pretend(links) => return Some(target.map_or(Ok(()), |target| pretend(&target, links, &call.args))),
            // If the first path of two changes nothing, the whole call fails without our help.
            _ => changed_by(job, target.filter(|target| !is_routine(target))?)?,
        };
        let is_original = real.ancestors().any(|path| places.originals.contains(path));
        if is_original || !is_writable(&real) {
            refusal.get_or_init(|| real);
        }
        if is_original {
            return Some(Err(Errno::ACCESS));
        }
    }
    None
}

/// The real path of the entry that `job` would change, if there is one.
fn changed_by(job: Job, mut path: PathBuf) -> Option<PathBuf> {
    if job == Job::Write {
        if let Ok(real) = path.canonicalize() {
            return Some(real);
        }
        // A write through a link to nothing makes the file that the link names.
        for _ in 0..MOST_LINKS {
            let Ok(next) = path.read_link() else { break };
            path = path.parent()?.join(next);
        }
    }
    let real = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
    match (job, real.symlink_metadata().is_ok()) {
        (Job::Make, true) | (Job::Take, false) => None,
        _ => Some(real),
    }
}

/// Python's `Path.touch` makes a file only if setting its times has failed.
fn pretend(path: &Path, links: Links, arguments: &[u64]) -> Result<(), Errno> {
    let follows = match links {
        Links::ByFlags(index) => arguments[index] & libc::AT_SYMLINK_NOFOLLOW as u64 == 0,
        links => links == Links::Followed,
    };
    // These would lead to our own descriptors, and not to the program's.
    let is_its_own = ["/proc/self", "/proc/thread-self", "/dev/fd"].iter().any(|own| path.starts_with(own));
    match if follows { rustix::fs::stat(path) } else { rustix::fs::lstat(path) } {
        Err(Errno::NOENT) if !is_its_own => Err(Errno::NOENT),
        _ => Ok(()),
    }
}

/// A path that leads, from here, to the file that `thread` means.
fn target(thread: Pid, fd: Option<u64>, address: Option<u64>) -> Option<PathBuf> {
    let base = PathBuf::from(match fd.map(|fd| fd as i32).filter(|&fd| fd != libc::AT_FDCWD) {
        Some(fd) => format!("/proc/{thread}/fd/{fd}"),
        None => format!("/proc/{thread}/cwd"),
    });
    address.map_or(Some(base.clone()), |address| Some(base.join(procfs::path_at(thread, address)?)))
}

/// Terminals may be written. A JVM and Mono try their counters and settings at every start, and do without.
fn is_routine(path: &Path) -> bool {
    let is_terminal = ["/dev/null", "/dev/tty", "/dev/pts", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd"];
    is_terminal.iter().any(|device| path.starts_with(device))
        || path.ends_with("coredump_filter")
        || path.as_os_str().as_encoded_bytes().starts_with(b"/dev/shm/mono.")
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::process::sandbox::calls;

    /// A call that is held for us and has no row would fail as one that does not exist.
    #[test]
    fn every_call_that_is_held_has_a_row() {
        let rows: HashSet<_> = CALLS.iter().flat_map(|row| row.0.split(' ')).collect();
        assert_eq!(calls::held().collect::<HashSet<_>>(), rows);
    }
}
