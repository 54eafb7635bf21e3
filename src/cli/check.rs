//! `nehmen check`: the marks of one submission, for the student who wrote it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::assignment::Assignment;
use super::gradebook::Gradebook;
use super::results::{ResultFlags, interrupted, text_width};
use super::{console, drive};
use crate::class::{Assessment, Earlier, Mark, MarksFile, Question, roster};
use crate::error::{Error, Result};
use crate::report::marks::{feedback, json, junit};
use crate::report::table::wrap;
use crate::system::store::Kind;

const USUAL_RUBRIC: &str = "nehmen.toml";

const EXAMPLES: &str = "\
Examples:
  nehmen check                          This folder, by the nehmen.toml in it
  nehmen check --game flags21 flags.py
  nehmen check --rubric lab3.toml --junit results.xml lab3.zip

Exit status: 0 for full marks, and otherwise 1.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES,
          mut_arg("rubric", |arg| arg.help("The assignment file; flags override it [default: nehmen.toml, here or in PATH]")))]
pub(super) struct CheckArgs {
    /// A file, a folder or an archive
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,

    #[command(flatten)]
    assignment: Assignment,

    /// Also write the feedback page and the recordings into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out: Option<PathBuf>,

    #[command(flatten)]
    results: ResultFlags,
}

pub(super) fn run(mut args: CheckArgs) -> Result<ExitCode> {
    let submission = roster::of_one(&args.path)?;
    let usual = [PathBuf::from(USUAL_RUBRIC), args.path.join(USUAL_RUBRIC)].into_iter().find(|path| path.exists());
    args.assignment.rubric = args.assignment.rubric.take().or(usual);
    args.results.check()?;
    let book = args.out.as_deref().map(Gradebook::open).transpose()?;
    let outputs: Vec<&Path> = args.out.iter().chain(&args.results.junit).map(PathBuf::as_path).collect();
    let marker = Arc::new(args.assignment.marker(&outputs)?);
    if args.assignment.rubric.is_none() && marker.cases.iter().all(|case| case.leaves_all_open()) {
        console::tell(&format!("There is no {USUAL_RUBRIC} and no rule flag, so it is held only to its own rules."));
    }
    let students = [submission.student.clone()];
    let places = book.as_ref().map_or(&MarksFile::default(), |book| &book.file).places(&students);
    if let Some(book) = &book {
        book.check_assignment(&places, &marker.inputs, &args.path)?;
    }
    let jobs = Vec::from_iter(Some(submission).into_iter().zip(places));
    let start = |(submission, place), context| {
        let marker = Arc::clone(&marker);
        async move { marker.assess(submission, place, Earlier::default(), &context).await }
    };
    let titles = students.map(|student| student.name);
    let (mut outcomes, signal) = drive::all(jobs, &titles, (Arc::clone(&marker.pool), marker.limits), start)?;
    let Some(Assessment::New(mut record, recordings)) = outcomes.pop().flatten() else {
        return signal.map(interrupted).ok_or_else(|| Error::io("finish marking", std::io::ErrorKind::Interrupted));
    };
    let mut mark = record.mark.clone();
    if let Some(mut book) = book {
        book.assign(&marker);
        record.decision = book.file.record_at(&record.place).and_then(|earlier| earlier.decision.clone());
        mark.feedback = book.mark(&record).feedback;
        book.enter(*record, &recordings)?;
        book.close()?;
        book.renamed.iter().for_each(|renamed| console::tell(&renamed.to_string()));
    }
    args.print(&mark)?;
    Ok(if mark.score() == Some(mark.max_score()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl CheckArgs {
    fn print(&self, mark: &Mark) -> Result<()> {
        if self.results.json {
            console::print_json(&json::Student::from(mark))?;
        } else {
            let page = mark.feedback.iter().map(|page| format!("The same as a page: {page}"));
            let notes: String =
                advice(mark).into_iter().chain(page).map(|note| wrap(&note, "", text_width())).collect();
            console::print(&(feedback::render(mark, text_width()) + &notes))?;
        }
        let marks = std::slice::from_ref(mark);
        self.results.junit.iter().try_for_each(|path| Kind::Junit.write(path, |out| junit::write(marks, out)))
    }
}

/// What a student can do where a teacher would be asked.
fn advice(mark: &Mark) -> Option<String> {
    let review = mark.review.as_ref()?;
    Some(match mark.question {
        Question::Entry(_) => "Hand in only one of them. To check one, give it as PATH.".to_owned(),
        Question::Zero => "Mend that first, and check again.".to_owned(),
        _ if mark.checks.iter().any(|check| check.detail == *review) => {
            "A teacher would have to look at it.".to_owned()
        }
        _ => review.clone(),
    })
}
