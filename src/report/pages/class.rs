//! The teacher's page: the whole class, with those that need a review first.

use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;

use crate::class::{Check, Mark, Points, Status, trends};
use crate::text::inert;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    assigned: &'a str,
    summary: String,
    trends: Vec<String>,
    checks: Vec<Check>,
    rows: Vec<Row<'a>>,
    /// Each sentence, with the students whose passes it limits.
    untested: Vec<(&'a str, String)>,
}

struct Row<'a> {
    mark: &'a Mark,
    /// The folder of the student's page, if there is one.
    folder: Option<&'a str>,
}

/// `folders` holds each student's folder under `students/`.
pub(crate) fn write<'a>(
    marks: &'a [Mark],
    folders: &'a [String],
    assigned: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let row = |(mark, folder): (&'a Mark, &'a String)| Row {
        mark,
        folder: Some(folder.as_str()).filter(|_| mark.feedback.is_some()),
    };
    let mut rows: Vec<_> = marks.iter().zip(folders).map(row).collect();
    let rank = |row: &Row<'_>| row.mark.score().map_or(-1.0, |score| score.0);
    rows.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let counted = marks.first().into_iter().flat_map(|mark| &mark.checks).filter(|check| check.max_points.0 > 0.0);
    let checks = counted.map(|check| check.name).collect();
    Page { assigned, summary: summary(&rows), trends: trends(marks), checks, rows, untested: untested(marks) }
        .write_into(out)
}

fn untested(marks: &[Mark]) -> Vec<(&str, String)> {
    let mut students = BTreeMap::<&str, Vec<&str>>::new();
    for mark in marks {
        for sentence in mark.checks.iter().flat_map(|check| &check.untested) {
            students.entry(sentence).or_default().push(&mark.student);
        }
    }
    students.into_iter().map(|(sentence, names)| (sentence, names.join(", "))).collect()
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
