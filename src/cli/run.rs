//! `nehmen run`: win the assignment's five games, against its binaries or against stand-ins.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum, ValueHint};

use super::drive_flags::DriveFlags;
use super::report::PageFlags;
use super::results::{ResultFlags, Shape};
use super::rule_flags::preset_parser;
use super::{console, drive, report};
use crate::error::{Error, Result};
use crate::outcome::Verdict;
use crate::reader::talk::Setup;
use crate::report::Kind;
use crate::session::{ProgramSpec, hunt};
use crate::system::process::Launch;
use crate::theory::game::{Opening, Preset};
use crate::theory::strategy::Strength;

const EXAMPLES: &str = "\
Examples:
  nehmen run                                    Stand-ins, unless the binaries are here
  nehmen run ~/assignment                       nehmen1 to nehmen5 in that folder
  nehmen run ~/assignment --only nehmen5 --budget 300
  nehmen run ~/assignment --student 'Your Name' --roll 04CS1001 --wrapper qemu-i386";

/// Their folder, so that they never take the place of a real win.
const STAND_INS: &str = "stand-ins";

/// How each stand-in plays. The three that start can only be beaten through a weakness.
const STRENGTHS: [Strength; 5] =
    [Strength::Careless, Strength::Perfect, Strength::Perfect, Strength::Superstitious, Strength::BlindSpot];

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunArgs {
    /// The folder with nehmen1 to nehmen5 [default: this one if any is here, else the stand-ins]
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,

    /// Play the built-in stand-ins, even if the binaries are here
    #[arg(long, conflicts_with = "folder")]
    stand_ins: bool,

    /// Play only these games
    #[arg(long, value_name = "GAME", value_delimiter = ',', ignore_case = true, value_parser = preset_parser(Preset::ASSIGNMENT))]
    only: Vec<Preset>,

    #[command(flatten)]
    drive: DriveFlags,

    #[command(flatten)]
    page: PageFlags,

    #[command(flatten)]
    results: ResultFlags,
}

pub(super) fn run(args: RunArgs) -> Result<ExitCode> {
    args.results.check()?;
    let is_here = |preset: &Preset| Path::new(preset.name).symlink_metadata().is_ok();
    let folder = args.folder.or_else(|| (!args.stand_ins && Preset::ASSIGNMENT.iter().any(is_here)).then(PathBuf::new));
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Error::Invalid(format!(
            "{} is not a folder; give the one that holds nehmen1 to nehmen5",
            folder.display()
        )));
    }
    let mut games: Vec<_> = Preset::ASSIGNMENT.into_iter().zip(STRENGTHS).collect();
    if !args.only.is_empty() {
        games.retain(|(preset, _)| args.only.contains(preset));
        games.sort_by_key(|(preset, _)| args.only.iter().position(|wanted| wanted == preset));
    }
    let dialect = args.drive.trial.dialect()?;
    let spec = |&(preset, strength): &(Preset, Strength)| {
        let setup = args.drive.trial.setup(preset.rules()?, Opening::pile(Some(preset.sticks)), &dialect);
        let setup = Setup { student: args.page.student.student(), ..setup };
        let spec = |launch| args.drive.spec(preset.name.to_owned(), launch, setup, games.len() == 1);
        match &folder {
            Some(folder) => spec(args.drive.trial.program.launch_file(&folder.join(preset.name))),
            None => spec(Launch { sandbox: args.drive.trial.program.sandbox, ..stand_in(preset, strength)? })
                .map(mark_as_stand_in),
        }
    };
    let specs = games.iter().map(spec).collect::<Result<_>>()?;
    if folder.is_none() {
        console::tell("Playing the built-in stand-ins. For the original programs, use `nehmen run DIR`.");
    }
    let batch = drive::each(specs, (&args.drive, &args.results), hunt, |report| report.verdict == Verdict::Won)?;
    let status = args.results.publish(&batch, Kind::Hunt, Shape::Many)?;
    let sessions = if folder.is_none() { args.drive.out.join(STAND_INS) } else { args.drive.out };
    if let Some(page) = report::write_for_assignment(&sessions, &args.page)? {
        console::tell(&format!("\nThe page to hand in is {}.", page.display()));
    }
    Ok(status)
}

/// This very program, as the host of one game.
fn stand_in(preset: Preset, strength: Strength) -> Result<Launch> {
    let program = std::env::current_exe().map_err(|error| Error::io("find nehmen's own file", error))?;
    let strength = strength.to_possible_value().unwrap_or_default();
    let arguments =
        ["host", "--game", preset.name, "--strength", strength.get_name(), "--stand-in"].map(OsString::from);
    Ok(Launch {
        command: [program.into()].into_iter().chain(arguments).collect(),
        is_stand_in: true,
        ..Launch::default()
    })
}

fn mark_as_stand_in(mut spec: ProgramSpec) -> ProgramSpec {
    // Stand-ins ask no questions, so replies meant for the real programs would be read as moves.
    spec.setup.answers.clear();
    ProgramSpec { stand_in: true, out: spec.out.map(|out| out.join(STAND_INS)), ..spec }
}
