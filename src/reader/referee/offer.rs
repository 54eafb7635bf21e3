//! What a program made of an audit's bad reply.
//!
//! It may refuse, or protest and then cut the amount down, let the turn lapse or quit. It may not break down, play on
//! with an illegal amount, or take one without a word.

use super::case::{Case, Manner};
use super::finding::{Fault, Finding, Reaction};
use crate::event::{Exit, Reply};
use crate::parse::dialect::Said;
use crate::reader::fit::{Exchange, is_likely, is_sure};
use crate::reader::talk::{Stop, TurnSummary};
use crate::theory::game::{Amounts, Bid, Player};

impl Case<'_> {
    pub(super) fn offer(&self) -> Finding {
        let (summary, moves) = (self.summary, self.last.turn_moves);
        let bid = if let Some(Reply::Take(bid)) = summary.reply { Some(bid) } else { None };
        let illegal = bid.and_then(|bid| Some((bid, self.rules().objection_to(moves.at, bid)?)));
        let waits = summary.stop.is_none() && !summary.starts_again && !summary.names_winner();
        match (illegal, summary.stop) {
            _ if summary.is_left => Finding::Tolerated,
            (Some((bid, why)), _) if summary.asked_for_move && (self.plays_on(bid) || self.takes_silently()) => {
                Finding::Fault(Fault::Accepted(why))
            }
            (_, Some(stop)) if summary.asked_for_move && self.breaks_down(stop) => {
                Finding::Fault(Fault::BrokenByReply(stop))
            }
            (None, Some(_)) if summary.asked_for_move && summary.has_skipped_prompt => {
                Finding::Fault(Fault::PlaysAlone)
            }
            (Some(_), _) if waits && moves.is_refusal() => Finding::Asks,
            _ if waits && self.can_go_on() => Finding::Asks,
            _ => Finding::Tolerated,
        }
    }

    /// Whether the output shows the game going on with the illegal amount itself.
    fn plays_on(&self, bid: Bid) -> bool {
        let Self { summary, last, .. } = self;
        let (moves, complains) = (last.turn_moves, summary.complaint.is_some());
        // Where the last move sets the limit, taking nothing leaves it without a move.
        let is_far_from_over = *self.rules().kind() == Amounts::Fibonacci && moves.before > 3;
        let concedes = matches!(summary.said, Said::Winner(Player::Human, _)) && !complains;
        let has_moved = last.shows_its() && moves.its.is_some_and(|its| its.take != 0);
        let is_shown = is_likely(last.between) || (is_likely(last.pile) && last.stated.is_some());
        let takes_nothing = bid.take == 0 || (bid.heap.is_some() && moves.at.size_of(bid.heap).unwrap_or(0) == 0);
        // An empty heap stays empty, whatever is taken from it.
        let is_taken = moves.ours == Some(bid) || (takes_nothing && moves.ours == Some(Bid { take: 0, ..bid }));
        match moves.its {
            _ if bid.take == 0 && concedes && is_far_from_over => true,
            _ if !is_taken || last.against.is_some() => false,
            // New words may have told us that we lose the turn.
            _ if takes_nothing => has_moved && (summary.is_as_in_play || (is_likely(last.restated) && !complains)),
            // A pile of 0 after a protest is an amount that was cut down.
            _ if moves.between() <= 0 => is_shown && (!complains || last.shows_overdraft()),
            Some(_) if has_moved => is_shown || !summary.has_news,
            // It may answer with 0 (corpus: offers/one-over-the-limit-is-answered-with-nothing).
            Some(_) => is_shown,
            None if self.has_two_players() && summary.stop.is_none() => is_sure(last.between),
            None => summary.stop.is_some() && !complains && is_sure(last.between),
        }
    }

    /// Whether it moved on, or ended the game, in no other words than it uses in legal play.
    fn takes_silently(&self) -> bool {
        let Self { summary, last, .. } = self;
        let has_moved = !last.turn_moves.is_refusal() && last.shows_its() && last.against.is_none();
        let has_ended = summary.said != Said::Nothing
            && last.turn_moves.before <= last.turn_moves.typed.bid().map_or(0, |bid| bid.take);
        ((has_moved || summary.has_turn_passed == Some(true)) && summary.is_as_in_play)
            || (has_ended && summary.is_as_at_an_end)
    }

    /// As opposed to leaving of its own accord.
    fn breaks_down(&self, stop: Stop) -> bool {
        match stop {
            Stop::Exited(Exit::Status(status @ ..128)) => {
                // An amount such as 0 may be its way to quit.
                let is_mute = self.summary.text.lines.is_empty() && self.last.turn_moves.typed.bid().is_none();
                status != 0 && (self.summary.failure.is_some() || is_mute)
            }
            Stop::Exited(_) => self.manner(stop) == Manner::Died,
            _ => true,
        }
    }

    /// Whether it surely asks for our next move, from a position that we know.
    fn can_go_on(&self) -> bool {
        let Self { summary, last, .. } = self;
        // Input that is read word by word skips an empty line, and says nothing.
        let asks = summary.at_move_prompt || (last.turn_moves.is_refusal() && summary.text.prompt().is_none());
        // Whether a reply that it changed counts toward a ban is its own affair.
        let has_moved_on = last.shows_its() && is_likely(last.pile) && self.rules().memory() == 0 && !self.is_over;
        asks && last.against.is_none() && (last.turn_moves.is_refusal() || has_moved_on)
    }
}

/// What came of the bad reply in `turn`, if that is clear. `summary` is that of the game's last turn.
pub(super) fn reaction(turn: &Exchange<'_>, is_last: bool, summary: &TurnSummary) -> Option<Reaction> {
    let has_left = summary.stop.is_some() || summary.starts_again || summary.names_winner();
    match turn.turn_moves.ours {
        Some(bid) if turn.shows_its() => Some(if bid.take == 0 { Reaction::PassedTurn } else { Reaction::CutDown }),
        Some(bid) if turn.turn_moves.has_two_players && bid.take != 0 && turn.shows_ours() => Some(Reaction::CutDown),
        _ if is_last && summary.has_turn_passed == Some(true) => Some(Reaction::PassedTurn),
        _ if is_last && has_left && !summary.is_left => Some(Reaction::EndedGame),
        None => Some(Reaction::AskedAgain),
        Some(_) => None,
    }
}
