//! `nehmen play`: win against any one program.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Args, ValueHint};

use super::drive;
use super::drive_flags::DriveFlags;
use super::game_flags::GameFlags;
use super::results::{ResultFlags, Shape};
use super::student_flags::StudentFlags;
use crate::error::Result;
use crate::outcome::Verdict;
use crate::report::Kind;
use crate::session::{ProgramSpec, hunt};
use crate::system::store::name_of;

const EXAMPLES: &str = "\
Examples:
  nehmen play -- ./game
  nehmen play --game nehmen3 -- ./nehmen3
  nehmen play --sticks 21 --max 3 --rule plain --misere -- python3 game.py
  nehmen play --student Ada -- java Nim

Rules and answers that are not given are learnt by experiment.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct PlayArgs {
    /// The program to beat, with its arguments
    #[arg(last = true, required = true, value_name = "COMMAND", value_hint = ValueHint::CommandWithArguments)]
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

pub(super) fn run(args: PlayArgs) -> Result<ExitCode> {
    let (setup, profile) = args.game.setup_for(args.student.student(), &args.drive.trial)?;
    args.results.check()?;
    let launch = args.drive.trial.program.launch(args.command);
    let name = name_of(&launch);
    let spec = ProgramSpec { profile, ..args.drive.spec(name, launch, setup, true)? };
    let batch = drive::each(vec![spec], (&args.drive, &args.results), hunt, |report| report.verdict == Verdict::Won)?;
    args.results.publish(&batch, Kind::Hunt, Shape::One)
}
