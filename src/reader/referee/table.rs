//! The verdict on one reading of a game. `offer.rs` has the rows for an audit's bad reply, and `ruling.rs` those for a
//! program that stops before play. Nothing else accuses a program or says `won`, though further games may veto a win.
//!
//! - A program is accused when a turn goes against the rules or against itself, and the condition in `provided` rules
//!   out a misreading. Otherwise the fault is a suspicion, which like a doubt is reported as `not-understood`.
//! - A game is won when the rules have decided it for the human, and the program has conceded, shown the last move, or
//!   stopped in order where a lost game ends. Words can only veto that.
//!
//! In each table the first row that fits decides, and a verdict counts only if every reading that is left gives it.

use super::case::{Case, Flaw, Manner};
use super::finding::{Doubt, Fault, Finding, Ground};
use crate::parse::dialect::Said;
use crate::reader::fit::is_sure;
use crate::reader::talk::Stop;
use crate::theory::game::{IllegalMove, Player};

pub(super) fn judge(case: &Case<'_>) -> Finding {
    let finding = match (case.flaw(), case.stop()) {
        (Some(flaw), _) => of_flaw(case, flaw),
        _ if case.summary.is_offer => return case.offer(),
        _ if case.summary.is_left => Finding::Unfinished,
        // With two players we have no side, so a game that ends in order is no win.
        (None, Some(stop)) if case.has_two_players() => match of_ending(case, stop) {
            Finding::Won(_) => Finding::Lost,
            finding => finding,
        },
        (None, Some(stop)) => of_ending(case, stop),
        (None, None) => of_prompt(case),
    };
    // A number that did not add up, though too little is known of it to accuse, still spoils a result.
    match case.weak_contradiction().filter(|_| !matches!(finding, Finding::Asks | Finding::Fault(Fault::Stopped(_)))) {
        Some(testimony) => Finding::Suspicion(Fault::Discord(testimony)),
        None => finding,
    }
}

/// The first turn that went against the rules, or against itself.
fn of_flaw(case: &Case<'_>, flaw: Flaw<'_>) -> Finding {
    match flaw {
        Flaw::OtherOpening(given) => Finding::Doubt(Doubt::OtherPile(given)),
        Flaw::OtherStarter(given) => Fault::WrongStarter(given).provided(case.surely_has_other_starter()),
        Flaw::SeveralHeaps(turn) => Fault::SeveralHeaps.provided(!turn.context().complains),
        Flaw::Contradiction(turn, testimony) => Fault::Discord(testimony).provided(case.surely_contradicts(&turn)),
        Flaw::Illegal(turn, why) => Fault::IllegalMove(why)
            .provided(case.surely_shows_move(&turn) && (why != IllegalMove::MoreThanPile || case.knows_pile())),
        Flaw::Refusal(turn) => Fault::RefusedMove.provided(case.surely_refuses(&turn)),
        Flaw::NoMove(turn) if case.surely_skips(&turn) => Finding::Fault(Fault::SkippedTurn),
        Flaw::NoMove(_) => Finding::Doubt(Doubt::NoMove),
        Flaw::OurMoveIllegal => Finding::Doubt(Doubt::Differ),
    }
}

/// The program has stopped playing. `case.decided` is the winner by the rules, if no choice is left that matters.
fn of_ending(case: &Case<'_>, stop: Stop) -> Finding {
    use Manner::{Clean, Died, Failed, Stalled};
    use Player::{Computer, Human};
    use Said::{Ambiguous, Hint, Nothing, Winner};

    // A stop is held against it only in answer to what was surely a move.
    let (summary, stopped) = (case.summary, |is_sure| Fault::Stopped(stop).provided(case.is_playing() && is_sure));
    match (case.decided, summary.said, case.manner(stop)) {
        // Only an audit asks for these three, since a win stands whatever follows it.
        _ if case.breaks_down_at_end(stop) => stopped(true),
        (_, Winner(_, at), Clean) if case.asks_on_after(at) => Fault::AsksWithNoMoveLeft.provided(case.knows_pile()),
        (_, Nothing, Clean) if case.ends_without_a_word() => Fault::NoWinner.provided(case.knows_moves()),

        _ if case.last.takes_fraction => Finding::Doubt(Doubt::NoMove),

        // It names a winner.
        (Some(Human), Winner(Human, _), _) => Finding::Won(Ground::Conceded),
        (Some(Computer), Winner(Computer, _), _) => Finding::Lost,
        (Some(_), Winner(named, _), _) => {
            Fault::WrongWinner(named).provided(case.knows_moves() && !case.may_be_forfeit())
        }
        // A last move that is not shown is taken to be a good one, whatever is said.
        (None, Winner(..), _) if case.could_decide(Computer) => Finding::Lost,
        (None, Winner(Computer, _), _) if case.in_theory() == Some(Computer) => Finding::Lost,
        (None, Winner(Human, _), _) if case.is_all_but_won() => Finding::Won(Ground::ConcededBefore(case.to_move)),
        (None, Winner(named, _), _) => Fault::EndedEarly.provided(case.surely_ends_early(named)),

        (Some(_), _, Clean | Failed | Stalled) if case.has_two_players() && !summary.text.lines.is_empty() => {
            Finding::Lost
        }
        // It names none for certain. A hint is a word such as "sorry", which leans one way.
        (Some(Human), Hint(Computer, _) | Ambiguous(_), _) => Finding::Doubt(Doubt::Disputed),
        (Some(Human), _, _) if case.shows_last_move() && case.knows_moves() => Finding::Won(Ground::Rules),
        (_, Nothing, Died) | (None, _, Died | Stalled) => stopped(true),
        (Some(_), Nothing, Clean) if !case.is_over && summary.text.lines.is_empty() => stopped(true),
        (Some(Human), _, Clean | Failed | Stalled) if !case.stopped_as_if_beaten() => {
            Finding::Doubt(Doubt::Unconfirmed)
        }
        (Some(Human), Nothing, _) if !case.is_over && case.has_unusual_status() => Finding::Doubt(Doubt::Unproven),
        (Some(Human), Nothing, Failed) => Finding::Doubt(Doubt::Unproven),
        (Some(Human), Nothing, Clean | Stalled) if case.is_last_move_untried() => Finding::Doubt(Doubt::Unproven),
        // It took our move, left itself no choice, and stopped as it does after any game.
        (Some(Human), _, Clean | Failed | Stalled) => Finding::Won(Ground::Rules),
        (Some(Computer), _, Clean | Failed | Stalled) => Finding::Lost,
        (None, _, Clean | Failed) if summary.has_news && case.could_decide(Computer) => Finding::Lost,
        (None, Nothing, Clean | Failed) if stop != Stop::LeftTheGame => stopped(case.surely_quits(stop)),
        _ => Finding::Doubt(Doubt::Unconfirmed),
    }
}

/// The program waits, and has not left the game.
fn of_prompt(case: &Case<'_>) -> Finding {
    let summary = case.summary;
    match (case.to_move, case.is_over) {
        (_, true) if summary.at_move_prompt => Fault::AsksWithNoMoveLeft.provided(case.surely_asks_on()),
        _ if summary.has_turn_passed == Some(false) && summary.bad_reply.is_none() && !summary.has_news => {
            Fault::SameSeat.provided(is_sure(case.last.pile))
        }
        _ if summary.reply.is_none() && !case.is_over => Finding::Asks,
        (_, false) if summary.asks_yes_or_no => Finding::Doubt(Doubt::AskedMidGame),
        (_, true) | (Player::Computer, _) => Finding::Doubt(Doubt::NoMove),
        _ if summary.had_unread_menu && !case.last.shows_ours() => Finding::Doubt(Doubt::UnreadMenu),
        _ if summary.at_move_prompt || case.is_playing() => Finding::Asks,
        _ => Finding::Doubt(Doubt::MayBeQuestion),
    }
}
