//! The library's way to drive a program.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Limits, Pool, ProgramSpec, RunContext, hunt};
use crate::error::Error;
use crate::outcome::Report;
use crate::parse::dialect::{Dialect, Source};
use crate::reader::talk::Setup;
use crate::system::process::Launch;
use crate::system::store::name_of;
use crate::theory::game::{Opening, Player, Rules};

/// Plays a program until a game is won, as `nehmen play` does.
///
/// ```
/// use nehmen::{Hunt, Rules, Verdict};
///
/// // A game in which the computer always takes one stick.
/// let script = r#"
///     n=10
///     while printf '%s sticks left. How many? ' $n; read take; do
///         n=$((n - take)); [ $n = 0 ] && { echo 'You win.'; exit; }
///         n=$((n - 1)); echo 'I take 1.'; [ $n = 0 ] && { echo 'I win.'; exit; }
///     done"#;
///
/// let hunt = Hunt::new(Rules::up_to(3)?, ["sh", "-c", script]).sticks(10);
/// let report = tokio::runtime::Runtime::new()?.block_on(hunt.play())?;
/// assert_eq!(report.verdict, Verdict::Won);
/// assert_eq!(report.moves, [2, 1, 3, 1, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hunt {
    rules: Rules,
    launch: Launch,
    sticks: Option<u64>,
    first: Option<Player>,
    answers: Vec<String>,
    dialect: String,
    limits: Limits,
    jobs: Option<NonZeroUsize>,
    out: Option<PathBuf>,
}

impl Hunt {
    /// `command` is the program and its arguments. It runs in a private copy of the current folder, and where the
    /// kernel has Landlock it can write only there, in the temporary folder and in `/dev`. That is no sandbox.
    pub fn new(rules: Rules, command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let launch = Launch { command: command.into_iter().map(Into::into).collect(), ..Launch::default() };
        Self {
            rules,
            launch,
            sticks: None,
            first: None,
            answers: Vec::new(),
            dialect: String::new(),
            limits: Limits::DEFAULT,
            jobs: None,
            out: None,
        }
    }

    /// Runs the program in the real `folder`, free to write wherever the caller may.
    pub fn cwd(mut self, folder: impl Into<PathBuf>) -> Self {
        self.launch.cwd = Some(folder.into());
        self
    }

    /// Lets the program sleep for as long as it asks. By default its sleeps are skipped.
    pub fn real_time(mut self) -> Self {
        self.launch.real_time = true;
        self
    }

    /// The opening pile. By default it is read from the program's opening.
    pub fn sticks(self, sticks: u64) -> Self {
        Self { sticks: Some(sticks), ..self }
    }

    /// Who starts. By default that is read from each game's opening.
    pub fn first(self, player: Player) -> Self {
        Self { first: Some(player), ..self }
    }

    /// Adds the reply to the next question that the program asks before play.
    pub fn answer(mut self, answer: impl Into<String>) -> Self {
        self.answers.push(answer.into());
        self
    }

    /// The text of a dialect file, whose keys override the built-in ones.
    pub fn dialect(self, toml: impl Into<String>) -> Self {
        Self { dialect: toml.into(), ..self }
    }

    /// The most games to play. One is always played; by default only the budget sets a limit.
    pub fn attempts(mut self, attempts: u64) -> Self {
        self.limits.attempts = Some(attempts);
        self
    }

    /// How long to play, to within one time-out. Only a game that is sure to be won, or the retrial of a fault, goes on
    /// longer. By default no new game begins after 30 s.
    pub fn budget(mut self, budget: Duration) -> Self {
        (self.limits.budget, self.limits.is_budget_given) = (budget, true);
        self
    }

    /// The longest wait for one turn; 10 s by default.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.limits.timeout = timeout.min(Limits::LONGEST);
        self
    }

    /// The most processes alive at once; one for each core by default.
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// The seed of the solver's own choices.
    pub fn seed(mut self, seed: u64) -> Self {
        self.limits.seed = Some(seed);
        self
    }

    /// The folder for the transcript and the recording. By default nothing is saved.
    pub fn save_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Plays, on a tokio runtime with I/O and timers enabled. Dropping the future kills each
    /// running program's process group.
    ///
    /// # Errors
    /// Only for the harness's own failures. A program's misbehaviour is the report's verdict.
    pub async fn play(self) -> Result<Report, Error> {
        let Self { rules, launch, sticks, first, answers, dialect, limits, jobs, out } = self;
        let dialect = Arc::new(Dialect::compile(Source::built_in()?.with_file(&dialect)?)?);
        let name = name_of(&launch);
        let setup = Setup { first, answers, ..Setup::new(rules, Opening::pile(sticks), dialect) };
        let spec = ProgramSpec { out, ..ProgramSpec::new(name, launch, setup) };
        spec.check()?;
        let report = hunt(spec, RunContext::new(Pool::new(jobs), limits, Arc::default())).await?;
        report.ok_or_else(|| Error::io("finish a game", std::io::ErrorKind::Interrupted))
    }
}
