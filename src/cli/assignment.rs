//! From a rubric and the flags to what a submission is held to, for any command that marks.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::case_flags::CaseFlags;
use crate::class::{Case, GameTable, Inputs, Marker, Rubric, Tools};
use crate::digest;
use crate::error::{Error, Result};
use crate::reader::fit::StoredWording;
use crate::reader::talk::RuleSource;
use crate::session::{Limits, Pool, ProgramSpec};
use crate::system::process::Launch;
use crate::system::store::read_text;
use crate::theory::game::Family;

const MAX_RUBRIC_BYTES: u64 = 1 << 20;
const DEFAULT_BUDGET: Duration = Duration::from_secs(60);

/// What the command line says of the assignment, and of how programs are driven.
#[derive(Args, Debug)]
#[command(mut_arg("budget", |arg| arg.help("How long to play each program, to within one --timeout [default: new games begin for 60]")),
          mut_arg("cwd", |arg| arg.hide(true)),
          mut_arg("sandbox", |arg| arg.hide(true)),
          mut_arg("seed", |arg| arg.help("The seed of our own choices, which gives a deterministic program the same games each time")))]
pub(super) struct Assignment {
    /// TOML with the game, its cases, the points and languages; flags override it [default: 20 points a check]
    #[arg(long, value_name = "FILE")]
    pub rubric: Option<PathBuf>,

    /// Build and run the submissions unconfined, with your rights
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,

    #[command(flatten)]
    flags: CaseFlags,

    /// The most games for each program, besides those that it takes to learn it [default: until more can show little]
    #[arg(long, value_name = "N", help_heading = "Effort")]
    attempts: Option<NonZeroU64>,
}

impl Assignment {
    /// `outputs` are the command's own files, which like the rubric are nobody's submission.
    pub fn marker(&self, outputs: &[&Path]) -> Result<Marker> {
        let mut rubric = Rubric::built_in().map_err(Error::Invalid)?;
        if let Some(path) = &self.rubric {
            rubric = rubric.with_file(&read_text(path, MAX_RUBRIC_BYTES)?).map_err(|why| self.blame_rubric(&why))?;
        }
        let trial = &self.flags.trial;
        let launch = Launch { sandbox: !self.no_sandbox, ..trial.program.launch(Vec::new()) };
        if launch.cwd.is_some() {
            return Err(Error::Invalid(
                "there is no --cwd here: each program runs in a copy of its submission".to_owned(),
            ));
        }
        let cases = self.cases(&rubric)?;
        if cases.iter().all(|case| case.setup.rules.has_two_players()) {
            rubric = rubric.for_two_players();
        }
        launch.check().map_err(|why| Error::Invalid(format!("{why}. To mark without it, give --no-sandbox")))?;
        let ours = outputs.iter().copied().chain(self.rubric.as_deref());
        let ours: Vec<PathBuf> = ours.filter_map(|path| path.canonicalize().ok()).collect();
        let (inputs, tools) = (self.inputs(&rubric, &cases), Tools::locate(&rubric));
        let mut limits = Limits { attempts: self.attempts.map(NonZeroU64::get), ..trial.limits() };
        if !limits.is_budget_given {
            limits.budget = DEFAULT_BUDGET;
        }
        Ok(Marker { rubric, tools, cases, launch, pool: Pool::new(trial.jobs), limits, ours, inputs })
    }

    /// There is always at least one.
    fn cases(&self, rubric: &Rubric) -> Result<Vec<Case>> {
        let lone = [GameTable { place: rubric.game.place.clone(), ..GameTable::default() }];
        let tables = if rubric.cases.is_empty() { &lone[..] } else { &rubric.cases };
        let case = |table: &GameTable| {
            let flags = self.flags.over_tables(table, &rubric.game).map_err(|why| self.blame_rubric(&why))?;
            checked_case(flags).map_err(|error| match checked_case(self.flags.clone()) {
                // The flags fail in the same way by themselves, so the file is not the cause.
                Err(own) if own.to_string() == error.to_string() => own,
                _ => self.blame_rubric(&format!("{}: {error}", table.place)),
            })
        };
        tables.iter().map(case).collect()
    }

    fn blame_rubric(&self, why: &str) -> Error {
        Error::Invalid(self.rubric.as_ref().map_or(why.to_owned(), |path| format!("{}: {why}", path.display())))
    }

    fn inputs(&self, rubric: &Rubric, cases: &[Case]) -> Inputs {
        let driving = |Case { setup, profile, .. }: &Case| {
            let flags = (&self.flags.trial, self.attempts, self.no_sandbox, &setup.answers, &setup.form);
            format!("{flags:?}{}", json!([setup.dialect.source(), StoredWording::from(&**profile)]))
        };
        let assignment = match cases {
            // Marks files hold digests of this form, and a late submission must still merge into them.
            [only] if only.args.is_empty() => json!([given_rules(only), only.setup.first, rubric.settings()]),
            _ => {
                let each = |case: &Case| json!([given_rules(case), case.setup.first, case.args]);
                json!([cases.iter().map(each).collect::<Value>(), rubric.settings()])
            }
        };
        Inputs {
            files: String::new(),
            assignment: digest::of(assignment.to_string()),
            driving: digest::of(cases.iter().map(driving).collect::<String>()),
            release: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }
}

fn checked_case(flags: CaseFlags) -> Result<Case> {
    let (setup, profile) = flags.game.audit_setup(&flags.trial)?;
    let launch = Launch { sandbox: false, ..flags.trial.program.launch(Vec::new()) };
    ProgramSpec::new(String::new(), launch, setup.clone()).check()?;
    Ok(Case { setup, profile, args: flags.args })
}

/// The flags for each part of the game, or null for one that is left to the program.
fn given_rules(case: &Case) -> Value {
    // A game against the computer has no part for its players, so that its digest stays the same.
    let players = case.setup.rules.has_two_players().then_some(RuleSource::Given);
    let parts = case.setup.plays().parts().into_iter().zip(case.setup.sources.parts().into_iter().chain(players));
    parts.map(|(flags, source)| json!((source != RuleSource::Unknown).then_some(flags))).collect()
}
