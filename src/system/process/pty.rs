//! A pseudo-terminal, and its quirks.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::{Arc, Mutex, PoisonError};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, open};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};
use rustix::pty::{ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, Winsize, tcgetattr, tcsetattr, tcsetwinsize};
use tokio::io::unix::AsyncFd;

use super::ffi::watch;
use crate::reader::record::{COLUMNS, ROWS};

/// More than a terminal buffers, so one drain gets all that an ended program wrote.
const DRAIN_BYTES: usize = 128 << 10;

/// A terminal that the runtime watches.
pub(super) struct Pty(pub AsyncFd<Arc<Ends>>);

#[derive(Debug)]
pub(super) struct Ends {
    master: OwnedFd,
    /// Held open so that the master never reports EIO, which can come ahead of the last output,
    /// and so that we can ask whether input is still unread.
    slave: OwnedFd,
    path: CString,
}

/// Opening and closing a terminal take a tenth of a quick game, so both are done while a program is starting.
#[derive(Debug, Default)]
pub(super) struct Terminals {
    next: Mutex<Option<Ends>>,
    last: Mutex<Option<Arc<Ends>>>,
}

impl Terminals {
    /// One that no program has used.
    pub fn take(&self) -> io::Result<Pty> {
        let next = self.next.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(Pty(watch(Arc::new(next.map_or_else(Ends::open, Ok)?))?))
    }

    /// Closes the terminal of the game before, and opens one for the game after.
    pub fn turn_over(&self, in_use: &Pty) {
        let _closed = self.last.lock().unwrap_or_else(PoisonError::into_inner).replace(Arc::clone(in_use.0.get_ref()));
        let next = Ends::open().ok();
        *self.next.lock().unwrap_or_else(PoisonError::into_inner) = next;
    }
}

impl Ends {
    fn open() -> io::Result<Self> {
        // CLOEXEC at open, or a child that starts on another thread would inherit the terminal.
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
        let master = open(c"/dev/ptmx", flags, Mode::empty())?;
        unlockpt(&master)?;
        let path = ptsname(&master, Vec::new())?;
        let slave = open(&path, flags, Mode::empty())?;
        let mut modes = tcgetattr(&slave)?;
        modes.local_modes.remove(LocalModes::ECHO);
        tcsetattr(&slave, OptionalActions::Now, &modes)?;
        tcsetwinsize(&master, Winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 })?;
        Ok(Self { master, slave, path })
    }
}

impl AsRawFd for Ends {
    fn as_raw_fd(&self) -> RawFd {
        self.master.as_raw_fd()
    }
}

impl Pty {
    pub fn path(&self) -> &CStr {
        &self.0.get_ref().path
    }

    /// Hands over what the program has written, up to a bound. Tells whether that was all.
    pub fn drain(&self, mut take: impl FnMut(&[u8])) -> io::Result<bool> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
        let mut drained = 0;
        while drained < DRAIN_BYTES {
            match rustix::io::read(&self.0.get_ref().master, &mut buffer) {
                Ok(([], _)) | Err(Errno::AGAIN | Errno::IO) => return Ok(true),
                Ok((bytes, _)) => {
                    drained += bytes.len();
                    take(bytes);
                }
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(false)
    }

    /// What a terminal will not take is dropped: a program that reads nothing then times out.
    pub fn write(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match rustix::io::write(&self.0.get_ref().master, bytes) {
                Ok(0) | Err(Errno::AGAIN | Errno::IO) => break,
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// `poll` waits for input that is still on its way to the slave; `FIONREAD` would miss it.
    pub fn has_unread_input(&self) -> bool {
        let mut slave = [PollFd::new(&self.0.get_ref().slave, PollFlags::IN)];
        poll(&mut slave, Some(&Timespec::default())).is_err() || slave[0].revents() == PollFlags::IN
    }

    /// Whether the program has turned canonical mode off, to read keys instead of lines.
    pub fn is_raw(&self) -> bool {
        tcgetattr(&self.0.get_ref().slave).is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON))
    }
}

/// The most children that the limits on descriptors and terminals leave room for.
pub(crate) fn most_jobs() -> usize {
    const SPARE: u64 = 48;
    /// Its own, and the two in its program's [`Terminals`].
    const TERMINALS_A_CHILD: u64 = 3;
    /// Both ends of those, the process and its /proc entry, two for a look at /proc, and three for its confinement.
    const DESCRIPTORS_A_CHILD: u64 = 2 * TERMINALS_A_CHILD + 7;
    let kernel =
        |name| std::fs::read_to_string(format!("/proc/sys/kernel/pty/{name}")).ok()?.trim().parse::<u64>().ok();
    let used = kernel("nr").unwrap_or(0) + kernel("reserve").unwrap_or(0) + SPARE;
    let terminals = kernel("max").map_or(1024, |max| max.saturating_sub(used)) / TERMINALS_A_CHILD;
    let descriptors =
        getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).saturating_sub(SPARE) / DESCRIPTORS_A_CHILD;
    usize::try_from(terminals.min(descriptors).clamp(1, 4096)).unwrap_or(1)
}
