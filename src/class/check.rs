//! The five checks, and one student's marks. The marks file stores these fields.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::decision::Decision;
use super::evidence::Evidence;
use super::question::Question;
use super::rubric::Rubric;
use crate::outcome::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Marked {
    pub name: Check,
    pub status: Status,
    /// `None` while the status is unknown.
    pub points: Option<Points>,
    pub max_points: Points,
    pub detail: String,
    /// Sentences on what a pass does not cover.
    #[serde(default)]
    pub untested: Vec<String>,
    /// How it failed, if a game showed that.
    pub cause: Option<Verdict>,
    /// Under other rules that would be no failure.
    #[serde(default)]
    pub depends_on_rules: bool,
    pub evidence: Option<Evidence>,
    /// The status is the teacher's.
    #[serde(skip)]
    pub is_decided: bool,
}

impl Marked {
    pub fn new(name: Check, status: Status, detail: String, rubric: &Rubric) -> Self {
        let max_points = rubric.worth(name);
        let points = match status {
            Status::Passed => Some(max_points),
            Status::Unknown if max_points.0 > 0.0 => None,
            _ => Some(Points(0.0)),
        };
        Self {
            name,
            status,
            points,
            max_points,
            detail,
            untested: Vec::new(),
            cause: None,
            depends_on_rules: false,
            evidence: None,
            is_decided: false,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub student: String,
    pub id: Option<String>,
    /// A sentence on the game that it was held to.
    pub assigned: String,
    pub verdict: Verdict,
    pub plays: Option<Vec<String>>,
    pub checks: Vec<Marked>,
    /// For the teacher: why a review is needed, and what to try.
    pub review: Option<String>,
    /// What to ask the teacher, if a review is needed.
    #[serde(default)]
    pub question: Question,
    pub other_game: Option<String>,
    /// A game with it began.
    #[serde(default)]
    pub was_played: bool,
    /// The inert transcript of a game with no fault.
    #[serde(default)]
    pub sample: Option<String>,
    /// The teacher's, whether or not it is [applied](Self::applied_decision).
    #[serde(skip)]
    pub decision: Option<Decision>,
    /// The student's page, from the current folder.
    #[serde(skip)]
    pub feedback: Option<String>,
    /// A regrade for another assignment was stopped before it got here.
    #[serde(skip)]
    pub is_for_other_assignment: bool,
    #[serde(skip)]
    pub duration: Duration,
}

impl Mark {
    /// It is nobody's until `student` is set.
    pub fn new(verdict: Verdict, checks: Vec<Marked>) -> Self {
        Self {
            student: String::new(),
            id: None,
            assigned: String::new(),
            verdict,
            plays: None,
            review: checks.iter().find(|check| check.points.is_none()).map(|check| check.detail.clone()),
            checks,
            question: Question::Score,
            other_game: None,
            decision: None,
            was_played: false,
            sample: None,
            feedback: None,
            is_for_other_assignment: false,
            duration: Duration::ZERO,
        }
    }

    /// For a submission of which nothing can be said but `why`.
    pub fn undecided(why: &str, rubric: &Rubric) -> Self {
        let checks = rubric.checks().map(|check| Marked::new(check, Status::Unknown, why.to_owned(), rubric));
        Self::new(Verdict::NotUnderstood, checks.collect())
    }

    pub fn needs_review(&self) -> bool {
        self.review.is_some()
    }

    pub fn score(&self) -> Option<Points> {
        let earned = self.checks.iter().map(|check| check.points).sum::<Option<_>>();
        self.applied_decision().and_then(|decision| decision.score).or(earned).filter(|_| !self.needs_review())
    }

    pub fn max_score(&self) -> Points {
        self.checks.iter().map(|check| check.max_points).sum()
    }

    /// What the teacher should know of it, beyond the checks.
    pub fn note(&self) -> Option<&str> {
        let outdated =
            self.is_for_other_assignment.then_some("This mark is for an earlier assignment. Grade it again.");
        let unbuilt = self.checks.first().filter(|builds| builds.status == Status::Failed);
        outdated
            .or(self.review.as_deref())
            .or(self.other_game.as_deref())
            .or(unbuilt.map(|builds| builds.detail.as_str()))
    }

    /// Those that are worth points. A build that failed explains the rest, even if it is worth nothing itself.
    pub fn shown_checks(&self) -> impl Iterator<Item = &Marked> {
        let is_unbuilt = |check: &Marked| check.name == Check::Builds && check.status != Status::Passed;
        self.checks.iter().filter(move |check| check.max_points.0 > 0.0 || is_unbuilt(check))
    }

    /// The checks that cost it points.
    pub fn failures(&self) -> impl Iterator<Item = &Marked> {
        self.checks.iter().filter(|check| check.status == Status::Failed && check.max_points.0 > 0.0)
    }
}
