//! What a game that was played to learn the rules has shown. No rules are known, so nothing is judged.

use std::fmt;

use crate::parse::dialect::Said;
use crate::reader::fit::{Exchange, Reading, TurnMoves, is_likely};
use crate::reader::talk::{Facts, Outlook, Stop, TurnSummary};
use crate::text::commas;
use crate::theory::game::{Amounts, Bid, Game, Player, Rules};

/// An amount after which the program asked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    /// How many moves we had made.
    pub turn: usize,
    pub take: Bid,
}

#[derive(Clone, Debug)]
pub(crate) struct Trial {
    /// The moves that were surely made.
    pub game: Game,
    /// Those that a later move bears out.
    pub refusals: Vec<Refusal>,
    /// How well it reads.
    pub score: f32,
    /// The opening shows the pile, and a later turn bears that out.
    pub shows_opening: bool,
    pub knows_pile: bool,
    /// What is left was shown in play, though the opening may be in doubt.
    pub shows_rest: bool,
    /// The program showed that it took our first reply for a move.
    pub first_is_confirmed: bool,
    /// How many of our moves the next position followed exactly.
    pub moves_on_board: usize,
    /// It ended in a time-out.
    pub has_stalled: bool,
    pub end: TrialEnd,
    /// The line that tells of the result, or else the last few, in quotes.
    pub closing: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrialEnd {
    /// We left, or the reading broke off before our last reply.
    Open,
    /// The program stopped playing where `game` ends. `is_confirmed` says that it showed our last move taken.
    Over { said: Said, is_confirmed: bool },
    /// Our reply where `game` ends led to nothing that reads as a turn.
    Spoilt,
}

/// Play goes on for as long as the program seems to ask for our move.
pub(super) fn outlook(reading: &Reading, summary: &TurnSummary) -> Outlook {
    let Some(last) = reading.exchanges().next() else { return Outlook::Unsure };
    let is_ours = reading.is_regular && last.turn_moves.to_move() == Player::Human && last.turn_moves.now() > 0;
    let is_asked = last.turn_moves.is_opening()
        || (summary.at_move_prompt && (!summary.had_unread_menu || last.shows_ours()))
        || (!summary.asks_yes_or_no && (summary.asked_for_move || last.shows_ours() || last.turn_moves.is_refusal()));
    if summary.stop.is_some()
        || summary.starts_again
        || (summary.names_winner() && !(is_ours && summary.at_move_prompt))
    {
        Outlook::Final
    } else if is_ours && is_asked && !is_likely(last.against) {
        Outlook::Asks
    } else {
        Outlook::Unsure
    }
}

impl Trial {
    /// `None` if play never began.
    pub fn of(Facts { summary, fit, .. }: &Facts) -> Option<Self> {
        let best = fit.best().filter(|_| summary.reply.is_some() || summary.is_left)?;
        for reading in fit.near() {
            tracing::trace!("near, at {:.1}: {:?}", reading.score, reading.game(&Rules::of(Amounts::Any)));
        }
        let mut turns: Vec<_> = best.exchanges().collect();
        turns.reverse();
        let closing = match summary.said {
            Said::Winner(_, line) | Said::Hint(_, line) | Said::Ambiguous(line) => summary.text.quote_line(line),
            Said::Nothing => summary.text.quote_end(),
        };
        let is_settled = fit.near().iter().all(|other| (other.opening, other.first) == (best.opening, best.first));
        let rules = Rules::of(Amounts::Any).two_players(best.turn_moves().has_two_players);
        let mut trial = Self {
            game: Game::from(rules, best.opening, best.first),
            refusals: Vec::new(),
            score: best.score,
            shows_opening: best.shows_opening(),
            knows_pile: is_settled && best.shows_pile(),
            shows_rest: best.shows_pile(),
            first_is_confirmed: turns.get(1).is_some_and(Exchange::shows_ours),
            moves_on_board: 0,
            has_stalled: summary.stop == Some(Stop::TimedOut),
            end: TrialEnd::Open,
            closing,
        };
        trial.end = trial.enter(&turns, &disputes(best, fit.near()), summary, outlook(best, summary));
        let moves = trial.our_moves();
        trial.refusals.retain(|refusal| refusal.turn < moves);
        Some(trial)
    }

    /// Plays the turns up to the first that is in doubt, and tells how they end.
    fn enter(
        &mut self,
        turns: &[Exchange<'_>],
        disputes: &[Dispute],
        summary: &TurnSummary,
        outlook: Outlook,
    ) -> TrialEnd {
        let (mut shown, is_open) = (0, summary.is_left || summary.obstacle.is_some());
        let mut end = TrialEnd::Open;
        for (index, (turn, &dispute)) in turns.iter().zip(disputes).enumerate() {
            let (turn_moves, is_last) = (turn.turn_moves, index + 1 == turns.len() && !is_open);
            // A reply that it cannot read may set it asking without end, and that ends no game.
            let is_runaway = summary.stop == Some(Stop::Flooded) && !summary.names_winner() && turn_moves.now() > 1;
            let has_ended = is_last
                && !is_runaway
                && (outlook == Outlook::Final || (turn_moves.now() <= 1 && !summary.at_move_prompt));
            let is_cut_down = turn_moves.ours.is_some() && turn_moves.ours != turn_moves.typed.bid();
            let is_sound = !is_likely(turn.against)
                && !is_cut_down
                && (dispute == Dispute::None || (has_ended && dispute == Dispute::Its));
            let is_on_board =
                turn_moves.ours.is_some() && !is_cut_down && dispute != Dispute::Ours && is_likely(turn.between);
            self.moves_on_board += usize::from(is_on_board);
            if is_sound && turn_moves.is_refusal() && !is_last {
                self.refusals.extend(turn_moves.typed.bid().map(|take| Refusal { turn: self.our_moves(), take }));
                continue;
            }
            let (before, moves) = (
                self.game.moves().len(),
                TurnMoves { its: turn_moves.its.filter(|_| dispute == Dispute::None), ..turn_moves },
            );
            let is_played = (is_sound || turn_moves.is_opening())
                && !turn_moves.is_refusal()
                && if turn_moves.is_opening() { turn_moves } else { moves }.enter(&mut self.game);
            if is_played && has_ended {
                let is_confirmed = turn.shows_ours() || turn.shows_its();
                if is_confirmed || shown == before {
                    return TrialEnd::Over { said: summary.said, is_confirmed };
                }
            } else if is_played && !is_last {
                let is_shown = if turn_moves.has_two_players { turn.shows_ours() } else { turn.shows_its() };
                shown = if is_shown || turn_moves.is_opening() { self.game.moves().len() } else { shown };
                continue;
            } else if is_on_board {
                // What goes wrong after the position has shown our move is not that move's doing.
                self.game.truncate(before);
                TurnMoves { its: None, ..turn_moves }.enter(&mut self.game);
                return TrialEnd::Open;
            } else if shown == before && (is_last || dispute == Dispute::None) {
                end = TrialEnd::Spoilt;
            }
            break;
        }
        self.game.truncate(shown);
        end
    }

    /// Whether two exchanges have borne its opening out.
    pub fn has_read_opening(&self) -> bool {
        self.knows_pile && self.our_moves() > 1
    }

    pub fn our_moves(&self) -> usize {
        self.game.turns().filter(|turn| turn.player == Player::Human).count()
    }
}

/// Whose move the readings that are left disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Dispute {
    None,
    Its,
    Ours,
}

/// For each turn, the earliest first.
fn disputes(best: &Reading, near: &[Reading]) -> Vec<Dispute> {
    let mut disputes = vec![Dispute::None; best.all_moves().count()];
    for other in near {
        for (dispute, (turn_moves, other)) in disputes.iter_mut().rev().zip(best.all_moves().zip(other.all_moves())) {
            let its = if turn_moves.its == other.its { Dispute::None } else { Dispute::Its };
            *dispute = (*dispute).max(if turn_moves.ours == other.ours { its } else { Dispute::Ours });
        }
    }
    disputes
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, refused) = (&self.game, self.refusals.iter().map(|one| one.take).collect::<Vec<_>>());
        let (opening, moves, refused) = (game.opening().describe(), commas(game.moves()), commas(&refused));
        write!(
            f,
            "from {opening}, the {} first: [{moves}], refused [{refused}], {:?}, score {:.1}",
            game.first(),
            self.end,
            self.score
        )
    }
}
