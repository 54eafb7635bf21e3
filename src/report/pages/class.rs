//! The teacher's page: each review with its next step, how the checks went, and the whole class.

use std::io::{self, Write};
use std::path::Path;

use askama::Template;

use super::decision::{Decided, sets_score};
use super::untested;
use crate::class::{Check, Mark, Marked, Points, Status, trends};
use crate::text::{count, inert, shell_line};

/// More names than these are folded away.
const MOST_NAMES: usize = 4;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    assigned: &'a str,
    /// Where the marks are, as the teacher named it.
    out: &'a Path,
    summary: String,
    trends: Vec<String>,
    checks: Vec<Check>,
    tallies: Vec<Tally>,
    rows: Vec<Row<'a>>,
    untested: Vec<(String, Vec<&'a str>)>,
}

struct Row<'a> {
    mark: &'a Mark,
    /// The student's page, if there is one.
    page: Option<String>,
}

struct Tally {
    check: Check,
    failed: usize,
    /// "7 programs that ran".
    among: String,
    unknown: usize,
}

/// `folders` holds each student's folder under `students/`, and `folder` is that of the page.
pub(crate) fn write<'a>(
    marks: &'a [Mark],
    folders: &[String],
    assigned: &str,
    folder: &Path,
    out: &mut dyn Write,
) -> io::Result<()> {
    let row = |(mark, folder): (&'a Mark, &String)| Row {
        mark,
        page: mark.feedback.as_ref().map(|_| format!("students/{folder}/index.html")),
    };
    let mut rows: Vec<_> = marks.iter().zip(folders).map(row).collect();
    let rank = |row: &Row<'_>| row.mark.score().map_or(-1.0, |score| score.0);
    rows.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let counted = marks.first().into_iter().flat_map(|mark| &mark.checks).filter(|check| check.max_points.0 > 0.0);
    let checks: Vec<_> = counted.map(|check| check.name).collect();
    let tallies = checks.iter().map(|&check| Tally::of(check, marks)).collect();
    let (summary, trends, untested) = (summary(&rows), trends(marks), untested::of_class(marks));
    Page { assigned, out: folder, summary, trends, checks, tallies, rows, untested }.write_into(out)
}

impl Page<'_> {
    /// The command that walks through the reviews.
    fn walk(&self) -> String {
        inert(&format!("nehmen review {}", shell_line(&[self.out.to_string_lossy().into_owned()])))
    }

    fn reviews(&self) -> Vec<&Row<'_>> {
        self.rows.iter().filter(|row| row.mark.needs_review()).collect()
    }
}

impl Row<'_> {
    /// The check that has the evidence for a review.
    fn in_the_way(&self) -> Option<&Marked> {
        let with = |status| self.mark.shown_checks().filter(move |check| check.status == status);
        with(Status::Unknown).chain(with(Status::Failed)).find(|check| check.evidence.is_some())
    }

    /// The failed checks, with each reason once. The teacher's own are told with the decision.
    fn reasons(&self) -> Vec<&Marked> {
        let is_explained = |check: &&Marked| !check.is_decided || check.cause.is_some() || check.evidence.is_some();
        let mut failed: Vec<_> =
            self.mark.shown_checks().filter(|check| check.status == Status::Failed).filter(is_explained).collect();
        failed.dedup_by_key(|check| &check.detail);
        failed
    }
}

impl Tally {
    /// A program that never ran says nothing of how hard a later check is.
    fn of(check: Check, marks: &[Mark]) -> Self {
        let has_started = |builds: &Marked| builds.status == Status::Passed && !builds.is_decided;
        let has_run = |mark: &&Mark| mark.was_played || mark.checks.first().is_some_and(has_started);
        let counted: Vec<_> = marks.iter().filter(|mark| check == Check::Builds || has_run(mark)).collect();
        let with = |status| {
            counted.iter().flat_map(|mark| &mark.checks).filter(|one| one.name == check && one.status == status).count()
        };
        let among = match check {
            Check::Builds => count(counted.len() as u64, "submission"),
            _ => format!("{} that ran", count(counted.len() as u64, "program")),
        };
        Self { check, failed: with(Status::Failed), among, unknown: with(Status::Unknown) }
    }
}

fn summary(sorted: &[Row<'_>]) -> String {
    let scores: Vec<_> = sorted.iter().filter_map(|row| row.mark.score()).collect();
    let middle = scores.get(scores.len().saturating_sub(1) / 2).zip(scores.get(scores.len() / 2));
    let median = middle.map(|(low, high)| {
        format!(" Their median is {}.", Points(([*low, *high].into_iter().sum::<Points>()).0 / 2.0))
    });
    format!("With a score: {} of {}.{}", scores.len(), sorted.len(), median.unwrap_or_default())
}

/// "60 of 100".
pub(super) fn headline(mark: &Mark) -> String {
    mark.score().map_or("needs review".to_owned(), |score| format!("{score} of {}", mark.max_score()))
}

pub(super) fn colour(status: &Status) -> &'static str {
    match status {
        Status::Passed => "good",
        Status::Failed => "bad",
        Status::Unknown => "notice",
    }
}
