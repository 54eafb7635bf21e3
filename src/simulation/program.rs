//! A design as a program that `session` can start. Its tests need tokio's paused clock.

use std::io;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;

use super::{Design, SimulatedGame};
use crate::error::Result;
use crate::event::{Event, Exit, Wait};
use crate::outcome::Verdict;
use crate::reader::talk::Setup;
use crate::session::{Limits, Pool, ProgramSpec, RunContext};
use crate::system::process::{BoxFuture, Child, Launch, Program, Started, TurnLimit};
use crate::theory::game::{Game, Player};
use crate::theory::host::Host;
use crate::theory::solver::Table;
use crate::theory::strategy::Engine;

/// The clock moves only when something waits, and parallel games take turns there.
const TURN: Duration = Duration::from_millis(1);

/// What happened in one start.
#[derive(Debug, Default)]
struct Log {
    /// In the corpus's notation.
    transcript: String,
    /// All the moves, if the human won against the computer.
    win: Option<Vec<u32>>,
}

#[derive(Debug)]
pub(crate) struct SimulatedProgram {
    design: Design,
    logs: Mutex<Vec<Arc<Mutex<Log>>>>,
}

impl SimulatedProgram {
    pub fn new(design: &Design) -> Arc<Self> {
        Arc::new(Self { design: design.clone(), logs: Mutex::default() })
    }

    /// What `session` takes to play at most `attempts` games against it, in the same way each time.
    pub fn job(self: &Arc<Self>, setup: Setup, attempts: u64) -> (ProgramSpec, RunContext) {
        let spec = ProgramSpec::new("simulated".to_owned(), Launch::default(), setup);
        let limits = Limits { attempts: Some(attempts), budget: Limits::LONGEST, seed: Some(1), ..Limits::DEFAULT };
        let context = RunContext::new(Pool::new(NonZeroUsize::new(2)), limits, Arc::default());
        (ProgramSpec { program: Some(Arc::clone(self) as _), ..spec }, context)
    }

    /// Whether the human really won a game with these moves. A report may leave out a last move that was not shown.
    pub fn has_lost(&self, moves: &[u32]) -> bool {
        let matches = |win: &Vec<u32>| win.starts_with(moves) && win.len() <= moves.len() + 1;
        self.logs.lock().unwrap().iter().any(|log| log.lock().unwrap().win.as_ref().is_some_and(matches))
    }

    /// Its rules, and its first and last games, for the message of a test that fails.
    pub fn story(&self) -> String {
        let logs = self.logs.lock().unwrap();
        let [first, last] =
            [logs.first(), logs.last()].map(|log| log.map(|log| log.lock().unwrap().transcript.clone()));
        let (Design { rules, opening, .. }, games) = (&self.design, logs.len());
        let (first, last) = (first.unwrap_or_default(), last.unwrap_or_default());
        format!("From {}, {rules}.\n--- game 1\n{first}\n--- game {games}\n{last}\n", opening.describe())
    }
}

impl Program for SimulatedProgram {
    fn start(&self, turn_limit: TurnLimit) -> BoxFuture<'_, Result<Started>> {
        let (mut logs, log) = (self.logs.lock().unwrap(), Arc::default());
        logs.push(Arc::clone(&log));
        let mut child = SimulatedChild {
            design: self.design.clone(),
            seed: logs.len() as u64,
            stage: Stage::Asking,
            output: String::new(),
            waits: 0,
            timeout: turn_limit.time,
            log,
        };
        child.ask_or_begin();
        Box::pin(async { Ok(Ok(Box::new(child) as _)) })
    }

    /// A test must not depend on when a real second ends.
    fn clock(&self) -> Duration {
        Duration::from_millis(100)
    }
}

enum Stage {
    Crashed,
    Asking,
    Playing(Box<SimulatedGame>),
    Hosting(Box<Host>),
}

struct SimulatedChild {
    /// As the answers so far have changed it.
    design: Design,
    seed: u64,
    stage: Stage,
    output: String,
    /// How often it has been seen waiting since the last line was typed.
    waits: usize,
    timeout: Duration,
    log: Arc<Mutex<Log>>,
}

impl SimulatedChild {
    fn ask_or_begin(&mut self) {
        let design = &self.design;
        if design.crashes_at_start {
            self.stage = Stage::Crashed;
        } else if let Some(question) = design.questions.first() {
            self.output += question.text;
        } else if design.is_host && !design.has_two_players {
            let game = Game::from(design.rules.clone(), design.opening, design.first);
            let table = Table::of(&design.rules, design.opening).unwrap();
            let engine = Engine::new(table, &game, design.strength, Some(self.seed));
            let mut host = Host::new(game, engine, "stick");
            self.output += &host.open();
            self.stage = Stage::Hosting(host.into());
        } else {
            let mut game = SimulatedGame::start(design.clone(), Rng::with_seed(self.seed));
            self.output += &std::mem::take(&mut game.output);
            self.stage = Stage::Playing(game.into());
        }
    }
}

impl Child for SimulatedChild {
    fn send(&mut self, text: &str) -> io::Result<()> {
        let win = match &mut self.stage {
            Stage::Crashed => None,
            Stage::Asking => {
                self.design.answer(text);
                self.ask_or_begin();
                None
            }
            Stage::Playing(game) => {
                game.type_line(text);
                self.output += &std::mem::take(&mut game.output);
                game.outcome.clone().filter(|outcome| outcome.verdict == Verdict::Won).map(|outcome| outcome.moves)
            }
            Stage::Hosting(host) => {
                self.output += &host.respond(text);
                (host.game().winner() == Some(Player::Human)).then(|| host.game().takes())
            }
        };
        let mut log = self.log.lock().unwrap();
        log.transcript += &format!("«{text}»\n");
        (log.win, self.waits) = (win, 0);
        Ok(())
    }

    fn next(&mut self) -> BoxFuture<'_, io::Result<Event>> {
        Box::pin(async {
            if !self.output.is_empty() {
                tokio::time::sleep(TURN).await;
                self.log.lock().unwrap().transcript += &self.output;
                return Ok(Event::Output(std::mem::take(&mut self.output).replace('\n', "\r\n")));
            }
            let (exit, hangs) = match &self.stage {
                Stage::Crashed => (Some(Exit::Signal(11)), false),
                Stage::Asking => (None, false),
                Stage::Playing(game) => (game.exit, game.hangs),
                Stage::Hosting(host) => (host.is_over().then_some(Exit::Status(0)), false),
            };
            let wait = [Wait::Blocked, Wait::Settled].get(self.waits).copied().filter(|_| !hangs);
            self.waits += 1;
            let Some(event) = exit.map(Event::Exited).or(wait.map(Event::Waiting)) else {
                tokio::time::sleep(self.timeout).await;
                return Ok(Event::TimedOut);
            };
            Ok(event)
        })
    }
}
