//! `nehmen grade`: from a class's download to marks and feedback.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::drive_flags::TrialFlags;
use super::game_flags::GameFlags;
use super::gradebook::Gradebook;
use super::results::{ResultFlags, interrupted, text_width};
use super::{TROUBLE, console, drive};
use crate::advice;
use crate::class::roster::{self, Submission};
use crate::class::{Mark, Marker, Rubric, Tools, folder_names};
use crate::error::{Error, Result};
use crate::process::Launch;
use crate::report::marks::{gradescope, junit, table};
use crate::report::table::wrap;
use crate::session::{Entrant, Limits, Pool, Venue};
use crate::store::{check_writable, read_text, write_whole};
use crate::text::quote;

const MAX_RUBRIC_BYTES: u64 = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  nehmen grade --game flags21 download.zip
  nehmen grade --max 3 --rule plain --misere class --rubric rubric.toml --out marks
  nehmen grade --game flags21 --gradescope results.json submission

Exit status: 0 if everyone has a score, and 1 if some need a review.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES,
          mut_arg("budget", |arg| arg.default_value("60")),
          mut_arg("cwd", |arg| arg.hide(true)),
          mut_arg("sandbox", |arg| arg.hide(true)),
          mut_arg("seed", |arg| arg.help("The seed of our own choices, which gives a deterministic program the same games each time")))]
pub(super) struct GradeArgs {
    /// A folder or a zip, each entry of which is a student's
    #[arg(value_name = "CLASS")]
    class: PathBuf,

    /// TOML with a [points] table, and languages to add or change [default: 20 points a check]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,

    /// Build and run the submissions with all your rights
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    trial: TrialFlags,

    /// The most games for each program, besides those that it takes to learn it [default: until more can show little]
    #[arg(long, value_name = "N", help_heading = "Effort")]
    attempts: Option<NonZeroU64>,

    /// The folder for grades.csv, the teacher's page and each student's feedback
    #[arg(long, value_name = "DIR", default_value = "grades", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out: PathBuf,

    /// Take CLASS for one submission, and write Gradescope's results.json to this file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    gradescope: Option<PathBuf>,

    #[command(flatten)]
    results: ResultFlags,
}

/// What each student's task needs.
struct Office {
    marker: Arc<Marker>,
    book: Gradebook,
    gradescope: Option<PathBuf>,
}

pub(super) fn run(args: &GradeArgs) -> Result<ExitCode> {
    let marker = Arc::new(args.marker()?);
    let submissions = match args.gradescope {
        Some(_) => vec![roster::of_one(&args.class)?],
        None => roster::of_class(&args.class, &marker.ours)?,
    };
    args.results.check()?;
    if let ([only], None) = (&submissions[..], &args.gradescope)
        && only.is_bundle()
    {
        let name = quote(&only.student);
        console::tell(&format!("The class has one submission, {name}. If that holds the class, give it as CLASS."));
    }
    args.gradescope.as_deref().map(check_writable).transpose()?;
    let book = Gradebook::open(&args.out, advice::assigned_game(&marker.setup))?;
    let office = Arc::new(Office { marker, book, gradescope: args.gradescope.clone() });

    let students: Vec<_> = submissions.iter().map(|submission| submission.student.clone()).collect();
    let folders = folder_names(students.iter().map(String::as_str));
    let jobs = submissions.into_iter().zip(folders.clone()).collect();
    let limits = Limits { attempts: args.attempts.map(NonZeroU64::get), ..args.trial.limits() };
    let start = |(submission, folder), venue| Arc::clone(&office).grade(submission, folder, venue);
    let (outcomes, signal) = drive::all(jobs, &students, (Pool::new(args.trial.jobs), limits), start)?;

    let (mut marks, mut failures) = (Vec::new(), Vec::new());
    for (student, outcome) in students.into_iter().zip(outcomes) {
        let unmarked =
            || (Mark::undecided(student, "Grading was stopped before it had a mark.", &office.marker.rubric), Ok(()));
        let (mark, written) = outcome.flatten().unwrap_or_else(unmarked);
        marks.push(mark);
        failures.extend(written.err());
    }
    failures.extend(office.book.write_marks(&marks, &folders).err());
    failures
        .extend(args.results.junit.iter().filter_map(|path| write_whole(path, |out| junit::write(&marks, out)).err()));
    args.print(&marks, &office.book, failures.is_empty())?;
    failures.iter().for_each(|error| console::tell(&format!("error: {error}")));
    Ok(match signal {
        Some(signal) => {
            console::tell("Interrupted. The marks that were finished are saved.");
            interrupted(signal)
        }
        None if !failures.is_empty() => ExitCode::from(TROUBLE),
        None if marks.iter().any(|mark| mark.needs_review) => ExitCode::FAILURE,
        None => ExitCode::SUCCESS,
    })
}

impl Office {
    /// The mark stands even if its files cannot be written. `None` if it was interrupted.
    async fn grade(
        self: Arc<Self>,
        submission: Submission,
        folder: String,
        venue: Venue,
    ) -> Option<(Mark, Result<()>)> {
        let mut assessment = self.marker.assess(submission, &venue).await?;
        let page = self.book.write_feedback(&folder, &assessment);
        assessment.mark.feedback = page.as_ref().ok().map(|page| page.to_string_lossy().into_owned());
        let results = |path: &Path| write_whole(path, |out| gradescope::write(&assessment, out));
        let written = self.gradescope.as_deref().map_or(Ok(()), results).and(page.map(drop));
        Some((assessment.mark, written))
    }
}

impl GradeArgs {
    fn marker(&self) -> Result<Marker> {
        let mut rubric = Rubric::built_in().map_err(Error::Invalid)?;
        if let Some(path) = &self.rubric {
            let text = read_text(path, MAX_RUBRIC_BYTES)?;
            rubric = rubric.with_file(&text).map_err(|why| Error::Invalid(format!("{}: {why}", path.display())))?;
        }
        let (setup, profile) = self.game.audit_setup(&self.trial)?;
        let launch = Launch { sandbox: !self.no_sandbox, ..self.trial.program.launch(Vec::new()) };
        if launch.cwd.is_some() {
            return Err(Error::Invalid(
                "grade takes no --cwd: each program runs in a copy of its submission".to_owned(),
            ));
        }
        Entrant::new(String::new(), Launch { sandbox: false, ..launch.clone() }, setup.clone()).check()?;
        launch.check().map_err(|why| Error::Invalid(format!("{why}. To grade without it, give --no-sandbox")))?;
        let ours = [Some(&self.out), self.rubric.as_ref(), self.gradescope.as_ref(), self.results.junit.as_ref()];
        let ours = ours.into_iter().flatten().filter_map(|path| path.canonicalize().ok()).collect();
        Ok(Marker { tools: Tools::locate(&rubric), rubric, setup, profile, launch, ours })
    }

    fn print(&self, marks: &[Mark], book: &Gradebook, is_written: bool) -> Result<()> {
        if self.results.json {
            return console::print_json(&marks);
        }
        let (sheet, page) = (book.sheet(), book.page());
        let places = format!("The marks are in {}. For the feedback, open {}.", sheet.display(), page.display());
        let places = if is_written { format!("\n{}", wrap(&places, "", text_width())) } else { String::new() };
        console::print(&(table::render(marks, text_width()) + &places))
    }
}
