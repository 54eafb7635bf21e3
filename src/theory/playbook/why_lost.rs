//! Why a position is lost for the player to move, in the terms that a person would check.

use crate::theory::game::{Amounts, Family, Move, Position};
use crate::theory::solver::Table;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum WhyLost {
    Stuck,
    /// Only this move would win, and the ban forbids it.
    Banned(Move),
    /// The sizes of the heaps have an XOR of 0.
    Balanced,
    /// No shorter reason is known than that each move has a winning answer.
    Answered,
}

impl WhyLost {
    /// `position` has to be lost.
    pub fn of(table: &Table, position: Position) -> Self {
        let rules = table.rules();
        // With a longer memory, the recent moves also change what each move leads to.
        let has_one_ban = rules.bans().eq([1]);
        let unbanned = if has_one_ban { table.winning_moves(position.without_history()) } else { Vec::new() };
        let is_xor_zero = position.sizes().into_iter().fold(0, |sum, size| sum ^ size) == 0;
        match unbanned[..] {
            _ if rules.is_stuck(position) => Self::Stuck,
            [banned] => Self::Banned(banned),
            _ if position.has_heaps() && *rules.kind() == Amounts::Any && is_xor_zero => Self::Balanced,
            _ => Self::Answered,
        }
    }
}
