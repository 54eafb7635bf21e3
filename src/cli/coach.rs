//! `nehmen coach`: a person plays, with hints.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueHint};
use tokio::runtime::Handle;

use super::drive_flags::{DriveFlags, First};
use super::game_flags::GameFlags;
use super::keyboard::Keyboard;
use super::results::{Batch, ResultFlags, Shape, interrupted, text_width};
use super::student_flags::StudentFlags;
use super::user_terminal::Terminal;
use super::{console, drive, host};
use crate::coach::Remote;
use crate::error::{Error, Result};
use crate::outcome::{Report, Verdict};
use crate::reader::advice;
use crate::reader::learn::WhyUnknown;
use crate::report::table::wrap;
use crate::report::{Graded, Kind};
use crate::session::{Pool, ProgramSpec, RunContext, UserTerminal, Wishes, coach, hear_questions, learn_program};
use crate::system::store::name_of;
use crate::text::inert;
use crate::theory::game::{Family, Game, Player, Rules};
use crate::theory::solver::Table;

/// After a signal, a game that was waiting for the person has this long to be saved.
const GRACE: Duration = Duration::from_millis(500);

const EXAMPLES: &str = "\
Examples:
  nehmen coach -- ./game                     Learn the program, then play it with hints
  nehmen coach --game nehmen3 -- ./nehmen3
  nehmen coach --game nehmen3                The program is elsewhere: type both sides' moves

At a question or a move, ? gives a hint, auto lets the solver finish, and quit leaves.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct CoachArgs {
    /// The program to play, with its arguments; with none, you type its moves too
    #[arg(last = true, value_name = "COMMAND", value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    drive: DriveFlags,

    #[command(flatten)]
    student: StudentFlags,

    #[command(flatten)]
    results: ResultFlags,
}

enum Coached {
    Done(Box<Report>),
    /// The game could not be found, and the person has yet to move.
    NeedsLearning,
}

pub(super) fn run(args: &CoachArgs) -> Result<ExitCode> {
    if args.command.is_empty() {
        return without_program(args);
    }
    let (setup, profile) = args.game.setup_for(args.student.student(), &args.drive.trial)?;
    args.results.check()?;
    let launch = args.drive.trial.program.launch(args.command.clone());
    let mut spec = ProgramSpec { profile, ..args.drive.spec(name_of(&launch), launch, setup, true)? };
    spec.check()?;
    check_opponent(&spec.setup.rules)?;
    let mut wishes = Wishes { answers: args.drive.trial.program.answers.clone(), is_automatic: false };
    let mut lesson = None;
    loop {
        let flagged = wishes.answers.clone();
        match play(args, spec.clone(), lesson.clone(), &mut wishes)? {
            (Some(Coached::NeedsLearning), None) => {
                if wishes.answers != flagged {
                    (spec.setup.answers, spec.setup.has_all_answers) = (wishes.answers.clone(), false);
                }
                match learn(args, &mut spec)? {
                    Ok(words) => lesson = Some(words),
                    Err(signal) => return Ok(interrupted(signal)),
                }
            }
            (Some(Coached::Done(report)), signal) => {
                let learnt = || spec.setup.learnt_plays().map(|plays| plays.words());
                let report = Report { plays: report.plays.clone().or_else(learnt), ..*report };
                let results = vec![Graded { passed: report.verdict == Verdict::Won, report }];
                return args.results.publish(&Batch { results, signal, ..Batch::default() }, Kind::Hunt, Shape::One);
            }
            (_, signal) => return Ok(signal.map_or(ExitCode::FAILURE, interrupted)),
        }
    }
}

fn check_opponent(rules: &Rules) -> Result<()> {
    if rules.has_two_players() { Err(Error::Invalid(advice::NOBODY_TO_BEAT.to_owned())) } else { Ok(()) }
}

/// Gives what was learnt in words, or the signal that stopped it. Hints by other rules than the program's would mislead.
fn learn(args: &CoachArgs, spec: &mut ProgramSpec) -> Result<Result<String, i32>> {
    let (titles, room) = ([spec.name.clone()], (Pool::new(args.drive.trial.jobs), args.drive.limits(&args.results)));
    let (outcomes, signal) = drive::all(vec![spec.clone()], &titles, room, learn_program)?;
    let Some((learnt, other)) = outcomes.into_iter().flatten().next().transpose()?.filter(|_| signal.is_none()) else {
        return signal.map(Err).ok_or_else(|| Error::io("finish a game", std::io::ErrorKind::Interrupted));
    };
    if let Some(other) = other {
        return Err(Error::Invalid(format!(
            "{} Change the flags, or leave them out.",
            advice::contrast(&other, &spec.setup)
        )));
    }
    check_opponent(&learnt.setup.rules)?;
    // The result will say why a program cannot start.
    let has_started = !matches!(learnt.why_unknown, Some(WhyUnknown::CannotStart(_)));
    let words = if has_started { advice::learnt(&learnt, &spec.setup) } else { String::new() };
    (spec.setup, spec.profile) = (learnt.setup, learnt.profile);
    Ok(Ok(words))
}

/// `lesson` tells what was learnt, if that has been tried.
fn play(
    args: &CoachArgs,
    spec: ProgramSpec,
    lesson: Option<String>,
    wishes: &mut Wishes,
) -> Result<(Option<Coached>, Option<i32>)> {
    let pool = Pool::new(Some(NonZeroUsize::MIN));
    let context = RunContext::new(Arc::clone(&pool), args.drive.limits(&args.results), Arc::default());
    let (mut terminal, own_pool) = (Terminal::new("coach: ", args.results.json, Arc::clone(&pool)), Arc::clone(&pool));
    let mut said = wishes.clone();
    let game = async move || -> Result<_> {
        lesson.iter().filter(|words| !words.is_empty()).for_each(|words| terminal.say(words));
        let report = async {
            if lesson.is_none() && spec.needs_learning() {
                hear_questions(spec, &context, &mut terminal, &mut said).await
            } else {
                coach(spec, &context, lesson.is_none(), &mut terminal, &mut said).await
            }
        };
        let coached = tokio::select! {
            biased;
            report = report => Some(report?.map_or(Coached::NeedsLearning, |report| Coached::Done(report.into()))),
            () = async { own_pool.interruption().await; tokio::time::sleep(GRACE).await } => None,
        };
        let has_shown = terminal.has_shown();
        terminal.tidy();
        if has_shown && matches!(coached, Some(Coached::NeedsLearning)) {
            terminal.say("I have to learn this program first. Then we start again.");
        }
        Ok((coached, said))
    };
    let (outcome, signal) = drive::supervise_blocking(&pool, move || Handle::current().block_on(game()))?;
    let (coached, said) = outcome?;
    *wishes = said;
    Ok((coached, signal))
}

fn without_program(args: &CoachArgs) -> Result<ExitCode> {
    if args.results.json {
        return Err(Error::Invalid("--json reports a game against a program; give one after `--`".to_owned()));
    }
    let (rules, heaps) = args.game.rules.own_game()?;
    check_opponent(&rules)?;
    let opening = host::opening(&rules, &heaps)?;
    let first = args.drive.trial.first.and_then(First::player).or(args.game.rules.game.map(|preset| preset.first));
    let table = Table::of(&rules, opening)?;
    let mut remote = Remote::new(Game::from(rules, opening, first.unwrap_or(Player::Human)), table);
    let (mut keyboard, mut said) = (Keyboard::new(Pool::new(Some(NonZeroUsize::MIN))), remote.open());
    loop {
        said.iter().try_for_each(|words| console::print(&wrap(words, "", text_width())))?;
        if remote.is_over() {
            return Ok(if remote.is_won() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        console::print(&remote.prompt())?;
        let Some(line) = keyboard.line() else { return console::print("\n").map(|()| ExitCode::FAILURE) };
        if !std::io::stdin().is_terminal() {
            console::print(&format!("{}\n", inert(&line)))?;
        }
        said = remote.respond(&line);
    }
}
