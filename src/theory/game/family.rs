//! What every family of take-away games has in common.

use std::fmt::Debug;
use std::hash::Hash;

use super::{IllegalMove, Player};

/// The rules of one family: its positions, its moves, and who is stuck. How a game ends follows from those.
pub(crate) trait Family: Clone {
    type Position: Copy + Debug + Ord + Hash;
    type Move: Copy + Debug + Eq;

    /// The moves open to the player to move.
    fn moves(&self, position: Self::Position) -> impl Iterator<Item = Self::Move>;

    /// Some of those moves, among them all that can decide the game. Their number does not grow with the position.
    fn closing_moves(&self, position: Self::Position) -> impl Iterator<Item = Self::Move>;

    /// Why a move is against the rules, if it is.
    fn objection(&self, position: Self::Position, chosen: Self::Move) -> Option<IllegalMove>;

    /// The position after a move that is known to be legal.
    fn after(&self, position: Self::Position, chosen: Self::Move) -> Self::Position;

    /// Whether a player who is stuck has won.
    fn is_misere(&self) -> bool;

    /// Whether people fill both seats. Every move is then the human's, and as a winner the human is whoever is to move.
    fn has_two_players(&self) -> bool {
        false
    }

    fn is_stuck(&self, position: Self::Position) -> bool {
        self.moves(position).next().is_none()
    }

    /// The winner, once `mover` is stuck.
    fn winner(&self, position: Self::Position, mover: Player) -> Option<Player> {
        self.is_stuck(position).then(|| if self.is_misere() { mover } else { mover.other() })
    }

    /// The winner, if the game is over or every move would end it. Many programs stop there.
    fn decided(&self, position: Self::Position, mover: Player) -> Option<Player> {
        let mut winners = self.moves(position).map(|chosen| self.winner(self.after(position, chosen), mover.other()));
        self.winner(position, mover).or_else(|| winners.try_fold(None, |_, winner| winner.map(Some))?)
    }

    /// Whether the game is over, or one move by `mover` could decide it.
    fn may_end(&self, position: Self::Position, mover: Player) -> bool {
        self.is_stuck(position)
            || [mover, mover.other()].into_iter().any(|winner| self.could_decide(position, mover, winner))
    }

    /// Whether a program may concede here: its own move could lose at once, or ours can win at once.
    fn is_one_move_from_won(&self, position: Self::Position, mover: Player) -> bool {
        let wins = |chosen| self.winner(self.after(position, chosen), Player::Computer) == Some(Player::Human);
        if mover == Player::Human {
            self.closing_moves(position).any(wins)
        } else {
            self.could_decide(position, mover, Player::Human)
        }
    }

    /// Whether some move by `mover` would decide the game for `winner`.
    fn could_decide(&self, position: Self::Position, mover: Player, winner: Player) -> bool {
        let decides = |chosen| self.decided(self.after(position, chosen), mover.other()) == Some(winner);
        self.closing_moves(position).any(decides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::Player::{Computer, Human};
    use crate::theory::game::{Amounts, Position, Rules};

    #[test]
    fn a_game_is_decided_once_no_choice_matters() {
        let (normal, misere) = (Rules::up_to(3).unwrap(), Rules::up_to(3).unwrap().misere(true));
        let decided = |rules: &Rules| [0, 1, 2].map(|pile| rules.decided(Position::opening(pile), Human));
        assert_eq!(decided(&normal), [Some(Computer), Some(Human), None]);
        assert_eq!(decided(&misere), [Some(Human), Some(Computer), None]);
    }

    #[test]
    fn the_closing_moves_hold_every_move_that_decides() {
        let varying = [Amounts::Any, Amounts::Half, Amounts::Squares, Amounts::Fibonacci].map(Rules::of);
        let fixed = [(&[1, 2, 3, 4][..], &[1][..]), (&[2, 3, 5], &[]), (&[1, 3, 4], &[1, 2]), (&[1, 2], &[1, 2])]
            .map(|(amounts, bans)| Rules::with_moves(amounts.iter().copied()).unwrap().forbid_ago(bans).unwrap());
        for rules in varying.into_iter().chain(fixed) {
            let heaps = (0..36).filter_map(|both| Position::of_heaps(&[both / 6, both % 6]));
            let openings: Vec<_> = (0..20).map(Position::opening).chain(heaps).collect();
            let later = openings.iter().flat_map(|&at| rules.moves(at).map(move |chosen| at.after_any(chosen)));
            for at in openings.iter().copied().chain(later) {
                let decides = |chosen: &_| rules.decided(rules.after(at, *chosen), Computer).is_some();
                assert!(rules.moves(at).filter(decides).eq(rules.closing_moves(at).filter(decides)), "{rules}: {at:?}");
            }
        }
    }

    #[test]
    fn one_move_may_decide_a_game_either_way() {
        let rules = Rules::up_to(3).unwrap();
        let could = |pile| [Human, Computer].map(|winner| rules.could_decide(Position::opening(pile), Human, winner));
        assert_eq!([3, 4, 5].map(could), [[true, true], [false, true], [false, false]]);
    }
}
