//! A mark as `grade --json` prints it. These fields are promised to users; those of the marks file are not.

use serde::Serialize;

use crate::class::{Check, Decision, Mark, Marked, Points, Status};
use crate::outcome::Verdict;

#[derive(Serialize)]
pub(crate) struct Student<'a> {
    student: &'a str,
    id: Option<&'a str>,
    score: Option<Points>,
    max_score: Points,
    needs_review: bool,
    verdict: Verdict,
    plays: Option<&'a [String]>,
    feedback: Option<&'a str>,
    checks: Vec<Outcome<'a>>,
    review: Option<&'a str>,
    decision: Option<Decided<'a>>,
}

#[derive(Serialize)]
struct Decided<'a> {
    applied: bool,
    detail: String,
    comment: Option<&'a str>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    name: Check,
    status: Status,
    points: Option<Points>,
    max_points: Points,
    detail: &'a str,
    untested: &'a [String],
}

impl<'a> From<&'a Mark> for Student<'a> {
    fn from(mark: &'a Mark) -> Self {
        let outcome = |&Marked { name, status, points, max_points, ref detail, ref untested, .. }: &'a Marked| {
            Outcome { name, status, points, max_points, detail, untested }
        };
        Self {
            student: &mark.student,
            id: mark.id.as_deref(),
            score: mark.score(),
            max_score: mark.max_score(),
            needs_review: mark.needs_review(),
            verdict: mark.verdict,
            plays: mark.plays.as_deref(),
            feedback: mark.feedback.as_deref(),
            checks: mark.checks.iter().map(outcome).collect(),
            review: mark.review.as_deref(),
            decision: mark.decision.as_ref().map(|decision: &'a Decision| Decided {
                applied: mark.applied_decision().is_some(),
                detail: decision.sentences().join(" "),
                comment: decision.comment.as_deref(),
            }),
        }
    }
}
