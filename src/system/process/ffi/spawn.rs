//! Starting a program, with restraints that apply to it alone.
//!
//! This is `posix_spawn` with a few more steps. The standard library's `pre_exec` would `fork`, and copying the page
//! tables of a long hunt costs more than a whole game does.

use std::convert::Infallible;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::ptr;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Resource, Rlimit, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{SignalsHeld, checked, filter_calls};
use crate::system::process::channel::Channel;

const STACK_BYTES: usize = 64 << 10;
const SIGNALS: std::ops::RangeInclusive<c_int> = 1..=64;

/// All that `execve` needs, prepared once for many starts.
#[derive(Debug)]
pub(in crate::system::process) struct Exec {
    pub path: CString,
    pub arguments: Vec<CString>,
    pub environment: Vec<CString>,
    /// Descriptors of ours that it would otherwise inherit.
    pub withheld: Vec<RawFd>,
}

/// What one start gives up. Nothing that it starts can get any of it back.
#[derive(Default)]
pub(in crate::system::process) struct Restraints<'a> {
    /// A Landlock ruleset.
    pub ruleset: Option<BorrowedFd<'a>>,
    pub limits: &'a [(Resource, Rlimit)],
    pub drops_capabilities: bool,
    /// A seccomp program.
    pub filter: Option<&'a [libc::sock_filter]>,
    /// Where to send the descriptor on which the filter's notices arrive.
    pub listener_to: Option<&'a Channel>,
}

pub(in crate::system::process) enum SpawnError {
    /// We failed before `execve`, so the program is not at fault.
    Ours(io::Error),
    /// `execve` refused it.
    Exec(io::Error),
}

/// Shared with the child, which runs in our memory while this thread waits. So the child must not allocate or lock.
struct Start<'a> {
    exec: &'a Exec,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    terminal: &'a CStr,
    folder: Option<&'a CStr>,
    restraints: &'a Restraints<'a>,
    failure: Option<SpawnError>,
}

impl Exec {
    /// Starts the program in `folder`, as the leader of a new session on `terminal`, with `variables` added.
    pub fn spawn(
        &self,
        terminal: &CStr,
        (folder, variables): (Option<&CStr>, &[CString]),
        restraints: &Restraints<'_>,
    ) -> Result<Pid, SpawnError> {
        let (arguments, environment) = (pointers(&self.arguments, &[]), pointers(&self.environment, variables));
        let mut start = Start { exec: self, arguments, environment, terminal, folder, restraints, failure: None };
        let mut stack = MaybeUninit::<[u128; STACK_BYTES / size_of::<u128>()]>::uninit();
        // A handler of ours must not run in the child.
        let held = SignalsHeld::of(SIGNALS);
        // SAFETY: `CLONE_VFORK` suspends this thread until the child has called `execve` or ended, so the child has
        // `start` and `stack` to itself, and both outlive it. The stack grows down from its aligned end.
        let pid = checked(unsafe {
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            libc::clone(child, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut start).cast())
        });
        drop(held);
        let pid = Pid::from_raw(pid.map_err(SpawnError::Ours)? as i32);
        let pid = pid.ok_or_else(|| SpawnError::Ours(io::Error::other("clone gave no process id")))?;
        start.failure.map_or(Ok(pid), |failure| {
            let _reaped = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(pid), WaitOptions::empty()));
            Err(failure)
        })
    }
}

extern "C" fn child(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Start`, and does not touch it until this process is done with it.
    let start = unsafe { &mut *start.cast::<Start<'_>>() };
    let Err(failure) =
        start.enter().and_then(|()| start.restrain()).map_err(SpawnError::Ours).and_then(|()| start.execute());
    start.failure = Some(failure);
    127
}

impl Start<'_> {
    fn enter(&self) -> io::Result<()> {
        rustix::process::setsid()?;
        // A session leader that opens a terminal makes it the controlling one.
        let terminal = rustix::fs::open(self.terminal, OFlags::RDWR | OFlags::CLOEXEC, Mode::empty())?;
        rustix::stdio::dup2_stdin(&terminal)?;
        rustix::stdio::dup2_stdout(&terminal)?;
        rustix::stdio::dup2_stderr(&terminal)?;
        for &fd in &self.exec.withheld {
            // SAFETY: the child has a table of descriptors of its own, so this changes none of ours.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
        Ok(self.folder.map_or(Ok(()), rustix::process::chdir)?)
    }

    fn restrain(&self) -> io::Result<()> {
        let &Restraints { ruleset, limits, drops_capabilities, filter, listener_to } = self.restraints;
        if ruleset.is_some() || filter.is_some() {
            // Landlock and seccomp both need no_new_privs. With it, not even root gets its capabilities back from
            // `execve`.
            rustix::thread::set_no_new_privs(true)?;
        }
        if let Some(ruleset) = ruleset {
            // SAFETY: the call takes a descriptor and flags, and touches no memory.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
        }
        if drops_capabilities {
            let none = CapabilitySet::empty();
            rustix::thread::set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
        }
        let listener = filter.map(|filter| filter_calls(filter, listener_to.is_some())).transpose()?.flatten();
        if let Some((channel, listener)) = listener_to.zip(listener) {
            channel.send(listener.as_fd())?;
        }
        // These come last, since a limit on descriptors could leave no room for the listener.
        Ok(limits.iter().try_for_each(|&(resource, limit)| rustix::process::setrlimit(resource, limit))?)
    }

    fn execute(&self) -> Result<Infallible, SpawnError> {
        // SAFETY: the child has dispositions of its own, and the default one runs no code of ours. All zeros is an
        // empty set. Every string ends in NUL, and both lists end in a null pointer.
        unsafe {
            // Rust ignores SIGPIPE, and the program should not inherit that or any other disposition.
            SIGNALS.for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
            libc::sigprocmask(libc::SIG_SETMASK, MaybeUninit::zeroed().as_ptr(), ptr::null_mut());
            libc::execve(self.exec.path.as_ptr(), self.arguments.as_ptr(), self.environment.as_ptr());
        }
        Err(SpawnError::Exec(io::Error::last_os_error()))
    }
}

fn pointers(strings: &[CString], more: &[CString]) -> Vec<*const c_char> {
    strings.iter().chain(more).map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
