//! A game that is played to learn the rules. The referee then judges nothing, and only says what it saw.

use std::fmt;

use super::Referee;
use super::finding::{Finding, Ruling};
use crate::dialect::Said;
use crate::game::{Game, Player};

/// What the referee notes during a trial.
#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    pub refusals: Vec<Refusal>,
    pub first_is_confirmed: bool,
}

/// An amount after which the program asked again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    /// How many moves we had made.
    pub turn: usize,
    pub take: i64,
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
    pub end: TrialEnd,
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
        write!(
            f,
            "from {}, the {} first: {:?}, refused {refused:?}, {:?}",
            game.sticks(),
            game.first(),
            game.moves(),
            self.end
        )
    }
}

impl Referee {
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
            (Some(Finding::Fault(_)), Some(ruled)) if ruled.moves().len() > account.game.moves().len() => {
                game = ruled;
                TrialEnd::Open
            }
            (Some(finding), _) if finding != Finding::Unfinished && is_whole => TrialEnd::Spoilt,
            _ => TrialEnd::Open,
        };
        let Log { refusals, first_is_confirmed } = self.log.clone();
        let mut trial = Trial { game, refusals, knows_pile: account.knows_pile, first_is_confirmed, end };
        let moves = trial.our_moves();
        trial.refusals.retain(|refusal| refusal.turn < moves);
        Some(trial)
    }
}
