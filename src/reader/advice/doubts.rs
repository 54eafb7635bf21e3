//! What was not understood, and what to try.

use super::flags;
use crate::reader::fit::TurnMoves;
use crate::reader::referee::{Doubt, Ruling};
use crate::reader::talk::{MAX_GAME_BYTES, Obstacle, RuleSource};
use crate::text::list;

/// More readings than this are not listed.
const LISTED_READINGS: usize = 4;

pub(super) fn describe(doubt: Doubt, ruling: &Ruling) -> String {
    let (words, turn_moves) = (&ruling.words, ruling.all_moves.first().copied().unwrap_or_default());
    let after = turn_moves.typed.bid().map_or("In its opening".to_owned(), |take| {
        format!("After we typed {take} with {} left,", turn_moves.at.describe())
    });
    let hints = |hints: &[Option<String>]| hints.iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let sentences = match doubt {
        Doubt::Differ => {
            format!("{after} it wrote {words}, which could mean {}.", list(&readings(&ruling.all_moves), "or"))
        }
        Doubt::NoMove if turn_moves.now() <= 1 => {
            let hints = hints(&[flags::for_pile(ruling), flags::for_one_left(ruling)]);
            format!("{after} it wrote {words}, and neither stopped playing nor named a winner. {hints}")
        }
        Doubt::NoMove => {
            let refusal = flags::for_refusal(ruling).map(|hint| format!("That may be a refusal. {hint}"));
            let hints = hints(&[refusal, flags::for_question(ruling)]);
            format!("{after} it wrote {words}, in which no move of its own was found. {hints}")
        }
        Doubt::NoPile => format!("No pile was found in its opening, {words}. Give it with --sticks or --heaps."),
        Doubt::OtherPile(given) if ruling.sources.opening != RuleSource::Given => format!(
            "It plays as if there were {}, though the games before began with {}: {words}.",
            turn_moves.at.describe(),
            given.describe()
        ),
        Doubt::OtherPile(given) if given.has_heaps() => format!(
            "It plays as if there were {}, which does not follow from {}: {words}. Check --heaps, or use --heaps auto.",
            turn_moves.at.describe(),
            given.describe()
        ),
        Doubt::OtherPile(given) => format!(
            "It plays as if the pile began at {}, not {}: {words}. Check --sticks, or use --sticks auto. \
             If it moved first without saying so, give --first computer.",
            turn_moves.sticks,
            given.sticks()
        ),
        Doubt::Disputed => format!(
            "By the rules the human won, but it said {words}, which may dispute that. \
             `nehmen learn` without flags shows how it ends a game either way."
        ),
        Doubt::Unconfirmed | Doubt::Unproven => format!(
            "{after} it stopped with {words}, which does not show how the game ended. {}",
            hints(&[flags::for_refusal(ruling).or_else(|| flags::for_one_left(ruling)), flags::for_pile(ruling)])
        ),
        Doubt::Obstacle(Obstacle::Question) => {
            format!("It asked {words}, which is no request for a move. Give the reply with --answer.")
        }
        Doubt::MayBeQuestion => format!(
            "{after} it wrote {words}, which does not show that it took that for a move. \
             If it was asking a question before play, give the reply with --answer."
        ),
        Doubt::Obstacle(Obstacle::AnswerWasMove) => {
            format!("It asked {words} again after an --answer, which it may not have needed.")
        }
        Doubt::UnreadMenu => format!(
            "{after} it wrote {words}. It offers a list, so that may have taken another amount. Set `menu` in a --dialect file."
        ),
        Doubt::AskedMidGame => {
            format!("It asked {words} in mid-game. Answer that with a [[question]] that has during_play = true.")
        }
        Doubt::Obstacle(Obstacle::KeepsAsking) => {
            format!("It keeps asking {words}. Give the right reply with --answer.")
        }
        Doubt::Obstacle(Obstacle::MayBeWaiting) => {
            format!("It may be waiting for input, but wrote {words}, which is no known `prompt`.")
        }
        Doubt::Obstacle(Obstacle::StarterUnseen) => {
            format!("It wrote {words}, and there was no time to see who starts. Raise --timeout, or give --first.")
        }
        Doubt::NeverBegan(exit) => format!(
            "It {exit} before any game began, and wrote {words}. Check the command, its arguments and any --answer."
        ),
        Doubt::RulesUnknown => format!("This game was not judged, as its rules are in doubt. It last wrote {words}."),
        Doubt::Unconceded => format!(
            "By the rules that were learnt the human won, but it stopped with {words}, which does not surely say so. \
             Give the ending, with --misere or --misere=false, to count a win by the rules."
        ),
        Doubt::Obstacle(Obstacle::TooMuchOutput) => {
            format!("The game is past the limit of {} MiB of output.", MAX_GAME_BYTES >> 20)
        }
    };
    sentences.trim_end().replace(".  ", ". ")
}

fn readings(all_moves: &[TurnMoves]) -> Vec<String> {
    let reading = |turn_moves: &TurnMoves| match (turn_moves.typed.bid(), turn_moves.ours, turn_moves.its) {
        (Some(_), None, _) => "a refusal".to_owned(),
        (_, _, Some(take)) => format!("a move of {}", turn_moves.position_between().describe_move(take)),
        (_, _, None) => format!("no move, with {} left", turn_moves.position_now().describe()),
    };
    all_moves.iter().take(LISTED_READINGS).map(reading).collect()
}
