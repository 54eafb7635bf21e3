//! A position: the pile, and the recent moves that the rules remember.

use super::MAX_MEMORY;

/// The pile and the recent moves, as the player to move finds them.
///
/// Start from [`Position::opening`] and go on with [`Rules::play`](super::Rules::play).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    sticks: u64,
    /// Newest first; 0 where no move is remembered.
    recent: [u32; MAX_MEMORY],
}

impl Position {
    /// A pile from which nobody has taken yet.
    pub const fn opening(sticks: u64) -> Self {
        Self { sticks, recent: [0; MAX_MEMORY] }
    }

    /// The size of the pile.
    pub const fn sticks(self) -> u64 {
        self.sticks
    }

    /// The remembered moves, oldest first.
    pub fn recent(self) -> Vec<u32> {
        self.recent.into_iter().rev().filter(|&take| take > 0).collect()
    }

    /// The move made `turns` turns ago, where 1 is the opponent's last move.
    pub(crate) fn ago(self, turns: usize) -> Option<u32> {
        self.recent.get(turns.checked_sub(1)?).copied().filter(|&take| take > 0)
    }

    /// The same recent moves with another pile.
    pub(crate) const fn with_sticks(self, sticks: u64) -> Self {
        Self { sticks, ..self }
    }

    /// The position after a move under any rules, remembering as much as any can.
    pub(crate) fn after_any(self, take: u32) -> Self {
        self.with_sticks(self.sticks.saturating_sub(take.into())).remembering(take, MAX_MEMORY)
    }

    /// Forgetting moves past `memory` makes positions that play alike compare equal.
    pub(super) fn remembering(self, take: u32, memory: usize) -> Self {
        Self { recent: [take, self.recent[0], self.recent[1]], ..self }.forgetting(memory)
    }

    pub(super) fn forgetting(mut self, memory: usize) -> Self {
        self.recent[memory..].fill(0);
        self
    }
}
