//! What the teacher has decided about one submission, and the mark that follows from that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::check::{Check, Mark, Marked, Points, Status};
use super::question::Question;
use crate::text::{inert, list, quote, shell_line};

/// What one program needs before it can be marked. The marks file stores these fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Help {
    /// From the top of the submission.
    pub entry: Option<String>,
    pub answers: Vec<String>,
    /// They follow the assignment's own.
    pub args: Vec<String>,
    pub reply: Option<String>,
    /// The text of the file, so that a regrade does not need it.
    pub dialect: Option<String>,
    /// The program's ending, where the assignment leaves that open.
    pub misere: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Decision {
    /// The digest of the files that it is about, and what they could earn then.
    pub files: String,
    pub max_score: Points,
    pub help: Help,
    pub checks: BTreeMap<Check, Status>,
    pub score: Option<Points>,
    pub comment: Option<String>,
}

impl Decision {
    /// Why it cannot be applied to `mark`, which is that of `files`.
    fn why_outdated(&self, files: &str, mark: &Mark) -> Option<&'static str> {
        if self.files != files {
            Some("The files have changed since the teacher's decision, so that is not applied.")
        } else if self.score.is_some() && self.max_score != mark.max_score() {
            Some("The points have changed since the teacher gave a score, so that is not applied.")
        } else {
            None
        }
    }

    /// All but the comment, as inert sentences that a student may read.
    pub fn sentences(&self) -> Vec<String> {
        let Help { entry, answers, args, reply, dialect, misere } = &self.help;
        let answers: Vec<_> = answers.iter().map(|answer| quote(answer)).collect();
        let with = |status| {
            let names: Vec<_> = self.checks.iter().filter(|one| *one.1 == status).map(|one| one.0.name()).collect();
            (!names.is_empty()).then(|| format!("{status} {}", list(&names, "and")))
        };
        let deeds = [
            entry.as_ref().map(|entry| format!("named {} as the program", quote(entry))),
            (!answers.is_empty()).then(|| format!("had its questions answered with {}", list(&answers, "and"))),
            (!args.is_empty()).then(|| format!("had it started with `{}`", inert(&shell_line(args)))),
            reply.as_ref().map(|form| format!("had moves typed as {}", quote(form))),
            dialect.as_ref().map(|_| "gave patterns for reading its output".to_owned()),
            misere.map(|misere| format!("read that its last mover {}", if misere { "loses" } else { "wins" })),
            with(Status::Passed),
            with(Status::Failed),
            self.score.map(|score| format!("set the score to {score} of {}", self.max_score)),
        ];
        deeds.into_iter().flatten().map(|deed| format!("The teacher {deed}.")).collect()
    }

    /// The teacher's status for `check`. What does not build fails every check that is still open.
    fn status_of(&self, check: &Marked) -> Option<Status> {
        let is_blocked = check.status == Status::Unknown && self.checks.get(&Check::Builds) == Some(&Status::Failed);
        self.checks.get(&check.name).copied().or(is_blocked.then_some(Status::Failed))
    }
}

impl Mark {
    /// The mark that counts. `files` is the digest of the files that were marked.
    pub fn decided(mut self, decision: &Decision, files: &str) -> Self {
        self.decision = Some(decision.clone());
        if let Some(why) = decision.why_outdated(files, &self) {
            return Self { review: Some(why.to_owned()), question: Question::Keep, ..self };
        }
        for check in &mut self.checks {
            if let Some(status) = decision.status_of(check) {
                check.overrule(status);
            }
        }
        let open = self.checks.iter().find(|check| check.points.is_none()).map(|check| check.name);
        match open {
            _ if decision.score.is_some() => self.review = None,
            _ if decision.checks.is_empty() => {}
            Some(check) => self.question = Question::Passes(check),
            None => self.review = None,
        }
        self
    }

    /// The teacher's decision, unless it is only kept on show.
    pub fn applied_decision(&self) -> Option<&Decision> {
        self.decision.as_ref().filter(|_| self.question != Question::Keep)
    }

    /// The teacher's words to the student.
    pub fn comment(&self) -> Option<&str> {
        self.applied_decision()?.comment.as_deref()
    }
}

impl Marked {
    /// What the games showed stays on show only where the teacher agrees with it.
    fn overrule(&mut self, status: Status) {
        if status != self.status {
            (self.cause, self.evidence, self.untested) = (None, None, Vec::new());
            self.detail = format!("The teacher {status} this check.");
        }
        self.points = Some(if status == Status::Passed { self.max_points } else { Points(0.0) });
        (self.status, self.is_decided) = (status, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::Rubric;
    use crate::class::judge::unbuilt;

    fn decided(checks: &[(Check, Status)], score: Option<f64>, files: &str) -> Mark {
        let (checks, score) = (checks.iter().copied().collect(), score.map(Points));
        let decision =
            Decision { files: "a".to_owned(), max_score: Points(100.0), checks, score, ..Decision::default() };
        unbuilt("It does not build.", None, &Rubric::built_in().unwrap()).decided(&decision, files)
    }

    #[test]
    fn a_review_ends_only_when_no_check_is_open() {
        let some = decided(&[(Check::Builds, Status::Passed)], None, "a");
        assert_eq!((some.score(), some.question), (None, Question::Passes(Check::FollowsRules)));
        assert_eq!(decided(&Check::ALL.map(|check| (check, Status::Passed)), None, "a").score(), Some(Points(100.0)));
        assert_eq!(decided(&[], None, "a").score(), None);
    }

    #[test]
    fn failing_the_build_fails_what_is_open() {
        let checks = [(Check::Builds, Status::Failed), (Check::Optimal, Status::Passed)];
        assert_eq!(decided(&checks, None, "a").score(), Some(Points(20.0)));
    }

    #[test]
    fn a_score_holds_only_for_the_same_files_and_the_same_maximum() {
        assert_eq!(decided(&[], Some(35.0), "a").score(), Some(Points(35.0)));
        let changed = decided(&[], Some(35.0), "b");
        assert_eq!((changed.score(), changed.decision.is_some()), (None, true));

        let rubric = Rubric::built_in().unwrap().with_file("[points]\noptimal = 10").unwrap();
        assert_eq!(Mark::undecided("", &rubric).decided(&changed.decision.unwrap(), "a").score(), None);
    }
}
