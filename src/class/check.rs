//! The five checks, and one student's marks. Their fields are the JSON that `grade` prints.

use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::rubric::Rubric;
use crate::outcome::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Check {
    Builds,
    FollowsRules,
    RejectsIllegal,
    SurvivesJunk,
    Optimal,
}

impl Check {
    pub const ALL: [Self; 5] =
        [Self::Builds, Self::FollowsRules, Self::RejectsIllegal, Self::SurvivesJunk, Self::Optimal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::FollowsRules => "follows-rules",
            Self::RejectsIllegal => "rejects-illegal",
            Self::SurvivesJunk => "survives-junk",
            Self::Optimal => "optimal",
        }
    }

    /// What it asks of a program.
    pub fn title(self) -> &'static str {
        match self {
            Self::Builds => "It builds and starts",
            Self::FollowsRules => "It follows the rules",
            Self::RejectsIllegal => "It rejects illegal moves",
            Self::SurvivesJunk => "It survives input that is no move",
            Self::Optimal => "It wins whenever it can",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Failed,
    Unknown,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["passed", "failed", "unknown"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Points(pub f64);

impl std::iter::Sum for Points {
    /// Rounded, so that 0.1 and 0.2 make 0.3.
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self((all.fold(0.0, |sum, points| sum + points.0) * 1e6).round() / 1e6)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_u64(self.0 as u64) } else { serializer.serialize_f64(self.0) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Marked {
    pub name: Check,
    pub status: Status,
    /// `None` while the status is unknown.
    pub points: Option<Points>,
    pub max_points: Points,
    pub detail: String,
    /// How it failed, if a game showed that.
    #[serde(skip)]
    pub cause: Option<Verdict>,
}

impl Marked {
    pub fn new(name: Check, status: Status, detail: String, rubric: &Rubric) -> Self {
        let max_points = rubric.worth(name);
        let points = match status {
            Status::Passed => Some(max_points),
            Status::Unknown if max_points.0 > 0.0 => None,
            _ => Some(Points(0.0)),
        };
        Self { name, status, points, max_points, detail, cause: None }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Mark {
    pub student: String,
    pub score: Option<Points>,
    pub max_score: Points,
    pub needs_review: bool,
    pub verdict: Verdict,
    pub plays: Option<Vec<String>>,
    /// The student's page, from the current folder.
    pub feedback: Option<String>,
    pub checks: Vec<Marked>,
    /// For the teacher: why a review is needed, and what to try.
    pub review: Option<String>,
    #[serde(skip)]
    pub other_game: Option<String>,
    #[serde(skip)]
    pub duration: Duration,
}

impl Mark {
    pub fn new(student: String, verdict: Verdict, checks: Vec<Marked>) -> Self {
        let open = checks.iter().find(|check| check.points.is_none());
        Self {
            student,
            score: checks.iter().map(|check| check.points).sum(),
            max_score: checks.iter().map(|check| check.max_points).sum(),
            needs_review: open.is_some(),
            verdict,
            plays: None,
            feedback: None,
            review: open.map(|check| check.detail.clone()),
            checks,
            other_game: None,
            duration: Duration::ZERO,
        }
    }

    /// For a submission of which nothing can be said but `why`.
    pub fn undecided(student: String, why: &str, rubric: &Rubric) -> Self {
        let checks = Check::ALL.map(|check| Marked::new(check, Status::Unknown, why.to_owned(), rubric));
        Self::new(student, Verdict::NotUnderstood, checks.into())
    }

    /// What the teacher should know of it, beyond the checks.
    pub fn note(&self) -> Option<&str> {
        let unbuilt = self.checks.first().filter(|builds| builds.status == Status::Failed);
        self.review.as_deref().or(self.other_game.as_deref()).or(unbuilt.map(|builds| builds.detail.as_str()))
    }

    /// The checks that cost it points.
    pub fn failures(&self) -> impl Iterator<Item = &Marked> {
        self.checks.iter().filter(|check| check.status == Status::Failed && check.max_points.0 > 0.0)
    }
}
