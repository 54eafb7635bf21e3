//! `nehmen grade`: from a class's download to marks and feedback.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use clap::{Args, Parser, ValueHint};

use super::assignment::Assignment;
use super::gradebook::Gradebook;
use super::results::{ResultFlags, interrupted, text_width};
use super::{Cli, Command, TROUBLE, console, drive};
use crate::class::roster::{self, Submission};
use crate::class::{Assessment, Earlier, Mark, Marker, MarksFile, Origin, Place, Record};
use crate::error::{Error, Result};
use crate::report::marks::{gradescope, json, junit, table};
use crate::report::table::wrap;
use crate::session::RunContext;
use crate::system::store::Kind;
use crate::text::{count, quote, shell_line};

const EXAMPLES: &str = "\
Examples:
  nehmen grade --game flags21 download.zip
  nehmen grade --max 3 --rule plain --misere class --rubric rubric.toml --out marks
  nehmen grade --rubric assignment.toml class
  nehmen grade --game flags21 --gradescope results.json submission

Exit status: 0 if everyone has a score, and 1 if some need a review.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct GradeArgs {
    /// A folder or a zip, each entry of which is a student's
    #[arg(value_name = "CLASS")]
    class: PathBuf,

    #[command(flatten)]
    assignment: Assignment,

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
    let submissions = args.submissions(&marker)?;
    args.results.check()?;
    if let ([only], None) = (&submissions[..], &args.gradescope)
        && only.is_bundle()
    {
        let name = quote(&only.student.name);
        console::tell(&format!("The class has one submission, {name}. If that holds the class, give it as CLASS."));
    }
    args.gradescope.as_deref().map(|path| Kind::Gradescope.check(path)).transpose()?;
    let mut book = Gradebook::open(&args.out)?;
    let places = places_of(&submissions, &book.file);
    book.check_assignment(&places, &marker.inputs, &args.class)?;
    book.assign(&marker);
    for place in places.iter().filter(|place| place.has_earlier_id) {
        let name = quote(&place.title);
        console::tell(&format!("The work of {name} has no id, and takes the place of earlier work by its name alone."));
    }

    let earlier = |place| {
        let Some(record) = book.file.record_at(place) else { return Earlier::default() };
        let may_stay = !args.again && !book.mark(record).needs_review();
        Earlier { inputs: record.inputs.clone().filter(|_| may_stay), decision: record.decision.clone() }
    };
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
    let origin = Origin::of_this_command();
    for place in &places {
        let record = book.file.record_at(place).cloned().unwrap_or_else(|| marker.unmarked(place.clone()));
        book.file.enter(Record { origin: Some(origin.clone()), ..record });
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

/// The marker and the files that gave `record` its mark, found again by the command that did so.
pub(super) fn recall(record: &Record, file: &MarksFile) -> Result<(Marker, Submission)> {
    let lost = |why: &str| Error::Invalid(why.to_owned());
    let origin = record.origin.as_ref().ok_or_else(|| lost("no grade of it was finished"))?;
    let Ok(Cli { command: Command::Grade(args), .. }) = Cli::try_parse_from(&origin.command) else {
        return Err(lost("its command cannot be read"));
    };
    let here = std::env::current_dir().map_err(|error| Error::io("find the current folder", error))?;
    // If that folder has been moved, its paths may hold from this one. The digests will tell.
    let _stays_here = std::env::set_current_dir(&origin.folder);
    let found = args.marker().and_then(|mut marker| {
        marker.launch.libs = marker.launch.libs.and_then(|libs| std::path::absolute(libs).ok());
        Ok((args.submissions(&marker)?, marker))
    });
    std::env::set_current_dir(&here).map_err(|cause| Error::file("return to", &here, cause))?;
    let (submissions, marker) = found?;
    let mut placed = places_of(&submissions, file).into_iter().zip(submissions);
    let (_, submission) =
        placed.find(|(place, _)| place.folder == record.place.folder).ok_or_else(|| lost("it has left the class"))?;
    match &record.inputs {
        None => Err(lost("no grade of it was finished")),
        Some(inputs) if inputs.assignment != marker.inputs.assignment => Err(lost("the assignment has changed")),
        Some(inputs) if inputs.files != marker.digest(&submission) => Err(lost("its files have changed")),
        Some(_) => Ok((marker, submission)),
    }
}

fn places_of(submissions: &[Submission], file: &MarksFile) -> Vec<Place> {
    file.places(&submissions.iter().map(|submission| submission.student.clone()).collect::<Vec<_>>())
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
    job: (Submission, Place, Earlier),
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
        let outputs = [Some(&*self.out), self.gradescope.as_deref(), self.results.junit.as_deref()];
        self.assignment.marker(&outputs.into_iter().flatten().collect::<Vec<_>>())
    }

    fn submissions(&self, marker: &Marker) -> Result<Vec<Submission>> {
        match self.gradescope {
            Some(_) => Ok(vec![roster::of_one(&self.class)?]),
            None => students_in(&self.class, marker),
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
        let folder = shell_line(&[self.out.to_string_lossy().into_owned()]);
        let review = marks
            .iter()
            .any(Mark::needs_review)
            .then(|| format!(" To settle the reviews, run: nehmen review {folder}"));
        let places = places + &review.unwrap_or_default();
        let places = if is_written { format!("\n{}", wrap(&places, "", text_width())) } else { String::new() };
        console::print(&(table::render(marks, text_width()) + &places))
    }
}
