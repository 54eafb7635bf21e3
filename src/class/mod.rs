//! Unpacking, building and marking a class's submissions.
//!
//! The [`roster`] says whose each file is. A [`Marker`] takes one submission through `unpack`, `plan` and `build`, has
//! the program played, and turns what was seen into a [`Mark`].

mod archive;
mod build;
mod cases;
mod check;
mod compat;
mod decision;
mod evidence;
mod game_table;
mod judge;
mod language;
mod marker;
mod marks_file;
mod names;
mod notebook;
mod plan;
mod platforms;
mod question;
pub(crate) mod roster;
mod rubric;
mod run_to_end;
mod sources;
mod stdin_flush;
mod steps;
mod tools;
mod trend;
mod unpack;

pub(crate) use cases::Case;
pub(crate) use check::{Check, Mark, Marked, Points, Status};
pub(crate) use decision::{Decision, Help};
pub(crate) use game_table::GameTable;
pub(crate) use marker::{Assessment, Earlier, Marker, Recordings};
pub(crate) use marks_file::{Inputs, MarksFile, Origin, Place, Record};
pub(crate) use platforms::Platform;
#[cfg(test)]
pub(crate) use platforms::Student;
pub(crate) use question::{Choice, Question, Value};
pub(crate) use rubric::Rubric;
pub(crate) use tools::Tools;
pub(crate) use trend::trends;

/// Why a submission cannot be marked without the teacher.
#[derive(Debug)]
struct Review {
    why: String,
    question: Question,
}

impl Review {
    fn new(why: String) -> Self {
        Self { why, question: Question::Score }
    }

    /// For a tool that is missing here.
    fn of_machine(why: String) -> Self {
        Self { why, question: Question::Machine }
    }

    fn mark(self, rubric: &Rubric) -> Mark {
        Mark { question: self.question, ..Mark::undecided(&self.why, rubric) }
    }
}

impl From<std::io::Error> for Review {
    fn from(error: std::io::Error) -> Self {
        Self::new(format!("Its files could not be read or copied: {error}."))
    }
}
