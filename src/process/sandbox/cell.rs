//! One confined program and all that it starts, seen from outside.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::bounds::Usage;
use crate::process::channel::Channel;
use crate::process::kin::{Namespace, kill_all};
use crate::process::{procfs, watchdog};

/// The first byte of each of the shim's messages. Two handles come first: its namespace, then its folder.
pub(super) const HANDLE: u8 = b'h';
pub(super) const CANNOT_CONFINE: u8 = b'c';
pub(super) const CANNOT_EXECUTE: u8 = b'x';

const PATROL: Duration = Duration::from_millis(50);

/// The cells in use.
static CELLS: Mutex<Vec<Arc<Inside>>> = Mutex::new(Vec::new());

fn cells() -> MutexGuard<'static, Vec<Arc<Inside>>> {
    CELLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a shim reports how its start went.
pub(in crate::process) struct Door(Channel);

impl Door {
    /// Also gives the shim's stdin, which must be closed here once the shim has it.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        static PATROLLING: OnceLock<io::Result<()>> = OnceLock::new();
        let patrolling = PATROLLING.get_or_init(|| std::thread::Builder::new().spawn(patrol).map(drop));
        patrolling.as_ref().map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))?;
        Channel::pair().map(|(ours, theirs)| (Self(ours), theirs))
    }

    /// Waits until the program runs. Only an error from its own `exec` carries the system's error code.
    pub fn wait(self) -> io::Result<Cell> {
        let mut handles = Vec::new();
        while let Some((message, fd)) = self.0.receive().map_err(io::Error::other)? {
            match *message {
                [HANDLE] => handles.extend(fd),
                [CANNOT_EXECUTE, a, b, c, d] => {
                    return Err(io::Error::from_raw_os_error(i32::from_ne_bytes([a, b, c, d])));
                }
                [_, ref why @ ..] => return Err(io::Error::other(String::from_utf8_lossy(why))),
                [] => {}
            }
        }
        let [namespace, folder] = handles.try_into().map_err(|_| io::Error::other("the sandbox gave no report"))?;
        let namespace = Namespace::new(namespace).map_err(io::Error::other)?;
        watchdog::watch(&namespace);
        let inside = Arc::new(Inside { namespace, folder, breach: OnceLock::new() });
        cells().push(Arc::clone(&inside));
        Ok(Cell(inside))
    }
}

/// Is kept within its bounds while it lives. Dropping it kills all that is inside, and frees the private folder.
pub(in crate::process) struct Cell(Arc<Inside>);

struct Inside {
    namespace: Namespace,
    /// The private folder, which stays readable through this after the program has ended.
    folder: OwnedFd,
    breach: OnceLock<String>,
}

impl Cell {
    /// Why the program was killed, if that was for going past a bound.
    pub fn breach(&self) -> Option<&str> {
        self.0.breach.get().map(String::as_str)
    }

    /// A handle that keeps the private folder after the cell is gone.
    pub fn folder(&self) -> io::Result<OwnedFd> {
        self.0.folder.try_clone()
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        self.0.kill();
        cells().retain(|inside| !Arc::ptr_eq(inside, &self.0));
        watchdog::forget(&self.0.namespace);
    }
}

impl Inside {
    fn kill(&self) {
        kill_all(|pid| Namespace::of(pid) == Some(self.namespace.id));
    }

    fn bytes_in_folder(&self) -> u64 {
        rustix::fs::fstatvfs(&self.folder).map_or(0, |disk| disk.f_blocks.saturating_sub(disk.f_bfree) * disk.f_frsize)
    }
}

/// One look at every process serves all cells.
fn patrol() {
    loop {
        std::thread::sleep(PATROL);
        let cells = cells().clone();
        if cells.is_empty() {
            continue;
        }
        let mut usages: HashMap<_, _> = cells.iter().map(|inside| (inside.namespace.id, Usage::default())).collect();
        for pid in procfs::everyone() {
            if let Some(usage) = Namespace::of(pid).and_then(|id| usages.get_mut(&id)) {
                usage.add_process(pid);
            }
        }
        for inside in cells {
            let mut usage = usages.remove(&inside.namespace.id).unwrap_or_default();
            usage.add_bytes(inside.bytes_in_folder());
            if let Some(breach) = usage.breach() {
                inside.breach.get_or_init(|| breach);
                inside.kill();
            }
        }
    }
}
