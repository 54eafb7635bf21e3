//! From what the games showed to the five checks. Only a fault of the program's own ever fails one.

use super::check::{Check, Mark, Marked, Status};
use super::language::Language;
use super::rubric::Rubric;
use super::{Question, Review};
use crate::outcome::{Coverage, Verdict};
use crate::reader::advice;
use crate::reader::learn::WhyUnknown;
use crate::reader::record::Header;
use crate::session::{AuditSummary, ExampleGame, ProbesTried};
use crate::text::{count, list, quote};

const UNREAD: &str = "Its output could not be read well enough to tell.";
const MAY_LACK: &str = "It may need something that is not here";
const NO_TIME: &str = "The time ran out before this could be tested.";
/// A crash with these words may come from the sandbox, or from the folder that it was started in.
const OUT_OF_REACH: [&str; 5] =
    ["No such file or directory", "NoSuchFile", "ENOENT", "Read-only file system", "Permission denied"];

impl AuditSummary {
    /// With the games in which it did not ask again counted as failures, if `rubric` says so.
    pub(super) fn held_to(mut self, rubric: &Rubric) -> Self {
        if rubric.must_ask_again {
            let [amount, junk] = std::mem::take(&mut self.lenient);
            self.accepted =
                self.accepted.or(amount.map(|game| ExampleGame { verdict: Verdict::AcceptsIllegal, ..game }));
            self.broken = self.broken.or(junk.map(|game| ExampleGame { verdict: Verdict::Fragile, ..game }));
        }
        self
    }

    /// The game that fails `check`.
    pub fn failing_game(&self, check: Check) -> Option<&ExampleGame> {
        // An interpreter finds some errors only once it runs, and to it they are crashes.
        let never_asked =
            |fault: &ExampleGame| fault.verdict == Verdict::Crash && fault.typed.is_empty() && !self.has_begun_a_game;
        let never_started = |fault: &&ExampleGame| fault.verdict == Verdict::CannotStart || never_asked(fault);
        match check {
            Check::Builds => self.fault.as_ref().filter(never_started),
            Check::FollowsRules => self.fault.as_ref().filter(|fault| !never_started(fault)),
            Check::RejectsIllegal => self.accepted.as_ref(),
            Check::SurvivesJunk => self.broken.as_ref(),
            Check::Optimal => self.mistake.as_ref(),
        }
    }

    /// The game to show for a check of `mark`. The first unknown check gets the game that was in the way.
    pub fn shown_for(&self, check: &Marked, mark: &Mark) -> Option<&ExampleGame> {
        let first_open = mark
            .checks
            .iter()
            .find(|other| other.status == Status::Unknown || other.cause == Some(Verdict::CannotStart));
        match check.status {
            Status::Failed => self.failing_game(check.name),
            _ if first_open.is_some_and(|open| open.name == check.name) => {
                self.unread.as_ref().or(self.fault.as_ref().filter(|_| check.name == Check::Builds))
            }
            _ => None,
        }
    }
}

/// For a submission that does not build or start, as `why` says. `hint` is a line that points at this machine.
///
/// No list of such lines is complete, so only a rubric can make this a zero that nobody has seen.
pub(super) fn unbuilt(why: &str, hint: Option<&String>, rubric: &Rubric) -> Mark {
    let is_zero = rubric.zeroes_unbuilt && hint.is_none();
    let marked = |check| match check {
        Check::Builds => {
            Marked { cause: Some(Verdict::CannotStart), ..Marked::new(check, Status::Failed, why.to_owned(), rubric) }
        }
        _ => {
            let status = if is_zero { Status::Failed } else { Status::Unknown };
            Marked::new(check, status, "This cannot be tested until it builds and starts.".to_owned(), rubric)
        }
    };
    let question = if hint.is_some() { Question::Machine } else { Question::Zero };
    let hint = hint.map(|line| {
        if why.contains(&quote(line)) { format!(" {MAY_LACK}.") } else { format!(" {MAY_LACK}: {}.", quote(line)) }
    });
    let review = (!is_zero).then(|| format!("{why}{}", hint.unwrap_or_default()));
    Mark { review, question, ..Mark::new(Verdict::CannotStart, rubric.checks().map(marked).collect()) }
}

pub(super) fn judge(summary: &AuditSummary, language: &Language, rubric: &Rubric) -> Mark {
    if summary.lacks_computer_player {
        return Mark { plays: summary.plays.clone(), ..Mark::undecided(advice::NO_COMPUTER_PLAYER, rubric) };
    }
    let examples = || {
        [&summary.fault, &summary.unread, &summary.accepted, &summary.broken, &summary.mistake].into_iter().flatten()
    };
    let broke_down = |example: &&ExampleGame| matches!(example.verdict, Verdict::Crash | Verdict::CannotStart);
    let unread = summary.unread.iter().filter(|_| summary.tally.finished == 0);
    let misses_file = |line: &&String| OUT_OF_REACH.iter().any(|words| line.contains(words));
    let hint = |one: &ExampleGame| language.hint(&one.lines).or_else(|| one.lines.iter().find(misses_file)).cloned();
    let hint = summary.fault.iter().filter(broke_down).chain(unread).find_map(hint);
    if let Some(example) = summary.failing_game(Check::Builds) {
        return match &example.complaint {
            Some(complaint) => {
                let mark = unbuilt(&format!("It does not start. {}", complaint.came), hint.as_ref(), rubric);
                if speaks_of_arguments(example) { Mark { question: Question::Arguments, ..mark } } else { mark }
            }
            // The complaint was withdrawn, as it is when we have kept the program from writing.
            None => Mark::undecided(&format!("It could not be started here. {}", detail(example)), rubric),
        };
    }
    if let Some(line) = hint {
        return Review::of_machine(format!("{MAY_LACK}: {}.", quote(&line))).mark(rubric);
    }
    if let Some(doubt) = summary.doubt.as_ref().filter(|_| summary.tally.finished == 0 && examples().next().is_none()) {
        return Mark::undecided(&format!("It could not be started here. {doubt}"), rubric);
    }
    let marked = |check| {
        let (status, detail) = status(check, summary);
        Marked {
            cause: summary.failing_game(check).map(|example| example.verdict),
            depends_on_rules: summary.failing_game(check).is_some_and(|example| example.depends_on_rules),
            untested: if status == Status::Passed { untested(check, summary) } else { Vec::new() },
            ..Marked::new(check, status, detail, rubric)
        }
    };
    let checks: Vec<_> = rubric.checks().map(marked).collect();
    let is_unread = checks.iter().any(|check| check.status == Status::Unknown);
    let verdicts = checks.iter().filter_map(|check| check.cause).chain(is_unread.then_some(Verdict::NotUnderstood));
    let clean = if summary.other_game.is_some() { Verdict::Misreport } else { Verdict::Flawless };
    let mut mark = Mark::new(verdicts.chain(summary.verdict).chain([clean]).min().unwrap_or(clean), checks);
    mark.review = mark.review.map(|why| match &summary.doubt {
        Some(doubt) => doubt.clone(),
        None if why == NO_TIME => format!("{why} Raise --budget."),
        None => why,
    });
    let question = question(summary, &mark);
    Mark { plays: summary.plays.clone(), other_game: summary.other_game.clone(), question, ..mark }
}

/// What to ask about a program that ran, but left a check open.
fn question(summary: &AuditSummary, mark: &Mark) -> Question {
    let Some(open) = mark.checks.iter().find(|check| check.points.is_none()) else { return Question::Score };
    match (&summary.unsettled, &summary.unread) {
        ((_, closings), _) if closings.iter().any(Option::is_some) => Question::Ending(closings.clone()),
        ((Some(WhyUnknown::Untypable), _), _) => Question::Reply,
        (_, Some(game)) if game.typed.is_empty() && speaks_of_arguments(game) => Question::Arguments,
        (_, Some(_)) if !summary.has_begun_a_game => Question::Answers,
        _ => Question::Passes(open.name),
    }
}

/// This only picks the question, so a wrong guess costs no mark.
fn speaks_of_arguments(example: &ExampleGame) -> bool {
    let text = example.lines.join("\n").to_lowercase();
    ["usage", "argv", "argument", "arrayindexoutofbounds"].iter().any(|word| text.contains(word))
}

fn status(check: Check, summary: &AuditSummary) -> (Status, String) {
    if let Some(other) = summary.other_game.as_ref().filter(|_| check == Check::FollowsRules) {
        return (Status::Failed, other.clone());
    }
    if let Some(example) = summary.failing_game(check) {
        return (Status::Failed, came(example));
    }
    let (tally, coverage) = (summary.tally, summary.coverage);
    let passed = match check {
        Check::Builds => Some("It was built, and it started.".to_owned()),
        // A game that was not read may hide a fault.
        Check::FollowsRules => (tally.finished > 0 && tally.unread == 0).then(|| {
            let caveat = summary.uncounted.as_ref().map(|caveat| format!(" {caveat}")).unwrap_or_default();
            format!("No fault was seen in {} of legal moves.{caveat}", count(tally.finished, "game"))
        }),
        Check::RejectsIllegal => tried(&summary.amounts, "It was not seen to accept"),
        Check::SurvivesJunk => tried(&summary.junk, "It did not crash, loop or hang on"),
        Check::Optimal => {
            let was_seen = (tally.finished > 0 || coverage.seen > 0) && tally.unread <= tally.finished + tally.faulty;
            was_seen.then(|| match coverage.seen {
                0 => "It never had a win that it could throw away.".to_owned(),
                seen => format!(
                    "It chose a winning move in each of the {} where it could go wrong and was tried.",
                    count(seen, "position")
                ),
            })
        }
    };
    let is_blocked = tally.finished == 0 && tally.faulty > 0 && summary.unread.is_none() && summary.is_complete;
    match passed {
        Some(detail) => (Status::Passed, detail),
        None if is_blocked => (Status::Failed, "This cannot be tested until it gets further in a game.".to_owned()),
        None if summary.unread.is_some() => (Status::Unknown, UNREAD.to_owned()),
        None => (Status::Unknown, NO_TIME.to_owned()),
    }
}

/// The replies and what came of them, if all that have a place were tried.
fn tried(probes: &ProbesTried, lead: &str) -> Option<String> {
    let kinds: Vec<_> = probes.settled.iter().map(|kind| kind.describe()).collect();
    let reactions: Vec<_> = probes.reactions.iter().map(|&reaction| advice::reaction(reaction)).collect();
    let then = if reactions.is_empty() { String::new() } else { format!(" It {}.", list(&reactions, "or")) };
    (probes.open.is_empty() && !kinds.is_empty()).then(|| format!("{lead} {}.{then}", list(&kinds, "or")))
}

/// What a pass of `check` does not cover.
fn untested(check: Check, summary: &AuditSummary) -> Vec<String> {
    let Coverage { seen, total } = summary.coverage;
    let unplaced = |probes: &ProbesTried| {
        probes.unplaced.iter().map(|kind| format!("No game had a place for {}.", kind.describe())).collect()
    };
    match check {
        Check::FollowsRules => summary.untested.clone(),
        Check::RejectsIllegal => unplaced(&summary.amounts),
        Check::SurvivesJunk => unplaced(&summary.junk),
        Check::Optimal if seen < total => {
            vec![format!("It was not seen in {} where it could go wrong.", count(total - seen, "other position"))]
        }
        Check::Builds | Check::Optimal => Vec::new(),
    }
}

fn came(example: &ExampleGame) -> String {
    example.complaint.as_ref().map(|complaint| complaint.came.clone()).unwrap_or_default()
}

/// How the game ended, as its recording says.
fn detail(example: &ExampleGame) -> String {
    let cast = String::from_utf8_lossy(&example.cast);
    Header::parse(cast.lines().next().unwrap_or_default()).map(|header| header.detail).unwrap_or_default()
}

#[cfg(test)]
mod tests;
