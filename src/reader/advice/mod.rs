//! Rulings into sentences and next steps, apart from the logic that reaches them.

mod complaint;
mod doubts;
mod faults;
mod flags;
mod learnt;
mod loss;

pub(crate) use complaint::{Complaint, assigned_game, complaint, other_game};
pub(crate) use faults::reaction;
pub(crate) use learnt::{command_line, contrast, learnt, other_ending, other_rules, plays_other_ending};
pub(crate) use loss::{coached_loss, loss};

use crate::outcome::{Ending, Verdict};
use crate::reader::referee::{Doubt, Fault, Finding, Ground, Note, Ruling};
use crate::reader::talk::{Stop, TypedRoll};
use crate::text::{list, quote};
use crate::theory::game::Player;

const EXPLAIN: &str = "`nehmen replay --explain` on the saved game shows how each line was read, and --dialect FILE \
    teaches it new wording.";
pub(crate) const BY_HAND: &str = "To play it by hand, with the moves told to you, use `nehmen coach`.";

pub(crate) const NOBODY_TO_BEAT: &str = "It is a game for two people, so there is nobody to beat. `nehmen audit \
    --two-players` fills both seats, and checks it.";
pub(crate) const NO_COMPUTER_PLAYER: &str = "It is a game for two people: no set-up was found that leads to a computer \
    player. If that is what was wanted, give --two-players.";

pub(crate) const UNTESTED_RULES: &str =
    "Experiments could not confirm the given rules, so make sure that they are its own.";

/// More questions than this that were answered for the user are not listed.
const LISTED_ANSWERS: usize = 4;

pub(crate) fn explain(ruling: &Ruling) -> Ending {
    let (verdict, words) = (ruling.finding.verdict(), &ruling.words);
    let ending = |detail: String| Ending::new(verdict, detail);
    let conceded = || Ending { conceded: true, ..ending(format!("It conceded: {words}.")) };
    let mut ending = match ruling.finding {
        Finding::Won(Ground::Conceded) => conceded(),
        Finding::Won(Ground::ConcededBefore(Player::Human)) => {
            conceded().but("That was before the last move, which was ours to make.".to_owned())
        }
        Finding::Won(Ground::ConcededBefore(Player::Computer)) => {
            conceded().but("It did not show its last move.".to_owned())
        }
        Finding::Won(Ground::Rules) => ending(format!("It stopped with {words}, which does not surely name a winner."))
            .but("The win rests on the rules that were given.".to_owned()),
        Finding::Lost if ruling.has_two_players() => ending(format!("The game was played out. It last wrote {words}.")),
        Finding::Lost => ending(format!("No win was shown. It last wrote {words}.")),
        Finding::Asks | Finding::Unfinished => ending("The game was left unfinished.".to_owned()),
        Finding::Tolerated => ending(format!("{}, and nothing shows that it was accepted.", faults::offer(ruling))),
        Finding::Fault(fault @ Fault::Stopped(Stop::TimedOut)) => {
            ending(format!("{} If it is only slow, raise --timeout.", faults::describe(fault, ruling)))
        }
        Finding::Fault(fault) => ending(faults::describe(fault, ruling)),
        Finding::Unsound(fault) => ending(faults::after_bad_reply(fault, ruling)),
        Finding::Suspicion(fault) => {
            let detail = format!("This may be a misreading. {}", faults::describe(fault, ruling));
            ending([vec![detail], flags::for_suspicion(fault, ruling)].concat().join(" "))
        }
        Finding::Doubt(doubt) => ending(doubts::describe(doubt, ruling)),
    };
    for note in &ruling.notes {
        ending = ending.but(describe_note(note));
    }
    let may_be_misread = verdict == Verdict::NotUnderstood && ruling.finding != Finding::Doubt(Doubt::RulesUnknown);
    ending.and(may_be_misread.then(|| EXPLAIN.to_owned()))
}

fn describe_note(note: &Note) -> Option<String> {
    Some(match note {
        Note::Afterwards(Stop::Exited(exit)) => format!("After that it {exit}."),
        Note::Afterwards(Stop::TimedOut) => "After that it hung.".to_owned(),
        Note::Afterwards(Stop::Flooded) => "After that it flooded the terminal.".to_owned(),
        Note::MovedAfterConceding => "After that it spoke of another move of its own.".to_owned(),
        Note::Answered(pairs, flags) => {
            let mut pairs: Vec<_> =
                pairs.iter().map(|(asked, answer)| format!("{} with {}", quote(asked), quote(answer))).collect();
            pairs.dedup();
            pairs.truncate(LISTED_ANSWERS);
            let own = (!flags.is_empty()).then(|| format!("; give your own replies with {}", list(flags, "and")));
            format!("It was answered {}{}.", pairs.join(" and "), own.unwrap_or_default())
        }
        Note::UnusedAnswers(answers) => {
            let answers: Vec<_> = answers.iter().map(|answer| quote(answer)).collect();
            format!("It had no question for --answer {}.", list(&answers, "and"))
        }
        Note::Roll(TypedRoll::AskedAgain) => "It asked again after your roll number, so check --roll.".to_owned(),
        Note::Roll(TypedRoll::HasLetters) => {
            "If it reads a roll number as digits, give --roll without letters.".to_owned()
        }
        Note::Afterwards(Stop::LeftTheGame) => return None,
    })
}
