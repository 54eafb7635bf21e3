//! The few calls that no safe wrapper offers as we need them. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

mod seccomp;
mod spawn;

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, RawFd};
use std::ptr;

use rustix::process::Pid;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

pub(super) use seccomp::{Notice, filter_calls, next_notice};
pub(super) use spawn::{Exec, Restraints, SpawnError};

/// Our descriptors, past stderr, that stay open at `exec`. We open none such, so they came from whoever started us.
pub(super) fn inheritable() -> Vec<RawFd> {
    let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: `F_GETFD` takes any number, changes nothing and touches no memory.
    open.filter(|&fd| fd > 2 && unsafe { libc::fcntl(fd, libc::F_GETFD) } == 0).collect()
}

/// Makes a write past `ulimit -f` fail with an error, where it would kill us.
pub(crate) fn survive_file_size_limit() {
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Kernel threads are in session 0, which rustix's `getsid` cannot represent.
pub(super) fn session_of(pid: Pid) -> Option<Pid> {
    // SAFETY: `getsid` takes any number, and touches no memory.
    Pid::from_raw(unsafe { libc::getsid(pid.as_raw_pid()) }.max(0))
}

/// While one lives, the signals that ask us to stop wait before they reach this thread.
pub(crate) struct SignalsHeld(libc::sigset_t);

impl SignalsHeld {
    pub fn new() -> Self {
        Self::of([libc::SIGINT, libc::SIGTERM, libc::SIGQUIT, libc::SIGHUP])
    }

    fn of(signals: impl IntoIterator<Item = i32>) -> Self {
        let (mut held, mut before) = (MaybeUninit::zeroed(), MaybeUninit::zeroed());
        // SAFETY: both sets live on this frame, and all zeros is a valid set.
        unsafe {
            libc::sigemptyset(held.as_mut_ptr());
            for signal in signals {
                libc::sigaddset(held.as_mut_ptr(), signal);
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, held.as_ptr(), before.as_mut_ptr());
            Self(before.assume_init())
        }
    }
}

impl Drop for SignalsHeld {
    fn drop(&mut self) {
        // SAFETY: the set is valid, and the call only reads it.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &raw const self.0, ptr::null_mut()) };
    }
}

/// Has the runtime report when `fd` is readable.
pub(super) fn watch<T: AsRawFd>(fd: T) -> io::Result<AsyncFd<T>> {
    // SAFETY: the `AsyncFd` holds the descriptor's owner, so it stays open until then. No caller
    // takes it mutably, so it cannot be swapped for another.
    Ok(unsafe { AsyncFd::register_with_interest(fd, Interest::READABLE) }?)
}

/// The result of a raw system call.
fn checked(code: impl Into<i64>) -> io::Result<i64> {
    Some(code.into()).filter(|&code| code >= 0).ok_or_else(io::Error::last_os_error)
}
