//! A fault as the program's author is told of it: what was expected and what came, with no word of our flags.

use super::faults;
use crate::outcome::Mistake;
use crate::reader::learn::Learnt;
use crate::reader::referee::{Fault, Finding, Ruling};
use crate::reader::talk::{RuleSource, Setup, Stop};
use crate::text::list;
use crate::theory::game::Family;

#[derive(Clone, Debug)]
pub(crate) struct Complaint {
    pub expected: String,
    pub came: String,
}

pub(crate) fn complaint(ruling: &Ruling) -> Option<Complaint> {
    let fault = match (ruling.finding, ruling.reaction) {
        (Finding::Fault(fault), _) => fault,
        (Finding::Unsound(fault), _) => {
            let expected = "That the game goes on as if that had not been typed.".to_owned();
            return Some(Complaint { expected, came: faults::after_bad_reply(fault, ruling) });
        }
        // Only a rubric can hold this against it.
        (Finding::Tolerated, Some(reaction)) => {
            let came = format!("{}, and it {}.", faults::offer(ruling), faults::reaction(reaction));
            return Some(Complaint { expected: "That it asks again.".to_owned(), came });
        }
        _ => return None,
    };
    let moves = ruling.game.as_ref().map(|game| game.rules().describe_moves()).unwrap_or_default();
    let expected = match fault {
        Fault::IllegalMove(_) => format!("A legal move: {moves}, and never more than is left."),
        Fault::SeveralHeaps => "A move that takes from one heap only.".to_owned(),
        Fault::SkippedTurn => "That it makes a move in each of its turns.".to_owned(),
        Fault::SameSeat => "That the two players take turns.".to_owned(),
        Fault::Discord(_) => "Numbers that add up: what was there, less what was taken.".to_owned(),
        Fault::RefusedMove => format!("That it plays on, as the players may {moves}."),
        Fault::AsksWithNoMoveLeft => "That it ends the game, and names the winner.".to_owned(),
        Fault::WrongWinner(named) => format!("That it names {} as the winner.", ruling.name_of(named.other())),
        Fault::NoWinner => "That it names the winner.".to_owned(),
        Fault::EndedEarly => "That it plays on while there is a move to make.".to_owned(),
        Fault::WrongStarter(first) => format!("That the {first} makes the first move."),
        Fault::Stopped(_) if ruling.names_winner => "That it ends, or offers another game.".to_owned(),
        Fault::Stopped(Stop::TimedOut | Stop::Flooded) => {
            "That it soon asks for a move, or names the winner.".to_owned()
        }
        Fault::Stopped(_) => "That it asks for a move, or names the winner.".to_owned(),
        Fault::CannotStart(_) => "That it starts.".to_owned(),
        Fault::Accepted(_) => "That it refuses the move, each time it is typed.".to_owned(),
        Fault::BrokenByReply(_) | Fault::PlaysAlone => {
            "That it asks again, or leaves with a message of its own.".to_owned()
        }
    };
    Some(Complaint { expected, came: faults::describe(fault, ruling) })
}

impl From<&Mistake> for Complaint {
    fn from(mistake: &Mistake) -> Self {
        let (left, better) = (mistake.position.describe(), list(&mistake.better, "or"));
        Self {
            expected: format!("That with {left} it takes {better}, after which it can always win."),
            came: format!("It {}.", mistake.in_words()),
        }
    }
}

/// One sentence for a program that plays other rules than those of `assigned`.
pub(crate) fn other_game(seen: &Learnt, assigned: &Setup) -> String {
    let [its, ours] = [&seen.setup, assigned].map(|setup| list(&clauses(setup, seen.differences(assigned)), "and"));
    format!("It plays another game than the assigned one: {its}, where in the assignment {ours}.")
}

/// The rules that were given, and a word on those that were not.
pub(crate) fn assigned_game(setup: &Setup) -> String {
    // A ban is told with the amounts.
    let given = [0, 1, 3].into_iter().filter(|&part| setup.sources.parts()[part] != RuleSource::Unknown).collect();
    let mut clauses = clauses(setup, given);
    let starter = setup.first.map(|first| format!("the {first} starts"));
    clauses.extend(setup.rules.has_two_players().then(|| "two people play".to_owned()).or(starter));
    let rest = if setup.sources.is_complete() { "" } else { " The other rules are each program's own." };
    if clauses.is_empty() {
        "No game was assigned, so each program is held to its own rules.".to_owned()
    } else {
        format!("The assigned game: {}.{rest}", clauses.join("; "))
    }
}

/// The `parts` of a game, numbered as in `Plays::parts`.
fn clauses(setup: &Setup, parts: Vec<usize>) -> Vec<String> {
    let dealt = if setup.opening.has_heaps() { "any heaps" } else { "any pile" };
    let clause = |part| match part {
        0 => format!("play starts with {}", setup.opening.fixed().map_or(dealt.to_owned(), |fixed| fixed.describe())),
        1 | 2 => format!("the players {}", setup.rules.describe_moves()),
        4 => if setup.rules.has_two_players() { "two people play" } else { "the computer plays" }.to_owned(),
        _ => format!("whoever makes the last move {}", if setup.rules.is_misere() { "loses" } else { "wins" }),
    };
    let mut clauses: Vec<_> = parts.into_iter().map(clause).collect();
    clauses.dedup();
    clauses
}
