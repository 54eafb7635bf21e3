//! Which column of Moodle's worksheet is which.
//!
//! The titles are in the teacher's language, but the order is fixed: identifier, (name, identity fields), status,
//! (dates), (group), (marker), grade, maximum or scale, (workflow state), whether the grade can be changed,
//! (date of the submission), (online text), date of the grade, (feedback comments).

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::table::Table;
use super::{Work, names, number};
use crate::class::Platform;
use crate::text::quote;

const LONGEST_DATE: usize = 60;
const UNCLEAR: &str = "no column of marks is followed by one maximum, a yes or no and a date, as Moodle writes them; \
                       download it again, or give the title of the grade with --column";
const SCALE: &str = "the assignment is graded on a scale, and a score cannot be turned into one of its words; \
                     set its grade type to Point in Moodle, and download the worksheet again";

pub(super) struct Columns {
    pub identifier: usize,
    pub name: Option<usize>,
    pub group: Option<usize>,
    pub grade: usize,
    pub maximum: usize,
    pub can_change: Option<usize>,
    pub comments: Option<usize>,
    pub is_english: bool,
}

impl Columns {
    /// `title` is that of the grade's column, if the teacher gave it.
    pub fn find(table: &Table, title: Option<&str>, works: &[Work]) -> Result<Self, String> {
        let identifier = table.column("Identifier")?.unwrap_or(0);
        let rows: Vec<_> = table.rows.iter().filter(|row| participant(&row[identifier]).is_some()).collect();
        if rows.is_empty() {
            return Err("no row begins like \"Participant 123\"; give the grading worksheet of the assignment".into());
        }
        let named = |title| table.column(title)?.ok_or_else(|| format!("no column is called {}", quote(title)));
        let chosen = title.map(named).transpose()?;
        let cells = Cells { rows, width: table.header.len() };
        match (chosen.or(table.column("Grade")?), table.column("Maximum grade")?) {
            (Some(grade), Some(maximum)) if grade != maximum && cells.are_marks(grade) => Ok(Self {
                identifier,
                name: table.column("Full name")?,
                group: table.column("Group")?,
                grade,
                maximum,
                can_change: table.column("Grade can be changed")?,
                comments: table.column("Feedback comments")?,
                is_english: true,
            }),
            (Some(grade), Some(_)) => Err(no_grades(table, grade)),
            (Some(_), None) if table.column("Scale")?.is_some() => Err(SCALE.to_owned()),
            _ => Self::by_order(table, &cells, identifier, chosen, works),
        }
    }

    fn by_order(
        table: &Table,
        cells: &Cells,
        identifier: usize,
        chosen: Option<usize>,
        works: &[Work],
    ) -> Result<Self, String> {
        // Identity fields may hold numbers too, but they come earlier.
        let last = (2..cells.width).rev().find(|&at| {
            (cells.is_scale(at) || (cells.is_maximum(at) && cells.are_marks(at - 1))) && cells.can_change(at).is_some()
        });
        let Some(maximum) = chosen.map(|grade| grade + 1).or(last) else {
            return Err(UNCLEAR.to_owned());
        };
        let grade = maximum - 1;
        if cells.is_scale(maximum) {
            return Err(SCALE.to_owned());
        }
        if !cells.is_maximum(maximum) || !cells.are_marks(grade) {
            return Err(no_grades(table, grade));
        }
        let name = Some(identifier + 1).filter(|name| name + 1 < grade);
        let can_change = cells.can_change(maximum);
        // Only a marking workflow puts a marker between the group and the grade.
        let reach = if can_change == Some(maximum + 2) { 2 } else { 1 };
        let group = cells.group(grade.saturating_sub(reach).max(identifier + 2)..grade, identifier, works);
        let last_date = (maximum..cells.width).rev().find(|&at| cells.all(at, is_date));
        let comments = last_date.map(|at| at + 1).filter(|&at| at < cells.width);
        Ok(Self { identifier, name, group, grade, maximum, can_change, comments, is_english: false })
    }
}

/// The word and the number in "Participant 101".
pub(super) fn participant(cell: &str) -> Option<(&str, &str)> {
    let cell = cell.trim();
    let (word, id) = cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (!id.is_empty() && word.contains(char::is_alphabetic)).then_some((word.trim(), id))
}

fn no_grades(table: &Table, at: usize) -> String {
    format!("the column {} must hold only marks, and be followed by their maximum", quote(&table.header[at]))
}

/// The rows that are students'.
struct Cells<'a> {
    rows: Vec<&'a Vec<String>>,
    width: usize,
}

impl Cells<'_> {
    fn all(&self, at: usize, holds: impl Fn(&str) -> bool) -> bool {
        at < self.width && self.rows.iter().all(|row| holds(row[at].trim()))
    }

    fn are_marks(&self, at: usize) -> bool {
        self.all(at, |cell| matches!(cell, "" | "-") || number::parse(cell).is_some())
    }

    fn is_maximum(&self, at: usize) -> bool {
        self.all(at, |cell| number::parse(cell).is_some_and(|own| number::parse(&self.rows[0][at]) == Some(own)))
    }

    /// A scale has a line for each of its words.
    fn is_scale(&self, at: usize) -> bool {
        self.all(at, |cell| cell.contains('\n') && cell == self.rows[0][at].trim())
    }

    /// It is the last of the one or two columns of words between the maximum and a date.
    fn can_change(&self, maximum: usize) -> Option<usize> {
        let has_words = |&at: &usize| self.all(at, |cell| cell.contains(char::is_alphabetic) && !is_date(cell));
        (maximum + 1..=maximum + 2).take_while(has_words).find(|&at| self.all(at + 1, is_date))
    }

    /// The first of `candidates` that names a folder of the download, unless those folders are single students'.
    fn group(&self, mut candidates: Range<usize>, identifier: usize, works: &[Work]) -> Option<usize> {
        let students =
            || works.iter().map(|work| &work.place.student).filter(|one| one.platform == Some(Platform::Moodle));
        if candidates.is_empty() {
            return None;
        }
        let people: HashSet<_> = students().map(|one| (one.id.as_deref(), names::of_person(&one.name))).collect();
        let handed_in_alone = |row: &&Vec<String>| {
            people.contains(&(participant(&row[identifier]).map(|(_, id)| id), names::of_person(&row[identifier + 1])))
        };
        let folders: HashSet<_> = students().map(|one| names::of_group(&one.name)).collect();
        let found = candidates.find(|&at| self.rows.iter().any(|row| folders.contains(&names::of_group(&row[at]))));
        found.filter(|_| !self.rows.iter().any(handed_in_alone))
    }
}

/// A dash stands for none. A spreadsheet may have shortened the year, or dropped the time.
fn is_date(cell: &str) -> bool {
    static DIGITS: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\d{4}.*\d\D{1,3}\d\d|\d:\d\d|\d[./]\d\d?[./]\d\d").ok());
    let is_short = cell.chars().count() <= LONGEST_DATE;
    cell == "-" || (is_short && DIGITS.as_ref().is_some_and(|digits| digits.is_match(cell)))
}
