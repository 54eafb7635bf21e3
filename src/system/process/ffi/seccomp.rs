//! Installing a seccomp filter, and answering the calls that it holds for us.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::io::Errno;
use rustix::process::Pid;

use super::checked;

/// Puts this thread, which must have no_new_privs set, and all that it starts under `filter`.
/// If it `listens`, gives the descriptor on which the filter's notices arrive.
pub(in crate::system::process) fn filter_calls(
    filter: &[libc::sock_filter],
    listens: bool,
) -> io::Result<Option<OwnedFd>> {
    let len = filter.len().try_into().map_err(|_| Errno::INVAL)?;
    let program = libc::sock_fprog { len, filter: filter.as_ptr().cast_mut() };
    let flags = if listens { libc::SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
    // SAFETY: `program` points to `len` instructions. Both outlive the call, which only reads them.
    let fd = checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })?;
    // SAFETY: with that flag, the result is a new descriptor that nothing else owns.
    Ok(listens.then(|| unsafe { OwnedFd::from_raw_fd(fd as i32) }))
}

/// A system call that waits for our answer.
pub(in crate::system::process) struct Notice {
    id: u64,
    pub thread: Option<Pid>,
    pub call: libc::seccomp_data,
}

/// Blocks unless `listener` is readable.
pub(in crate::system::process) fn next_notice(listener: BorrowedFd<'_>) -> io::Result<Notice> {
    let mut notice = MaybeUninit::<libc::seccomp_notif>::zeroed();
    // SAFETY: the request writes one such structure, and all zeros is a valid one.
    let notice = unsafe {
        checked(libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, notice.as_mut_ptr()))?;
        notice.assume_init()
    };
    Ok(Notice { id: notice.id, thread: i32::try_from(notice.pid).ok().and_then(Pid::from_raw), call: notice.data })
}

impl Notice {
    /// Gives the call its `result`, or with none lets the kernel carry it out.
    pub fn answer(self, listener: BorrowedFd<'_>, result: Option<Result<(), Errno>>) {
        let error = result.and_then(Result::err).map_or(0, |error| -error.raw_os_error());
        let flags = if result.is_none() { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 };
        let answer = libc::seccomp_notif_resp { id: self.id, val: 0, error, flags };
        // SAFETY: the request only reads that structure. It fails if the caller has died, which needs no handling.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer) };
    }
}
