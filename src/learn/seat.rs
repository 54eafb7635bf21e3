//! The human's seat in a trial: offer what is in doubt, and otherwise play on.

use super::candidate::SMALL;
use super::ending::position_under;
use super::evidence::{Conduct, positions};
use super::moves::Theories;
use crate::game::{Game, Player, Position, Rules};
use crate::referee::Reply;
use crate::solver::Table;

/// More refusals than this in one turn end the trial.
const MOST_REFUSALS: usize = 16;

/// What a trial is for.
pub(super) enum Aim {
    /// Telling the theories apart. With `insists`, one refusal is followed by another experiment.
    Moves { insists: bool },
    /// Ending the game as well as can be by these rules.
    Ending(Rules),
    /// Seeing the opening, and two exchanges that bear it out.
    Opening(Rules),
}

pub(crate) struct Seat {
    theories: Theories,
    aim: Aim,
    table: Option<Table>,
    /// Amounts that the program has taken or named, which it will probably let us take.
    likely: Vec<u32>,
    /// The largest amount that can be typed.
    ceiling: u32,
    rng: fastrand::Rng,
    /// The moves made when we were last asked, and what we have offered since.
    turn: (usize, Vec<u32>),
    /// The untried amounts that this game has offered.
    offered: Vec<u32>,
    pub(super) conduct: Conduct,
}

impl Seat {
    pub(super) fn new(theories: Theories, aim: Aim, likely: Vec<u32>, ceiling: u32, rng: fastrand::Rng) -> Self {
        let (turn, offered, conduct) = ((usize::MAX, Vec::new()), Vec::new(), Conduct::default());
        Self { theories, aim, table: None, likely, ceiling, rng, turn, offered, conduct }
    }

    /// `listed` holds the amounts on the program's menu, if it has one.
    pub fn reply(&mut self, game: &Game, listed: &[u32]) -> Option<Reply> {
        let ours = game.turns().filter(|turn| turn.player == Player::Human).count();
        if self.turn.0 != ours {
            self.turn = (ours, Vec::new());
            self.conduct.menus.resize(ours, Vec::new());
            self.conduct.menus.push(listed.to_vec());
        }
        if self.turn.1.len() > MOST_REFUSALS || (matches!(self.aim, Aim::Opening(_)) && ours > 2) {
            return None;
        }
        let position = positions(game).pop()?;
        let can_type = |take: &u32| if listed.is_empty() { *take <= self.ceiling } else { listed.contains(take) };
        let is_open = |take: &u32| can_type(take) && !self.turn.1.contains(take);
        let open: Vec<_> = game.rules().legal_moves(game.position()).filter(is_open).collect();
        let experiment = self.experiment(position, &open);
        let take = experiment.or_else(|| self.best_move(game, &open)).or_else(|| self.safe_move(position, &open))?;
        self.turn.1.push(take);
        if self.conduct.replies.len() <= ours {
            self.conduct.replies.push((take, experiment.is_some()));
        }
        Some(take.into())
    }

    /// An amount on which the theories disagree, or that is untried.
    fn experiment(&mut self, position: Position, open: &[u32]) -> Option<u32> {
        let Aim::Moves { insists } = self.aim else { return None };
        let floor = self.turn.1.last().map_or(Some(0), |&refused| insists.then_some(refused))?;
        let is_repeat = |take| position.recent().contains(&take);
        let is_doubtful = |&&take: &&u32| {
            let leaves_game = u64::from(take) + 1 < position.sticks();
            let is_new = is_repeat(take) || !self.offered.contains(&take);
            take > floor && leaves_game && is_new && self.theories.allow(position, take).is_none()
        };
        let has_gap = self.theories.0.iter().any(|one| one.has_gap());
        let (mut singles, range): (Vec<u32>, Vec<u32>) =
            open.iter().filter(is_doubtful).partition(|&&take| take <= SMALL || has_gap || is_repeat(take));
        // Halving finds the end of a range.
        singles.extend(range.get(range.len() / 2));
        // Small amounts are the likelier to be accepted, and leave more turns to try others in.
        let take = self.rng.choice(&singles).min(self.rng.choice(&singles)).copied()?;
        let take = if floor > 0 { singles.iter().min().copied()? } else { take };
        self.offered.push(take);
        Some(take)
    }

    fn best_move(&mut self, game: &Game, open: &[u32]) -> Option<u32> {
        let (Aim::Ending(rules) | Aim::Opening(rules)) = &self.aim else { return None };
        let position = position_under(rules, game)?;
        if self.table.as_ref().is_none_or(|table| table.sticks() < game.sticks()) {
            self.table = Table::new(rules, game.sticks()).ok();
        }
        let among_open = |moves: Vec<u32>| moves.into_iter().filter(|take| open.contains(take)).collect::<Vec<_>>();
        let winning = among_open(self.table.as_ref()?.winning_moves(position));
        self.rng.choice(winning).or_else(|| self.rng.choice(among_open(rules.legal_moves(position).collect())))
    }

    fn safe_move(&mut self, position: Position, open: &[u32]) -> Option<u32> {
        let (is_repeat, allowed) =
            (|take| position.recent().contains(take), |&take: &u32| self.theories.allow(position, take));
        let sure: Vec<_> = open.iter().filter(|take| allowed(take) == Some(true)).collect();
        let likeliest = || {
            open.iter().min_by_key(|take| (allowed(take) == Some(false), is_repeat(take), !self.likely.contains(take)))
        };
        // A longer game has more turns in which to try a ban.
        let choice =
            self.rng.choice(&sure).min(self.rng.choice(&sure).filter(|_| self.theories.0.len() > 1).or(sure.last()));
        choice.copied().or_else(likeliest).copied()
    }
}
