//! A game that is played to learn the rules. The referee then judges nothing, and only says what it saw.

use std::fmt;

use super::Referee;
use super::finding::{Fault, Finding, Ruling};
use crate::belief::{Reading, Readings, Trust, trust};
use crate::dialect::Said;
use crate::game::{Bid, Game, Player};
use crate::text::commas;

/// What the referee notes during a trial.
#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    pub refusals: Vec<Refusal>,
    first_is_confirmed: bool,
    /// How many moves we had made before one that the program may have changed.
    first_doubt: Option<usize>,
    moves_on_board: usize,
    pub has_stalled: bool,
}

impl Log {
    /// For any turn after a move of ours, whatever else is wrong with it.
    pub fn note_board(&mut self, readings: &Readings) {
        let shows_ours =
            |reading: &Reading| reading.flow.ours.is_some() && trust(reading.between) >= Some(Trust::Likely);
        self.moves_on_board += usize::from(readings.leading().all(shows_ours));
    }

    /// For an exchange that is read as our move and its answer.
    pub fn note(&mut self, exchanges: usize, readings: &Readings) {
        self.note_board(readings);
        let is_confirmed = readings.leading().all(Reading::confirms_our_move);
        self.first_is_confirmed |= exchanges == 0 && is_confirmed;
        if !is_confirmed && readings.leading().any(Reading::is_blemished) {
            self.first_doubt.get_or_insert(exchanges);
        }
    }
}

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
    pub knows_pile: bool,
    /// The program showed that it took our first reply for a move.
    pub first_is_confirmed: bool,
    /// How many of our moves the next position followed exactly.
    pub moves_on_board: usize,
    /// It ended in a time-out.
    pub has_stalled: bool,
    pub end: TrialEnd,
    /// The line that tells of the result, in quotes.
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

impl Trial {
    pub fn our_moves(&self) -> usize {
        self.game.turns().filter(|turn| turn.player == Player::Human).count()
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, refused) = (&self.game, self.refusals.iter().map(|one| one.take).collect::<Vec<_>>());
        let (opening, moves) = (game.opening().describe(), commas(game.moves()));
        write!(
            f,
            "from {opening}, the {} first: [{moves}], refused [{}], {:?}",
            game.first(),
            commas(&refused),
            self.end
        )
    }
}

impl Referee {
    pub fn refusals_in_a_row(&self) -> usize {
        self.log.refusals.iter().rev().take_while(|refusal| refusal.turn == self.exchanges).count()
    }

    /// What the game has shown, if play began. `ruling` is how it ended, if it has.
    pub fn trial(&self, ruling: Option<&Ruling>) -> Option<Trial> {
        let account = self.belief.accounts().first()?;
        let mut game = account.game.clone();
        game.truncate(account.sure_moves);
        let is_whole = game == account.game;
        let ruled = ruling.and_then(|ruling| ruling.game.clone());
        let end = match (ruling.map(|ruling| ruling.finding), ruled) {
            (Some(Finding::Seen { said, is_confirmed }), Some(ruled)) if is_whole || is_confirmed => {
                game = ruled;
                TrialEnd::Over { said, is_confirmed }
            }
            (Some(Finding::Fault(Fault::IllegalMove(_))), Some(ruled))
                if ruled.moves().len() > account.game.moves().len() =>
            {
                game = ruled;
                TrialEnd::Open
            }
            (Some(finding), _) if finding != Finding::Unfinished && is_whole => TrialEnd::Spoilt,
            _ => TrialEnd::Open,
        };
        let Log { refusals, first_is_confirmed, first_doubt, moves_on_board, has_stalled } = self.log.clone();
        let (knows_pile, closing) = (account.knows_pile, ruling.map(|ruling| ruling.words.clone()).unwrap_or_default());
        let mut trial =
            Trial { game, refusals, knows_pile, first_is_confirmed, moves_on_board, has_stalled, end, closing };
        if let Some(ours) = first_doubt {
            trial.game.truncate(2 * ours + usize::from(trial.game.first() == Player::Computer));
            trial.end = if trial.our_moves() == ours { TrialEnd::Spoilt } else { TrialEnd::Open };
        }
        let moves = trial.our_moves();
        // What goes wrong after the heaps have shown our move is not that move's doing.
        let is_all_shown = trial.game.opening().has_heaps() && first_doubt.is_none() && moves_on_board > moves;
        if trial.end == TrialEnd::Spoilt && is_all_shown {
            trial.end = TrialEnd::Open;
        }
        trial.refusals.retain(|refusal| refusal.turn < moves);
        Some(trial)
    }
}
