//! Unpacking, building and marking a class's submissions.
//!
//! The [`roster`] says whose each file is. A [`Marker`] takes one submission through `unpack`, `plan` and `build`, has
//! the program played, and turns what was seen into a [`Mark`].

mod archive;
mod build;
mod cases;
mod check;
mod compat;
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
pub(crate) mod roster;
mod rubric;
mod run_to_end;
mod sources;
mod stdin_flush;
mod tools;
mod trend;
mod unpack;

pub(crate) use cases::Case;
pub(crate) use check::{Check, Mark, Marked, Points, Status};
pub(crate) use game_table::GameTable;
pub(crate) use marker::{Assessment, Marker};
pub(crate) use marks_file::{Inputs, MarksFile, Place, Record};
pub(crate) use rubric::Rubric;
pub(crate) use tools::Tools;
pub(crate) use trend::trends;

/// Why a submission cannot be marked without the teacher, as a sentence.
#[derive(Debug)]
struct Review(String);

impl From<std::io::Error> for Review {
    fn from(error: std::io::Error) -> Self {
        Self(format!("Its files could not be read or copied: {error}."))
    }
}
