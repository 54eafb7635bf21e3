//! The system calls that lead out of the sandbox, and that Landlock does not stop on every kernel.

use std::sync::LazyLock;

use libc::{O_ACCMODE, O_CREAT, O_TRUNC, SECCOMP_RET_ERRNO, SECCOMP_RET_USER_NOTIF, sock_filter};

use super::bpf::When::{Always, Is, IsNot, Numbered};
use super::bpf::{Rule, compile};
use super::{access, sleeps};
use crate::system::process::watchdog::UNENFORCED;

const REFUSE: u32 = SECCOMP_RET_ERRNO | libc::EACCES as u32;
/// Libraries then fall back to an older call.
const ABSENT: u32 = SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
const UNSUPPORTED: u32 = SECCOMP_RET_ERRNO | libc::EOPNOTSUPP as u32;
/// The call succeeds and does nothing.
const IGNORE: u32 = SECCOMP_RET_ERRNO;
const ASK_SUPERVISOR: u32 = SECCOMP_RET_USER_NOTIF;

const WHOLE: u32 = u32::MAX;
const WRITING: u32 = (O_ACCMODE | O_CREAT | O_TRUNC) as u32;
const CHANGING_MODES: &str = "chmod fchmod fchmodat";
const CHANGING_OWNERS_OR_TIMES: &str =
    "chown lchown fchownat chown32 lchown32 utime utimes futimesat utimensat utimensat_time64";
const TRUNCATING: &str = "truncate truncate64";
/// The call says that its file is not there.
const MISSING: u32 = SECCOMP_RET_ERRNO | libc::ENOENT as u32;

#[rustfmt::skip]
const SANDBOX: [Rule; 25] = [
    // A socket could reach the network, or Docker by its path. So could io_uring, and a pair that is not connected for good.
    ("socket socketcall io_uring_setup", Always, REFUSE),
    ("socketpair", Is(1, 0xe, libc::SOCK_DGRAM as u32), REFUSE),
    // Keyrings hold passwords. These and the objects of System V and POSIX are shared, and outlive their maker.
    ("add_key request_key keyctl", Always, REFUSE),
    ("ipc shmget shmat shmctl semget semop semtimedop semtimedop_time64 semctl msgget msgsnd msgrcv msgctl", Always, REFUSE),
    ("mq_open mq_unlink", Always, REFUSE),
    // All of a game stays in one process group, so one signal ends it. Launchers call these as a matter of course.
    ("setsid setpgid", Always, IGNORE),
    // The watchdog's mark stays on, and other processes keep their limits.
    ("setrlimit", Is(0, WHOLE, UNENFORCED[0] as u32), REFUSE),
    ("setrlimit", Is(0, WHOLE, UNENFORCED[1] as u32), REFUSE),
    ("prlimit64", Is(1, WHOLE, UNENFORCED[0] as u32), REFUSE),
    ("prlimit64", Is(1, WHOLE, UNENFORCED[1] as u32), REFUSE),
    ("prlimit64", IsNot(0, WHOLE, 0), REFUSE),
    // Before Linux 6.12 Landlock does not stop signals, and this one goes to all of the user's processes.
    ("kill", Is(0, WHOLE, WHOLE), REFUSE),
    // A new user namespace gives capabilities.
    ("unshare setns", Always, REFUSE),
    ("clone", IsNot(0, libc::CLONE_NEWUSER as u32, 0), REFUSE),
    // Landlock does not guard a file's owner, times or attributes. `cp -p` and `touch` must not fail for that.
    ("fchown fchown32", Always, IGNORE),
    ("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", Always, UNSUPPORTED),
    ("ioctl", Is(1, 0xff00, (b'f' as u32) << 8), UNSUPPORTED),
    ("ioctl", Is(1, 0xff00, (b'X' as u32) << 8), UNSUPPORTED),
    // Before Linux 6.2 it does not stop the emptying of a file that may be read.
    ("open", Is(1, (O_ACCMODE | O_TRUNC) as u32, O_TRUNC as u32), REFUSE),
    ("openat", Is(2, (O_ACCMODE | O_TRUNC) as u32, O_TRUNC as u32), REFUSE),
    // It can fill a disk past the limit on a file's size.
    ("fallocate", Always, UNSUPPORTED),
    // A filter cannot see the flags of these.
    ("clone3 openat2", Always, ABSENT),
    // Calls from Linux 6.6 on have not been vetted, and several change attributes. ARM's own lie between, and x32's last.
    ("", Numbered(452, 0xf_0000), ABSENT),
    ("", Numbered(0xf_0800, WHOLE), ABSENT),
    // A handle opens a file with no path for Landlock to go by.
    ("open_by_handle_at", Always, REFUSE),
];

/// The supervisor only takes note of these. Landlock decides them.
const WRITES: [Rule; 5] = [
    ("open", IsNot(1, WRITING, 0), ASK_SUPERVISOR),
    ("openat", IsNot(2, WRITING, 0), ASK_SUPERVISOR),
    ("creat mkdir mkdirat mknod mknodat link linkat symlink symlinkat mount", Always, ASK_SUPERVISOR),
    ("unlink unlinkat rmdir rename renameat renameat2", Always, ASK_SUPERVISOR),
    (TRUNCATING, Always, ASK_SUPERVISOR),
];

const SLEEPS: [Rule; 1] = [(sleeps::CALLS, Always, ASK_SUPERVISOR)];

/// Landlock does not guard a file's mode either, but a linker has to make its output executable.
const SUPERVISED: [Rule; 2] =
    [(CHANGING_MODES, Always, ASK_SUPERVISOR), (CHANGING_OWNERS_OR_TIMES, Always, ASK_SUPERVISOR)];

/// The rules for when there is no supervisor to check that a file exists. A file that is touched by its path is
/// reported missing, so that the caller makes it.
const ALONE: [Rule; 5] = [
    ("utimensat utimensat_time64", Is(1, WHOLE, 0), IGNORE),
    ("utimensat utimensat_time64", Is(2, WHOLE, 0), MISSING),
    ("utime utimes", Is(1, WHOLE, 0), MISSING),
    (CHANGING_MODES, Always, IGNORE),
    (CHANGING_OWNERS_OR_TIMES, Always, IGNORE),
];

pub(super) fn sandbox(has_supervisor: bool) -> &'static [sock_filter] {
    fn with(rest: &[Rule]) -> Vec<sock_filter> {
        let unguarded = (!access::guards_truncation()).then_some((TRUNCATING, Always, REFUSE));
        compile(&[&SANDBOX[..], unguarded.as_slice(), rest].concat())
    }
    static WITH_ONE: LazyLock<Vec<sock_filter>> = LazyLock::new(|| with(&[&WRITES[..], &SUPERVISED, &SLEEPS].concat()));
    static WITHOUT: LazyLock<Vec<sock_filter>> = LazyLock::new(|| with(&ALONE));
    if has_supervisor { &WITH_ONE } else { &WITHOUT }
}

/// The names of the calls that can reach the supervisor.
#[cfg(test)]
pub(super) fn held() -> impl Iterator<Item = &'static str> {
    WRITES.iter().chain(&SUPERVISED).flat_map(|rule| rule.0.split_whitespace())
}

pub(super) fn watching_writes_and_sleeps() -> &'static [sock_filter] {
    static FILTER: LazyLock<Vec<sock_filter>> = LazyLock::new(|| compile(&[&WRITES[..], &SLEEPS].concat()));
    &FILTER
}

pub(super) fn watching_sleeps() -> &'static [sock_filter] {
    static FILTER: LazyLock<Vec<sock_filter>> = LazyLock::new(|| compile(&SLEEPS));
    &FILTER
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A misspelt name would be passed over as a call that this processor lacks.
    #[test]
    fn every_name_is_that_of_a_call() {
        let names = SANDBOX.iter().chain(&WRITES).chain(&SUPERVISED).chain(&SLEEPS).chain(&ALONE).map(|rule| rule.0);
        for name in names.flat_map(str::split_whitespace) {
            let is_known = name.parse::<syscalls::x86::Sysno>().is_ok() || name.parse::<syscalls::arm::Sysno>().is_ok();
            assert!(is_known, "{name}");
        }
    }
}
