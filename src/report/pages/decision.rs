//! The teacher's decision, as both pages show it.

use askama::Template;

use crate::class::{Mark, Points};
use crate::session::without_our_paths;
use crate::text::inert;

#[derive(Template)]
#[template(path = "decision.html")]
pub(super) struct Decided {
    is_applied: bool,
    sentences: Vec<String>,
    comment: Option<String>,
}

impl Decided {
    pub fn of(mark: &Mark) -> Option<Self> {
        let (decision, is_applied) = (mark.decision.as_ref()?, mark.applied_decision().is_some());
        let why_not = mark.review.clone().filter(|_| !is_applied);
        let deeds = decision.sentences().into_iter().map(|sentence| without_our_paths(&sentence));
        let sentences = why_not.into_iter().chain(deeds).chain(in_place_of_sum(mark)).collect();
        let lines = |text: &String| text.lines().map(|line| inert(&line.replace('\t', " "))).collect::<Vec<_>>();
        Some(Self { is_applied, sentences, comment: decision.comment.as_ref().map(|text| lines(text).join("\n")) })
    }
}

/// Whether the score is the teacher's own, and not the sum of the checks.
pub(super) fn sets_score(mark: &Mark) -> bool {
    mark.applied_decision().is_some_and(|decision| decision.score.is_some())
}

fn in_place_of_sum(mark: &Mark) -> Option<String> {
    let sum = mark.checks.iter().map(|check| check.points).sum::<Option<Points>>();
    let sum = sum.map(|sum| format!(", which add up to {sum}")).unwrap_or_default();
    sets_score(mark).then(|| format!("That counts in place of the points for the checks{sum}."))
}
