//! One thread that kills each sandboxed game that is past a bound which the kernel cannot keep for us.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Pid, Signal, kill_process_group};

use super::bounds::Usage;
use crate::system::process::{ffi, procfs};

const INTERVAL: Duration = Duration::from_millis(50);

struct Game {
    /// The filter keeps all of the game in this one's session and process group.
    leader: Pid,
    folder: PathBuf,
    breach: OnceLock<String>,
}

static GAMES: Mutex<Vec<Arc<Game>>> = Mutex::new(Vec::new());

fn games() -> MutexGuard<'static, Vec<Arc<Game>>> {
    GAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Must be dropped before the leader is reaped, after which its id could name another group.
pub(super) struct Monitored(Arc<Game>);

impl Monitored {
    pub fn new(leader: Pid, folder: &Path) -> io::Result<Self> {
        static THREAD: OnceLock<io::Result<()>> = OnceLock::new();
        let started = THREAD.get_or_init(|| std::thread::Builder::new().spawn(monitor).map(drop));
        started.as_ref().map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))?;
        // If memory runs out between two looks, the program is to go first.
        let _best_effort = fs::write(format!("/proc/{leader}/oom_score_adj"), "1000");
        let game = Arc::new(Game { leader, folder: folder.to_owned(), breach: OnceLock::new() });
        games().push(Arc::clone(&game));
        Ok(Self(game))
    }

    pub fn breach(&self) -> Option<String> {
        self.0.breach.get().cloned()
    }
}

impl Drop for Monitored {
    fn drop(&mut self) {
        games().retain(|game| !Arc::ptr_eq(game, &self.0));
    }
}

/// One look at every process serves all games.
fn monitor() {
    loop {
        std::thread::sleep(INTERVAL);
        let watched = games().clone();
        if watched.is_empty() {
            continue;
        }
        let mut usages: HashMap<_, _> =
            watched.iter().map(|game| (game.leader, Usage::of_folder(&game.folder))).collect();
        for pid in procfs::everyone() {
            ffi::session_of(pid)
                .and_then(|leader| usages.get_mut(&leader))
                .into_iter()
                .for_each(|usage| usage.add_process(pid));
        }
        for game in games().iter().filter(|game| watched.iter().any(|seen| Arc::ptr_eq(seen, game))) {
            if let Some(breach) = usages.get(&game.leader).and_then(Usage::breach) {
                game.breach.get_or_init(|| breach);
                let _already_gone = kill_process_group(game.leader, Signal::KILL);
            }
        }
    }
}
