//! One student's marks as Gradescope's `results.json`.

use std::io::{self, Write};

use serde::Serialize;

use crate::class::{Mark, Marked, Points, Status};
use crate::outcome::Verdict;
use crate::text::inert;

const OPEN: &str = "This could not be marked automatically, so it earns nothing until a person has looked.";

#[derive(Serialize)]
struct Results {
    score: Points,
    output: String,
    /// In any other format a program's output could become markup.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    extra_data: Extra,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Extra {
    needs_review: bool,
    review: Option<String>,
    plays: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: Points,
    max_score: Points,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    output: String,
    tags: Vec<&'static str>,
    visibility: &'static str,
}

pub(crate) fn write(mark: &Mark, out: &mut dyn Write) -> io::Result<()> {
    let tests: Vec<_> = mark.shown_checks().map(test).collect();
    let cause = mark.checks.iter().find(|check| check.points.is_none() || check.cause == Some(Verdict::CannotStart));
    let review = cause
        .filter(|_| mark.needs_review())
        .map(|cause| format!("Needs review, so this score may rise. {}", inert(&cause.detail)));
    let results = Results {
        score: mark.score().unwrap_or_else(|| tests.iter().map(|test| test.score).sum()),
        output: review.into_iter().chain(mark.other_game.clone()).collect::<Vec<_>>().join("\n"),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        extra_data: Extra { needs_review: mark.needs_review(), review: mark.review.clone(), plays: mark.plays.clone() },
        tests,
    };
    serde_json::to_writer_pretty(&mut *out, &results)?;
    writeln!(out)
}

/// Gradescope has no empty score, and shows this one to the student at once, so an unknown check has no points yet.
fn test(check: &Marked) -> Test {
    let is_unknown = check.status == Status::Unknown;
    let detail = if is_unknown { format!("{OPEN} {}", check.detail) } else { check.detail.clone() };
    let evidence = check.evidence.as_ref().map(|evidence| format!("\n\n{evidence}")).unwrap_or_default();
    Test {
        name: format!(
            "{}: {}{}",
            check.name.name(),
            check.name.title(),
            if is_unknown { " (needs review)" } else { "" }
        ),
        score: check.points.unwrap_or_default(),
        max_score: check.max_points,
        status: Some(check.status).filter(|_| !is_unknown),
        output: inert(&detail) + &evidence,
        tags: is_unknown.then_some("needs-review").into_iter().collect(),
        visibility: "visible",
    }
}
