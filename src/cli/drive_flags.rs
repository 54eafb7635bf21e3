//! The flags of the commands that drive a program.

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint};

use super::results::ResultFlags;
use crate::error::{Error, Result};
use crate::parse::dialect::{Dialect, Form, Source};
use crate::reader::talk::Setup;
use crate::session::{Limits, ProgramSpec};
use crate::system::process::Launch;
use crate::system::store::{check_name, read_text};
use crate::theory::game::{Opening, Player, Rules};

pub(super) const MAX_DIALECT_BYTES: u64 = 1 << 20;

/// How to start a program and read it. Live `replay` takes these too.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Program")]
pub(super) struct ProgramFlags {
    /// The reply to the next question asked before play; repeat it for each
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    pub answers: Vec<String>,

    /// How a move is typed, as in '{take}', '{total}', '{heap} {take}' or '{heap0}{enter}{left}' [default: as learnt]
    #[arg(long, value_name = "FORM")]
    pub reply: Option<Form>,

    /// TOML regexes that override the built-in ones; `nehmen dialect` prints those
    #[arg(long, value_name = "FILE")]
    dialect: Option<PathBuf>,

    /// A command to start each program with, such as 'qemu-i386 -L DIR'
    #[arg(long, value_name = "COMMAND", value_parser = parse_wrapper)]
    wrapper: Option<Words>,

    /// Run programs in this real folder, free to write anywhere [default: a private copy of the current one]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    cwd: Option<PathBuf>,

    /// Run programs with the libraries, and the loader if there is one, unpacked in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    libs: Option<PathBuf>,

    /// Confine each game: a private folder, no other files of yours, no network, bounded memory and processes
    #[arg(long)]
    pub sandbox: bool,

    /// Let programs sleep for as long as they ask [default: sleeps are skipped, except in a coached game]
    #[arg(long)]
    real_time: bool,

    /// The longest wait for one turn
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_timeout)]
    pub timeout: Duration,
}

/// For any command that plays a program again and again.
#[derive(Args, Clone, Debug)]
pub(super) struct TrialFlags {
    #[command(flatten)]
    pub program: ProgramFlags,

    /// Who starts [default: auto, as each game shows; audit and grade take a preset's starter]
    #[arg(long, value_name = "WHO", ignore_case = true, help_heading = "Program")]
    pub first: Option<First>,

    /// How long to play each program, to within one --timeout [default: new games begin for 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Effort")]
    budget: Option<Duration>,

    /// Processes alive at once; raise it for programs that sleep [default: the cores]
    #[arg(long, short, value_name = "N", help_heading = "Effort")]
    pub jobs: Option<NonZeroUsize>,

    /// The seed of our own choices; with --jobs 1 it repeats a run against a deterministic program
    #[arg(long, value_name = "N", help_heading = "Effort")]
    seed: Option<u64>,
}

/// For those that also save the games.
#[derive(Args, Debug)]
pub(super) struct DriveFlags {
    #[command(flatten)]
    pub trial: TrialFlags,

    /// The most games for each program, besides those that it takes to learn it [default: no limit]
    #[arg(long, value_name = "N", help_heading = "Effort")]
    attempts: Option<NonZeroU64>,

    /// The folder for transcripts and recordings
    #[arg(long, value_name = "DIR", default_value = "sessions", value_hint = ValueHint::DirPath, help_heading = "Output")]
    pub out: PathBuf,

    /// The name of the saved files; with several programs, their prefix
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum First {
    Computer,
    Human,
    Auto,
}

impl First {
    pub fn player(self) -> Option<Player> {
        match self {
            Self::Computer => Some(Player::Computer),
            Self::Human => Some(Player::Human),
            Self::Auto => None,
        }
    }
}

/// A command in words, and as it was written.
#[derive(Clone, Debug)]
struct Words(Vec<OsString>, String);

impl ProgramFlags {
    pub fn launch(&self, command: Vec<OsString>) -> Launch {
        Launch {
            command,
            wrapper: self.wrapper.clone().map(|words| words.0).unwrap_or_default(),
            cwd: self.cwd.clone(),
            libs: self.libs.clone(),
            sandbox: self.sandbox,
            real_time: self.real_time,
            ..Launch::default()
        }
    }

    /// For a file named from the current folder, which must not be looked for on the PATH or in `--cwd`.
    pub fn launch_file(&self, file: &Path) -> Launch {
        let is_bare = file.parent().is_some_and(|folder| folder.as_os_str().is_empty());
        let file = if is_bare { Path::new(".").join(file) } else { file.to_owned() };
        let absolute = self.cwd.as_ref().and_then(|_| std::path::absolute(&file).ok());
        self.launch(vec![absolute.unwrap_or(file).into()])
    }

    /// The flags that a later command needs, to start the program and read it in the same way.
    pub fn words(&self) -> Vec<String> {
        let paths = [("--dialect", &self.dialect), ("--cwd", &self.cwd), ("--libs", &self.libs)];
        let paths =
            paths.into_iter().filter_map(|(flag, path)| Some([flag.to_owned(), path.as_ref()?.display().to_string()]));
        let wrapper = self.wrapper.iter().map(|words| ["--wrapper".to_owned(), words.1.clone()]);
        let switches = [("--sandbox", self.sandbox), ("--real-time", self.real_time)];
        let switches = switches.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag.to_owned());
        paths.chain(wrapper).flatten().chain(switches).collect()
    }

    pub fn read_dialect(&self) -> Result<DialectFile> {
        let read = |path: &PathBuf| read_text(path, MAX_DIALECT_BYTES).map(|text| (path.clone(), text));
        self.dialect.as_ref().map(read).transpose().map(DialectFile)
    }
}

/// The path and text of the user's dialect file, if one was given.
pub(super) struct DialectFile(Option<(PathBuf, String)>);

impl DialectFile {
    /// `base` with this file laid over it.
    pub fn over(&self, base: Source) -> Result<Source> {
        let Some((path, text)) = &self.0 else { return Ok(base) };
        base.with_file(text).map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))
    }
}

impl TrialFlags {
    pub fn limits(&self) -> Limits {
        let (budget, is_budget_given) = (self.budget.unwrap_or(Limits::DEFAULT.budget), self.budget.is_some());
        Limits { budget, is_budget_given, timeout: self.program.timeout, seed: self.seed, ..Limits::DEFAULT }
    }

    pub fn dialect(&self) -> Result<Arc<Dialect>> {
        let dialect = Arc::new(Dialect::compile(self.program.read_dialect()?.over(Source::built_in()?)?)?);
        dialect.prepare_meanwhile();
        Ok(dialect)
    }

    pub fn setup(&self, rules: Rules, opening: Opening, dialect: &Arc<Dialect>) -> Setup {
        let (first, answers) = (self.first.and_then(First::player), self.program.answers.clone());
        Setup { first, answers, form: self.program.reply.clone(), ..Setup::new(rules, opening, Arc::clone(dialect)) }
    }
}

impl DriveFlags {
    pub fn limits(&self, results: &ResultFlags) -> Limits {
        Limits { attempts: self.attempts.map(NonZeroU64::get), prints_plays: results.json, ..self.trial.limits() }
    }

    /// `is_alone` says that it is the only program of this run.
    pub fn spec(&self, name: String, launch: Launch, setup: Setup, is_alone: bool) -> Result<ProgramSpec> {
        self.name.as_deref().map(check_name).transpose()?;
        let file_name = match &self.name {
            Some(given) if is_alone => given.clone(),
            Some(prefix) => format!("{prefix}-{name}"),
            None => name.clone(),
        };
        Ok(ProgramSpec { file_name, out: Some(self.out.clone()), ..ProgramSpec::new(name, launch, setup) })
    }
}

fn parse_wrapper(text: &str) -> Result<Words, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    Ok(Words(words.into_iter().map(OsString::from).collect(), text.to_owned()))
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::from_secs_f64(seconds.min(Limits::LONGEST.as_secs_f64()))),
        _ => Err("give a number of seconds, such as 30 or 0.5"),
    }
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    Some(parse_seconds(text)?).filter(|timeout| !timeout.is_zero()).ok_or("no program can answer in no time")
}
