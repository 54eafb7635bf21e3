//! All that a game needs of a program. The product runs one on a pty, and tests also simulate one.

use std::fmt::Debug;
use std::io;
use std::pin::Pin;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{GameFiles, Refusal, TurnLimit};
use crate::error::Result;
use crate::event::Event;

/// One allocation is nothing beside the system calls of a turn, and it spares every caller a type parameter.
pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// The error is the program's trouble, with its cause and cure.
pub(crate) type Started = Result<Box<dyn Child>, String>;

/// A program that can be started many times, also at once.
pub(crate) trait Program: Debug + Send + Sync {
    fn start(&self, turn_limit: TurnLimit) -> BoxFuture<'_, Result<Started>>;

    /// The time of day that it reads, since 1970.
    fn clock(&self) -> Duration {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
    }

    /// The digest of the game's own file, if that can be read.
    fn sha256(&self) -> Option<&str> {
        None
    }

    /// What to do about a loader's or a wrapper's complaint, which `message` quotes.
    fn cure_for(&self, _message: &str) -> Option<String> {
        None
    }

    /// Has every later start note the writes that it is refused.
    fn keep_watching(&self) {}

    /// Has every later start keep its sleeps. Tells whether any has been skipped before.
    fn keep_sleeps(&self) -> bool {
        false
    }
}

/// One start of a program. Dropping it kills the program.
pub(crate) trait Child: Send + Sync {
    /// Types `text` and Enter, and starts the clock for the next turn.
    fn send(&mut self, text: &str) -> io::Result<()>;

    fn next(&mut self) -> BoxFuture<'_, io::Result<Event>>;

    /// Asks a program that still runs to stop, and then drops it.
    fn stop(self: Box<Self>) -> BoxFuture<'static, ()> {
        Box::pin(async {})
    }

    /// Whether it mostly acts on single keys, so that no amount above 9 can be typed.
    fn reads_keys(&self) -> bool {
        false
    }

    fn has_skipped_sleeps(&self) -> bool {
        false
    }

    /// Whether it has timed out in a way that no other game can cause: shut off from them, and spinning or at rest.
    fn has_stalled_by_itself(&self) -> bool {
        false
    }

    /// Why the sandbox killed it, if it did.
    fn breach(&self) -> Option<String> {
        None
    }

    /// The processor time that it has used, with the children that it has waited for.
    fn work(&self) -> Option<Duration> {
        None
    }

    /// Whether it was kept from writing somewhere.
    fn refusal(&self) -> Refusal {
        Refusal::None
    }

    /// A handle to the files that it made or changed, which is filled in when it is dropped.
    fn files(&self) -> GameFiles {
        GameFiles::default()
    }
}

/// A program that was found unfit to run. Each start fails with this cause, as if the kernel had refused it.
#[derive(Debug)]
pub(super) struct Unstartable(pub String);

impl Program for Unstartable {
    fn start(&self, _turn_limit: TurnLimit) -> BoxFuture<'_, Result<Started>> {
        Box::pin(async { Ok(Err(self.0.clone())) })
    }
}

/// Takes the place of the child of a program that could not start.
pub(crate) struct NoChild;

impl Child for NoChild {
    fn send(&mut self, _text: &str) -> io::Result<()> {
        Err(io::ErrorKind::NotConnected.into())
    }

    fn next(&mut self) -> BoxFuture<'_, io::Result<Event>> {
        Box::pin(async { Err(io::ErrorKind::NotConnected.into()) })
    }
}
