//! What a program did wrong, with its own words as evidence.

use crate::event::Reply;
use crate::reader::fit::{Testimony, TurnMoves};
use crate::reader::referee::{Fault, Reaction, Ruling};
use crate::reader::talk::{FLOOD_BYTES, Stop};
use crate::text::quote;

pub(super) fn describe(fault: Fault, ruling: &Ruling) -> String {
    let (words, turn_moves) = (&ruling.words, ruling.all_moves.first().copied().unwrap_or_default());
    let its = turn_moves.position_between().describe_move(turn_moves.its.unwrap_or_default());
    match fault {
        Fault::IllegalMove(why) => format!("It took {its}, and {why}: {words}."),
        Fault::SeveralHeaps => {
            format!("With {} it took from more than one heap: {words}.", turn_moves.position_between().describe())
        }
        Fault::SkippedTurn => {
            format!(
                "With {} left it made no move, and asked for ours again: {words}.",
                turn_moves.position_now().describe()
            )
        }
        Fault::SameSeat => {
            format!(
                "With {} left it asked the player who had just moved: {words}.",
                turn_moves.position_now().describe()
            )
        }
        Fault::Discord(against) => format!("{}: {words}.", discord(turn_moves, against)),
        Fault::RefusedMove => format!(
            "It refused the legal move {}: {words}.",
            turn_moves.at.describe_move(turn_moves.typed.bid().unwrap_or_default())
        ),
        Fault::AsksWithNoMoveLeft => {
            format!("It asked for a move with {} left, when the game was over: {words}.", turn_moves.now())
        }
        Fault::WrongWinner(named) => {
            format!(
                "By the rules {} won, but it names {}: {words}.",
                ruling.name_of(named.other()),
                ruling.name_of(named)
            )
        }
        Fault::NoWinner => {
            format!("It stopped at the end of the game, and did not say who won. It last wrote {words}.")
        }
        Fault::EndedEarly => format!("It ended the game with {} left: {words}.", turn_moves.now()),
        Fault::WrongStarter(first) => {
            format!("The {first} should start, but its opening shows the {} starting: {words}.", first.other())
        }
        Fault::Stopped(Stop::TimedOut) if ruling.names_winner => {
            format!("It named the winner, and then ran on without end. It last wrote {words}.")
        }
        Fault::Stopped(stop) if ruling.names_winner => {
            format!("It named the winner, and then {}. It last wrote {words}.", stopped(stop))
        }
        Fault::Stopped(stop @ Stop::Exited(_)) => {
            format!("It {} without naming a winner. It last wrote {words}.", stopped(stop))
        }
        Fault::Stopped(stop) => format!("It {}. It last wrote {words}.", stopped(stop)),
        Fault::CannotStart(status) => format!("It exited with status {status} at once: {words}."),
        Fault::Accepted(_) => match ruling.reaction.filter(|_| turn_moves.ours != ruling.offered()) {
            Some(other) => format!("{}, and with no protest it {}: {words}.", offer(ruling), reaction(other)),
            None => format!("{}, and it played on: {words}.", offer(ruling)),
        },
        Fault::PlaysAlone => {
            format!("{}, and it ran on to the end without waiting for our moves: {words}.", offer(ruling))
        }
        Fault::BrokenByReply(stop) => format!("{}, and it {}. It last wrote {words}.", offer(ruling), stopped(stop)),
    }
}

/// "We offered 6 from 17, though that is not an amount the rules allow".
pub(super) fn offer(ruling: &Ruling) -> String {
    match (&ruling.bad_reply, &ruling.game) {
        (Some(Reply::Junk(text)), _) if text.is_empty() => "We typed an empty line for a move".to_owned(),
        (Some(Reply::Junk(text)), _) => format!("We typed {} for a move", quote(text)),
        (&Some(Reply::Take(take)), Some(game)) => {
            let why = game.rules().objection_to(game.position(), take).map(|why| format!(", though {why}"));
            format!("We offered {}{}", game.position().describe_move(take), why.unwrap_or_default())
        }
        _ => "We offered an illegal amount".to_owned(),
    }
}

pub(crate) fn reaction(reaction: Reaction) -> &'static str {
    match reaction {
        Reaction::AskedAgain => "asked again",
        Reaction::CutDown => "took another amount",
        Reaction::PassedTurn => "passed the turn",
        Reaction::EndedGame => "ended the game",
    }
}

fn stopped(stop: Stop) -> String {
    match stop {
        Stop::Exited(exit) => exit.to_string(),
        Stop::TimedOut => "neither asked nor ended in time".to_owned(),
        Stop::Flooded => format!("wrote over {} MiB in one turn", FLOOD_BYTES >> 20),
        Stop::LeftTheGame => "left the game".to_owned(),
    }
}

fn discord(turn_moves: TurnMoves, against: Testimony) -> String {
    if turn_moves.at.has_heaps() {
        let theirs = turn_moves.its.map(|bid| format!(" and it took {bid}")).unwrap_or_default();
        let (ours, left) = (turn_moves.ours.unwrap_or_default(), turn_moves.position_now().describe());
        return format!(
            "With {} we took {ours}{theirs}, which leaves {left}, but it shows otherwise",
            turn_moves.at.describe()
        );
    }
    let sum = |its: Option<i64>, shown: String| {
        let theirs = its.map(|take| format!(" and it took {take}")).unwrap_or_default();
        let (ours, left) = (turn_moves.ours.unwrap_or_default(), turn_moves.between() - its.unwrap_or(0));
        format!("From {} we took {ours}{theirs}, which leaves {left}, but it shows {shown}", turn_moves.before)
    };
    match against {
        Testimony::Pile(pile) => sum(turn_moves.its.map(|bid| bid.take), format!("a pile of {pile}")),
        Testimony::Total(total) => {
            sum(turn_moves.its.map(|bid| bid.take), format!("a total of {total} out of {}", turn_moves.sticks))
        }
        Testimony::ItsMove(take) if turn_moves.its.is_some() => {
            sum(Some(take), format!("a pile of {}", turn_moves.now()))
        }
        Testimony::ItsMove(take) => {
            format!("With {} left it speaks of a move of {take}, which does not fit", turn_moves.between())
        }
        Testimony::OurMove(take) => {
            format!("We meant to take {}, but it says that we took {take}", turn_moves.typed.bid().unwrap_or_default())
        }
    }
}

pub(super) fn after_bad_reply(fault: Fault, ruling: &Ruling) -> String {
    format!("{}, and then played on legally. {}", offer(ruling), describe(fault, ruling))
}
