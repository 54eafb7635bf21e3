//! `nehmen review`: settling what `grade` could not, and recording the teacher's own decisions.

mod decision_flags;
mod reviewer;
mod walk;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueHint};

use self::decision_flags::DecisionFlags;
use self::reviewer::Reviewer;
use super::gradebook::Gradebook;
use super::results::{interrupted, text_width};
use super::{console, drive};
use crate::class::{Mark, Place};
use crate::error::{Error, Result};
use crate::report::marks::{feedback, json, review};
use crate::session::Pool;

const EXAMPLES: &str = "\
Examples:
  nehmen review                                      Go through those who need a review
  nehmen review grades --student ann --entry final.c
  nehmen review grades --student bo --pass optimal --comment 'Agreed in person'
  nehmen review grades --student bo --undo

Exit status: 0 if the student has a score, or with no --student if everyone has.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReviewArgs {
    /// The folder that grade wrote
    #[arg(value_name = "DIR", default_value = "grades", value_hint = ValueHint::DirPath)]
    folder: PathBuf,

    /// One student, by name or by the platform's id [default: all who need a review]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    student: Option<String>,

    #[command(flatten)]
    decision: DecisionFlags,

    /// Print the student's marks as JSON, or an array of those who need a review
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(args: ReviewArgs) -> Result<ExitCode> {
    let book = Gradebook::open_existing(&args.folder)?;
    let places: Vec<_> = match &args.student {
        Some(name) => vec![book.place_of(name)?],
        None if args.decision.is_empty() => book.open_reviews(),
        None => return Err(Error::Invalid("a decision is about one student; give --student NAME".to_owned())),
    };
    let pool = Pool::new(None);
    let reviewer = Reviewer::new(book, Arc::clone(&pool));
    let (outcome, signal) = drive::supervise_blocking(&pool, move || args.review(reviewer, &places))?;
    if let Some(signal) = signal {
        console::tell("\nInterrupted. Every decision that was finished is saved.");
        return Ok(interrupted(signal));
    }
    Ok(if outcome?.iter().any(Mark::needs_review) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl ReviewArgs {
    /// Gives the marks as they are afterwards.
    fn review(&self, mut reviewer: Reviewer, places: &[Place]) -> Result<Vec<Mark>> {
        let is_attended = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let walks = is_attended && !self.json && self.decision.is_empty() && !places.is_empty();
        if walks {
            walk::through(&mut reviewer, places)?;
        } else if !self.decision.is_empty() {
            places.iter().try_for_each(|place| reviewer.decide(place, &self.decision))?;
        }
        let marks = places.iter().map(|place| reviewer.mark(place)).collect::<Result<Vec<_>>>()?;
        match (&marks[..], &self.student) {
            ([mark], Some(_)) if self.json => console::print_json(&json::Student::from(mark))?,
            _ if self.json => console::print_json(&marks.iter().map(json::Student::from).collect::<Vec<_>>())?,
            _ if walks && reviewer.keyboard().is_interrupted() => {}
            _ if walks => console::print(&review::progress(reviewer.reviews_left(), &self.folder, text_width()))?,
            ([mark], Some(_)) => {
                let next = if mark.needs_review() {
                    review::commands(mark, &self.folder, text_width())
                } else {
                    String::new()
                };
                let text = if self.decision.is_empty() { feedback::render } else { review::state };
                console::print(&(text(mark, text_width()) + &next))?;
            }
            _ => console::print(&review::list(&marks, &self.folder, text_width()))?,
        }
        Ok(marks)
    }
}
