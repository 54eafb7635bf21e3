//! The games that an assignment asks for, and the one mark that their marks make.

use std::sync::Arc;

use super::check::{Mark, Marked, Status};
use super::decision::Help;
use crate::error::{Error, Result};
use crate::outcome::Verdict;
use crate::parse::dialect::Dialect;
use crate::reader::advice;
use crate::reader::fit::Wording;
use crate::reader::talk::{RuleSource, RuleSources, Setup};
use crate::session::Limits;
use crate::text::{inert, shell_line};

/// One way to start a program, and the game that it must then play.
pub(crate) struct Case {
    pub setup: Setup,
    pub profile: Arc<Wording>,
    pub args: Vec<String>,
}

impl Case {
    /// The same case, for a program that needs `help`.
    pub(super) fn with_help(&self, help: &Help) -> Result<Self> {
        let mut setup = self.setup.clone();
        if !help.answers.is_empty() {
            (setup.answers, setup.has_all_answers) = (help.answers.clone(), false);
        }
        if let Some(form) = &help.reply {
            let form = form.parse().map_err(|why| Error::Invalid(format!("the form of a move: {why}")))?;
            (setup.form, setup.is_form_learnt) = (Some(form), false);
        }
        if let Some(text) = &help.dialect {
            setup.dialect = Arc::new(Dialect::compile(setup.dialect.source().clone().with_file(text)?)?);
        }
        if let Some(misere) = help.misere.filter(|_| self.leaves_ending_open()) {
            (setup.rules, setup.sources.ending) = (setup.rules.misere(misere), RuleSource::Given);
        }
        Ok(Self { setup, profile: Arc::clone(&self.profile), args: [&self.args[..], &help.args].concat() })
    }

    pub fn leaves_all_open(&self) -> bool {
        self.setup.sources == RuleSources::UNKNOWN
    }

    pub(super) fn leaves_ending_open(&self) -> bool {
        self.setup.sources.ending == RuleSource::Unknown
    }

    /// Its number, with what most often tells it from the others.
    pub(super) fn name(&self, number: usize) -> String {
        let opening = self.setup.opening.fixed().filter(|_| self.setup.sources.opening != RuleSource::Unknown);
        let facts: Vec<_> = opening.map(|opening| opening.describe()).into_iter().chain(self.arguments()).collect();
        if facts.is_empty() { format!("case {number}") } else { format!("case {number} ({})", facts.join("; ")) }
    }

    fn arguments(&self) -> Option<String> {
        let noun = if self.args.len() == 1 { "argument" } else { "arguments" };
        (!self.args.is_empty()).then(|| format!("the {noun} `{}`", inert(&shell_line(&self.args))))
    }

    fn assigned(&self) -> String {
        let started = self.arguments().map(|arguments| format!(" The program is started with {arguments}."));
        advice::assigned_game(&self.setup) + &started.unwrap_or_default()
    }
}

/// The sentences that state the assigned game.
pub(super) fn assigned(cases: &[Case]) -> String {
    if let [only] = cases {
        return only.assigned();
    }
    let each = cases.iter().zip(1..).map(|(case, number)| format!(" Case {number}. {}", case.assigned()));
    format!("A check must pass in each of {} cases.{}", cases.len(), each.collect::<String>())
}

/// What each of so many `cases` may use of one program's limits.
pub(super) fn share(limits: Limits, cases: usize) -> Limits {
    let cases = u32::try_from(cases).unwrap_or(u32::MAX).max(1);
    let attempts = limits.attempts.map(|attempts| (attempts / u64::from(cases)).max(1));
    Limits { attempts, budget: limits.budget / cases, ..limits }
}

/// Takes each case's name and mark. Also gives, for each check, the index of the case whose result it shows.
pub(super) fn merge(marks: &[(String, Mark)]) -> Option<(Mark, Vec<usize>)> {
    let (_, first) = marks.first()?;
    if marks.len() == 1 {
        return Some((first.clone(), vec![0; first.checks.len()]));
    }
    let (shown, checks): (Vec<_>, Vec<_>) = (0..first.checks.len()).filter_map(|at| merge_check(marks, at)).unzip();
    let is_open = checks.iter().any(|check| check.status == Status::Unknown);
    let verdicts = marks.iter().map(|(_, mark)| mark.verdict);
    let verdict = verdicts.filter(|&verdict| is_open || verdict != Verdict::NotUnderstood).min();
    // A doubt needs no review once another case has failed every check that it left open.
    let is_settled = |mark: &Mark| {
        let mut open = mark.checks.iter().zip(&checks).filter(|(own, _)| own.points.is_none()).peekable();
        open.peek().is_some() && open.all(|(_, merged)| merged.points.is_some())
    };
    let mut doubted = marks.iter().filter(|(_, mark)| mark.verdict == Verdict::CannotStart || !is_settled(mark));
    let doubt = doubted.find_map(|(name, mark)| Some((in_case(name, mark.review.as_ref()?), mark.question.clone())));
    let (review, question) = doubt.unzip();
    let other = marks.iter().find_map(|(name, mark)| Some((in_case(name, mark.other_game.as_ref()?), mark)));
    let plays = other.as_ref().map_or(first, |(_, mark)| mark).plays.clone();
    let (verdict, other_game) = (verdict.unwrap_or(first.verdict), other.map(|(sentence, _)| sentence));
    let (question, was_played) = (question.unwrap_or_default(), marks.iter().any(|(_, mark)| mark.was_played));
    Some((Mark { verdict, plays, checks, review, question, other_game, was_played, ..first.clone() }, shown))
}

/// The worst result of the check at `at`, and the index of its case.
fn merge_check(marks: &[(String, Mark)], at: usize) -> Option<(usize, Marked)> {
    let results: Vec<_> = marks.iter().map(|(name, mark)| Some((name, mark.checks.get(at)?))).collect::<Option<_>>()?;
    let rank =
        |check: &Marked| (check.status != Status::Failed, check.status != Status::Unknown, check.evidence.is_none());
    let (index, &(name, worst)) = results.iter().enumerate().min_by_key(|(_, (_, check))| rank(check))?;
    let detail = match worst.status {
        Status::Passed if results.iter().all(|(_, check)| check.detail == worst.detail) => worst.detail.clone(),
        Status::Passed => {
            results.iter().map(|(name, check)| in_case(name, &check.detail)).collect::<Vec<_>>().join(" ")
        }
        Status::Failed | Status::Unknown => in_case(name, &worst.detail),
    };
    let untested = results.iter().filter(|_| worst.status == Status::Passed);
    let untested = untested.flat_map(|(name, check)| check.untested.iter().map(|one| in_case(name, one))).collect();
    Some((index, Marked { detail, untested, ..worst.clone() }))
}

fn in_case(name: &str, sentence: &str) -> String {
    format!("In {name}: {sentence}")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::Status::{Failed, Passed, Unknown};
    use super::*;
    use crate::class::{Check, Points, Rubric};

    /// Each case passes all but `optimal`, whose status is given.
    fn merged(cases: &[(Status, Verdict)]) -> (Mark, Vec<usize>) {
        let rubric = Rubric::built_in().unwrap();
        let mark = |(&(optimal, verdict), number): (&(Status, Verdict), usize)| {
            let status = |check| if check == Check::Optimal { optimal } else { Passed };
            let checks =
                Check::ALL.map(|check| Marked::new(check, status(check), format!("{}.", status(check)), &rubric));
            (format!("case {number}"), Mark::new(verdict, checks.into()))
        };
        merge(&cases.iter().zip(1..).map(mark).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_failure_in_one_case_settles_what_another_left_unknown() {
        let (mark, shown) =
            merged(&[(Passed, Verdict::Flawless), (Unknown, Verdict::NotUnderstood), (Failed, Verdict::Flawed)]);
        assert_eq!((mark.score(), mark.verdict, shown[4]), (Some(Points(80.0)), Verdict::Flawed, 2));
        assert_eq!([&mark.checks[0].detail, &mark.checks[4].detail], ["passed.", "In case 3: failed."]);
    }

    #[test]
    fn an_unknown_in_one_case_needs_a_review() {
        let (mark, _) = merged(&[(Passed, Verdict::Flawless), (Unknown, Verdict::NotUnderstood)]);
        assert_eq!((mark.score(), mark.checks[4].status), (None, Unknown));
        assert_eq!(mark.review.as_deref(), Some("In case 2: unknown."));
    }

    #[test]
    fn a_lone_case_is_not_named() {
        assert_eq!(merged(&[(Failed, Verdict::Flawed)]).0.checks[4].detail, "failed.");
    }

    #[test]
    fn the_cases_share_the_limits_and_each_gets_a_game() {
        let of = |attempts| share(Limits { attempts, ..Limits::DEFAULT }, 3);
        assert_eq!([None, Some(2), Some(10)].map(|attempts| of(attempts).attempts), [None, Some(1), Some(3)]);
        assert_eq!(of(None).budget, Duration::from_secs(10));
    }
}
