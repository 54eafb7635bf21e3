//! What most of a class has in common, which may say more about the flags or the machine than about the students.

use std::collections::BTreeMap;

use super::check::{Mark, Marked};
use super::question::Question;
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
    mark.failures().filter_map(|check| failure(mark, check)).chain(review(mark)).collect()
}

/// A flag is blamed only for a failure that another flag would have made none.
fn failure(mark: &Mark, check: &Marked) -> Option<String> {
    let (name, cause) = (check.name.name(), check.cause?);
    Some(match cause {
        Verdict::CannotStart if mark.question == Question::Arguments => return None,
        Verdict::CannotStart => {
            "do not build or start. Check the compilers, and the languages in the rubric.".to_owned()
        }
        _ if check.depends_on_rules => {
            format!("fail {name} as `{cause}`. A wrong flag can cause that, so check the rules that you gave.")
        }
        _ => format!("fail {name} as `{cause}`. It may be worth going over in class."),
    })
}

fn review(mark: &Mark) -> Option<String> {
    let advice = match mark.question {
        _ if !mark.needs_review() => return None,
        Question::Arguments => "If the assignment gives programs arguments, grade again with --arg.",
        _ if mark.verdict == Verdict::CannotStart => return None,
        Question::Answers => "If the assignment has questions before the game, grade again with --answer.",
        Question::Reply => "If the assignment says how a move is typed, grade again with --reply.",
        Question::Ending(_) => "If the assignment says who wins, grade again with all of its rules.",
        Question::Machine => "A missing tool can cause that, so read the reasons.",
        _ => "Read the reasons.",
    };
    Some(format!("need a review. {advice}"))
}
