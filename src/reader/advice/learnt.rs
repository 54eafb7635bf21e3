//! What was learnt of a program, what could not be, and the command that follows from it.

use crate::reader::learn::{Learnt, WhyUnknown};
use crate::reader::talk::{RuleSource, Setup};
use crate::text::{list, quote, shell_line};
use crate::theory::game::{Family, Player};

/// In sentences. Nothing is said of the rules that `told` already gave.
pub(crate) fn learnt(learnt: &Learnt, told: &Setup) -> String {
    let why_unknown = learnt.why_unknown.as_ref().map(|why_unknown| describe_unknown(why_unknown, learnt));
    let settled = Some(settled(learnt)).filter(|_| learnt.asked.is_some() && !learnt.setup.sources.is_given());
    let sentences = why_unknown
        .into_iter()
        .chain(settled.into_iter().flatten())
        .chain(form(learnt, told))
        .chain(answered(learnt, told));
    sentences.collect::<Vec<_>>().join(" ")
}

/// "It plays `--max 20`, not 15."
pub(crate) fn contrast(seen: &Learnt, told: &Setup) -> String {
    let (right, wrong, differences) = (seen.setup.plays().parts(), told.plays().parts(), seen.differences(told));
    let contrast = |&part: &usize| match (right[part].as_slice(), wrong[part].as_slice()) {
        ([_, _], []) => format!("`{}`", right[part].join(" ")),
        ([], [_, _]) => format!("without `{}`", wrong[part].join(" ")),
        ([flag], []) => format!("`{flag}`, which was not given"),
        ([], [flag]) => format!("without `{flag}`"),
        ([flag, value], [same, other]) if flag == same => format!("`{flag} {value}`, not {other}"),
        (right, wrong) => format!("`{}`, not `{}`", right.join(" "), wrong.join(" ")),
    };
    // Fibonacci has no flag for its amounts.
    let contrasts: Vec<_> = differences.iter().filter(|&&part| right[part] != wrong[part]).map(contrast).collect();
    format!("It plays {}.", contrasts.join(", and "))
}

/// For a program that plays other rules than those of `told`.
pub(crate) fn other_rules(seen: &Learnt, told: &Setup, command: &[String]) -> String {
    let (right, wrong) = (seen.setup.plays().parts(), told.plays().parts());
    let parts = seen.setup.sources.parts().into_iter().chain([RuleSource::Learnt]).zip(right.iter().zip(&wrong));
    let flags = parts.flat_map(|(source, (right, wrong))| if source == RuleSource::Unknown { wrong } else { right });
    let verb = if told.is_audit || seen.setup.rules.has_two_players() { "audit" } else { "play" };
    format!(
        "{} To go by its own rules, run: {}",
        contrast(seen, told),
        command_line(verb, flags.cloned().collect(), &seen.setup, &[], command)
    )
}

/// For a program that may have the opposite ending to that of `told`.
pub(crate) fn other_ending(told: &Setup) -> String {
    let (outcome, flag) = other_ending_of(told);
    format!(
        "It names another winner than the given rules do, and its own could not be learnt. \
         If the last mover {outcome} in its game, give {flag}."
    )
}

fn other_ending_of(told: &Setup) -> (&'static str, &'static str) {
    if told.rules.is_misere() { ("wins", "--misere=false") } else { ("loses", "--misere") }
}

/// For a win by the rules of `told` against a program whose play shows the opposite ending.
pub(crate) fn plays_other_ending(told: &Setup) -> String {
    let (outcome, flag) = other_ending_of(told);
    format!(
        "A game was won by the given rules, but it did not concede. It errs under the given ending, and plays perfectly \
         if the last mover {outcome}, so that is no sure win. Try {flag}."
    )
}

/// The command that plays by `flags` and the set-up of `setup`. `more` are the flags that say how to start the program.
pub(crate) fn command_line(
    verb: &str,
    flags: Vec<String>,
    setup: &Setup,
    more: &[String],
    command: &[String],
) -> String {
    let answers = setup.answers.iter().flat_map(|answer| ["--answer".to_owned(), answer.clone()]);
    let student = setup.student.words().filter(|_| !setup.student_replaces_answers);
    let form = setup
        .form
        .iter()
        .filter(|&form| form != setup.dialect.form())
        .flat_map(|form| ["--reply".to_owned(), form.to_string()]);
    let words = flags
        .into_iter()
        .chain(student)
        .chain(answers)
        .chain(form)
        .chain(more.iter().cloned())
        .chain(["--".to_owned()]);
    format!("nehmen {verb} {}", shell_line(&words.chain(command.iter().cloned()).collect::<Vec<_>>()))
}

fn settled(learnt: &Learnt) -> Vec<String> {
    let Setup { rules, opening, sources, .. } = &learnt.setup;
    // A coin that is seeded by the clock falls alike for a second, and often in the next, so this is only what was seen.
    let starter = match learnt.first {
        _ if rules.has_two_players() => "two people take turns, with no computer player",
        Some(Player::Human) => "the human started each trial game",
        Some(Player::Computer) => "the computer started each trial game",
        None => "either side may start",
    };
    let (has_heaps, opening) = (
        opening.has_heaps(),
        match (opening.fixed(), learnt.opening) {
            (Some(heaps), _) if heaps.has_heaps() => format!("It has {}", heaps.describe()),
            // Stopping with one left of 21 cannot be told from playing 20 to the end.
            (Some(pile), _) if learnt.is_pile_unseen => {
                format!("It plays as from a pile of {}", pile.sticks())
            }
            (Some(pile), _) => format!("The pile is {}", pile.sticks()),
            (None, Some(usual)) => format!("It opened with {} while it was learnt", usual.describe()),
            (None, None) => format!("It deals the {}", if opening.has_heaps() { "heaps" } else { "pile" }),
        },
    );
    let heap = if has_heaps { " from one heap" } else { "" };
    let source = if sources.amounts == RuleSource::Inferred {
        ", going by its words and moves, for it refuses nothing"
    } else {
        ""
    };
    [
        (sources.opening, format!("{opening}, and {starter}.")),
        (sources.amounts.max(sources.bans), format!("The players {}{heap}{source}.", rules.describe_moves())),
        (sources.ending, format!("Whoever makes the last move {}.", if rules.is_misere() { "loses" } else { "wins" })),
    ]
    .into_iter()
    .filter_map(|(source, sentence)| (source != RuleSource::Unknown).then_some(sentence))
    .collect()
}

fn form(learnt: &Learnt, told: &Setup) -> Option<String> {
    let form = learnt.setup.form.as_ref().filter(|_| told.form.is_none())?;
    Some(format!("Moves were typed as {}.", form.describe()))
}

fn answered(learnt: &Learnt, told: &Setup) -> Vec<String> {
    let Some(asked) = &learnt.asked else { return Vec::new() };
    let pair = |(question, answer): &(String, String)| format!("{} with {}", quote(question), quote(answer));
    let pairs: Vec<_> = asked.iter().skip(told.answers.len()).map(pair).collect();
    let unused: Vec<_> = told.answers.iter().skip(asked.len()).map(|answer| quote(answer)).collect();
    let answered = (!pairs.is_empty()).then(|| format!("It was answered {}.", list(&pairs, "and")));
    answered
        .into_iter()
        .chain((!unused.is_empty()).then(|| format!("It had no question for --answer {}.", list(&unused, "and"))))
        .collect()
}

/// Each closing beside the flag that it would mean.
fn choice_of_ending(closings: &[Option<String>; 2]) -> String {
    match closings {
        [Some(ours), Some(its)] => format!(
            "When the human had moved last it wrote {ours}: if that is the human's win, give --misere=false. \
             When it had moved last it wrote {its}: if that is the human's win, give --misere."
        ),
        [Some(ours), None] => format!(
            "When the human had moved last it wrote {ours}: if that is the human's win, give --misere=false, and if not, --misere."
        ),
        [None, Some(its)] => format!(
            "When it had moved last it wrote {its}: if that is the human's win, give --misere, and if not, --misere=false."
        ),
        [None, None] => "Give --misere or --misere=false.".to_owned(),
    }
}

fn describe_unknown(why_unknown: &WhyUnknown, learnt: &Learnt) -> String {
    let (closings, has_two_players) = (&learnt.closings, learnt.setup.rules.has_two_players());
    let players = if has_two_players { "for two people" } else { "against the computer" };
    match why_unknown {
        WhyUnknown::Unread(_) if has_two_players => format!(
            "Could not tell who wins, as its closing words name neither player for certain.{} Give --misere or \
             --misere=false.",
            closings.iter().flatten().next().map(|words| format!(" It wrote {words}.")).unwrap_or_default()
        ),
        WhyUnknown::CannotStart(cause) => cause.clone(),
        WhyUnknown::NoGame(words) => format!(
            "Could not tell how to play it: no answers led to a take-away game {players}. On the first try it \
             last wrote {words}. If it asks questions first, give the replies with --answer."
        ),
        WhyUnknown::Unanswerable(words) => {
            format!(
                "Could not tell how to play it: it asks {words}, and no answer looks harmless. Give one with --answer."
            )
        }
        WhyUnknown::Untypable => {
            "Could not tell how a move is typed: it seems to show heaps, but no usual way of naming a heap \
             and an amount led to a game. Give the way with --reply, as in '{heap}{enter}{take}'."
                .to_owned()
        }
        WhyUnknown::Irregular => {
            "Could not tell which moves are legal: what it accepts and refuses fits no rules that nehmen \
             knows. Give them with --max or --moves, and --rule."
                .to_owned()
        }
        WhyUnknown::Unbounded => {
            "Could not tell how many may be taken: it refuses no amount, and shows no limit. Give that with --max."
                .to_owned()
        }
        WhyUnknown::ForbiddenFirstMove => {
            "Could not tell how it opens: it seems to begin each game with a move that its rules forbid, which may \
             be a banner that was misread. Give --sticks or --heaps."
                .to_owned()
        }
        WhyUnknown::Unfinished => {
            "Could not tell how a game ends: none was read to where the pile runs out. Give the rules \
             as flags to see what goes wrong."
                .to_owned()
        }
        WhyUnknown::Unread(hint) => format!(
            "Could not tell who wins, as its closing words name no winner for certain. {} {}",
            match hint {
                Some(true) => "It behaves as if the last mover loses.",
                Some(false) => "It behaves as if the last mover wins.",
                None => "Nothing in its play settles that.",
            },
            choice_of_ending(closings)
        ),
        WhyUnknown::Contradictory => {
            "Could not tell who wins: the winner that it names does not follow from who moved last. \
             Give --misere or --misere=false."
                .to_owned()
        }
        WhyUnknown::OutOfTime => {
            "Could not tell all of its rules in the time. Raise --budget, or give more of them as flags.".to_owned()
        }
    }
}
