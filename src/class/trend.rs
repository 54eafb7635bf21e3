//! What most of a class has in common, which says more about the flags or the machine than about the students.

use std::collections::BTreeMap;

use super::check::Mark;
use crate::outcome::Verdict;

/// Fewer than this are a coincidence.
const FEWEST: usize = 3;

/// A sentence or two for each way in which more than half of the class fails.
pub(crate) fn trends(marks: &[Mark]) -> Vec<String> {
    // Those that an interruption left without a page say nothing.
    let marks: Vec<_> = marks.iter().filter(|mark| mark.feedback.is_some()).collect();
    let mut counts = BTreeMap::<_, usize>::new();
    marks.iter().copied().flat_map(ways_of_failing).for_each(|way| *counts.entry(way).or_default() += 1);
    let is_common = |(_, count): &(_, usize)| *count >= FEWEST && 2 * count > marks.len();
    let tell = |(way, count)| format!("Most of the class fails in the same way: {count} of {} {way}", marks.len());
    counts.into_iter().filter(is_common).map(tell).collect()
}

fn ways_of_failing(mark: &Mark) -> Vec<String> {
    if let Some(plays) = mark.plays.as_ref().filter(|_| mark.other_game.is_some()) {
        return vec![format!(
            "play `{}`. If that is the assigned game, grade again with those flags.",
            plays.join(" ")
        )];
    }
    let failures = mark.failures().filter_map(|check| {
        let (name, cause) = (check.name.name(), check.cause?);
        Some(match cause {
            Verdict::CannotStart => "do not build. Check the compilers, and the languages in the rubric.".to_owned(),
            _ => format!("fail {name} as `{cause}`. A wrong flag can cause that, so check the rules that you gave."),
        })
    });
    let review = "need a review. A wrong flag or a missing tool can cause that, so read the reasons.";
    failures.chain((mark.needs_review() && mark.verdict != Verdict::CannotStart).then(|| review.to_owned())).collect()
}
