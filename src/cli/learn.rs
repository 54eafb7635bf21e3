//! `nehmen learn`: work out a program's set-up, rules and wording by playing it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueHint};
use serde::Serialize;

use super::drive_flags::TrialFlags;
use super::game_flags::GameFlags;
use super::results::{interrupted, text_width};
use super::{console, drive};
use crate::error::{Error, Result};
use crate::reader::advice;
use crate::reader::record::SavedProfile;
use crate::report::table::wrap;
use crate::session::{Pool, ProgramSpec, learn_program};
use crate::system::store::{Kind, name_of};
use crate::text::{count, inert};
use crate::theory::game::Family;

const EXAMPLES: &str = "\
Examples:
  nehmen learn -- ./game
  nehmen learn --answer 2 --misere -- python3 game.py
  nehmen learn --save slow.profile --budget 120 -- java Nim
  nehmen play --profile slow.profile -- java Nim";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct LearnArgs {
    /// The program to learn, with its arguments
    #[arg(last = true, required = true, value_name = "COMMAND", value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    trial: TrialFlags,

    /// Keep what was learnt in this file, for --profile
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

#[derive(Serialize)]
struct Json {
    plays: Option<Vec<String>>,
    answers: Vec<String>,
    reply: Option<String>,
    games: u64,
    detail: String,
}

pub(super) fn run(args: LearnArgs) -> Result<ExitCode> {
    let (told, _) = args.game.setup(&args.trial)?;
    args.save.as_deref().map(|path| Kind::Profile.check(path)).transpose()?;
    let program: Vec<_> = args.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let launch = args.trial.program.launch(args.command);
    let spec = ProgramSpec::new(name_of(&launch), launch, told.clone());
    spec.check()?;
    let (titles, room) = ([spec.name.clone()], (Pool::new(args.trial.jobs), args.trial.limits()));
    let (outcomes, signal) = drive::all(vec![spec], &titles, room, learn_program)?;
    let unfinished = || Error::io("finish a game", std::io::ErrorKind::Interrupted);
    let (learnt, other) = outcomes.into_iter().flatten().next().ok_or_else(unfinished)??;
    let contrast = other.as_ref().map(|seen| advice::contrast(seen, &told) + " ").unwrap_or_default();
    let learnt = other.unwrap_or(learnt);

    let (plays, setup) =
        (learnt.plays().filter(|_| learnt.why_unknown.is_none()).map(|plays| plays.words()), &learnt.setup);
    let mut detail = contrast + &advice::learnt(&learnt, &told);
    if let Some(why) = learnt.refused_write.as_ref().filter(|_| learnt.why_unknown.is_some()) {
        detail += &format!(" {why}");
    }
    if let Some(path) = args.save.as_ref().filter(|_| learnt.asked.is_some()) {
        Kind::Profile.write(path, |out| SavedProfile::of(&learnt).write(out))?;
        detail += &format!(" That is saved in {}.", path.display());
    }
    let status = if plays.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    if args.json {
        let (answers, reply) = (setup.answers.clone(), setup.form.as_ref().map(ToString::to_string));
        console::print_json(&Json { plays, answers, reply, games: learnt.games, detail })?;
    } else {
        console::print(&wrap(detail.trim_start(), "", text_width()))?;
        if let Some(flags) = plays {
            let verb = if setup.rules.has_two_players() { "audit" } else { "play" };
            let command = advice::command_line(verb, flags, setup, &args.trial.program.words(), &program);
            let games = count(learnt.games, "game");
            console::print(&format!("\nThat took {games}. To {verb} it with no learning:\n\n  {}\n", inert(&command)))?;
        }
    }
    Ok(signal.map_or(status, interrupted))
}
