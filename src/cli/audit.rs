//! `nehmen audit`: look for faults and mistakes in programs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueHint};

use super::drive;
use super::drive_flags::DriveFlags;
use super::game_flags::GameFlags;
use super::results::{ResultFlags, Shape};
use crate::error::Result;
use crate::outcome::{Report, Verdict};
use crate::report::Kind;
use crate::session::{ProgramSpec, audit};
use crate::system::store::names_of;

const EXAMPLES: &str = "\
Examples:
  nehmen audit --game flags21 -- python3 game.py
  nehmen audit --game nehmen1 class/*/a.out --budget 5 --junit grades.xml
  nehmen audit --game flags21 class/*.py --wrapper python3 --fail-on illegal-move,crash";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, override_usage = "nehmen audit [OPTIONS] <PATH>...\n       nehmen audit [OPTIONS] -- <COMMAND>...", group = ArgGroup::new("programs").required(true))]
pub(super) struct AuditArgs {
    /// The programs to audit
    #[arg(value_name = "PATH", group = "programs")]
    paths: Vec<PathBuf>,

    /// One program to audit, with its arguments
    #[arg(last = true, value_name = "COMMAND", group = "programs", value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,

    /// Exit with status 1 only if one of these was met [default: any but flawless]
    #[arg(long, value_name = "VERDICT", value_delimiter = ',', ignore_case = true,
          value_parser = verdict_parser(|verdict| verdict.is_fault() || verdict == Verdict::Flawed))]
    fail_on: Vec<Verdict>,

    /// Also type letters, a decimal, an empty line and a huge number
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    drive: DriveFlags,

    #[command(flatten)]
    results: ResultFlags,
}

pub(super) fn run(args: AuditArgs) -> Result<ExitCode> {
    let (setup, profile) = args.game.audit_setup(&args.drive.trial)?;
    args.results.check()?;
    let command = Some(args.command)
        .filter(|command| !command.is_empty())
        .map(|command| args.drive.trial.program.launch(command));
    let launches: Vec<_> =
        args.paths.iter().map(|path| args.drive.trial.program.launch_file(path)).chain(command).collect();
    let names = names_of(&launches);
    let is_alone = launches.len() == 1;
    let specs = names.into_iter().zip(launches).map(|(name, launch)| {
        Ok(ProgramSpec { profile: Arc::clone(&profile), ..args.drive.spec(name, launch, setup.clone(), is_alone)? })
    });
    let audit = |spec, context| audit(spec, args.strict, context);
    let batch = drive::each(specs.collect::<Result<_>>()?, (&args.drive, &args.results), audit, |report| {
        passes(report, &args.fail_on)
    })?;
    args.results.publish(&batch, Kind::Audit, Shape::Many)
}

/// A graver verdict must not hide one that `fail_on` names, so every finding counts.
fn passes(report: &Report, fail_on: &[Verdict]) -> bool {
    if fail_on.is_empty() {
        return report.verdict == Verdict::Flawless;
    }
    !report.findings.iter().any(|findings| {
        let flawed = (!findings.mistakes.is_empty()).then_some(Verdict::Flawed);
        findings
            .faults
            .iter()
            .map(|fault| fault.finding.verdict)
            .chain(flawed)
            .any(|verdict| fail_on.contains(&verdict))
    })
}

pub(super) fn verdict_parser(applies: fn(Verdict) -> bool) -> impl TypedValueParser<Value = Verdict> {
    PossibleValuesParser::new(Verdict::ALL.into_iter().filter(|&verdict| applies(verdict)).map(Verdict::name)).try_map(
        |name| {
            Verdict::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(&name)).ok_or("no such verdict")
        },
    )
}
