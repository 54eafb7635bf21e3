//! Sending marks back to a learning platform, in the file that the teacher downloaded from it. See docs/reviewing.md.
//!
//! [`moodle`] and [`canvas`] each read a `table` into a [`Roll`]. `matching` says whose rows each [`Work`] has, and a
//! [`Plan`] says what is entered there and what the teacher must be told.

pub(crate) mod canvas;
mod comment;
pub(crate) mod feedback_zip;
mod matching;
pub(crate) mod moodle;
mod moodle_columns;
mod names;
mod number;
mod plan;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use plan::Plan;

use crate::class::{Mark, Place, Platform};
use crate::text::quote;

/// What a student or a group handed in, with the mark that counts.
pub(crate) struct Work {
    pub place: Place,
    pub mark: Mark,
}

impl Work {
    /// Another platform's id means nothing on this one.
    fn id_on(&self, platform: Platform) -> Option<&str> {
        self.place.student.id.as_deref().filter(|_| self.place.student.platform == Some(platform))
    }
}

/// The students whom a platform lists for one assignment.
pub(crate) struct Roll {
    platform: Platform,
    maximum: f64,
    rows: Vec<Row>,
    /// A column of groups could be found only by the folders of a download.
    may_hide_groups: bool,
}

#[derive(Default)]
struct Row {
    /// Among the table's rows.
    index: usize,
    id: String,
    /// Blind marking gives none.
    name: Option<String>,
    /// What stands before the id, such as "Participant". Blind marking names the files so.
    alias: String,
    /// Every row has one if the work was done in groups.
    group: Option<String>,
    /// The mark that is there.
    grade: String,
    /// Why that must stay, as the end of a sentence about the student.
    frozen: Option<&'static str>,
}

impl Roll {
    fn has_groups(&self) -> bool {
        self.rows.iter().any(|row| row.group.is_some())
    }
}

impl Row {
    fn label(&self) -> String {
        format!("{} ({})", quote(self.name.as_ref().unwrap_or(&self.alias)), self.id)
    }
}
