//! A running program as a stream of the referee's events.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Once};
use std::time::Duration;

use rustix::io::Errno;
use tokio::time::Sleep;
use tracing::warn;

use super::activity::{Activity, Watcher};
use super::diagnose;
use super::ffi::SpawnError;
use super::interface::{BoxFuture, Child, Started};
use super::leader::Leader;
use super::procfs;
use super::program::{Place, PtyProgram};
use super::pty::Pty;
use super::queries::Queries;
use super::quiet_timer::QuietTimer;
use super::sandbox::{Refusal, Sleeps};
use super::turn_limit::{TurnLimit, TurnTimer};
use super::workdir::{GameFiles, Lease};
use crate::error::{Error, Result};
use crate::event::{Event, Wait};
use crate::parse::view::{Decoder, Keys};

/// A fresh copy of a program is busy while any process that forked meanwhile still holds it open.
const BUSY_RETRIES: u32 = 50;
const BUSY_PAUSE: Duration = Duration::from_millis(10);
/// No load leaves a program that wants the processor less than one part in so many of it.
const IDLE_SHARE: u32 = 100;

pub(super) struct PtyChild {
    // Declared first, so that the program is gone before its folder is put back and its terminal closes.
    leader: Leader,
    lease: Option<Lease>,
    pty: Pty,
    watcher: Watcher,
    decoder: Decoder,
    queries: Queries,
    quiet: QuietTimer,
    last_seen: Activity,
    /// The kernel has shown it reading, so it need not be suspected of polling in secret.
    reads_openly: bool,
    /// A lone key was typed in raw mode. A line editor wants Enter after it; a key reader does not.
    enter_withheld: bool,
    /// The same question on a grid, where no newline tells that a key was taken.
    keys: Keys,
    /// The replies that it took with no Enter, less those that needed one.
    bare_keys: i64,
    timer: Pin<Box<Sleep>>,
    turn: TurnTimer,
    sleeps: Arc<Sleeps>,
    /// How many had been skipped in this turn at the last look.
    skipped: usize,
    queued: Option<Event>,
}

impl PtyChild {
    pub async fn start(program: &PtyProgram, turn_limit: TurnLimit) -> Result<Started> {
        let pty =
            program.terminals.take().map_err(|error| Error::io("open a terminal (fewer --jobs may help)", error))?;
        let (lease, real) = match &program.place {
            Place::Private(folders) => {
                (Some(folders.lease().map_err(|error| Error::io("make a private folder", error))?), None)
            }
            Place::Real(folder) => (None, folder.as_deref()),
        };
        let mut retries = 0..BUSY_RETRIES;
        let folder = lease.as_ref().map(|lease| &*lease.path).or(real);
        let sleeps = program.sleeps_of_next_start(turn_limit.real_time);
        let leader = loop {
            let error = match Leader::start(program, pty.path(), folder, &sleeps) {
                Ok(leader) => break leader,
                Err(SpawnError::Ours(error)) => {
                    return Err(Error::io("start a process (fewer --jobs may help)", error));
                }
                Err(SpawnError::Exec(error)) => error,
            };
            match Errno::from_io_error(&error) {
                Some(Errno::TXTBSY) if retries.next().is_some() => tokio::time::sleep(BUSY_PAUSE).await,
                Some(Errno::AGAIN | Errno::NOMEM | Errno::MFILE | Errno::NFILE) => {
                    return Err(Error::io("start a process (fewer --jobs may help)", error));
                }
                _ => return Ok(Err(diagnose::failed_start(&program.executable, &error))),
            }
        };
        program.terminals.turn_over(&pty);
        let turn = TurnTimer::new(turn_limit);
        Ok(Ok(Box::new(Self {
            watcher: Watcher::new(leader.pid(), pty.path()),
            leader,
            lease,
            pty,
            decoder: Decoder::default(),
            queries: Queries::default(),
            quiet: QuietTimer::after_input(),
            last_seen: Activity::Running,
            reads_openly: false,
            enter_withheld: false,
            keys: Keys::default(),
            bare_keys: 0,
            timer: Box::pin(tokio::time::sleep_until(turn.deadline)),
            turn,
            sleeps,
            skipped: 0,
            queued: None,
        })))
    }

    /// Waits for anything to happen. Appends the output, and returns the event that follows it.
    async fn advance(&mut self, output: &mut String) -> io::Result<Option<Event>> {
        let (mut readable, mut may_have_exited) = (None, false);
        if let Some(at) = self.quiet.next_look(self.last_seen) {
            self.timer.as_mut().reset(at.min(self.turn.deadline));
            tokio::select! {
                biased;
                () = self.leader.exited() => may_have_exited = true,
                guard = self.pty.0.readable() => readable = Some(guard?),
                () = &mut self.timer => may_have_exited = true,
            }
        } else {
            std::thread::yield_now();
            tokio::task::yield_now().await;
        }

        // The order matters: no input is left, then a thread is blocked, then the output is drained.
        // Only so is all that the program wrote before it blocked or ended in hand.
        let exit = if may_have_exited { self.leader.exit()? } else { None };
        let thorough = may_have_exited && self.quiet.is_long();
        let mut activity =
            if exit.is_some() || self.pty.has_unread_input() { Activity::Running } else { self.watcher.look(thorough) };
        let drained = self.pty.drain(|bytes| {
            self.quiet = QuietTimer::after_output();
            self.sleeps.count_output(bytes.len());
            self.decoder.push(bytes, output);
        })?;
        match readable {
            Some(mut guard) if drained => guard.clear_ready(),
            _ => {}
        }
        if let Some(exit) = exit {
            self.decoder.flush(output);
            return Ok(Some(Event::Exited(exit)));
        }

        // A program that runs through its sleeps is at work, and would look like one that polls.
        if std::mem::replace(&mut self.skipped, self.sleeps.skipped_in_turn()) < self.skipped {
            self.quiet = QuietTimer::after_output();
        }
        self.reads_openly |= matches!(activity, Activity::Reading { .. });
        let may_poll = thorough && !self.reads_openly && activity != Activity::Uncertain;
        if may_poll && !self.pty.has_unread_input() && self.quiet.keeps_waking(self.watcher.wakeups()) {
            activity = Activity::Uncertain;
        }
        self.last_seen = activity;
        let wait = if drained { self.quiet.news(activity, self.turn.turn_limit.time) } else { None };
        if wait.is_some() {
            self.decoder.flush(output);
        }
        if !output.is_empty() {
            self.queries.scan(output);
            self.keys.push(output);
            self.enter_withheld &= !output.contains('\n');
        }
        if let Some(wait) = self.serve_terminal(wait)? {
            if self.watcher.is_hidden() {
                announce_slow_way();
            }
            return Ok(Some(Event::Waiting(wait)));
        }
        let work = || thorough.then(|| procfs::work_of(self.leader.pid())).flatten();
        if !self.turn.is_spent(work) {
            return Ok(None);
        }
        self.decoder.flush(output);
        Ok(Some(Event::TimedOut))
    }

    /// Gives the program what it expects of a terminal. Passes `wait` on unless that was all it waited for.
    fn serve_terminal(&mut self, wait: Option<Wait>) -> io::Result<Option<Wait>> {
        if self.queries.are_open() {
            // In canonical mode the answer would be read as part of our next move.
            if self.pty.is_raw() {
                let answers = self.queries.take_answers();
                return self.write(&answers).map(|()| None);
            } else if wait.is_some() {
                self.queries.take_answers();
            }
        }
        if wait.is_some() && (std::mem::take(&mut self.enter_withheld) || self.keys.want_enter()) {
            self.bare_keys -= 2;
            return self.write("\r").map(|()| None);
        }
        Ok(wait)
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.quiet = QuietTimer::after_input();
        self.pty.write(text.as_bytes())
    }
}

impl Child for PtyChild {
    fn send(&mut self, text: &str) -> io::Result<()> {
        let is_raw = self.pty.is_raw();
        let is_on_grid = is_raw && self.keys.type_on_grid(text);
        self.enter_withheld = is_raw && !is_on_grid && text.len() == 1;
        let enter = match (is_raw, self.enter_withheld || is_on_grid) {
            (false, _) => "\n",
            (true, false) => "\r",
            (true, true) => "",
        };
        self.bare_keys += if enter.is_empty() { 1 } else { -1 };
        self.turn = TurnTimer::new(self.turn.turn_limit);
        self.sleeps.begin_turn();
        self.write(&[text, enter].concat())
    }

    fn next(&mut self) -> BoxFuture<'_, io::Result<Event>> {
        Box::pin(async {
            loop {
                if let Some(event) = self.queued.take() {
                    return Ok(event);
                }
                let mut output = String::new();
                self.queued = self.advance(&mut output).await?;
                if !output.is_empty() {
                    return Ok(Event::Output(output));
                }
            }
        })
    }

    fn reads_keys(&self) -> bool {
        self.bare_keys > 0
    }

    fn has_skipped_sleeps(&self) -> bool {
        self.sleeps.were_skipped()
    }

    fn has_stalled_by_itself(&self) -> bool {
        let is_idle = |work| work * IDLE_SHARE < self.turn.turn_limit.time;
        let has_rested = || self.last_seen == Activity::Resting && self.watcher.work().is_some_and(is_idle);
        self.leader.watch.is_sandboxed() && (self.turn.is_overworked || has_rested())
    }

    fn breach(&self) -> Option<String> {
        self.leader.watch.breach()
    }

    fn work(&self) -> Option<Duration> {
        procfs::work_of(self.leader.pid())
    }

    fn refusal(&self) -> Refusal {
        self.leader.watch.refusal()
    }

    fn files(&self) -> GameFiles {
        self.lease.as_ref().map(|lease| lease.files.clone()).unwrap_or_default()
    }

    fn stop(mut self: Box<Self>) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            if matches!(self.leader.exit(), Ok(None)) {
                self.watcher.trace_tree();
                self.leader.ask_to_stop().await;
            }
        })
    }
}

impl Drop for PtyChild {
    fn drop(&mut self) {
        if matches!(self.leader.exit(), Ok(None)) {
            self.watcher.trace_tree();
        }
        self.watcher.kill_tree();
    }
}

fn announce_slow_way() {
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        warn!(
            "/proc/PID/syscall is hidden, so turns are found the slow way, by waiting for quiet; \
             --first human and more --jobs make up for most of it"
        );
    });
}
