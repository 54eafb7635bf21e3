//! `nehmen grade`: from a class's download to marks and feedback.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use clap::{Args, ValueHint};

use super::assignment::Assignment;
use super::case_flags::CaseFlags;
use super::drive_flags::TrialFlags;
use super::game_flags::GameFlags;
use super::gradebook::Gradebook;
use super::results::{ResultFlags, interrupted, text_width};
use super::{TROUBLE, console, drive};
use crate::class::roster::{self, Submission};
use crate::class::{Assessment, Inputs, Mark, Marker, MarksFile, Place};
use crate::error::{Error, Result};
use crate::report::marks::{gradescope, json, junit, table};
use crate::report::table::wrap;
use crate::session::RunContext;
use crate::system::store::Kind;
use crate::text::{count, quote};

const EXAMPLES: &str = "\
Examples:
  nehmen grade --game flags21 download.zip
  nehmen grade --max 3 --rule plain --misere class --rubric rubric.toml --out marks
  nehmen grade --rubric assignment.toml class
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

    /// TOML with the game, its cases, the points and languages; flags override it [default: 20 points a check]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,

    /// Build and run the submissions unconfined, with your rights
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    trial: TrialFlags,

    /// An argument to start each program with; repeat it for each
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true, help_heading = "Program")]
    args: Vec<String>,

    /// The most games for each program, besides those that it takes to learn it [default: until more can show little]
    #[arg(long, value_name = "N", help_heading = "Effort")]
    attempts: Option<NonZeroU64>,

    /// The folder for grades.csv, the teacher's page and each student's feedback; marks that are there are kept
    #[arg(long, value_name = "DIR", default_value = "grades", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out: PathBuf,

    /// Mark every student in CLASS afresh, even if nothing has changed since their mark in --out
    #[arg(long, help_heading = "Output")]
    again: bool,

    /// Take CLASS for one submission, and write Gradescope's results.json to this file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    gradescope: Option<PathBuf>,

    #[command(flatten)]
    results: ResultFlags,
}

pub(super) fn run(args: &GradeArgs) -> Result<ExitCode> {
    let marker = Arc::new(args.marker()?);
    let submissions = match args.gradescope {
        Some(_) => vec![roster::of_one(&args.class)?],
        None => students_in(&args.class, &marker)?,
    };
    args.results.check()?;
    if let ([only], None) = (&submissions[..], &args.gradescope)
        && only.is_bundle()
    {
        let name = quote(&only.student.name);
        console::tell(&format!("The class has one submission, {name}. If that holds the class, give it as CLASS."));
    }
    args.gradescope.as_deref().map(|path| Kind::Gradescope.check(path)).transpose()?;
    let mut book = Gradebook::open(&args.out)?;
    let places = book.file.places(&submissions.iter().map(|submission| submission.student.clone()).collect::<Vec<_>>());
    args.check_assignment(&book.file, &places, &marker.inputs)?;
    (book.file.assignment, book.file.assigned) = (marker.inputs.assignment.clone(), marker.assigned());

    let earlier =
        |place| book.file.record_at(place).filter(|record| !args.again && !record.mark.needs_review())?.inputs.clone();
    let jobs: Vec<_> = submissions
        .into_iter()
        .zip(&places)
        .map(|(submission, place)| (submission, place.clone(), earlier(place)))
        .collect();
    let titles: Vec<_> = places.iter().map(|place| place.title.clone()).collect();
    let shared = Arc::new(Mutex::new(book));
    let start = |job, context| grade(Arc::clone(&marker), job, Arc::clone(&shared), context);
    let ended = drive::all(jobs, &titles, (Arc::clone(&marker.pool), marker.limits), start);

    let mut book = shared.lock().unwrap_or_else(PoisonError::into_inner);
    for place in &places {
        if book.file.record_at(place).is_none() {
            book.file.enter(marker.unmarked(place.clone()));
        }
    }
    let closed = book.close();
    let (outcomes, signal) = ended?;
    let is_graded: HashSet<_> = places.iter().map(|place| &place.folder).collect();
    let marks: Vec<_> = book
        .file
        .records
        .iter()
        .filter(|record| is_graded.contains(&record.place.folder))
        .map(|record| book.mark(record))
        .collect();
    let kept = outcomes.iter().filter(|outcome| matches!(outcome, Some(Ok(true)))).count();
    let mut failures: Vec<_> = outcomes.into_iter().flatten().filter_map(Result::err).chain(closed.err()).collect();
    failures.extend(args.write_results(&marks).err());
    book.renamed.iter().for_each(|renamed| console::tell(&renamed.to_string()));
    if kept > 0 {
        console::tell(&format!(
            "Nothing has changed for {}, whose marks stay. To mark them afresh, add --again.",
            count(kept as u64, "student")
        ));
    }
    args.print(&marks, &book, failures.is_empty())?;
    failures.iter().for_each(|error| console::tell(&format!("error: {error}")));
    Ok(match signal {
        Some(signal) => {
            console::tell("Interrupted. The marks that were finished are saved, and the others are as they were.");
            interrupted(signal)
        }
        None if !failures.is_empty() => ExitCode::from(TROUBLE),
        None if marks.iter().any(Mark::needs_review) => ExitCode::FAILURE,
        None => ExitCode::SUCCESS,
    })
}

/// A teacher's own names, such as `cs_101_2024001_cy.py`, can look like Canvas's for the files of one student.
fn students_in(class: &Path, marker: &Marker) -> Result<Vec<Submission>> {
    let submissions = roster::of_class(class, &marker.ours)?;
    let mut named = submissions.iter().filter(|submission| submission.student.platform.is_some());
    let (Some(only), None) = (named.next(), named.next()) else { return Ok(submissions) };
    if !only.is_joined_by_canvas() || !marker.holds_a_class(only) {
        return Ok(submissions);
    }
    console::tell(&format!(
        "The files of {} are named as Canvas names one student's, but they are separate programs, so each is taken \
         for a student. If they are one student's, put them in a folder.",
        quote(&only.student.name)
    ));
    let apart = |one: Submission| if one.is_joined_by_canvas() { one.split() } else { vec![one] };
    Ok(submissions.into_iter().flat_map(apart).collect())
}

/// Tells whether the earlier mark stays because nothing has changed.
async fn grade(
    marker: Arc<Marker>,
    job: (Submission, Place, Option<Inputs>),
    book: Arc<Mutex<Gradebook>>,
    context: RunContext,
) -> Result<bool> {
    let (submission, place, earlier) = job;
    match marker.assess(submission, place, earlier, &context).await {
        Assessment::New(record, recordings) => {
            book.lock().unwrap_or_else(PoisonError::into_inner).enter(*record, &recordings).map(|()| false)
        }
        Assessment::Unchanged => Ok(true),
        Assessment::Interrupted => Ok(false),
    }
}

impl GradeArgs {
    fn marker(&self) -> Result<Marker> {
        let flags = CaseFlags { game: self.game.clone(), trial: self.trial.clone(), args: self.args.clone() };
        let outputs = [Some(&*self.out), self.gradescope.as_deref(), self.results.junit.as_deref()];
        Assignment { rubric: self.rubric.as_deref(), flags, attempts: self.attempts, no_sandbox: self.no_sandbox }
            .marker(&outputs.into_iter().flatten().collect::<Vec<_>>())
    }

    /// One sheet must not mix the marks of two assignments.
    fn check_assignment(&self, file: &MarksFile, places: &[Place], inputs: &Inputs) -> Result<()> {
        let covered: HashSet<_> = places.iter().map(|place| &place.folder).collect();
        let mut others = file.records.iter().filter(|record| !covered.contains(&record.place.folder));
        match others.find(|record| record.inputs.as_ref().is_some_and(|old| old.assignment != inputs.assignment)) {
            Some(other) => Err(Error::Invalid(format!(
                "{} has marks by other rules or another rubric, for students who are not in {}, such as {}. {} \
                 Give those rules and that rubric, grade the whole class, or give another --out",
                self.out.display(),
                self.class.display(),
                quote(&other.place.title),
                other.mark.assigned
            ))),
            None => Ok(()),
        }
    }

    fn write_results(&self, marks: &[Mark]) -> Result<()> {
        if let (Some(path), [mark]) = (&self.gradescope, marks) {
            Kind::Gradescope.write(path, |out| gradescope::write(mark, out))?;
        }
        self.results.junit.iter().try_for_each(|path| Kind::Junit.write(path, |out| junit::write(marks, out)))
    }

    fn print(&self, marks: &[Mark], book: &Gradebook, is_written: bool) -> Result<()> {
        if self.results.json {
            return console::print_json(&marks.iter().map(json::Student::from).collect::<Vec<_>>());
        }
        let (sheet, page) = (book.sheet(), book.page());
        let all = Some(book.file.records.len()).filter(|&all| all > marks.len());
        let whose = all.map(|all| format!(" of all {all} students")).unwrap_or_default();
        let places = format!("The marks{whose} are in {}. For the feedback, open {}.", sheet.display(), page.display());
        let places = if is_written { format!("\n{}", wrap(&places, "", text_width())) } else { String::new() };
        console::print(&(table::render(marks, text_width()) + &places))
    }
}
